"""Playing the short story under a policy: the rules of each list, the facts, and the tokens."""

from functools import cache
from typing import Any

from checker.draw import Draw
from checker.expect import expect_well_formed, stored, user
from checker.scripted import scripted
from checker.verdict import Wrong, case
from goldfish import LLM, clear_results, count_tokens
from goldfish.comparison.scorecard import Costs, scorecard
from goldfish.errors import BudgetTooSmall
from goldfish.messages.shape import Messages, snapshot
from goldfish.support.text import plural
from goldfish.views.markup import View

from .long_lists import SYSTEM, expect_messages, expect_system_prompt
from .short_story import TURNS, Story, draw_story

BUDGET = 650
SMALLER_BUDGET = 500
TOTAL = 25_000


def judge_policy(answer: Any, draw: Draw, reference: Any) -> View:
    """Play the story under `answer`. A pass shows its costs beside those of `reference`."""
    costs = _play(answer, draw)
    if costs.total > TOTAL:
        raise Wrong(
            "too-costly",
            f"Your lists took {sum(costs.curve):,} tokens in all, and your "
            f"{plural(costs.summariser_calls, 'call')} to `llm` took "
            f"{costs.summariser_tokens:,} more.",
            f"At most {TOTAL:,} together.",
            "A summary is a call like any other, and is paid for.",
        )
    for budget in (BUDGET, SMALLER_BUDGET):
        with case(f"a plain chat that has just grown past a `budget` of {budget}"):
            llm = scripted(draw, ["They talked about several things."] * 9)
            given = _just_over_budget(draw, budget)
            messages = _ask(answer, llm, snapshot(given), budget)
            expect_system_prompt(given, messages)
            expect_well_formed(messages)
            _expect_newest_turn(messages, given[-1:])
            _expect_within_budget(messages, [], budget)
    return scorecard({"yours": costs, "the reference": _costs_of(reference)}, BUDGET)


@cache
def _costs_of(policy: Any) -> Costs:
    return _play(policy, Draw(0))


def _play(policy: Any, draw: Draw) -> Costs:
    story = draw_story(draw)
    llm = scripted(draw, story.summarise)
    system: Messages = [{"role": "system", "content": SYSTEM}]
    messages, curve = snapshot(system), []
    for number, (turn, reply) in enumerate(story.turns, 1):
        with case(f"turn {number} of {TURNS}, with a budget of {BUDGET}"):
            calls_before = len(llm.log)
            messages = _ask(policy, llm, messages + snapshot(turn), BUDGET)
            summaries = [call.reply.text for call in llm.log[calls_before:] if call.reply]
            expect_system_prompt(system, messages)
            expect_well_formed(messages)
            _expect_newest_turn(messages, turn)
            curve.append(_expect_within_budget(messages, summaries, BUDGET))
            _expect_facts(messages, story, number, summaries)
        messages = [*messages, stored(reply)]
    usages = [call.reply.usage.total_tokens for call in llm.log if call.reply]
    return Costs(curve, len(usages), sum(usages))


def _just_over_budget(draw: Draw, budget: int) -> Messages:
    """A policy that edits early never meets such a list in the story, but must cope with one."""
    messages = [{"role": "system", "content": SYSTEM}, user(draw.question())]
    while count_tokens(messages) <= budget - 60:
        messages += [stored(draw.answer()), user(draw.question())]
    messages[1]["content"] += " Hm"
    while count_tokens(messages) <= budget:  # by exactly one token, at every draw
        messages[1]["content"] += "m"
    return messages


def _ask(answer: Any, llm: LLM, messages: Messages, budget: int) -> Messages:
    try:
        edited: Messages = answer(llm, messages, budget)
    except BudgetTooSmall as error:
        needed = "A list that has room for the system prompt, any summary and the newest turn."
        fact = str(error).partition(". ")[0]  # the rest is advice to programs in general
        raise Wrong("nothing-fits", f"`trim` refused. {fact}.", needed) from None
    expect_messages(edited)
    return edited


def _expect_newest_turn(messages: Messages, turn: Messages) -> None:
    if messages[-len(turn) :] != turn:
        raise Wrong(
            "newest-turn-changed" if turn[0] in messages else "kept-oldest",
            "Your list does not end with the newest turn as it was given to you.",
            "The new question last, with any tool calls and results that follow it, in full.",
            "The model has not read that turn yet, and cannot answer without it.",
            messages=messages,
            index=len(messages) - 1,
        )


def _expect_within_budget(messages: Messages, summaries: list[str], budget: int) -> int:
    tokens = count_tokens(messages)
    if tokens <= budget:
        return tokens
    code, did = "over-budget", f"Your list takes {tokens} tokens."
    if summaries and summaries[-1] not in repr(messages):
        code, did = "edit-discarded", f"{did} You asked for a summary, but it is not in the list."
    elif (cleared := count_tokens(clear_results(messages))) <= budget:
        did += f" With its old results cleared, it would take {cleared}."
    else:
        did += " Clearing old results would not be enough to make it fit."
    raise Wrong(code, did, f"At most `budget`, here {budget}, at every turn.", messages=messages)


def _expect_facts(messages: Messages, story: Story, number: int, summaries: list[str]) -> None:
    text = repr(messages)
    for fact in story.facts:
        if fact.turn <= number and fact.name not in text:
            code = "fact-lost"
            did = f"Turn {fact.turn} said that the {fact.thing} is {fact.name}. Your list does not."
            if not summaries:
                did += " It was dropped at this turn, with no call to the summariser."
            elif fact.name not in " ".join(summaries):
                code, did = "fact-not-summarised", f"{did} The summariser was not shown it."
            else:
                did += " The summariser's reply had it."
            needed = "Every fact somewhere in the list, as said or in a summary."
            why = "The model does not know a fact that is not in the list."
            raise Wrong(code, did, needed, why, messages=messages)
