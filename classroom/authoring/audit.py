"""What would work in an instructor's folder, and go wrong once it is handed out."""

import re
from collections.abc import Iterator
from urllib.parse import unquote

from checker.cells import cell_source
from checker.course import Course
from checker.exercises import exercises_by_lesson
from classroom.authoring.source import FILES, Cell

_CODE = re.compile(r"(`+).+?\1", re.DOTALL)
_PICTURE = re.compile(r"""(?:!\[[^\]]*\]\(|<img\b[^>]*\bsrc=)(?:[<"']([^>"']+)|([^\s)>]+))""")
_TELLING_LENGTH = 40  # a shorter solution may be in a lesson by chance


def expect_pictures(cell: Cell, files: dict[str, bytes]) -> None:
    for found in _PICTURE.finditer(_CODE.sub("", cell.text) if cell.is_markdown else ""):
        path = unquote(found[1] or found[2]).removeprefix("./")
        if path not in files and not re.match(r"\w\w+:|//", path):
            raise cell.fault(
                f"Learners would not get the picture {path}. Put it in {FILES}/, and write its "
                f"path like this, with %20 for a space: {FILES}/picture.png."
            )


def given_away(course: Course, files: dict[str, bytes]) -> Iterator[tuple[str, str]]:
    """Each private exercise whose solution is also in one of `files`, with that file."""
    texts = {name: _bare(data) for name, data in files.items()}
    for exercises in exercises_by_lesson(course).values():
        for exercise in (each for each in exercises if each.private):
            starter, solution = (
                {_bare(line.encode()) for line in cell_source(exercise, code).splitlines()}
                for code in (exercise.starter, exercise.solution)
            )
            added = {line for line in solution - starter if not line.startswith(b"#")}
            if sum(map(len, added)) >= _TELLING_LENGTH:
                found = (name for name, text in texts.items() if all(x in text for x in added))
                yield from ((exercise.name, name) for name in found)


def _bare(text: bytes) -> bytes:
    """The same for a line of code, and for that line inside JSON."""
    return text.translate(None, b" \t\\\"'")
