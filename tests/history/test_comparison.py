"""The comparison, replayed from the recordings by the code that recorded it."""

import functools

import pytest

from checker.draw import Draw
from checker.scripted import scripted
from goldfish import GoldfishError, Reply, clear_results, count_tokens, summarise, trim
from goldfish.client.log import ALL_CALLS
from goldfish.comparison import BUDGET, METHODS, load_script, measure
from goldfish.comparison.play import play
from goldfish.comparison.policies import take_notes
from goldfish.comparison.views import facts_table, input_chart, recall_chart
from goldfish.history import summary_pair
from goldfish.samples import sample
from goldfish.support.paths import ROOT

replayed = functools.cache(measure)


def test_each_fact_is_planted_once_and_no_question_gives_one_away():
    script = load_script()
    for fact in script.facts:
        planted = [n for n, turn in enumerate(script.turns, 1) if fact.is_in(repr(turn))]
        assert planted == [fact.turn]
        assert fact.is_in(script.turns[fact.turn - 1].say) != fact.kind.startswith("tool")
        assert not fact.is_in(fact.question)


@pytest.mark.parametrize("method", [*METHODS, "recall"])
def test_the_manual_gives_the_figures_that_were_recorded(method):
    outcome = replayed(method)
    manual = (ROOT / "docs" / "long-conversations.md").read_text(encoding="utf-8")
    assert f"| {method} | {len(outcome.recalled)} | {outcome.total_tokens:,}" in manual


@pytest.mark.parametrize("method", ["silent overflow", "trim", "summarise", "combination"])
def test_the_bounded_methods_stay_within_the_budget_by_the_servers_count(method):
    assert max(replayed(method).input_tokens) <= BUDGET


def test_recall_keeps_the_whole_conversation_and_sends_a_part():
    outcome = replayed("recall")
    assert len(outcome.messages) == len(replayed("keep all").messages)
    assert [fact.answer for fact, found in outcome.in_list.items() if not found] == ["baker"]
    # It fills the budget, so the estimate's error shows. The manual gives this figure.
    assert max(outcome.input_tokens) == BUDGET + 1


def test_the_total_has_every_call_before_the_questions():
    ALL_CALLS.clear()
    spent = []
    outcome = measure(
        "summarise",
        on_step=lambda: spent.append(sum(c.reply.usage.total_tokens for c in ALL_CALLS)),
    )
    assert outcome.total_tokens == spent[len(load_script().turns) - 1]
    assert outcome.summariser_tokens > 0


@pytest.mark.parametrize("method", ["keep all", "trim", "combination"])
def test_the_estimate_is_high_by_at_most_15_percent(method):
    ALL_CALLS.clear()
    measure(method)
    ratios = [count_tokens(call.sent) / call.reply.usage.input_tokens for call in ALL_CALLS]
    assert min(ratios) >= 0.99
    assert max(ratios) <= 1.155


def test_the_pictures_show_what_was_measured():
    outcomes = {name: replayed(name) for name in METHODS}
    points = [tuple(line.get_xydata()[0]) for line in recall_chart(outcomes).axes[0].lines]
    assert points == [(run.total_tokens, len(run.recalled)) for run in outcomes.values()]
    ticks = facts_table(outcomes).text.count("| yes")
    assert ticks == sum(len(run.recalled) for run in outcomes.values())


def test_notes_quote_statements_and_answers_from_tools_and_carry_on():
    messages = sample("ferry")
    notes = "Hello, I'm Sam, and I have a dog with me.\nIt leaves at 09:40."
    once = take_notes(messages, keep_turns=2)
    assert once == messages[:1] + summary_pair(notes) + messages[7:]
    assert take_notes(once, keep_turns=1) == take_notes(messages, keep_turns=1)


def own_policy(llm, messages, budget):
    if count_tokens(messages) > budget:
        messages = summarise(llm, clear_results(messages), keep_turns=1)
    return messages


def test_a_function_that_makes_the_recorded_lists_gets_the_models_results():
    assert measure(lambda llm, messages, budget: trim(messages, budget)) == replayed("trim")


def test_a_function_with_no_recording_gets_estimates_and_no_recall():
    mine = replayed(own_policy)
    assert (mine.stand_in, mine.estimated, mine.answers, mine.recalled) == (True, True, {}, [])
    assert len(mine.input_tokens) == 40
    assert mine.summariser_tokens > 0
    assert "still in the list (no model was asked)" in repr(mine)
    assert repr(mine).endswith("(an estimate)")


def test_facts_in_the_list_follow_the_policy():
    everything = measure(
        lambda llm, messages, budget: [messages[0] | {"content": "Hi."}, *messages[1:]]
    )
    nothing = measure(lambda llm, messages, budget: trim(messages, 400))
    assert everything.stand_in
    assert all(everything.in_list.values())
    assert not any(nothing.in_list.values())


def test_no_picture_passes_the_stand_in_off_as_a_model():
    outcomes = {"mine": replayed(own_policy), "trim": replayed("trim")}
    table = facts_table(outcomes).text
    assert "facts recalled | no model | 0" in table
    assert f"total tokens | about {outcomes['mine'].total_tokens:,} | 23,891" in table
    assert "| yes" not in table
    titles = [axes.get_title("left") for axes in input_chart(outcomes, BUDGET).axes]
    assert titles == ["mine (estimates)", "trim"]
    assert recall_chart(outcomes).axes[0].lines[0].get_marker() == "None"


def test_each_curve_has_a_panel_that_it_fills():
    outcomes = {name: replayed(name) for name in METHODS}
    panels = {axes.get_title("left"): axes for axes in input_chart(outcomes, BUDGET).axes}
    for name, outcome in outcomes.items():
        assert list(panels[name].lines[0].get_ydata()) == outcome.input_tokens
        assert 0.7 < max(outcome.input_tokens) / panels[name].get_ylim()[1] < 1


def test_an_unfinished_policy_is_told_so():
    with pytest.raises(GoldfishError, match="did not return a list"):
        measure(lambda llm, messages, budget: None)


def test_a_model_that_only_thinks_is_not_scored():
    llm = scripted(Draw(0), [Reply("", finish="length")])
    with pytest.raises(GoldfishError, match="gave no text"):
        play(llm, load_script(), METHODS["trim"], BUDGET, lambda: None)


def test_unknown_names_list_the_known_ones():
    with pytest.raises(GoldfishError, match="keep all"):
        measure("forget")
    with pytest.raises(GoldfishError, match="ferry"):
        sample("../comparison")
