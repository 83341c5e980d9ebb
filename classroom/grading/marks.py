"""A learner's marks: the best result on each exercise, and then the instructor's adjustments."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from checker import Result
from checker.verdict import first_sentence
from classroom.grading.adjustments import TOTAL, Adjustment
from classroom.grading.attempts import NOT_CODE
from classroom.grading.findings import Findings
from classroom.grading.outcome import Incident, supersedes
from classroom.grading.submissions import Submission
from classroom.grading.syllabus import Syllabus
from goldfish.support.text import shorten

NOTHING = "handed in nothing"
COPIED = "the published solution, word for word"
_ARCHIVES = (".rar", ".7z", ".tar", ".tar.gz", ".tgz")
_OF_A_FILE = ("unreadable file", "too many files", "is in an old format")


class Marks:
    """`findings` is keyed by file. `partners` has the marks that the adjustments refer to."""

    def __init__(
        self,
        submission: Submission,
        findings: dict[str, Findings],
        syllabus: Syllabus,
        adjustments: Sequence[Adjustment] = (),
        partners: Mapping[int, "Marks"] | None = None,
    ) -> None:
        self.submission, self.adjustments = submission, adjustments
        self._points, self._partners = syllabus.points, partners or {}
        self.incidents: list[tuple[str, Incident]] = list(submission.incidents)
        self.results: dict[str, Result] = {}
        self.sources: dict[str, str] = {}  # the file from which each result comes
        self.doubts: dict[str, str] = {}  # by exercise: why this computer may have cost its mark
        self.notes: list[str] = []  # for the instructor, and no reason to look
        for file, found in findings.items():
            self.incidents += [(file, incident) for incident in found.incidents]
            self.doubts |= {name: f"{file}, {why}" for name, why in found.doubts.items()}
            for name, result in found.results.items():
                if name in self._points and supersedes(result, self.results.get(name)):
                    self.results[name], self.sources[name] = result, file
        self.doubts = {
            name: why
            for name, why in self.doubts.items()
            if self._points.get(name) and self.status(name) != "passed"
        }
        self.at_the_end = {n for n, file in self.sources.items() if n in findings[file].at_the_end}
        self.score = self._adjusted(TOTAL, sum(map(self.earned, self._points)))
        self.undecided = self._undecided()
        reasons = [*self._of_doubts(), *submission.review, *self._of_files(syllabus)]
        self.review = list(dict.fromkeys([*reasons, *self._of_answers()]))

    def earned(self, exercise: str) -> float:
        has_passed = self.status(exercise) == "passed"
        return self._adjusted(exercise, self._points[exercise] if has_passed else 0)

    def status(self, exercise: str) -> str:
        return self.results[exercise].status if exercise in self.results else "missing"

    def has_tried(self, exercises: list[str]) -> bool:
        return any(self.status(name) in ("passed", "failed") for name in exercises)

    def having(self, status: str, exercises: list[str]) -> list[str]:
        return [name for name in exercises if self.status(name) == status]

    @property
    def has_a_mark(self) -> bool:
        """A late penalty or a comment makes no mark where nothing could be graded."""
        return bool(self.results) or any(each.decides or each.add > 0 for each in self.adjustments)

    def _adjusted(self, exercise: str, points: float) -> float:
        rows = [each for each in self.adjustments if each.exercise == exercise]
        for row in rows:
            if row.partner is not None:
                partner = self._partners[row.partner]
                points = partner.score if exercise == TOTAL else partner.earned(exercise)
            elif row.set is not None:
                points = row.set
        return round(max(0, points + sum(row.add for row in rows)), 2)

    def _undecided(self) -> dict[str, str]:
        """Return the doubts that no adjustment has settled. They keep a mark from the upload."""
        decided = {each.exercise for each in self.adjustments if each.decides}
        doubts = {name: why for name, why in self.doubts.items() if not decided & {name, TOTAL}}
        for each in self.adjustments:
            if each.partner is not None:
                partner = self._partners[each.partner]
                shared = self._points if each.exercise == TOTAL else [each.exercise]
                for name in shared:
                    if name in partner.undecided or not partner.has_a_mark:
                        doubts[name] = "it is shared with a learner who has no sure mark"
        return doubts

    def _of_doubts(self) -> Iterator[str]:
        exercises = defaultdict(list)
        for name, why in self.undecided.items():
            exercises[why].append(name)
        for why, names in exercises.items():
            yield f"{why} (may have cost {shorten(', '.join(names), 80)})"

    def _of_files(self, syllabus: Syllabus) -> Iterator[str]:
        handed_in = self.submission
        faults = [(file, each) for file, each in self.incidents if each.kind in _OF_A_FILE]
        for file, incident in faults:
            yield f"{file}: {first_sentence(incident.text).removesuffix('.')}"
        absent = [
            lesson.stem.lower()
            for lesson, names in syllabus.graded.items()
            if self.results.keys().isdisjoint(names)
        ]
        has_lost = self.score < round(syllabus.total, 2)
        for other in handed_in.others if self.results and has_lost else ():
            name = other.label.lower().rpartition("/")[2]
            is_loose_code = other.root is None and name.endswith(".py")
            if is_loose_code or name.endswith(_ARCHIVES) or any(stem in name for stem in absent):
                yield f"{other.label} is no notebook, and was not graded"
        if self.has_a_mark:
            return
        if handed_in.notebooks:
            if not faults:
                yield "no answer to these lessons was found"
        elif handed_in.others:
            files = shorten(", ".join(other.label for other in handed_in.others), 120)
            yield f"handed in no notebook, only {files}"
        elif not self.incidents:
            yield NOTHING

    def _of_answers(self) -> Iterator[str]:
        if not_run := [name for name, result in self.results.items() if result.code == NOT_CODE]:
            yield f"an answer is in a Markdown or raw cell, and was not run: {', '.join(not_run)}"
        if copied := [name for name in self._points if name in self.submission.copied]:
            yield f"{COPIED}: {', '.join(copied)}"
