"""The scripted model that a learner's function is run against. Its `log` shows what was sent."""

import re
from collections.abc import Callable, Generator, Iterable
from dataclasses import replace

from checker.draw import Draw
from checker.verdict import Wrong
from goldfish.client.llm import LLM
from goldfish.messages.reply import Reply, Usage
from goldfish.messages.tokens import count_tokens
from goldfish.providers.base import Request

Step = str | Reply | BaseException
Script = Iterable[Step] | Callable[[Request], Step]

MAX_CALLS = 200


def scripted(draw: Draw, script: Script = ()) -> LLM:
    """A model that follows `script`, and answers with drawn sentences once that runs out.

    A step is a reply, its text, or an error to raise. A function chooses the step for a request.
    """
    return LLM(_ScriptedAdapter(draw, script), "the checker's", "scripted")


class _ScriptedAdapter:
    def __init__(self, draw: Draw, script: Script) -> None:
        steps = iter(() if callable(script) else script)
        self._next_step = script if callable(script) else lambda _: next(steps, draw.answer())
        self._calls = 0

    def send(self, request: Request) -> Reply:
        self._calls += 1
        if self._calls > MAX_CALLS:
            raise Wrong(
                "endless-calls",
                f"Your code called the model {MAX_CALLS} times, and the check stopped it.",
                "A loop that ends.",
                "With a real model, every one of those calls costs time or money.",
            )
        step = self._next_step(request)
        if isinstance(step, BaseException):
            raise step
        reply = Reply(step) if isinstance(step, str) else step
        return replace(reply, usage=_usage_of(reply, request))

    def stream(self, request: Request) -> Generator[str, None, Reply]:
        reply = self.send(request)
        yield from re.findall(r"\s*\S{1,3}|\s+", reply.text)  # pieces of words, as tokens are
        return reply


def _usage_of(reply: Reply, request: Request) -> Usage:
    """Count as a server would. A script may set the output, as for a reply cut by the window."""
    stored = {
        "role": "assistant",
        "content": reply.text,
        "tool_calls": reply.tool_calls,
        "thinking": reply.thinking,
    }
    if reply.usage.output_tokens:
        written = reply.usage.output_tokens
    elif reply.finish == "length" and request.max_tokens:
        written = request.max_tokens
    else:
        written = count_tokens([stored])
    return Usage(count_tokens(request.messages), written)
