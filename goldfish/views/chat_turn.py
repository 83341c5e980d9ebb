"""One turn of the chat widget, worked on a copy so that a failure loses nothing."""

import json
import threading
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from goldfish.client.llm import LLM
from goldfish.errors import GoldfishError
from goldfish.messages.reply import Reply
from goldfish.messages.shape import Message, Messages, ToolCall, snapshot
from goldfish.recalling import run_policy

MOST_ROUNDS = 5


@dataclass(frozen=True)
class Turn:
    """`edited` goes on from the policy's list, and `whole` from the list that it was given."""

    edited: Messages
    whole: Messages
    has_searched: bool
    reply: Reply


def take_turn(
    llm: LLM,
    policy: Callable[[Messages], Messages],
    messages: Messages,
    question: str,
    tools: Any,
    stopped: threading.Event,
) -> Turn:
    asked = [*messages, {"role": "user", "content": question}]
    kept, has_searched = run_policy(policy, snapshot(asked))
    if not isinstance(kept, list):
        raise GoldfishError(f"The policy returned {type(kept).__name__}. It must return a list.")
    added: Messages = []
    for _ in range(MOST_ROUNDS):
        _unless(stopped)
        reply = llm.send(kept + added, tools)
        if not reply.tool_calls:
            added.append({"role": "assistant", "content": reply.text})
            return Turn(kept + added, asked + added, has_searched, reply)
        _unless(stopped)
        added.append({"role": "assistant", "content": reply.text, "tool_calls": reply.tool_calls})
        results = [_answer(call, tools) for call in reply.tool_calls]
        added.append({"role": "tool_results", "results": results})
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
