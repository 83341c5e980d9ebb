"""What came of running one notebook, and the file in which that is kept."""

import json
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from goldfish.files import write_atomically

FORMAT_VERSION = 1
STATUSES = ("unattempted", "failed", "passed")  # the worst first


class Verdict(NamedTuple):
    exercise: str
    status: str
    code: str
    text: str
    html: str
    at_the_end: bool  # the grader ran this check, since the notebook had not


class Incident(NamedTuple):
    """Something that went wrong. `kind` is a few words, by which the class page counts them."""

    kind: str
    text: str
    place: str = ""
    line: str = ""


class Outcome(NamedTuple):
    verdicts: list[Verdict]
    incidents: list[Incident]


def best(verdicts: Iterable[Verdict]) -> dict[str, Verdict]:
    """For each exercise: a pass if there is one, or else the last failure, or else a blank."""
    ranked = sorted(verdicts, key=lambda verdict: STATUSES.index(verdict.status))
    return {verdict.exercise: verdict for verdict in ranked}


def save_outcome(path: Path, outcome: Outcome) -> None:
    write_atomically(path, json.dumps({"version": FORMAT_VERSION, **outcome._asdict()}))


def load_outcome(path: Path) -> Outcome | None:
    """None if it is missing or damaged, so that the notebook is run again."""
    try:
        stored = json.loads(path.read_bytes())
        if stored["version"] != FORMAT_VERSION:
            return None
        return Outcome(
            [Verdict(*fields) for fields in stored["verdicts"]],
            [Incident(*fields) for fields in stored["incidents"]],
        )
    except (OSError, ValueError, LookupError, TypeError, RecursionError):
        return None
