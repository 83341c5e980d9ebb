"""`goldfish template`: a repository for a class to start from."""

import argparse
import os
from collections.abc import Sequence
from pathlib import Path
from string import Template

from checker.course import Course, Lesson
from checker.exercise import Exercise
from checker.exercises import exercises_by_lesson
from classroom.authoring.audit import given_away
from classroom.authoring.handout import handout, requirements
from classroom.authoring.source import SOURCE, data_files
from classroom.grading.pinned_wheel import pinned_wheel
from classroom.lesson_choice import add_lesson_flags, built_course
from goldfish import GoldfishError
from goldfish.files.writing import write_atomically
from goldfish.support import paths

WORKFLOW = ".github/workflows/check.yml"
_TEMPLATES = {
    "README.md": "README.md",
    "requirements.txt": "requirements.txt",
    ".gitignore": "gitignore",
    WORKFLOW: "workflow.yml",
}
_MARKED_LATER = "These are marked after you hand in, and no check here says whether they are right"
# -P: no file of the learner's is taken for a module of pytest's.
_NBVAL = "python -P -m pytest -q --nbval-lax --nbval-current-env --nbval-cell-timeout 60"


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", type=Path, metavar="DIR", help="where to write the repository")
    add_lesson_flags(parser)


def run(args: argparse.Namespace) -> int:
    course, lessons = course_to_hand_out(args)
    try:
        files = _files_for(course, lessons)
        if not course.is_installed:
            _expect_no_secrets_in(args.folder, course, files)
        kept = [name for name, data in files.items() if not _place(args.folder / name, data)]
    except OSError as error:
        raise GoldfishError(
            f"Cannot use {error.filename}: {error.strerror}. Name a folder that you can write to."
        ) from None
    if kept:
        print(f"These were there already and differ, so they are kept: {', '.join(kept)}.")
        print("For the course's own versions, move them away and run this again.")
    tell_what_is_private(course, lessons, files)
    print(
        f"{args.folder} holds {', '.join(lesson.number for lesson in lessons)}. Hand it out as a "
        "template repository, or as a zip."
    )
    return 0


def course_to_hand_out(args: argparse.Namespace) -> tuple[Course, list[Lesson]]:
    course, lessons = built_course(args.course, args.lessons)
    is_a_learners_copy = any(each.is_withheld for each in _exercises_of(course, course.lessons))
    if is_a_learners_copy or not (course.is_installed or (course.folder / SOURCE).is_dir()):
        raise GoldfishError("Name the folder in which these lessons were written, with --course.")
    return course, lessons


def tell_what_is_private(course: Course, lessons: list[Lesson], files: dict[str, bytes]) -> None:
    if private := _private_in(course, lessons):
        print(f"Private, so only the starters are in it: {', '.join(private)}.")
    for name, file in given_away(course, files):
        print(f"But the solution of {name} is also in {file}. Take it out before you hand this on.")


def _expect_no_secrets_in(folder: Path, course: Course, files: dict[str, bytes]) -> None:
    if course.folder.is_relative_to(folder.resolve()):
        raise GoldfishError(f"{folder} holds your sources and solutions. Name a new folder.")
    for wheel in folder.glob("course/*.whl"):
        if f"course/{wheel.name}" not in files:
            raise GoldfishError(
                f"{folder} holds an earlier template, which may show what is private now. "
                "Name a new folder."
            )


def _private_in(course: Course, lessons: list[Lesson]) -> list[str]:
    return [exercise.name for exercise in _exercises_of(course, lessons) if exercise.private]


def _exercises_of(course: Course, lessons: Sequence[Lesson]) -> list[Exercise]:
    exercises = exercises_by_lesson(course)
    return [exercise for lesson in lessons for exercise in exercises.get(lesson.number, [])]


def _files_for(course: Course, lessons: list[Lesson]) -> dict[str, bytes]:
    notebooks = [lesson.notebook for lesson in lessons]
    wheel_name, wheel = pinned_wheel(lessons, course)
    private = ", ".join(f"`{name}`" for name in _private_in(course, lessons))
    words = {
        "private": private and f"\n{_MARKED_LATER}: {private}.\n",
        "wheel": f"course/{wheel_name}",
        "check": " ".join([_NBVAL, *notebooks]),
        "lesson_list": "\n".join(f"- [{e.number} {e.title}]({e.notebook})" for e in lessons),
    }
    files = handout(course, lessons) | data_files(course.folder)
    for name, source in _TEMPLATES.items():
        template = Template((paths.DATA / "template" / source).read_text("utf-8"))
        files[name] = template.safe_substitute(words).encode()
    files["requirements.txt"] += requirements(course)
    return files | {words["wheel"]: wheel}


def _place(path: Path, contents: bytes) -> bool:
    """Write a file that is not there yet. False if something else has its name."""
    if os.path.lexists(path):
        return path.is_file() and path.read_bytes() == contents
    path.parent.mkdir(parents=True, exist_ok=True)
    write_atomically(path, contents)
    return True
