"""A learner's function and the helpers that it calls: their source, and copies to try things on."""

import ast
import builtins
import inspect
import linecache
import textwrap
from collections.abc import Iterator
from contextlib import suppress
from types import CodeType, FunctionType, ModuleType
from typing import Any

from checker.deadline import is_learners
from checker.draw import Draw
from checker.scripted import scripted
from checker.verdict import as_code
from goldfish import LLM
from goldfish.shape import snapshot

# Finding a cause runs the code many times over, edited. Code that might reach a real model,
# another program or the learner's files is run only as they wrote it.
_HARMLESS_MODULES = (
    "builtins collections concurrent copy functools goldfish io itertools json math matplotlib "
    "numpy operator os pathlib posixpath ntpath genericpath re statistics string typing"
)
_NOT_TO_REPEAT = "connect ollama_settings open unlink rmdir removedirs system popen exec eval"
_NOT_TO_REPEAT_WITH_OS = "remove rename replace"  # without it, these are a list's or a text's


class Function:
    """The source of one function, as a tree in which each node knows its parent."""

    def __init__(self, function: FunctionType) -> None:
        # inspect.getsourcelines would first look for the cell in every module that is loaded.
        self._first_line = function.__code__.co_firstlineno
        cell = linecache.getlines(function.__code__.co_filename, function.__globals__)
        if not (lines := cell[self._first_line - 1 :]):
            raise OSError("its source is gone")
        source = textwrap.dedent("".join(inspect.getblock(lines)))
        self._lines = source.encode().splitlines()
        tree = ast.parse(source).body[0]
        if not isinstance(tree, ast.FunctionDef) or tree.name != function.__name__:
            raise OSError("not a plain def")
        self.tree, self.code, self.name = tree, function.__code__, tree.name
        self.parents = {c: node for node in ast.walk(tree) for c in ast.iter_child_nodes(node)}
        inside = [node for statement in tree.body for node in ast.walk(statement)]
        self.nodes = sorted((n for n in inside if hasattr(n, "lineno")), key=_position)
        self.parameters = list(inspect.signature(function).parameters)
        self.reads = [n for n in self.each(ast.Name) if isinstance(n.ctx, ast.Load)]
        stored = [n.id for n in self.each(ast.Name) if isinstance(n.ctx, ast.Store)]
        stored += [handler.name for handler in self.each(ast.ExceptHandler) if handler.name]
        self.variables = list(dict.fromkeys(self.parameters + stored))
        others = {n.id: n for n in self.reads if not hasattr(builtins, n.id)}
        self.unset = [name for name in others if name not in self.variables]
        self.unread = [v for v in self.variables if all(read.id != v for read in self.reads)]

    def each(self, kind: Any) -> list[Any]:
        return [node for node in self.nodes if isinstance(node, kind)]

    def around(self, node: ast.AST) -> Iterator[ast.AST]:
        while node in self.parents:
            node = self.parents[node]
            yield node

    def text(self, node: Any) -> str:
        """As the learner wrote it, unless it takes several lines."""
        if node.lineno != node.end_lineno:
            return ast.unparse(node)
        line: bytes = self._lines[node.lineno - 1]
        return line[node.col_offset : node.end_col_offset].decode()

    def number(self, node: Any) -> int:
        return int(self._first_line + node.lineno - 1)

    def line(self, node: Any) -> str:
        """The line's number and text, to follow the word "line"."""
        text = self._lines[node.lineno - 1].decode().strip()
        return f"{self.number(node)}, {as_code(text, 160)}"


def _position(node: Any) -> tuple[int, int]:
    return node.lineno, node.col_offset


class Program:
    """`functions` starts with the answer, and lacks any whose source cannot be read."""

    def __init__(self, answer: FunctionType) -> None:
        self.answer = answer
        self.notebook: dict[str, Any] = {}  # what the code reads from outside itself
        self.functions: list[Function] = []
        self._words: set[str] = set()
        self._take_in(answer)

    @classmethod
    def behind(cls, answer: Any) -> "Program | None":
        is_plain = isinstance(answer, FunctionType) and is_learners(answer.__code__)
        return cls(answer) if is_plain else None

    def _take_in(self, function: FunctionType) -> None:
        with suppress(OSError, SyntaxError):
            self.functions.append(Function(function))
        self._words |= (words := set(_names_in(function.__code__)))
        for name in sorted(words & function.__globals__.keys() - self.notebook.keys()):
            value = self.notebook[name] = function.__globals__[name]
            if self._is_own(value) and value is not function:
                self._take_in(value)

    def _is_own(self, value: Any) -> bool:
        return isinstance(value, FunctionType) and value.__globals__ is self.answer.__globals__

    @property
    def can_be_repeated(self) -> bool:
        nodes = [node for function in self.functions for node in function.nodes]
        modules = {n.module or "" for n in nodes if isinstance(n, ast.ImportFrom)}
        modules |= {alias.name for n in nodes if isinstance(n, ast.Import) for alias in n.names}
        for value in self.notebook.values():
            if isinstance(value, ModuleType):
                modules.add(value.__name__)
            elif not self._is_own(value):
                modules.add(getattr(value, "__module__", None) or type(value).__module__)
        packages = {module.partition(".")[0] for module in modules}
        risky = set(_NOT_TO_REPEAT.split())
        if "os" in packages:
            risky.update(_NOT_TO_REPEAT_WITH_OS.split())
        return packages <= set(_HARMLESS_MODULES.split()) and not risky & self._words

    def copy(self, edited: Function | None = None) -> Any:
        """The answer in a notebook of its own, where any model is scripted.

        The function `edited` is compiled from its tree, as that now stands.
        """
        names: dict[str, Any] = {"__builtins__": builtins}
        for name, value in self.notebook.items():
            names[name] = self._copy_of(value, names)
        answer = self._copy_of(self.answer, names)
        if edited:
            exec(compile(ast.Module([edited.tree], []), "<edited>", "exec"), names)
        return names[edited.name] if edited and edited.code is self.answer.__code__ else answer

    def _copy_of(self, value: Any, names: dict[str, Any]) -> Any:
        if self._is_own(value):
            defaults = tuple(self._copy_of(each, names) for each in value.__defaults__ or ())
            return FunctionType(value.__code__, names, None, defaults, value.__closure__)
        if isinstance(value, LLM):
            return scripted(Draw(0))
        return snapshot(value) if isinstance(value, list | dict) else value


def _names_in(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for inner in code.co_consts:
        if isinstance(inner, CodeType):
            yield from _names_in(inner)
