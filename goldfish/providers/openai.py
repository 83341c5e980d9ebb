"""OpenAI's Chat Completions: one message a result, and arguments as JSON text."""

import re
from abc import abstractmethod
from collections.abc import Generator
from typing import Any

from goldfish.messages.reply import Finish, Reply, Usage
from goldfish.messages.shape import Message, Messages, text_with_data
from goldfish.providers.base import Json, Request, as_functions, without_none
from goldfish.providers.calls import (
    arguments_text,
    fitting_id,
    holder,
    opaque_data,
    opaque_keys,
    read_function_calls,
)
from goldfish.providers.cloud import CloudAdapter
from goldfish.providers.completion_stream import add_delta
from goldfish.providers.gemini import NO_SIGNATURE
from goldfish.providers.parts import typed_content
from goldfish.providers.reading import (
    BrokenReply,
    ReportedFailure,
    cached,
    optional,
    required,
    total,
)
from goldfish.providers.remedies import Remedy
from goldfish.providers.results import results_in_call_order, text_with_error_flag
from goldfish.providers.tidy import tidy
from goldfish.providers.vendor import Vendor

ALLOWED_ID = re.compile(r".{1,40}")
FINISHES: dict[str, Finish] = {
    "length": "length",
    "model_length": "length",
    "content_filter": "refusal",
}
BROKEN = ("error", "abort", "aborted", "insufficient_system_resource")
# What DeepSeek, OpenRouter and Gemini add to a reply, and need back once tools are in use.
TO_RETURN = ("reasoning_content", "reasoning_details", "extra_content")
NEEDS_REASONING = r"reasoning_content.*(passed back|missing)|Missing .?reasoning_content"


def to_provider(messages: Messages, server: str | None = None) -> Json:
    """`server`, if given, is sent no data that another server of this format left in the list."""
    messages, wire = tidy(messages), []
    for index, message in enumerate(messages):
        if message["role"] == "assistant":
            returned = _kept(holder(message), "reply_keys", server) | _kept(message, "keys", server)
            wire.append(_assistant(message, server) | returned)
        elif message["role"] == "tool_results":
            # OpenAI takes any order, but a compatible server may pair them by position.
            wire.extend(_result(result) for _, result in results_in_call_order(messages, index))
        elif message["role"] in ("system", "user"):
            said = {"role": message["role"], "content": typed_content(message, "openai")}
            wire.append(said | _kept(message, "keys", server))
        else:
            wire.append(message)
    return {"messages": wire}


def _kept(item: Json, name: str, server: str | None) -> Json:
    """Return the "keys" kept for this message or call, or the "reply_keys" for its reply."""
    opaque = opaque_data(item, "openai")
    keys, maker = opaque.get(name), opaque.get("server")
    is_for_it = server is None or maker in (None, server)
    return keys if isinstance(keys, dict) and is_for_it else {}


def _assistant(message: Message, server: str | None) -> Json:
    content = typed_content(message, "openai")
    if not message["tool_calls"]:  # an empty list of calls is rejected
        return {"role": "assistant", "content": content}
    calls = [_call(call) | _kept(call, "keys", server) for call in message["tool_calls"]]
    return {"role": "assistant", "content": content or None, "tool_calls": calls}


def _call(call: Json) -> Json:
    return {
        "id": fitting_id(call["id"], ALLOWED_ID),
        "type": "function",
        "function": {"name": call["name"], "arguments": arguments_text(call, "openai")},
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

    def open_client(self, sdk: Any, key: str, timeout: float) -> Any:
        return sdk.OpenAI(api_key=key, timeout=timeout, max_retries=0)

    @abstractmethod
    def create(self, body: Json) -> Any:
        """The SDK's answer, or its stream of events."""

    def fetch(self, body: Json) -> Json:
        return _as_dict(self.create(body))


def _as_dict(answer: Any) -> Json:
    """The SDK leaves an error that came in a list, with a status of 200, as that list."""
    if isinstance(answer, list) and answer and getattr(answer[0], "error", None):
        raise ReportedFailure(answer[0].to_dict(warnings=False))
    return dict(answer.to_dict(warnings=False))


def _with_reasoning_off(body: Json) -> Json:
    """Some models take tools only so, and others reject that very setting."""
    return body | {"reasoning_effort": "none"} if "tools" in body else body


def _with_blank_reasoning(body: Json) -> Json:
    """DeepSeek wants the key even on a reply that it did not write, or that has been edited."""
    blank = {"reasoning_content": " "}
    messages = [blank | m if m["role"] == "assistant" else m for m in body["messages"]]
    return body | {"messages": messages}


def _with_calls_signed(body: Json) -> Json:
    """Gemini wants a signature on the first call of each reply, even of one that it never made."""
    unsigned = {"extra_content": {"google": {"thought_signature": NO_SIGNATURE}}}
    messages = []
    for message in body["messages"]:
        if calls := message.get("tool_calls"):
            message = message | {"tool_calls": [unsigned | calls[0], *calls[1:]]}
        messages.append(message)
    return body | {"messages": messages}


class Adapter(OpenAIAdapter):
    provider = "openai"
    known_remedies = (
        Remedy("reasoning_effort", _with_reasoning_off),
        Remedy(NEEDS_REASONING, _with_blank_reasoning),
        Remedy("missing a .?thought_signature", _with_calls_signed),
    )

    @property
    def server(self) -> str:
        """The host and port, without any password."""
        return str(self.client.base_url.netloc.decode())

    def body(self, request: Request) -> Json:
        return to_provider(request.messages, self.server) | without_none(
            model=self.model,
            tools=as_functions(request.tools),
            max_completion_tokens=request.max_tokens,
            temperature=request.temperature,
        )

    def create(self, body: Json) -> Any:
        return self.remedies.send(self.client.chat.completions.create, body)

    def fetch_stream(self, body: Json) -> Generator[str, None, Json | None]:
        message: Json = {}
        finish = usage = None
        options = {"stream": True, "stream_options": {"include_usage": True}}
        with self.create(body | options) as events:
            for chunk in map(_as_dict, events):
                usage = chunk.get("usage") or usage
                for choice in optional(chunk, "choices", list):
                    finish = optional(choice, "finish_reason", str) or finish
                    yield from add_delta(optional(choice, "delta", dict), message)
        choice = {"message": message, "finish_reason": finish}
        return {"choices": [choice], "usage": usage} if finish else None

    def read(self, answer: Json, body: Json) -> Reply:
        if answer.get("error"):
            raise ReportedFailure(answer)
        choice = (required(answer, "choices", list) or [{}])[0]
        if isinstance(choice, dict) and choice.get("error"):
            raise ReportedFailure(choice)
        message = required(choice, "message", dict)
        text, refusal = optional(message, "content", str), optional(message, "refusal", str)
        reason = optional(choice, "finish_reason", str)
        if reason in BROKEN:
            raise BrokenReply(f"broke off the reply, and gave the reason {reason!r}")
        finish = "refusal" if refusal else FINISHES.get(reason, "stop")
        usage = read_usage(answer, "prompt_tokens", "completion_tokens")
        calls, text = read_function_calls(message), text + refusal

        maker: Json = {"provider": "openai", "server": self.server}
        for call, as_it_came in zip(calls, message.get("tool_calls") or (), strict=True):
            if keys := _to_return(as_it_came):
                call["opaque"] = maker | {"keys": keys}
        if reply_keys := _to_return(message):
            if calls:
                calls[0]["opaque"] = calls[0].get("opaque", maker) | {"reply_keys": reply_keys}
            elif "tools" in body:
                text = text_with_data(text, maker | {"reply_keys": reply_keys})
        return Reply(text, calls, usage, finish, thinking=_thinking(message))


def _to_return(item: Json) -> Json:
    return {key: item[key] for key in TO_RETURN if item.get(key) not in (None, [], {})}


def _thinking(message: Json) -> str:
    """OpenAI shows none here. The servers that imitate it do, under one name or both."""
    return optional(message, "reasoning", str) or optional(message, "reasoning_content", str)


def read_usage(answer: Json, read: str, written: str) -> Usage:
    """`read` and `written` are the keys of the two counts."""
    usage = optional(answer, "usage", dict)
    reused = cached(optional(usage, f"{read}_details", dict), "cached_tokens")
    thought = total(optional(usage, f"{written}_details", dict), "reasoning_tokens")
    return Usage(total(usage, read), total(usage, written), reused, thinking_tokens=thought)
