"""Anthropic's Messages: the system prompt apart, and all results in one user message."""

import re
from collections.abc import Generator
from typing import Any

from goldfish.errors import SetupError
from goldfish.messages.reply import Finish, Reply, Usage
from goldfish.messages.shape import Messages
from goldfish.providers.base import Json, Request, ToolSchema, without_none
from goldfish.providers.calls import fitting_id, read_call, rename_reused_ids
from goldfish.providers.cloud import CloudAdapter
from goldfish.providers.parts import parts_and_calls, typed_content
from goldfish.providers.reading import cached, optional, paragraphs, required, total
from goldfish.providers.remedies import Remedy
from goldfish.providers.results import results_in_call_order
from goldfish.providers.thinking import keep_thinking, restore_thinking
from goldfish.providers.tidy import dialogue, has_text, system_text, tidy
from goldfish.providers.vendor import Vendor

ALLOWED_ID = re.compile(r"[a-zA-Z0-9_-]+")
DEFAULT_MAX_TOKENS = 16_000  # a cap is required, and thinking counts against it
LEAST_THINKING_BUDGET = 1024
FINISHES: dict[str, Finish] = {
    "max_tokens": "length",
    "model_context_window_exceeded": "length",
    "refusal": "refusal",
}


def to_provider(messages: Messages, tools: list[Json] | None = None) -> Json:
    """`tools`, if given, only decides whether earlier thinking is still valid."""
    messages = tidy(messages)
    system, spoken = system_text(messages), dialogue(messages)
    rename_reused_ids(spoken)
    wire = [_message(spoken, index) for index in range(len(spoken))]
    restore_thinking(wire, spoken, system, tools)
    return {"system": system, "messages": wire} if system else {"messages": wire}


def _message(messages: Messages, index: int) -> Json:
    message = messages[index]
    if message["role"] == "tool_results":
        # Anthropic takes any order, but a compatible server may pair them by position.
        results = [_result(result) for _, result in results_in_call_order(messages, index)]
        return {"role": "user", "content": results}
    if message["role"] == "assistant" and message["tool_calls"]:
        blocks = [_call(call) for call in message["tool_calls"]]
        if has_text(message):
            blocks = parts_and_calls(message, "anthropic", _text_block, blocks)
        return {"role": "assistant", "content": blocks}
    return {"role": message["role"], "content": typed_content(message, "anthropic")}


def _text_block(text: str) -> Json:
    return {"type": "text", "text": text}


def _call(call: Json) -> Json:
    return {
        "type": "tool_use",
        "id": fitting_id(call["id"], ALLOWED_ID),
        "name": call["name"],
        "input": call["arguments"],
    }


def _result(result: Json) -> Json:
    block = {
        "type": "tool_result",
        "tool_use_id": fitting_id(result["id"], ALLOWED_ID),
        "content": typed_content(result, "anthropic"),
    }
    if result.get("is_error"):  # an error must say something
        return block | {"content": block["content"] or "Error", "is_error": True}
    return block


def _tool(tool: ToolSchema) -> Json:
    described = {"description": tool["description"]} if tool["description"] else {}
    return {"name": tool["name"], **described, "input_schema": tool["parameters"]}


def _with_a_thinking_budget(body: Json) -> Json:
    """Claude 4.5 and earlier think only to a budget, which must be less than the cap."""
    if "thinking" not in body:
        return body
    if body["max_tokens"] <= LEAST_THINKING_BUDGET:
        raise SetupError(
            f"{body['model']} thinks only where max_tokens is over {LEAST_THINKING_BUDGET:,}. "
            "Raise it, or leave think=True out.",
            "no-thinking",
        )
    budget = max(LEAST_THINKING_BUDGET, body["max_tokens"] // 2)
    return body | {"thinking": {"type": "enabled", "budget_tokens": budget}}


class Adapter(CloudAdapter):
    provider = "anthropic"
    known_remedies = (Remedy(r"(?i)adaptive|thinking\.type", _with_a_thinking_budget),)
    vendor = Vendor(
        "Anthropic",
        "anthropic",
        ("ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN"),
        "ANTHROPIC_BASE_URL",
    )

    def open_client(self, sdk: Any, key: str, timeout: float) -> Any:
        return sdk.Anthropic(api_key=key, timeout=timeout, max_retries=0)

    def body(self, request: Request) -> Json:
        tools = [_tool(tool) for tool in request.tools]
        return to_provider(request.messages, tools) | without_none(
            model=self.model,
            tools=tools or None,
            max_tokens=request.max_tokens or DEFAULT_MAX_TOKENS,
            thinking={"type": "adaptive", "display": "summarized"} if self.think else None,
            cache_control={"type": "ephemeral"},  # the others cache without being asked
            # The SDK has no such parameter, but compatible servers still take it.
            extra_body=without_none(temperature=request.temperature) or None,
        )

    def fetch(self, body: Json) -> Json:
        answer = self.remedies.send(self.client.messages.create, body)
        return dict(answer.to_dict(warnings=False))

    def fetch_stream(self, body: Json) -> Generator[str, None, Json | None]:
        blocks: dict[int, Json] = {}
        usage: Json = {}
        finish = None
        with self.remedies.send(self.client.messages.create, body | {"stream": True}) as events:
            for event in (event.to_dict(warnings=False) for event in events):
                if event["type"] == "content_block_start":
                    blocks[event["index"]] = event["content_block"]
                elif event["type"] == "content_block_delta":
                    yield from _add_delta(event["delta"], blocks[event["index"]])
                elif event["type"] == "message_delta":
                    finish = event["delta"].get("stop_reason") or finish
                    usage |= without_none(**optional(event, "usage", dict))
                elif event["type"] == "message_start":  # whose output is only the first token's
                    opening = optional(required(event, "message", dict), "usage", dict)
                    usage = opening | {"output_tokens": None}
        answer = {"content": [*blocks.values()], "stop_reason": finish, "usage": usage}
        return answer if finish else None

    def read(self, answer: Json, body: Json) -> Reply:
        blocks = [] if answer["content"] is None else required(answer, "content", list)
        texts = [block for block in blocks if required(block, "type", str) == "text"]
        text = "".join(required(block, "text", str) for block in texts)
        calls = [
            read_call(block, block, block.get("partial_json") or block["input"])
            for block in blocks
            if block["type"] == "tool_use"
        ]
        said = _message([{"role": "assistant", "content": text, "tool_calls": calls}], 0)
        if calls and (opaque := keep_thinking(blocks, said, body)):
            calls[0]["opaque"] = opaque
        finish = FINISHES.get(optional(answer, "stop_reason", str), "stop")
        thoughts = [optional(b, "thinking", str) for b in blocks if b["type"] == "thinking"]
        return Reply(text, calls, _usage(answer), finish, thinking=paragraphs(thoughts))


def _add_delta(delta: Json, block: Json) -> Generator[str, None, None]:
    for key in ("text", "thinking", "signature", "partial_json"):
        if key in delta:
            block[key] = (block.get(key) or "") + required(delta, key, str)
    if delta.get("text"):
        yield delta["text"]


def _usage(answer: Json) -> Usage:
    """Anthropic's `input_tokens` leaves out what was read from the cache or written to it."""
    usage, reused = optional(answer, "usage", dict), "cache_read_input_tokens"
    read = total(usage, "input_tokens", reused, "cache_creation_input_tokens")
    thought = total(optional(usage, "output_tokens_details", dict), "thinking_tokens")
    return Usage(
        read, total(usage, "output_tokens"), cached(usage, reused), thinking_tokens=thought
    )
