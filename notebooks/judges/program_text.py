"""Building the text of a program from functions that are written in a notebook's cells.

The program is then a value in the notebook, so no file of the learner's is ever written over, and
a grader needs nothing but the notebook.
"""

import ast
import inspect
import textwrap
from collections.abc import Callable
from typing import Any

from goldfish.errors import GoldfishError


def with_functions(program: str, *functions: Callable[..., Any]) -> str:
    """Return the text of `program` with these functions in it.

    Each takes the place of any function of its name. A new one goes before the last statement,
    which starts the program.
    """
    if not isinstance(program, str):
        raise GoldfishError("Give with_functions the program's text first, then the functions.")
    for function in functions:
        if not inspect.isfunction(function) or function.__name__ == "<lambda>":
            raise GoldfishError(
                "After the program, give with_functions only the names of your own functions, "
                "with no brackets."
            )
        source = textwrap.dedent(inspect.getsource(function)).rstrip()
        program = _with_source(program, function.__name__, source.split("\n"))
    return program


def _with_source(program: str, name: str, source: list[str]) -> str:
    lines, statements = program.split("\n"), ast.parse(program).body
    for old in statements:
        if isinstance(old, ast.FunctionDef) and old.name == name:
            start = old.decorator_list[0].lineno if old.decorator_list else old.lineno
            lines[start - 1 : old.end_lineno] = source
            return "\n".join(lines)
    place = statements[-1].lineno - 1 if statements else 0
    lines[place:place] = [*source, ""]
    return "\n".join(lines)


def blank_functions(program: str) -> list[str]:
    """Name the functions that hold nothing but a docstring, `pass` or `...`."""
    return [
        function.name
        for function in ast.parse(program).body
        if isinstance(function, ast.FunctionDef) and all(map(_does_nothing, function.body))
    ]


def _does_nothing(statement: ast.stmt) -> bool:
    is_constant = isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Constant)
    return is_constant or isinstance(statement, ast.Pass)
