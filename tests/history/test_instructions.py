"""No edit loses an instruction, or changes a message that it keeps."""

from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from goldfish import clear_results, count_tokens, recall, summarise, trim
from goldfish.comparison import measure, policies
from goldfish.comparison.script import load_script
from goldfish.errors import BudgetTooSmall
from goldfish.history import summary_pair
from goldfish.messages.shape import turn_starts
from goldfish.views.window import dropped_by_ollama
from tests.history.test_editing import SYSTEM, model, system_of, turns
from tests.strategies import conversations

REFUNDS, FRENCH, GERMAN = (
    {"role": "system", "content": text}
    for text in ("Never give refunds.", "Speak French.", "Speak German.")
)


@st.composite
def instructed(draw):
    """A conversation with system messages among its turns, and a picture in each question."""
    messages = []
    for message in draw(conversations()):
        if message["role"] != "tool_results":
            messages += draw(st.lists(st.sampled_from([REFUNDS, FRENCH, GERMAN]), max_size=1))
        is_question = message["role"] == "user"
        messages.append(message | {"images": ["AA=="], "mine": 1} if is_question else message)
    return messages


def in_window(messages, budget):
    dropped = dropped_by_ollama(messages, budget)
    return [message for index, message in enumerate(messages) if index not in dropped]


EDITS = {
    "trim": trim,
    "recall": recall,
    "window": in_window,
    "clear": lambda messages, budget: clear_results(messages, 0),
    "summarise": lambda messages, budget: summarise(model(), messages, 1),
    "combination": lambda messages, budget: policies.combination(model(), messages, budget),
}


def by_last_word(messages):
    """Each instruction once, the one that was given last first."""
    return list(dict.fromkeys(message["content"] for message in reversed(system_of(messages))))


@settings(max_examples=60)
@given(instructed(), st.integers(30, 500))
def test_every_edit_keeps_the_instructions_and_the_keys_of_what_it_keeps(messages, budget):
    questions = {m["content"]: m for m in messages if m["role"] == "user"}
    for name, edit in EDITS.items():
        with suppress(BudgetTooSmall):
            edited = edit(messages, budget)
            assert by_last_word(edited) == by_last_word(messages), name
            kept = [m for m in edited if m["role"] == "user" and m["content"] in questions]
            assert kept == [questions[message["content"]] for message in kept], name
            if name in ("trim", "recall"):
                assert count_tokens(edited) <= budget, name
            if name == "trim":
                assert trim(edited, count_tokens(edited)) == edited
                assert trim(messages, count_tokens(edited)) == edited
                assert edited[-1] is messages[-1] and turn_starts(edited)


def test_an_instruction_moves_up_ahead_of_the_summary():
    summary = summary_pair("Sam has a boat.")
    messages = [SYSTEM, *summary, REFUNDS, *turns(1, 2, 3)]
    kept = [SYSTEM, REFUNDS, *summary, *turns(3)]
    assert trim(messages, count_tokens(kept)) == kept
    with pytest.raises(BudgetTooSmall, match="system messages"):
        trim(messages, count_tokens(kept) - 1)


def test_repeated_instructions_do_not_pile_up():
    messages = [SYSTEM]
    for number in range(40):
        messages = trim([*messages, SYSTEM, FRENCH, GERMAN, *turns(number)], 90)
    assert len(system_of(messages)) <= 4


def test_a_measured_policy_that_recalls_is_given_the_whole_conversation():
    outcome = measure(lambda llm, messages, budget: recall(messages, budget))
    assert len(turn_starts(outcome.messages)) == len(load_script().turns)
