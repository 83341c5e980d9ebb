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
from itertools import count, repeat
from pathlib import Path
from typing import NamedTuple

from tqdm import tqdm

from checker.course import Lesson
from classroom.grading import machine, review
from classroom.grading.adjustments import read_adjustments
from classroom.grading.companions import companions_of
from classroom.grading.findings import Findings, findings_of
from classroom.grading.identity import find_submissions
from classroom.grading.job import Job
from classroom.grading.keys import Keys
from classroom.grading.layout import Layout
from classroom.grading.limits import Limits
from classroom.grading.marks import Marks
from classroom.grading.matching import Directory, apply_roster
from classroom.grading.notebook_file import Notebook, read_notebook
from classroom.grading.out_folder import OutFolder
from classroom.grading.outcome import Incident, load_outcome, save_outcome
from classroom.grading.recognise import courses_code, exercises_in, supplied_cells
from classroom.grading.reports import write_reports
from classroom.grading.roster import Roster
from classroom.grading.submissions import HandedIn, Submission
from classroom.grading.summary import ClassSummary
from classroom.grading.supervisor import run_jobs
from classroom.grading.syllabus import Syllabus
from classroom.grading.upload import Gradebook, Upload, upload_for
from goldfish.errors import GoldfishError, UnreadableFile
from goldfish.support.text import shorten


class Graded(NamedTuple):
    summary: ClassSummary
    notebooks: int
    executed: int  # the rest were unchanged, or the same as another
    syllabus: Syllabus  # as it was counted
    tried: Counter[Lesson]  # by how many learners
    uncounted: list[Lesson]  # which somebody tried, or handed in where they were not run
    upload: Upload | None
    passed_over: list[str]


class _Planned(NamedTuple):
    key: str
    file: Path  # has the job, and the notebook as it was read


Plan = dict[str, _Planned]  # by the label of each notebook that counts


def grade(
    source: Path,
    out: OutFolder,
    syllabus: Syllabus,
    gradebook: Gradebook,
    limits: Limits,
    workers: int,
) -> Graded:
    upload_for(gradebook, syllabus, {})  # a column that cannot be filled is refused at once
    with _batch(source, out.path, syllabus, limits) as batch:
        layout = Layout(out.path, batch.scratch, syllabus)
        submissions = _the_class(source, layout, gradebook.roster)
        read_adjustments(out.path, submissions, syllabus)  # and so is a row that cannot be used
        plans = [batch.plan(submission) for submission in submissions]
        executed = batch.run(workers)
        unadjusted = map(batch.marks, submissions, plans, repeat(syllabus))
        counted, tried = _lessons_to_count(syllabus, unadjusted)
        adjustments = read_adjustments(out.path, submissions, counted)

        def marks_at(place: int) -> Marks:
            rows = adjustments.get(place, [])
            shared = {row.partner: marks_at(row.partner) for row in rows if row.partner is not None}
            findings = batch.findings(plans[place], counted)
            return Marks(submissions[place], findings, counted, rows, shared)

        upload = upload_for(gradebook, counted, out.memory.uploaded)
        try:
            summary = write_reports(out, counted, map(marks_at, range(len(plans))), upload)
        except BaseException:
            out.remember()  # or the next run would take the files written so far for edited
            raise
    handed_in = batch.not_run | set(tried)
    uncounted = [each for each in syllabus.course if each in handed_in - set(counted.chosen)]
    notebooks = sum(map(len, plans))
    return Graded(
        summary, notebooks, executed, counted, tried, uncounted, upload, layout.passed_over
    )


def _the_class(source: Path, layout: Layout, roster: Roster | None) -> list[Submission]:
    if roster:
        directory = Directory(roster, layout.syllabus.course)
        layout.suggests, layout.mentions = directory.suggests, directory.mentions
        submissions = apply_roster(find_submissions(source, layout), directory)
    else:
        submissions = find_submissions(source, layout)
    return sorted(submissions, key=lambda submission: submission.learner.casefold())


def _lessons_to_count(
    syllabus: Syllabus, everyone: Iterable[Marks]
) -> tuple[Syllabus, Counter[Lesson]]:
    """Settle the optional lessons, and count the learners who tried each lesson.

    A notebook left blank does not make its lesson count: a learner may hand in their whole folder.
    """
    tried, blank, learners = Counter[Lesson](), set[Lesson](), 0
    for marks in everyone:
        lessons = [each for each, names in syllabus.graded.items() if marks.has_tried(names)]
        blank |= {
            each for each, names in syllabus.graded.items() if marks.having("unattempted", names)
        }
        tried.update(lessons)
        learners += bool(lessons)
    by_half = {lesson for lesson in tried if 2 * tried[lesson] >= learners}
    for wanted in (by_half, set(tried), blank):  # the later ones are for a class with no majority
        counted = syllabus.without([each for each in syllabus.optional if each not in wanted])
        if wanted and counted.total:
            return counted, tried
    return syllabus.without(()), tried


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
        self._waiting: dict[str, _Planned] = {}  # by key
        self._serial = count()
        self.not_run: set[Lesson] = set()  # handed in, and not among those chosen
        self._imports: set[str] = set()  # of the lessons that those are of

    def plan(self, submission: Submission) -> Plan:
        """Queue what has not been run before. Returns an entry for each file that counts."""
        plan: Plan = {}
        for file in submission.notebooks:
            try:
                notebook = read_notebook(file.path)
                job = self._job_for(file, notebook, submission)
            except (UnreadableFile, OSError) as error:
                submission.incidents.append((file.label, Incident("unreadable file", str(error))))
                continue
            if job:
                self._read_code(job, submission)
                label = file.label if file.label not in plan else f"{file.label} ({len(plan)})"
                plan[label] = planned = _Planned(
                    job.key(), self.scratch / f"job{next(self._serial)}"
                )
                # The course is the same in every job, and is too large to store with each.
                planned.file.write_bytes(pickle.dumps((job._asdict() | {"course": None}, notebook)))
                if not load_outcome(self._cache / f"{planned.key}.json"):
                    self._waiting.setdefault(planned.key, planned)
                    self._imports |= job.lessons_imports()
        return plan

    def _load(self, planned: _Planned) -> tuple[Job, Notebook]:
        fields, notebook = pickle.loads(planned.file.read_bytes())
        return Job(**fields | {"course": self._syllabus.origin}), notebook

    def _job_for(self, file: HandedIn, notebook: Notebook, submission: Submission) -> Job | None:
        course = self._syllabus.origin
        if notebook.lesson not in ("", *(lesson.label for lesson in course.lessons)):
            whose = f"It is of another course's lesson, {shorten(notebook.lesson, 60)!r}"
            if course.is_installed and "_" in notebook.lesson:  # its exercises may share our names
                raise UnreadableFile(f"{whose}, which needs --course.")
            submission.review.append(f"{file.label}: {whose}")
        own, guesses = exercises_in(notebook, file.path.name, self._syllabus)
        if not {*own, *guesses}.intersection(self._syllabus.points):
            for lesson, exercises in self._syllabus.course.items():
                if any(each.name in own for each in exercises):
                    self.not_run.add(lesson)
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
        companions = companions_of(file, submission.files, "\n".join(notebook.code))
        supplied = supplied_cells(notebook, file.path.name, self._syllabus)
        folder = str(file.place.parent)
        return Job(notebook.code, companions, own, guesses, self._limits, supplied, course, folder)

    def _read_code(self, job: Job, submission: Submission) -> None:
        """Note what a person should look at."""
        code = job.learners_code()
        names = [name for name in (*job.exercises, *job.guesses) if name in self._syllabus.points]
        exercises = [self._syllabus.exercises[name] for name in names]
        reasons = review.reaches(code, courses_code(self._syllabus))
        submission.review += [Keys(code).hide(reason) for reason in reasons]
        submission.copied += review.word_for_word(code, exercises)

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
        return ((key, self._load(planned)[0]) for key, planned in self._waiting.items())

    def findings(self, plan: Plan, counted: Syllabus) -> dict[str, Findings]:
        findings = {}
        for label, planned in plan.items():
            name = f"{planned.key}.json"
            outcome = load_outcome(self._cache / name) or load_outcome(self.scratch / name)
            if not outcome:
                raise GoldfishError(f"{self._cache} was changed during grading. Run it again.")
            job, notebook = self._load(planned)
            if not counted.points.keys().isdisjoint([*job.exercises, *job.guesses]):
                findings[label] = findings_of(outcome, job, notebook, counted)
        return findings

    def marks(self, submission: Submission, plan: Plan, counted: Syllabus) -> Marks:
        return Marks(submission, self.findings(plan, counted), counted)
