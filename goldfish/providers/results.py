"""What the formats that pair results by position or by name need from a tool_results message."""

from goldfish.messages.pairing import pair
from goldfish.messages.shape import Messages
from goldfish.providers.base import Json


def results_in_call_order(messages: Messages, index: int) -> list[tuple[Json | None, Json]]:
    """Pair each result of `messages[index]` with its call. Results with no call come last."""
    calls = (messages[index - 1].get("tool_calls") or []) if index else []
    results = messages[index]["results"]
    places = pair([call["id"] for call in calls], [result["id"] for result in results])
    pairs = sorted(
        zip(places, results, strict=True), key=lambda p: len(calls) if p[0] is None else p[0]
    )
    return [(None if place is None else calls[place], result) for place, result in pairs]


def text_with_error_flag(result: Json) -> str:
    """A format with no error flag can only say so in the text."""
    content: str = result["content"]
    return f"Error: {content}" if result.get("is_error") else content
