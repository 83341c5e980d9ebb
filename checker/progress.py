"""Which exercises a learner has tried and passed, kept beside their notebooks.

Each event has a file of its own, `.goldfish/progress/EXERCISE.STATUS.json`. Two kernels never
edit the same state, a damaged file costs one mark at most, and only a reset undoes a pass.
"""

import json
import os
import time
from datetime import UTC, datetime
from pathlib import Path

from checker.course import current_course
from checker.exercises import exercises_by_lesson
from checker.result import Result, Status
from goldfish.files.writing import write_atomically

FORMAT_VERSION = 1
FOLDER = Path(".goldfish", "progress")
RESETS = Path(".goldfish", "resets")  # a file an exercise, holding the time of its last reset
_STORED: tuple[Status, ...] = ("passed", "later", "failed")  # the best first


def enabled() -> bool:
    return os.environ.get("GOLDFISH_PROGRESS") != "off" and not current_course().solved


def note(result: Result, answered_at: float | None = None) -> str:
    """Store a result in the current folder. If it is not stored, returns why, for the learner.

    `answered_at` is when the answer's cell ran. A kernel outlives a reset, with the old answers.
    """
    if not enabled() or result.status not in _STORED:
        return ""
    if answered_at is not None and _was_reset_since(answered_at, result.exercise):
        return (
            "This result is not saved: it is for the answer that you ran before the lesson was "
            "reset. Run the cell with your answer, then check again."
        )
    path = _path(Path(), result.exercise, result.status)
    try:
        if not _is_mark(path):
            path.parent.mkdir(parents=True, exist_ok=True)
            when = datetime.now(UTC).isoformat(timespec="seconds")
            write_atomically(path, json.dumps({"version": FORMAT_VERSION, "first": when}) + "\n")
    except OSError as error:
        return f"This result is not saved: {FOLDER} cannot be written to ({error.strerror})."
    return ""


def status_of(folder: Path, exercise: str) -> Status:
    marks = (status for status in _STORED if _is_mark(_path(folder, exercise, status)))
    return next(marks, "unattempted")


def forget(folder: Path, lesson_number: str) -> None:
    """Clear a lesson's marks, so that no old answer in a running kernel makes them again."""
    (folder / RESETS).mkdir(parents=True, exist_ok=True)
    for exercise in exercises_by_lesson().get(lesson_number, []):
        write_atomically(folder / RESETS / exercise.name, f"{time.time()}\n")
        for status in _STORED:
            _path(folder, exercise.name, status).unlink(missing_ok=True)


def _was_reset_since(moment: float, exercise: str) -> bool:
    try:
        # A time in the future came from another clock, and no new answer would get past it.
        return moment < float((RESETS / exercise).read_bytes()) <= time.time()
    except (OSError, ValueError):
        return False


def _path(folder: Path, exercise: str, status: Status) -> Path:
    return folder / FOLDER / f"{exercise}.{status}.json"


def _is_mark(path: Path) -> bool:
    """A later version counts too, and so is never overwritten."""
    try:
        with path.open("rb") as file:
            return bool(json.loads(file.read(1000))["version"] >= FORMAT_VERSION)
    except (OSError, ValueError, LookupError, TypeError, RecursionError):
        return False
