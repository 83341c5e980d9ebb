"""Answers that the checker never saw: a cell that stopped, and a cell that is not code."""

import re
from collections.abc import Iterator

from checker import Result
from checker.exercise import Exercise
from checker.verdict import as_code
from classroom.grading.job import Job
from classroom.grading.notebook_file import Notebook
from classroom.grading.outcome import Incident
from classroom.grading.recognise import CHECK_CALL, words_in
from classroom.grading.review import is_the_starter

NOT_CODE = "not-a-code-cell"
STOPPED = "does-not-run"  # the start of a code, which goes on to name the error
_BINDS = re.compile(
    r"(?im)^\s*(?:async +)?(?:def|class) +(\w+)|^\s*([\w, ]+?) *(?::[^=\n]+)?\+?=(?!=)"
    r"|\bimport +(.+)|\bas +(\w+)|\bfor +([\w, ]+?) +in\b"
)


def answer_cells(exercise: Exercise, job: Job, notebook: Notebook) -> list[int]:
    """Return the steps of the learner's cells that are meant as the answer to an exercise."""
    name, cells = exercise.answer_name, notebook.code_cells
    checks = [(step, CHECK_CALL.findall(cell.source)) for step, cell in enumerate(cells)]
    steps = []
    for step, cell in enumerate(cells):
        next_checks = next((names for later, names in checks[step:] if names), [exercise.name])
        if exercise.variable:
            builds = re.search(rf"(?m)^\s*{name} *(=(?!=)|[.\[+])", cell.source)
            is_meant = bool(builds) and exercise.name in next_checks
        else:
            is_meant = bool(re.search(rf"(?im)^\s*(async +)?def +{name}\b", cell.source))
        if step not in job.supplied and (is_meant or cell.id == f"answer-{exercise.name}"):
            steps.append(step)
    return steps


def what_stopped(
    exercise: Exercise, steps: list[int], job: Job, incidents: list[Incident]
) -> Incident | None:
    """Return the incident that kept the learner's last answer from being whole, if one did."""
    name = exercise.answer_name
    if exercise.variable:  # it may be built up over several cells
        afresh = [step for step in steps if re.search(rf"(?m)^{name} *=(?!=)", job.cells[step])]
        steps = [step for step in steps if step >= max(afresh, default=0)]
    else:
        steps = steps[-1:]
    for incident in incidents:
        if incident.step in steps and incident.stopped_the_cell:
            # An error below a whole function leaves the checker something to judge.
            return incident if exercise.variable or name not in incident.defined else None
    return None


def stopped_result(exercise: Exercise, incident: Incident) -> Result:
    cause = f"Line {incident.line_number}: {as_code(incident.line)}" if incident.line_number else ""
    return Result(
        exercise.name,
        "failed",
        f"{STOPPED}: {incident.error or incident.kind}",
        did=f"Your answer's cell did not run to its end. {incident.text}",
        expected="A cell that runs with no error, after a restart of the kernel.",
        cause=cause,
    )


def undefined_result(exercise: Exercise) -> Result:
    return Result(
        exercise.name,
        "failed",
        "not-defined",
        did=f"Your answer's cell ran, but nothing is called `{exercise.answer_name}` after it.",
        expected=f"An answer with exactly the name `{exercise.answer_name}`.",
    )


def answer_outside_code(
    exercise: Exercise, notebook: Notebook, courses_cells: set[str], was_judged: bool
) -> Result | None:
    """Return a failure if the answer is in a Markdown or raw cell.

    Where an answer in code `was_judged`, code in another cell is taken for a note.
    """
    name = exercise.answer_name
    looks_like = rf"(?m)^\s*{name} *=(?!=)" if exercise.variable else rf"(?m)^\s*def +{name} *\("
    for cell in notebook.cells:
        if cell.is_code or not cell.source or cell.source in courses_cells:
            continue
        is_in_its_place = cell.id == f"answer-{exercise.name}"
        is_meant = is_in_its_place or (not was_judged and re.search(looks_like, cell.source))
        if is_meant and not is_the_starter(cell.source, exercise):
            return Result(
                exercise.name,
                "failed",
                NOT_CODE,
                did="Your answer is in a Markdown or raw cell, so it was never run.",
                expected="A code cell. Select the cell, and choose Code in the toolbar's list.",
            )
    return None


def without_consequences(
    incidents: list[Incident], job: Job, undefined: set[str]
) -> Iterator[Incident]:
    """Leave out the errors that only follow from an earlier one, or from an `undefined` answer."""
    spoilt = set(undefined)  # the names that a stopped cell was to give a value
    for incident in incidents:
        cell = job.cells[incident.step] if 0 <= incident.step < len(job.cells) else ""
        is_the_courses = incident.step in job.supplied and incident.kind == "raised an error"
        follows = incident.missing_name in spoilt or (
            is_the_courses and not spoilt.isdisjoint(words_in([cell]))
        )
        if incident.exercise or not follows:
            yield incident
        if incident.stopped_the_cell:
            bound = words_in([" ".join(groups) for groups in _BINDS.findall(cell)])
            spoilt |= bound - set(incident.defined)
