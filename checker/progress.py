"""Which exercises a learner has tried and passed, kept beside their notebooks.

Each event has a file of its own, `.goldfish/progress/EXERCISE.STATUS.json`. Two kernels never
edit the same state, a damaged file costs one mark at most, and a pass is never undone.
"""

import json
import os
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path

from checker.exercises import exercises_by_lesson
from checker.feedback import Result, Status
from goldfish.files import write_atomically

FORMAT_VERSION = 1
FOLDER = Path(".goldfish", "progress")
_STORED: tuple[Status, ...] = ("passed", "failed")  # the best first


def enabled() -> bool:
    return os.environ.get("GOLDFISH_PROGRESS") != "off"


def note(result: Result) -> None:
    """Store a result in the current folder. Failing to must never break a check."""
    if not enabled() or result.status not in _STORED:
        return
    path = _path(Path(), result.exercise, result.status)
    with suppress(OSError):
        if not _is_mark(path):
            path.parent.mkdir(parents=True, exist_ok=True)
            when = datetime.now(UTC).isoformat(timespec="seconds")
            write_atomically(path, json.dumps({"version": FORMAT_VERSION, "first": when}) + "\n")


def status_of(folder: Path, exercise: str) -> Status:
    marks = (status for status in _STORED if _is_mark(_path(folder, exercise, status)))
    return next(marks, "unattempted")


def forget(folder: Path, lesson_number: str) -> None:
    for exercise in exercises_by_lesson().get(lesson_number, []):
        for status in _STORED:
            with suppress(OSError):
                _path(folder, exercise.name, status).unlink()


def _path(folder: Path, exercise: str, status: Status) -> Path:
    return folder / FOLDER / f"{exercise}.{status}.json"


def _is_mark(path: Path) -> bool:
    """A later version counts too, and so is never overwritten."""
    try:
        with path.open("rb") as file:
            return bool(json.loads(file.read(1000))["version"] >= FORMAT_VERSION)
    except (OSError, ValueError, LookupError, TypeError, RecursionError):
        return False
