"""What in a learner's code is behind a failure: a slip that an edit proves, or else plain facts."""

import ast
from typing import Any, NamedTuple

from checker.cells import cell_source
from checker.diagnose.facts import facts_of_a_cell, facts_of_a_function
from checker.diagnose.lines import lines_that_made_it
from checker.diagnose.program import Program
from checker.diagnose.search import find_a_mending
from checker.diagnose.source import Cell
from checker.diagnose.tries import Tries
from checker.exercise import Exercise
from checker.verdict import Failure, Wrong

SEARCH_SECONDS = 1.0  # of processor time
SHARE_IF_NAMED = 0.2  # a declared mistake has explained it already, and an edit would add its line


class Cause(NamedTuple):
    says: str
    code: str = ""  # empty where only facts are known, as `fix` is
    fix: str = ""


def find_cause(
    program: Program, tries: Tries, failure: Failure, wrong: Wrong, is_named: bool
) -> Cause | None:
    """Find the cause in an answer that is a function."""
    if not program.functions:
        return None
    if ast.dump(program.functions[0].tree) == ast.dump(_starter(tries.exercise).body[-1]):
        return None  # finding its planted bug is the exercise
    facts = list(facts_of_a_function(program, tries.exercise))
    if program.can_be_repeated and not tries.passes(program.copy()):
        lines = list(lines_that_made_it(program, tries, failure, wrong))
        seconds = SEARCH_SECONDS * SHARE_IF_NAMED if is_named else SEARCH_SECONDS
        if mending := find_a_mending(program, tries, seconds):
            # Where the edit shows only that something else belongs there, a fact may say why.
            reasons = facts if mending.code in ("wrong-piece", "wrong-test") else []
            return Cause(" ".join([mending.slip, *reasons]), mending.code, mending.fix)
        facts += lines
    return Cause(" ".join(facts)) if facts else None


def find_cause_in_a_cell(source: str, exercise: Exercise, answer: Any, wrong: Wrong) -> str:
    """Find the cause of an answer that is a value. Its cell may call a model, so is not run."""
    cell = Cell(source)
    if ast.dump(cell.tree) == ast.dump(_starter(exercise)):
        return ""
    return " ".join(facts_of_a_cell(cell, exercise, answer, wrong))


def _starter(exercise: Exercise) -> ast.Module:
    return ast.parse(cell_source(exercise, exercise.starter))
