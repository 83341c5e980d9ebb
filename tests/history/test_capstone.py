"""Which well-known policies the capstone's check accepts."""

import re

import pytest

import goldfish
from checker import check
from checker.draw import Draw
from checker.judges.short_story import TURNS, draw_story
from goldfish import count_tokens
from goldfish.comparison import METHODS
from goldfish.messages.tokens import text_tokens


@pytest.mark.parametrize(
    ("method", "code"),
    [
        ("keep all", "over-budget"),
        ("clear", "over-budget"),
        ("trim", "fact-lost"),
        ("combination", ""),
    ],
)
def test_the_verdict_on_each_method(method, code):
    result = check("memory_policy", lambda *arguments: METHODS[method](*arguments))
    assert (result.status, result.code) == ("failed" if code else "passed", code)


def test_a_pass_shows_what_the_policy_cost_beside_the_reference():
    def at_every_turn(llm, messages, budget):
        return goldfish.summarise(llm, goldfish.clear_results(messages), keep_turns=1)

    def when_full(llm, messages, budget):
        return at_every_turn(llm, messages, budget) if count_tokens(messages) > budget else messages

    eager, thrifty = (
        check("memory_policy", policy).picture for policy in (at_every_turn, when_full)
    )
    calls = [
        re.search(r"summariser \| (\d+) \| (\d+)", view.text).groups() for view in (eager, thrifty)
    ]
    assert int(calls[0][0]) == TURNS - 1 > int(calls[1][0]) > 0
    assert calls[0][1] == calls[1][1]
    assert len(set(re.findall(r'points="(.*?)"', eager.html + thrifty.html))) == 3
    assert check("memory_policy", when_full).picture == thrifty  # whatever is drawn


def test_every_draw_differs_in_its_facts_and_not_in_its_tokens():
    stories = [draw_story(Draw(seed)) for seed in range(30)]
    sizes = {
        tuple((count_tokens(turn), text_tokens(reply)) for turn, reply in story.turns)
        for story in stories
    }
    assert [len(size) for size in sizes] == [TURNS]
    assert len({tuple(story.facts) for story in stories}) == len(stories)


@pytest.mark.parametrize(
    "answer", [goldfish.trim, lambda messages, budget, count: goldfish.trim(messages, budget)]
)
def test_the_librarys_trim_is_no_answer(answer):
    result = check("trim", answer)
    assert result.status == "failed"
    assert "write it yourself" in result.message
