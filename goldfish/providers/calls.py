"""Tool calls on their way from one provider, and on to the same one or another."""

import hashlib
import json
import re
from typing import Any

from goldfish.messages.shape import Messages, ToolCall
from goldfish.providers.base import Json
from goldfish.providers.reading import optional, required


def read_call(owner: Json, function: Json, arguments: Any) -> ToolCall:
    """The call with `owner`'s id and `function`'s name.

    `arguments` is a dict or JSON text. Anything else is kept as `invalid_arguments`.
    """
    call_id, name = optional(owner, "id", str), required(function, "name", str)
    call = ToolCall(id=call_id, name=name, arguments={})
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


def read_function_calls(message: Json) -> list[ToolCall]:
    """The calls of a message, as OpenAI and Ollama write them."""
    calls = [(c, required(c, "function", dict)) for c in optional(message, "tool_calls", list)]
    return [read_call(call, function, function.get("arguments")) for call, function in calls]


def arguments_text(call: Json, provider: str) -> str:
    """The arguments as JSON. Broken ones go back only into the request that they were read from."""
    if opaque_data(call, provider).get("was_sent_broken") and not call["arguments"]:
        return str(call.get("invalid_arguments", "{}"))
    return json.dumps(call["arguments"], ensure_ascii=False)


def fitting_id(call_id: Any, allowed: re.Pattern[str]) -> str:
    """The id itself if the provider allows it. If not, another that is the same every time."""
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


def holder(message: Json) -> Json:
    """Where the data of a whole reply is kept: in its first call, or with no calls in itself."""
    return next(iter(message.get("tool_calls") or ()), message)


def opaque_keys(item: Json, provider: str) -> Json:
    """The further keys that `from_provider` found on this message or call."""
    keys = opaque_data(item, provider).get("keys")
    return keys if isinstance(keys, dict) else {}


def opaque_data(call: Json, provider: str) -> Json:
    """What `provider` left in this call. Another provider's data would mean nothing to it."""
    opaque = call.get("opaque")
    return opaque if isinstance(opaque, dict) and opaque.get("provider") == provider else {}
