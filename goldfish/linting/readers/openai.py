"""OpenAI's Chat Completions: arguments are JSON text, and every result names its call's id."""

import re
from typing import ClassVar

from goldfish.linting.readers.shared import (
    OPENAI_MODELS,
    TEXT_OR_PARTS,
    ChatReader,
    blame_type,
    check_image_url,
    check_json_arguments,
    dig,
)
from goldfish.rules.entry import ASSISTANT, RESULTS, SYSTEM, USER, Entry, StoredCall, StoredResult
from goldfish.rules.reader import AS_TEXT, Raw, current_turn
from goldfish.rules.words import quoted, text_or_nothing

LONGEST_ID = 40
MISTRAL_ID = re.compile(r"[a-zA-Z0-9]{9}")
STRICT_MISTRAL = re.compile(r"^open-|-(23\d\d|24\d\d|250[1-6])$")  # later tokenizers take any id
ALWAYS_THINKING = re.compile(r"deepseek-(reasoner|v[4-9])|kimi-k2(\.[5-9]|-thinking)")
SIGNING_GEMINI = re.compile(r"gemini-([3-9]|.{,30}latest)")
NEEDS_NO_IDS = re.compile(r"gemini-|(?!ft:)[\w.-]++:|[a-z]++[\d.]++$(?<!^o\d)")  # or Ollama's names
SDK_KEYS = (
    "role content name tool_calls tool_call_id function_call refusal annotations audio parsed"
)
# Compatible servers put these in their replies, and take them back.
SERVER_KEYS = (
    "reasoning reasoning_content reasoning_details thinking_blocks extra_content images prefix "
    "provider_specific_fields cache_control executed_tools tool_plan citations partial "
    "encrypted_content"
)
ANTHROPIC_BLOCKS = ("tool_use", "tool_result")
MEDIA_PARTS = ("image_url", "input_audio", "file")
FOREIGN_PARTS = ("image", "document", "input_text", "output_text", "input_image", "input_file")


class OpenAIReader(ChatReader):
    form = "openai"
    roles: ClassVar = {
        "system": SYSTEM,
        "developer": SYSTEM,
        "user": USER,
        "assistant": ASSISTANT,
        "tool": RESULTS,
        "function": RESULTS,
    }
    vendors: ClassVar = {
        "OpenAI": OPENAI_MODELS,
        "Mistral": r"(open-)?(mis|mix|minis|magis|codes|devs|pix|vox)tral-[^:/]*$",
        "DeepSeek": r"deepseek-(chat|reasoner|v\d)[^:/]*$",
        "Moonshot": r"kimi-[^:/]*$",
        "Groq": r"llama-[^:/]*-(versatile|instant)$",
    }
    keys = frozenset(f"{SDK_KEYS} {SERVER_KEYS}".split())
    result_id_key = "tool_call_id"
    storing_results = 'Write each result as {"role": "tool", "tool_call_id": id, "content": text}.'
    extra_key_effect = "OpenAI ignores it, but stricter servers refuse the request."

    def read_content(self, entry: Entry, raw: Raw) -> None:
        content = raw.get("content")
        if isinstance(old_style := raw.get("function_call"), dict) and not entry.calls:
            name = text_or_nothing(old_style.get("name"))
            entry.calls = [StoredCall("", name, old_style.get("arguments"))]
        for key in ("refusal", "audio"):
            if raw.get(key):
                entry.hold(key)
        entry.speaker = text_or_nothing(raw.get("name"))
        entry.is_signed |= raw.get("reasoning_content") is not None
        if isinstance(content, list):
            self._read_parts(entry, content)
        elif content is not None or entry.role != ASSISTANT or self.misnamed_content(raw):
            self.read_text(entry, raw, TEXT_OR_PARTS)
        elif entry.is_empty:
            entry.is_null = True
        if raw.get("tool_calls") == [] and self.vendor != "Mistral":
            entry.blame("calls-empty")
            self.only_for(entry, "OpenAI")
        if raw.get("images") and entry.role == USER:  # Ollama's way
            self.blame_keys(entry, ["images"])
            entry.amend(fix='Put each picture in the content, as a part of the type "image_url".')

    def _read_parts(self, entry: Entry, content: list[object]) -> None:
        entry.is_null = not content
        for part in self.typed_parts(entry, content):
            kind = part["type"]
            if kind in ANTHROPIC_BLOCKS:
                return self.blame_format(entry, f"a {quoted(kind)} block")
            if kind != "text":
                entry.hold(kind)
            if kind in FOREIGN_PARTS or (kind == "thinking" and self.vendor == "OpenAI"):
                advice = 'Keep to the types "text", "image_url", "input_audio" and "file".'
                blame_type(entry, kind, "belongs to another API", advice)
            elif kind in MEDIA_PARTS and entry.role != USER:
                blame_type(
                    entry, kind, "only a user message may hold", "Move it to a user message."
                )
            elif kind == "image_url" and self.vendor != "Mistral":
                check_image_url(entry, dig(part, kind, "url"), '"image_url": {"url": url}')

    def blame_keys(self, entry: Entry, keys: list[object]) -> None:
        super().blame_keys(entry, keys)
        self.only_for(entry, "Mistral" if self.vendor == "Mistral" else "Groq")

    def read_call(self, entry: Entry, raw: Raw) -> StoredCall:
        if raw.get("type") == "custom" and isinstance(custom := raw.get("custom"), dict):
            entry.hold("custom")
            return self.named_call(entry, raw.get("id"), custom.get("name"), custom.get("input"))
        return super().read_call(entry, raw)

    def check_call(self, entry: Entry, call: StoredCall, raw: Raw) -> None:
        if self.vendor == "Mistral":  # which needs no type, and takes arguments as a dict too
            if call.id and not MISTRAL_ID.fullmatch(call.id):
                allowed = "exactly 9 letters and digits"
                entry.blame("call-id-invalid", problem=f"is not {allowed}", allowed=allowed)
                self.only_for(entry, "Mistral", bool(STRICT_MISTRAL.search(self.model)))
            return
        entry.is_signed |= bool(dig(raw, "extra_content", "google"))
        may_be_mistral = not self.vendor and MISTRAL_ID.fullmatch(call.id)
        if raw.get("type") != "function" and not (entry.is_garbled or may_be_mistral):
            entry.blame("call-incomplete", missing='"type", which must be "function"')
            if self.model:
                self.only_for(entry, "OpenAI")
        if len(call.id) > LONGEST_ID and (self.vendor == "OpenAI" or not self.model):
            problem, allowed = (
                f"is over {LONGEST_ID} characters long",
                f"at most {LONGEST_ID} characters",
            )
            entry.blame("call-id-invalid", problem=problem, allowed=allowed)
            self.only_for(entry, "OpenAI")
        check_json_arguments(entry, call.arguments)

    def read_result(self, entry: Entry, raw: Raw) -> StoredResult:
        content, is_old_style = raw.get("content"), raw.get("role") == "function"
        is_text = isinstance(content, str) or (is_old_style and content is None)
        is_parts = isinstance(content, list) and bool(content)
        kinds = [dig(part, "type") for part in content or ()] if is_parts else [None]
        if content is None and self.misnamed_content(raw):
            self.read_text(entry, raw)
        elif media := [kind for kind in kinds if kind in MEDIA_PARTS]:
            entry.hold(media[0])
            advice = (
                "Answer the tool call with text. Then send the image or file in a user message."
            )
            self.blame_result(entry, "content", content, "text", advice)
            part = f"a part of the type {quoted(media[0])}"
            entry.amend(cause=f"This result holds {part}, which only a user message may hold.")
        elif "document" in kinds and self.model.startswith("command-"):  # Cohere's
            entry.hold("document")
        elif not is_text and any(kind != "text" for kind in kinds):
            self.blame_result(entry, "content", content, "text", AS_TEXT)
        name = text_or_nothing(raw.get("name")) if is_old_style else ""
        return StoredResult(text_or_nothing(raw.get("tool_call_id")), name, content)

    def check_own_rules(self, entries: list[Entry]) -> None:
        if self.vendor in ("DeepSeek", "Moonshot") and self._is_thinking():
            for entry in current_turn(entries):
                if not (entry.is_signed or entry.is_explained):
                    entry.blame("thinking-dropped", what='"reasoning_content"')
                    self.only_for(entry, self.vendor)
        for entry in current_turn(entries) if SIGNING_GEMINI.match(self.model) else ():
            if not (entry.is_signed or entry.is_explained):
                advice = 'Store each tool call whole, with its "extra_content".'
                entry.blame("signature-missing", what="The first tool call", advice=advice)
                self.only_for(entry, "Gemini")  # never certain, since a gateway may add it
        for entry in entries:
            if entry.findings:
                self._suit_vendor(entry)

    def _suit_vendor(self, entry: Entry) -> None:
        if NEEDS_NO_IDS.match(self.model):
            entry.soften(lambda f: f.code == "result-id-missing" or "no usable id" in f.cause)
        if any(result.name for result in entry.results):  # the older style, which needs no call
            entry.soften(lambda f: f.code == "orphan-result")
        if self.model and not self.vendor:  # some servers give every call the same id
            entry.soften(lambda f: f.code == "call-id-duplicated")
        is_unanswered = entry.role == RESULTS and entry.is_blamed_for("reply-missing")
        if is_unanswered and self.vendor == "Mistral":
            self.only_for(entry, "Mistral", bool(STRICT_MISTRAL.search(self.model)))

    def _is_thinking(self) -> bool:
        switch = dig(self.request, "thinking", "type") or self.request.get("reasoning_effort")
        if switch is None:
            return bool(ALWAYS_THINKING.match(self.model))
        return switch not in ("disabled", "none")
