"""What is known of a learner's lines when no edit mends them: facts, and no cure."""

import ast
import sys
from collections.abc import Callable, Iterator
from types import FrameType, ModuleType
from typing import Any

from checker.behaviour import parts_of
from checker.cells import cell_source
from checker.diagnose.program import Function, Program
from checker.exercise import Exercise
from checker.handed_in import is_blank
from checker.verdict import Failure, Wrong, text_of

Passes = Callable[[Any], bool]  # tries a program on every case of the exercise

_OF_THE_KERNEL = {"exit", "quit", "In", "Out", "get_ipython"}


def names_out_of_place(program: Program, exercise: Exercise) -> Iterator[str]:
    function = program.functions[0]
    solution = list(ast.walk(ast.parse(cell_source(exercise, exercise.solution))))
    read = {node.id for node in solution if isinstance(node, ast.Name)}
    optional = {node.arg for node in solution if isinstance(node, ast.arg)} - read
    unused = [n for n in function.unread if n in function.parameters and n not in optional]
    if unused:
        names = ", ".join(f"`{name}`" for name in unused)
        noun = "parameters" if len(unused) > 1 else "parameter"
        yield f"Your function never uses its {noun} {names}."
    for helper in program.functions[1:]:
        if is_blank(program.notebook.get(helper.name)):
            yield f"Your function calls `{helper.name}`, which you have not written yet."
    for line in function.each(ast.Assign):
        if (name := getattr(line.targets[0], "id", "")) in function.unread:
            yield f"Line {function.line(line)}, sets `{name}`, which is never used."
        elif name in function.parameters and any(map(_is_a_loop, function.around(line))):
            yield f"Line {function.line(line)}, gives the parameter `{name}` another value."
    outside = {n.id: n for n in reversed(function.reads) if n.id not in function.variables}
    for name, node in outside.items():
        # Functions and modules go by their own names. Anything else is left over from some cell.
        own_name = getattr(program.notebook.get(name), "__name__", "")
        is_library = isinstance(program.notebook.get(name), ModuleType) or own_name == name
        is_library |= name in _OF_THE_KERNEL
        if name in program.notebook and not is_library and not name.isupper():
            yield f"Line {function.line(node)}, reads `{name}`, a variable of the notebook."


def _is_a_loop(node: ast.AST) -> bool:
    return isinstance(node, ast.For | ast.While)


def lines_that_made_it(
    program: Program, passes: Passes, failure: Failure, wrong: Wrong
) -> Iterator[str]:
    """Run the failing case once more, and watch each line."""
    crashed = failure.error is not wrong  # the line of a crash is among the facts already
    is_a_value = wrong.code.startswith("returned-") or (failure.only_the_value and not crashed)
    edits = wrong.code == "input-changed"
    if wrong.made is None and not is_a_value and not edits:
        if failure.sent_otherwise and not crashed:
            yield from _lines_that_send(program.functions[0])
        return
    function, last, maker = _watch(program, passes, wrong.made)
    at = {function.number(n): n for n in reversed(function.each(ast.stmt))}
    if maker in at and (edits or wrong.made is not None):
        did = "changed what it was given" if edits else "put that message there"
        yield f"Line {function.line(at[maker])}, {did}."
    elif is_a_value:
        line = last - function.number(function.tree) + function.tree.lineno
        returns = [r for r in function.each(ast.Return) if r.lineno <= line <= r.end_lineno]
        if not returns:
            end = function.tree.body[-1]
            after = "After the loop of line" if _is_a_loop(end) else "After line"
            yield f"{after} {function.line(end)}, your function ends with no `return`."
            return
        yield f"That value was returned by line {function.line(returns[0])}."
        name = returns[0].value.id if isinstance(returns[0].value, ast.Name) else ""
        builders = [n for n in function.each(ast.stmt) if _changes(n, name)]
        yield from (f"Line {function.line(node)}, builds it." for node in builders[-1:])


def _lines_that_send(function: Function) -> Iterator[str]:
    for node in function.each(ast.Attribute):
        if node.attr in ("send", "stream"):
            yield f"Line {function.line(node)}, calls the model."


def _changes(node: ast.stmt, name: str) -> bool:
    match node:
        case ast.Assign([ast.Name(target)]) | ast.AugAssign(ast.Name(target)):
            return target == name
        case ast.Expr(ast.Call(ast.Attribute(ast.Name(target)))):
            return target == name
    return False


def _watch(program: Program, passes: Passes, made: Any) -> tuple[Function, int, int]:
    """The last line that ran in the last call, and the line after which `made` first existed.

    With nothing `made`, it is the line after which an argument was first different.
    """
    function, last, maker = program.functions[0], 0, None
    given: list[tuple[Any, str]] = []

    def has_happened(frame: FrameType) -> bool:
        if made is None:
            return any(text_of(argument) != before for argument, before in given)
        held = [v for v in frame.f_locals.values() if isinstance(v, list | dict)]
        return made in (parts_of(held) or ())

    def trace(frame: FrameType, event: str, _: Any) -> Any:
        nonlocal last, maker
        if frame.f_code is not function.code:
            return None
        if event == "call":
            last, maker = 0, None
        if maker is None and has_happened(frame):
            maker = last
        last = frame.f_lineno if event == "line" else last
        return trace

    def watched(*arguments: Any) -> Any:
        given[:] = [(each, text_of(each)) for each in arguments if isinstance(each, list | dict)]
        previous = sys.gettrace()
        sys.settrace(trace)
        try:
            return answer(*arguments)
        finally:
            sys.settrace(previous)

    answer = program.copy()
    passes(watched)
    return function, last, maker or 0
