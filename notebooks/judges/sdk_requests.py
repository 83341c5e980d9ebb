"""A scripted server behind a vendor's real package, and what is wrong with the requests it got."""

import json
from collections.abc import Iterator
from contextlib import suppress
from copy import deepcopy
from dataclasses import dataclass
from functools import cache
from importlib import import_module
from itertools import count, groupby, zip_longest
from operator import attrgetter
from typing import Any

from checker.behaviour import Behaviour, Case, Toolbox
from checker.diagnose.first_difference import way_to_first_difference
from checker.draw import Draw
from checker.expect import user
from checker.verdict import Wrong, brief
from goldfish import Reply
from goldfish.client.tools import tool_schemas
from goldfish.providers.base import Json
from goldfish.recorded.compatible import COMPLETIONS, MESSAGES, RESPONSES, as_response
from goldfish.support.text import plural

from .sdk_faults import meaning_of_fault
from .toolbox import TEXT_TOOLS, calls_to, odd_calls, weather_calls

ROUNDS = 5

_METHODS = {
    COMPLETIONS: "`client.chat.completions.create`",
    RESPONSES: "`client.responses.create`",
    MESSAGES: "`client.messages.create`",
}
_TEXT_PARTS = ("text", "input_text", "output_text")
_CALLS_AND_OUTPUTS = ("function_call", "function_call_output")


@dataclass
class Client:
    """In a case, it stands for the vendor's client on a server that gives `replies` in order."""

    path: str
    replies: list[Reply]

    def __deepcopy__(self, _: object) -> Any:
        """Each run gets a copy of its arguments: here a real client, with a `requests` list."""
        import httpx2

        requests: list[tuple[str, Json]] = []

        def answer(request: httpx2.Request) -> httpx2.Response:
            path = request.url.path
            if path not in _METHODS:
                did = f"Your function asked the server for {brief(path)}."
                raise Wrong("wrong-endpoint", did, f"Only {_METHODS[self.path]}.")
            if len(requests) == len(self.replies):
                did = "The model's reply had no tool calls, yet your function sent the list again."
                raise Wrong("too-many-calls", did, "That reply is the answer, so return its text.")
            requests.append((path, json.loads(request.read())))
            return httpx2.Response(200, json=response_to(path, self.replies[len(requests) - 1]))

        wire = httpx2.Client(transport=httpx2.MockTransport(answer), trust_env=False)
        url = "http://scripted.invalid" if self.path == MESSAGES else "http://scripted.invalid/v1"
        client = _client_class(self.path)(base_url=url, api_key="none", http_client=wire)
        client.requests = requests
        return client


def response_to(path: str, reply: Reply) -> Json:
    """Anthropic can give an answer in several blocks, so one that follows thinking comes in two."""
    body = as_response(path, reply)
    if path == MESSAGES and reply.thinking and not reply.tool_calls:
        first, rest = reply.text.split(" ", 1)
        body["content"][-1:] = [{"type": "text", "text": text} for text in (f"{first} ", rest)]
    return body


def _client_class(path: str) -> Any:
    package, name = ("anthropic", "Anthropic") if path == MESSAGES else ("openai", "OpenAI")
    return getattr(import_module(package), name)


@cache
def _load_package(path: str) -> None:
    """It loads much of itself on first use, which must not count against an answer's time."""
    attrgetter(_METHODS[path].strip("`").removeprefix("client."))(deepcopy(Client(path, [])))


def turns(draw: Draw, path: str) -> Iterator[Case]:
    _load_package(path)
    start, end = draw.cities(2)
    route = calls_to(draw, ("find_route", {"end": end, "start": start}))
    rounds = [
        Reply("I will look.", weather_calls(draw, 2), thinking="Two cities, two calls."),
        Reply("", route, thinking="Now the route."),
        Reply(draw.answer(), thinking="That is all I need."),
    ]

    def asks_the_time(times: int) -> list[Reply]:
        return [Reply("", calls_to(draw, ("get_time", {}))) for _ in range(times)]

    scripts = {
        "makes one tool call, and then answers": [
            Reply("", weather_calls(draw, 1)),
            Reply(draw.answer()),
        ],
        "answers with no tool call": [Reply(draw.answer())],
        "makes two tool calls and says something, makes one more, and then answers": rounds,
        "makes tool calls in four rounds, and answers in the fifth": [
            Reply("", calls_to(draw, ("get_time", {}), ("get_time", {}))),
            Reply("", odd_calls(draw)),
            *asks_the_time(ROUNDS - 3),
            Reply(draw.answer()),
        ],
        "still makes a tool call in the fifth round": [
            *asks_the_time(ROUNDS),
            Reply(draw.answer()),
        ],
    }
    for does, replies in scripts.items():
        # The longer a script, the longer its list, so that the short scripts are tried first.
        messages = [*draw.conversation((len(replies) - 1) // 2), user(draw.question())]
        client, model = Client(path, replies), f"model-{draw.randint(2, 99)}"
        yield Case(
            f"a model that {does}", client, model, messages, _schemas(path), Toolbox(TEXT_TOOLS)
        )


def _schemas(path: str) -> list[Json]:
    schemas = []
    for schema in tool_schemas(TEXT_TOOLS):
        name, about = schema["name"], schema["parameters"]
        function = {"name": name, "parameters": about}
        forms = {
            COMPLETIONS: {"type": "function", "function": function},
            RESPONSES: {"type": "function", **function},
            MESSAGES: {"name": name, "input_schema": about},
        }
        schemas.append(forms[path])
    return schemas


def as_requests(did: Behaviour) -> None:
    """Put what the client sent in its place, so that two runs are compared by their requests."""
    made, replies = len(did.after["client"].requests), did.given["client"].replies
    if made == ROUNDS < len(replies) and isinstance(did.error, Exception | None):
        did.value = did.error = None  # no task says how a function must give up
    did.after["client"] = [
        {
            "path": path,
            "model": body.get("model"),
            "tools": body.get("tools"),
            "no room": body.get("max_tokens") == 0,
            "list": _evened_list(body.get("input" if path == RESPONSES else "messages")),
        }
        for path, body in did.after["client"].requests
    ]
    did.after["messages"] = _evened_list(did.after["messages"])
    did.value = " ".join(did.value.split()) if isinstance(did.value, str) else did.value


def _evened_list(items: Any) -> Any:
    """Responses takes each output straight after its call, or all of them after the last."""
    if not isinstance(items, list):
        return items
    evened = []
    for is_round, group in groupby(map(_evened, items), lambda i: _kind(i) in _CALLS_AND_OUTPUTS):
        run = list(group)
        in_order = is_round and _kind(run[0]) == "function_call" and _follow_their_calls(run)
        evened += sorted(run, key=_kind) if in_order else run
    return evened


def _kind(item: Any) -> str:
    return str(item.get("type")) if isinstance(item, dict) else ""


def _follow_their_calls(run: list[Json]) -> bool:
    ids = [item.get("call_id") for item in run]
    return all(_kind(run[ids.index(call_id)]) == "function_call" for call_id in ids)


def _evened(value: Any) -> Any:
    """One spelling, of those that a server reads alike. A package's object becomes its dict."""
    if hasattr(type(value), "model_dump"):
        value = value.model_dump()
    if isinstance(value, list | tuple):
        return [_evened(part) for part in value]
    if not isinstance(value, dict):
        return value
    fields = {key: _evened(part) for key, part in value.items() if part not in (None, False, [])}
    if _kind(fields) in ("message", "function_call") and "usage" not in fields:
        fields.pop("id", None)
    if _kind(fields) == "message":
        del fields["type"]
    if fields.get("role") == "tool":
        fields = {key: part for key, part in fields.items() if key not in ("name", "tool_name")}
    if fields.get("tool_calls") and fields.get("content") == "":
        del fields["content"]
    match fields.get("content"):
        case [{"type": kind, "text": text}] if kind in _TEXT_PARTS:
            fields["content"] = text
    with suppress(KeyError, TypeError, ValueError):
        fields["arguments"] = json.dumps(json.loads(fields["arguments"]), sort_keys=True)
    return fields


def expect_requests(got: Behaviour, want: Behaviour) -> None:
    if any(run not in want.runs for run in got.runs):
        return  # a tool was run wrongly, and the engine says how
    made, due = got.after["client"], want.after["client"]
    for number, request, wanted in zip(count(1), made, due, strict=False):
        if request["path"] != wanted["path"]:
            did = f"Request {number} was made with {_METHODS[request['path']]}."
            raise Wrong("wrong-endpoint", did, f"{_METHODS[wanted['path']]}.")
        for field, given, code in [
            ("model", "model", "wrong-model"),
            ("tools", "schemas", "tools-not-offered"),
        ]:
            if request[field] != wanted[field]:
                has = (
                    f"`{field}` set to {brief(request[field])}"
                    if request[field]
                    else f"no `{field}`"
                )
                needed = f"`{field}={given}` in every request, from your function's own parameter."
                raise Wrong(code, f"Request {number} had {has}.", needed)
        if request["no room"]:
            did = f"Request {number} had `max_tokens` set to 0."
            raise Wrong("no-room", did, "Room for the reply, such as `max_tokens=1000`.")
        _expect_items(request["list"], wanted["list"], f"the list of request {number}")
    did = f"The `client` that your function was given made {plural(len(made), 'request')}."
    if len(made) > len(due):
        needed = f"At most {ROUNDS} rounds, with one request each: that is the loop's limit."
        why = "A model may keep calling tools for ever, and you pay for each round."
        raise Wrong("limit-passed", f"{did} It did not stop after five rounds.", needed, why)
    if len(made) < len(due):
        did += " It then returned, though that reply still had tool calls." if made else ""
        needed = f"{plural(len(due), 'request')}: go on until a reply has no tool calls, "
        needed += f"for {ROUNDS} rounds at most."
        raise Wrong("stopped-early" if made else "model-not-called", did, needed)
    if got.after["messages"] == _evened_list(got.given["messages"]):
        did = "Your requests are right, but the caller's `messages` is still as it was before."
        needed = "Each reply and each result appended to that very list, and not to a copy."
        why = "The next turn would start with no memory of this one."
        raise Wrong("callers-list-unchanged", did, needed, why)
    _expect_items(got.after["messages"], want.after["messages"], "the caller's list afterwards")


def _expect_items(items: Any, wanted: list[Json], place: str) -> None:
    if not isinstance(items, list):
        did = f"In place of {place} there was {brief(items)}."
        raise Wrong("not-a-list", did, "The whole of `messages`.")
    for index, (item, right) in enumerate(zip_longest(items, wanted)):
        if item == right and index < len(wanted):
            continue
        needed = f"As item {index}: {brief(right, 400)}."
        if index == len(wanted):
            code = "extra-item"
            did = f"In {place}, item {index} is one too many: {brief(item, 200)}."
            needed = f"A list of {plural(len(wanted), 'item')}."
        elif index == len(items):
            code, did = "item-missing", f"{place.capitalize()} ends after {plural(index, 'item')}."
        else:
            code, did = "wrong-item", f"In {place}, item {index} {_fault(item, right)}."
        raise Wrong(code, f"{did} {meaning_of_fault(items, wanted, index)}".strip(), needed)


def _fault(item: Any, right: Any) -> str:
    """Describe the outermost part of `item` that is of the wrong kind, size or value."""
    for place in way_to_first_difference(item, right, compared_as=lambda part: part):
        path, found, wanted = place.subscripts, place.found, place.wanted
        if place.lengths_differ:
            return f"has a list of {len(found)} in `{path}`, where there should be {len(wanted)}"
        if place.both_are(dict) and any(found.get(k) != wanted.get(k) for k in ("role", "type")):
            break
        faults = [f"lacks the key {brief(key)}" for key in place.missing_keys[:1]]
        faults += [f"has the extra key {brief(key)}" for key in place.extra_keys[:1]]
        if faults:
            return " and ".join(faults) + (f", in `{path}`" if path else "")
    return f"has `{path}` set to {brief(found, 200)}" if path else f"is {brief(found, 200)}"
