"""OpenAI's Chat Completions: one message a result, and arguments as JSON text."""

import re
from abc import abstractmethod
from collections.abc import Callable, Generator
from typing import Any

from goldfish.providers.base import Json, Request, as_functions, without_none
from goldfish.providers.calls import arguments_text, fitting_id, opaque_keys, read_function_calls
from goldfish.providers.cloud import CloudAdapter
from goldfish.providers.parts import typed_content
from goldfish.providers.reading import cached, optional, required, total
from goldfish.providers.results import results_in_call_order, text_with_error_flag
from goldfish.providers.tidy import tidy
from goldfish.providers.vendor import Vendor
from goldfish.reply import Finish, Reply, Usage
from goldfish.shape import Message, Messages

ALLOWED_ID = re.compile(r".{1,40}")
FINISHES: dict[str, Finish] = {"length": "length", "content_filter": "refusal"}


def to_provider(messages: Messages) -> Json:
    messages, wire = tidy(messages), []
    for index, message in enumerate(messages):
        if message["role"] == "assistant":
            wire.append(_assistant(message) | opaque_keys(message, "openai"))
        elif message["role"] == "tool_results":
            # OpenAI takes any order, but a compatible server may pair them by position.
            wire.extend(_result(result) for _, result in results_in_call_order(messages, index))
        elif message["role"] in ("system", "user"):
            said = {"role": message["role"], "content": typed_content(message, "openai")}
            wire.append(said | opaque_keys(message, "openai"))
        else:
            wire.append(message)
    return {"messages": wire}


def _assistant(message: Message) -> Json:
    content = typed_content(message, "openai")
    if not message["tool_calls"]:  # an empty list of calls is rejected
        return {"role": "assistant", "content": content}
    calls = [_call(call) for call in message["tool_calls"]]
    return {"role": "assistant", "content": content or None, "tool_calls": calls}


def _call(call: Json) -> Json:
    return {
        "id": fitting_id(call["id"], ALLOWED_ID),
        "type": "function",
        "function": {"name": call["name"], "arguments": arguments_text(call, "openai")},
        **opaque_keys(call, "openai"),
    }


def _result(result: Json) -> Json:
    flagged = result | {"content": text_with_error_flag(result)}
    return {
        "role": "tool",
        "tool_call_id": fitting_id(result["id"], ALLOWED_ID),
        "content": typed_content(flagged, "openai"),
        **opaque_keys(result, "openai"),
    }


class OpenAIAdapter(CloudAdapter):
    """What Chat Completions and Responses have in common."""

    vendor = Vendor("OpenAI", "openai", ("OPENAI_API_KEY",), "OPENAI_BASE_URL")
    _needs_second_choice = False

    def open_client(self, sdk: Any, key: str, timeout: float) -> Any:
        return sdk.OpenAI(api_key=key, timeout=timeout, max_retries=0)

    @abstractmethod
    def create(self, body: Json) -> Any:
        """The SDK's answer, or its stream of events."""

    def fetch(self, body: Json) -> Json:
        return dict(self.create(body).to_dict(warnings=False))

    def either(self, create: Callable[..., Any], first: Json, second: Json, objection: str) -> Any:
        """Send `first`, or `second` to a model whose rejection of that matches `objection`.

        No list of such models would stay true, so the first rejection decides.
        """
        if not self._needs_second_choice:
            try:
                return create(**first)
            except self.vendor.sdk().BadRequestError as error:
                if not re.search(objection, str(error)):
                    raise
        answer = create(**second)
        self._needs_second_choice = True
        return answer


class Adapter(OpenAIAdapter):
    provider = "openai"

    def body(self, request: Request) -> Json:
        return to_provider(request.messages) | without_none(
            model=self.model,
            tools=as_functions(request.tools),
            max_completion_tokens=request.max_tokens,
            temperature=request.temperature,
        )

    def create(self, body: Json) -> Any:
        """Some models take tools only with reasoning off, and others reject that very setting."""
        create = self.client.chat.completions.create
        if "tools" not in body:
            return create(**body)
        return self.either(create, body, body | {"reasoning_effort": "none"}, "reasoning_effort")

    def fetch_stream(self, body: Json) -> Generator[str, None, Json | None]:
        message: Json = {"content": "", "refusal": "", "reasoning": ""}
        calls: dict[Any, Json] = {}
        finish = usage = None
        options = {"stream": True, "stream_options": {"include_usage": True}}
        with self.create(body | options) as events:
            for event in events:
                chunk = event.to_dict(warnings=False)
                usage = chunk.get("usage") or usage
                for choice in optional(chunk, "choices", list):
                    finish = optional(choice, "finish_reason", str) or finish
                    yield from _add_delta(optional(choice, "delta", dict), message, calls)
        choice = {"message": message | {"tool_calls": [*calls.values()]}, "finish_reason": finish}
        return {"choices": [choice], "usage": usage} if finish else None

    def read(self, answer: Json, body: Json) -> Reply:
        choice = (required(answer, "choices", list) or [{}])[0]
        message = required(choice, "message", dict)
        text, refusal = optional(message, "content", str), optional(message, "refusal", str)
        reason = optional(choice, "finish_reason", str)
        finish = "refusal" if refusal else FINISHES.get(reason, "stop")
        usage = read_usage(answer, "prompt_tokens", "completion_tokens")
        calls = read_function_calls(message)
        return Reply(text + refusal, calls, usage, finish, thinking=_thinking(message))


def _thinking(message: Json) -> str:
    """OpenAI shows none here. The servers that imitate it do, under one name or both."""
    return optional(message, "reasoning", str) or optional(message, "reasoning_content", str)


def _add_delta(delta: Json, message: Json, calls: dict[Any, Json]) -> Generator[str, None, None]:
    for piece in optional(delta, "tool_calls", list):
        function = optional(piece, "function", dict)
        call = calls.setdefault(piece.get("index"), {"function": {"name": None, "arguments": ""}})
        call["id"] = piece.get("id") or call.get("id")
        call["function"]["name"] = function.get("name") or call["function"]["name"]
        call["function"]["arguments"] += optional(function, "arguments", str)
    message["reasoning"] += _thinking(delta)
    for key in ("content", "refusal"):
        if text := optional(delta, key, str):
            message[key] += text
            yield text


def read_usage(answer: Json, read: str, written: str) -> Usage:
    """`read` and `written` are the keys of the two counts."""
    usage = optional(answer, "usage", dict)
    reused = cached(optional(usage, f"{read}_details", dict), "cached_tokens")
    thought = total(optional(usage, f"{written}_details", dict), "reasoning_tokens")
    return Usage(total(usage, read), total(usage, written), reused, thinking_tokens=thought)
