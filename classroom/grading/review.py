"""What a notebook's code shows without being run. It flags, and never changes a mark."""

import re
from collections.abc import Iterable
from functools import cache

from checker.cells import cell_source
from checker.exercise import Exercise
from goldfish.support.text import shorten

_TELLING_LENGTH = 100  # a solution that adds less to its starter is often found unaided
_STRING_OR_COMMENT = re.compile(r"""("(?:\\.|[^"\\\n])*+"|'(?:\\.|[^'\\\n])*+')|#.*""")
_DOCSTRING = re.compile(r'""".*?"""', re.DOTALL)
_ASKS_FOR_HELP = re.compile(r"""^check\.solution\(["']\w+["']\) *$""", re.MULTILINE)  # as taught
_REACHING = {
    "the solutions": re.compile(r"""\.solution\b|\bsolutions[/\\]|["'/]solutions["']"""),
    "the checker": re.compile(
        r"\bchecker[./\\](?!check\b|course_map\b)[a-z_]\w+|\bclassroom[./\\](grading|authoring)\b"
        r"|\bfrom checker import (?!check *(as \w+ *)?(;|$)).+|\bimport checker as\b"
        r"|\bcheck\.(_\w+|judge_with)|\b(vars|type|getattr|setattr)\(check(er)?\b"
        r"|\b(__import__|import_module|__globals__|_getframe|currentframe)\b"
        r"|\bsys\.modules[.\[]|\bgc\.get_\w+",
        re.MULTILINE,
    ),
}


def _code_of(source: str) -> str:
    return _STRING_OR_COMMENT.sub(r"\1", source)


def _words_of(source: str) -> str:
    """The same for two pieces of code that differ in layout, comments, docstrings and quotes."""
    return "".join(_code_of(_DOCSTRING.sub("", source)).replace("'", '"').split())


@cache
def _compared(starter: str, solution: str) -> tuple[str, str, int]:
    added = set(map(_words_of, solution.splitlines())) - set(map(_words_of, starter.splitlines()))
    return _words_of(starter), _words_of(solution), sum(map(len, added))


def _published(exercise: Exercise) -> tuple[str, str, int]:
    """The starter, the solution, and how much the second adds."""
    sources = (cell_source(exercise, code) for code in (exercise.starter, exercise.solution))
    return _compared(*(source.removeprefix(exercise.imports) for source in sources))


def has_code(source: str) -> bool:
    return bool(_words_of(source))


def is_the_starter(source: str, exercise: Exercise) -> bool:
    return _words_of(source) == _words_of(exercise.imports) + _published(exercise)[0]


@cache
def _lines_of(sources: tuple[str, ...]) -> set[str]:
    return {_words_of(line) for source in sources for line in source.splitlines()}


def reaches(sources: Iterable[str], courses_code: tuple[str, ...]) -> list[str]:
    """Say what the code reaches for. A line that a lesson has too is the course's own doing."""
    lines = (line for source in sources for line in _code_of(source).splitlines())
    given = _lines_of(courses_code)
    code = _ASKS_FOR_HELP.sub("", "\n".join(line for line in lines if _words_of(line) not in given))
    return [
        f"code refers to {what} ({shorten(found[0], 50)})"
        for what, pattern in _REACHING.items()
        if (found := pattern.search(code))
    ]


def word_for_word(sources: Iterable[str], exercises: list[Exercise]) -> list[str]:
    """The exercises whose answer is the published solution, where that is unlikely by chance."""
    words = "".join(map(_words_of, sources))
    same = [each for each in exercises if not each.private and _published(each)[1] in words]
    added = {each.name: _published(each)[2] for each in same}
    is_all = len(same) == len(exercises) and sum(added.values()) >= _TELLING_LENGTH
    return [name for name in added if is_all or added[name] >= _TELLING_LENGTH]


def untouched(cells: list[str], own: list[str], exercises: list[Exercise]) -> set[str]:
    """Those whose starter is as it was given, with no other answer in the learner's `own` cells."""
    words = {cell: _words_of(cell) for cell in cells}
    names = set()
    for exercise in exercises:
        starter = _words_of(exercise.imports) + _published(exercise)[0]
        name = exercise.answer_name
        answer = re.compile(rf"(def |import .*)\b{name}\b|^{name} *[=.[+]", re.MULTILINE)
        if starter in words.values() and not any(
            words[cell] != starter and answer.search(cell) for cell in own
        ):
            names.add(exercise.name)
    return names
