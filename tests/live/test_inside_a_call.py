"""Lesson 16 on the real model: the template, the tokenizer and the loop, on words of our own."""

from typing import Annotated, Literal

import pytest
from hypothesis import HealthCheck, given, settings

from checker.exercises import all_exercises
from checker.expect import stored, user
from goldfish import connect, tokenize
from goldfish.errors import ContextOverflow
from tests.strategies import conversations

STORY = [user("Hi, my name is Tomas."), stored("Nice to meet you."), user("What is my name?")]


def no_parameters():
    """Tell the time."""


def many_kinds(
    city: Annotated[str, "A city <like> Zürich & more"],
    days: list[int],
    unit: Literal["C", "F"] = "C",
    limit: int | str | None = None,
    extras: dict[str, float] | None = None,
):
    """Get the "weather"."""


NESTED = {
    "name": "book",
    "description": "",
    "parameters": {
        "type": "object",
        "additionalProperties": False,
        "properties": {
            "who": {"type": "object", "properties": {"age": {"minimum": 1}}, "required": ["age"]},
            "seats": {"items": {"type": "number", "enum": [2.0, 2.5]}, "type": ["array", "null"]},
        },
    },
}


@pytest.fixture
def llm(live_ollama, monkeypatch):
    monkeypatch.setenv("OLLAMA_HOST", live_ollama.url)
    monkeypatch.delenv("GOLDFISH_REQUIRE_RECORDINGS")  # so that the stand-in lays out prompts
    return connect(f"ollama:{live_ollama.model}")


def copied_prompt(messages, tools=None):
    """The prompt as the stand-in lays it out, without its notice."""
    return connect("recorded").prompt(messages, tools).partition("layout:\n")[2]


@settings(max_examples=40, deadline=None, suppress_health_check=list(HealthCheck))
@given(conversations(max_turns=3))
def test_our_copy_of_the_template_gives_the_servers_prompt(llm, messages):
    for tools in (None, [no_parameters, many_kinds, NESTED]):
        assert copied_prompt(messages, tools) == llm.prompt(messages, tools)


def test_it_joins_neighbours_and_system_messages_as_the_server_does(llm):
    first, later = ({"role": "system", "content": text} for text in ("Be brief.", "Be kind."))
    messages = [first, user("a"), user("b"), stored("c"), later, user("d")]
    assert copied_prompt(messages) == llm.prompt(messages)


@pytest.mark.parametrize(
    "text",
    ["It's 1,250.50 €  for   😀!\n\n\tOK?", "Tomáš: «नमस्ते» 你好。 `x_1` <filename> ½\r\n"],
)
def test_tokenize_gets_the_servers_count(llm, text):
    reply = llm.send([user(text)], max_tokens=1)
    assert len(tokenize(llm.prompt([user(text)]))) == reply.usage.input_tokens


def test_the_learners_loop_writes_the_reply_that_send_gives(llm):
    write_reply = all_exercises()["write_reply"].solution
    assert write_reply(llm, llm.prompt(STORY), 20) == llm.send(STORY).text


def test_the_name_is_likely_only_if_it_is_in_the_prompt(llm):
    name = tokenize(" Tomas")[0]
    assert llm.next_tokens(llm.prompt(STORY) + "Your name is")[0][0] == name
    assert name not in dict(llm.next_tokens(llm.prompt(STORY[2:]) + "Your name is"))


def test_a_prompt_that_does_not_fit_is_refused_and_not_cut(llm):
    with pytest.raises(ContextOverflow):
        llm.next_tokens("1" * 5_000)
