"""A course: its lessons in order, as `goldfish build` writes them to goldfish.json."""

import json
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

from goldfish.errors import SetupError, UnreadableFile
from goldfish.support import paths

COURSE_FILE = "goldfish.json"  # beside the notebooks. Without one, they are the installed course's
FORMAT_VERSION = 2


class Lesson(NamedTuple):
    stem: str  # the name of its files, such as "01_averages"
    title: str
    label: str  # what a notebook's metadata calls it, so that two courses' 01 are not confused
    declarations: tuple[str, ...]  # the code of each exercise's cell
    part: str = ""  # the heading that it stands under in the course map

    @property
    def number(self) -> str:
        return self.stem[:2]

    @property
    def notebook(self) -> str:
        return f"{self.stem}.ipynb"


class Course(NamedTuple):
    lessons: tuple[Lesson, ...]
    folder: Path  # where its notebooks are
    solved: bool = False

    @property
    def is_installed(self) -> bool:
        """True of the course that came with the package, which a command uses by default."""
        return self.folder == paths.NOTEBOOKS

    def as_json(self) -> str:
        lessons = [lesson._asdict() for lesson in self.lessons]
        fields = {"version": FORMAT_VERSION, "solved": self.solved, "lessons": lessons}
        return json.dumps(fields, indent=1) + "\n"


_in_use: list[Course] = []


def course_in(folder: Path) -> Course | None:
    """Read the course whose notebooks are in `folder`. None if it has no goldfish.json."""
    path = folder / COURSE_FILE
    if not path.is_file():
        return None
    try:
        stored = _parsed(path.read_bytes())
        if stored["version"] > FORMAT_VERSION:
            raise UnreadableFile(f"{path} was written by a newer Goldfish. Upgrade the course.")
        if stored["version"] == 1:
            lessons = _lessons_of_version_1(stored)
        else:
            lessons = [_lesson(each, each["label"]) for each in stored["lessons"]]
        return Course(tuple(lessons), folder.resolve(), stored["solved"])
    except (OSError, ValueError, LookupError, TypeError, RecursionError):
        raise UnreadableFile(
            f"{path.resolve()} is no list of lessons. If it came with your notebooks, get it "
            "again. If it is a file of your own, rename it."
        ) from None


@lru_cache(maxsize=4)
def _parsed(contents: bytes) -> Any:
    return json.loads(contents)  # every check reads the file, which seldom changes


def _lesson(fields: dict[str, Any], label: str) -> Lesson:
    declarations = tuple(fields["declarations"])
    return Lesson(fields["stem"], fields["title"], label, declarations, fields.get("part", ""))


def _lessons_of_version_1(stored: dict[str, Any]) -> list[Lesson]:
    """It held an instructor's lessons whole, but only the names of Goldfish's."""
    if stored["own"]:
        return [_lesson(each, label=each["stem"]) for each in stored["lessons"]]
    installed = {lesson.stem: lesson for lesson in installed_course().lessons}
    return [installed[each["stem"]] for each in stored["lessons"]]


def installed_course() -> Course:
    """The lessons that came with the package: Goldfish's, or those of a class's template."""
    course = course_in(paths.NOTEBOOKS)
    if course is None:
        raise SetupError(f"{paths.NOTEBOOKS / COURSE_FILE} is missing. Install the course again.")
    return course


def current_course() -> Course:
    """The course of the running notebook."""
    if _in_use:
        return _in_use[-1]
    return course_in(Path()) or installed_course()


def use(course: Course) -> None:
    """Make `course` the current one. A grader must not take checks from the folder it is in."""
    _in_use.append(course)
