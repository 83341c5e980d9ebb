"""Reads any list, however malformed, into rows to draw, with each call joined to its result."""

import reprlib
from dataclasses import dataclass, field
from typing import Any

from goldfish.history import SUMMARY_MARK
from goldfish.messages.pairing import pair
from goldfish.messages.reply import STAND_IN_MARK
from goldfish.messages.tokens import message_tokens

_values = reprlib.Repr()
_values.maxstring = _values.maxother = 120
_values.maxdict = _values.maxlist = 8


@dataclass(eq=False)
class End:
    """One end of the link between a call and its result."""

    index: int
    id: str
    text: str
    is_call: bool
    is_error: bool = False
    number: int = 0
    other: "End | None" = field(default=None, repr=False)


@dataclass
class Row:
    index: int
    role: str
    text: str
    tokens: int
    ends: list[End] = field(default_factory=list)
    thinking: str = ""

    @property
    def by_stand_in(self) -> bool:
        return self.text.removeprefix(SUMMARY_MARK).lstrip().startswith(STAND_IN_MARK)


def read_rows(messages: list[Any] | tuple[Any, ...]) -> list[Row]:
    rows = [_read_row(index, message) for index, message in enumerate(messages)]
    _join([end for row in rows for end in row.ends])
    return rows


def describe(value: Any) -> str:
    """Text as it is; anything else as a short repr with no address in it."""
    if isinstance(value, str):
        return value
    return _short_repr(value)


def _short_repr(value: Any) -> str:
    shown = _values.repr(value)
    return f"<{type(value).__name__}>" if " at 0x" in shown else shown


def call_text(call: Any) -> str:
    if not isinstance(call, dict):
        return describe(call)
    arguments = call.get("invalid_arguments") or call.get("arguments", {})
    if isinstance(arguments, dict):
        pairs = (f"{describe(name)}={_short_repr(value)}" for name, value in arguments.items())
        arguments = ", ".join(pairs)
    return f"{describe(call.get('name', '?'))}({describe(arguments)})"


def _read_row(index: int, message: Any) -> Row:
    if not isinstance(message, dict):
        text = f"{type(message).__name__}: {describe(message)}"
        return Row(index, "not a dict", text, message_tokens(message))
    calls = [
        End(index, _id_of(call), call_text(call), is_call=True)
        for call in _as_list(message.get("tool_calls"))
    ]
    results = [_read_result(index, result) for result in _as_list(message.get("results"))]
    text = describe(message["content"]) if "content" in message else ""
    role = describe(message.get("role", "no role"))
    thinking = describe(message.get("thinking") or "")
    return Row(index, role, text, message_tokens(message), calls + results, thinking)


def _read_result(index: int, result: Any) -> End:
    fields = result if isinstance(result, dict) else {"content": result}
    text = describe(fields.get("content", ""))
    return End(index, _id_of(fields), text, is_call=False, is_error=fields.get("is_error") is True)


def _as_list(value: Any) -> list[Any]:
    if isinstance(value, list | tuple):
        return list(value)
    return [] if value is None else [value]


def _id_of(item: Any) -> str:
    found = item.get("id") if isinstance(item, dict) else None
    return "" if found is None else describe(found)


def _join(ends: list[End]) -> None:
    """Number the calls, and give each result to the newest unanswered call with its id."""
    calls, results = [], []
    newest: dict[str, int] = {}  # some servers use the same ids in every reply
    for end in ends:
        if end.is_call:
            newest[end.id] = end.index
            calls.append(end)
            end.number = len(calls)
        elif end.id in newest and end.id:
            results.append((end, (end.id, newest[end.id])))
    places = pair([(call.id, call.index) for call in calls], [key for _, key in results])
    for (end, _), place in zip(results, places, strict=True):
        if place is not None:
            end.other, calls[place].other, end.number = calls[place], end, place + 1
