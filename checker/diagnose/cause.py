"""The line behind a failure. A slip is named only with proof: undo it, and every case passes."""

import ast
import copy
import json
import math
import time
from collections.abc import Iterator
from typing import NamedTuple

from checker.cells import cell_source
from checker.diagnose import expression_slips, statement_slips
from checker.diagnose.edit import Edit
from checker.diagnose.lines import Passes, lines_that_made_it, names_out_of_place
from checker.diagnose.program import Function, Program
from checker.exercise import Exercise
from checker.handed_in import is_the_librarys
from checker.verdict import Failure, Wrong

SEARCH_SECONDS = 1.0  # of processor time. The likeliest slips are tried first
SHARE_IF_NAMED = 0.2  # a declared mistake has explained it already, and an edit would add its line
PROOF = "With that one change, your function passes every case."


class Cause(NamedTuple):
    says: str
    code: str = ""  # empty where only facts are known


def find_cause(
    exercise: Exercise,
    program: Program,
    passes: Passes,
    failure: Failure,
    wrong: Wrong,
    is_named: bool,
) -> Cause | None:
    """Find an edit that mends the answer, or else what is known of its lines."""
    if not program.functions:
        return None
    facts = list(names_out_of_place(program, exercise))
    if program.can_be_repeated and not passes(program.copy()):
        facts += lines_that_made_it(program, passes, failure, wrong)
        if _is_the_starter(program, exercise):
            return None  # finding its planted bug is the exercise
        seconds = SEARCH_SECONDS * SHARE_IF_NAMED if is_named else SEARCH_SECONDS
        if mended := _one_edit_that_mends(exercise, program, passes, seconds):
            return mended
    return Cause(" ".join(facts)) if facts else None


def _is_the_starter(program: Program, exercise: Exercise) -> bool:
    starter = ast.parse(cell_source(exercise, exercise.starter)).body[-1]
    return ast.dump(starter) == ast.dump(program.functions[0].tree)


def _one_edit_that_mends(
    exercise: Exercise, program: Program, passes: Passes, seconds: float
) -> Cause | None:
    modules = {"copy": copy, "json": json, "math": math}
    words = expression_slips.Vocabulary(cell_source(exercise, exercise.solution))
    imported = {name: program.answer.__globals__.get(name) for name in words.functions}
    at_hand = modules | {name: value for name, value in imported.items() if is_the_librarys(value)}
    began = time.process_time()
    for function, edit in _edits(program, exercise, words):
        if time.process_time() - began >= seconds:
            break
        try:
            with edit.made_to(function):
                edited = program.copy(function)
        except (SyntaxError, ValueError, TypeError):
            continue
        for name, value in at_hand.items():
            edited.__globals__.setdefault(name, value)
        if passes(edited):
            says = f"{_line(program, function, edit.node)}, {edit.says} {PROOF}"
            for name in modules:
                is_imported = name in program.answer.__globals__ or name in function.variables
                if f"`{name}." in edit.says and not is_imported:
                    says += f" It needs `import {name}`."
            return Cause(says, edit.code)
    return None


def _edits(
    program: Program, exercise: Exercise, words: expression_slips.Vocabulary
) -> Iterator[tuple[Function, Edit]]:
    for kind in (
        lambda f: expression_slips.strangers(f, program.notebook, words),
        statement_slips.defaults,
        expression_slips.texts,
        statement_slips.statements,
        lambda f: expression_slips.functions(f, words),
        lambda f: statement_slips.exceptions(f, may_swallow=words.catches),
        statement_slips.missing_lines,
        # A judge of goals may pass a policy that has lost its test, which would be poor advice.
        lambda f: statement_slips.extras(f, tests_too=bool(exercise.cases)),
        statement_slips.indentation,
        expression_slips.copies,
        expression_slips.extra_pieces,
        expression_slips.tests,
        expression_slips.names,
        lambda f: expression_slips.calls(f, words),
        statement_slips.order,
        statement_slips.missing_appends,
        lambda f: expression_slips.pieces(f, words),
        lambda f: expression_slips.missing_pieces(f, words),
        lambda f: expression_slips.values(f, words),
    ):
        for function in program.functions:
            yield from ((function, edit) for edit in kind(function))


def _line(program: Program, function: Function, node: ast.AST) -> str:
    helper = function.code is not program.answer.__code__
    return f"{f'In `{function.name}`, line' if helper else 'Line'} {function.line(node)}"
