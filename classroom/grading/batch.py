"""Grading a class: find the notebooks, run those that are new, and write the reports.

Jobs and outcomes wait on disk, so that a large class takes little more memory than a small one.
"""

import filecmp
import pickle
import sys
import tempfile
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import NamedTuple

from tqdm import tqdm

from checker import Result
from checker.course import Lesson
from classroom.grading import machine, review
from classroom.grading.identity import find_submissions
from classroom.grading.job import Job, companions_of
from classroom.grading.layout import Layout
from classroom.grading.limits import Limits
from classroom.grading.marks import ClassSummary, Marks
from classroom.grading.matching import Directory, apply_roster
from classroom.grading.notebook_file import read_notebook
from classroom.grading.outcome import Incident, load_outcome, save_outcome
from classroom.grading.recognise import exercises_in, supplied_cells
from classroom.grading.reports import write_reports
from classroom.grading.roster import Roster
from classroom.grading.submissions import HandedIn, Submission
from classroom.grading.supervisor import run_jobs
from classroom.grading.syllabus import Syllabus
from classroom.grading.upload import Upload, upload_for
from goldfish.errors import GoldfishError, UnreadableFile
from goldfish.text import shorten


class Graded(NamedTuple):
    summary: ClassSummary
    notebooks: int
    executed: int  # the rest were unchanged, or the same as another
    syllabus: Syllabus  # as it was counted
    tried: Counter[Lesson]  # by how many learners
    upload: Upload | None
    passed_over: list[str]


class _Planned(NamedTuple):
    key: str
    untouched: set[str]  # the exercises that are still their starters


def grade(
    source: Path,
    out: Path,
    syllabus: Syllabus,
    *,
    limits: Limits,
    workers: int,
    roster: Roster | None = None,
    column: str | None = None,
) -> Graded:
    upload_for(roster, syllabus, column)  # a column that cannot be filled is refused at once
    with _batch(source, out, syllabus, limits) as batch:
        layout = Layout(out, batch.scratch, syllabus)
        if directory := roster and Directory(roster):
            layout.suggests = directory.suggests
        submissions = find_submissions(source, layout)
        if directory:
            submissions = apply_roster(submissions, directory)
        submissions.sort(key=lambda submission: submission.learner.casefold())
        plans = [(submission, batch.plan(submission)) for submission in submissions]
        executed = batch.run(workers)
        tried, active = _tried(syllabus, (batch.marks(*plan, syllabus) for plan in plans))
        counted = syllabus.without([e for e in syllabus.optional if 2 * tried[e] < (active or 1)])
        upload = upload_for(roster, counted, column)
        everyone = (batch.marks(*plan, counted) for plan in plans)
        summary = write_reports(out, counted, everyone, upload)
    notebooks = sum(len(keys) for _, keys in plans)
    return Graded(summary, notebooks, executed, counted, tried, upload, layout.passed_over)


def _tried(syllabus: Syllabus, everyone: Iterable[Marks]) -> tuple[Counter[Lesson], int]:
    """How many learners tried each lesson, and how many tried any."""
    lessons = [[e for e, names in syllabus.graded.items() if m.has_tried(names)] for m in everyone]
    return Counter(lesson for each in lessons for lesson in each), sum(map(bool, lessons))


def grade_one(source: Path, out: Path, syllabus: Syllabus, limits: Limits, workers: int) -> Marks:
    """All that is in `source` is one learner's."""
    if not source.is_dir():
        raise GoldfishError(f"{source} is not a folder. Name the one with the learner's files.")
    with _batch(source, out, syllabus, limits) as batch:
        submission = Submission(source.name)
        submission.add_folder(source, syllabus, batch.scratch)
        plan = batch.plan(submission)
        batch.run(workers)
        return batch.marks(submission, plan, syllabus)


@contextmanager
def _batch(source: Path, out: Path, syllabus: Syllabus, limits: Limits) -> Iterator["_Batch"]:
    if out.resolve() == source.resolve():
        raise GoldfishError("--out is where the submissions are. Name another folder.")
    with tempfile.TemporaryDirectory(prefix="goldfish-") as scratch:
        try:
            yield _Batch(syllabus, limits, out / ".cache", Path(scratch))
        except OSError as error:
            if error.errno in machine.NO_ROOM and machine.lack_of_room(Path(scratch)):
                raise machine.no_room(Path(scratch).parent) from None
            raise


class _Batch:
    def __init__(self, syllabus: Syllabus, limits: Limits, cache: Path, scratch: Path) -> None:
        self._syllabus, self._limits, self._cache, self.scratch = syllabus, limits, cache, scratch
        self._waiting: dict[str, Path] = {}  # each job's file, by its key
        self._imports: set[str] = set()  # of the lessons that those are of

    def plan(self, submission: Submission) -> dict[str, _Planned]:
        """Queue what has not been run before. Returns an entry for each file that counts."""
        plan: dict[str, _Planned] = {}
        for file in submission.notebooks:
            try:
                job = self._job_for(file, submission)
            except (UnreadableFile, OSError) as error:
                submission.incidents.append((file.label, Incident("unreadable file", str(error))))
                continue
            if job:
                label = file.label if file.label not in plan else f"{file.label} ({len(plan)})"
                key = job.key()
                plan[label] = _Planned(key, self._read_code(job, submission))
                if key not in self._waiting and not load_outcome(self._cache / f"{key}.json"):
                    self._waiting[key] = self.scratch / key
                    self._waiting[key].write_bytes(pickle.dumps(job))
                    self._imports |= job.lessons_imports()
        return plan

    def _job_for(self, file: HandedIn, submission: Submission) -> Job | None:
        notebook = read_notebook(file.path)
        course = self._syllabus.origin
        if notebook.lesson not in ("", *(lesson.label for lesson in course.lessons)):
            whose = f"It is of another course's lesson, {shorten(notebook.lesson, 60)!r}"
            if course.is_installed and "_" in notebook.lesson:  # its exercises may share our names
                raise UnreadableFile(f"{whose}, which needs --course.")
            submission.review.append(f"{file.label}: {whose}")
        own, guesses = exercises_in(notebook, file.path.name, self._syllabus)
        if not {*own, *guesses}.intersection(self._syllabus.points):
            return None
        if notebook.is_old:
            text = "It is in Jupyter's old format 3, and was graded as it is."
            submission.incidents.append((file.label, Incident("is in an old format", text)))
        if notebook.kernel not in ("", "python3"):
            text = (
                f"It asks for the kernel {shorten(notebook.kernel, 60)!r}. The course's own ran it."
            )
            submission.incidents.append((file.label, Incident("named another kernel", text)))
        solved = self._syllabus.origin.folder.glob("solutions/*.ipynb")
        if self._syllabus.origin.is_installed and any(
            filecmp.cmp(file.path, each, False) for each in solved
        ):
            submission.copied += own
        companions = companions_of(file.path) if file.has_own_folder else {}
        supplied = supplied_cells(notebook, file.path.name, self._syllabus)
        return Job(notebook.code, companions, own, guesses, self._limits, supplied, course)

    def _read_code(self, job: Job, submission: Submission) -> set[str]:
        """Note what a person should look at. Returns the exercises that were left untouched."""
        own = job.learners_cells()
        modules = (data for name, data in job.companions.items() if name.endswith(".py"))
        code = [*own, *(data.decode(errors="replace") for data in modules)]
        names = [name for name in (*job.exercises, *job.guesses) if name in self._syllabus.points]
        exercises = [self._syllabus.exercises[name] for name in names]
        submission.review += review.reaches(code)
        submission.copied += review.word_for_word(code, exercises)
        return review.untouched(job.cells, own, exercises)

    def run(self, workers: int) -> int:
        machine.require_modules(self._imports)
        self._cache.mkdir(parents=True, exist_ok=True)
        progress = tqdm(
            total=len(self._waiting),
            desc="Grading",
            unit=" notebooks",
            disable=not self._waiting,
            mininterval=0.1 if sys.stderr.isatty() else 10,
        )
        with progress, closing(run_jobs(self._jobs(), workers, self._imports)) as outcomes:
            for key, outcome in outcomes:
                folder = self._cache if outcome.may_be_kept else self.scratch
                save_outcome(folder / f"{key}.json", outcome)
                progress.update()
        return len(self._waiting)

    def _jobs(self) -> Iterator[tuple[str, Job]]:
        return ((key, pickle.loads(path.read_bytes())) for key, path in self._waiting.items())

    def marks(self, submission: Submission, plan: dict[str, _Planned], counted: Syllabus) -> Marks:
        outcomes = {}
        for label, (key, untouched) in plan.items():
            name = f"{key}.json"
            outcome = load_outcome(self._cache / name) or load_outcome(self.scratch / name)
            if not outcome:
                raise GoldfishError(f"{self._cache} was changed during grading. Run it again.")
            for exercise in untouched & outcome.results.keys():
                if not outcome.results[exercise]:  # a planted bug is no mistake of the learner's
                    outcome.results[exercise] = Result(exercise, "unattempted")
            outcomes[label] = outcome
        return Marks(submission, outcomes, counted)
