"""Which lessons and exercises a notebook is about, whatever has been renamed or stripped."""

import re
from collections import Counter
from functools import cache

from checker.exercises import all_exercises, exercises_by_lesson
from classroom.grading.notebook_file import Notebook, read_notebook
from goldfish.course import LESSONS
from goldfish.paths import NOTEBOOKS

_CHECK_CALL = re.compile(r"""\bcheck\(\s*(?:name\s*=\s*)?["'](\w+)["']""")
_ASSIGNED = re.compile(r"^(\w+) *[:=]", re.MULTILINE)
_TELLING_LENGTH = 120  # a shorter cell might be typed again by chance


@cache
def _course_notebooks() -> dict[str, Notebook]:
    paths = {lesson.number: NOTEBOOKS / lesson.notebook for lesson in LESSONS}
    return {number: read_notebook(path) for number, path in paths.items() if path.is_file()}


@cache
def _lesson_of_cell() -> dict[str, str]:
    """For each cell of some length that only one lesson has."""
    pairs = {(c.source, n) for n, notebook in _course_notebooks().items() for c in notebook.cells}
    uses = Counter(source for source, _ in pairs)
    return {text: n for text, n in pairs if uses[text] == 1 and len(text) >= _TELLING_LENGTH}


def lessons_in(notebook: Notebook, file_name: str) -> set[str]:
    named = set(_CHECK_CALL.findall("\n".join(notebook.code)))
    named |= {cell.id.removeprefix("answer-") for cell in notebook.cells}
    signs = {notebook.lesson, *(_lesson_of_cell().get(cell.source) for cell in notebook.cells)}
    return {
        lesson.number
        for lesson in LESSONS
        if lesson.number in signs
        or lesson.stem in file_name
        or any(each.name in named for each in exercises_by_lesson().get(lesson.number, []))
    }


def exercises_in(notebook: Notebook, file_name: str) -> tuple[list[str], list[str]]:
    """Those of the notebook's own lessons, and others to which it may hold an answer.

    A name that its lessons use themselves is no such answer: the course may have supplied it.
    Nor is a variable, such as `messages`, in a notebook that is known to be of another lesson.
    """
    lessons = lessons_in(notebook, file_name)
    own = [e.name for number in sorted(lessons) for e in exercises_by_lesson().get(number, [])]
    words = _words(notebook)
    for number in lessons & _course_notebooks().keys():
        words -= _words(_course_notebooks()[number])
    others = [e for e in all_exercises().values() if e.answer_name in words and e.name not in own]
    assigned = () if lessons else _ASSIGNED.findall("\n".join(notebook.code))
    return own, [e.name for e in others if not e.variable or e.variable in assigned]


def _words(notebook: Notebook) -> set[str]:
    return set(re.findall(r"\w+", "\n".join(notebook.code)))


@cache
def _solved_code() -> list[list[str]]:
    return [read_notebook(path).code for path in (NOTEBOOKS / "solutions").glob("*.ipynb")]


def is_the_courses_solution(notebook: Notebook) -> bool:
    return [source for source in notebook.code if source] in _solved_code()
