"""The recipe in docs/providers.md, run as it is printed, on requests as programs write them."""

import json
import re
from copy import deepcopy

import pytest
from google.genai.types import GenerateContentConfig
from hypothesis import given, settings
from hypothesis import strategies as st

import goldfish
from goldfish import clear_results, from_provider, to_provider
from goldfish.errors import InvalidMessages
from goldfish.providers import PROVIDERS
from goldfish.support.paths import ROOT
from goldfish.support.text import join_parts
from tests.lint.test_from_provider import reasoning, said
from tests.lint.test_real_histories import QUESTION, THINKING
from tests.strategies import conversations, texts

PAGE = (ROOT / "docs" / "providers.md").read_text(encoding="utf-8")
RECIPE = re.search(r"## Your own program's list\n.*?```python\n(.*?)```", PAGE, re.DOTALL)[1]
PROMPT = "Never give refunds."
PARTS = ["Order 12", "3 boxes"]


def run_recipe(request, provider):
    names = {"goldfish": goldfish, "request": deepcopy(request)}
    exec(RECIPE.replace('"anthropic"', repr(provider)), names)
    return names["request"]


def typed(parts=PARTS, kind="text"):
    return [{"type": kind, "text": part} for part in parts]


def bare(parts=PARTS):
    return [{"text": part} for part in parts]


BESIDE_THE_LIST = [
    *((provider, {"model": "any"}) for provider in PROVIDERS),
    ("responses", {"instructions": PROMPT}),
    ("anthropic", {"system": PROMPT}),
    ("anthropic", {"system": typed([PROMPT, *PARTS])}),
    ("gemini", {"systemInstruction": {"parts": bare([PROMPT, *PARTS])}}),
    ("gemini", {"system_instruction": {"parts": bare([PROMPT])}}),
    ("gemini", {"config": {"system_instruction": PROMPT, "tools": [len]}}),
    ("gemini", {"config": GenerateContentConfig(system_instruction=PROMPT, temperature=0.5)}),
    ("ollama", {"system": PROMPT}),
]


@pytest.mark.parametrize(("provider", "beside"), BESIDE_THE_LIST)
@settings(max_examples=8)
@given(messages=conversations(), padding=st.sampled_from([0, 500, 1500]))
def test_running_it_twice_gives_what_running_it_once_does(provider, beside, messages, padding):
    talk = [message for message in messages if message["role"] != "system"]
    for question in [message for message in talk if message["role"] == "user"][:-1]:
        question["content"] += " word" * padding  # so that there is something to trim
    request = beside | to_provider(talk, provider)
    once = run_recipe(request, provider)
    assert run_recipe(once, provider) == once
    assert once.keys() == request.keys()
    assert {key: once[key] for key in beside} == beside
    assert str(once).count(PROMPT) == str(request).count(PROMPT)
    assert once == request or padding


def test_a_long_chat_keeps_one_copy_of_each_instruction():
    later = {"role": "developer", "content": "Speak French."}
    request = {
        "model": "any",
        "instructions": PROMPT,
        "input": [QUESTION, said("m", "Oui."), later],
    }
    for number in range(40):
        request["input"].append({"role": "user", "content": f"{number} {'word ' * 100}"})
        request = run_recipe(request, "responses")
        request["input"].append({"role": "assistant", "content": "Oui."})
    assert request["instructions"] == PROMPT and PROMPT not in str(request["input"])
    assert request["input"][0] == later and QUESTION not in request["input"]


def test_a_config_is_never_saved_with_the_list():
    config = {"system_instruction": PROMPT, "http_options": {"headers": {"key": "secret"}}}
    messages = from_provider({"config": config, "contents": "When?"})
    assert "secret" not in json.dumps(messages) + repr(messages)


def test_two_different_prompts_are_refused():
    request = {"systemInstruction": "One.", "system_instruction": "Two.", "contents": "When?"}
    with pytest.raises(InvalidMessages, match="two different system prompts"):
        from_provider(request)


def requests_in_parts(parts):
    """For each format, a request with these parts wherever it allows parts."""
    use = {"type": "tool_use", "id": "c", "name": "f", "input": {}}
    call = {"function_call": {"id": "c", "name": "f", "args": {}}, "thought_signature": "c2ln"}
    response = {"function_response": {"id": "c", "name": "f", "response": {"output": "9"}}}
    function = {"id": "c", "type": "function", "function": {"name": "f", "arguments": '{"cut'}}
    item = {"type": "function_call", "call_id": "c", "name": "f", "arguments": '{"cut'}
    result = {"type": "tool_result", "tool_use_id": "c", "content": typed(parts)}
    outputs = [part for text in parts for part in said("m", text)["content"]]
    return {
        "openai": [
            {"role": "developer", "content": typed(parts)},
            {"role": "user", "content": typed(parts), "name": "priya"},
            {"role": "assistant", "content": typed(parts), "tool_calls": [function]},
            {"role": "tool", "tool_call_id": "c", "content": typed(parts), "name": "f"},
            {"role": "assistant", "content": typed(parts)},
        ],
        "anthropic": [
            {"role": "user", "content": typed(parts)},
            {"role": "assistant", "content": [*typed(parts[:1]), use, *typed(parts[1:])]},
            {"role": "user", "content": [result]},
            {"role": "assistant", "content": [THINKING, *typed(parts)]},
        ],
        "gemini": [
            {"role": "user", "parts": bare(parts)},
            {"role": "model", "parts": [*bare(parts[:1]), call, *bare(parts[1:])]},
            {"role": "user", "parts": [response]},
            {"role": "model", "parts": [{"text": "Hm.", "thought": True}, *bare(parts)]},
        ],
        "responses": [
            {"role": "user", "content": typed(parts, "input_text")},
            reasoning("rs_1"),
            *(said(f"m{number}", part) for number, part in enumerate(parts)),
            item,
            {"type": "function_call_output", "call_id": "c", "output": typed(parts, "input_text")},
            said("m", "") | {"content": outputs},
        ],
    }


@settings(max_examples=30)
@given(st.lists(texts | st.sampled_from(["A ", "\n\nB"]), min_size=2, max_size=3))
def test_parts_go_back_as_the_parts_that_they_were(parts):
    for provider, wire in requests_in_parts(parts).items():
        messages = json.loads(json.dumps(from_provider(wire, provider)))
        assert {m["content"] for m in messages if "content" in m} == {join_parts(parts)}
        (back,) = to_provider(messages, provider).values()
        if provider == "responses":  # an id is kept only where reasoning needs it
            del wire[-1]["id"]
        assert back == wire


OTHER_FORMATS = {
    "converse": [{"role": "user", "content": bare()}],
    "langchain": [{"type": "human", "content": PARTS}],
}


@pytest.mark.parametrize(("form", "wire"), (requests_in_parts(PARTS) | OTHER_FORMATS).items())
def test_parts_never_run_together(form, wire):
    messages = from_provider(wire, form)
    assert messages[0]["content"] == "Order 12\n\n3 boxes"
    for provider in PROVIDERS:
        assert "123" not in json.dumps(to_provider(messages, provider))
    assert "123" not in repr(goldfish.lint(wire, form))


def test_pieces_that_meet_at_a_space_are_one_sentence():
    wire = [QUESTION, {"role": "assistant", "content": typed(["The ferry", " leaves ", "at 9."])}]
    assert from_provider(wire)[1]["content"] == "The ferry leaves at 9."


@pytest.mark.parametrize(("provider", "wire"), requests_in_parts(PARTS).items())
@pytest.mark.parametrize("edit", ["Short.", "Exactly the same", "Much longer than it ever was."])
def test_an_edited_text_goes_as_it_now_is(provider, wire, edit):
    messages = clear_results(from_provider(wire, provider), keep=0)
    messages = [m | {"content": edit} if "content" in m else m for m in messages]
    sent = json.dumps(to_provider(messages, provider))
    assert "Order" not in sent and "boxes" not in sent
    assert sent.count(edit) == sum("content" in message for message in messages)


def test_ollamas_pictures_stay_with_their_messages():
    picture = {"images": ["iVBORw0KGgo="]}
    call = {"id": "c", "function": {"name": "f", "arguments": {}}}
    result = {"role": "tool", "content": "A chart.", "tool_name": "f", "tool_call_id": "c"}
    reply = {"role": "assistant", "content": "", "tool_calls": [call]}
    request = {"model": "any", "messages": [QUESTION | picture, reply, result | picture]}
    assert run_recipe(request, "ollama") == request
    with pytest.raises(InvalidMessages, match=r"messages\[0\].*images"):
        to_provider(from_provider(request), "anthropic")
