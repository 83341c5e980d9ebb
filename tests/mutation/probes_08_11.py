"""What the tasks of lessons 08 to 11 fix."""

import re
from copy import deepcopy
from itertools import product
from pathlib import Path
from tempfile import TemporaryDirectory

from goldfish import Reply, Usage, count_tokens, load, save
from goldfish.history import transcript
from goldfish.rules import find_problems
from tests.mutation.observing import (
    Model,
    called,
    called_for_a_new_one,
    called_with,
    chat,
    outcome,
    probe,
)

LISTS = [
    chat(roles)
    for roles in ("", "s", "u", "su", "uaua", "suauau", "ucra", "sucraucr", "ucrcrauaucrau")
]


@probe()
def first_loss(answer):
    yield called(answer, [])
    for calls in range(4):
        for steps in product([-9, -1, 0, 1, 6], repeat=calls):
            usages = [Usage(50, 4)]
            for step in steps:
                usages.append(Usage(usages[-1].total_tokens + step, 4 + len(usages)))
            yield called(answer, usages)


@probe()
def careful_send(answer):
    for messages, room in product([chat("u"), chat("suauau")], [-3, 0, 9, 10, 11, 200]):
        model = Model()
        yield called_with(model, answer, messages, count_tokens(messages) + room, 10)
        yield [request.max_tokens for request in model.requests]


@probe("The order of the numbers: the task asks only for all of them.")
def orphaning(numbers):
    yield sorted(numbers, key=repr)


@probe()
def safe_cuts(answer):
    for messages in LISTS:
        yield called(answer, messages)


def count(messages):
    return sum(1 + len(message["role"]) % 3 for message in messages)


@probe()
def trim(answer):
    for messages in LISTS:
        for budget in range(count(messages) + 2):
            yield called(answer, messages, budget, count)


@probe()
def clear_old(answer):
    for messages in LISTS:
        yield called_for_a_new_one(answer, messages)


@probe("The wording and the place of the instruction: the task asks for one of your own.")
def summarise_before(answer):
    for roles, cut in [("suau", 3), ("suauaua", 3), ("suauaua", 5), ("sucrauaucr", 5)]:
        model = Model()
        yield called_with(model, answer, chat(roles), cut)[:2]
        for request in model.requests:
            text = transcript([m for m in request.messages if m not in chat("s")])
            old = r"Line \d+[ a-z]*\.|Found \w+\."
            instruction = re.sub(rf"{old}|tool find.*?(returned|failed):|\w+:", "", text)
            yield re.findall(old, text), bool(instruction.strip()), "user: " in text
            yield [m["role"] for m in request.messages if m["role"] != "system"]


@probe()
def calls_to_repay(answer):
    for usage, saving in product([Usage(200, 50), Usage(7, 93)], [-4, 0, 1, 2, 30, 50, 83, 999]):
        yield called(answer, usage, 1000 + saving, 1000)


@probe()
def resume(answer):
    for roles in (None, "", "ua", "suaua"):
        with TemporaryDirectory() as folder:
            path = str(Path(folder, "talk.json"))
            if roles is not None:
                save(chat(roles), path)
            for text in ("And today?", "And tomorrow?"):
                returned, _, sent = called_with(Model(), answer, path, text)
                yield returned, sent, outcome(load, path)


class _NoteTaker(Model):
    def send(self, request):
        super().send(request)
        return Reply("Noted: " + ", ".join(re.findall(r"Code\d+", repr(request.messages))))


@probe(
    "Which edits are made and when, and what becomes of the list that was passed in: the task "
    "sets only goals for the lists that are returned."
)
def memory_policy(answer):
    for look_ups in [(5, 6, 16, 25, 33), (2, 14, 15, 30, 38)]:
        yield outcome(_first_goal_missed, answer, look_ups)
    # A chat may reach any size on its way past the budget.
    for words in range(470, 500):
        messages = chat("suauauau")
        messages[0]["content"] = "You help a cook. Be brief, be kind, and name every pan."
        messages[1]["content"] = "rain " * words
        yield outcome(lambda m: count_tokens(answer(_NoteTaker().llm, m, 650)) <= 650, messages)


def _first_goal_missed(policy, look_ups):
    """Forty turns of the kind that the task describes. None if every goal is met."""
    model, messages, codes, spent = _NoteTaker(), chat("s"), [], 0
    for number in range(40):
        turn, reply = _policy_turn(number, number in look_ups)
        codes += re.findall(r"Code\d+", repr(turn))
        messages = policy(model.llm, messages + deepcopy(turn), 650)
        goals = {
            "valid": not any(f.severity == "error" for f in find_problems(messages, sending=True)),
            "ends": messages[:1] == chat("s") and messages[-len(turn) :] == turn,
            "fits": count_tokens(messages) <= 650,
            "facts": set(codes) <= set(re.findall(r"Code\d+", repr(messages))),
        }
        if not all(goals.values()):
            return goals
        spent += count_tokens(messages)
        messages = [*messages, {"role": "assistant", "content": reply}]
    spent += sum(count_tokens(request.messages) for request in model.requests)
    return "too costly" if spent > 25_000 else None


def _policy_turn(number, looks_up):
    """A question, sometimes with a bulky look-up after it, and the reply that it then gets."""
    if not looks_up:
        fact = f" My locker is Code{number}." if number % 9 == 0 else ""
        question = f"What shall I cook on day {number}?{fact}"
        return [{"role": "user", "content": question}], "Try a soup with whatever is in season."
    call = {"id": f"id{number}", "name": "find", "arguments": {}}
    result = {
        "id": f"id{number}",
        "content": f"Code{number} " + "row 1234, " * (56 if number == 2 else 36),
    }
    return [
        {"role": "user", "content": "Look up the code."},
        {"role": "assistant", "content": "", "tool_calls": [call]},
        {"role": "tool_results", "results": [result]},
    ], f"It is Code{number}."
