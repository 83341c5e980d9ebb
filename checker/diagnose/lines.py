"""Which of a learner's lines made a fault, found by running the failing case once more."""

import ast
import sys
from collections.abc import Iterator
from dataclasses import dataclass, field
from types import FrameType
from typing import Any

from checker.behaviour import parts_of
from checker.diagnose.program import Program
from checker.diagnose.source import LOOPS, Function, names_in
from checker.diagnose.tries import Tries
from checker.verdict import Failure, Wrong, text_of


@dataclass
class Trace:
    """Line numbers, from the last call of the answer."""

    ran: set[int] = field(default_factory=set)
    last: int = 0
    maker: int | None = None  # the line after which the fault was first there


def lines_that_made_it(
    program: Program, tries: Tries, failure: Failure, wrong: Wrong
) -> Iterator[str]:
    """Name only lines that ran."""
    if failure.error is not wrong:
        return  # it crashed, and that line is among the facts already
    function, trace = program.functions[0], _watch(program, tries, wrong.made)
    statements = [node for node in function.each(ast.stmt) if _ran(node, function, trace)]
    makers = [node for node in statements if trace.maker in _numbers(node, function)]
    if makers and wrong.made is not None:
        yield f"Line {function.line(makers[-1])}, put that message there."
    elif makers and wrong.code == "input-changed":
        yield f"Line {function.line(makers[-1])}, changed what it was given."
    elif wrong.code.startswith("returned-") or failure.only_the_value:
        yield from _lines_behind_the_value(function, statements, trace)
    elif failure.sent_otherwise:
        for node in function.each(ast.Attribute):
            if node.attr in ("send", "stream") and function.number(node) in trace.ran:
                yield f"Line {function.line(node)}, calls the model."


def _lines_behind_the_value(function: Function, ran: list[Any], trace: Trace) -> Iterator[str]:
    returns = [n for n in ran if isinstance(n, ast.Return) and trace.last in _numbers(n, function)]
    if not returns:
        end = function.tree.body[-1]
        after = "After the loop of line" if isinstance(end, LOOPS) else "After line"
        yield f"{after} {function.line(end)}, your function ends with no `return`."
        return
    yield f"That value was returned by line {function.line(returns[0])}."
    own = names_in(returns[0]).intersection(function.variables).difference(function.parameters)
    name = own.pop() if len(own) == 1 else ""
    builders = [node for node in function.each(ast.stmt) if _changes(node, name)]
    if builders[1:] or function.each(LOOPS):
        builders = builders[1:]  # the first only makes what is then filled or edited
    if len(builders) == 1 and builders[0] in ran:
        yield f"Line {function.line(builders[0])}, builds `{name}`."
    for node in (node for node in builders if node not in ran):
        tests = [outer for outer in function.around(node) if outer in ran]
        if tests and isinstance(tests[0], ast.If):
            yield (
                f"For this input, the test in line {function.line(tests[0])}, never let line "
                f"{function.number(node)} run."
            )


def _numbers(statement: Any, function: Function) -> range:
    """The lines of a statement, up to any block that is under it."""
    end = statement.body[0].lineno - 1 if hasattr(statement, "body") else statement.end_lineno
    first = function.number(statement)
    return range(first, first + max(end - statement.lineno, 0) + 1)


def _ran(statement: Any, function: Function, trace: Trace) -> bool:
    return not trace.ran.isdisjoint(_numbers(statement, function))


def _changes(node: ast.stmt, name: str) -> bool:
    match node:
        case ast.Assign([ast.Name(target)]) | ast.AugAssign(ast.Name(target)):
            return target == name
        case ast.Expr(ast.Call(ast.Attribute(ast.Name(target)))):
            return target == name
    return False


def _watch(program: Program, tries: Tries, made: Any) -> Trace:
    """The fault is that `made` exists. With nothing `made`, it is that an argument has changed."""
    function, trace = program.functions[0], Trace()
    given: list[tuple[Any, str]] = []

    def has_happened(frame: FrameType) -> bool:
        if made is None:
            return any(text_of(argument) != before for argument, before in given)
        held = [v for v in frame.f_locals.values() if isinstance(v, list | dict)]
        return made in (parts_of(held) or ())

    def note(frame: FrameType, event: str, _: Any) -> Any:
        nonlocal trace
        if frame.f_code is not function.code:
            return None
        if event == "call":
            trace = Trace()
        if trace.maker is None and has_happened(frame):
            trace.maker = trace.last
        if event == "line":
            trace.last = frame.f_lineno
            trace.ran.add(frame.f_lineno)
        return note

    def watched(*arguments: Any) -> Any:
        given[:] = [(each, text_of(each)) for each in arguments if isinstance(each, list | dict)]
        previous = sys.gettrace()
        sys.settrace(note)
        try:
            return answer(*arguments)
        finally:
            sys.settrace(previous)

    answer = program.copy()
    tries.passes(watched)
    return trace
