"""What several formats have in common."""

import json
import re
from collections.abc import Mapping
from typing import Any, ClassVar

from goldfish.rules.entry import ASSISTANT, RESULTS, USER, Entry, StoredCall, StoredResult
from goldfish.rules.finding import PROVIDERS
from goldfish.rules.reader import Raw, Reader
from goldfish.rules.words import kind_of, quoted, text_or_nothing
from goldfish.support.text import join_parts

TEXT_OR_PARTS = "a string or a list of parts"
OPENAI_MODELS = r"(ft:)?(gpt-(?!oss)|chatgpt|o\d|codex|computer-use)"
# What a format's own provider rejects, another server that speaks the format may well accept.
VARYING = frozenset(
    {"arguments-wrong-type", "bad-part", "call-id-reused", "empty-message", "empty-reply"}
    | {"extra-key", "result-wrong-type", "signature-missing", "system-in-list"}
    | {"text-with-results", "thinking-dropped", "thinking-stranded"}
)


class WireReader(Reader):
    """A provider's format. `vendor` is who will get the request, and is empty if not known.

    The request's model tells, or else the `vendor` given. With neither, naming the format means its
    own provider.
    """

    vendors: ClassVar[Mapping[str, str]] = {}  # how the names of each one's own models begin
    text_types: tuple[str, ...] = ("text",)

    def __init__(
        self, request: Raw | None = None, *, is_named: bool = False, vendor: str = ""
    ) -> None:
        self.request = request or {}  # the fields beside the list, where there are any
        self.model = text_or_nothing(self.request.get("model") or self.request.get("modelId"))
        known = (name for name, start in self.vendors.items() if re.match(start, self.model[:200]))
        self.vendor = next(known, vendor)
        if is_named and not (self.model or self.vendor):
            self.vendor = PROVIDERS.get(self.form, "")

    def only_for(self, entry: Entry, vendor: str, is_certain: bool = True) -> None:
        """Make the latest finding an error if the request goes to `vendor`, and else a warning."""
        is_error = is_certain and self.vendor == vendor
        entry.amend(severity="error" if is_error else "warning", rejected_by=(vendor,))

    def check_whole(self, entries: list[Entry]) -> None:
        self.check_own_rules(entries)
        if self.vendors and self.model:
            for entry in entries:
                entry.soften(lambda f: f.code in VARYING and self.vendor not in f.rejected_by)

    def check_own_rules(self, entries: list[Entry]) -> None:
        """Apply the rules about order that only this format has."""

    def typed_parts(self, entry: Entry, content: list[object]) -> list[Raw]:
        """The well-formed parts. Their text goes to the entry, and any other part is blamed."""
        parts, texts = [], []
        for part in content:
            if not isinstance(part, dict):
                problem = f"is {kind_of(part)}, where a dict is needed"
            elif not isinstance(kind := part.get("type"), str):
                problem = 'has no "type"'
            elif kind in self.text_types and not isinstance(part.get("text"), str):
                problem = f'is a text part whose "text" is {kind_of(part.get("text"))}'
            else:
                parts.append(part)
                texts.append(part["text"] if kind in self.text_types else "")
                continue
            blame_part(entry, problem, self.text_advice())
            entry.has_more = True
        entry.text = join_parts(texts)
        return parts

    def text_advice(self) -> str:
        part = f'{{"type": "{self.text_types[0]}", "text": text}}'
        return f"Write text as {part}, or make the whole content one string."

    def read_parts(self, entry: Entry, raw: Raw, calls: list[Raw], results: list[Raw]) -> None:
        """For a format in which calls and results are parts of an ordinary message."""
        if calls and results:
            problem = "is a tool result, in the same message as the tool calls"
            blame_part(entry, problem, self.storing_results)
            entry.is_garbled = True
        elif calls:
            if entry.role != ASSISTANT and raw.get("role"):
                self.recast(entry, raw, ASSISTANT)
            entry.role = ASSISTANT
            self.read_calls(entry, calls)
        elif results:
            if entry.role != USER:
                self.recast(entry, raw, RESULTS)
            entry.role = RESULTS
            entry.results = [self.read_result(entry, result) for result in results]
        elif entry.role == RESULTS:
            entry.is_garbled = True

    def read_result(self, entry: Entry, raw: Raw) -> StoredResult:
        raise NotImplementedError


def blame_part(entry: Entry, problem: str, advice: str) -> None:
    entry.blame_once("bad-part", problem=problem, advice=advice)


def blame_type(entry: Entry, kind: str, why: str, advice: str) -> None:
    blame_part(entry, f"has the type {quoted(kind)}, which {why}", advice)


def hold_origin(entry: Entry, call: Raw) -> None:
    """A call may belong to a set of tools, or come from code that the server runs."""
    for key in ("toolset_name", "namespace", "caller"):
        if call.get(key) and dig(call, key, "type") != "direct":
            entry.hold(key)


def check_base64(entry: Entry, data: object) -> None:
    if isinstance(data, str) and data.startswith("data:"):
        problem = 'is an image or file whose base64 still has the "data:" prefix of a URL'
        blame_part(entry, problem, "Give only the base64, which is what follows the comma.")


def check_image_url(entry: Entry, url: object, example: str) -> None:
    if not (isinstance(url, str) and re.match(r"[a-zA-Z][\w+.-]{1,20}:", url)):
        found = "text that is not a URL" if isinstance(url, str) else kind_of(url)
        advice = f'Write {example}. For base64, the URL is "data:image/png;base64," + data.'
        blame_part(entry, f"is an image with {found} where its URL should be", advice)


def check_json_arguments(entry: Entry, arguments: object) -> None:
    wanted = "a string that holds a JSON object"
    if not isinstance(arguments, str):
        found, advice = kind_of(arguments), "Turn them back into text with json.dumps()."
        return entry.blame_once("arguments-wrong-type", found=found, wanted=wanted, advice=advice)
    try:
        parsed = json.loads(arguments)
    except (ValueError, RecursionError) as error:
        problem = error.msg if isinstance(error, json.JSONDecodeError) else "too large"
        return entry.blame_once("arguments-invalid-json", problem=problem)
    if not isinstance(parsed, dict):
        found = f"the JSON of {kind_of(parsed)}"
        advice = "Store the text as it came, without passing it to json.dumps() again."
        entry.blame("arguments-wrong-type", found=found, wanted=wanted, advice=advice)
        entry.amend(severity="warning", rejected_by=("some OpenAI-compatible servers",))


def dig(value: Any, *keys: str) -> Any:
    """`value[key][key]...`, or None where the data has another shape."""
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value


class ChatReader(WireReader):
    """OpenAI's format and Ollama's: a message for each result, and calls inside "function"."""

    results_share_a_message = False
    storing_calls = (
        'Append the whole assistant message, with its "tool_calls", and not just the text.'
    )

    def read_body(self, entry: Entry, raw: Raw) -> None:
        calls = raw.get("tool_calls")
        if entry.role != RESULTS and (raw.get("tool_call_id") or raw.get("tool_name")):
            self.recast(entry, raw, RESULTS)
        elif entry.role not in (ASSISTANT, RESULTS) and calls:
            self.recast(entry, raw, ASSISTANT)
        if entry.role == RESULTS:
            entry.results = [self.read_result(entry, raw)]
            return
        if calls is not None:
            self.read_calls(entry, calls)
        self.read_content(entry, raw)

    def read_call(self, entry: Entry, raw: Raw) -> StoredCall:
        function = raw.get("function")
        if not isinstance(function, dict):
            entry.blame_once("call-incomplete", missing='"function", with its name and arguments')
            entry.is_garbled = True
            return StoredCall("", "", None)
        name, arguments = function.get("name"), function.get("arguments")
        call = self.named_call(entry, raw.get("id"), name, arguments)
        self.check_call(entry, call, raw)
        return call

    def check_call(self, entry: Entry, call: StoredCall, raw: Raw) -> None:
        raise NotImplementedError

    def read_content(self, entry: Entry, raw: Raw) -> None:
        raise NotImplementedError
