"""OpenAI's Responses: one flat list of items, in which a reply is several.

Nothing is stored at OpenAI, so a model's reasoning travels in the list. The first call of a reply
holds its `layout`: the reply's items in order, with only a place noted for each text and call.
The ids of texts and calls are not kept, since they name items in a store that is not used. Only
`from_provider` keeps them, as a stored reasoning item is refused without the id of what it led to.
A reply with no calls keeps only the `phase` of each text, and keeps that in its text.
"""

import re
from collections import deque
from collections.abc import Generator, Sequence
from typing import Any

from goldfish.messages.reply import Finish, Reply
from goldfish.messages.shape import Message, Messages, text_with_data
from goldfish.providers.base import Json, Request, without_none
from goldfish.providers.calls import (
    arguments_text,
    fitting_id,
    holder,
    opaque_data,
    opaque_keys,
    read_call,
    rename_reused_ids,
)
from goldfish.providers.openai import OpenAIAdapter, read_usage
from goldfish.providers.parts import text_parts, typed_content
from goldfish.providers.reading import ReportedFailure, optional, paragraphs, required
from goldfish.providers.remedies import Remedy
from goldfish.providers.results import results_in_call_order, text_with_error_flag
from goldfish.providers.tidy import tidy

ALLOWED_ID = re.compile(r".{1,64}")
CALL = "function_call"
ENDINGS = ("response.completed", "response.incomplete", "response.failed")
NO_REASONING = r"(?i)encrypted content is not supported|\binclude\b"
UNFINISHED = ("failed", "cancelled", "queued", "in_progress")
TEXT_DELTAS = ("response.output_text.delta", "response.refusal.delta")
TEXT_KEYS = {"output_text": "text", "refusal": "refusal"}


def to_provider(messages: Messages) -> Json:
    messages, items = tidy(messages), []
    rename_reused_ids(messages)  # a result is matched with its call over the whole list
    for index, message in enumerate(messages):
        if message["role"] == "tool_results":
            items += [_result(result) for _, result in results_in_call_order(messages, index)]
        elif message["role"] == "assistant" and (message["tool_calls"] or "opaque" in message):
            items += _reply(message)
        else:
            content = typed_content(message, "responses", "input_text")
            said = {"role": message["role"], "content": content}
            items.append(said | opaque_keys(message, "responses"))
    return {"input": items}


def _reply(message: Message) -> list[Json]:
    parts, calls = deque(map(str, text_parts(message, "responses"))), message["tool_calls"]
    items, waiting = [], iter(calls)
    for place in _fitting_layout("".join(parts), calls, holder(message)):
        if place["type"] == "message":
            texts = _take(parts, place["length"])
            if texts or "id" in place:
                items.append(_said(texts or [""], place))
        else:
            items.append(_call(next(waiting)) | place if place["type"] == CALL else place)
    return items


def _take(parts: deque[str], length: int) -> list[str]:
    """Remove the first `length` characters from `parts`, and return them, still in their parts."""
    taken = []
    while length > 0:
        part = parts.popleft()
        if len(part) > length:
            parts.appendleft(part[length:])
        taken.append(part[:length])
        length -= len(part)
    return taken


def _said(texts: list[str], place: Json) -> Json:
    said = without_none(role="assistant", content=texts[0], phase=place.get("phase"))
    if "id" not in place and len(texts) == 1:
        return said
    content = [{"type": "output_text", "text": text, "annotations": []} for text in texts]
    whole = without_none(type="message", id=place.get("id"), status="completed", content=content)
    return said | whole


def _fitting_layout(text: str, calls: Sequence[Json], keeper: Json) -> list[Json]:
    """The reply's own layout. Once an edit has outdated it: its reasoning, the text, the calls."""
    held = opaque_data(keeper, "responses").get("layout")
    layout = [p for p in held if isinstance(p, dict) and "type" in p] if type(held) is list else []
    lengths: list[Any] = [place.get("length") for place in layout if place["type"] == "message"]
    text_fits = all(type(n) is int and n >= 0 for n in lengths) and sum(lengths) == len(text)
    if text_fits and sum(place["type"] == CALL for place in layout) == len(calls):
        return layout
    reasoning = [place for place in layout if place["type"] not in ("message", CALL)]
    phases = [place["phase"] for place in layout if place.get("phase")]
    last_phase = phases[-1] if phases else None
    said = [without_none(type="message", length=len(text), phase=last_phase)] if text else []
    return reasoning + said + [{"type": CALL}] * len(calls)


def _call(call: Json) -> Json:
    return {
        "type": CALL,
        "call_id": fitting_id(call["id"], ALLOWED_ID),
        "name": call["name"],
        "arguments": arguments_text(call, "responses"),
    }


def _result(result: Json) -> Json:
    flagged = result | {"content": text_with_error_flag(result)}
    return {
        "type": "function_call_output",
        "call_id": fitting_id(result["id"], ALLOWED_ID),
        "output": typed_content(flagged, "responses", "input_text"),
    }


def _without_asking_for_reasoning(body: Json) -> Json:
    """A model that does not reason may reject being asked for its reasoning."""
    return {key: value for key, value in body.items() if key != "include"}


class Adapter(OpenAIAdapter):
    provider = "responses"
    known_remedies = (Remedy(NO_REASONING, _without_asking_for_reasoning),)

    def body(self, request: Request) -> Json:
        # Left unsaid, `strict` would make the model fill in every optional parameter.
        tools = [{"type": "function", **tool, "strict": False} for tool in request.tools]
        return to_provider(request.messages) | without_none(
            model=self.model,
            store=False,
            tools=tools or None,
            reasoning={"summary": "auto"} if self.think else None,
            max_output_tokens=request.max_tokens,
            temperature=request.temperature,
        )

    def create(self, body: Json) -> Any:
        asking = body | {"include": ["reasoning.encrypted_content"]}
        return self.remedies.send(self.client.responses.create, asking)

    def fetch_stream(self, body: Json) -> Generator[str, None, Json | None]:
        items, text, answer = [], "", None
        with self.create(body | {"stream": True}) as events:
            for event in (event.to_dict(warnings=False) for event in events):
                kind = optional(event, "type", str)
                if kind in TEXT_DELTAS and (piece := optional(event, "delta", str)):
                    text += piece
                    yield piece
                elif kind == "response.output_item.done":
                    items.append(required(event, "item", dict))
                elif kind in ENDINGS:
                    answer = required(event, "response", dict)
                elif kind == "error":
                    raise ReportedFailure(event)
        if answer is None:
            return None
        # Servers differ in which of the two lists is whole, and in whether either has the text.
        items = max(items, optional(answer, "output", list), key=len)
        if text and not any(map(_parts, items)):
            said = {"type": "message", "content": [{"type": "output_text", "text": text}]}
            items.insert(sum(item["type"] == "reasoning" for item in items[:1]), said)
        return answer | {"output": items}

    def read(self, answer: Json, body: Json) -> Reply:
        if answer.get("error") or answer.get("status") in UNFINISHED:
            raise ReportedFailure(answer.get("error") or {"message": f"status {answer['status']}"})
        items = required(answer, "output", list)
        text = "".join(map(_text, items))
        calls = [
            read_call({"id": item.get("call_id")}, item, item.get("arguments"))
            for item in items
            if item["type"] == CALL
        ]
        if calls and (layout := _layout(items)) != _fitting_layout(text, calls, {}):
            calls[0]["opaque"] = {"provider": "responses", "layout": layout}
        elif not calls and text and any(item.get("phase") for item in items):
            layout = [place for place in _layout(items) if place["type"] == "message"]
            text = text_with_data(text, {"provider": "responses", "layout": layout})
        usage = read_usage(answer, "input_tokens", "output_tokens")
        return Reply(text, calls, usage, _finish(answer, items), thinking=_thinking(items))


def _parts(item: Json) -> list[Json]:
    parts = optional(item, "content", list) if required(item, "type", str) == "message" else []
    return [part for part in parts if required(part, "type", str) in TEXT_KEYS]


def _text(item: Json) -> str:
    return "".join(required(part, TEXT_KEYS[part["type"]], str) for part in _parts(item))


def _thinking(items: list[Json]) -> str:
    """The reasoning itself where the server shows it, and otherwise its summary."""
    reasonings = [item for item in items if item["type"] == "reasoning"]
    shown = [optional(r, "content", list) or optional(r, "summary", list) for r in reasonings]
    return paragraphs([optional(part, "text", str) for parts in shown for part in parts])


def _layout(items: list[Json]) -> list[Json]:
    layout = []
    for item in items:
        if item["type"] != "message":
            layout.append({"type": CALL} if item["type"] == CALL else item)
        elif text := _text(item):
            layout.append(without_none(type="message", length=len(text), phase=item.get("phase")))
    while layout[-1]["type"] == "reasoning":  # cut short: it is rejected without what it led to
        layout.pop()
    return layout


def _finish(answer: Json, items: list[Json]) -> Finish:
    reason = optional(optional(answer, "incomplete_details", dict), "reason", str)
    if reason == "content_filter" or any(p["type"] == "refusal" for i in items for p in _parts(i)):
        return "refusal"
    return "length" if reason or answer.get("status") == "incomplete" else "stop"
