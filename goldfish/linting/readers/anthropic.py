"""Anthropic's Messages: calls and results are blocks, and results lead a user message."""

import re
from typing import ClassVar

from goldfish.linting.readers.shared import (
    TEXT_OR_PARTS,
    WireReader,
    blame_part,
    blame_type,
    check_base64,
    dig,
    hold_origin,
)
from goldfish.rules.entry import ASSISTANT, RESULTS, SYSTEM, USER, Entry, StoredCall, StoredResult
from goldfish.rules.reader import AS_TEXT, Raw, current_turn
from goldfish.rules.words import text_or_nothing

THINKING = {"thinking": "signature", "redacted_thinking": "data"}
OPENAI_PARTS = ("image_url", "input_audio", "input_text", "output_text", "input_image")
RESULT_BLOCKS = ("text", "image", "document", "search_result", "tool_reference", "browser_state")
IMAGE_TYPES = ("image/jpeg", "image/png", "image/gif", "image/webp")
# Later models serve a tool loop that has lost its thinking, with thinking turned off.
NEEDS_THINKING = re.compile(r"claude-(3|(sonnet-4(-5)?|opus-4(-1)?)([-@]\d{8}|-0|$))")


class AnthropicReader(WireReader):
    form = "anthropic"
    roles: ClassVar = {"user": USER, "assistant": ASSISTANT, "system": SYSTEM}
    keys = frozenset({"role", "content", "clear_at", "output_config"})
    vendors: ClassVar = {"Anthropic": r"([\w-]+\.)*claude-"}
    valid_id = re.compile(r"[a-zA-Z0-9_-]*")
    merges_replies = True
    result_id_key = "tool_use_id"
    storing_calls = "Append the reply's whole content, with its tool_use blocks, not just the text."
    storing_results = (
        'Put the results in one user message, each as {"type": "tool_result", '
        '"tool_use_id": id, "content": text}.'
    )

    def read_body(self, entry: Entry, raw: Raw) -> None:
        content = raw.get("content")
        if not content and raw.get("output_config"):  # a setting, which may stand anywhere
            return entry.hold("output_config")
        if entry.role == SYSTEM and entry.index == 0:
            entry.blame("system-in-list", key='"system"')
        if isinstance(content, list):
            self.read_blocks(entry, raw, self.typed_parts(entry, content))
        else:
            self.read_text(entry, raw, TEXT_OR_PARTS)
        if entry.role == RESULTS and not entry.results:
            entry.is_garbled = True
        if raw.get("clear_at"):  # a reminder that is meant to be repeated
            entry.is_explained = True

    def read_blocks(self, entry: Entry, raw: Raw, blocks: list[Raw]) -> None:
        calls, results = [], []
        for block in blocks:
            if block["type"] == "tool_use":
                calls.append(block)
            elif block["type"] == "tool_result":
                results.append(block)
            elif block["type"] != "text":
                self.check_block(entry, block)
        self.read_parts(entry, raw, calls, results)
        if entry.calls:
            _check_thinking_leads(entry, [block["type"] for block in blocks])
        elif entry.results and any(b["type"] != "tool_result" for b in blocks[: len(results)]):
            advice = "Put every tool result first in its message, and anything else after them."
            entry.blame("text-with-results", where="before", advice=advice)
        is_blank = any(block["type"] == "text" and not block["text"] for block in blocks)
        if is_blank and (not entry.is_empty or entry.role == RESULTS):
            advice = "Leave the text block out when there is no text."
            blame_part(entry, "is a text block with no text", advice)

    def check_block(self, entry: Entry, block: Raw) -> None:
        kind = block["type"]
        if kind in THINKING:
            entry.has_more = entry.is_signed = True
            if not block.get(THINKING[kind]):
                advice = "Store thinking blocks exactly as they came."
                entry.blame_once("signature-missing", what="A thinking block", advice=advice)
            return
        entry.hold(kind)
        check_base64(entry, dig(block, "source", "data") if kind == "image" else None)
        if kind in OPENAI_PARTS:
            advice = 'Use a "text" block, or an "image" or "document" block with a "source".'
            blame_type(entry, kind, "is OpenAI's", advice)
        elif kind == "image" and entry.role == ASSISTANT:
            blame_type(entry, kind, "only a user message may hold", "Move it to a user message.")
        elif kind == "image" and dig(block, "source", "media_type") not in (None, *IMAGE_TYPES):
            advice = f"Use one of {', '.join(IMAGE_TYPES)}."
            blame_part(entry, 'is an image with a "media_type" that is not allowed', advice)

    def read_call(self, entry: Entry, raw: Raw) -> StoredCall:
        call = self.named_call(entry, raw.get("id"), raw.get("name"), raw.get("input"))
        hold_origin(entry, raw)
        if not self.valid_id.fullmatch(call.id) and (self.vendor or not self.model):
            problem, allowed = "has a character that is not allowed", "letters, digits, _ and -"
            entry.blame_once("call-id-invalid", problem=problem, allowed=allowed)
        self.check_arguments(entry, call.arguments)
        return call

    def read_result(self, entry: Entry, raw: Raw) -> StoredResult:
        content, status = raw.get("content", ""), raw.get("status")
        if not (isinstance(content, str) or _are_blocks(content)):
            self.blame_result(entry, "content", content, "a string or a list of blocks", AS_TEXT)
        elif isinstance(content, list):
            for block in (block for block in content if block["type"] != "text"):
                self.check_block(entry, block)
        self.check_error_flag(entry, raw)
        id, is_error = text_or_nothing(raw.get("tool_use_id")), raw.get("is_error") is True
        return StoredResult(id, "", content, status == "running", is_error or status == "failed")

    def check_own_rules(self, entries: list[Entry]) -> None:
        if dig(self.request, "thinking", "type") == "enabled":
            for first in current_turn(entries)[:1]:
                is_continued = first.index and entries[first.index - 1].is_signed
                if not (first.is_signed or first.is_explained or is_continued):
                    first.blame("thinking-dropped", what="thinking block")
                    if not NEEDS_THINKING.search(self.model[:200]):
                        first.amend(severity="warning", rejected_by=("older Claude models",))


def _are_blocks(content: object) -> bool:
    return isinstance(content, list) and all(
        isinstance(block, dict) and block.get("type") in RESULT_BLOCKS for block in content
    )


def _check_thinking_leads(entry: Entry, kinds: list[str]) -> None:
    if kinds[0] not in THINKING and not THINKING.keys().isdisjoint(
        kinds[kinds.index("tool_use") :]
    ):
        advice = "Store the reply's blocks in the order in which they came."
        blame_part(entry, "is thinking, moved behind the tool calls", advice)
