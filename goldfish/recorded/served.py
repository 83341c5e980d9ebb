"""A reply as a server puts it on the wire, whole or streamed, on each of four chat endpoints."""

import json
from collections.abc import Iterator
from itertools import count

from goldfish.messages.reply import Reply
from goldfish.providers.base import Json
from goldfish.providers.ollama.adapter import CHAT_PATH
from goldfish.recorded.compatible import COMPLETIONS, MESSAGES, RESPONSES, as_response

FEWEST_PIECES = 4
LONGEST_PIECE = 60  # characters


def whole_body(path: str, reply: Reply, name: str, model: str) -> Json:
    """Make the unstreamed body. Its ids end in `name`, so that no two replies share one."""
    if path == CHAT_PATH:
        return _ollama_body(reply, model)
    body: Json = as_response(path, reply) | {"model": model}
    if path == COMPLETIONS:
        return body | {"id": f"chatcmpl-{name}", "created": 0}
    if path == MESSAGES:
        return body | {"id": f"msg_{name}", "stop_sequence": None}
    output = [item | {"id": item["id"] + name, "status": "completed"} for item in body["output"]]
    usage = body["usage"] | {
        "input_tokens_details": {"cached_tokens": 0, "cache_write_tokens": 0},
        "output_tokens_details": {"reasoning_tokens": 0},
    }
    settings = {"parallel_tool_calls": True, "tool_choice": "auto", "tools": [], "created_at": 0}
    return body | settings | {"id": f"resp_{name}", "output": output, "usage": usage}


def streamed(path: str, body: Json, *, with_usage: bool = False) -> Iterator[str]:
    """Cut a whole body into the lines or events of its stream.

    Chat Completions sends its usage only `with_usage`, in a last chunk that has no choices.
    """
    if path == CHAT_PATH:
        yield from (json.dumps(chunk) + "\n" for chunk in _ollama_chunks(body))
    elif path == COMPLETIONS:
        yield from (f"data: {json.dumps(c)}\n\n" for c in _completion_chunks(body, with_usage))
        yield "data: [DONE]\n\n"
    else:
        numbers = count()
        for event in _response_events(body) if path == RESPONSES else _message_events(body):
            if path == RESPONSES:
                event["sequence_number"] = next(numbers)
            yield f"event: {event['type']}\ndata: {json.dumps(event)}\n\n"


def _pieces(text: str) -> list[str]:
    """Cut anywhere, even inside a word, as tokens do."""
    size = max(1, min(len(text) // FEWEST_PIECES, LONGEST_PIECE))
    return [text[start : start + size] for start in range(0, len(text), size)]


def _ollama_body(reply: Reply, model: str) -> Json:
    message: Json = {"role": "assistant", "content": reply.text}
    for index, call in enumerate(reply.tool_calls):
        function = {"index": index, "name": call.name, "arguments": call.arguments}
        message.setdefault("tool_calls", []).append({"id": call.id, "function": function})
    durations = ("total_duration", "load_duration", "prompt_eval_duration", "eval_duration")
    return {
        "model": model,
        "created_at": "1970-01-01T00:00:00Z",
        "message": message,
        "done": True,
        "done_reason": "stop",
        "prompt_eval_count": reply.usage.input_tokens,
        "eval_count": reply.usage.output_tokens,
        **dict.fromkeys(durations, 1_000_000),  # not 0, since programs divide by them
    }


def _ollama_chunks(body: Json) -> Iterator[Json]:
    """Ollama never cuts a tool call, but each may come in a chunk of its own."""
    start = {"model": body["model"], "created_at": body["created_at"], "done": False}
    empty = {"role": "assistant", "content": ""}
    for piece in _pieces(body["message"]["content"]):
        yield start | {"message": empty | {"content": piece}}
    for call in body["message"].get("tool_calls", ()):
        yield start | {"message": empty | {"tool_calls": [call]}}
    yield body | {"message": empty}


def _completion_chunks(body: Json, with_usage: bool) -> Iterator[Json]:
    start = {key: body[key] for key in ("id", "created", "model")}
    start["object"] = "chat.completion.chunk"
    choice = body["choices"][0]
    text = choice["message"]["content"]
    deltas: list[Json] = [{"role": "assistant", "content": "" if text else None}]
    deltas += [{"content": piece} for piece in _pieces(text or "")]
    for index, call in enumerate(choice["message"].get("tool_calls", ())):
        opening = call | {"index": index, "function": call["function"] | {"arguments": ""}}
        deltas.append({"tool_calls": [opening]})
        for piece in _pieces(call["function"]["arguments"]):
            deltas.append({"tool_calls": [{"index": index, "function": {"arguments": piece}}]})
    for delta in deltas:
        yield start | {"choices": [{"index": 0, "delta": delta, "finish_reason": None}]}
    yield start | {"choices": [{"index": 0, "delta": {}, "finish_reason": choice["finish_reason"]}]}
    if with_usage:
        yield start | {"choices": [], "usage": body["usage"]}


def _message_events(body: Json) -> Iterator[Json]:
    yield {"type": "message_start", "message": body | {"content": [], "stop_reason": None}}
    for index, block in enumerate(body["content"]):
        kind = block["type"]
        if kind == "tool_use":
            empty, pieces = block | {"input": {}}, _pieces(json.dumps(block["input"]))
            deltas = [{"type": "input_json_delta", "partial_json": piece} for piece in pieces]
        else:
            empty = block | {kind: ""}
            deltas = [{"type": f"{kind}_delta", kind: piece} for piece in _pieces(block[kind])]
        if kind == "thinking":
            empty["signature"] = ""
            deltas.append({"type": "signature_delta", "signature": block["signature"]})
        yield {"type": "content_block_start", "index": index, "content_block": empty}
        for delta in deltas:
            yield {"type": "content_block_delta", "index": index, "delta": delta}
        yield {"type": "content_block_stop", "index": index}
    ending = {"stop_reason": body["stop_reason"], "stop_sequence": None}
    yield {"type": "message_delta", "delta": ending, "usage": body["usage"]}
    yield {"type": "message_stop"}


def _response_events(body: Json) -> Iterator[Json]:
    begun: Json = body | {"status": "in_progress", "output": [], "usage": None}
    yield {"type": "response.created", "response": begun}
    yield {"type": "response.in_progress", "response": begun}
    for index, item in enumerate(body["output"]):
        is_call = item["type"] == "function_call"
        unwritten: Json = {"arguments": ""} if is_call else {"content": []}
        empty = item | unwritten | {"status": "in_progress"}
        yield {"type": "response.output_item.added", "output_index": index, "item": empty}
        for event in _call_events(item) if is_call else _text_events(item):
            yield event | {"output_index": index, "item_id": item["id"]}
        yield {"type": "response.output_item.done", "output_index": index, "item": item}
    yield {"type": "response.completed", "response": body}


def _call_events(call: Json) -> Iterator[Json]:
    kind = "response.function_call_arguments"
    for piece in _pieces(call["arguments"]):
        yield {"type": f"{kind}.delta", "delta": piece}
    yield {"type": f"{kind}.done", "name": call["name"], "arguments": call["arguments"]}


def _text_events(message: Json) -> Iterator[Json]:
    for index, part in enumerate(message.get("content", ())):
        place: Json = {"content_index": index}
        yield place | {"type": "response.content_part.added", "part": part | {"text": ""}}
        for piece in _pieces(part["text"]):
            yield place | {"type": "response.output_text.delta", "delta": piece, "logprobs": []}
        yield place | {"type": "response.output_text.done", "text": part["text"], "logprobs": []}
        yield place | {"type": "response.content_part.done", "part": part}
