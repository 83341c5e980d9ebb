"""All that decides a notebook's verdicts, and so the key under which they are kept."""

import hashlib
import re
import sys
from functools import cache
from pathlib import Path, PurePosixPath
from typing import NamedTuple

import checker
import goldfish
from checker import judges
from checker.course import Course
from classroom.authoring.source import FILES, data_files
from classroom.grading.companions import Companion
from classroom.grading.limits import Limits
from goldfish.support.paths import DATA


class Job(NamedTuple):
    cells: list[str]
    companions: dict[str, Companion]  # by their paths in a copy of the learner's folder
    exercises: list[str]  # checked at the end, unless they have passed
    guesses: list[str]  # the same, though the notebook is not of their lessons
    limits: Limits
    supplied: tuple[int, ...]  # the cells that are the course's, and so hold no answer
    course: Course
    folder: str = "."  # the notebook's own, in that copy

    def exercise_at(self, step: int) -> str:
        """What the grader checks at a step after the cells. Empty where the step is a cell."""
        place = step - len(self.cells)
        return [*self.exercises, *self.guesses][place] if place >= 0 else ""

    def learners_cells(self) -> list[str]:
        return [cell for step, cell in enumerate(self.cells) if step not in self.supplied]

    def learners_code(self) -> list[str]:
        """Return their cells, and the modules that lie beside the notebook or that it names."""
        code = self.learners_cells()
        words = set(re.findall(r"\w+", "\n".join(code)))
        for name, companion in self.companions.items():
            place = PurePosixPath(name)
            if place.suffix == ".py" and (str(place.parent) == self.folder or place.stem in words):
                code.append(companion.path.read_text("utf-8", "replace"))
        return code

    def lessons_imports(self) -> set[str]:
        """The modules that the course's own cells import, but for those that lie beside them."""
        code = "\n".join(self.cells[place] for place in self.supplied)
        written = re.findall(r"(\w+)\.py\b", code)  # by the lesson itself
        imported = re.findall(r"(?m)^(?:from|import) ([\w.]+)", code)
        not_installed = {"llm", *written, FILES, "google"}
        return {name for name in imported if name.partition(".")[0] not in not_installed}

    def key(self) -> str:
        # A zip is unpacked to a new place in each run, so a file counts by its contents.
        contents = {name: each.digest for name, each in self.companions.items()}
        work = (self.cells, contents, self.folder, self.exercises, self.guesses, self.supplied)
        digest = hashlib.sha256(_course_fingerprint(self.course))
        digest.update(ascii((work, self.limits)).encode())
        return digest.hexdigest()[:32]


@cache
def _course_fingerprint(course: Course) -> bytes:
    """Of the checker, the library, the grader, the recordings, Python and the course."""
    packages = [Path(file).parent for file in (checker.__file__, goldfish.__file__, __file__)]
    packages.append(judges.FOLDER)
    files = [path for package in packages for path in sorted(package.rglob("*.py"))]
    digest = hashlib.sha256(ascii((sys.version, course)).encode())
    for path in [*files, *sorted(DATA.rglob("*.json*"))]:
        digest.update(hashlib.sha256(path.read_bytes()).digest())
    for name, data in data_files(course.folder).items():
        digest.update(ascii(name).encode() + hashlib.sha256(data).digest())
    return digest.digest()
