"""Ollama's imitations of OpenAI's and Anthropic's endpoints: the stand-in, and their replies."""

import json
import math
from collections.abc import Iterator
from typing import Any

from goldfish.errors import SetupError
from goldfish.messages.reply import STAND_IN_MARK, Reply, Usage
from goldfish.messages.shape import Message
from goldfish.messages.tokens import count_tokens, text_tokens
from goldfish.providers.base import Json
from goldfish.recorded.stand_in import NOTICE, answer

COMPLETIONS, RESPONSES, MESSAGES = "/v1/chat/completions", "/v1/responses", "/v1/messages"
PATHS = (COMPLETIONS, RESPONSES, MESSAGES)


def respond(path: str, body: Json) -> Json:
    """Give the stand-in's answer, in the format of that endpoint."""
    sent = body.get("input" if path == RESPONSES else "messages")
    if isinstance(sent, str) and path == RESPONSES:
        sent = [{"role": "user", "content": sent}]
    if not isinstance(sent, list) or not all(isinstance(item, dict) for item in sent):
        raise SetupError(f"{STAND_IN_MARK} What was sent is not a list of messages, each a dict.")
    texts = [(index, text) for index, item in enumerate(sent) for text in _texts_in(item)]
    notice = f"{NOTICE} It calls no tool." if body.get("tools") else NOTICE
    text = answer(texts, notice, math.inf)
    usage = Usage(count_tokens([message for _, message in texts]), text_tokens(text))
    return as_response(path, Reply(text, usage=usage))


def _texts_in(part: Any, role: Any = "user") -> Iterator[Message]:
    if isinstance(part, str):
        yield {"role": role if isinstance(role, str) else "user", "content": part}
    elif isinstance(part, list):
        for inner in part:
            yield from _texts_in(inner, role)
    elif isinstance(part, dict):
        is_result = part.get("type") in ("tool_result", "function_call_output")
        inner = part.get("content") or part.get("output") or part.get("text")
        yield from _texts_in(inner, "tool" if is_result else part.get("role", role))


def as_response(path: str, reply: Reply) -> Json:
    """The body with which that endpoint would give `reply`."""
    word = {COMPLETIONS: _completion, RESPONSES: _response, MESSAGES: _message}[path]
    return {"id": "none", "model": "none", **word(reply)}


def _completion(reply: Reply) -> Json:
    message: Json = {"role": "assistant", "content": reply.text or None}
    for call in reply.tool_calls:
        function = {"name": call.name, "arguments": json.dumps(call.arguments)}
        wire_call = {"id": call.id, "type": "function", "function": function}
        message.setdefault("tool_calls", []).append(wire_call)
    finish = "tool_calls" if reply.tool_calls else "stop"
    return {
        "object": "chat.completion",
        "choices": [{"index": 0, "message": message, "finish_reason": finish}],
        "usage": {
            "prompt_tokens": reply.usage.input_tokens,
            "completion_tokens": reply.usage.output_tokens,
            "total_tokens": reply.usage.total_tokens,
        },
    }


def _response(reply: Reply) -> Json:
    output: list[Json] = []
    if reply.thinking:
        summary = [{"type": "summary_text", "text": reply.thinking}]
        output.append({"type": "reasoning", "id": "rs_0", "summary": summary})
    if reply.text:
        content = [{"type": "output_text", "text": reply.text, "annotations": []}]
        output.append({"type": "message", "id": "msg_0", "role": "assistant", "content": content})
    for number, call in enumerate(reply.tool_calls):
        ids = {"id": f"fc_{number}", "call_id": call.id}
        arguments = json.dumps(call.arguments)
        output.append({"type": "function_call", **ids, "name": call.name, "arguments": arguments})
    usage = _counts(reply.usage) | {"total_tokens": reply.usage.total_tokens}
    return {"object": "response", "status": "completed", "output": output, "usage": usage}


def _message(reply: Reply) -> Json:
    blocks: list[Json] = []
    if reply.thinking:
        blocks.append({"type": "thinking", "thinking": reply.thinking, "signature": "none"})
    if reply.text:
        blocks.append({"type": "text", "text": reply.text})
    for call in reply.tool_calls:
        blocks.append(
            {"type": "tool_use", "id": call.id, "name": call.name, "input": call.arguments}
        )
    return {
        "type": "message",
        "role": "assistant",
        "content": blocks,
        "stop_reason": "tool_use" if reply.tool_calls else "end_turn",
        "usage": _counts(reply.usage),
    }


def _counts(usage: Usage) -> Json:
    return {"input_tokens": usage.input_tokens, "output_tokens": usage.output_tokens}
