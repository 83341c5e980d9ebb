"""What every exercise's cases are made of is awkward in the same way at every draw."""

import re
from itertools import pairwise

import pytest

from checker.draw import Draw
from checker.scripted import scripted
from goldfish import Reply, Usage
from goldfish.rules import find_problems

each_draw = pytest.mark.parametrize("seed", range(5))
QUESTION = [{"role": "user", "content": "Why?"}]


@each_draw
def test_each_id_and_name_is_the_start_of_the_next(seed):
    draw = Draw(seed)
    for texts in (draw.call_ids(4), draw.names(3)):
        assert all(b.startswith(a) and a != b for a, b in pairwise(texts))


@each_draw
def test_no_id_comes_up_twice(seed):
    draw = Draw(seed)
    ids = [each for _ in range(200) for each in (draw.call_id(), *draw.call_ids(3))]
    assert len(set(ids)) == len(ids)


@each_draw
def test_a_text_that_is_taken_for_a_pattern_does_not_match_itself(seed):
    draw = Draw(seed)
    for text in (draw.question(), draw.answer(), draw.odd_text()):
        assert not re.fullmatch(text, text)


def test_the_odd_conversation_can_be_sent():
    messages = Draw(0).odd_conversation() + QUESTION
    assert not [each for each in find_problems(messages, sending=True) if each.severity == "error"]


def test_a_scripted_reply_has_the_usage_that_a_server_would_report():
    script = [
        Reply("Yes."),
        Reply("Yes.", thinking="Let me think about that."),
        Reply("", finish="length"),
        Reply("It is", finish="length", usage=Usage(0, 9)),
    ]
    llm = scripted(Draw(0), script)
    usages = [llm.send(QUESTION, max_tokens=40).usage for _ in script]
    plain, thoughtful, cut_by_the_cap, cut_by_the_window = (each.output_tokens for each in usages)
    assert 0 < plain < thoughtful
    assert (cut_by_the_cap, cut_by_the_window) == (40, 9)
    assert all(each.input_tokens for each in usages)
