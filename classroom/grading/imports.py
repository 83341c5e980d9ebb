"""An import that only the learner's machine has must not cost the answer in the same cell."""

import ast
import builtins
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

_NOTHING = "_grader_nothing"  # a builtin, for as long as a notebook is graded


class _Nothing(str):
    """All of `google.colab`. Any call of it does nothing, and gives ""."""

    def __getattr__(self, name: str) -> "_Nothing":
        if name.startswith("_"):
            raise AttributeError(name)
        return self

    def __call__(self, *_: Any, **__: Any) -> "_Nothing":
        return self

    def __getitem__(self, _: Any) -> "_Nothing":
        return self


class ForgivingImports(ast.NodeTransformer):
    """Only a cell's own statements change, so a learner's `except ImportError` works as written."""

    def __init__(self) -> None:
        self.missing: list[str] = []
        vars(builtins).update({_NOTHING: _Nothing(), "_grader_importing": self._importing})

    @contextmanager
    def _importing(self) -> Iterator[None]:
        try:
            yield
        except ModuleNotFoundError as error:
            self.missing.append(error.name or "a module")

    def visit_Module(self, node: ast.Module) -> ast.Module:
        node.body = [new for statement in node.body for new in _forgiving(statement)]
        return node


def _forgiving(statement: ast.stmt) -> Iterator[ast.stmt]:
    module = getattr(statement, "module", None)
    if not isinstance(statement, ast.Import | ast.ImportFrom) or module == "__future__":
        yield statement
        return
    for alias in statement.names:
        block: Any = ast.parse("with _grader_importing(): pass").body[0]
        if f"{module or ''}.{alias.name}.".lstrip(".").startswith("google.colab."):
            name = (alias.asname or alias.name).partition(".")[0].replace("*", "_")
            block.body = ast.parse(f"{name} = {_NOTHING}").body
        elif isinstance(statement, ast.Import):
            block.body = [ast.Import([alias])]
        else:
            block.body = [ast.ImportFrom(module, [alias], statement.level)]
        for node in ast.walk(block):
            ast.copy_location(node, statement)
        yield block
