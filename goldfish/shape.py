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
