"""Which run of a notebook's cell made an answer, and which calls that run sent."""

import inspect
import re
import sys
from contextlib import suppress
from symtable import symtable
from typing import Any, NamedTuple

from goldfish.log import ALL_CALLS, Call


class Run(NamedTuple):
    number: int  # as in the cell's prompt
    source: str
    call_before: Call | None


_runs: list[Run] = []


def shell() -> Any:
    """IPython's, or None outside it."""
    return sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None


def watch() -> None:
    if shell():
        shell().events.register("pre_run_cell", _note_run)


def _note_run(cell: Any) -> None:
    if cell.store_history:
        number = len(shell().history_manager.input_hist_raw)
        _runs.append(Run(number, cell.raw_cell, ALL_CALLS[-1] if ALL_CALLS else None))


def run_that_made(answer: Any, name: str) -> int | None:
    """The number of the run that defined this function, or that last set this variable."""
    if shell() and inspect.isfunction(answer):
        label = shell().compile.format_code_name(answer.__code__.co_filename)
        return int(re.sub(r"\D", "", label[1])) if label else None
    place = _last_to_set(name)
    return None if place is None else _runs[place].number


def calls_made_with(name: str) -> list[Call] | None:
    """Those of the run that last set this variable. None if no such run was seen."""
    place, calls = _last_to_set(name), list(ALL_CALLS)
    if place is None:
        return None
    start, *end = (
        calls.index(run.call_before) + 1 if run.call_before in calls else 0
        for run in _runs[place : place + 2]
    )
    return calls[start : end[0] if end else None]


def _last_to_set(name: str) -> int | None:
    for place, run in reversed(list(enumerate(_runs))):
        if name not in run.source:
            continue
        with suppress(SyntaxError, ValueError, KeyError):
            names = symtable(shell().transform_cell(run.source), "a cell", "exec")
            if names.lookup(name).is_assigned():
                return place
    return None
