import threading

import pytest

from goldfish import Reply, ToolCall, Usage, clear_results, recall
from goldfish.views.chat import chat_widget
from goldfish.views.chat_turn import MOST_ROUNDS
from tests.views.samples import HOSTILE, Page, assert_stays_text, assistant, model, small_talk, user


def say(chat, text):
    chat.box.value = text
    chat.send.click()
    chat.wait()


def test_each_turn_sends_what_the_policy_keeps():
    llm, start = model(), small_talk(4)
    chat = chat_widget(llm, lambda messages: messages[-3:], messages=start, budget=25)
    say(chat, "Hi")
    assert llm.log[-1].sent == [*start[2:], user("Hi")]
    assert chat.messages == [*start[2:], user("Hi"), assistant("Hello.")]
    assert start == small_talk(4)
    assert chat.box.value == ""
    assert "over the budget of 25" in chat.status.value
    assert 'alt="Input tokens a turn: 30."' in chat.chart.value


def test_an_empty_box_sends_nothing():
    llm = model()
    say(chat_widget(llm, list), "  ")
    assert len(llm.log) == 0


def test_a_reply_stays_text():
    chat = chat_widget(model(lambda _: Reply(HOSTILE)), list)
    chat.ask("Hi")
    assert_stays_text(chat.status.value)
    assert_stays_text(chat.picture.value)


def halve(number: int) -> dict:
    """Halve a number."""
    return {"half": number / 2}


def test_every_call_gets_a_result():
    calls = [
        ToolCall(id="a", name="halve", arguments={"number": 3}),
        ToolCall(id="b", name="halve", arguments={"number": "x"}),
        ToolCall(id="c", name="double", arguments={}),
    ]
    llm = model(lambda sent: Reply("", calls) if len(sent) == 1 else Reply("1.5"))
    chat = chat_widget(llm, list, tools=[halve])
    chat.ask("Half of 3?")
    results = chat.messages[2]["results"]
    assert [(r["id"], r["is_error"]) for r in results] == [("a", False), ("b", True), ("c", True)]
    assert results[0]["content"] == '{"half": 1.5}'
    assert chat.messages[3] == assistant("1.5")


def test_endless_calls_are_cut_short():
    llm = model(lambda _: Reply("", [ToolCall(id="a", name="halve", arguments={"number": 1})]))
    chat = chat_widget(llm, list, tools={"halve": halve})
    chat.ask("Go")
    assert len(llm.log) == MOST_ROUNDS
    assert chat.messages == [] and "still calling tools" in chat.status.value


def wrecks_then_raises(messages):
    messages[0]["content"] = "wrecked"
    raise ValueError("my mistake")


def is_interrupted(messages):
    raise KeyboardInterrupt


@pytest.mark.parametrize(
    ("policy", "reason"),
    [
        (wrecks_then_raises, "ValueError: my mistake"),
        (is_interrupted, "Stopped."),
        (lambda messages: None, "must return a list"),
        (lambda messages: [{"role": "robot"}], "not sent"),
    ],
)
def test_a_failure_is_shown_and_loses_nothing(policy, reason):
    chat = chat_widget(model(), policy, messages=small_talk(2))
    say(chat, "Hi")
    assert reason in Page(chat.status.value).text
    assert chat.messages == small_talk(2)
    assert chat.box.value == "Hi" and not chat.send.disabled


def test_stop_frees_the_box_and_discards_the_late_reply():
    asked, release = threading.Event(), threading.Event()

    def slow(_messages):
        asked.set()
        release.wait(10)
        return Reply("Late.", usage=Usage(1, 1))

    chat = chat_widget(model(slow), list)
    chat.box.value = "Hi"
    chat.send.click()
    assert asked.wait(10)
    assert "Waiting for stand-in" in chat.status.value and chat.send.disabled
    chat.stop.click()
    assert not chat.send.disabled
    release.set()
    chat.wait()
    assert chat.messages == [] and "Stopped." in chat.status.value


def own_search(messages):
    is_asked = "boat" in messages[-1]["content"] and len(messages) > 1
    return (messages[:2] if is_asked else []) + messages[-1:]


@pytest.mark.parametrize(
    ("policy", "options"),
    [
        (lambda messages: recall(messages, 90), {}),
        (lambda messages: clear_results(recall(messages[:], 90)), {}),
        (own_search, {"keep_all": True}),
    ],
)
def test_a_policy_that_searches_keeps_its_archive(policy, options):
    llm, start = model(), [user("My boat is Heron."), assistant("Noted."), *small_talk(20)]
    chat = chat_widget(llm, policy, messages=start, **options)
    chat.ask("Zzz")  # nothing bears on this, so the list looks merely trimmed
    assert "Heron" not in str(llm.log[-1].sent)
    say(chat, "Which boat?")
    assert "Heron" in str(llm.log[-1].sent)
    added = [user("Zzz"), assistant("Hello."), user("Which boat?"), assistant("Hello.")]
    assert chat.messages == start + added
    assert "from the 26 messages kept" in chat.picture.value
