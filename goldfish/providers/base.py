"""What the client asks of a provider's adapter."""

from collections.abc import Generator
from dataclasses import dataclass, field
from typing import Any, Protocol

from goldfish.messages.reply import Reply
from goldfish.messages.shape import Messages

Json = dict[str, Any]
ToolSchema = Json  # {"name": str, "description": str, "parameters": a JSON schema}


@dataclass(frozen=True)
class Request:
    """One call. `messages` is the log's own copy: an adapter reads it and never changes it."""

    messages: Messages
    tools: list[ToolSchema] = field(default_factory=list)
    max_tokens: int | None = None
    temperature: float | None = None


class Adapter(Protocol):
    """Carries requests to one model, and raises only GoldfishError.

    The client mints missing or repeated call ids, times the call where `seconds` is 0, and turns
    a finish of "stop" into "tool_calls" or "empty" by what the reply holds.
    """

    def send(self, request: Request) -> Reply: ...

    def stream(self, request: Request) -> Generator[str, None, Reply]:
        """Yield the text as it arrives, then return the whole reply."""


def without_none(**fields: Any) -> Json:
    return {key: value for key, value in fields.items() if value is not None}


def as_functions(tools: list[ToolSchema]) -> list[Json] | None:
    """Tools as OpenAI and Ollama take them."""
    return [{"type": "function", "function": tool} for tool in tools] or None
