"""One small change to a learner's function: the slip that it would undo, and how to make it."""

import ast
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

from checker.diagnose.source import Function, position

# What holds its parts together, from the loosest to the tightest.
_BINDING = (
    (ast.IfExp, ast.Lambda),
    (ast.Or,),
    (ast.And,),
    (ast.Not,),
    (ast.Compare,),
    (ast.BitOr, ast.BitXor, ast.BitAnd),
    (ast.Add, ast.Sub),
    (ast.Mult, ast.Div, ast.FloorDiv, ast.Mod),
    (ast.USub, ast.UAdd),
    (ast.Pow,),
)
_TIGHTEST = len(_BINDING)
_LONGEST_QUOTED = 50


class Retyping(NamedTuple):
    """An edit that types new text over pieces of the code. What is tried is the very text shown.

    `slip` goes on from "Line 3, `the line`,". It says what kind of slip that is, and not the cure.
    """

    code: str
    slip: str
    texts: dict[Any, str]  # by the node that each replaces

    @property
    def node(self) -> Any:
        return min(self.texts, key=position)

    @contextmanager
    def made_to(self, function: Function) -> Iterator[Any]:
        """Gives the function's tree, as edited."""
        yield ast.parse(b"\n".join(_retyped(function, self.texts))).body[0]

    def fix(self, function: Function) -> str:
        """Say what to type, so that it can be followed to the letter."""
        steps = []
        for number in sorted({node.lineno for node in self.texts}):
            here = {node: text for node, text in self.texts.items() if node.lineno == number}
            steps.append(_step(function, here))
        return " ".join(steps)

    def is_worth_trying(self, function: Function) -> bool:
        return any(text != function.text(node) for node, text in self.texts.items())

    @property
    def size(self) -> int:
        return len({node.lineno for node in self.texts})


class Change(NamedTuple):
    """`new` is a node, or any number of statements."""

    old: ast.AST
    new: Any


class Rearranging(NamedTuple):
    """An edit that adds, moves or takes out whole lines. `slip` is about the line of `node`."""

    code: str
    node: Any
    slip: str
    instruction: str
    changes: list[Change]

    @contextmanager
    def made_to(self, function: Function) -> Iterator[Any]:
        """Gives the function's tree, as edited. It is put back afterwards."""
        undo = []
        try:
            for old, new in self.changes:
                parent = function.parents[old]
                for field, value in ast.iter_fields(parent):
                    if value is old or (isinstance(value, list) and old in value):
                        undo.append((parent, field, value))
                        setattr(parent, field, new if value is old else _with(value, old, new))
            yield function.tree
        finally:
            for parent, field, value in reversed(undo):
                setattr(parent, field, value)

    def fix(self, function: Function) -> str:
        return self.instruction

    def is_worth_trying(self, function: Function) -> bool:
        """Its instruction goes by lines, so each statement must have a line to itself."""
        starts = [statement.lineno for statement in function.each(ast.stmt)]
        moved = [old for old, new in self.changes if isinstance(old, ast.stmt) and new == []]
        return all(starts.count(statement.lineno) == 1 for statement in moved)

    @property
    def size(self) -> int:
        return 1


Edit = Retyping | Rearranging


def _with(nodes: Any, old: ast.AST, new: Any) -> list[Any]:
    at = nodes.index(old)
    edited = [*nodes[:at], *(new if isinstance(new, list) else [new]), *nodes[at + 1 :]]
    return edited or ast.parse("pass").body


def swap(old: Any, new: str, code: str, slip: str) -> Retyping:
    """One expression or one simple statement, written another way."""
    return Retyping(code, slip, {old: new})


def _retyped(function: Function, texts: dict[Any, str]) -> list[bytes]:
    lines = list(function.lines)
    for node in sorted(texts, key=position, reverse=True):
        first, last = node.lineno - 1, node.end_lineno - 1
        new = _to_type(function, node, texts[node]).encode()
        lines[first : last + 1] = [
            lines[first][: node.col_offset] + new + lines[last][node.end_col_offset :]
        ]
    return lines


def _step(function: Function, texts: dict[Any, str]) -> str:
    """How to make the changes that begin on one line."""
    node = next(iter(texts))
    number, old = function.number(node), function.text(node)
    line = function.lines[node.lineno - 1].decode()
    is_plain = len(texts) == 1 and isinstance(node, ast.expr) and len(old) <= _LONGEST_QUOTED
    if is_plain and line.count(old) == 1 and node.lineno == node.end_lineno:
        new = _to_type(function, node, texts[node])
        return f"In line {number}, write `{new}` in place of `{old}`."
    whole = _retyped(function, texts)[node.lineno - 1].decode().strip()
    if extra_lines := max(each.end_lineno for each in texts) - node.lineno:
        return f"Change lines {number} to {number + extra_lines} into `{whole}`."
    return f"Change line {number} to `{whole}`."


def _to_type(function: Function, old: Any, new: str) -> str:
    """`new`, in brackets if it would otherwise come apart where `old` stands."""
    parent = function.parents[old]
    if not isinstance(old, ast.expr):
        return new
    if old is getattr(parent, "func", None) or (
        isinstance(parent, ast.Attribute | ast.Subscript) and old is parent.value
    ):
        grip = _TIGHTEST - 1
    elif isinstance(parent, ast.BinOp | ast.BoolOp | ast.UnaryOp | ast.Compare):
        # `a + b + c` is read from the left, so its first part needs no brackets.
        is_first = isinstance(parent, ast.BinOp) and old is parent.left
        grip = _binding(parent) - 1 if is_first else _binding(parent)
    else:
        return new
    line = function.lines[old.lineno - 1]
    has_brackets = line[: old.col_offset].endswith(b"(") and line[old.end_col_offset :][:1] == b")"
    is_loose = _binding(ast.parse(new, mode="eval").body) <= grip
    return f"({new})" if is_loose and not has_brackets else new


def bracketed(function: Function, node: ast.expr, within: ast.expr | None = None) -> str:
    """A node's text, in brackets if it might come apart inside a larger expression."""
    grip = _binding(within) if within else _TIGHTEST - 1
    return f"({function.text(node)})" if _binding(node) <= grip else function.text(node)


def _binding(node: ast.AST) -> int:
    kind = getattr(node, "op", node)
    return next((rank for rank, kinds in enumerate(_BINDING) if isinstance(kind, kinds)), _TIGHTEST)
