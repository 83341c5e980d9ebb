"""Reading a server's answer, in which any field may be missing, null or of the wrong type."""

from dataclasses import replace
from typing import Any, TypeVar

from goldfish.messages.reply import Reply
from goldfish.messages.shape import Messages
from goldfish.messages.tokens import count_tokens, message_tokens, text_tokens

Value = TypeVar("Value")


class BrokenReply(Exception):
    """An adapter got an answer that it cannot use. The text finishes "The provider ..."."""


class ReportedFailure(Exception):
    """An error object in an answer whose HTTP status was 200, which the SDK lets through."""

    def __init__(self, body: Any) -> None:
        super().__init__(body)
        self.body = body


def optional(fields: Any, key: str, kind: type[Value]) -> Value:
    """`fields[key]`. If it is missing or null, an empty `kind`: "", 0, [] or {}."""
    if not isinstance(fields, dict):
        raise BrokenReply(f"sent a {type(fields).__name__} in place of the object with {key!r}")
    value = fields.get(key)
    if value is not None and type(value) is not kind:
        raise BrokenReply(
            f"sent a reply whose {key!r} is {type(value).__name__}, not {kind.__name__}"
        )
    return kind() if value is None else value


def required(fields: Any, key: str, kind: type[Value]) -> Value:
    value = optional(fields, key, kind)
    if fields.get(key) is None:
        raise BrokenReply(f"sent a reply with no {key!r}")
    return value


def total(counts: Any, main: str, *extras: str) -> int:
    """The sum of some counts of tokens, or 0 if the main one is missing: a part would mislead."""
    parts = [optional(counts, key, int) for key in (main, *extras)]
    return 0 if counts.get(main) is None else sum(parts)


def cached(counts: Any, key: str) -> int | None:
    count = optional(counts, key, int)
    return None if counts.get(key) is None else count


def paragraphs(texts: list[str]) -> str:
    return "\n\n".join(filter(None, texts))


def with_estimates(reply: Reply, sent: Messages) -> Reply:
    """Some servers leave a count out. An estimate says more than a zero."""
    usage, thought = reply.usage, text_tokens(reply.thinking)
    if min(usage.input_tokens, usage.output_tokens) > 0 and (usage.thinking_tokens or not thought):
        return reply
    said = message_tokens({"content": reply.text, "tool_calls": reply.tool_calls})
    said -= message_tokens({})
    if usage.input_tokens <= 0:
        usage = replace(usage, input_tokens=max(count_tokens(sent), 1), estimated=True)
    if usage.output_tokens <= 0:
        written = said + (usage.thinking_tokens or thought)
        usage = replace(usage, output_tokens=max(written, 1), estimated=True)
    if thought and not usage.thinking_tokens:
        share = round(usage.output_tokens * thought / (thought + said))
        usage = replace(usage, thinking_tokens=share, thinking_estimated=True)
    return replace(reply, usage=usage)
