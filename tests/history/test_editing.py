import copy
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from goldfish import (
    LLM,
    GoldfishError,
    Reply,
    clear_results,
    connect,
    count_tokens,
    summarise,
    to_provider,
    trim,
)
from goldfish.comparison.policies import take_notes
from goldfish.errors import (
    BudgetTooSmall,
    InvalidMessages,
    MissingRecording,
    ModelTimeout,
    ProviderError,
)
from goldfish.history import CLEARED, is_summary, summary_pair, transcript
from goldfish.messages.shape import turn_starts
from goldfish.rules import find_problems
from tests.strategies import conversations

SYSTEM = {"role": "system", "content": "Be brief."}


class Answers:
    """An adapter that gives these replies, or raises them."""

    def __init__(self, *replies):
        self.replies = iter(replies)

    def send(self, request):
        reply = next(self.replies, Reply("A summary."))
        if isinstance(reply, BaseException):
            raise reply
        return reply


def model(*replies):
    return LLM(Answers(*replies), "stand-in", "scripted")


def turns(*numbers):
    return [
        {"role": role, "content": f"{role} {number}"}
        for number in numbers
        for role in ("user", "assistant")
    ]


def system_of(messages):
    return [message for message in messages if message["role"] == "system"]


def newest_turn(messages):
    return messages[turn_starts(messages)[-1] :]


def edited(edit, messages):
    """The result of an edit, after asserting what every edit promises."""
    before = copy.deepcopy(messages)
    result = edit(messages)
    assert messages == before
    assert result is not messages
    assert system_of(result) == system_of(messages)
    assert [f for f in find_problems(result, sending=True) if f.severity == "error"] == []
    for provider in ("ollama", "openai", "anthropic", "gemini"):
        json.dumps(to_provider(result, provider))
    return result


@given(conversations(), st.integers(0, 700))
def test_trim_keeps_the_most_that_fits_or_says_that_nothing_does(messages, budget):
    choices = [system_of(messages) + messages[start:] for start in turn_starts(messages)]
    fitting = [choice for choice in choices if count_tokens(choice) <= budget]
    if fitting:
        assert edited(lambda m: trim(m, budget), messages) == fitting[0]
    else:
        with pytest.raises(BudgetTooSmall, match=f"budget is {budget}"):
            trim(messages, budget)


@given(conversations())
def test_trim_keeps_an_exact_fit(messages):
    assert trim(messages, count_tokens(messages)) == messages


def test_trim_keeps_a_summary():
    kept = [SYSTEM, *summary_pair("Sam has a boat."), *turns(3)]
    messages = kept[:3] + turns(1, 2, 3)
    assert trim(messages, count_tokens(kept)) == kept
    with pytest.raises(BudgetTooSmall):
        trim(messages, count_tokens(kept) - 1)


def test_trim_drops_an_opening_greeting_first():
    messages = [SYSTEM, {"role": "assistant", "content": "Hello!"}, *turns(1)]
    assert trim(messages, 1000) == messages
    assert trim(messages, count_tokens(messages) - 1) == [SYSTEM, *turns(1)]


@pytest.mark.parametrize("messages", [[], [SYSTEM]])
def test_a_list_with_no_turn_comes_back_whole(messages):
    assert trim(messages, 100) == clear_results(messages) == messages
    assert summarise(model(AssertionError()), messages) == messages


@given(conversations(), st.integers(0, 4))
def test_clearing_blanks_only_the_content_of_older_results(messages, keep):
    expected = copy.deepcopy(messages)
    holders = [message for message in expected if message["role"] == "tool_results"]
    for message in holders[: max(0, len(holders) - keep)]:
        for result in message["results"]:
            result["content"] = CLEARED
    assert edited(lambda m: clear_results(m, keep), messages) == expected


@given(conversations(), st.integers(1, 3))
def test_a_summary_stands_in_for_exactly_the_old_turns(messages, keep_turns):
    llm = model()
    result = edited(lambda m: summarise(llm, m, keep_turns), messages)
    starts = turn_starts(messages)
    if len(starts) <= keep_turns:
        assert (result, len(llm.log)) == (messages, 0)
    else:
        old, recent = messages[starts[0] : starts[-keep_turns]], messages[starts[-keep_turns] :]
        assert result == system_of(messages) + summary_pair("A summary.") + recent
        assert llm.log[0].sent[-1]["content"].startswith(transcript(old) + "\n\n")


@given(conversations(), st.integers(1, 3))
def test_notes_keep_the_newest_turn(messages, keep_turns):
    result = edited(lambda m: take_notes(m, keep_turns), messages)
    assert newest_turn(result) == newest_turn(messages)


def test_a_summary_can_be_summarised_again():
    llm = model(Reply("First."), Reply("Second."))
    once = summarise(llm, [SYSTEM, *turns(1, 2, 3)])
    assert summarise(llm, once) == once  # nothing new is old, so no call is spent
    twice = summarise(llm, once + turns(4))
    assert twice == [SYSTEM, *summary_pair("Second."), *turns(3, 4)]
    assert [is_summary(message) for message in twice].count(True) == 1
    assert "First." in llm.log[1].sent[-1]["content"]


def test_the_summariser_sees_each_result_beside_its_own_call():
    calls = [{"id": city, "name": "weather", "arguments": {"city": city}} for city in "AB"]
    results = [{"id": "B", "content": "no data", "is_error": True}, {"id": "A", "content": "sun"}]
    messages = [
        {"role": "assistant", "content": "", "tool_calls": calls},
        {"role": "tool_results", "results": results},
    ]
    assert transcript(messages).splitlines() == [
        'tool weather{"city": "B"} failed: no data',
        'tool weather{"city": "A"} returned: sun',
    ]


@pytest.mark.parametrize(
    "failure",
    [
        ModelTimeout("slow"),
        Reply(" "),
        Reply("Sam h", finish="length"),
        Reply("No.", finish="refusal"),
    ],
)
def test_a_failed_summary_raises_and_loses_nothing(failure):
    messages = turns(1, 2, 3)
    with pytest.raises(ProviderError):
        messages = summarise(model(failure), messages)
    assert messages == turns(1, 2, 3)


def test_the_stand_in_summarises_unless_recordings_are_required(monkeypatch):
    messages = [{"role": "user", "content": "My boat is Heron."}, *turns(1, 2, 3)[1:]]
    with pytest.raises(MissingRecording):
        summarise(connect("recorded"), messages)
    monkeypatch.delenv("GOLDFISH_REQUIRE_RECORDINGS")
    summary = summarise(connect("recorded"), messages)[0]["content"]
    assert "[No recording]" in summary and "My boat is Heron." in summary


def test_a_summary_cut_at_the_callers_own_cap_is_used():
    result = summarise(model(Reply("Sam h", finish="length")), turns(1, 2, 3), max_tokens=2)
    assert result == summary_pair("Sam h") + turns(2, 3)


EDITS = [trim, clear_results, lambda messages, number: summarise(model(), messages, number)]


@pytest.mark.parametrize("edit", EDITS)
@pytest.mark.parametrize("messages", [None, "Hello", SYSTEM, ["Hello"], [{"content": "Hello"}]])
def test_what_is_not_a_conversation_is_refused(edit, messages):
    with pytest.raises(InvalidMessages):
        edit(messages, 100)


@pytest.mark.parametrize("edit", EDITS)
@pytest.mark.parametrize("number", [-1, None, "3", 2.5])
def test_a_senseless_number_is_refused(edit, number):
    with pytest.raises(GoldfishError, match="whole number"):
        edit(turns(1), number)


def test_the_newest_turn_cannot_be_summarised_away():
    with pytest.raises(GoldfishError, match="1 or more"):
        summarise(model(), turns(1, 2), keep_turns=0)
