"""`llm.next_tokens` gives a real model's probabilities, or none."""

import json
import math

import httpx
import pytest

from checker.draw import Draw
from checker.expect import stored, user
from checker.scripted import scripted
from goldfish import LLM, GoldfishError, connect
from goldfish.errors import MissingRecording, ProviderError, SetupError
from goldfish.providers.ollama.adapter import OllamaAdapter, OllamaOptions

STORY = [user("Hi, my name is Priya."), stored("Nice to meet you."), user("What is my name?")]
ONE_TOKEN = {"response": "a", "done": True, "done_reason": "length"}


def answering(answer, asked=None):
    def respond(request):
        if asked is not None:
            asked.append((request.url.path, json.loads(request.content)))
        return httpx.Response(200, stream=httpx.ByteStream(json.dumps(answer).encode()))

    adapter = OllamaAdapter("http://x.invalid", "x", httpx.MockTransport(respond), OllamaOptions())
    return LLM(adapter, "ollama:x", "live")


def with_choices(*choices):
    return ONE_TOKEN | {"logprobs": [{"top_logprobs": list(choices)}]}


def test_the_recordings_have_the_name_after_the_story_and_not_after_the_question():
    llm = connect("recorded")
    assert llm.next_tokens(llm.prompt(STORY) + "Your name is")[0] == (
        " Pri",
        pytest.approx(0.90, abs=0.005),
    )
    alone = llm.next_tokens(llm.prompt(STORY[2:]) + "Your name is")
    assert [token for token, _ in alone] == [" currently", ' "', " not", " AI", " an"]
    assert llm.next_tokens(llm.prompt(STORY) + "Your name is Priya.") == []
    assert not llm.log


@pytest.mark.parametrize("name", ["recorded", "recorded:smollm3"])
def test_with_no_recording_it_makes_nothing_up(name, monkeypatch):
    monkeypatch.delenv("GOLDFISH_REQUIRE_RECORDINGS", raising=False)
    with pytest.raises(MissingRecording, match=r"ends 'Once upon a'.*Only a real model.*--live"):
        connect(name).next_tokens("Once upon a")


def test_it_asks_for_one_token_of_a_raw_prompt_that_may_not_be_cut():
    asked = []
    answer = with_choices({"token": "b", "logprob": math.log(0.25)}, {"token": "a", "logprob": 0})
    assert answering(answer, asked).next_tokens("x") == [("a", 1), ("b", pytest.approx(0.25))]
    ((path, body),) = asked
    assert (path, body["raw"], body["truncate"]) == ("/api/generate", True, False)
    assert body["options"] == {"num_predict": 1, "temperature": 0, "repeat_penalty": 1}


@pytest.mark.parametrize(
    ("answer", "words"),
    [
        (ONE_TOKEN, "gave no probabilities"),
        (ONE_TOKEN | {"done_reason": "stop"}, "gave no probabilities"),
        (ONE_TOKEN | {"done": False}, "broke off"),
        (ONE_TOKEN | {"logprobs": ["a"]}, "sent a str"),
        (with_choices({"token": "a"}), "no probability"),
        (with_choices({"token": "a", "logprob": 900}), "no probability"),
        (with_choices({"logprob": -1}), "no 'token'"),
    ],
)
def test_an_answer_with_no_probabilities_is_not_taken_for_the_end_of_the_reply(answer, words):
    with pytest.raises(ProviderError, match=words):
        answering(answer).next_tokens("x")


@pytest.mark.parametrize("prompt", ["", STORY, None])
def test_it_takes_only_a_string(prompt):
    with pytest.raises(GoldfishError, match=r"takes one string.*llm\.prompt"):
        connect("recorded").next_tokens(prompt)


def test_a_model_that_is_not_on_ollama_is_not_asked():
    with pytest.raises(SetupError, match="Use a model on Ollama"):
        scripted(Draw(0)).next_tokens("x")
