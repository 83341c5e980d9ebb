"""The `llm` of the lessons. It holds no conversation: each call sends the list it is given."""

import os
import time
from collections.abc import Callable, Generator, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import replace
from typing import Any, ClassVar, Literal

from goldfish.client.log import ALL_CALLS, Call, CallLog, characters_in
from goldfish.client.tools import tool_schemas
from goldfish.errors import GoldfishError, InvalidMessages, ProviderError, SetupError
from goldfish.messages.reply import Reply
from goldfish.messages.shape import Messages, ToolCall, snapshot
from goldfish.providers.base import Adapter, Request
from goldfish.rules.refusal import explained_by_rules, refuse_errors

Kind = Literal["live", "recorded", "scripted"]

_DESCRIPTIONS = {
    "live": "A live model answers: {name}.",
    "recorded": "Recordings answer: the real replies of {name}, played back.",
    "scripted": "A script answers: {name}.",
}


class LLM:
    """A model to send lists to. `connect()` makes one."""

    # Wraps each live `send`, given a label. The package puts the notebook's indicator here.
    indicator: ClassVar[Callable[[str], AbstractContextManager[object]]] = nullcontext

    def __init__(self, adapter: Adapter, name: str, kind: Kind, note: str = "") -> None:
        self.adapter = adapter
        self.name = name
        self.kind = kind
        self.note = note
        self.log = CallLog()

    def __repr__(self) -> str:
        return f"{_DESCRIPTIONS[self.kind].format(name=self.name)}\n{self.note}".strip()

    def send(
        self,
        messages: Messages,
        tools: Any = None,
        *,
        validate: bool = True,
        max_tokens: int | None = None,
        temperature: float | None = None,
    ) -> Reply:
        """Send the whole list and return the reply. `messages` is never changed."""
        call, request = self._begin(messages, tools, validate, max_tokens, temperature)
        started = time.perf_counter()
        waiting = LLM.indicator if self.kind == "live" else nullcontext
        label = f"Waiting for {self.name}"
        with _noting_failure(call), waiting(label), explained_by_rules(request.messages):
            reply = self.adapter.send(request)
        return _complete(call, reply, started)

    def stream(
        self,
        messages: Messages,
        tools: Any = None,
        *,
        validate: bool = True,
        max_tokens: int | None = None,
        temperature: float | None = None,
    ) -> "Stream":
        """Like `send`, but loop over the result to get the text piece by piece."""
        call, request = self._begin(messages, tools, validate, max_tokens, temperature)
        call.streamed = True

        def pieces() -> Generator[str, None, Reply]:
            started = time.perf_counter()
            with _noting_failure(call), explained_by_rules(request.messages):
                reply = yield from self.adapter.stream(request)
            return _complete(call, reply, started)

        return Stream(pieces())

    def prompt(self, messages: Messages, tools: Any = None) -> str:
        """The one string that the model would read. Only Ollama shows it."""
        render = getattr(self.adapter, "prompt", None)
        if render is None:
            raise SetupError(
                f"{self.name} does not show its prompt. Use a model on Ollama, or "
                'connect("recorded").'
            )
        with explained_by_rules(messages):
            return str(render(Request(messages, tool_schemas(tools) if tools else [])))

    def next_tokens(self, prompt: str) -> list[tuple[str, float]]:
        """Return the five likeliest tokens to follow `prompt`, each with its probability.

        `prompt` is read as it is, with no chat template. The likeliest comes first. The list is
        empty where the likeliest is the end of the reply, for which Ollama gives no numbers.
        """
        ask = getattr(self.adapter, "next_tokens", None)
        if ask is None:
            raise SetupError(
                f"next_tokens cannot ask {self.name} for probabilities. Use a model on Ollama, "
                'or connect("recorded").'
            )
        if not isinstance(prompt, str) or not prompt:
            given = "an empty one" if isinstance(prompt, str) else type(prompt).__name__
            raise GoldfishError(
                f"next_tokens takes one string, and was given {given}. "
                "`llm.prompt(messages)` makes that string from a list."
            )
        return list(ask(prompt))

    def _begin(
        self,
        messages: Messages,
        tools: Any,
        validate: bool,
        max_tokens: int | None,
        temperature: float | None,
    ) -> tuple[Call, Request]:
        try:
            call = Call(snapshot(messages))
            characters = characters_in(call.sent)
        except RecursionError:
            raise InvalidMessages(
                "The list was not sent. It contains itself, or is nested hundreds deep. "
                "Append one message at a time, and never the list itself.",
                code="nested-too-deep",
            ) from None
        self.log.add(call, characters)
        if self.kind != "scripted":
            ALL_CALLS.add(call, characters)
        with _noting_failure(call):
            schemas = tool_schemas(tools) if tools else []
            call.tools = [schema["name"] for schema in schemas]
            if validate:
                refuse_errors(call.sent, sending=True, lead="The list was not sent.")
        return call, Request(call.sent, schemas, max_tokens, temperature)


class Stream(Iterator[str]):
    """The text of one reply, in pieces. `reply` is the whole of it, and waits for the rest."""

    def __init__(self, pieces: Generator[str, None, Reply]) -> None:
        self._pieces = pieces
        self._reply: Reply | None = None

    def __next__(self) -> str:
        try:
            return next(self._pieces)
        except StopIteration as end:
            self._reply = self._reply or end.value
            raise StopIteration from None

    @property
    def reply(self) -> Reply:
        for _ in self:
            pass
        if self._reply is None:
            raise ProviderError("The stream broke off, so there is no reply. Send the list again.")
        return self._reply

    def __repr__(self) -> str:
        return "<a stream: loop over it for the text, then read its .reply>"


@contextmanager
def _noting_failure(call: Call) -> Iterator[None]:
    try:
        yield
    except BaseException as error:
        # Only our own messages are known to hold no key.
        call.error = str(error) if isinstance(error, GoldfishError) else type(error).__name__
        raise


def _complete(call: Call, reply: Reply, started: float) -> Reply:
    """Give the reply what every provider's must have, and log a copy of it."""
    finish = reply.finish
    if finish == "stop" and reply.tool_calls:
        finish = "tool_calls"
    elif finish == "stop" and not reply.text.strip():
        finish = "empty"
    reply = replace(
        reply,
        tool_calls=_with_unique_ids(reply.tool_calls, call.sent),
        finish=finish,
        seconds=reply.seconds or time.perf_counter() - started,
    )
    call.reply = replace(reply, tool_calls=snapshot(reply.tool_calls))
    return reply


def _with_unique_ids(calls: list[ToolCall], sent: Messages) -> list[ToolCall]:
    """Some servers give no ids, and some number each reply's calls from zero again."""
    if not calls:
        return []
    taken = {
        str(earlier.get("id"))
        for message in sent
        if isinstance(message, dict)
        for earlier in message.get("tool_calls") or ()
        if isinstance(earlier, dict)
    }
    unique = []
    for call in calls:
        call_id = call.get("id")
        if not isinstance(call_id, str) or not call_id.strip() or call_id in taken:
            call_id = f"call_{os.urandom(6).hex()}"
        taken.add(call_id)
        unique.append(ToolCall(call, id=call_id))
    return unique
