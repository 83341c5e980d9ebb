"""The first step of a translation: a private copy of the list, with every field in place."""

import math
from typing import Any

from goldfish.errors import InvalidMessages
from goldfish.messages.shape import Message, Messages, data_as_a_key
from goldfish.providers.unsent import has_only_usual_keys, tell_of_unsent

_PLAIN_KEYS = {"role", "content", "tool_calls"}


def tidy(messages: Messages, *, takes_images: bool = False) -> Messages:
    """A JSON-ready copy. Absent fields are filled in, and no mistake is repaired.

    So a list sent with validate=False reaches the provider with its faults. What has no translation
    at all, such as a message that is not a dict, raises TypeError for the rules to explain.
    Pictures are left as they were given, if the format takes them.
    """
    return [_tidy_message(message, index, takes_images) for index, message in enumerate(messages)]


def system_text(messages: Messages) -> str:
    """Every system message as one text, for a format that keeps it outside the list."""
    texts = [str(message["content"]) for message in messages if message["role"] == "system"]
    return "\n\n".join(text for text in texts if text.strip())


def dialogue(messages: Messages) -> Messages:
    """The rest of the list, less any empty reply: Anthropic and Gemini reject those."""
    return [m for m in messages if m["role"] != "system" and not _is_empty_reply(m)]


def has_text(message: Message) -> bool:
    return bool(str(message["content"]).strip())


def _is_empty_reply(message: Message) -> bool:
    return message["role"] == "assistant" and not has_text(message) and not message["tool_calls"]


def _tidy_message(message: Any, index: int, takes_images: bool) -> Message:
    if type(message) is dict and type(text := message.get("content")) is str:
        # Most messages are plain text, and walking those would be half the time of a `send`.
        role = message.get("role")
        if role == "user" and len(message) == 2:
            return {"role": role, "content": text}
        if role == "assistant" and message.keys() <= _PLAIN_KEYS and not message.get("tool_calls"):
            return {"role": role, "content": text, "tool_calls": []}
    if isinstance(message, dict):
        message = data_as_a_key(message)
    try:
        copy: Message = _filled(_as_json(message), {"role": "", "content": ""})
    except RecursionError:
        raise InvalidMessages(
            f"messages[{index}] holds itself, or is nested too deeply to send. Flatten it.", index
        ) from None
    if copy["role"] == "tool_results":
        results = _listed(copy.get("results"))
        copy["results"] = [_filled(result, {"id": "", "content": ""}) for result in results]
    calls = _listed(copy.get("tool_calls"))
    if calls or copy["role"] == "assistant":
        copy["tool_calls"] = [_filled(c, {"id": "", "name": "", "arguments": {}}) for c in calls]
    if has_only_usual_keys(copy):
        return copy
    tell_of_unsent(copy, index, takes_images=takes_images)
    if takes_images:
        _restore_images(copy, message)
    return copy


def _restore_images(copy: Message, message: Message) -> None:
    """Put back the pictures as they were given, since bytes and paths are not JSON."""
    pairs = [(copy, message)]
    if copy["role"] == "tool_results":
        pairs = list(zip(copy["results"], _listed(message.get("results")), strict=True))
    for tidied, original in pairs:
        if tidied.get("images"):
            tidied["images"] = _listed(original["images"])


def _listed(value: Any) -> list[Any]:
    if isinstance(value, list | tuple):
        return list(value)
    return [value] if value else []


def _filled(item: Any, defaults: dict[str, Any]) -> dict[str, Any]:
    if not isinstance(item, dict):
        raise TypeError(f"expected a dict, not a {type(item).__name__}")
    for key, value in defaults.items():
        if item.get(key) is None:
            item[key] = value
    return item


def _as_json(value: Any) -> Any:
    if isinstance(value, dict):
        return {str(k): v if type(v) is str else _as_json(v) for k, v in value.items()}
    if isinstance(value, list | tuple):
        return [_as_json(item) for item in value]
    if value is None or isinstance(value, str | int):
        return value
    return value if isinstance(value, float) and math.isfinite(value) else str(value)
