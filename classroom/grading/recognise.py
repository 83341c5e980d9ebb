"""Which lessons and exercises a notebook is about, whatever has been renamed or stripped."""

import re
from collections import Counter
from functools import cache

from classroom.grading.notebook_file import Notebook, read_notebook
from classroom.grading.syllabus import Syllabus

CHECK_CALL = re.compile(r"""\bcheck\(\s*(?:name\s*=\s*)?["'](\w+)["']""")
_ASSIGNED = re.compile(r"^(\w+) *[:=]", re.MULTILINE)
_WORD = re.compile(r"\w+")
_TELLING_LENGTH = 120  # a shorter cell might be typed again by chance


@cache
def _course_notebooks(syllabus: Syllabus) -> dict[str, Notebook]:
    paths = {lesson.number: syllabus.origin.folder / lesson.notebook for lesson in syllabus.course}
    return {number: read_notebook(path) for number, path in paths.items() if path.is_file()}


@cache
def _lesson_of_cell(syllabus: Syllabus) -> dict[str, str]:
    """For each cell of some length that only one lesson has."""
    pairs = {
        (c.source, n) for n, notebook in _course_notebooks(syllabus).items() for c in notebook.cells
    }
    uses = Counter(source for source, _ in pairs)
    return {text: n for text, n in pairs if uses[text] == 1 and len(text) >= _TELLING_LENGTH}


def lessons_in(notebook: Notebook, file_name: str, syllabus: Syllabus) -> set[str]:
    named = set(CHECK_CALL.findall("\n".join(notebook.code)))
    named |= {cell.id.removeprefix("answer-") for cell in notebook.cells}
    signs = {_lesson_of_cell(syllabus).get(cell.source) for cell in notebook.cells}
    return {
        lesson.number
        for lesson, exercises in syllabus.course.items()
        if lesson.number in signs
        or lesson.label == notebook.lesson
        or lesson.stem.lower() in file_name.lower()
        or any(each.name in named for each in exercises)
    }


def exercises_in(
    notebook: Notebook, file_name: str, syllabus: Syllabus
) -> tuple[list[str], list[str]]:
    """Those of the notebook's own lessons, and others to which it may hold an answer.

    A name that its lessons use themselves is no such answer: the course may have supplied it.
    Nor is a variable, such as `messages`, in a notebook that is known to be of another lesson.
    """
    lessons = lessons_in(notebook, file_name, syllabus)
    own = [
        e.name for lesson, each in syllabus.course.items() if lesson.number in lessons for e in each
    ]
    words, originals = words_in(notebook.code), _course_notebooks(syllabus)
    for number in lessons:
        original = originals.get(number, notebook)  # with no original, any may be supplied
        words -= words_in(original.code)
    others = [
        e for e in syllabus.exercises.values() if e.answer_name in words and e.name not in own
    ]
    assigned = () if lessons else _ASSIGNED.findall("\n".join(notebook.code))
    return own, [e.name for e in others if not e.variable or e.variable in assigned]


def supplied_cells(notebook: Notebook, file_name: str, syllabus: Syllabus) -> tuple[int, ...]:
    """The places of the code cells that are just as its lessons gave them."""
    originals = _course_notebooks(syllabus)
    lessons = lessons_in(notebook, file_name, syllabus) & originals.keys()
    given = {code for number in lessons for code in originals[number].code}
    return tuple(place for place, code in enumerate(notebook.code) if code in given)


@cache
def courses_cells(syllabus: Syllabus) -> set[str]:
    """Return the text of every cell that was handed out, code or not."""
    return {cell.source for each in _course_notebooks(syllabus).values() for cell in each.cells}


@cache
def courses_code(syllabus: Syllabus) -> tuple[str, ...]:
    return tuple(cell for each in _course_notebooks(syllabus).values() for cell in each.code)


def words_in(cells: list[str]) -> set[str]:
    return set(_WORD.findall("\n".join(cells)))


@cache
def _solved_code(syllabus: Syllabus) -> list[list[str]]:
    return [read_notebook(path).code for path in syllabus.origin.folder.glob("solutions/*.ipynb")]


def is_the_courses_solution(notebook: Notebook, syllabus: Syllabus) -> bool:
    return [source for source in notebook.code if source] in _solved_code(syllabus)
