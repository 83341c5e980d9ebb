"""Running a lesson's solved notebook, in a scratch folder that holds only what is handed out."""

import re
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from nbformat import NotebookNode

from checker.course import COURSE_FILE, Course, Lesson
from classroom.authoring.assemble import assemble, assemble_with_origins
from classroom.authoring.declarations import declare_all, starts_from_the_lesson
from classroom.authoring.execute import CellFailed, execute
from classroom.authoring.settings import settings_of
from classroom.authoring.source import (
    FILES,
    PRIVATE_RECORDINGS,
    SOLUTIONS,
    Cell,
    data_files,
    read_cells,
    source_path,
)
from goldfish import GoldfishError
from goldfish.files.writing import write_files
from goldfish.recorded.file import COURSE_RECORDINGS
from goldfish.recorded.transport import UNRECORDED_VARIABLE
from goldfish.support import paths
from goldfish.support.text import shorten

_CELL_SECONDS = 300
_IN_THE_ANSWER = (
    "\nThe answer's cell holds only the function. Define the name in a cell above it too, or "
    'give the exercise `imports="import math"` or the like.'
)
_ONLY_FILES = f"\nOf your folder, a notebook gets only what is in {FILES}/."


class Solved(NamedTuple):
    notebook: NotebookNode
    unrecorded: list[str]  # how each list ended that the stand-in answered


def beside_the_solutions(course: Course) -> dict[str, bytes]:
    """The files that the solved notebooks need, by their paths from those notebooks."""
    files = data_files(course.folder)
    if (private := course.folder / PRIVATE_RECORDINGS).is_file():
        name = COURSE_RECORDINGS.as_posix()
        files[name] = files.get(name, b"") + private.read_bytes()
    files["llm.py"] = (paths.NOTEBOOKS / SOLUTIONS / "llm.py").read_bytes()
    files[COURSE_FILE] = course._replace(solved=True).as_json().encode()
    return files


def solve(lesson: Lesson, course: Course) -> Solved:
    """Fill in the solved notebook's outputs. A cell that fails is blamed at its line of source."""
    notebook, origins = assemble_with_origins(lesson, course, solved=True)
    try:
        unrecorded = _run(notebook, course)
    except CellFailed as failure:
        raise _blamed(failure, origins[failure.cell_id]) from None
    return Solved(notebook, unrecorded)


def _blamed(failure: CellFailed, origin: Cell) -> GoldfishError:
    problem = shorten(failure.problem, 2000, keep_spaces=True)
    if re.search("(File|Module)NotFound", problem):
        problem += _ONLY_FILES
    if not origin.declares:
        return origin.fault(problem, origin.line + failure.line - 1)
    if "Your code raised `NameError" in problem:
        problem += _IN_THE_ANSWER
    return origin.fault(f"In the solved notebook: {problem}")


def expect_starters_to_fail(lesson: Lesson, course: Course) -> None:
    """Try each starter that uses the lesson's names, which only the notebook can give it."""
    exercises = declare_all(read_cells(source_path(lesson, course)))
    unsolved, origins = assemble_with_origins(lesson, course, solved=False)
    for place, cell in enumerate(unsolved.cells):
        origin = origins.get(cell.id)
        if not (origin and cell.id.startswith("answer-")):
            continue
        if starts_from_the_lesson(exercises[origin.line]):
            trial = assemble(lesson, course, solved=True)
            trial.cells[place:] = unsolved.cells[place : place + 2]  # the starter and its check
            with suppress(CellFailed):
                _run(trial, course)
                raise origin.fault("The starter passes the check. Have its judge ask for more.")


def _run(notebook: NotebookNode, course: Course) -> list[str]:
    variables = {"GOLDFISH_STRICT": "1", "GOLDFISH_MODEL": "recorded"}
    if settings_of(course.folder).require_recordings:
        variables["GOLDFISH_REQUIRE_RECORDINGS"] = "1"
    with TemporaryDirectory(prefix="goldfish-", ignore_cleanup_errors=True) as scratch:
        folder, unrecorded = Path(scratch, "lesson"), Path(scratch, "unrecorded.txt")
        write_files(folder, beside_the_solutions(course))
        unrecorded.touch()
        variables[UNRECORDED_VARIABLE] = str(unrecorded)
        execute(notebook, "The notebook", variables, folder, _CELL_SECONDS)
        return unrecorded.read_text("utf-8").splitlines()
