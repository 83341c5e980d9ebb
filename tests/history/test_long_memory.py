"""The last capstone: its story, its bill, and which policies pass."""

import os

import pytest

from checker.draw import Draw
from checker.engine import judge
from checker.exercises import find_exercise
from checker.judges import long_game
from checker.judges.long_story import TURNS, Fact, draw_story
from goldfish.messages.tokens import text_tokens
from goldfish.prices import cache_write_price, price_of
from tests.history.long_policies import PASSING, SHORTCUTS

long_memory = find_exercise("long_memory")
DRAWS = range(int(os.environ.get("GOLDFISH_TEST_DRAWS", "1")))


@pytest.fixture(autouse=True)
def no_search_for_a_cause(monkeypatch):
    monkeypatch.setattr("checker.diagnose.cause.find_cause", lambda *_: None)


@pytest.mark.parametrize("name", PASSING)
def test_a_policy_that_searches_and_seldom_edits_passes(name):
    assert {judge(long_memory, PASSING[name], seed).code for seed in DRAWS} == {""}


@pytest.mark.parametrize("name", SHORTCUTS)
def test_no_shortcut_passes(name):
    policy, code = SHORTCUTS[name]
    assert {judge(long_memory, policy, seed).code for seed in DRAWS} == {code}


def test_a_verdict_shows_facts_and_cost_beside_the_rivals():
    tables = {judge(long_memory, long_memory.solution, seed).picture.text for seed in range(2)}
    (table,) = tables  # whatever is drawn
    assert [line.split(" | ")[:3] for line in table.splitlines()[1:]] == [
        ["yours", "24 of 24", "4.10"],
        ["trim", "12 of 24", "38.91"],
        ["summarise always", "4 of 24", "38.06"],
        ["the reference", "24 of 24", "4.10"],
    ]


@pytest.mark.parametrize("name", ["trim", "a sliding window", "best first", "quoting at the start"])
def test_a_failure_shows_the_table_too(name):
    rows = judge(long_memory, SHORTCUTS[name][0], 0).picture.text.splitlines()
    assert rows[1].startswith("yours | ") and rows[4].startswith("the reference | 24 of 24 | 4.10")


def test_the_reference_can_be_beaten():
    policies = PASSING["cut early"], long_memory.solution
    better, reference = (long_game.play(policy, Draw(0)) for policy in policies)
    assert not better.misses and better.cents < reference.cents


def test_the_archive_may_not_be_edited():
    def policy(llm, messages, archive, budget):
        archive[-1]["content"] += "!"
        return messages

    assert judge(long_memory, policy, 0).code == "input-changed"


def test_draws_differ_in_what_is_asked_for_and_not_in_their_tokens():
    stories = [draw_story(Draw(seed)).steps for seed in range(30)]
    sizes = {tuple(text_tokens(step.say + step.reply) for step in steps) for steps in stories}
    assert [len(size) for size in sizes] == [TURNS]
    asked = {tuple(step.asks_for.turn for step in steps if step.asks_for) for steps in stories}
    assert len(asked) == len(stories)


def test_the_last_sentence_about_a_thing_is_the_one_that_counts():
    old = Fact("cousin", "boat", "Balaxen", 1)
    new = Fact("cousin", "boat", "Domixen", 50, old)
    assert new.read_from("My cousin's boat is Balaxen.\ncousin boat: Domixen") == new
    assert new.read_from("My cousin's boat is Domixen. My cousin's boat is Balaxen.") == old
    assert new.read_from("cousin boat Balaxen Domixen. Domixen. My sister's boat: Domixen") is None


def test_only_the_start_that_two_lists_share_is_billed_as_cached():
    first, second, third = ({"role": "user", "content": text} for text in ("One", "Two", "Six"))
    grown, edited = long_game.Score(), long_game.Score()
    grown.pay_for([first, second, third], [first, second])
    edited.pay_for([third, second, first], [first, second])
    assert (grown.edits, edited.edits, edited.cached_cents) == (0, 1, 0)
    assert grown.cached_cents * 25 + grown.fresh_cents == pytest.approx(edited.fresh_cents)


def test_the_prices_are_the_published_ones():
    model = "claude-sonnet-5-5"
    ours = (long_game.INPUT, long_game.CACHED, long_game.OUTPUT, long_game.STORED)
    assert ours == (*price_of(model), cache_write_price(model))
