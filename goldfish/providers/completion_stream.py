"""Gathering the deltas of a Chat Completions stream into the message that they add up to."""

import json
from collections.abc import Iterator

from goldfish.providers.base import Json
from goldfish.providers.reading import optional

SPOKEN = ("content", "refusal")
THOUGHT = ("reasoning", "reasoning_content")


def add_delta(delta: Json, message: Json) -> Iterator[str]:
    """Add `delta` to `message`, and yield any text that it says."""
    for piece in optional(delta, "tool_calls", list):
        _add_to_calls(piece, message.setdefault("tool_calls", []))
    for piece in optional(delta, "reasoning_details", list):
        _add_to_details(piece, message.setdefault("reasoning_details", []))
    _add_extra_content(delta, message)
    for key in (*THOUGHT, *SPOKEN):
        if delta.get(key) is not None:
            text = optional(delta, key, str)
            message[key] = message.get(key, "") + text
            if text and key in SPOKEN:
                yield text


def _add_to_calls(piece: Json, calls: list[Json]) -> None:
    function = optional(piece, "function", dict)
    call = _latest_call_for(piece, calls)
    if call is None or _opens_another(piece, call):
        call = {"index": piece.get("index"), "function": {"name": None, "arguments": ""}}
        calls.append(call)
    call["id"] = call.get("id") or piece.get("id")
    call["function"]["name"] = call["function"]["name"] or function.get("name") or None
    call["function"]["arguments"] += optional(function, "arguments", str)
    _add_extra_content(piece, call)


def _latest_call_for(piece: Json, calls: list[Json]) -> Json | None:
    """The call that `piece` may continue: by its index if it has one, and by its id."""
    in_its_place = [call for call in calls if piece.get("index") in (None, call["index"])]
    with_its_id = [call for call in in_its_place if piece.get("id") and piece["id"] == call["id"]]
    candidates = with_its_id or in_its_place
    return candidates[-1] if candidates else None


def _opens_another(piece: Json, call: Json) -> bool:
    """Whether `piece` starts a new call. Some servers give no index, or give every call 0."""
    function, so_far = optional(piece, "function", dict), call["function"]
    if not (function.get("name") and so_far["name"]):
        return False
    has_another_id = piece.get("id") and call["id"] and piece["id"] != call["id"]
    if has_another_id or function["name"] != so_far["name"]:
        return True
    # Some repeat the name in every piece, so it means a new call only after whole arguments.
    has_nothing_to_match = piece.get("index") is None and not piece.get("id")
    says_more = bool(optional(function, "arguments", str).strip())
    return (says_more or has_nothing_to_match) and _is_whole(so_far["arguments"])


def _is_whole(arguments: str) -> bool:
    try:
        return arguments.rstrip().endswith("}") and isinstance(json.loads(arguments), dict)
    except (ValueError, RecursionError):
        return False


def _add_extra_content(piece: Json, whole: Json) -> None:
    if extra := optional(piece, "extra_content", dict):
        whole["extra_content"] = whole.get("extra_content", {}) | extra


def _add_to_details(piece: Json, details: list[Json]) -> None:
    """Join the pieces of one block of OpenRouter's reasoning. Its signature comes last."""
    key = {"reasoning.text": "text", "reasoning.summary": "summary"}.get(
        optional(piece, "type", str)
    )
    last = details[-1] if details else {}
    is_same_block = all(last.get(name) == piece.get(name) for name in ("type", "index"))
    if key and is_same_block and not last.get("signature"):
        text = optional(last, key, str) + optional(piece, key, str)
        last.update({name: value for name, value in piece.items() if value} | {key: text})
    else:
        details.append(dict(piece))
