"""One learner's result: the best verdict on each exercise, from all of their notebooks."""

from typing import NamedTuple

from classroom.grading.outcome import Incident, Outcome, Verdict, best
from classroom.grading.submissions import Submission


class Marks(NamedTuple):
    submission: Submission
    verdicts: dict[str, Verdict]
    sources: dict[str, str]  # the file from which each verdict comes
    incidents: list[tuple[str, Incident]]

    @property
    def score(self) -> int:
        return sum(verdict.status == "passed" for verdict in self.verdicts.values())

    def status(self, exercise: str) -> str:
        return self.verdicts[exercise].status if exercise in self.verdicts else "missing"


def mark(submission: Submission, outcomes: dict[str, Outcome], exercises: list[str]) -> Marks:
    """`outcomes` is keyed by file."""
    files = {verdict: file for file, outcome in outcomes.items() for verdict in outcome.verdicts}
    verdicts = best(verdict for verdict in files if verdict.exercise in exercises)
    incidents = [(file, each) for file, outcome in outcomes.items() for each in outcome.incidents]
    sources = {name: files[verdict] for name, verdict in verdicts.items()}
    return Marks(submission, verdicts, sources, submission.incidents + incidents)
