"""Finding the lists of messages in what people have: a list, a request, a log, a saved file."""

import os
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple

from goldfish.errors import UnreadableFile
from goldfish.files import storage
from goldfish.files.reading import MAX_DEPTH, too_deep
from goldfish.linting import logs, programs, unread
from goldfish.linting.detect import is_message
from goldfish.linting.objects import Flattener
from goldfish.linting.pasted import OTHER_TEXT, Found
from goldfish.linting.readers.langchain import type_of
from goldfish.linting.readers.responses import is_held_by_server
from goldfish.linting.readers.shared import dig
from goldfish.linting.rejection import Rejecter
from goldfish.linting.values import text_of, values_in
from goldfish.rules.reader import Raw
from goldfish.rules.words import kind_of

MAX_MESSAGES = 1_000_000
MOST_AT_ONCE = 8  # conversations that take turns in one log
LIST_KEYS = ("messages", "contents", "history", "input", "conversation")
BESIDE_INPUT = ("model", "previous_response_id", "instructions", "conversation", "store")
HOW = 'Give a list of messages, each like {"role": "user", "content": text}, or a request body.'

Place = tuple[Raw, Any]  # a request, and the key of its list


class Conversation(NamedTuple):
    """`request` holds the fields beside the list, and `form` is set where the source tells it.

    `number` is its place in its file. `earlier` is the one that was printed or logged before it,
    if it `is_in_series`. `rejecter` is whom an error beside it names.
    """

    messages: Any
    request: Raw
    form: str | None = None
    number: int = 1
    earlier: "Conversation | None" = None
    is_in_series: bool = False
    rejecter: Rejecter | None = None


def conversations_for(history: object, form: str | None) -> list[Conversation]:
    """From anything that `lint` takes: the data, its text, or the path of a file."""
    is_path = isinstance(history, str) and "\n" not in history and os.path.isfile(history)
    try:
        if isinstance(history, str | os.PathLike):
            source = history if isinstance(history, str) and not is_path else Path(history)
            found = conversations_in(source, form)
        else:
            places = list(_places(history)) if isinstance(history, dict) else []
            found = [_conversation(*place, form) for place in places or [_bare(history)]]
        if len(found) > 1 and not found[-1].is_in_series:
            raise UnreadableFile(
                f"It holds {len(found):,} conversations. Pass one, or use `goldfish lint`."
            )
    except UnreadableFile as error:
        raise UnreadableFile(f"The history cannot be read. {error}") from None
    return found


def conversations_in(source: str | Path | BinaryIO, form: str | None = None) -> list[Conversation]:
    """Every conversation in a text. Of prints that carry one another on, only the last is given."""
    found = values_in(text_of(source))
    each = [
        _conversation(*place, form)._replace(number=number, rejecter=found.rejecter)
        for number, place in enumerate(_places_in(found), 1)
    ]
    if found.is_printed:
        return _as_series(each)
    are_examples = all(logs.is_an_example(c.messages, c.request) for c in each)
    if are_examples or logs.is_a_batch(found.values):
        return each
    # JSON gets a report for every record, so none is left out for being carried on.
    earlier = {c.number: c.earlier for c in _as_series(each)}
    return [c._replace(earlier=earlier.get(c.number), is_in_series=True) for c in each]


def _as_series(conversations: list[Conversation]) -> list[Conversation]:
    """Link each to the one before it, and leave out those that a later one carries on."""
    by_owner: dict[object, list[Conversation]] = {}
    for conversation in conversations:
        this = conversation._replace(is_in_series=True)
        kept = by_owner.setdefault(logs.owner_of(this.request), [])
        are_lists = all(isinstance(c.messages, list) for c in [*kept[-MOST_AT_ONCE:], this])
        kept.append(_following(kept, this) if are_lists else this)
    return sorted((c for kept in by_owner.values() for c in kept), key=lambda c: c.number)


def _following(kept: list[Conversation], this: Conversation) -> Conversation:
    """Give a print the one to compare it with, and take from `kept` the one that it carries on."""
    messages = this.messages
    while kept and not kept[-1].request and _is_piece(kept[-1].messages, messages):
        kept.pop()
    for back, other in enumerate(reversed(kept[-MOST_AT_ONCE:]), 1):
        before = other.messages
        is_next = back == 1 or len(messages) > len(before)
        if before and is_next and messages[: len(before)] == before:
            del kept[-back]
            if back > 1:  # the print after it was of another list, and did not replace it
                kept[1 - back] = kept[1 - back]._replace(earlier=None)
            return this._replace(earlier=other.earlier)
    if not kept or not (before := kept[-1].messages) or is_held_by_server(this.request):
        return this
    previous = kept[-1]
    if before[2:] and any(messages[n : n + len(before) - 1] == before[1:] for n in range(3)):
        kept.pop()  # only its system prompt differs
    return this._replace(earlier=previous._replace(earlier=None))


def _is_piece(piece: list[Any], whole: list[Any]) -> bool:
    """A print of only the new calls or results, which the next print has in their place."""
    if not piece or (dig(piece[0], "role") == "user" and type(dig(piece[0], "content")) is str):
        return False
    start = whole.index(piece[0]) if piece[0] in whole else 0
    return start > 0 and whole[start : start + len(piece)] == piece


def _places_in(found: Found) -> list[Place]:
    """Each list: one or more a value, or one in all the values together."""
    values = found.values
    if any(map(programs.is_notebook, values)):
        raise programs.refusal()
    is_session = found.is_printed and len(values) > 1 and any(any(_places(v)) for v in values)
    if found.is_among_text or is_session:
        return _places_among_others(found)
    if len(values) == 1 and isinstance(items := values[0], list):
        has_records = items and all(map(_is_record, items)) and any(_places(items[0]))
        if not (has_records or _is_batch(items)):
            return [_bare(items)]
        values = items
    if any(map(is_message, values)) and not any(isinstance(value, list) for value in values):
        return [_bare(values)]
    each = [[_bare(value)] if isinstance(value, list) else _places(value) for value in values]
    if places := [place for places in each for place in places] or _one_by_one(values):
        return places
    if isinstance(values[0], dict):
        unread.check_request(values[0])
        raise UnreadableFile(f'It has no "messages", nor any in a format that lint knows. {HOW}')
    raise UnreadableFile(f"It holds {kind_of(values[0])}, which is not a conversation. {HOW}")


def _places_among_others(found: Found) -> list[Place]:
    places = [place for value in found.values for place in _places(value, is_sure=False)]
    has_no_list = not (places or found.is_cut or _one_by_one(found.values))
    if has_no_list and programs.has_code(found.text):
        raise programs.refusal()
    if found.failure and (found.is_cut or not places):
        raise found.failure
    asked = [(request, key) for request, key in places if not _is_output(request[key])]
    if whole := asked or _one_by_one(found.values) or (places if len(places) == 1 else []):
        return whole
    raise UnreadableFile(
        "No whole list of messages was found in its text. Add print(messages) to the program, or "
        "save the list with json.dump()."
    )


def _one_by_one(values: list[Any]) -> list[Place]:
    """Messages that were logged singly. After other text, the first again starts a new print."""
    lists: list[list[Any]] = []
    for before, value in pairwise([OTHER_TEXT, *values]):
        inside = value.values() if value and _is_record(value) else [value]
        for message in (item for item in inside if isinstance(item, dict) and is_message(item)):
            if not lists or (before is OTHER_TEXT and message == lists[0][0]):
                lists.append([])
            lists[-1].append(message)
    return [*map(_bare, lists)] if sum(map(len, lists)) > 1 else []


def _bare(messages: Any) -> Place:
    return {"": messages}, ""


def _is_batch(items: list[Any]) -> bool:
    """LangChain's callbacks get a list of conversations. Elsewhere such nesting is a slip."""
    return bool(items) and all(isinstance(i, list) and i and type_of(i[0]) for i in items)


def _places(value: Any, is_sure: bool = True, depth: int = 1) -> Iterator[Place]:
    """The lists of messages at any depth. If `is_sure`, a usual key counts whatever it holds."""
    if depth > MAX_DEPTH:
        raise too_deep()
    if isinstance(value, bytes):  # a body, as an HTTP client logs it
        value = value.decode(errors="replace")
    if isinstance(value, str) and "role" in value and "[" in value:  # a log, with the list as text
        for inner in values_in(value).values:
            yield from _places(inner, False, depth + MAX_DEPTH // 4)
    elif _is_list(value):
        yield _bare(value)
    elif isinstance(value, list):
        for item in value:
            yield from _places(item, False, depth + 1)
    elif _is_record(value):
        usual = [key for key in LIST_KEYS if key in value]
        keys = [key for key in usual if _is_list(value[key]) or _is_shorthand(value, key)]
        if keys:
            yield value, keys[0]
            return
        is_found = False
        for key, item in value.items():
            if key not in ("output", "tools", "system"):
                for place in [(value, key)] if _is_list(item) else _places(item, False, depth + 1):
                    is_found = True
                    yield place
        if is_sure and not is_found and "model" in value and _needs_no_input(value):
            yield value | {"input": []}, "input"
        elif is_sure and not is_found and usual and usual[0] != "input":
            yield value, usual[0]


def _is_record(value: Any) -> bool:
    """A dict that may hold a list of messages, and is not itself a message."""
    return isinstance(value, dict) and (not is_message(value) or _is_list(value.get("messages")))


def _is_list(value: Any) -> bool:
    return isinstance(value, list | tuple) and any(
        is_message(item) or unread.name_of(item) or hasattr(item, "role") or hasattr(item, "type")
        for item in value
    )


def _is_shorthand(request: Raw, key: str) -> bool:
    """Gemini and Responses take one question in place of a list, and any of them an empty one."""
    is_request = not request.keys().isdisjoint(BESIDE_INPUT)
    return (key == "contents" and isinstance(request[key], str | dict)) or (
        is_request and (request[key] == [] or (key == "input" and isinstance(request[key], str)))
    )


def _needs_no_input(request: Raw) -> bool:
    """A request to Responses may go on from what the server holds."""
    is_held = is_held_by_server(request) or bool(dig(request, "prompt", "id"))
    return is_held and request.keys().isdisjoint(("input", "messages"))


def _is_output(messages: Any) -> bool:
    """A print of what a model or tool returned, among the prints of what was sent."""
    return isinstance(messages, list) and all(
        dig(item, "role") in ("assistant", "model", "tool")
        or dig(item, "type") in ("ai", "tool", "reasoning", "function_call")
        for item in messages
    )


def _conversation(holder: Raw, key: Any, named_form: str | None) -> Conversation:
    messages, request = holder[key], holder if key != "" else {}
    if isinstance(messages, list | tuple) and len(messages) > MAX_MESSAGES:
        raise UnreadableFile(
            f"It is over the limit of {MAX_MESSAGES:,} messages. Split it, and lint each part."
        )
    flattener = Flattener()
    messages = flattener.plain(messages)
    form = flattener.sdks.pop() if len(flattener.sdks) == 1 else None
    unread.check_request(request)
    if key == "contents":
        form, messages = "gemini", _spelt_out(messages)
    elif key == "input" and not request.keys().isdisjoint(BESIDE_INPUT):
        form = "responses"
        messages = [{"role": "user", "content": messages}] if type(messages) is str else messages
    elif request.get("format") == storage.FORMAT:
        storage.check_version(request)
        form = "neutral"
    if isinstance(messages, list):
        _refuse_unread(messages, is_forced=bool(named_form or form))
    return Conversation(messages, request, form)


def _spelt_out(contents: Any) -> Any:
    """Gemini's SDK also takes one message, or the text or parts of one."""
    items = [contents] if isinstance(contents, str | dict) else contents
    if isinstance(items, list) and items and not any(map(is_message, items)):
        parts = [{"text": item} if isinstance(item, str) else item for item in items]
        return [{"role": "user", "parts": parts}]
    if isinstance(items, list):
        return [{"role": "user", "parts": [{"text": i}]} if type(i) is str else i for i in items]
    return items


def _refuse_unread(messages: list[Any], is_forced: bool) -> None:
    if name := next(filter(None, map(unread.name_of, messages)), ""):
        raise unread.refusal(name)
    if not is_forced and (name := unread.name_of_list(messages)):
        raise unread.refusal(name)
    has_dicts = any(isinstance(message, dict) for message in messages)
    if has_dicts and not is_forced and not any(map(is_message, messages)):
        raise UnreadableFile(f"Its items are in no format that lint knows. {HOW}")
