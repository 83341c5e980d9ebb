"""`goldfish build`: generate the learner and solution notebooks from their sources."""

import argparse
import re
from pathlib import Path

import nbformat

from checker.course import COURSE_FILE, Course, Lesson, course_in
from classroom.authoring.assemble import assemble
from classroom.authoring.audit import expect_pictures
from classroom.authoring.declarations import declare_all, prove
from classroom.authoring.handout import without_secrets
from classroom.authoring.solving import beside_the_solutions, expect_starters_to_fail, solve
from classroom.authoring.source import (
    FILES,
    SOLUTIONS,
    Cell,
    data_files,
    read_cells,
    read_course,
    source_path,
)
from classroom.lesson_choice import add_lesson_flags, choose_lessons, folder_of_sources
from goldfish import GoldfishError
from goldfish.files.writing import write_files
from goldfish.support import paths
from goldfish.support.text import plural

# Pixels differ between versions of matplotlib. A chart's numbers are in its alt text.
_PIXELS = re.compile(rb"iVBORw0KGgo[A-Za-z0-9+/=]*")


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("folder", nargs="?", type=Path, metavar="FOLDER", help="the same as --course")
    add("--check", action="store_true", help="write nothing, and fail on drift")
    add_lesson_flags(parser)


def run(args: argparse.Namespace) -> int:
    folder = folder_of_sources(args.folder or args.course)
    try:
        course = read_course(folder)
        lessons = _to_run(course, args.lessons)
        _prove(course, lessons)
        files = _generate(course, lessons)
        if args.check:
            return _report_drift(folder, files)
        _expect_to_replace_only_ours(folder, files)
        write_files(folder, files)
    except GoldfishError as error:
        raise GoldfishError(f"{error}\nNo notebook was changed.") from None
    except OSError as error:
        raise GoldfishError(f"Cannot use {error.filename}: {error.strerror}.") from None
    print(f"Built in {folder}. The solved notebooks are in {SOLUTIONS}/.")
    notebooks = {lesson.notebook for lesson in course.lessons}
    for path in sorted((folder / SOLUTIONS).glob("[0-9][0-9]_*.ipynb")):
        if path.name not in notebooks:
            print(f"{path.name} has no source now. Delete it, here and in {SOLUTIONS}/.")
    return 0


def _to_run(course: Course, choice: str | None) -> list[Lesson]:
    """Every check is stored, so one that has changed is proved, though it was not chosen."""
    chosen = choose_lessons(choice, course.lessons)
    last_build = course_in(course.folder / SOLUTIONS) if choice else None
    proved = last_build.lessons if last_build else ()
    return [lesson for lesson in course.lessons if lesson in chosen or lesson not in proved]


def _prove(course: Course, lessons: list[Lesson]) -> None:
    """Every lesson must be fit to hand out, and the checks of `lessons` must be sound."""
    files = data_files(course.folder)
    declared: dict[str, Cell] = {}
    for lesson in course.lessons:
        cells = read_cells(source_path(lesson, course))
        exercises = declare_all(cells)
        for cell in cells:
            expect_pictures(cell, files)
            if not cell.declares:
                continue
            exercise = exercises[cell.line]
            if (twin := declared.setdefault(exercise.name, cell)) is not cell:
                where = f"{twin.path.name} has a {exercise.name} at line {twin.line}"
                raise cell.fault(f"{where}. Rename one.")
            if lesson in lessons:
                prove(exercise, cell)


def _generate(course: Course, lessons: list[Lesson]) -> dict[str, bytes]:
    """Make every file, by its path in the course's folder. None is written until all are made."""
    files = {f"{SOLUTIONS}/{name}": data for name, data in beside_the_solutions(course).items()}
    files["llm.py"] = (paths.NOTEBOOKS / "llm.py").read_bytes()
    files[COURSE_FILE] = without_secrets(course).as_json().encode()
    for lesson in lessons:
        print(f"Running {lesson.stem}", flush=True)
        solved = solve(lesson, course)
        expect_starters_to_fail(lesson, course)
        if solved.unrecorded:
            _warn_of_the_stand_in(solved.unrecorded, course)
        files[lesson.notebook] = _text(assemble(lesson, course, solved=False))
        files[f"{SOLUTIONS}/{lesson.notebook}"] = _text(solved.notebook)
    return files


def _warn_of_the_stand_in(unrecorded: list[str], course: Course) -> None:
    record = paths.command(f'record --course "{course.folder}"')
    lists = plural(len(unrecorded), "list")
    print(
        f"  Warning: the stand-in, which is not a model, answered {lists} with no recording. The "
        f"first ends {unrecorded[0]}. For a model's replies, start Ollama, "
        f"run `{record}`, and build again."
    )


def _expect_to_replace_only_ours(folder: Path, files: dict[str, bytes]) -> None:
    """A source may have been converted from a notebook of the same name."""
    for path in (folder / name for name in files if name.endswith((".ipynb", "llm.py"))):
        is_a_copy = path.is_relative_to(folder / SOLUTIONS / FILES)
        if not is_a_copy and path.is_file() and b"goldfish" not in path.read_bytes():
            raise GoldfishError(f"No build made {path}, and this one would replace it. Move it.")


def _text(notebook: nbformat.NotebookNode) -> bytes:
    return f"{nbformat.writes(notebook)}\n".encode()


def _report_drift(folder: Path, files: dict[str, bytes]) -> int:
    def essence(data: bytes) -> list[bytes]:
        return _PIXELS.sub(b"", data).splitlines()

    drifted = [
        path
        for name, data in files.items()
        if not (path := folder / name).is_file() or essence(path.read_bytes()) != essence(data)
    ]
    for path in drifted:
        print(f"{path} differs from its source. Run `{paths.command('build')}`.")
    return 1 if drifted else 0
