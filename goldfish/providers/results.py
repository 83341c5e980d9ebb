"""What the formats that pair results by position or by name need from a tool_results message."""

from typing import Any

from goldfish.shape import Messages

Call = dict[str, Any]
Result = dict[str, Any]


def results_in_call_order(messages: Messages, index: int) -> list[tuple[Call | None, Result]]:
    """Pair each result of `messages[index]` with its call. Results with no call come last."""
    calls = (messages[index - 1].get("tool_calls") or []) if index else []
    position = {call["id"]: number for number, call in enumerate(calls)}
    results = sorted(messages[index]["results"], key=lambda r: position.get(r["id"], len(calls)))
    return [(calls[position[r["id"]]] if r["id"] in position else None, r) for r in results]


def text_with_error_flag(result: Result) -> str:
    """A format with no error flag can only say so in the text."""
    content: str = result["content"]
    return f"Error: {content}" if result.get("is_error") else content
