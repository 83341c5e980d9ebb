"""Lists judged against the log."""

import pytest

from checker import check
from checker.expect import stored, user
from goldfish import connect
from goldfish.client.log import ALL_CALLS
from tests.answers import parrot

TELL, ASK = user("Hi, my name is Priya."), user("What is my name?")


@pytest.fixture(autouse=True)
def empty_log():
    ALL_CALLS.clear()


def test_a_perfect_list_that_was_never_sent_fails():
    assert check("two_calls", [TELL, stored("Hi!"), ASK, stored("Priya.")]).code == "never-sent"


def test_a_typed_in_reply_fails_although_the_list_was_sent():
    messages = [TELL, stored("Hi!"), ASK]
    messages.append(stored(parrot().send(messages)))
    assert check("two_calls", messages).code == "reply-typed-in"


def test_a_last_reply_that_is_left_out_or_typed_in_fails():
    llm = parrot()
    messages = [TELL, stored(llm.send([TELL])), ASK]
    llm.send(messages)
    assert check("two_calls", messages).code == "reply-not-appended"
    assert check("two_calls", [*messages, stored("Priya.")]).code == "reply-typed-in"


def test_asking_before_telling_fails():
    llm = parrot()
    messages = [ASK, stored(llm.send([ASK])), TELL]
    messages.append(stored(llm.send(messages)))
    assert check("two_calls", messages).code == "name-not-asked"


def test_words_with_no_recording_get_the_same_verdict(monkeypatch):
    monkeypatch.delenv("GOLDFISH_REQUIRE_RECORDINGS")
    llm, messages = connect(), []
    for text in ("Call me Ishmael.", "Do you remember my name?"):
        messages.append(user(text))
        messages.append(stored(llm.send(messages)))
    assert "No recording" in messages[-1]["content"]
    assert check("two_calls", messages)
