"""Running a function on one case, and noting all that it did."""

import inspect
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from copy import deepcopy
from dataclasses import dataclass, field, replace
from functools import cache, cached_property, wraps
from types import WrapperDescriptorType
from typing import Any, NamedTuple

from checker.as_written import AsWritten, copied, with_written_texts
from checker.draw import Draw
from checker.scripted import Step, scripted
from checker.verdict import Wrong, as_code, text_of
from goldfish import Reply
from goldfish.client.log import Call
from goldfish.messages.shape import ToolCall, snapshot

# Past these, comparing and drawing a value would take too long.
MOST_PARTS = 50_000
MOST_LEVELS = 30
_JSON_TYPES = {dict, list, str, int, float, bool, type(None), ToolCall}


class Script(list[Step]):
    """In a case, it stands for a scripted `llm` with these replies, or these errors."""


class Toolbox(dict[str, Callable[..., Any]]):
    """In a case, it stands for a dict of these tools, each run of which is noted."""


class Case:
    """The arguments of one call. `about` describes them, where they are too long to show."""

    def __init__(self, about: str, *arguments: Any) -> None:
        self.about = about
        self.arguments = arguments
        self.size = len(parts_of(arguments) or ())

    @property
    def is_empty(self) -> bool:
        """Such a case shows little of a fault, so it is tried last."""
        lists = [each for each in self.arguments if isinstance(each, list)]
        return bool(lists) and not any(lists)

    def described(self, name: str) -> str:
        """The call itself if it is short, and what it is about."""
        names: dict[type, str] = {Script: "llm", Toolbox: "tools"}
        shown = [
            names.get(type(each)) or getattr(each, "__name__", "").lstrip("_") or text_of(each)
            for each in self.arguments
        ]
        call = f"{name}({', '.join(shown)})"
        if self.about and len(call) > 240:
            return self.about
        return f"{self.about}: {as_code(call, 240)}" if self.about else as_code(call, 240)


class Essence(NamedTuple):
    """What a function did, in a form that is equal wherever a caller could tell no difference."""

    value: Any
    error: Any
    arguments: Any
    sent: list[Any]
    runs: list[str]

    def has_the_effects_of(self, other: "Essence") -> bool:
        """True if the two differ in nothing but the value that was returned."""
        return self._replace(value=other.value) == other


@dataclass
class Behaviour:
    """`given` holds the arguments by name as they were, and `after` as the function left them."""

    given: dict[str, Any]
    after: dict[str, Any]
    value: Any = None
    error: BaseException | None = None
    sent: list[Call] = field(default_factory=list)
    runs: list[dict[str, Any]] = field(default_factory=list)
    as_it_ran: "Behaviour | None" = None  # set once it has been evened out

    @cached_property
    def essence(self) -> Essence:
        return Essence(
            value=plain(self.value),
            error=self.error and (type(self.error), text_of(self.error, str)),
            arguments=plain(self.after),
            sent=[(plain(call.sent), sorted(call.tools)) for call in self.sent],
            runs=sorted(map(text_of, self.runs)),
        )

    def even_out(self, freedom: Callable[["Behaviour"], None]) -> None:
        """Let an exercise's `leaves_free` edit this, so that all the allowed ways look alike."""
        with suppress(Exception):  # what is too odd to be evened out is compared as it is
            self.as_it_ran = replace(
                self, value=copied(self.value), after=copied(self.after), sent=copied(self.sent)
            )
            freedom(self)

    def in_its_own_words(self) -> "Behaviour":
        """A copy for the feedback to quote, in which no placeholder shows for a text."""
        if self.as_it_ran is None:
            return self
        return replace(
            self,
            value=with_written_texts(self.value, self.as_it_ran.value),
            after=with_written_texts(self.after, self.as_it_ran.after),
            sent=with_written_texts(self.sent, self.as_it_ran.sent),
        )


class Stop(KeyboardInterrupt):
    """A case's own press of the Stop button, as against the learner's."""


def observe(function: Callable[..., Any], case: Case, solution: Callable[..., Any]) -> Behaviour:
    """Each run gets arguments of its own, so nothing is carried from one to the next."""
    given = dict(zip(_parameters(solution), case.arguments, strict=False))
    seen = Behaviour(given, {name: _fresh(value) for name, value in given.items()})
    arguments, logs = dict(seen.after), []
    for name, value in given.items():
        if isinstance(value, Script):
            arguments[name] = scripted(Draw(0), seen.after.pop(name))
            logs.append(arguments[name].log)
        elif isinstance(value, Toolbox):
            arguments[name] = seen.after[name] = _noting(value, seen.runs)
    try:
        seen.value = function(*arguments.values())
    except BaseException as error:
        if type(error) is KeyboardInterrupt:
            raise
        seen.error = error
    seen.sent = [call for log in logs for call in log]
    try:
        expect_comparable([seen.value, seen.after, [call.sent for call in seen.sent[-1:]]])
    except Wrong as wrong:
        seen = Behaviour(given, {}, error=seen.error or wrong)
    return seen


def expect_comparable(value: Any) -> None:
    """`value` is of a size that can be compared, and no part of it decides what it equals."""
    parts = parts_of(value)
    if parts is None:
        did = f"Your code made a value with over {MOST_PARTS:,} parts, or one that holds itself."
        raise Wrong("too-large", did, "A smaller one.")
    for kind in set(map(type, parts)):
        is_data = issubclass(kind, str | int | float | list | tuple | dict)
        has_own_equality = not isinstance(kind.__eq__, WrapperDescriptorType)
        if is_data and has_own_equality and kind not in (Counter, AsWritten):
            did = f"Your code made a {as_code(kind.__name__)}, which has its own rule for `==`."
            raise Wrong("own-equality", did, "Plain texts, numbers, lists and dicts.")


@cache
def _parameters(function: Callable[..., Any]) -> list[str]:
    return list(inspect.signature(function).parameters)


def _fresh(value: Any) -> Any:
    if isinstance(value, Reply):
        return replace(value, tool_calls=snapshot(value.tool_calls))
    if isinstance(value, BaseException):
        return value.with_traceback(None)
    if isinstance(value, Script):
        return [_fresh(step) for step in value]
    # `snapshot` is the faster, but it makes lists of tuples and shares a set or an array.
    is_json = {*map(type, parts_of(value) or ())} <= _JSON_TYPES
    return snapshot(value) if is_json else deepcopy(value)


def _noting(tools: Toolbox, runs: list[dict[str, Any]]) -> dict[str, Callable[..., Any]]:
    def noted(name: str, tool: Callable[..., Any]) -> Callable[..., Any]:
        @wraps(tool)
        def run(*values: Any, **named: Any) -> Any:
            arguments = inspect.signature(tool).bind(*values, **named).arguments
            runs.append({"name": name, "arguments": dict(arguments)})
            return tool(*values, **named)

        run.__module__ = "builtins"  # so that Python's errors give its bare name
        return run

    return {name: noted(name, tool) for name, tool in tools.items()}


def parts_of(value: Any) -> list[Any] | None:
    """`value` and all that is inside it, or None if that is past the limits."""
    parts, level = [], [value]
    for _ in range(MOST_LEVELS):
        parts += level
        holders = [part for part in level if isinstance(part, (dict, list, tuple))]
        if not holders:
            return parts
        if len(parts) + sum(map(len, holders)) > MOST_PARTS:
            break
        level = [p for each in holders for p in (each.values() if isinstance(each, dict) else each)]
    return None


def plain(value: Any) -> Any:
    """A form in which `==` ignores spelling: 2.0 for 2, or what a message has but never sends."""
    if isinstance(value, list):
        return [plain(item) for item in value]
    if isinstance(value, dict):
        return {key: plain(item) for key, item in _as_sent(value).items()}
    if isinstance(value, tuple):
        return tuple, *map(plain, value)
    if isinstance(value, set | frozenset):
        return frozenset(map(plain, value))
    if type(value).__module__ == "numpy" and hasattr(value, "dtype"):  # an array, or one number
        return (type(value), plain(value.tolist())) if value.ndim else plain(value.item())
    if type(value).__module__.startswith("pandas") and hasattr(value, "iloc"):  # its text is cut
        return type(value), plain([*map(list, value.axes), value.to_numpy().tolist()])
    if isinstance(value, Reply):
        return "a reply", value.text, plain(value.tool_calls)
    if isinstance(value, str) or value is None:
        return value
    if isinstance(value, int | float) and not isinstance(value, bool):
        if value != value:
            return float, "nan"
        return float(f"{value:.10g}") if isinstance(value, float) else value
    # By its text, so that True is not 1, and an object cannot claim to equal everything.
    return type(value), getattr(value, "__name__", None) or text_of(value)


def _as_sent(fields: dict[Any, Any]) -> dict[Any, Any]:
    role, content, results = fields.get("role"), fields.get("content"), fields.get("results")
    if role == "tool_results" and isinstance(results, list):
        return {"role": role, "results": sorted(results, key=_id_of)}
    if role in ("system", "user", "assistant") and isinstance(content, str):
        extras = {key: fields[key] for key in ("tool_calls", "results") if fields.get(key)}
        return {"role": role, "content": content.strip(), **extras}
    if role is None and "id" in fields and "content" in fields:  # a tool's result
        return {"id": fields["id"], "content": content, "is_error": fields.get("is_error") or False}
    return fields


def _id_of(result: Any) -> str:
    return text_of(result.get("id") if isinstance(result, dict) else result)
