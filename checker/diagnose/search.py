"""The search for one small edit that mends an answer. A slip is named only with that proof."""

import ast
import copy
import json
import math
import time
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from checker.cells import cell_source
from checker.diagnose import expression_slips, statement_slips
from checker.diagnose.borrowing import borrowed
from checker.diagnose.edit import Edit
from checker.diagnose.program import Program
from checker.diagnose.source import Function
from checker.diagnose.tries import Tries
from checker.diagnose.vocabulary import Vocabulary, first_line
from checker.handed_in import is_the_librarys

FRESH_DRAWS = 6  # an edit that passes one draw of the cases may have been lucky
_MODULES = {"copy": copy, "json": json, "math": math}


class Mending(NamedTuple):
    code: str
    slip: str  # the line, and what kind of slip it has
    fix: str


def find_a_mending(program: Program, tries: Tries, seconds: float) -> Mending | None:
    """Try edits, the likeliest first, for so many seconds of processor time."""
    exercise, notebook = tries.exercise, program.answer.__globals__
    words = Vocabulary(cell_source(exercise, exercise.solution))
    imported = {name: notebook.get(name) for name in words.functions}
    at_hand = _MODULES | {name: each for name, each in imported.items() if is_the_librarys(each)}
    began = time.process_time()
    for function, edit in _likeliest_first(program, words, tries):
        if time.process_time() - began >= seconds:
            break
        try:
            with edit.made_to(function) as tree:
                code = compile(ast.Module([tree], []), "<edited>", "exec")
        except (SyntaxError, ValueError, TypeError):
            continue

        def edited(function: Function = function, code: Any = code) -> Any:
            return program.copy_with(function, code, at_hand)

        if tries.passes(edited()) and all(
            tries.passes_afresh(edited()) for _ in range(FRESH_DRAWS)
        ):
            return _described(edit, function, program)
    return None


def _described(edit: Edit, function: Function, program: Program) -> Mending:
    is_helper = function.code is not program.answer.__code__
    lead = f"In `{function.name}`, line" if is_helper else "Line"
    fix = edit.fix(function)
    for name in _MODULES:
        if f"{name}." in fix and name not in {*program.answer.__globals__, *function.variables}:
            fix += f" Put `import {name}` at the top of the cell."
    changes = "that change" if edit.size == 1 else f"those {edit.size} changes"
    fix += f" With {changes}, your function passes every case that the check tried."
    return Mending(edit.code, f"{lead} {function.line(edit.node)}, {edit.slip}", fix)


def _likeliest_first(
    program: Program, words: Vocabulary, tries: Tries
) -> Iterator[tuple[Function, Edit]]:
    """If most of an answer's lines are the solution's too, its others are tried first."""
    answer = program.functions[0]
    unlike = [each for each in answer.each(ast.stmt) if first_line(each) not in words.lines]
    suspects = {node for statement in unlike for node in ast.walk(statement)}
    if 2 * len(unlike) > len(answer.each(ast.stmt)):
        suspects = set()
    for are_suspects in (True, False) if suspects else (False,):
        for kind in _kinds_of_slip(program, words, tries):
            for function in program.functions:
                for edit in kind(function):
                    if (edit.node in suspects) == are_suspects and edit.is_worth_trying(function):
                        yield function, edit


def _kinds_of_slip(
    program: Program, words: Vocabulary, tries: Tries
) -> list[Callable[[Function], Iterator[Edit]]]:
    arguments = tries.cases[0].arguments if tries.cases else ()
    given = dict(zip(program.functions[0].parameters, arguments, strict=False))
    return [
        lambda f: expression_slips.strangers(f, program.notebook, words),
        lambda f: expression_slips.fixed_values(f, words, given),
        statement_slips.defaults,
        expression_slips.texts,
        lambda f: expression_slips.misspelt_texts(f, words),
        statement_slips.assignments,
        statement_slips.bare_expressions,
        expression_slips.positions,
        lambda f: borrowed(f, words.solution, ("key",)),
        lambda f: expression_slips.functions(f, words),
        lambda f: statement_slips.exceptions(f, may_swallow=words.catches),
        statement_slips.missing_lines,
        # A judge of goals may pass a policy that has lost its test, which would be poor advice.
        lambda f: statement_slips.extras(f, tests_too=bool(tries.cases)),
        statement_slips.too_far_in,
        statement_slips.too_far_out,
        expression_slips.copies,
        expression_slips.extra_pieces,
        expression_slips.truth_tests,
        expression_slips.signs,
        expression_slips.names,
        lambda f: expression_slips.arguments(f, words),
        statement_slips.order,
        statement_slips.missing_appends,
        lambda f: expression_slips.pieces(f, words),
        lambda f: expression_slips.missing_pieces(f, words),
        lambda f: borrowed(f, words.solution, ("test", "items")),
        lambda f: expression_slips.values(f, words),
        lambda f: borrowed(f, words.solution, ("value",)),
    ]
