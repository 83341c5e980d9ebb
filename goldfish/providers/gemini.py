"""Gemini's generateContent: messages are lists of parts, and results follow the calls' order."""

import json
import math
from collections.abc import Generator
from contextlib import closing, suppress
from typing import Any

from goldfish.messages.reply import Finish, Reply, Usage
from goldfish.messages.shape import Message, Messages, ToolCall
from goldfish.providers.base import Json, Request, ToolSchema, without_none
from goldfish.providers.calls import opaque_data, read_call
from goldfish.providers.cloud import CloudAdapter
from goldfish.providers.parts import parts_and_calls, text_parts
from goldfish.providers.reading import BrokenReply, cached, optional, total
from goldfish.providers.results import results_in_call_order
from goldfish.providers.tidy import dialogue, has_text, system_text, tidy
from goldfish.providers.vendor import Vendor

NO_SIGNATURE = "skip_thought_signature_validator"  # Google's word for a call that Gemini never made
CUT = {"MAX_TOKENS", "CONTINUATION"}
REFUSED = {
    "SAFETY",
    "RECITATION",
    "LANGUAGE",
    "BLOCKLIST",
    "PROHIBITED_CONTENT",
    "SPII",
    "ESCALATION",
    "PUP_LIMITED_DISABLED",
    "MODEL_ARMOR",
}
BROKEN = {
    "MALFORMED_FUNCTION_CALL",
    "MALFORMED_RESPONSE",
    "MISSING_THOUGHT_SIGNATURE",
    "TOO_MANY_TOOL_CALLS",
    "UNEXPECTED_TOOL_CALL",
}


def to_provider(messages: Messages) -> Json:
    messages = tidy(messages)
    system, spoken = system_text(messages), dialogue(messages)
    contents = []
    for index, message in enumerate(spoken):
        if message["role"] == "assistant":
            contents.append({"role": "model", "parts": _model_parts(message)})
        elif message["role"] == "tool_results":
            pairs = results_in_call_order(spoken, index)
            contents.append({"role": "user", "parts": [_result(*pair) for pair in pairs]})
        else:
            parts = [{"text": text} for text in text_parts(message, "gemini")]
            contents.append({"role": message["role"], "parts": parts})
    instruction = {"system_instruction": {"parts": [{"text": system}]}} if system else {}
    return {**instruction, "contents": contents}


def _model_parts(message: Message) -> list[Json]:
    calls = [_call(call) for call in message["tool_calls"]]
    if calls:  # the first call of a reply must be signed
        calls[0].setdefault("thought_signature", NO_SIGNATURE)
    # Thoughts and signed text, from `from_provider`.
    signed: list[Json] | None = opaque_data(message, "gemini").get("parts")
    if signed and _text(signed) == "".join(text_parts(message, "gemini")):
        return signed + calls
    if not has_text(message):
        return calls
    return parts_and_calls(message, "gemini", lambda text: {"text": text}, calls)


def _call(call: Json) -> Json:
    part = {"function_call": {"id": call["id"], "name": call["name"], "args": call["arguments"]}}
    signature = opaque_data(call, "gemini").get("thought_signature")
    return part | without_none(thought_signature=signature)


def _result(call: Json | None, result: Json) -> Json:
    response = {"error" if result.get("is_error") else "output": result["content"]}
    if opaque_data(result, "gemini").get("is_json"):  # it came as a dict, and may be one still
        with suppress(ValueError, TypeError):
            response = {**json.loads(result["content"])}
    return {
        "function_response": {
            "id": result["id"],
            "name": call["name"] if call else "unknown",
            "response": response,
        }
    }


def _tool(tool: ToolSchema) -> Json:
    return {
        "name": tool["name"],
        "description": tool["description"],
        "parameters_json_schema": tool["parameters"],
    }


class Adapter(CloudAdapter):
    provider = "gemini"
    vendor = Vendor(
        "Gemini", "google.genai", ("GOOGLE_API_KEY", "GEMINI_API_KEY"), "GOOGLE_GEMINI_BASE_URL"
    )

    def open_client(self, sdk: Any, key: str, timeout: float) -> Any:
        options = {"timeout": math.ceil(timeout * 1000)}
        return sdk.Client(api_key=key, vertexai=False, http_options=options)

    def body(self, request: Request) -> Json:
        fields = to_provider(request.messages)
        declarations = [_tool(tool) for tool in request.tools]
        config = without_none(
            system_instruction=fields.get("system_instruction"),
            tools=[{"function_declarations": declarations}] if declarations else None,
            max_output_tokens=request.max_tokens,
            temperature=request.temperature,
            thinking_config={"include_thoughts": True} if self.think else None,
            automatic_function_calling={"disable": True},  # the loop is the learner's
        )
        return {"model": self.model, "contents": fields["contents"], "config": config}

    def fetch(self, body: Json) -> Json:
        return dict(self.client.models.generate_content(**body).to_json_dict())

    def fetch_stream(self, body: Json) -> Generator[str, None, Json | None]:
        answer: Json = {}
        candidate: Json = {}
        parts: list[Json] = []
        with closing(self.client.models.generate_content_stream(**body)) as events:
            for chunk in (event.to_json_dict() for event in events):
                answer |= chunk
                candidate |= _candidate(chunk)
                parts += _parts(chunk)
                if text := _text(_parts(chunk)):
                    yield text
        answer["candidates"] = [candidate | {"content": {"parts": parts}}]
        return answer if "finish_reason" in candidate or _is_blocked(answer) else None

    def read(self, answer: Json, body: Json) -> Reply:
        calls = [_read_call(part) for part in _parts(answer) if "function_call" in part]
        thinking = _text(_parts(answer), thought=True)
        return Reply(
            _text(_parts(answer)), calls, _usage(answer), _finish(answer), thinking=thinking
        )


def _candidate(answer: Json) -> Json:
    return dict((answer.get("candidates") or [{}])[0])


def _parts(answer: Json) -> list[Json]:
    return list(_candidate(answer).get("content", {}).get("parts", []))


def _text(parts: list[Json], thought: bool = False) -> str:
    return "".join(p.get("text", "") for p in parts if p.get("thought", False) == thought)


def _read_call(part: Json) -> ToolCall:
    function = part["function_call"]
    call = read_call(function, function, function.get("args"))
    if signature := part.get("thought_signature"):  # base64 text by now
        call["opaque"] = {"provider": "gemini", "thought_signature": signature}
    return call


def _is_blocked(answer: Json) -> bool:
    return "block_reason" in answer.get("prompt_feedback", {})


def _finish(answer: Json) -> Finish:
    reason = _candidate(answer).get("finish_reason")
    if reason in BROKEN:  # Gemini withholds a call that it could not parse
        raise BrokenReply(f"discarded the model's reply as {reason}")
    if reason in REFUSED or _is_blocked(answer):
        return "refusal"
    if not _candidate(answer) and "usage_metadata" not in answer:
        raise BrokenReply("answered with no reply and no reason")
    return "length" if reason in CUT else "stop"


def _usage(answer: Json) -> Usage:
    """Gemini's `candidates_token_count` leaves out the thinking."""
    usage = optional(answer, "usage_metadata", dict)
    if all(part.get("thought") for part in _parts(answer)):
        usage = {"candidates_token_count": 0} | usage  # a count of nothing is left out
    written = total(usage, "candidates_token_count", "thoughts_token_count")
    reused = cached(usage, "cached_content_token_count")
    thought = total(usage, "thoughts_token_count")
    return Usage(total(usage, "prompt_token_count"), written, reused, thinking_tokens=thought)
