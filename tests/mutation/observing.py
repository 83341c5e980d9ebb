"""Watching what an answer does. Probes are written from a task's text, and import no judge."""

import copy
from collections.abc import Callable
from typing import NamedTuple

from goldfish import LLM, Reply


class Probe(NamedTuple):
    """`observe(answer)` gives all that the task fixes. `free` is what it does not, and why."""

    observe: Callable
    free: str


PROBES = {}


def probe(free=""):
    """Register a generator of observations, named after its exercise."""

    def register(observe):
        PROBES[observe.__name__] = Probe(lambda answer: plain(list(observe(answer))), free)
        return observe

    return register


class Runaway(BaseException):
    """Far more calls than any task needs."""


class Model:
    """An adapter that gives `replies` in order, and then numbered sentences. Errors are raised."""

    def __init__(self, *replies):
        self.replies = list(replies)
        self.requests = []
        self.llm = LLM(self, "probe", "scripted")

    def send(self, request):
        self.requests.append(request)
        if len(self.requests) > 150:
            raise Runaway
        reply = self.replies.pop(0) if self.replies else f"Sentence {len(self.requests)} of mine."
        if isinstance(reply, Exception):
            raise reply
        return Reply(reply) if isinstance(reply, str) else copy.deepcopy(reply)

    def stream(self, request):
        reply = self.send(request)
        yield from (reply.text[i : i + 5] for i in range(0, len(reply.text), 5))
        return reply

    @property
    def sent(self):
        return [(call.sent, call.tools) for call in self.llm.log]


def outcome(function, *arguments):
    try:
        return function(*arguments)
    except (Exception, Runaway) as error:
        return ("raised", type(error).__name__)


def called(function, *arguments):
    """What a call returns or raises, and its arguments afterwards."""
    arguments = copy.deepcopy(arguments)
    return outcome(function, *arguments), arguments


def called_for_a_new_one(function, *arguments):
    """The same, for a task that asks for a new list: an argument that comes back is marked."""
    value, arguments = called(function, *arguments)
    is_handed_back = any(each and value is each for each in arguments)
    return ("not new", value) if is_handed_back else value, arguments


def called_with(model, function, *arguments):
    """The same for a function that takes an `llm` first, with all that it sent."""
    return *called(lambda *rest: function(model.llm, *rest), *arguments), model.sent


def plain(value):
    """Spellings that the message shape treats as one become equal, and `True` stops being 1."""
    if isinstance(value, Reply):
        return ("a reply", value.text, plain(value.tool_calls))
    if isinstance(value, bool):
        return ("a bool", value)
    if isinstance(value, float):
        return float(f"{value:.10g}")
    if isinstance(value, list | tuple):
        return [plain(item) for item in value]
    if not isinstance(value, dict):
        return value
    # Besides these two, a key that holds nothing is as good as absent: it is never sent.
    needed = ("content", "results")
    kept = {k: plain(v) for k, v in value.items() if k in needed or v not in (None, False, [])}
    if isinstance(kept.get("results"), list):
        kept["results"].sort(key=lambda r: str(r.get("id") if isinstance(r, dict) else r))
    return kept


def chat(roles):
    """A list from one letter a message: system, user, assistant, call, and its results."""
    messages = []
    for i, letter in enumerate(roles):
        ids = [f"id{i - (letter == 'r')}{side}" for side in "ab"]
        text = f"Line {i} is about" + " rain" * (i * 7 % 5) + "."
        calls = [{"id": id_, "name": "find", "arguments": {"what": id_}} for id_ in ids]
        results = [{"id": id_, "content": f"Found {id_}."} for id_ in ids]
        results[1]["is_error"] = i % 2 == 0
        messages.append(
            {
                "s": {"role": "system", "content": text},
                "u": {"role": "user", "content": text},
                "a": {"role": "assistant", "content": text},
                "c": {"role": "assistant", "content": "", "tool_calls": calls},
                "r": {"role": "tool_results", "results": results},
            }[letter]
        )
    return messages
