"""The runs of a notebook's cells: which one made an answer, how it ended, and what it sent."""

import inspect
import re
import sys
import time
from contextlib import suppress
from dataclasses import dataclass, field
from symtable import symtable
from typing import Any

from checker.exercise import Exercise
from goldfish.client.log import ALL_CALLS, Call


@dataclass(eq=False)
class Run:
    number: int  # as in the cell's prompt
    source: str
    cell_id: str | None  # only some front ends say which cell they are running
    call_before: Call | None
    error: BaseException | None = None
    started: float = field(default_factory=time.time)


_runs: list[Run] = []


def shell() -> Any:
    """IPython's, or None outside it."""
    return sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None


def watch() -> None:
    if shell():
        shell().events.register("pre_run_cell", _note_start)
        shell().events.register("post_run_cell", _note_end)


def _note_start(cell: Any) -> None:
    if cell.store_history:
        number = len(shell().history_manager.input_hist_raw)
        last_call = ALL_CALLS[-1] if ALL_CALLS else None
        _runs.append(Run(number, cell.raw_cell, getattr(cell, "cell_id", None), last_call))


def _note_end(outcome: Any) -> None:
    if outcome and _runs and outcome.info.raw_cell == _runs[-1].source:
        _runs[-1].error = outcome.error_before_exec or outcome.error_in_exec


def is_the_notebooks(exercise: Exercise, answer: Any) -> bool:
    """Whether `answer` is what the notebook holds under the name that the exercise asks for."""
    names = shell().user_ns if shell() else {}
    return exercise.answer_name in names and names[exercise.answer_name] is answer


def last_run_of(exercise: Exercise) -> Run | None:
    """The latest run of the answer's own cell, or of another in which the answer was written."""
    for run in reversed(_runs):
        if run.cell_id == exercise.cell_id or _writes(run, exercise.answer_name):
            return run
    return None


def run_that_defined(answer: Any) -> Run | None:
    if not (shell() and inspect.isfunction(answer)):
        return None
    label = shell().compile.format_code_name(answer.__code__.co_filename)
    number = int(re.sub(r"\D", "", label[1])) if label else None
    return next((run for run in reversed(_runs) if run.number == number), None)


def when_made(exercise: Exercise, answer: Any) -> float | None:
    """When the cell that made this answer was run. None if it is not known to come from a cell."""
    run = run_that_defined(answer)
    if run is None and is_the_notebooks(exercise, answer):
        run = last_run_of(exercise)
    return run.started if run else None


def calls_made_with(name: str) -> list[Call] | None:
    """The calls of the run that last set or added to this variable. None if there was none."""
    newest_first = reversed(range(len(_runs)))
    last = next((place for place in newest_first if _writes(_runs[place], name)), None)
    if last is None:
        return None
    calls = list(ALL_CALLS)
    start, *end = (
        calls.index(run.call_before) + 1 if run.call_before in calls else 0
        for run in _runs[last : last + 2]
    )
    return calls[start : end[0] if end else None]


def _writes(run: Run, name: str) -> bool:
    """Whether a run's cell defines, sets or appends to this name of the notebook."""
    if name not in run.source:
        return False
    with suppress(SyntaxError, ValueError):
        names = symtable(shell().transform_cell(run.source), "a cell", "exec")
        if name not in names.get_identifiers():
            return False
        return names.lookup(name).is_assigned() or f"{name}.append(" in run.source
    # Python cannot read the cell, so go by its look. In a function, a variable is another one.
    is_in_a_function = bool(re.match(r"(?s)\s*(?:(?:import|from|#)[^\n]*\s+)*def ", run.source))
    indent = "" if is_in_a_function else r"[ \t]*"
    return bool(re.search(rf"(?m)^(\s*def {name}\b|{indent}{name}\s*(=|\.append))", run.source))
