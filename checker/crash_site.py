"""Where in a learner's code an exception arose, and what the names there held."""

import ast
import linecache
import traceback
from types import FrameType, TracebackType
from typing import Any, NamedTuple

from checker.deadline import is_learners

UNKNOWN: Any = object()


class Site(NamedTuple):
    """`node` is the piece of code that failed. It is None where the source cannot be read."""

    frame: FrameType
    number: int
    line: str
    node: ast.AST | None

    @property
    def place(self) -> str:
        return f" at line {self.number}" + (f": `{self.line}`" if self.line else "")

    @property
    def names(self) -> dict[str, Any]:
        return {**self.frame.f_builtins, **self.frame.f_globals, **self.frame.f_locals}

    def value(self, node: ast.expr) -> Any:
        """What an expression holds, or UNKNOWN. Nothing that makes a call is run again."""
        if any(isinstance(part, ast.Call | ast.NamedExpr) for part in ast.walk(node)):
            return UNKNOWN
        try:
            return eval(ast.unparse(node), self.names)
        except Exception:
            return UNKNOWN


def site_of(error: BaseException) -> Site | None:
    """The deepest line of theirs on the way to the error."""
    step, deepest = error.__traceback__, None
    while step:
        if is_learners(step.tb_frame.f_code) and step.tb_lineno:
            deepest = step
        step = step.tb_next
    if deepest is None:
        return None
    lines = linecache.getlines(deepest.tb_frame.f_code.co_filename)
    line = "".join(lines[deepest.tb_lineno - 1 : deepest.tb_lineno]).strip().replace("`", "'")
    return Site(deepest.tb_frame, deepest.tb_lineno, line, _failed_node(deepest, lines))


def _failed_node(step: TracebackType, lines: list[str]) -> ast.AST | None:
    (at,) = traceback.extract_tb(step, limit=1)
    try:
        nodes = list(ast.walk(ast.parse("".join(lines))))
    except (SyntaxError, ValueError):
        return None
    fields = ("lineno", "col_offset", "end_lineno", "end_col_offset")
    span = [at.lineno, at.colno, at.end_lineno, at.end_colno]
    # A call and the statement that it makes up have one span, and the call comes later.
    return next((n for n in reversed(nodes) if [getattr(n, f, -1) for f in fields] == span), None)
