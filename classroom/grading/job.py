"""All that decides a notebook's verdicts, and so the key under which they are kept."""

import hashlib
import re
import sys
from functools import cache
from pathlib import Path
from typing import NamedTuple

import checker
import goldfish
from checker.course import Course, installed_course
from classroom.authoring.source import FILES, data_files
from classroom.grading.limits import MB, Limits
from goldfish.paths import DATA

LARGEST_COMPANION = MB
MOST_COMPANIONS = 50
_THE_COURSES = {"checker", "classroom", "goldfish", "llm"}
_COMPANION_KINDS = {".py", ".json", ".jsonl", ".txt", ".csv", ".tsv", ".toml", ".yaml", ".yml"}


class Job(NamedTuple):
    cells: list[str]
    companions: dict[str, bytes]
    exercises: list[str]  # checked at the end, unless they have passed
    guesses: list[str]  # the same, though the notebook is not of their lessons
    limits: Limits
    supplied: tuple[int, ...] = ()  # the cells that are the course's, and so hold no answer
    course: Course = installed_course()

    def exercise_at(self, step: int) -> str:
        """What the grader checks at a step after the cells. Empty where the step is a cell."""
        place = step - len(self.cells)
        return [*self.exercises, *self.guesses][place] if place >= 0 else ""

    def learners_cells(self) -> list[str]:
        return [cell for step, cell in enumerate(self.cells) if step not in self.supplied]

    def lessons_imports(self) -> set[str]:
        """The modules that the course's own cells import, but for those that lie beside them."""
        code = "\n".join(self.cells[place] for place in self.supplied)
        written = re.findall(r"(\w+)\.py\b", code)  # by the lesson itself
        imported = re.findall(r"(?m)^(?:from|import) ([\w.]+)", code)
        not_installed = {"llm", *written, FILES, "google"}
        return {name for name in imported if name.partition(".")[0] not in not_installed}

    def key(self) -> str:
        digest = hashlib.sha256(_course_fingerprint(self.course) + ascii(self).encode())
        return digest.hexdigest()[:32]


def is_companion(name: str, size: int) -> bool:
    """Whether a file beside a notebook goes with it, as a module or as data that it may read."""
    return (
        Path(name).suffix.lower() in _COMPANION_KINDS
        and name.partition(".")[0].lower() not in {"", *_THE_COURSES}
        and ".ipynb" not in name.lower()
        and size <= LARGEST_COMPANION
    )


def companions_of(notebook: Path) -> dict[str, bytes]:
    files = (path for path in notebook.parent.iterdir() if path.is_file() and not path.is_symlink())
    chosen = sorted(path for path in files if is_companion(path.name, path.stat().st_size))
    return {path.name: path.read_bytes() for path in chosen[:MOST_COMPANIONS]}


@cache
def _course_fingerprint(course: Course) -> bytes:
    """Of the checker, the library, the grader, the recordings, Python and the course's files."""
    packages = [Path(file).parent for file in (checker.__file__, goldfish.__file__, __file__)]
    files = [path for package in packages for path in sorted(package.rglob("*.py"))]
    digest = hashlib.sha256(sys.version.encode())
    for path in [*files, *sorted(DATA.rglob("*.json*"))]:
        digest.update(hashlib.sha256(path.read_bytes()).digest())
    for name, data in data_files(course.folder).items():
        digest.update(ascii(name).encode() + hashlib.sha256(data).digest())
    return digest.digest()
