"""What can be read from a learner's code without running it. Each is a fact, and offers no cure."""

import ast
import re
from collections.abc import Iterator
from difflib import get_close_matches
from types import ModuleType
from typing import Any

from checker.cells import cell_source
from checker.diagnose.program import Program
from checker.diagnose.source import Cell, Function, Source, names_in
from checker.diagnose.statement_slips import unchanging_counters
from checker.diagnose.vocabulary import last_name
from checker.exercise import Exercise
from checker.handed_in import is_blank
from checker.verdict import Wrong

_OF_THE_KERNEL = {"exit", "quit", "In", "Out", "get_ipython"}
_OF_THE_SHAPE = {"role", "content", "results", "tool_calls", "tool_results", "is_error"}
_CALL_THE_MODEL = ("send", "stream", "chat")


def facts_of_a_function(program: Program, exercise: Exercise) -> Iterator[str]:
    function = program.functions[0]
    yield from _hidden_parameters(function)
    yield from _unused_parameters(function, exercise)
    for helper in program.functions[1:]:
        if is_blank(program.notebook.get(helper.name)):
            yield f"Your function calls `{helper.name}`, which you have not written yet."
    for node in unchanging_counters(function):
        name = function.text(node.targets[0])
        if name not in function.unread:
            yield f"Line {function.line(node)}, sets `{name}`, and no line ever changes it."
    for node in function.each(ast.Assign):
        if (name := getattr(node.targets[0], "id", "")) in function.unread:
            yield f"Line {function.line(node)}, sets `{name}`, which is never used."
    yield from _names_of_the_notebook(function, program.notebook)
    yield from _replies_thrown_away(function)
    yield from _braces_left_in(function)
    yield from _nones_kept(function)


def facts_of_a_cell(cell: Cell, exercise: Exercise, answer: Any, wrong: Wrong) -> Iterator[str]:
    """Of the cell that makes an answer which is a value."""
    variable = exercise.variable
    yield from _misspelt_words(cell, exercise)
    if isinstance(answer, list):
        yield from _how_the_list_is_kept(cell, variable)
    for call in _calls_to_the_model(cell):
        sent = _list_sent_by(call)
        is_a_part = isinstance(sent, ast.Subscript | ast.List)
        if sent and (is_a_part or variable not in names_in(sent)):
            yield f"Line {cell.line(call)}, sends `{cell.text(sent)}`, and not `{variable}`."
    yield from _replies_thrown_away(cell)
    yield from _braces_left_in(cell)
    yield from _nones_kept(cell)
    if wrong.made is not None and isinstance(answer, list):
        makers = _line_of_each_item(cell, variable)
        if len(makers) == len(answer) and wrong.messages == answer and wrong.index is not None:
            yield f"Line {cell.line(makers[wrong.index])}, put that message there."


def _how_the_list_is_kept(cell: Cell, variable: str) -> Iterator[str]:
    if variable not in cell.variables:
        yield f"Your cell never makes `{variable}`, so it went on from what an earlier run left."
        for name in get_close_matches(variable, cell.unread, n=1):
            yield f"It sets `{name}`, which is spelt another way."
    stores = [node for node in cell.each(ast.Assign) if cell.text(node.targets[0]) == variable]
    for node in (node for node in stores if variable not in names_in(node.value)):
        if cell.loops_around(node):
            yield f"Line {cell.line(node)}, is inside the loop, so each round starts afresh."
        elif _is_read_between(cell, variable, stores[0], node):
            yield f"Line {cell.line(node)}, makes `{variable}` afresh. The old list is lost."
    for call in cell.each(ast.Call):
        if cell.text(call.func) in (f"{variable}.clear", f"{variable}.pop"):
            yield f"Line {cell.line(call)}, takes out of the list what was in it."
        if cell.text(call.func) == f"{variable}.append" and not cell.loops_around(call):
            in_loops = {
                n.id for n in cell.stores if cell.loops_around(n) and n.lineno < call.lineno
            }
            if in_loops & names_in(call):
                yield f"Line {cell.line(call)}, comes after the loop, so it runs only once."


def _misspelt_words(code: Source, exercise: Exercise) -> Iterator[str]:
    """A role or a key that is nearly one of the solution's."""
    solution = Cell(cell_source(exercise, exercise.solution))
    known = {node.value for node in solution.each(ast.Constant) if _is_a_word(node.value)}
    for node in code.each(ast.Constant):
        if _is_a_word(node.value) and node.value not in known | _OF_THE_SHAPE:
            for word in get_close_matches(node.value, sorted(known), n=1, cutoff=0.85):
                yield f'Line {code.line(node)}, has `"{node.value}"`. The word is spelt `"{word}"`.'


def _is_a_word(value: object) -> bool:
    return isinstance(value, str) and value.isidentifier()


def _is_read_between(code: Source, name: str, first: ast.stmt, last: ast.stmt) -> bool:
    return any(n.id == name and first.lineno < n.lineno < last.lineno for n in code.reads)


def _line_of_each_item(cell: Cell, variable: str) -> list[ast.AST]:
    """Where each item of the list came from, if the cell builds it line by line."""
    makers: list[ast.AST] = []
    for statement in cell.tree.body:
        match statement:
            case ast.Assign([ast.Name(name)], ast.List(items)) if name == variable:
                makers = list(items)
            case ast.Expr(ast.Call(ast.Attribute(ast.Name(name), "append"))) if name == variable:
                makers.append(statement)
    return makers


def _hidden_parameters(function: Function) -> Iterator[str]:
    for node in function.stores:
        if node.id not in function.parameters:
            continue
        statement = next(n for n in function.around(node) if isinstance(n, ast.stmt))
        if isinstance(statement, ast.AugAssign):
            continue
        source = getattr(statement, "value", None) or getattr(statement, "iter", statement)
        # `if messages is None: messages = []` and `messages = messages[1:]` are meant.
        is_guarded = any(isinstance(outer, ast.If) for outer in function.around(node))
        if node.id not in names_in(source) and not is_guarded:
            yield (
                f"Line {function.line(node)}, reuses the name of the parameter `{node.id}`. From "
                "there on, the value that the function was given is lost."
            )


def _unused_parameters(function: Function, exercise: Exercise) -> Iterator[str]:
    solution = ast.parse(cell_source(exercise, exercise.solution))
    optional = {n.arg for n in ast.walk(solution) if isinstance(n, ast.arg)} - names_in(solution)
    unused = [n for n in function.unread if n in function.parameters and n not in optional]
    if unused:
        noun = "parameters" if len(unused) > 1 else "parameter"
        yield f"Your function never uses its {noun} {', '.join(f'`{name}`' for name in unused)}."


def _names_of_the_notebook(function: Function, notebook: dict[str, Any]) -> Iterator[str]:
    outside = {n.id: n for n in reversed(function.reads) if n.id not in function.variables}
    for name, node in outside.items():
        # Functions and modules go by their own names. Anything else is left over from some cell.
        value = notebook.get(name)
        is_library = isinstance(value, ModuleType) or getattr(value, "__name__", "") == name
        if name in notebook and not (is_library or name in _OF_THE_KERNEL or name.isupper()):
            yield f"Line {function.line(node)}, reads `{name}`, a variable of the notebook."


def _calls_to_the_model(code: Source) -> list[ast.Call]:
    return [call for call in code.each(ast.Call) if last_name(call) in _CALL_THE_MODEL]


def _list_sent_by(call: ast.Call) -> ast.expr | None:
    named = [each.value for each in call.keywords if each.arg == "messages"]
    place = 1 if last_name(call) == "chat" else 0  # `chat` takes the model's name first
    return next(iter(named + call.args[place:]), None)


def _replies_thrown_away(code: Source) -> Iterator[str]:
    for call in _calls_to_the_model(code):
        if isinstance(code.parents[call], ast.Expr):
            yield f"Line {code.line(call)}, calls the model, and no variable keeps the new reply."


def _nones_kept(code: Source) -> Iterator[str]:
    for node in code.each(ast.Assign | ast.Return):
        method = last_name(node.value) if isinstance(node.value, ast.Call) else ""
        if method in ("append", "extend", "insert", "sort"):
            yield f"Line {code.line(node)}, takes what `{method}` returns, which is `None`."


def _braces_left_in(code: Source) -> Iterator[str]:
    for node in code.each(ast.Constant):
        if isinstance(node.value, str) and isinstance(code.parents[node], ast.Dict | ast.Assign):
            found = re.search(r"\{(\w+)[^{}]*\}", node.value)
            if found and found[1] in code.variables and ".format" not in ast.unparse(code.tree):
                yield f"Line {code.line(node)}, has `{found[0]}` with no `f` before its quotes."
