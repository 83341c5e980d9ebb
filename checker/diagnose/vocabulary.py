"""The pieces of which a solution is made. An edit may bring in only these.

Without that limit, the search finds nonsense that happens to fit the cases.
"""

import ast
import json
from typing import NamedTuple

from checker.diagnose.source import Cell, names_in


class Keyword(NamedTuple):
    """A named argument, such as `reverse=True` in a call to `sorted`."""

    function: str
    name: str
    constant: str  # empty where the solution passes a variable


class Vocabulary:
    def __init__(self, solution: str) -> None:
        self.solution = Cell(solution)
        nodes = self.solution.nodes
        documents = {node.value for node in nodes if isinstance(node, ast.Expr)}
        constants = [n.value for n in nodes if isinstance(n, ast.Constant) and n not in documents]
        calls = [node for node in nodes if isinstance(node, ast.Call)]
        indexes = [node.slice for node in nodes if isinstance(node, ast.Subscript)]
        slices = [index for index in indexes if isinstance(index, ast.Slice)]
        indexes += [call.args[0] for call in calls if last_name(call) == "get" and call.args]

        self.lines = {first_line(node) for node in nodes if isinstance(node, ast.stmt)}
        self.constants = list(dict.fromkeys(map(written, constants)))
        self.attributes = sorted({n.attr for n in nodes if isinstance(n, ast.Attribute)})
        self.functions = sorted({c.func.id for c in calls if isinstance(c.func, ast.Name)})
        self.keys = sorted({written(n.value) for n in indexes if isinstance(n, ast.Constant)})
        self.slices = sorted({ast.unparse(each) for each in slices if not names_in(each)})
        self.catches = any(isinstance(node, ast.ExceptHandler) for node in nodes)
        self.keywords = [
            Keyword(last_name(call), each.arg, _if_constant(each.value))
            for call in calls
            for each in call.keywords
            if each.arg
        ]

    def parts_of(self, variables: list[str]) -> list[str]:
        """Each variable with each attribute and key: `reply.text`, `message["role"]`."""
        parts = [f".{name}" for name in self.attributes] + [f"[{key}]" for key in self.keys]
        return [variable + part for variable in variables for part in parts]


def last_name(call: ast.Call) -> str:
    """What is called: `send`, of `llm.send(...)`."""
    return str(getattr(call.func, "attr", getattr(call.func, "id", "")))


def first_line(statement: ast.stmt) -> str:
    return ast.unparse(statement).partition("\n")[0]


def written(value: object) -> str:
    """A constant as the lessons write it, with a text in double quotes."""
    return json.dumps(value, ensure_ascii=False) if isinstance(value, str) else repr(value)


def _if_constant(node: ast.expr) -> str:
    return written(node.value) if isinstance(node, ast.Constant) else ""
