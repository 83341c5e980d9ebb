"""What a wrong item of a vendor's list means, in lesson 12's terms: replies, calls and results."""

import json
from typing import Any, NamedTuple

from checker.verdict import brief
from goldfish.providers.base import Json
from goldfish.support.text import plural

_EXAMPLE_TEXTS = ("the id of its call", "its call's id", "2 C and snowing", "2 C")


class _Format(NamedTuple):
    """How one format writes a result."""

    mark: tuple[str, str]  # the key and the value that make an item a result
    id_key: str
    text_key: str
    call_id: str  # where the lesson's code finds the id


_FORMATS = (
    _Format(("role", "tool"), "tool_call_id", "content", "`call.id`"),
    _Format(("type", "function_call_output"), "call_id", "output", "`item.call_id`"),
    _Format(("type", "tool_result"), "tool_use_id", "content", "`block.id`"),
)


class _Call(NamedTuple):
    id: str
    name: str
    arguments: Any


def meaning_of_fault(items: list[Any], wanted: list[Json], index: int) -> str:
    """Say what is known of the first difference, which is at `index`. It may be nothing."""
    item: Any = items[index] if index < len(items) else None
    if index < len(items) and item in items[:index] and items.count(item) > wanted.count(item):
        return f"It is a second copy of item {items.index(item)}."
    if isinstance(item, list):
        return "That is a list inside the list. To add each item of a list, use `extend`."
    if index == len(wanted):
        return ""
    if _results_in([wanted[index]]):
        return _about_the_results(items, wanted, index)
    if wanted[index] in items[index:]:
        is_result = bool(_results_in([item]))
        return "A result comes before the reply that made its tool call." if is_result else ""
    if item is None or _results_in([item]):
        has_calls = bool(_results_in(wanted[index:]))
        reply = "The reply with the tool calls" if has_calls else "The model's last reply"
        return f"{reply} is not stored whole: every reply must be appended, as it came."
    if _calls_in(wanted[index : index + 1]) and not _has_calls(items[index:]):
        return "The reply's tool calls are not in the list, so their results would answer nothing."
    return ""


def _has_calls(items: list[Any]) -> bool:
    kinds = [part.get("type") for part in _parts_in(items)]
    return any(kind in ("function", "function_call", "tool_use") for kind in kinds)


def _about_the_results(items: list[Any], wanted: list[Json], index: int) -> str:
    calls = {call.id: call for call in _calls_in(wanted)}
    due = _results_in(wanted[index:])
    found = _results_in(items[index:])
    form = _format_of(due[0])
    if form is None:
        return ""
    if not found:
        key, value = form.mark
        call = calls[due[0][form.id_key]]
        return (
            f"The tool call to `{call.name}` has no result in that list. In this format, a result "
            f'has `"{key}": "{value}"`.'
        )
    made, answered = len(calls), len(_results_in(items))
    if answered < made and all(result in due for result in found):
        return (
            f"The model made {plural(made, 'tool call')}, and that list has only "
            f"{plural(answered, 'result')}. Every tool call needs a result of its own."
        )
    if len(found) == len(due) and found != due and all(result in found for result in due):
        return "The results are not in the order of their tool calls."
    for result, right in zip(found, due, strict=False):
        if result != right:
            return _about_one_result(result, right, form, calls)
    return ""


def _about_one_result(result: Json, right: Json, form: _Format, calls: dict[str, _Call]) -> str:
    call = calls[right[form.id_key]]
    if _format_of(result) != form:
        return "That is how another of the lesson's formats writes a result."
    if form.id_key not in result:
        return f"In this format, a result carries {form.call_id} under `{form.id_key}`."
    label, text = result[form.id_key], result.get(form.text_key)
    if label != call.id:
        kinds = [
            (label == call.name, "the tool's name"),
            (label in _EXAMPLE_TEXTS, "the placeholder from the task's example"),
            (label in list(calls), "the id of another tool call"),
        ]
        what = next((kind for is_so, kind in kinds if is_so), "not the id of any tool call")
        return f"That is {what}. A result must carry the id of its own tool call, {form.call_id}."
    if text == right[form.text_key] or text is None:
        return ""
    is_arguments = _parsed(text) == call.arguments or text == str(call.arguments)
    kinds = [
        (text in _EXAMPLE_TEXTS, "the text from the task's example"),
        (text == call.name, "the tool's name"),
        (is_arguments, "the tool call's arguments"),
        (_parsed(text) == right[form.text_key], "the tool's text turned into JSON"),
    ]
    what = next((kind for is_so, kind in kinds if is_so), "")
    lead = f"That is {what}. " if what else ""
    return f"{lead}A result holds what its tool returned: {brief(right[form.text_key])}."


def _format_of(part: Json) -> _Format | None:
    return next((form for form in _FORMATS if part.get(form.mark[0]) == form.mark[1]), None)


def _parts_in(items: list[Any]) -> list[Json]:
    """The items that are dicts, each followed by its blocks and its calls."""
    parts = []
    for item in items:
        if isinstance(item, dict):
            parts.append(item)
            for inner in (item.get("content"), item.get("tool_calls")):
                parts += _parts_in(inner) if isinstance(inner, list) else []
    return parts


def _results_in(items: list[Any]) -> list[Json]:
    return [part for part in _parts_in(items) if _format_of(part)]


def _calls_in(items: list[Json]) -> list[_Call]:
    calls = []
    for part in _parts_in(items):
        if part.get("type") == "tool_use":
            calls.append(_Call(part["id"], part["name"], part.get("input", {})))
        elif part.get("type") == "function_call":
            calls.append(_Call(part["call_id"], part["name"], _parsed(part["arguments"])))
        elif function := part.get("function"):
            calls.append(_Call(part["id"], function["name"], _parsed(function["arguments"])))
    return calls


def _parsed(text: Any) -> Any:
    try:
        return json.loads(text)
    except (TypeError, ValueError):
        return text
