"""Ollama, over plain HTTP: the `ollama` package drops call ids and cannot turn truncation off."""

import json
import math
from collections.abc import Generator, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import chain
from typing import TYPE_CHECKING

from goldfish.errors import InvalidMessages, ProviderError
from goldfish.messages.reply import Reply, Usage
from goldfish.messages.shape import Messages
from goldfish.providers.base import Json, Request, as_functions, without_none
from goldfish.providers.calls import opaque_data, read_function_calls
from goldfish.providers.ollama.images import first_with_images, in_base64
from goldfish.providers.reading import (
    BrokenReply,
    cached,
    optional,
    required,
    total,
    with_estimates,
)
from goldfish.providers.results import results_in_call_order, text_with_error_flag
from goldfish.providers.tidy import tidy
from goldfish.support.paths import command

if TYPE_CHECKING:
    import httpx

CHAT_PATH = "/api/chat"
GENERATE_PATH = "/api/generate"
RENDER_ONLY = "_debug_render_only"
STAND_IN_FLAG = "goldfish_estimate"  # marks the stand-in for a missing recording
CONNECT_TIMEOUT = 5.0
_NANOSECONDS = 1e9
_LIKELIEST = 5


def to_provider(messages: Messages) -> Json:
    messages = tidy(messages, takes_images=True)
    translated: Messages = []
    for index, message in enumerate(messages):
        if message["role"] == "tool_results":
            # A template may pair results with calls by position alone.
            for call, result in results_in_call_order(messages, index):
                translated.append(_with_images(_result(call, result), result, index))
        else:
            translated.append(_with_images(_message(message), message, index))
    return {"messages": translated}


def _message(message: Json) -> Json:
    if message.get("tool_calls"):
        return _calling_message(message)
    if message["role"] == "assistant" and message.get("thinking"):
        return {key: message[key] for key in ("role", "content", "thinking")}
    return {"role": message["role"], "content": message["content"]}


def _result(call: Json | None, result: Json) -> Json:
    return {
        "role": "tool",
        "content": text_with_error_flag(result),
        "tool_name": call["name"] if call else "",
        "tool_call_id": result["id"],
    }


def _with_images(wire: Json, source: Json, index: int) -> Json:
    if images := source.get("images"):
        wire["images"] = in_base64(images, index)
    return wire


def _calling_message(message: Json) -> Json:
    calls = message["tool_calls"]
    wire_calls = [
        {"id": c["id"], "function": {"name": c["name"], "arguments": c["arguments"]}} for c in calls
    ]
    wire = {"role": "assistant", "content": message["content"], "tool_calls": wire_calls}
    if thinking := message.get("thinking", opaque_data(calls[0], "ollama").get("thinking")):
        wire["thinking"] = thinking
    return wire


def read_chunks(blocks: Iterable[bytes]) -> Iterator[Json]:
    """The JSON lines of a response. An unstreamed response is a single line."""
    unfinished = b""
    for block in chain(blocks, [b"\n"]):
        # At newlines only: `iter_lines` would also split at a U+0085 inside a reply.
        *lines, unfinished = (unfinished + block).split(b"\n")
        for line in filter(bytes.strip, lines):
            try:
                chunk = json.loads(line)
            except (ValueError, RecursionError):
                chunk = None
            if not isinstance(chunk, dict):
                raise odd_reply("answered with something that is not Ollama's JSON")
            yield chunk


def read_reply(chunks: list[Json], sent: Messages) -> Reply:
    if not chunks or chunks[-1].get("done") is not True:
        raise ProviderError("Ollama's reply broke off before its end. Send the list again.")
    with _reading():
        parts, last = [required(chunk, "message", dict) for chunk in chunks], chunks[-1]
        calls = [call for part in parts for call in read_function_calls(part)]
        thinking = "".join(optional(part, "thinking", str) for part in parts)
        if calls and thinking:
            calls[0]["opaque"] = {"provider": "ollama", "thinking": thinking}
        whole, loading, reading = (
            optional(last, f"{part}_duration", int) for part in ("total", "load", "prompt_eval")
        )
        reply = Reply(
            text="".join(optional(part, "content", str) for part in parts),
            tool_calls=calls,
            usage=Usage(
                total(last, "prompt_eval_count"),
                total(last, "eval_count"),
                cached(last, "prompt_eval_cached_count"),
                estimated=STAND_IN_FLAG in last,
            ),
            finish="length" if optional(last, "done_reason", str) == "length" else "stop",
            # Loading the model is left out: it says nothing about the list.
            seconds=max(whole - loading, 0) / _NANOSECONDS,
            reading_seconds=reading / _NANOSECONDS,
            stand_in=STAND_IN_FLAG in last,
            thinking=thinking,
        )
    return with_estimates(reply, sent)


def read_next_tokens(chunks: list[Json]) -> list[tuple[str, float]]:
    """Read the likeliest tokens, with their probabilities, from a reply of one token."""
    if not chunks or chunks[-1].get("done") is not True:
        raise ProviderError("Ollama's reply broke off before its end. Ask again.")
    with _reading():
        steps = [step for chunk in chunks for step in optional(chunk, "logprobs", list)]
        choices = optional(steps[0], "top_logprobs", list) if steps else []
        likeliest = [(required(each, "token", str), _probability(each)) for each in choices]
    has_ended = chunks[-1].get("done_reason") == "stop" and not chunks[-1].get("response")
    if has_ended:
        return []
    if not likeliest:
        raise ProviderError(
            'This server gave no probabilities for its model. Use connect("recorded") for them.'
        )
    return sorted(likeliest, key=lambda choice: choice[1], reverse=True)


def _probability(choice: Json) -> float:
    logarithm = choice.get("logprob")
    if not isinstance(logarithm, int | float) or not logarithm <= 0:
        raise BrokenReply("sent a token with no probability")
    return math.exp(logarithm)


def odd_reply(fault: object) -> ProviderError:
    return ProviderError(f"The server {fault}. Check OLLAMA_HOST with `{command('doctor')}`.")


@contextmanager
def _reading() -> Iterator[None]:
    try:
        yield
    except BrokenReply as fault:
        raise odd_reply(fault) from None


@dataclass(frozen=True)
class OllamaOptions:
    timeout: float = 300.0
    num_ctx: int | None = None
    drop_on_overflow: bool = False
    think: bool = False

    def added_to(self, body: Json) -> Json:
        """A request with these settings, wherever it has none of its own."""
        # With `shift` on, a reply that fills the window pushes out the list's start, and nothing in
        # the response says so. That outweighs the reload which some servers make when it changes.
        drop = self.drop_on_overflow
        options = without_none(num_ctx=self.num_ctx) | (body.get("options") or {})
        return {"think": self.think, "truncate": drop, "shift": drop} | body | {"options": options}


@dataclass
class OllamaAdapter:
    url: str
    model: str
    transport: "httpx.BaseTransport"
    options: OllamaOptions
    is_live: bool = False

    def send(self, request: Request) -> Reply:
        return read_reply([*self._post(self._body(request, stream=False))], request.messages)

    def stream(self, request: Request) -> Generator[str, None, Reply]:
        chunks = []
        with _reading():
            for chunk in self._post(self._body(request, stream=True)):
                chunks.append(chunk)
                if piece := optional(required(chunk, "message", dict), "content", str):
                    yield piece
        return read_reply(chunks, request.messages)

    def prompt(self, request: Request) -> str:
        with _reading():
            for chunk in self._post(self._body(request, stream=False) | {RENDER_ONLY: True}):
                if text := optional(optional(chunk, "_debug_info", dict), "rendered_template", str):
                    return text
        raise ProviderError('This server did not show the prompt. Use connect("recorded") for it.')

    def next_tokens(self, prompt: str) -> list[tuple[str, float]]:
        # The server must itself pick the likeliest token, since only its pick shows that the
        # reply has ended. So it gets no temperature, and no penalty for repeating a token.
        options = {"num_predict": 1, "temperature": 0, "repeat_penalty": 1}
        body = {
            "model": self.model,
            "prompt": prompt,
            "raw": True,
            "stream": False,
            "logprobs": True,
            "top_logprobs": _LIKELIEST,
            "options": options,
            "think": False,
        }
        return read_next_tokens([*self._post(self.options.added_to(body), GENERATE_PATH)])

    def _body(self, request: Request, *, stream: bool) -> Json:
        fields = without_none(
            model=self.model,
            stream=stream,
            options=without_none(num_predict=request.max_tokens, temperature=request.temperature),
            tools=as_functions(request.tools),
        )
        translated = to_provider(request.messages)
        if self.is_live and any("images" in message for message in translated["messages"]):
            self._require_vision(request.messages)
        return self.options.added_to(translated | fields)

    def _require_vision(self, messages: Messages) -> None:
        """Ollama takes an image for a model that cannot see it, and lets the model answer."""
        from goldfish.providers.ollama.models import is_blind

        if is_blind(self.url, self.model):
            index = first_with_images(tidy(messages, takes_images=True))
            raise InvalidMessages(
                f'messages[{index}] has "images", and {self.model} cannot see them. Take them '
                "out, or connect to a model with vision, such as gemma4.",
                index,
                "media-unsent",
            )

    def _post(self, body: Json, path: str = CHAT_PATH) -> Iterator[Json]:
        import httpx

        from goldfish.providers.ollama.server import (
            auth_headers,
            explain_failure,
            explain_transport_error,
        )

        seconds = self.options.timeout
        timeout = httpx.Timeout(seconds, connect=min(seconds, CONNECT_TIMEOUT))
        client = httpx.Client(transport=self.transport, timeout=timeout)
        headers = {"Content-Type": "application/json", **auth_headers()}
        content = json.dumps(body, check_circular=False)
        url = self.url + path
        try:
            with client.stream("POST", url, content=content, headers=headers) as response:
                if not response.is_success:
                    response.read()
                    raise explain_failure(self.url, self.model, response.status_code, response.text)
                for chunk in read_chunks(response.iter_bytes()):
                    if chunk.get("error"):
                        raise explain_failure(self.url, self.model, 500, json.dumps(chunk))
                    yield chunk
        except httpx.TransportError as error:
            raise explain_transport_error(self.url, self.model, error) from None
        except httpx.DecodingError:
            raise odd_reply("sent a reply that cannot be unpacked") from None
