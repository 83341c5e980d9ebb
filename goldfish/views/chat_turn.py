"""One turn of the chat widget, worked on a copy so that a failure loses nothing."""

import json
import threading
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from goldfish.client import LLM
from goldfish.errors import GoldfishError
from goldfish.reply import Reply
from goldfish.shape import Message, Messages, ToolCall, snapshot

MOST_ROUNDS = 5


@dataclass(frozen=True)
class Turn:
    messages: Messages
    reply: Reply


def take_turn(
    llm: LLM,
    policy: Callable[[Messages], Messages],
    messages: Messages,
    question: str,
    tools: Any,
    stopped: threading.Event,
) -> Turn:
    kept = policy([*snapshot(messages), {"role": "user", "content": question}])
    if not isinstance(kept, list):
        raise GoldfishError(f"The policy returned {type(kept).__name__}. It must return a list.")
    kept = list(kept)
    for _ in range(MOST_ROUNDS):
        _unless(stopped)
        reply = llm.send(kept, tools)
        if not reply.tool_calls:
            return Turn([*kept, {"role": "assistant", "content": reply.text}], reply)
        _unless(stopped)
        kept.append({"role": "assistant", "content": reply.text, "tool_calls": reply.tool_calls})
        results = [_answer(call, tools) for call in reply.tool_calls]
        kept.append({"role": "tool_results", "results": results})
    raise GoldfishError(f"The model was still calling tools after {MOST_ROUNDS} rounds. Ask again.")


def _unless(stopped: threading.Event) -> None:
    if stopped.is_set():
        raise KeyboardInterrupt


def _answer(call: ToolCall, tools: Any) -> Message:
    if not isinstance(tools, Mapping):
        tools = {getattr(tool, "__name__", None): tool for tool in tools or ()}
    try:
        if call.name not in tools:
            raise LookupError(f"there is no tool called {call.name}")
        if call.invalid_arguments is not None:
            raise ValueError("the arguments are not valid JSON")
        value = tools[call.name](**call.arguments)
        text = value if isinstance(value, str) else json.dumps(value, default=str)
    except Exception as error:  # the model is told, and may try again
        return {"id": call.id, "content": f"{type(error).__name__}: {error}", "is_error": True}
    return {"id": call.id, "content": text, "is_error": False}
