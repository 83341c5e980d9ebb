"""What a program can rely on, as plain data. It describes whichever Goldfish is imported."""

import argparse
import dataclasses
import hashlib
import inspect
import json
import re
from importlib import import_module
from typing import Annotated, Any, Literal, Optional

from classroom.cli import COMMANDS
from goldfish.client.tools import tool_schemas
from goldfish.support.paths import DATA


def parameters(function):
    """Each as it would be written, without its annotation. Keyword-only ones follow a star."""
    signature = inspect.signature(function)
    bare = [each.replace(annotation=each.empty) for each in signature.parameters.values()]
    written = [re.sub(r" at 0x\w+|Posix|Windows", "", str(each)) for each in bare]
    kinds = [each.kind for each in bare]
    if inspect.Parameter.KEYWORD_ONLY in kinds and inspect.Parameter.VAR_POSITIONAL not in kinds:
        written.insert(kinds.index(inspect.Parameter.KEYWORD_ONLY), "*")
    return written


def members(kind):
    names = {name for base in kind.__mro__ if _is_ours(base) for name in vars(base)}
    if dataclasses.is_dataclass(kind):
        names |= {field.name for field in dataclasses.fields(kind)}
    return sorted(name for name in names if not name.startswith("_"))


def _is_ours(kind):
    return kind.__module__.startswith(("goldfish", "checker"))


def flags():
    """For each command, its arguments by name, or by position where they have none."""
    found = {}
    for command in COMMANDS:
        parser = argparse.ArgumentParser(add_help=False)
        import_module(f"classroom.commands.{command}").configure(parser)
        found[command] = arguments = {}
        for action in parser._actions:
            place = f"argument {sum(name.startswith('argument') for name in arguments) + 1}"
            for name in action.option_strings or [place]:
                arguments[name] = {
                    "takes": action.nargs,
                    "default": "the cores" if name == "--jobs" else str(action.default),
                    "required": action.required,
                    "choices": list(action.choices or ()),
                }
    return found


def recordings():
    """A digest of each line, by its key. Where a key repeats, the later line is the one played."""
    return {
        folder + json.loads(line)["key"]: hashlib.sha256(line).hexdigest()[:12]
        for folder in ("", "smollm3/")
        for line in (DATA / folder / "recordings.jsonl").read_bytes().splitlines()
    }


def schemas():
    """A tool's schema is part of a recording's key, so a user's own recordings depend on it."""

    def bare(city, days=1): ...

    def scalars(city: str, days: int, share: float = 0.5, exact: bool = False):
        """Look up a forecast."""

    def optional(title: str | None, unit: Optional[str] = None, either: int | str = 0):  # noqa: UP045
        """Find a book.

        Args:
            title: Its title,
                in full.
            unit: What to count in.
        """

    def collections(names: list[str], pair: tuple[int, ...], counts: dict[str, int], any: Any):
        """Add things up.

        :param names: Whose they are.
        """

    def chosen(unit: Literal["C", "F"], city: Annotated[str, "Where."], items: list, *more): ...

    schema = {"type": "object", "properties": {"city": {"type": "string"}}}
    return tool_schemas(
        [
            *(bare, scalars, optional, collections, chosen),
            {"name": "plain", "description": "As JSON.", "parameters": schema},
            {"type": "function", "function": {"name": "wrapped", "parameters": schema}},
            {"name": "anthropic", "input_schema": schema},
        ]
    )
