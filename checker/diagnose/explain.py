"""Putting a failure into words: first the facts, then what can be learnt of their cause."""

import warnings
from contextlib import chdir, suppress
from tempfile import TemporaryDirectory
from typing import Any

from checker import runs
from checker.cells import cell_source
from checker.deadline import TookTooLong
from checker.diagnose import cause
from checker.diagnose.crashes import explain_crash
from checker.diagnose.program import Program
from checker.diagnose.tries import Tries
from checker.exercise import Exercise, Mistake
from checker.handed_in import TURNED_AWAY
from checker.result import Result
from checker.verdict import Failure, Wrong, first_sentence
from goldfish.views.conversation import show
from goldfish.views.markup import View

_NO_CAUSE = ("wrong-value", "crash")  # codes that a cause, once found, improves on
SEARCH_FAULTS = (Exception, TookTooLong)  # the facts stand, whatever the search runs into


def state_the_facts(exercise: Exercise, failure: Failure) -> tuple[Result, Wrong]:
    """Say what was tried, what happened and what is needed. Also returns the diagnosis itself."""
    wrong = failure.error if isinstance(failure.error, Wrong) else explain_crash(failure.error)
    result = Result(
        exercise.name,
        "failed",
        wrong.code,
        tried=failure.tried,
        did=wrong.did,
        expected=wrong.expected,
        leads_to=wrong.leads_to,
        picture=_picture(wrong),
        hints=exercise.hints,
    )
    return result, wrong


def add_the_cause(
    result: Result, wrong: Wrong, failure: Failure, answer: Any, tries: Tries
) -> None:
    """Add to `result` any declared mistake that the answer behaves like, and its guilty line."""
    if wrong.code in TURNED_AWAY:
        return
    if tries.exercise.variable:
        result.cause = _cause_in_the_cell(tries.exercise, answer, wrong)
        return
    if not (program := Program.behind(answer)):
        return
    with (
        suppress(*SEARCH_FAULTS),
        TemporaryDirectory() as scratch,
        chdir(scratch),
        warnings.catch_warnings(action="ignore"),
    ):
        mistake = _mistake_like(program.copy(), tries) if program.can_be_repeated else None
        found = cause.find_cause(program, tries, failure, wrong, bool(mistake))
        if found:
            result.cause, result.fix = found.says, found.fix
        if found and found.code:
            if wrong.code == "crash-never-set":  # the cure outdoes a guess
                result.expected = first_sentence(wrong.expected)
            if wrong.code in _NO_CAUSE:
                result.code = found.code
        if mistake:
            result.code = mistake.code
            result.did += f" {mistake.says}"
            result.leads_to = mistake.leads_to or wrong.leads_to


def _cause_in_the_cell(exercise: Exercise, answer: Any, wrong: Wrong) -> str:
    run = runs.last_run_of(exercise)
    if run and runs.is_the_notebooks(exercise, answer):
        with suppress(SyntaxError, *SEARCH_FAULTS):  # a cell may hold magics, or `await`
            return cause.find_cause_in_a_cell(run.source, exercise, answer, wrong)
    return ""


def _mistake_like(answer: Any, tries: Tries) -> Mistake | None:
    """Find the declared mistake that does just what `answer` does, on every case."""
    if not tries.cases:
        return None
    exercise = tries.exercise
    alike = {each: _solution_with(each, exercise) for each in exercise.mistakes if each.says}
    for case in tries.cases:
        if not alike:
            break
        did = tries.behaviour(answer, case).essence
        alike = {
            mistake: function
            for mistake, function in alike.items()
            if tries.behaviour(function, case).essence == did
        }
    return next(iter(alike), None)


def _solution_with(mistake: Mistake, exercise: Exercise) -> Any:
    names = dict(exercise.solution.__globals__)
    exec(cell_source(exercise, exercise.solution).replace(mistake.old, mistake.new), names)
    return names[exercise.name]


def _picture(wrong: Wrong) -> View | None:
    views = [view for view in (wrong.view, _list_at_fault(wrong)) if view is not None]
    if not views:
        return None
    return View("".join(view.html for view in views), "\n".join(view.text for view in views))


def _list_at_fault(wrong: Wrong) -> View | None:
    if isinstance(wrong.messages, list) and (size := len(wrong.messages)):
        note = "look here" if wrong.index in range(-size, size) else ""
        with suppress(Exception):
            return show(wrong.messages, title="The list", fault=wrong.index, note=note, total=False)
    return None
