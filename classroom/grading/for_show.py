"""The work in Goldfish's own cells that is only for show, and so is left out while grading.

Whatever the learner's code may go on to use is kept. An instructor's own lessons run whole.
"""

import ast
import re
from symtable import symtable

from checker.exercises import all_exercises
from classroom.grading.imports import NOTHING
from classroom.grading.job import Job
from classroom.grading.recognise import CHECK_CALL, words_in

_DRAWS = re.compile(r"(?:show|token|curves|input|recall)_chart|(?:cost|window)_sliders?")
_KEEPS_A_FIGURE = re.compile(rf"(\w+) = (?:{_DRAWS.pattern})\(")
_HAS_CODE = re.compile(r"(?m)^[^\S\n]*[^#\s]")


def closing_cells(job: Job) -> range:
    """Those after the last check and the learner's last code, unless they set a name in use."""
    if job.course.own:
        return range(0)
    end = start = len(job.cells)
    while start:
        cell = job.cells[start - 1]
        if (CHECK_CALL if start - 1 in job.supplied else _HAS_CODE).search(cell):
            break
        start -= 1
    code = "\n".join(job.cells[step] for step in job.supplied if step >= start)
    try:
        symbols = symtable(code, "cells", "exec").get_symbols()
    except SyntaxError:  # a magic, say, in a copy of the lessons that has been edited
        return range(0)
    names = {each.get_name() for each in symbols if each.is_assigned() or each.is_imported()}
    answers = {each.answer_name for name, each in all_exercises().items() if name in job.exercises}
    in_use = answers | words_in(job.learners_cells())
    return range(start if names.isdisjoint(in_use) else end, end)


class UndrawnCharts(ast.NodeTransformer):
    """Only the call goes. Its arguments are still worked out, with all that they send or raise."""

    def __init__(self, job: Job) -> None:
        self.step, words = -1, words_in(job.learners_cells())
        self._steps = {
            step
            for step in (() if job.course.own else job.supplied)
            if _DRAWS.search(cell := job.cells[step])
            and "plt." not in cell  # pyplot would draw a figure that show_chart had not closed
            and words.isdisjoint(_KEEPS_A_FIGURE.findall(cell))
        }

    def visit_Module(self, node: ast.Module) -> ast.Module:
        for call in ast.walk(node) if self.step in self._steps else ():
            match call:
                case ast.Call(func=ast.Name(id=name) as function) if _DRAWS.fullmatch(name):
                    function.id = NOTHING
        return node
