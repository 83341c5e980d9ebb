"""The `--course` flag, and the `--lessons` flag: "03", "01-04" or "1,5-7"."""

import argparse
import re
from collections.abc import Sequence
from pathlib import Path

from checker.course import Course, Lesson, course_in, installed_course
from classroom.authoring.source import SOLUTIONS, SOURCE, expect_the_whole_course, read_course
from goldfish import GoldfishError
from goldfish.support import paths


def add_lesson_flags(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--lessons", help="only these, such as 03 or 01-04")
    parser.add_argument(
        "--course",
        type=Path,
        metavar="FOLDER",
        help="the folder of your own lessons (default: this one if it is such, else Goldfish's)",
    )


def own_folder(named: Path | None) -> Path | None:
    """None where the lessons are those that are installed."""
    folder = (named or Path()).resolve()
    if folder == paths.NOTEBOOKS:
        return None
    if any((folder / SOURCE).glob("*.py" if named else "[0-9][0-9]_*.py")):
        return folder
    if named:
        raise GoldfishError(
            f"There is no lesson in {named / SOURCE}. Name the folder that holds {SOURCE}/, or "
            f"start one with `{paths.command('new FOLDER')}`."
        )
    return None


def folder_of_sources(named: Path | None) -> Path:
    """The course to build: the one named or stood in, or else a clone's own."""
    expect_the_whole_course()
    folder = own_folder(named)
    if folder is None and not paths.IN_CHECKOUT:
        raise GoldfishError("Name the folder of your lessons. `goldfish new FOLDER` starts one.")
    return folder or paths.NOTEBOOKS


def built_course(named: Path | None, choice: str | None) -> tuple[Course, list[Lesson]]:
    """The course with all its checks, and the lessons chosen, if the build has proved those."""
    if named and not (named / SOURCE).exists() and (packed := course_in(named / SOLUTIONS)):
        course = packed._replace(folder=named.resolve(), solved=False)  # as in Gradescope's zip
        return course, choose_lessons(choice, course.lessons)
    if not (folder := own_folder(named)):
        course = installed_course()
        return course, choose_lessons(choice, course.lessons)
    last_build = course_in(folder / SOLUTIONS)
    course = Course(last_build.lessons if last_build else (), folder)
    lessons = choose_lessons(choice, read_course(folder).lessons)
    for lesson in lessons:
        if not _is_built(lesson, course):
            raise GoldfishError(
                f"{lesson.stem} has changed since it was built, in its source or its notebook. "
                f"""Run `{paths.command(f'build "{folder}"')}` first."""
            )
    return course, lessons


def _is_built(lesson: Lesson, course: Course) -> bool:
    """An author may have tried an answer in the notebook, or edited the source since."""
    from nbformat import writes  # seconds, which grading Goldfish's own lessons need not spend

    from classroom.authoring.assemble import assemble

    path = course.folder / lesson.notebook
    if lesson not in course.lessons or not path.is_file():
        return False
    made = writes(assemble(lesson, course, solved=False))
    return bool(path.read_bytes().split() == made.encode().split())


def choose_lessons(choice: str | None, lessons: Sequence[Lesson]) -> list[Lesson]:
    """The chosen lessons in the course's order, or all of them."""
    if choice is None:
        return list(lessons)
    there = {int(lesson.number) for lesson in lessons}
    numbers: set[int] = set()
    for part in choice.split(","):
        found = re.fullmatch(r"\s*([0-9]{1,3})\s*(?:[-–]\s*([0-9]{1,3})\s*)?", part)
        wanted = range(int(found[1]), int(found[2] or found[1]) + 1) if found else range(0)
        if there.isdisjoint(wanted) or wanted[-1] > max(there):
            raise GoldfishError(
                f"{part.strip()!r} is not a lesson or a range of them. The lessons are "
                f"{', '.join(lesson.number for lesson in lessons)}: write, for example, 03 or "
                "01-04 or 01,05-07."
            )
        numbers.update(wanted)
    return [lesson for lesson in lessons if int(lesson.number) in numbers]
