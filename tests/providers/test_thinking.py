"""`reply.thinking`: its text, its share of the output, asking for it, and sending it back."""

import json

import pytest

import goldfish
from goldfish import Reply, Usage, to_provider
from goldfish.errors import SetupError
from goldfish.providers.reading import with_estimates
from tests.providers.answers import THOUGHT, Said, output_message, reasoning, response_of
from tests.providers.service import ALL, answered, both_cities, question


def test_thinking_reaches_the_reply_and_the_log(service, ask):
    llm = service.connect(Said("Snow in Oslo", thinking=True))
    reply = ask(llm, question())
    assert (reply.thinking, reply.text) == (THOUGHT, "Snow in Oslo")
    assert llm.log[-1].reply == reply
    assert not reply.usage.estimated
    if service.provider == "ollama":
        assert reply.usage.thinking_estimated and 5 < reply.usage.thinking_tokens < 15
    else:
        assert str(reply.usage) == "100 tokens in (60 cached), 20 out (5 thinking)"


def test_a_reply_cut_while_it_thought_spent_everything_on_that(start, ask):
    reply = ask(start("ollama").connect(Said(finish="length", thinking=True)), question())
    assert (reply.text, reply.thinking, reply.finish) == ("", THOUGHT, "length")
    assert str(reply.usage) == "100 tokens in (60 cached), 20 out (about 20 thinking)"


@pytest.mark.parametrize("counted", [0, 500])
def test_an_estimated_output_has_room_for_the_thinking(counted):
    reply = Reply("Yes.", usage=Usage(9, 0, thinking_tokens=counted), thinking="Hm. " * 50)
    usage = with_estimates(reply, question()).usage
    assert 50 <= usage.thinking_tokens < usage.output_tokens
    assert (usage.estimated, usage.thinking_estimated) == (True, not counted)


def test_reasoning_in_full_is_preferred_to_its_summary(start):
    full = reasoning(1) | {"content": [{"type": "reasoning_text", "text": "All of it."}]}
    hidden = reasoning(2) | {"summary": []}
    whole, _ = response_of([output_message("Yes.")])
    whole["output"][:0] = [full, hidden, reasoning(3)]
    reply = start("responses").connect((200, whole)).send(question())
    assert reply.thinking == f"All of it.\n\n{THOUGHT}"


@pytest.mark.parametrize(
    ("provider", "asking"),
    [
        ("ollama", '"think": true'),
        ("responses", '"reasoning": {"summary": "auto"}'),
        ("anthropic", '"thinking": {"type": "adaptive", "display": "summarized"}'),
        ("gemini", 'houghts": true'),  # the SDK's versions differ in its spelling
    ],
)
def test_thinking_is_asked_for_only_when_wanted(start, provider, asking):
    service = start(provider)
    for think in (False, True):
        service.connect(Said("Hi."), think=think).send(question())
    assert [asking in json.dumps(body) for body in service.bodies] == [False, True]


def test_chat_completions_points_to_the_api_that_shows_thinking():
    with pytest.raises(SetupError, match="responses:m"):
        goldfish.connect("openai:m", think=True)


@pytest.mark.parametrize("provider", ALL)
def test_only_ollama_is_sent_a_messages_thinking(provider):
    messages = [*question(), {"role": "assistant", "content": "Snow.", "thinking": THOUGHT}]
    assert (THOUGHT in json.dumps(to_provider(messages, provider))) == (provider == "ollama")


@pytest.mark.parametrize(
    ("key", "sent"), [({}, THOUGHT), ({"thinking": "Hm."}, "Hm."), ({"thinking": ""}, None)]
)
def test_a_messages_thinking_replaces_what_its_calls_carry(start, key, sent):
    calling, results = answered(
        start("ollama").connect(both_cities(thinking=True)).send(question())
    )
    assert to_provider([calling | key, results], "ollama")["messages"][0].get("thinking") == sent


def test_the_usages_in_a_list_can_be_told_apart():
    assert str([Usage(15, 100), Usage(9, 1)]) == "[<15 tokens in, 100 out>, <9 tokens in, 1 out>]"
