"""The one record of a check, from the judge to the learner's screen and the grader's files."""

from dataclasses import dataclass, field
from typing import Literal

from checker.card import Shown, card, folded_fix, folded_hints
from goldfish.views.markup import Tone, View

Status = Literal["passed", "failed", "unattempted", "later"]

_HEADINGS: dict[Status, tuple[str, Tone]] = {
    "passed": ("✓ Passed", "good"),
    "failed": ("✗ Not yet", "bad"),
    "unattempted": ("○ Not attempted yet", "neutral"),
    "later": ("◇ Marked later", "neutral"),
}


@dataclass(repr=False)
class Result(Shown):
    """A result is true only if it passed.

    In a failure, `code` names the mistake, `did` and `expected` are the facts, and `cause` is
    what is known of the learner's own lines. `fix` is an edit that makes the answer pass. It is
    no part of `message`, and opens with a click. Sentences mark code with backticks.
    """

    exercise: str
    status: Status
    code: str = ""
    tried: str = ""
    did: str = ""
    expected: str = ""
    cause: str = ""
    leads_to: str = ""
    notes: list[str] = field(default_factory=list)
    picture: View | None = None
    hints: list[str] = field(default_factory=list)
    fix: str = ""

    def __bool__(self) -> bool:
        return self.status == "passed"

    @property
    def view(self) -> View:
        heading, tone = _HEADINGS[self.status]
        lines = [
            ("The check tried", self.tried and f"{self.tried}."),
            ("What happened", self.did),
            ("What is needed", self.expected),
            ("In your code", self.cause),
            ("Why it matters", self.leads_to),
            *(("", note) for note in self.notes),
        ]
        hints = folded_hints(self.exercise, self.hints) if self.hints else None
        fix = folded_fix(self.fix) if self.fix else None
        return card(f"{heading}: {self.exercise}", lines, tone, hints, fix, self.picture)
