"""The message shape: plain dicts in a plain list.

{"role": "system" | "user", "content": str}
{"role": "assistant", "content": str, "tool_calls": [call, ...]}
{"role": "tool_results", "results": [{"id": str, "content": str, "is_error": bool}]}
"""

from typing import Any

Message = dict[str, Any]
Messages = list[Message]


class ToolCall(dict[str, Any]):
    """A request from the model to run a tool. It is a dict, so it prints and saves like one.

    Besides `id`, `name` and `arguments` it may hold `opaque`, JSON data that the provider which
    made the call needs back, and `invalid_arguments`, the model's text where that was not JSON.
    """

    @property
    def id(self) -> str:
        return str(self["id"])

    @property
    def name(self) -> str:
        return str(self["name"])

    @property
    def arguments(self) -> dict[str, Any]:
        arguments: dict[str, Any] = self["arguments"]
        return arguments

    @property
    def invalid_arguments(self) -> str | None:
        return self.get("invalid_arguments")


class ReplyText(str):
    """The text of a reply with no calls, together with data that its provider needs back.

    Programs append only `reply.text` and `reply.tool_calls`, so with no call there is nowhere else
    for the data to travel. Any edit of the text gives a plain string.
    """

    opaque: dict[str, Any]


def text_with_data(text: str, opaque: dict[str, Any]) -> ReplyText:
    carrier = ReplyText(text)
    carrier.opaque = opaque
    return carrier


def data_as_a_key(message: Message) -> Message:
    """Return the message with any data of its text under "opaque", where JSON can hold it."""
    text = message.get("content")
    if not isinstance(text, ReplyText) or message.get("role") != "assistant" or "opaque" in message:
        return message
    return message | {"content": str(text), "opaque": text.opaque | {"of_the_text": True}}


def data_in_the_text(message: Message) -> Message:
    """Undo `data_as_a_key`."""
    opaque = message.get("opaque")
    if not isinstance(opaque, dict) or not opaque.get("of_the_text") or "content" not in message:
        return message
    others = {key: value for key, value in message.items() if key != "opaque"}
    return others | {"content": text_with_data(message["content"], opaque)}


def snapshot(value: Any) -> Any:
    """A copy that shares no list or dict with `value`. Much faster than `copy.deepcopy`."""
    if isinstance(value, dict):
        copy = ToolCall(value) if isinstance(value, ToolCall) else dict(value)
        for key, item in value.items():
            if type(item) is not str:
                copy[key] = snapshot(item)
        return copy
    if isinstance(value, list | tuple):
        return [snapshot(item) for item in value]
    return value


def turn_starts(messages: Messages) -> list[int]:
    """The index at which each turn begins. A turn runs from one user message up to the next."""
    return [index for index, message in enumerate(messages) if message["role"] == "user"]
