"""The first step of a translation: a private copy of the list, with every field in place."""

import math
from typing import Any

from goldfish.errors import InvalidMessages
from goldfish.shape import Message, Messages


def tidy(messages: Messages) -> Messages:
    """A JSON-ready copy. Absent fields are filled in, and no mistake is repaired.

    So a list sent with validate=False reaches the provider with its faults. Only what has no
    translation at all, such as a message that is not a dict, is refused.
    """
    if not isinstance(messages, list | tuple):
        raise InvalidMessages(
            f"The messages must be a list, not a {type(messages).__name__}. Write"
            ' [{"role": "user", "content": "..."}].'
        )
    return [_tidy_message(message, index) for index, message in enumerate(messages)]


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


def _tidy_message(message: Any, index: int) -> Message:
    try:
        copy = _filled(_as_json(message), index, role="", content="")
    except RecursionError:
        raise InvalidMessages(
            f"messages[{index}] holds itself, or is nested too deeply to send. Flatten it.", index
        ) from None
    if copy["role"] == "assistant":
        calls = _listed(copy.get("tool_calls"))
        copy["tool_calls"] = [_filled(call, index, id="", name="", arguments={}) for call in calls]
    if copy["role"] == "tool_results":
        results = _listed(copy.get("results"))
        copy["results"] = [_filled(result, index, id="", content="") for result in results]
    return copy


def _listed(value: Any) -> list[Any]:
    if isinstance(value, list):
        return value
    return [value] if value else []


def _filled(item: Any, index: int, **defaults: Any) -> dict[str, Any]:
    if not isinstance(item, dict):
        raise InvalidMessages(
            f"messages[{index}] cannot be translated: it has {item!r:.40} where a dict with"
            f" the keys {', '.join(defaults)} belongs. Put that dict in its place.",
            index,
        )
    return item | {key: value for key, value in defaults.items() if item.get(key) is None}


def _as_json(value: Any) -> Any:
    if value is None or isinstance(value, str | int):
        return value
    if isinstance(value, dict):
        return {str(key): _as_json(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_as_json(item) for item in value]
    return value if isinstance(value, float) and math.isfinite(value) else str(value)
