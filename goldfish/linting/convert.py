"""From the entries that a reader makes of a provider's list to the course's own shape."""

import json
from collections.abc import Iterator
from itertools import count
from typing import Any

from goldfish.errors import InvalidMessages
from goldfish.linting.conversations import conversations_for
from goldfish.linting.detect import fitting_formats
from goldfish.linting.judge import check_format
from goldfish.linting.opaque import keep_opaque, keep_outline, sign_thinking
from goldfish.linting.readers import lend_ids, reader_for
from goldfish.linting.system_prompt import NOT_TEXT, prompts_beside, texts_in
from goldfish.messages.shape import Message, Messages, snapshot
from goldfish.providers import PROVIDERS
from goldfish.providers.calls import read_call
from goldfish.providers.prompt_field import USUAL_FIELDS, InConfig
from goldfish.rules.check import check_list
from goldfish.rules.entry import ASSISTANT, RESULTS, SYSTEM, USER, Entry, StoredResult
from goldfish.rules.reader import Raw
from goldfish.rules.words import quoted
from goldfish.support.text import join_parts

LEAD = "The list was not converted."
# The shape has no such fault, or `to_provider` mends it.
MENDED = (
    *("calls-empty", "call-id-invalid", "call-id-reused", "empty-reply", "results-split"),
    *("signature-missing", "starts-with-call", "system-in-list", "text-with-results"),
    "thinking-dropped",
)
UNTRANSLATABLE = ("bad-part", "orphan-result", "result-wrong-type")  # even as warnings
ERROR_MARK = "Error: "  # how `to_provider` flags a result, in a format that has no flag
SYSTEM_APART = ("anthropic", "gemini", "converse")
WITH_FLAGS = (*SYSTEM_APART, "langchain")


def convert(fields: object, form: str | None) -> Messages:
    check_format(form)
    conversations = conversations_for(fields, form)
    if len(conversations) > 1:
        raise _refusal(None, f"It holds {len(conversations):,} conversations. Pass one.")
    wire, request, own_form, *_ = conversations[0]
    form = form or own_form or _likeliest(wire, request)
    reader = reader_for(form, request)
    for finding in check_list(wire, reader):
        is_parted = finding.code == "message-between" and not reader.merges_replies
        is_error = finding.severity == "error" and finding.code not in MENDED
        if is_error or is_parted or finding.code in UNTRANSLATABLE:
            raise _refusal(finding.index, finding.message, finding.code)
    if form == "neutral":
        return list(snapshot(wire))
    entries = reader.read_all(wire)
    for entry in entries:
        _check_it_fits(entry)
    used = {call.id for entry in entries for call in entry.calls}
    lend_ids(entries, (id for n in count(1) if (id := f"call_{n}") not in used))
    messages = _system_prompt(request, form)
    for group in _groups(entries):
        for message in _messages(group):
            sources = [wire[entry.index] for entry in group]
            keep_opaque(form, message, sources)
            if form == "ollama":
                _keep_images(message, sources)
            messages.append(message)
    if form == "anthropic":
        sign_thinking(messages, request.get("tools") or [])
    return messages


def _likeliest(wire: Any, request: Raw) -> str:
    """Plain text is the same in every format, but the neutral one has no fields beside the list."""
    forms = fitting_formats(wire, request)
    return next((form for form in forms if form != "neutral"), forms[0]) if request else forms[0]


def _refusal(index: int | None, reason: str, code: str = "cannot-hold") -> InvalidMessages:
    place = "" if index is None else f" The cause is messages[{index}]."
    return InvalidMessages(f"{LEAD}{place} {reason}", index, code)


def _check_it_fits(entry: Entry) -> None:
    if entry.holds == "function_call_output":
        reason = "It answers a tool call that is not in this list. Convert the whole history."
        raise _refusal(entry.index, reason)
    is_ollamas_picture = entry.form == "ollama" and entry.holds == "image"
    if entry.holds and not is_ollamas_picture:
        raise _refusal(
            entry.index,
            f"It holds {quoted(entry.holds)}, and the course's shape has room only for text, "
            "function calls, their results and Ollama's images. Put text in its place, or "
            "leave it out.",
        )
    if entry.role == SYSTEM and entry.index and entry.form in SYSTEM_APART:
        reason = "It is a later system message, which to_provider would move to the start."
        raise _refusal(entry.index, f"{reason} Move it yourself, or make it a user message.")
    if any(result.interim for result in entry.results):
        reason = "Its tool call is still running. Keep only that tool call's last result."
        raise _refusal(entry.index, reason)
    for finding in entry.findings:  # which `lint` may give only as warnings
        if entry.is_garbled or (finding.code == "extra-key" and entry.form != "openai"):
            raise _refusal(entry.index, finding.message, finding.code)


def _system_prompt(request: Raw, form: str) -> Messages:
    """The prompt beside the list as a message, which notes any unusual field that it was in."""
    prompts = prompts_beside(request)
    if not prompts:
        return []
    prompt = prompts[0]
    if other := next((other for other in prompts if other.texts != prompt.texts), None):
        fields = f"{quoted(prompt.field)} and {quoted(other.field)}"
        raise _refusal(None, f"It has two different system prompts, in {fields}. Keep one.")
    texts = _only_text(prompt.texts, None, "Its system prompt")
    message: Message = {"role": SYSTEM, "content": join_parts(texts)}
    is_usual = prompt.field == USUAL_FIELDS.get(form) and len(texts) == 1
    if prompt.config is not None:
        message["opaque"] = InConfig(provider=form, field=prompt.field)
        message["opaque"].config = prompt.config
    elif form in PROVIDERS and not is_usual:
        message["opaque"] = {"provider": form, "field": prompt.field}
    keep_outline(form, message, texts)
    return [message]


def _only_text(texts: list[str | None], index: int | None, holder: str) -> list[str]:
    if NOT_TEXT in texts:
        reason = f"{holder} holds something that is not text. Put text in its place."
        raise _refusal(index, reason)
    return [text for text in texts if text]


def _groups(entries: list[Entry]) -> Iterator[list[Entry]]:
    """The entries that make one message: the results of a reply, or a reply stored in pieces."""
    group: list[Entry] = []
    for entry in entries:
        if group and not _belongs_with(group[-1], entry):
            yield group
            group = []
        group.append(entry)
    if group:
        yield group


def _belongs_with(last: Entry, entry: Entry) -> bool:
    if last.role == entry.role == ASSISTANT:
        return bool(last.calls) or (last.has_more and (entry.form == "responses" or not last.text))
    return last.role == entry.role == RESULTS


def _messages(group: list[Entry]) -> Iterator[Message]:
    role, text = group[0].role, join_parts(entry.text for entry in group)
    if role == RESULTS:
        results = [_result(result, entry) for entry in group for result in entry.results]
        yield {"role": RESULTS, "results": results}
        if text:
            yield {"role": USER, "content": text}
        return
    calls = [
        read_call({"id": call.id}, {"name": call.name}, call.arguments)
        for entry in group
        for call in entry.calls
    ]
    yield {"role": role, "content": text, **({"tool_calls": calls} if calls else {})}


def _keep_images(message: Message, sources: list[Raw]) -> None:
    """Ollama's pictures have a key in the shape. It has a message of its own for each result."""
    holders = message["results"] if message["role"] == RESULTS else [message] * len(sources)
    for holder, raw in zip(holders, sources, strict=True):
        if images := raw.get("images"):
            holder.setdefault("images", []).extend(images if type(images) is list else [images])


def _result(result: StoredResult, entry: Entry) -> Message:
    form = entry.form
    content: Any = result.content
    is_error, opaque = result.is_error, {}
    if form == "gemini" and not isinstance(content, str):
        said = content.get("error" if is_error else "output") if len(content) == 1 else None
        if not isinstance(said, str):
            said = json.dumps(content, ensure_ascii=False, default=str)
            opaque = {"opaque": {"provider": form, "is_json": True}}
        content = said
    texts = _only_text(texts_in(content), entry.index, "A result")
    text = join_parts(texts)
    if form not in WITH_FLAGS and text.startswith(ERROR_MARK):
        text, is_error = text.removeprefix(ERROR_MARK), True
    converted = {"id": result.id, "content": text, "is_error": is_error, **opaque}
    keep_outline(form, converted, texts)
    return converted
