"""Anthropic's thinking blocks, which must go back unchanged, but only to an unchanged history.

A block is signed for the system prompt, the tools and the messages that came before it. After an
edit to any of those the request is rejected, unless the block is left out. So the first call of a
reply carries its blocks together with a fingerprint of all that, to be compared at each send.
"""

import hashlib
import json
from typing import Any

from goldfish.messages.shape import Messages
from goldfish.providers.base import Json
from goldfish.providers.calls import holder, opaque_data
from goldfish.providers.parts import text_parts

THINKING = ("thinking", "redacted_thinking")


class Fingerprint:
    """A running hash, so that checking every reply of a long list reads the list once."""

    def __init__(self, *values: Any) -> None:
        self._hash = hashlib.sha256()
        for value in values:
            self.add(value)

    def add(self, value: Any) -> None:
        self._hash.update(_canonical(value))

    def with_ending(self, *values: Any) -> str:
        ended = self._hash.copy()
        ended.update(_canonical(values))
        return ended.hexdigest()[:16]


def keep_thinking(blocks: list[Json], reply: Json, body: Json) -> Json | None:
    """The opaque data for an answer of `blocks` to `body`. `reply` is its plain translation."""
    if not any(block["type"] in THINKING for block in blocks):
        return None
    layout = [_place(block) for block in blocks if block["type"] in (*THINKING, "text", "tool_use")]
    history = Fingerprint(body.get("system", ""), *body["messages"])
    return {
        "provider": "anthropic",
        "layout": layout,
        "history": history.with_ending(reply, layout),
        "tools": Fingerprint().with_ending(body.get("tools", [])),
    }


def restore_thinking(
    wire: list[Json], messages: Messages, system: str, tools: list[Json] | None
) -> None:
    """Put the blocks that are still valid into `wire`, the translation of `messages`."""
    held = [opaque_data(holder(message), "anthropic") for message in messages]
    if not any(held):
        return
    history, offered = Fingerprint(system), Fingerprint().with_ending(tools)
    for sent, message, opaque in zip(wire, messages, held, strict=True):
        same_tools = tools is None or opaque.get("tools") == offered
        layout = opaque.get("layout")
        if layout and same_tools and opaque.get("history") == history.with_ending(sent, layout):
            sent["content"] = laid_out(layout, message, sent["content"])
        history.add(sent)


def _place(block: Json) -> Json:
    """Text and calls are in the message already, so only their places are noted."""
    if block["type"] == "text":
        return {"type": "text", "length": len(block["text"])}
    return {"type": "tool_use"} if block["type"] == "tool_use" else block


def laid_out(layout: list[Json], message: Json, plain: list[Json]) -> list[Json]:
    text = "".join(text_parts(message, "anthropic"))
    calls = (block for block in plain if block["type"] == "tool_use")
    blocks = []
    for place in layout:
        if place["type"] == "text":
            piece, text = text[: place["length"]], text[place["length"] :]
            if piece.strip():
                blocks.append({"type": "text", "text": piece})
        else:
            blocks.append(next(calls) if place["type"] == "tool_use" else place)
    return blocks


def _canonical(value: Any) -> bytes:
    return json.dumps(value, sort_keys=True).encode()
