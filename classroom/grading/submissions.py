"""What one learner handed in, and which of it counts. Nothing there is ever written to."""

import os
import re
import tempfile
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from classroom.grading import archives
from classroom.grading.limits import DEEPEST_FOLDER, MOST_NOTEBOOKS
from classroom.grading.names import Owner, is_clutter, tidy
from classroom.grading.notebook_file import read_notebook
from classroom.grading.outcome import Incident
from classroom.grading.recognise import is_the_courses_solution
from classroom.grading.roster import Person
from classroom.grading.syllabus import Syllabus
from classroom.setup.workspace import BACKUPS
from goldfish.errors import UnreadableFile

_BACKUP = re.compile(r".+\.\d{4}-\d\d-\d\d-\d{6}(-\d+)?\.ipynb")
_NOBODY = Owner("")


class HandedIn(NamedTuple):
    label: str  # its path, as the learner would know it
    path: Path
    place: PurePosixPath  # its path from `root`, or the name under which it was uploaded
    root: Path | None = None  # the folder or zip that it came in. None for a file by itself


@dataclass
class Submission:
    learner: str
    owner: Owner = _NOBODY
    person: Person | None = None
    on_roster: bool = True
    notebooks: list[HandedIn] = field(default_factory=list)
    others: list[HandedIn] = field(default_factory=list)  # files that are not notebooks
    hidden: list[HandedIn] = field(default_factory=list)  # such as .env, which a notebook may read
    incidents: list[tuple[str, Incident]] = field(default_factory=list)  # each with its file
    review: list[str] = field(default_factory=list)  # why a person should look
    copied: list[str] = field(default_factory=list)  # exercises, solved as they were published

    @property
    def files(self) -> list[HandedIn]:
        return sorted([*self.notebooks, *self.others, *self.hidden], key=lambda file: file.label)

    def take(self, other: "Submission") -> None:
        self.owner = self.owner if self.owner.name else other.owner
        self.notebooks += other.notebooks
        self.others += other.others
        self.hidden += other.hidden
        self.incidents += other.incidents
        self.review += other.review

    def add(self, file: HandedIn) -> None:
        if archives.is_zip(file.path.name):
            text = "A zip inside a zip is not opened. Hand in the notebooks themselves."
            self.incidents.append((file.label, Incident("unreadable file", text)))
        elif not archives.is_notebook(file.path.name):
            self.others.append(file)
        elif len(self.notebooks) < MOST_NOTEBOOKS:
            self.notebooks.append(file)
        elif not any(incident.kind == "too many files" for _, incident in self.incidents):
            text = f"Only the first {MOST_NOTEBOOKS} notebooks are graded. This is the next."
            self.incidents.append((file.label, Incident("too many files", text)))

    def add_folder(
        self, folder: Path, syllabus: Syllabus, scratch: Path | None, prefix: str = ""
    ) -> None:
        """With no `scratch`, this is a learner's zip already, and no further zip is opened."""

        def missed(path: Path, why: str) -> None:
            label = prefix + tidy(path.relative_to(folder).as_posix())
            self.incidents.append((label, Incident("unreadable file", why)))

        for path in files_in(folder, syllabus, missed):
            label = prefix + tidy(path.relative_to(folder).as_posix())
            if scratch and archives.is_zip(path.name):
                try:
                    self.add_folder(unzipped(path, scratch), syllabus, None, f"{label}/")
                except UnreadableFile as error:
                    self.incidents.append((label, Incident("unreadable file", str(error))))
            else:
                self.add(HandedIn(label, path, _place_in(folder, path), folder))
        for beside in {file.path.parent for file in self.notebooks if file.root == folder}:
            for path in sorted(beside.glob(".env*")):
                if path.is_file() and not path.is_symlink():
                    self.hidden.append(HandedIn(path.name, path, _place_in(folder, path), folder))


def _place_in(folder: Path, path: Path) -> PurePosixPath:
    return PurePosixPath(path.relative_to(folder).as_posix())


def unzipped(path: Path, scratch: Path, most_bytes: int = archives.LARGEST_SUBMISSION) -> Path:
    folder = Path(tempfile.mkdtemp(dir=scratch))
    archives.unpack(path, folder, most_bytes)
    return folder


def is_work(name: str) -> bool:
    return archives.is_notebook(name) or archives.is_zip(name)


def files_in(
    top: Path, syllabus: Syllabus, missed: Callable[[Path, str], None] = lambda *_: None
) -> Iterator[Path]:
    """A link is not followed, since it could lead to anybody's work."""

    def unopened(error: OSError) -> None:
        missed(Path(error.filename), f"The folder cannot be opened: {error.strerror}.")

    for here, folders, files in os.walk(top, onerror=unopened):
        folders[:] = sorted(f for f in folders if not is_clutter(f))
        if len(Path(here).relative_to(top).parts) >= DEEPEST_FOLDER:
            if any(Path(here).glob("*/**/*.ipynb")):
                missed(Path(here), f"Notebooks over {DEEPEST_FOLDER} folders deep are not read.")
            folders.clear()
        for path in (Path(here, name) for name in sorted(files) if not is_clutter(name)):
            is_backup = path.parent.name == BACKUPS and _BACKUP.fullmatch(path.name)
            is_plain = os.path.isfile(path) and not os.path.islink(path) and not is_backup
            if is_plain and not (
                is_work(path.name) and _comes_with_the_course(path, top, syllabus)
            ):
                yield path


def _comes_with_the_course(path: Path, top: Path, syllabus: Syllabus) -> bool:
    """A learner may keep their own work in a folder called "solutions", so a name is not enough."""
    inner = path.relative_to(top).parents[:-1]
    is_so_named = any("solution" in folder.name.lower() for folder in inner)
    in_a_clone = any(os.path.isdir(top / up / "checker") for up in (*inner, Path()))
    if in_a_clone and any(folder.parts[-2:] == ("tests", "released") for folder in inner):
        return True
    with suppress(OSError):
        if inner and (is_so_named or in_a_clone):
            with (path.parent / "llm.py").open("rb") as file:
                if b"GOLDFISH_PROGRESS" in file.read(2000):  # only the solutions' llm.py sets it
                    return True
    with suppress(UnreadableFile):
        return is_so_named and is_the_courses_solution(read_notebook(path), syllabus)
    return False
