"""Gemini's generateContent, in camelCase or snake_case: every message is a list of parts."""

import re
from functools import cached_property
from types import NoneType
from typing import Any, ClassVar

from goldfish.linting.readers.shared import WireReader, blame_part, check_base64, dig
from goldfish.rules.entry import ASSISTANT, SYSTEM, USER, Entry, StoredCall, StoredResult
from goldfish.rules.reader import Raw, current_turn
from goldfish.rules.words import kind_of, quoted, text_or_nothing
from goldfish.support.text import join_parts

CALL = ("functionCall", "function_call")
RESPONSE = ("functionResponse", "function_response")
CALLS_AND_RESPONSES = frozenset(CALL + RESPONSE)
SIGNATURE = ("thoughtSignature", "thought_signature")
INLINE = ("inlineData", "inline_data")
NOT_CONTENT = ("text", "thought", *SIGNATURE)
VERSION = re.compile(r"gemini-(\d{1,2}(?:\.\d)?)|gemini-.*latest")
SIGNS_FROM, STRICT_FROM = 3, 3.6
TEXT_PART = 'Write text as {"text": text}.'


def field(raw: Raw, spellings: tuple[str, str]) -> Any:
    value = raw.get(spellings[0])
    return raw.get(spellings[1]) if value is None else value


def parts_of(raw: Raw) -> Any:
    parts = raw.get("parts")  # the REST API takes one part alone
    is_one = isinstance(parts, dict) and parts.keys() & {"text", *INLINE, *CALL, *RESPONSE}
    return [parts] if is_one else parts


class GeminiReader(WireReader):
    form = "gemini"
    roles: ClassVar = {"user": USER, "model": ASSISTANT}
    keys = frozenset({"role", "parts"})
    content_key = "parts"
    merges_replies = True
    results_follow_call_order = True
    example = '{"role": "user", "parts": [{"text": text}]}'
    storing_calls = "Append the reply's whole content, with its function calls, not just the text."
    storing_results = 'Put the function responses in one message with the role "user".'

    @cached_property
    def version(self) -> float | None:
        """Of the request's model. A REST body names none, and a -latest alias is the newest."""
        if found := VERSION.search(self.model[:200]):
            return float(found[1] or "inf")
        return 0 if "gemma" in self.model else None

    def since(self, entry: Entry, version: float) -> None:
        """Make the latest finding a warning, unless the model is known to be this new."""
        if (self.version or 0) < version:
            entry.amend(severity="warning", rejected_by=(f"Gemini {version} and later",))

    def read_role(self, entry: Entry, raw: Raw) -> None:
        if raw.get("role") in (None, ""):
            entry.role = USER
        elif raw["role"] in ("USER", "MODEL"):  # as Vertex AI's examples have it
            entry.role = self.roles[raw["role"].lower()]
        elif raw["role"] == "system":
            entry.role = SYSTEM
            entry.blame("system-in-list", key="system instruction")
        else:
            super().read_role(entry, raw)
            if raw["role"] in ("tool", "function"):  # as Google's own examples have it
                self.since(entry, STRICT_FROM)

    def read_body(self, entry: Entry, raw: Raw) -> None:
        parts = parts_of(raw)
        if isinstance(parts, list):
            entry.is_null = not parts
            return self._read_parts(entry, raw, parts)
        advice = f"Write it like {self.example}."
        if parts is not None:
            found = kind_of(parts)
            entry.blame("content-wrong-type", found=found, wanted="a list of parts", advice=advice)
            self._allow_bare_text(entry, parts)
        elif self.misnamed_content(raw):
            entry.blame("content-missing", key='"parts"', advice=advice)
        entry.is_garbled, entry.is_null = bool(entry.findings), True

    def _read_parts(self, entry: Entry, raw: Raw, parts: list[object]) -> None:
        calls: list[Raw] = []
        responses, texts = [], []
        for part in parts:
            if problem := _problem_of(part):
                blame_part(entry, problem, TEXT_PART)
                self._allow_bare_text(entry, part)
                entry.is_garbled = True
                continue
            assert isinstance(part, dict)
            if (call := field(part, CALL)) is not None:
                entry.is_signed |= not calls and bool(field(part, SIGNATURE))
                calls.append(call)
            elif (response := field(part, RESPONSE)) is not None:
                responses.append(response)
            elif part.get("text") and not part.get("thought"):
                texts.append(part["text"])
            elif kinds := [key for key, value in part.items() if value and key not in NOT_CONTENT]:
                entry.hold(str(kinds[0]))
                check_base64(entry, dig(field(part, INLINE), "data"))
            else:
                entry.has_more |= any(value for key, value in part.items() if key != "text")
        entry.text = join_parts(texts)
        self.read_parts(entry, raw, calls, responses)
        if entry.results and entry.text:
            advice = "Keep the responses alone in their message, and send the text after the reply."
            entry.blame("text-with-results", where="beside", advice=advice)
            self.since(entry, STRICT_FROM)
        elif not (calls or responses or raw.get("role")):
            entry.is_explained = True  # nothing says who spoke, so its place proves nothing

    def _allow_bare_text(self, entry: Entry, value: object) -> None:
        """The older SDK wraps a string itself, and a bare list does not say who will send it."""
        if isinstance(value, str) and not (self.vendor or self.request):
            entry.amend(severity="warning", rejected_by=("Gemini's REST API", "google-genai"))

    def read_call(self, entry: Entry, raw: Raw) -> StoredCall:
        call = self.named_call(entry, raw.get("id"), raw.get("name"), raw.get("args"))
        if call.arguments is not None:
            self.check_arguments(entry, call.arguments)
        return call

    def read_result(self, entry: Entry, raw: Raw) -> StoredResult:
        name, response = text_or_nothing(raw.get("name")), raw.get("response")
        if not name:
            entry.blame_once("result-name-missing")
        elif not (isinstance(response, dict) or (response is None and raw.get("parts"))):
            advice = 'Wrap what the tool returned in a dict: {"output": value}.'
            self.blame_result(entry, "response", response, "a dict", advice)
        if raw.get("parts"):
            entry.hold("file")
        is_error = dig(response, "error") is not None
        return StoredResult(text_or_nothing(raw.get("id")), name, response, is_error=is_error)

    def check_own_rules(self, entries: list[Entry]) -> None:
        if self.version is not None and self.version < SIGNS_FROM:
            return
        advice = (
            "Gemini 3 and later check it in the current turn. Store the reply's content as it "
            'came; for a tool call from elsewhere, use "skip_thought_signature_validator".'
        )
        for entry in current_turn(entries):
            is_split_off = entry.index and entries[entry.index - 1].calls
            if not (entry.is_signed or is_split_off or entry.is_garbled):
                entry.blame("signature-missing", what="The first tool call", advice=advice)
                self.since(entry, SIGNS_FROM)


def _problem_of(part: object) -> str:
    if not isinstance(part, dict):
        return f"is {kind_of(part)}, where a dict is needed"
    if not isinstance(part.get("text"), (str, NoneType)):
        return f'has {kind_of(part["text"])} as its "text"'
    if "type" in part:
        return 'has a "type", which Gemini\'s parts do not'
    for key, value in part.items():
        if key in CALLS_AND_RESPONSES and not isinstance(value, (dict, NoneType)):
            return f"has {kind_of(value)} as its {quoted(key)}"
    return ""
