"""What a provider needs back besides text and calls, put where `to_provider` looks for it."""

from base64 import urlsafe_b64encode
from collections.abc import Sequence
from typing import Any

from goldfish.linting.readers.gemini import CALL, SIGNATURE, field, parts_of
from goldfish.messages.shape import Message, Messages
from goldfish.providers import PROVIDERS, anthropic
from goldfish.providers.base import without_none
from goldfish.providers.calls import holder
from goldfish.providers.gemini import NO_SIGNATURE
from goldfish.providers.parts import CALL as A_CALL
from goldfish.providers.parts import outline_of
from goldfish.providers.thinking import THINKING, Fingerprint, keep_thinking, laid_out
from goldfish.providers.tidy import dialogue, tidy
from goldfish.rules.entry import ASSISTANT, RESULTS
from goldfish.rules.reader import Raw

TRANSLATED = (
    *("role", "content", "tool_calls", "function_call", "tool_call_id"),
    *("id", "type", "function", "index"),
)


def keep_opaque(form: str, message: Message, sources: list[Raw]) -> None:
    """`sources` are the provider's messages or items from which `message` was made."""
    if form not in PROVIDERS:
        return
    if message["role"] == RESULTS:
        if form == "openai":  # which has a message for each
            for result, raw in zip(message["results"], sources, strict=True):
                _keep(result, form, keys=_other_keys(raw) if raw["role"] == "tool" else {})
        return
    keep_outline(form, message, [piece for raw in sources for piece in _pieces(form, raw)])
    for call in message.get("tool_calls", ()):
        _keep(call, form, was_sent_broken="invalid_arguments" in call)
    if form == "openai":
        _keep_keys(form, message, sources)
    elif form == "ollama":
        if thinking := "".join(str(raw.get("thinking") or "") for raw in sources):
            message["thinking"] = thinking
    elif message["role"] != ASSISTANT:
        if form == "responses" and sources[0]["role"] == "developer":
            _keep(message, form, keys={"role": "developer"})
    elif form == "gemini":
        _keep_signatures(message, [part for raw in sources for part in parts_of(raw) or ()])
    elif form == "responses":
        _keep_layout(message, sources)
    elif form == "anthropic":
        blocks = [block for raw in sources for block in _blocks(raw["content"])]
        if any(block["type"] in THINKING for block in blocks):
            message["blocks"] = blocks  # until `sign_thinking`, which needs the whole list


def _keep(item: Raw, form: str, **data: Any) -> None:
    if any(data.values()):
        item.setdefault("opaque", {}).update(provider=form, **data)


def keep_outline(form: str, item: Raw, pieces: Sequence[str | None]) -> None:
    """Note the parts that were joined to make the content of a message or a result."""
    if form in PROVIDERS:
        _keep(item, form, outline=outline_of(pieces))


def _pieces(form: str, raw: Raw) -> list[str | None]:
    """The texts and calls in one of the provider's messages, in their order."""
    pieces: list[str | None] = []
    for part in (parts_of(raw) if form == "gemini" else _blocks(raw.get("content"))) or ():
        if part.get("type") == "tool_use" or field(part, CALL) is not None:
            pieces.append(A_CALL)
        elif part.get("text") and not part.get("thought"):
            pieces.append(part["text"])
    return pieces


def _keep_keys(form: str, message: Message, sources: list[Raw]) -> None:
    keys = {key: value for raw in sources for key, value in _other_keys(raw).items()}
    if sources[0]["role"] == "developer":
        keys["role"] = "developer"
    _keep(message, form, keys=keys)
    raw_calls = [call for raw in sources for call in raw.get("tool_calls") or ()]
    for call, raw_call in zip(message.get("tool_calls", ()), raw_calls, strict=False):
        _keep(call, form, keys=_other_keys(raw_call))


def _other_keys(raw: Raw) -> Raw:
    return {k: v for k, v in raw.items() if k not in TRANSLATED and v is not None and v != []}


def _keep_signatures(message: Message, parts: list[Raw]) -> None:
    calling = [part for part in parts if field(part, CALL) is not None]
    for call, part in zip(message.get("tool_calls", ()), calling, strict=True):
        if _signature(part) != NO_SIGNATURE:
            _keep(call, "gemini", thought_signature=_signature(part))
    said = [
        without_none(
            text=p.get("text"), thought=p.get("thought") or None, thought_signature=_signature(p)
        )
        for p in parts
        if field(p, CALL) is None
    ]
    if any(part.keys() - {"text"} for part in said):
        _keep(message, "gemini", parts=said)


def _signature(part: Raw) -> Any:
    signature = field(part, SIGNATURE)  # the SDK's objects hold it decoded
    return urlsafe_b64encode(signature).decode() if isinstance(signature, bytes) else signature


def _keep_layout(message: Message, items: list[Raw]) -> None:
    layout = []
    for item in items:
        kind = item.get("type") or "message"
        place = without_none(type=kind, id=item.get("id"), phase=item.get("phase"))
        if kind == "message":
            place["length"] = sum(len(part["text"]) for part in _blocks(item["content"]))
        layout.append(item if kind == "reasoning" else place)
    is_usual = all(place["type"] == "function_call" for place in layout[1:])
    if not is_usual or layout[0]["type"] == "reasoning" or "phase" in layout[0]:
        _keep(holder(message), "responses", layout=layout)


def _blocks(content: Any) -> list[Raw]:
    return content if isinstance(content, list) else [{"type": "text", "text": content}]


def sign_thinking(messages: Messages, tools: list[Raw]) -> None:
    """Note for each of Anthropic's thinking blocks the history that it is valid for."""
    held = [message.pop("blocks", None) for message in messages]
    if not any(held):
        return
    body = anthropic.to_provider(messages)
    history, wire = Fingerprint(body.get("system", "")), iter(body["messages"])
    for message, copy, blocks in zip(messages, tidy(messages), held, strict=True):
        if not dialogue([copy]):
            continue
        sent = next(wire)
        if opaque := keep_thinking(blocks or [], sent, {"messages": [], "tools": tools}):
            layout = opaque["layout"]
            signed = opaque | {"history": history.with_ending(sent, layout)}
            holder(message).setdefault("opaque", {}).update(signed)
            sent["content"] = laid_out(layout, message, sent["content"])
        history.add(sent)
