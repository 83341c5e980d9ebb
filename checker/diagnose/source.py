"""A learner's code as a tree, in which each node knows its parent and its line."""

import ast
import builtins
import inspect
import linecache
import textwrap
from collections.abc import Iterator
from types import FunctionType
from typing import Any

from checker.verdict import as_code

LOOPS = (ast.For, ast.While)


class Source:
    """The code of a cell, or of one function in it."""

    def __init__(self, text: str, tree: Any, first_line: int, parameters: list[str]) -> None:
        self.lines = text.encode().splitlines()  # the tree counts columns in bytes
        self.tree = tree
        self.parameters = parameters
        self._first_line = first_line
        self.parents = {c: node for node in ast.walk(tree) for c in ast.iter_child_nodes(node)}
        inside = [node for statement in tree.body for node in ast.walk(statement)]
        self.nodes = sorted((n for n in inside if hasattr(n, "lineno")), key=position)
        self.reads = [n for n in self.each(ast.Name) if isinstance(n.ctx, ast.Load)]
        self.stores = [n for n in self.each(ast.Name) if isinstance(n.ctx, ast.Store)]
        caught = [handler.name for handler in self.each(ast.ExceptHandler) if handler.name]
        self.variables = list(dict.fromkeys(parameters + [n.id for n in self.stores] + caught))
        others = dict.fromkeys(n.id for n in self.reads if not hasattr(builtins, n.id))
        self.unset = [name for name in others if name not in self.variables]
        self.unread = [v for v in self.variables if all(read.id != v for read in self.reads)]

    def each(self, kind: Any) -> list[Any]:
        return [node for node in self.nodes if isinstance(node, kind)]

    def around(self, node: ast.AST) -> Iterator[ast.AST]:
        """The nodes that hold this one, from the nearest outwards."""
        while node in self.parents:
            node = self.parents[node]
            yield node

    def loops_around(self, node: ast.AST) -> list[Any]:
        return [outer for outer in self.around(node) if isinstance(outer, LOOPS)]

    def text(self, node: Any) -> str:
        """A node as the learner wrote it, unless that takes several lines."""
        if node.lineno != node.end_lineno:
            return ast.unparse(node)
        line: bytes = self.lines[node.lineno - 1]
        return line[node.col_offset : node.end_col_offset].decode()

    def number(self, node: Any) -> int:
        """The number of a node's first line, in its cell."""
        return int(self._first_line + node.lineno - 1)

    def line(self, node: Any) -> str:
        """The line's number and text, to follow the word "line"."""
        text = self.lines[node.lineno - 1].decode().strip()
        return f"{self.number(node)}, {as_code(text, 160)}"


class Cell(Source):
    def __init__(self, text: str) -> None:
        super().__init__(text, ast.parse(text), 1, [])


class Function(Source):
    def __init__(self, function: FunctionType) -> None:
        self.code, self.name = function.__code__, function.__name__
        # inspect.getsourcelines would first look for the cell in every module that is loaded.
        cell = linecache.getlines(self.code.co_filename, function.__globals__)
        if not (lines := cell[self.code.co_firstlineno - 1 :]):
            raise OSError("its source is gone")
        text = textwrap.dedent("".join(inspect.getblock(lines)))
        tree = ast.parse(text).body[0]
        if not isinstance(tree, ast.FunctionDef) or tree.name != self.name:
            raise OSError("not a plain def")
        parameters = list(inspect.signature(function).parameters)
        super().__init__(text, tree, self.code.co_firstlineno, parameters)


def names_in(node: ast.AST) -> set[str]:
    return {part.id for part in ast.walk(node) if isinstance(part, ast.Name)}


def position(node: Any) -> tuple[int, int]:
    return node.lineno, node.col_offset
