"""The class as a whole: its scores, its pass rates and its mistakes."""

import statistics
from collections import Counter
from typing import NamedTuple

from checker import Result
from classroom.grading.marks import COPIED, NOTHING, Marks
from classroom.grading.syllabus import Syllabus, figure
from goldfish.support.text import plural


class Row(NamedTuple):
    learner: str
    link: str
    score: float
    notes: list[str]
    review: list[str]


class Mistake(NamedTuple):
    example: Result
    rows: list[Row]  # of those who made it

    @property
    def title(self) -> str:
        words = self.example.code.replace("-", " ")
        return words[:1].upper() + words[1:]


class ExerciseMistakes(NamedTuple):
    exercise: str
    learners: int
    mistakes: list[Mistake]  # the commonest first


class ClassSummary:
    """Counts, added a learner at a time. Rates are among those who handed in a notebook."""

    def __init__(self, syllabus: Syllabus) -> None:
        self.total = syllabus.total
        self.statuses: dict[str, Counter[str]] = {name: Counter() for name in syllabus.points}
        self.rows: list[Row] = []
        self.scores: list[float] = []
        self.absent: list[str] = []
        self.strangers: list[str] = []
        self.in_doubt: list[str] = []
        self.adjusted = 0
        self._mistakes: dict[str, dict[str, Mistake]] = {}  # by exercise, and then by code

    def add(self, marks: Marks, link: str) -> None:
        submission = marks.submission
        notes = [*marks.notes, *dict.fromkeys(incident.kind for _, incident in marks.incidents)]
        if marks.adjustments:
            self.adjusted += 1
            notes.insert(0, "adjusted")
        row = Row(submission.learner, link, marks.score, notes, marks.review)
        self.rows.append(row)
        if marks.undecided:
            self.in_doubt.append(row.learner)
        if not submission.on_roster:
            self.strangers.append(row.learner)
        if not submission.notebooks:
            self.absent.append(row.learner)
            return
        self.scores.append(marks.score)
        for name, counts in self.statuses.items():
            counts[marks.status(name)] += 1
            if marks.status(name) == "failed" and name not in marks.doubts:
                result, known = marks.results[name], self._mistakes.setdefault(name, {})
                known.setdefault(result.code, Mistake(result, [])).rows.append(row)

    def mistakes(self) -> list[ExerciseMistakes]:
        """Return every mistake. The exercise that most learners got wrong comes first."""
        groups = []
        for exercise, by_code in self._mistakes.items():
            mistakes = sorted(by_code.values(), key=lambda each: -len(each.rows))
            learners = sum(len(each.rows) for each in mistakes)
            groups.append(ExerciseMistakes(exercise, learners, mistakes))
        return sorted(groups, key=lambda group: -group.learners)

    def to_review(self) -> list[Row]:
        """Published solutions come last, since there may be many, and their marks are right."""
        rows = (row for row in self.rows if row.review not in ([], [NOTHING]))
        return sorted(rows, key=lambda row: row.review[0].startswith(COPIED))

    def headline(self) -> str:
        text = f"{len(self.scores):,} of {plural(len(self.rows), 'learner')} handed in a notebook."
        if self.scores:
            median = statistics.median(self.scores)
            text += f" Their median score is {figure(median)} of {figure(self.total)}."
        return text
