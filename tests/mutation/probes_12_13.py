"""What the tasks of lessons 12 and 13 fix."""

import json
from functools import cache

import httpx2

from checker.judges.sdk_requests import response_to
from goldfish import Reply, count_tokens, from_provider, to_provider
from tests.mutation.observing import (
    Model,
    Runaway,
    called,
    called_for_a_new_one,
    chat,
    outcome,
    probe,
)
from tests.mutation.probes_05_07 import CALLS, TOOLS, call, runs

SCRIPT = [
    Reply("One moment.", [CALLS[0], CALLS[2]], thinking="Both."),
    Reply("", CALLS[1:2]),
    Reply("All done.", thinking="Enough."),
]
ENDLESS = [Reply("", [call(f"round{number}", "ping")]) for number in range(7)]
LIMIT = "how it gives up after five rounds, and the size of Anthropic's cap"
REQUESTS, REPLIES = [], []


def serve(request):
    if len(REQUESTS) == len(REPLIES):
        raise Runaway
    body = json.loads(request.read())
    REQUESTS.append(body | {"max_tokens": body.get("max_tokens") == 0})
    return httpx2.Response(200, json=response_to(request.url.path, REPLIES[len(REQUESTS) - 1]))


@cache
def client(vendor):
    import anthropic
    import openai

    kind = openai.OpenAI if vendor == "openai" else anthropic.Anthropic
    url = "http://probe.invalid" + "/v1" * (vendor == "openai")
    wire = httpx2.Client(transport=httpx2.MockTransport(serve))
    return kind(base_url=url, api_key="none", http_client=wire)


def turns(answer, vendor):
    yield from one_turn(answer, vendor, SCRIPT)
    yield from one_turn(answer, vendor, [*ENDLESS[:4], Reply("At last.")])
    (_, schemas), requests = one_turn(answer, vendor, ENDLESS)
    yield schemas, requests


def one_turn(answer, vendor, script):
    REPLIES[:] = script
    REQUESTS.clear()
    runs()
    messages, schemas = chat("uau"), [{"name": "greet"}, {"name": "add"}]
    yield outcome(answer, client(vendor), "tiny", messages, schemas, TOOLS), schemas
    as_json = json.dumps([REQUESTS, messages], default=lambda item: item.model_dump())
    yield json.loads(as_json, object_hook=lambda d: {k: v for k, v in d.items() if v}), runs()


@probe(free=LIMIT)
def openai_turn(answer):
    return turns(answer, "openai")


@probe(free=LIMIT)
def responses_turn(answer):
    return turns(answer, "openai")


@probe(free=LIMIT)
def anthropic_turn(answer):
    return turns(answer, "anthropic")


@probe()
def trim_anthropic(answer):
    fields = to_provider(chat("suaucraucrau"), "anthropic")
    whole = count_tokens(from_provider(fields, "anthropic"))
    for budget in (whole, whole - 1, whole // 2, 60):
        yield called_for_a_new_one(answer, fields, budget)


@probe()
def capped_turn(answer):
    for text, finish in [("", "length"), ("Half", "length"), ("Whole.", "stop")]:
        for messages in (chat("sua"), chat("uaua")):
            model = Model(Reply(text, finish=finish, thinking="Hmm."))
            yield outcome(answer, model.llm, messages, messages[-2]["content"], 77), messages
            yield model.sent, [request.max_tokens for request in model.requests]


def thinking(roles):
    return [m | {"thinking": "Hmm."} if m["role"] == "assistant" else m for m in chat(roles)]


@probe(free="a list with no user message")
def drop_old_thinking(answer):
    for roles in ("u", "ua", "uau", "suauaua", "uaucr", "sucraucrcr"):
        yield called_for_a_new_one(answer, thinking(roles))
    yield called(answer, chat("uau"))


@probe()
def drop_broken(answer):
    def sign(messages):
        return "|".join(str(message.get("content")) for message in messages)

    signed = thinking("suaucraua")
    for index, message in enumerate(signed):
        if "thinking" in message:
            message["signature"] = sign(signed[:index])
    for cut in range(len(signed) + 1):
        yield called_for_a_new_one(answer, signed[:cut] + signed[cut + 1 :], sign)[0]
    yield called(lambda messages: answer(messages, sign), signed[:1] + signed[3:])
    yield called(answer, [*chat("u"), chat("ua")[1] | {"signature": "stale"}], sign)[0]
    yield called(answer, thinking("ua"), sign)[0], outcome(answer, [], sign)
