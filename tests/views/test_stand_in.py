"""The stand-in's words never look like a model's, and the capstone's chat runs on them."""

from itertools import pairwise

import pytest

from checker.cells import cell_source
from checker.exercises import all_exercises
from goldfish import connect, summarise
from goldfish.views import markup
from goldfish.views.chat import chat_widget
from goldfish.views.conversation import show, show_calls
from tests.lessons import LESSONS, assemble
from tests.views.samples import Page, assistant, user

MARK = markup.badge("stand-in")
MODELS_COLOURS = [markup.GREEN, markup.tint(markup.GREEN, 0.25)]
THINGS = ["kayak", "ferret", "lathe", "cello", "orchard", "tandem", "kiln"]


@pytest.fixture
def llm(monkeypatch):
    monkeypatch.delenv("GOLDFISH_REQUIRE_RECORDINGS")
    return connect()


@pytest.mark.parametrize(("name", "recorded"), [("Priya", True), ("Oluwaseun", False)])
def test_only_a_models_reply_looks_like_one(llm, name, recorded):
    messages = [user(f"Hi, my name is {name}.")]
    messages.append(assistant(llm.send(messages).text))
    assert any(colour in show(messages).html for colour in MODELS_COLOURS) == recorded
    assert (MARK in show(messages).html) == (MARK in show_calls(llm.log).html) == (not recorded)


def test_a_summary_is_marked_too(llm):
    talk = [user("My kayak is green."), assistant("Nice."), user("Well?")]
    assert MARK in show(summarise(llm, talk, keep_turns=1)[:1]).html


def test_a_chat_gives_the_advice_once_and_keeps_it_out_of_the_list(llm, monkeypatch):
    monkeypatch.setattr("goldfish.providers.ollama.going_live._advice_given", set())
    chat = chat_widget(llm, list)
    chat.ask("My kayak is green.")
    assert "For a live model" in chat.status.value
    chat.ask("So is my paddle.")
    assert "For a live model" not in chat.status.value + str(chat.messages)


def test_the_capstones_chat_takes_thirty_turns_and_its_curve_drops(llm):
    policy = all_exercises()["memory_policy"]
    [cell] = [c for c in assemble(LESSONS[11], solved=False).cells if "chat_widget(" in c.source]
    lesson = {"llm": llm}
    exec(f"{cell_source(policy, policy.solution)}\n{cell.source}", lesson)
    chat = lesson["chat"]

    chat.ask("My sister is called Ingeborg.")
    for turn in range(28):
        thing = THINGS[turn // 4]
        chat.ask(f"Is a {thing} hard to keep?" if turn % 4 else f"Somebody offered me a {thing}.")
    chat.ask("What is my sister called?")

    assert len(chat.input_tokens) == 30
    assert any(later < 0.85 * earlier for earlier, later in pairwise(chat.input_tokens))
    assert "Ingeborg" in chat.messages[-1]["content"]
    assert MARK in chat.status.value
    assert not any(colour in chat.status.value for colour in MODELS_COLOURS)
    assert "estimated for every call" in dict(Page(chat.chart.value).tags)["img"]["alt"]
