"""What one notebook's run means, once it is read beside the notebook itself."""

import re
from typing import NamedTuple

from checker import Result
from checker.exercise import Exercise
from classroom.grading import attempts, review
from classroom.grading.differences import SAVED_PASS, Differences
from classroom.grading.job import Job
from classroom.grading.notebook_file import Notebook
from classroom.grading.outcome import Incident, Outcome
from classroom.grading.recognise import courses_cells
from classroom.grading.syllabus import Syllabus

_BRINGS_IN_ANY_NAME = re.compile(r"%run\b|\bimport +\*|\bexec\(")


class Findings(NamedTuple):
    results: dict[str, Result]  # by exercise
    at_the_end: set[str]  # the grader ran these checks itself
    incidents: list[Incident]
    doubts: dict[str, str]  # by exercise: why its mark may have been lost to this computer


def findings_of(outcome: Outcome, job: Job, notebook: Notebook, syllabus: Syllabus) -> Findings:
    results, incidents = dict(outcome.results), list(outcome.incidents)
    names = [name for name in (*job.exercises, *job.guesses) if name in syllabus.points]
    unsolved = [syllabus.exercises[name] for name in names if not results.get(name)]
    untouched = review.untouched(job.cells, job.learners_cells(), unsolved)
    undefined = set()  # the names of the answers that the cells after them had to do without
    for exercise in unsolved:
        if exercise.name in untouched:  # a planted bug is no mistake of the learner's
            results[exercise.name] = Result(exercise.name, "unattempted")
        unseen = _unseen_answer(exercise, results, incidents, job, notebook, syllabus)
        if unseen is not None:
            results[exercise.name] = unseen
            untouched.discard(exercise.name)
            undefined.add(exercise.answer_name)
    incidents = list(attempts.without_consequences(incidents, job, undefined))

    if any(map(_BRINGS_IN_ANY_NAME.search, job.learners_cells())):
        untouched.clear()  # the answer may be in a file that did not come
    differences = Differences(job, notebook)
    in_the_run, doubts = differences.in_the_run(incidents), {}
    for name in syllabus.points:
        is_of_this_notebook = name in names or not job.exercises
        if results.get(name):
            continue
        if name in notebook.passes_shown:
            doubts[name] = SAVED_PASS
        elif is_of_this_notebook and name not in untouched and name not in notebook.failures_shown:
            doubts[name] = in_the_run or differences.in_the_check(results.get(name))
    doubts = {name: why for name, why in doubts.items() if why}
    return Findings(results, outcome.at_the_end, incidents, doubts)


def _unseen_answer(
    exercise: Exercise,
    results: dict[str, Result],
    incidents: list[Incident],
    job: Job,
    notebook: Notebook,
    syllabus: Syllabus,
) -> Result | None:
    """Return the failure of an answer that never reached the checker, and label its incident."""
    steps = attempts.answer_cells(exercise, job, notebook)
    if stop := attempts.what_stopped(exercise, steps, job, incidents):
        incidents[incidents.index(stop)] = stop._replace(exercise=exercise.name)
        return attempts.stopped_result(exercise, stop)
    result = results.get(exercise.name)
    was_judged = result is not None and result.status == "failed"
    if not (was_judged and steps):
        in_text = attempts.answer_outside_code(
            exercise, notebook, courses_cells(syllabus), was_judged
        )
        if in_text is not None:
            return in_text
    was_missed = any(incident.missing_name == exercise.answer_name for incident in incidents)
    if result is None and was_missed and any(review.has_code(job.cells[step]) for step in steps):
        return attempts.undefined_result(exercise)
    return None
