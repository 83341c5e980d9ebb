"""The two kinds of reply that the model's part has: text, and tool calls."""

import json
import random

from classroom.rehearsal.exchange import Exchange
from classroom.rehearsal.marks import draw_mark
from classroom.rehearsal.schemas import value_for
from goldfish.linting.readers.shared import dig
from goldfish.messages.reply import Reply, Usage
from goldfish.messages.shape import ToolCall
from goldfish.messages.tokens import text_tokens

_THOUGHT = "The user wants an answer."
_BEFORE_CALLS = "I will look that up."


def give_text(exchange: Exchange, text: str, mark: str) -> None:
    """Answer with `text`, which holds `mark`. If JSON was asked for, its strings are that text."""
    if (schema := exchange.reply_schema) is not None:
        text = json.dumps(value_for(schema, text) if schema else {"reply": text})
    exchange.mark = mark
    exchange.reply = _reply(exchange, text, [])


def give_calls(exchange: Exchange, tool: str, draw: random.Random) -> None:
    """Answer with two calls to `tool`, or with one if the request forbids more."""
    calls = []
    for variant in range(2 if exchange.allows_two_calls else 1):
        arguments = value_for(exchange.tools[tool], draw_mark(draw).title(), variant)
        arguments = arguments if isinstance(arguments, dict) else {}
        calls.append(
            ToolCall(id=f"call_{draw.getrandbits(48):012x}", name=tool, arguments=arguments)
        )
    # Anthropic's models usually say something first, and programs are written to expect it.
    exchange.reply = _reply(exchange, _BEFORE_CALLS if exchange.form == "anthropic" else "", calls)


def _reply(exchange: Exchange, text: str, calls: list[ToolCall]) -> Reply:
    thinks = exchange.form == "anthropic" and dig(exchange.body, "thinking", "type") == "enabled"
    usage = Usage(exchange.tokens, text_tokens(text) + text_tokens(calls or None), estimated=True)
    return Reply(text, calls, usage, thinking=_THOUGHT if thinks else "")
