"""Playing the long story under a policy: the rules of each list, the facts, and the bill."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from itertools import pairwise, takewhile
from operator import eq

from checker.draw import Draw
from checker.expect import expect_unchanged, expect_well_formed, stored, user
from checker.scripted import scripted
from checker.verdict import Wrong, brief, case
from goldfish import LLM, count_tokens
from goldfish.errors import BudgetTooSmall
from goldfish.history import transcript
from goldfish.messages.shape import Messages, snapshot
from goldfish.messages.tokens import message_tokens
from goldfish.views import markup
from goldfish.views.markup import View, cell, escape

from .long_lists import SYSTEM, expect_messages, expect_system_prompt
from .long_story import TURNS, Fact, draw_story

Policy = Callable[[LLM, Messages, Messages, int], Messages]

BUDGET = 1_000
RECENT_TURNS = 3
# Dollars for a million tokens: claude-sonnet-5-5's, as in lesson 04. A test keeps them so.
INPUT, CACHED, STORED, OUTPUT = 2.0, 0.1, 2.5, 10.0
_CENTS = 100 / 1e6


@dataclass
class Miss:
    turn: int
    fact: Fact
    is_stale: bool
    is_edited: bool  # the list did not begin with the one before
    sent: Messages
    was_in_messages: bool  # the policy was given the fact there, and not only in the archive


@dataclass
class Insertion:
    """New text went in front of much of the list, at a turn where nothing was cut."""

    turn: int
    index: int
    tokens_behind: int
    sent: Messages


@dataclass
class Score:
    asked: int = 0
    misses: list[Miss] = field(default_factory=list)
    insertions: list[Insertion] = field(default_factory=list)
    edits: int = 0  # lists that did not begin with the one before
    cached_cents: float = 0
    fresh_cents: float = 0
    summary_cents: float = 0

    @property
    def cents(self) -> float:
        return self.cached_cents + self.fresh_cents + self.summary_cents

    @property
    def facts(self) -> str:
        return f"{self.asked - len(self.misses)} of {self.asked}"

    def pay_for(self, sent: Messages, before: Messages) -> None:
        same = sum(takewhile(bool, map(eq, sent, before)))
        cached = sum(map(message_tokens, sent[:same]))
        self.edits += same < len(before)
        self.cached_cents += cached * CACHED * _CENTS
        self.fresh_cents += (count_tokens(sent) - cached) * STORED * _CENTS


def play(policy: Policy, draw: Draw) -> Score:
    """Raises Wrong at the first list that breaks a rule. A missed fact only counts against it."""
    story, score = draw_story(draw), Score()
    llm = scripted(draw, story.summarise)
    archive: Messages = [{"role": "system", "content": SYSTEM}]
    lent, messages = snapshot(archive), snapshot(archive)  # a policy may spoil its own copies
    before: Messages = []
    for turn, step in enumerate(story.steps, 1):
        for each in (archive, lent, messages):
            each.append(user(step.say))
        with case(f"turn {turn} of {TURNS}, with a budget of {BUDGET:,}"):
            sent = _ask(policy, llm, snapshot(messages), lent)
            expect_unchanged(lent, archive, "archive")
            _expect_sendable(sent, archive, is_edited=sent != messages)
        score.pay_for(sent, before)
        if sent[: len(before)] != before:
            score.insertions += _early_insertions(turn, sent, before, archive)
        if fact := step.asks_for:
            score.asked += 1
            if (found := fact.read_from(transcript(sent))) != fact:
                is_edited = sent[: len(before)] != before
                was_given = fact.read_from(transcript(messages)) == fact
                score.misses.append(Miss(turn, fact, found is not None, is_edited, sent, was_given))
        before, messages = sent, list(sent)
        for each in (archive, lent, messages):
            each.append(stored(step.reply))
    for usage in (call.reply.usage for call in llm.log if call.reply):
        score.summary_cents += (usage.input_tokens * INPUT + usage.output_tokens * OUTPUT) * _CENTS
    return score


def _early_insertions(
    turn: int, sent: Messages, before: Messages, archive: Messages
) -> list[Insertion]:
    """No limit on the bill tells this fault from a fair policy that cuts a little too often."""
    if any(message not in sent and message in archive for message in before):
        return []  # a cut loses the cache anyway
    index = sum(takewhile(bool, map(eq, sent, before)))
    behind = sum(message_tokens(message) for message in sent[index:] if message in before)
    if behind <= BUDGET // 2 or sent[index] in before:
        return []
    return [Insertion(turn, index, behind, sent)]


def _ask(policy: Policy, llm: LLM, messages: Messages, archive: Messages) -> Messages:
    try:
        sent = policy(llm, messages, archive, BUDGET)
    except BudgetTooSmall as error:
        fact = str(error).partition(". ")[0]  # the rest is advice to programs in general
        needed = f"Room for the system prompt, the new message and {RECENT_TURNS} turns before it."
        raise Wrong("nothing-fits", f"The library refused. {fact}.", needed) from None
    expect_messages(sent)
    return list(snapshot(sent))


def _expect_sendable(sent: Messages, archive: Messages, is_edited: bool) -> None:
    if is_edited:
        expect_system_prompt(archive, sent)
        expect_well_formed(sent)
        _expect_recent_turns(sent, archive)
        _expect_taking_turns(sent)
    if (tokens := count_tokens(sent)) > BUDGET:
        did, needed = f"Your list takes {tokens:,} tokens.", f"At most {BUDGET:,}, at every turn."
        raise Wrong("over-budget", did, needed, messages=sent)


def _expect_recent_turns(sent: Messages, archive: Messages) -> None:
    if sent[-1] != archive[-1]:
        raise Wrong(
            "newest-turn-changed",
            "Your list does not end with the user's new message.",
            f"`archive[-1]` last, unchanged: {brief(archive[-1]['content'])}.",
            "The model answers whatever comes last.",
            messages=sent,
            index=len(sent) - 1,
        )
    newest_first = reversed(sent)
    for back, message in enumerate(reversed(archive[1:][-2 * RECENT_TURNS - 1 :]), 1):
        if message not in newest_first:  # which uses it up, so the order counts
            raise Wrong(
                "recent-turn-lost",
                f"Your list does not have `archive[-{back}]` in its place: {brief(message)}.",
                f"The {RECENT_TURNS} turns before the new message, as messages and in their order.",
                'A question such as "And why is that?" means nothing without them.',
                messages=sent,
            )


def _expect_taking_turns(sent: Messages) -> None:
    for index, (before, message) in enumerate(pairwise(sent), 1):
        if before["role"] == message["role"]:
            raise Wrong(
                "not-taking-turns",
                f"Messages {index - 1} and {index} both have the role {brief(message['role'])}.",
                "User and assistant messages that take turns. `quote` turns any old messages into "
                "one user message and one assistant message.",
                "The model could not tell old text from what is being said now.",
                messages=sent,
                index=index,
            )


def scoreboard(scores: Mapping[str, Score]) -> View:
    figures: dict[str, Callable[[Score], str]] = {
        "facts": lambda score: score.facts,
        "cents in all": lambda score: f"{score.cents:.2f}",
        "cached": lambda score: f"{score.cached_cents:.2f}",
        "not cached": lambda score: f"{score.fresh_cents:.2f}",
        "summaries": lambda score: f"{score.summary_cents:.2f}",
        "edits": lambda score: str(score.edits),
    }
    rows = [[name, *(figure(each) for figure in figures.values())] for name, each in scores.items()]
    html = "".join(markup.row("".join(cell(escape(text)) for text in row)) for row in rows)
    text = "\n".join(" | ".join(row) for row in [["policy", *figures], *rows])
    return View(markup.table(dict.fromkeys(["policy", *figures], ""), html), text)
