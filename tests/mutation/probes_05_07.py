"""What the tasks of lessons 05 to 07 fix."""

import json
import signal
from itertools import permutations, product

from goldfish import Reply
from goldfish.messages.shape import ToolCall
from tests.mutation.observing import (
    Model,
    called,
    called_for_a_new_one,
    called_with,
    chat,
    outcome,
    plain,
    probe,
)

RUNS = []


def greet(first: str, second: str = "nobody") -> str:
    RUNS.append(("greet", first, second))
    return f"{first} greets {second}."


def ping() -> str:
    RUNS.append(("ping",))
    return "pong"


def measure(what: str):
    RUNS.append(("measure", what))
    return {"depth": 4.5, "fish": [], "boat": {"oars": 2}}[what]


def divide():
    RUNS.append(("divide",))
    return 1 / 0


TOOLS = {"greet": greet, "ping": ping}
ALL_TOOLS = TOOLS | {"measure": measure, "divide": divide}


def call(id_, name, **arguments):
    return ToolCall(id=id_, name=name, arguments=arguments)


CALLS = [
    ToolCall(call("z1", "greet", second="Bo", first="Al"), opaque={"signature": "c2ln"}),
    call("a2", "ping"),
    call("m3", "greet", first="Cy"),
]
RESULTS = [
    {"id": "z1", "content": "One."},
    {"id": "a2", "content": "Two.", "is_error": True},
    {"id": "m3", "content": "Three.", "is_error": False},
]
ROUNDS = [
    (CALLS[:size], list(results)) for size in (1, 2, 3) for results in permutations(RESULTS[:size])
]


def runs():
    """The tools that have run since this was last asked, in no particular order."""
    noted = sorted(RUNS, key=repr)
    RUNS.clear()
    return noted


@probe()
def run_call(answer):
    runs()
    for each in CALLS:
        yield called(answer, each, TOOLS), runs()


@probe()
def reply_message(answer):
    for text, size in product(["", "One moment."], [0, 1, 3]):
        yield called(answer, Reply(text, CALLS[:size]))


@probe("The order in which one round's calls are run: results are matched by id.")
def tool_loop(answer):
    runs()
    rounds = [Reply("", CALLS[:2]), Reply("Nearly.", CALLS[2:]), Reply("", [call("q4", "ping")])]
    for asked, limit, roles in product([0, 1, 3], [1, 2, 4], ["u", "suau"]):
        yield called_with(Model(*rounds[:asked]), answer, chat(roles), TOOLS, limit), runs()


@probe()
def in_call_order(answer):
    for calls, results in [([], []), *ROUNDS]:
        yield called_for_a_new_one(answer, calls, results)


@probe("The words of an error, `str` or JSON for a value, and the order of runs: none is set.")
def answer_calls(answer):
    runs()
    values = [call(what, "measure", what=what) for what in ("depth", "fish", "boat")]
    failing = [call("f1", "divide"), call("f2", "fly"), call("f3", "measure", what="sky")]
    for calls in (CALLS[:1], CALLS, values, failing, [*failing[:2], *CALLS, failing[2]]):
        message, inputs = called(answer, calls, ALL_TOOLS)
        yield outcome(_without_wording, message), inputs, runs()
    try:
        called(answer, [call("s1", "slow")], {"slow": _press_stop})
        yield "went on"
    except KeyboardInterrupt:
        yield "stopped"


def _press_stop():
    signal.raise_signal(signal.SIGINT)  # which reaches the main thread, as Stop does


def _without_wording(message):
    """An error may say anything but nothing, and a value may be written as JSON."""
    for result in message.get("results", ()):
        if result.get("is_error") and isinstance(result["content"], str):
            result["content"] = bool(result["content"].strip())
        elif str(result["content"]).startswith("{") and '"' in result["content"]:
            result["content"] = str(json.loads(result["content"]))
    return message


def _with_tool_calls(roles):
    messages = chat(roles)
    for message in messages:
        if "tool_calls" in message:
            message["tool_calls"] = list(map(ToolCall, message["tool_calls"]))
    return messages


@probe("The words of the error: the task gives only an example.")
def repair(answer):
    for roles in ("", "ua", "uc", "ucr", "ucu", "sucrauc", "ucuaucrcucra", "ucrucua"):
        repaired, inputs = called_for_a_new_one(answer, _with_tool_calls(roles))
        yield outcome(list, map(_without_wording, plain(repaired) or ())), type(repaired), inputs


def _results_message(results):
    return {"role": "tool_results", "results": results}


_ANY_ORDER = "The order of the results: this provider matches them by id."


@probe(_ANY_ORDER)
def openai_results(answer):
    for _, results in ROUNDS:
        wire, inputs = called(answer, _results_message(results))
        yield _in_any_order(wire), inputs, outcome(lambda w: [sorted(m) for m in w], wire)


@probe(_ANY_ORDER)
def anthropic_results(answer):
    for _, results in ROUNDS:
        wire, inputs = called(answer, _results_message(results))
        if isinstance(wire, dict) and "content" in wire:
            wire["content"] = _in_any_order(wire["content"])
        yield wire, inputs, "None" in repr(wire), "False" in repr(wire)  # no key that holds nothing


def _in_any_order(items):
    if not isinstance(items, list) or not all(isinstance(item, dict) for item in items):
        return items
    return sorted(items, key=lambda item: str(item.get("content")))


@probe()
def gemini_results(answer):
    for calls, results in ROUNDS:
        yield called(answer, list(map(dict, calls)), _results_message(results))


@probe()
def redact(answer):
    for roles, secret in product(["", "ua", "ucr", "sucraucrcra"], ["Found", "d", "b.", "Line"]):
        yield called_for_a_new_one(answer, chat(roles), secret)
