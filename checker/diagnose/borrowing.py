"""Edits that put one of the solution's own expressions where the answer has another."""

import ast
import copy
from collections.abc import Iterator
from typing import Any

from checker.diagnose.edit import Edit, swap
from checker.diagnose.source import Cell, Function, Source, names_in

_SLIPS = {
    "test": "has a test, `{}`, that asks the wrong question.",
    "items": "goes through `{}`, which is not quite the items that are needed.",
    "key": "uses `{}` where another value belongs.",
    "value": "goes wrong at `{}`.",
}


def borrowed(f: Function, solution: Cell, roles: tuple[str, ...]) -> Iterator[Edit]:
    """Swap each expression that has one of these roles for one that has it in the solution."""
    theirs = list(_with_roles(solution))
    for role, node in _with_roles(f):
        kind = role.partition(" ")[0]
        if kind not in roles:
            continue
        candidates = (other for their_role, other in theirs if their_role == role)
        texts = [text for other in candidates for text in _in_own_names(other, solution, f)]
        # One that is about the same things comes first. A mere piece of a sum must be so.
        akin = [text for text in texts if names_in(ast.parse(text)) & names_in(node)]
        is_a_piece = isinstance(f.parents[node], ast.BinOp | ast.Compare)
        for text in dict.fromkeys(akin if is_a_piece else akin + texts):
            yield swap(
                node,
                text,
                "wrong-test" if kind == "test" else "wrong-piece",
                _SLIPS[kind].format(f.text(node)),
            )


def _with_roles(code: Source) -> Iterator[tuple[str, Any]]:
    for node in code.nodes:
        match node:
            case ast.If(test) | ast.While(test) | ast.IfExp(test):
                yield "test", test
            case ast.For(_, items):
                yield "items", items
            case ast.Dict(keys, values):
                for key, value in zip(keys, values, strict=True):
                    if isinstance(key, ast.Constant):
                        yield f"key {key.value!s}", value
            case ast.keyword(name, value):
                yield f"key {name}", value
        # Any piece of a sum or a comparison, and whatever is given a name.
        parent = code.parents[node]
        is_named = isinstance(parent, ast.Assign | ast.AugAssign) and node is parent.value
        if is_named or isinstance(parent, ast.BinOp | ast.Compare):
            yield "value", node


def _in_own_names(expression: ast.expr, solution: Cell, f: Function) -> Iterator[str]:
    """As it stands, or with the one name that the learner lacks changed for each of theirs."""
    lacking = names_in(expression).intersection(solution.variables).difference(f.variables)
    if not lacking:
        yield solution.text(expression)
    for own in f.variables[len(f.parameters) :] if len(lacking) == 1 else ():
        renamed = copy.deepcopy(expression)
        for node in ast.walk(renamed):
            if isinstance(node, ast.Name) and node.id in lacking:
                node.id = own
        yield ast.unparse(renamed)
