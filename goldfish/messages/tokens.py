"""An offline estimate of how many tokens a list takes. Only a reply's `usage` is exact.

Each byte of text is given a typical cost, tuned to err a little high for the course's own model.
docs/long-conversations.md has the measured error.
"""

import json
import string
from typing import Any

from goldfish.messages.shape import Messages

_PARTS_OF_A_TOKEN = 19

# What a chat template adds to the text, in tokens.
_MESSAGE_MARKERS = 6
_REPLY_OPENING = 4
_DEFAULT_SYSTEM_PROMPT = 12
_CALLS_WRAPPER = 12
_CALL_WRAPPER = 6
_RESULTS_WRAPPER = 22


def _parts(byte: int) -> int:
    """What one byte of UTF-8 typically costs, in parts of a token."""
    if 0xC3 <= byte <= 0xC5:
        return 60  # an accented letter: the words around it are seldom English, and cost more too
    for characters, parts in [(string.ascii_lowercase, 3), (" ", 9), (string.digits, 24)]:
        if chr(byte) in characters:
            return parts
    return 14 if chr(byte) in string.punctuation else 12


_PARTS_BY_BYTE = bytes(_parts(byte) for byte in range(256))


def count_tokens(messages: Messages) -> int:
    """Estimate the input tokens of sending `messages`, not counting any tool descriptions.

    This is a little more than the sum of the messages: a server also opens the model's reply, and
    may supply a system prompt where the list has none.
    """
    if isinstance(messages, str | dict):
        messages = [messages]
    if not messages:
        return 0
    has_system = isinstance(messages[0], dict) and messages[0].get("role") == "system"
    return added_tokens(has_system) + sum(map(message_tokens, messages))


def added_tokens(starts_with_system: bool) -> int:
    """Estimate the tokens that a server adds to the messages of a list."""
    return _REPLY_OPENING + (0 if starts_with_system else _DEFAULT_SYSTEM_PROMPT)


def message_tokens(message: Any) -> int:
    """Estimate the tokens of one message. It may be malformed: anything odd counts as its text."""
    if not isinstance(message, dict):
        return _MESSAGE_MARKERS + text_tokens(message)
    tokens = _MESSAGE_MARKERS + text_tokens(message.get("content"))
    if thinking := message.get("thinking"):
        tokens += text_tokens(thinking)
    if calls := message.get("tool_calls"):
        tokens += _CALLS_WRAPPER + _items_tokens(calls, ("name", "arguments"), _CALL_WRAPPER)
        if "thinking" not in message:
            tokens += _carried_thinking_tokens(calls)
    if results := message.get("results"):
        tokens += _RESULTS_WRAPPER + _items_tokens(results, ("content",), 1)
    return tokens


def text_tokens(text: Any) -> int:
    """Estimate the tokens of bare text."""
    if not isinstance(text, str):
        text = _as_text(text)
    parts = sum(text.encode("utf-8", "replace").translate(_PARTS_BY_BYTE))
    return -(-parts // _PARTS_OF_A_TOKEN)  # rounded up


def _carried_thinking_tokens(calls: Any) -> int:
    """Estimate the thinking that a reply's first tool call carries back in its opaque data."""
    first = calls[0] if isinstance(calls, list) else None
    opaque = first.get("opaque") if isinstance(first, dict) else None
    if not isinstance(opaque, dict):
        return 0
    # Each provider's adapter keeps it in one of these three places.
    blocks = opaque.get("layout")
    places = [opaque, opaque.get("reply_keys"), *(blocks if isinstance(blocks, list) else [])]
    return sum(
        text_tokens(place.get(key))
        for place in places
        if isinstance(place, dict)
        for key in ("thinking", "reasoning_content")
    )


def _items_tokens(items: Any, keys: tuple[str, ...], wrapper: int) -> int:
    try:
        return sum(text_tokens(item[key]) for item in items for key in keys) + wrapper * len(items)
    except (TypeError, LookupError):
        return text_tokens(items)


def _as_text(value: Any) -> str:
    if value is None:
        return ""
    try:
        return json.dumps(value, ensure_ascii=False, default=str)
    except (TypeError, ValueError, RecursionError):  # odd keys, or a list that holds itself
        return type(value).__name__
