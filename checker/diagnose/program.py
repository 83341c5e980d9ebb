"""A learner's function and the helpers that it calls: their source, and copies to try things on."""

import ast
import builtins
from collections.abc import Iterator
from contextlib import suppress
from types import CodeType, FunctionType, ModuleType
from typing import Any

from checker.deadline import is_learners
from checker.diagnose.source import Function
from checker.draw import Draw
from checker.scripted import scripted
from goldfish import LLM
from goldfish.messages.shape import snapshot

# Finding a cause runs the code many times over, edited. Code that might reach a real model,
# another program or the learner's files is run only as they wrote it.
_HARMLESS_MODULES = (
    "builtins collections concurrent copy functools goldfish io itertools json math matplotlib "
    "numpy operator os pathlib posixpath ntpath genericpath re statistics string typing"
)
_NOT_TO_REPEAT = "connect ollama_settings open unlink rmdir removedirs system popen exec eval"
_NOT_TO_REPEAT_WITH_OS = "remove rename replace"  # without it, these are a list's or a text's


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

    def copy(self) -> Any:
        """The answer in a notebook of its own, where any model is scripted."""
        names: dict[str, Any] = {"__builtins__": builtins}
        for name, value in self.notebook.items():
            names[name] = self._copy_of(value, names)
        return self._copy_of(self.answer, names)

    def copy_with(self, edited: Function, definition: CodeType, at_hand: dict[str, Any]) -> Any:
        """A copy in which one function is defined anew. It may also use the names `at_hand`."""
        answer = self.copy()
        names = answer.__globals__
        for name, value in at_hand.items():
            names.setdefault(name, value)
        exec(definition, names)
        return names[edited.name] if edited.code is self.answer.__code__ else answer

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
