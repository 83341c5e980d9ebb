"""The marks folder: what it remembers of its last run, and writing to it with nothing lost."""

import hashlib
import json
import shutil
import time
from dataclasses import dataclass, field
from functools import cached_property
from itertools import count
from pathlib import Path

from pydantic import TypeAdapter

from goldfish.errors import UnreadableFile
from goldfish.files.writing import write_atomically

MEMORY, KEPT = "goldfish-grade.json", "kept"
FORMAT_VERSION = 1


@dataclass
class Memory:
    course: str | None = None  # its folder. None for the lessons that are installed
    lessons: str | None = None  # these three as their flags take them
    points: str = ""
    column: str | None = None
    total: float | None = None  # None until a run has written marks
    scores: dict[str, float] = field(default_factory=dict)  # by learner
    # Every mark that an upload from here has held, by the gradebook's column and then the learner.
    uploaded: dict[str, dict[str, list[str]]] = field(default_factory=dict)
    written: dict[str, str] = field(default_factory=dict)  # each file's SHA-256, by its path


_MEMORY = TypeAdapter(Memory)


class OutFolder:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.memory = _recall(path / MEMORY)
        self.is_known = bool(self.memory.written)  # else there is no telling what was edited
        self.kept: list[Path] = []  # copies of files that a person may have changed

    def write(self, name: str, contents: bytes) -> None:
        path = self.path / name
        if path.is_file() and path.read_bytes() != contents:
            self._keep_if_edited(name)
        write_atomically(path, contents)
        self.memory.written[name] = _digest(contents)

    def remove(self, name: str) -> None:
        self._keep_if_edited(name)
        (self.path / name).unlink()
        self.memory.written.pop(name, None)

    def remember(self) -> None:
        stored = {"version": FORMAT_VERSION} | _MEMORY.dump_python(self.memory)
        write_atomically(self.path / MEMORY, json.dumps(stored, indent=1) + "\n")

    def _keep_if_edited(self, name: str) -> None:
        if _digest((self.path / name).read_bytes()) != self.memory.written.get(name):
            copy = self.kept_folder / name
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copy2(self.path / name, copy)
            self.kept.append(copy)

    @cached_property
    def kept_folder(self) -> Path:
        """This run's own, so that no earlier copy is replaced."""
        today = time.strftime("%Y-%m-%d")
        folders = (self.path / KEPT / f"{today}-{number}" for number in count(1))
        return next(folder for folder in folders if not folder.exists())


def _digest(contents: bytes) -> str:
    return hashlib.sha256(contents).hexdigest()


def _recall(path: Path) -> Memory:
    if not path.is_file():
        return Memory()
    try:
        stored = json.loads(path.read_bytes())
        if stored["version"] > FORMAT_VERSION:
            raise UnreadableFile(f"{path} was written by a newer Goldfish. Upgrade the course.")
        return _MEMORY.validate_python(stored)
    except (ValueError, LookupError, TypeError, RecursionError):
        raise UnreadableFile(
            f"{path} is damaged. Restore it, or delete it and give --lessons, --points and "
            "--course again."
        ) from None
