"""Saying what a translation would leave behind. No part of a message goes without a word."""

import warnings

from goldfish.errors import InvalidMessages
from goldfish.messages.shape import Message

# A model that was not shown one of these answers as if it had been.
MEDIA_KEYS = ("images", "image", "image_url", "audio", "input_audio", "video")
_SPOKEN_KEYS = {"role", "content", "tool_calls", "thinking", "opaque"}
_KEYS_BY_ROLE = {
    "system": _SPOKEN_KEYS,
    "user": _SPOKEN_KEYS,
    "assistant": _SPOKEN_KEYS,
    "tool_results": {"role", "results", "opaque"},
}
_CALL_KEYS = {"id", "name", "arguments", "opaque", "invalid_arguments", "type"}
_RESULT_KEYS = {"id", "content", "is_error", "opaque", "name"}  # a name is taken from the call


def has_only_usual_keys(message: Message) -> bool:
    """Whether every format sends the whole of this tidied message. Nearly all are so."""
    role = message["role"]
    if not isinstance(role, str) or not _KEYS_BY_ROLE.get(role, set()).issuperset(message):
        return False
    if role == "tool_results":
        return all(map(_RESULT_KEYS.issuperset, message["results"]))
    return all(map(_CALL_KEYS.issuperset, message.get("tool_calls") or ()))


def tell_of_unsent(message: Message, index: int, *, takes_images: bool) -> None:
    """Refuse a tidied message with media that cannot be sent, and warn of its other lost keys."""
    role, images = str(message["role"]), {"images"} if takes_images else set()
    if role == "tool_results":
        parts = [(message, _KEYS_BY_ROLE[role])]
        parts += [(result, _RESULT_KEYS | images) for result in message["results"]]
    else:
        # An unknown role is the server's to judge, and comes only with validate=False.
        known = _KEYS_BY_ROLE.get(role, message.keys() - set(MEDIA_KEYS))
        parts = [(message, known | images)]
        parts += [(call, _CALL_KEYS) for call in message.get("tool_calls") or ()]
    lost = [key for part, sent in parts for key in part if key not in sent and _holds(part[key])]
    for key in lost:
        if key in MEDIA_KEYS:
            raise InvalidMessages(
                f'messages[{index}] has "{key}", which cannot be sent here, so the model would '
                'answer without it. Goldfish sends only pictures, as the "images" of a message or '
                "of one result, and only to Ollama. Take the key out, or use a model with vision "
                "there.",
                index,
                "media-unsent",
            )
    for key in lost:  # with no index, so that Python shows it once and not for every message
        warnings.warn(
            f'The key {key!r} in a "{role}" message is never sent, so the model will not see it. '
            "If it should, put it in the text of the message or result.",
            stacklevel=1,
        )


def _holds(value: object) -> bool:
    return value not in (None, "", [], {})
