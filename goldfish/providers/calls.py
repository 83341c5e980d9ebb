"""Tool calls on their way from one provider, and on to the same one or another."""

import hashlib
import json
import re
from typing import Any

from goldfish.shape import Messages, ToolCall


def read_call(call_id: str | None, name: str | None, arguments: Any) -> ToolCall:
    """`arguments` is a dict or JSON text. Anything else is kept as `invalid_arguments`."""
    call = ToolCall(id=call_id or "", name=name or "", arguments={})
    text = arguments if isinstance(arguments, str) else json.dumps(arguments)
    if arguments is None or not text.strip():
        return call
    try:
        parsed = json.loads(text)
        json.dumps(parsed, allow_nan=False)  # Python reads NaN, which is not JSON
    except (ValueError, RecursionError):
        parsed = None
    call.update({"arguments": parsed} if isinstance(parsed, dict) else {"invalid_arguments": text})
    return call


def fitting_id(call_id: Any, allowed: re.Pattern[str]) -> str:
    """The id itself if the provider allows it. If not, a stand-in that is the same every time."""
    text = str(call_id)
    if not text or allowed.fullmatch(text):
        return text
    return "call_" + hashlib.sha256(text.encode(errors="surrogatepass")).hexdigest()[:24]


def rename_reused_ids(messages: Messages) -> None:
    """In a tidied copy, give a new id to a call that shares one with an earlier reply's."""
    earlier: set[str] = set()
    renamed: dict[str, str] = {}
    for index, message in enumerate(messages):
        items = message["results"] if message["role"] == "tool_results" else []
        if message["role"] == "assistant":
            items = message["tool_calls"]
            ids = {str(call["id"]) for call in items}
            renamed = {old: f"{old}_again_{index}" for old in ids & earlier}
            earlier |= ids
        for item in items:
            item["id"] = renamed.get(str(item["id"]), item["id"])


def opaque_data(call: dict[str, Any], provider: str) -> dict[str, Any]:
    """What `provider` left in this call. Another provider's data would mean nothing to it."""
    opaque = call.get("opaque")
    return opaque if isinstance(opaque, dict) and opaque.get("provider") == provider else {}
