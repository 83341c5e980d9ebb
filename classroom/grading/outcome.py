"""What came of running one notebook, and the file in which that is kept."""

import json
from pathlib import Path
from typing import NamedTuple

from pydantic import TypeAdapter

from checker import Result
from goldfish.files.writing import write_atomically

FORMAT_VERSION = 3
STATUSES = ("unattempted", "failed", "passed")  # the worst first
MAY_BE_THE_MACHINES = (
    *("was killed", "was refused memory", "was refused by the system", "lacks a module"),
)


class Incident(NamedTuple):
    """Something that went wrong. `kind` is a few words, by which the class page counts them."""

    kind: str
    text: str
    place: str = ""
    line: str = ""  # the one at `line_number`, or else the cell's first
    line_number: int = 0
    step: int = -1
    stopped_the_cell: bool = False
    error: str = ""  # the name of the exception's class
    missing_name: str = ""  # of a NameError
    is_about_the_outside: bool = False
    defined: tuple[str, ...] = ()  # the functions that the cell had made before it stopped
    may_be_private: bool = False  # the notebook's code had met a private exercise's cases by then
    exercise: str = ""  # whose answer it kept from running


class Outcome(NamedTuple):
    results: dict[str, Result]  # by exercise
    at_the_end: set[str]  # the grader ran these checks itself
    incidents: list[Incident]

    @property
    def may_be_kept(self) -> bool:
        """Not if the machine may have had a part in it."""
        return not any(incident.kind in MAY_BE_THE_MACHINES for incident in self.incidents)


_OUTCOME = TypeAdapter(Outcome)


def supersedes(later: Result, earlier: Result | None) -> bool:
    """What counts is a pass if there is one, or else the last failure, or else a blank."""
    return earlier is None or STATUSES.index(later.status) >= STATUSES.index(earlier.status)


def save_outcome(path: Path, outcome: Outcome) -> None:
    stored = {"version": FORMAT_VERSION, "outcome": _OUTCOME.dump_python(outcome)}
    write_atomically(path, json.dumps(stored, default=sorted))


def load_outcome(path: Path) -> Outcome | None:
    """None if it is missing, damaged or in another format, so that the notebook is run again."""
    try:
        stored = json.loads(path.read_bytes())
        is_readable = stored["version"] == FORMAT_VERSION
        return _OUTCOME.validate_python(stored["outcome"]) if is_readable else None
    except (OSError, ValueError, LookupError, TypeError, RecursionError):
        return None
