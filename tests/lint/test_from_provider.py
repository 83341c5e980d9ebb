"""A provider's list comes into the course's shape, and goes out again as it was."""

import json
from copy import deepcopy

import anthropic.types as claude
import ollama
import pytest
from google.genai import types as gemini
from hypothesis import given, settings
from openai.types import responses
from openai.types.chat import ChatCompletionMessage
from pydantic import TypeAdapter

from goldfish import clear_results, count_tokens, from_provider, summarise, to_provider, trim
from goldfish.errors import InvalidMessages
from goldfish.providers import PROVIDERS
from goldfish.rules import find_problems
from tests.lint.faults import turn, without_ids
from tests.lint.test_real_histories import (
    IMAGE,
    QUESTION,
    SEARCH,
    THINKING,
    anthropic_loop,
    gemini_loop,
    openai_call,
    openai_loop,
)
from tests.strategies import conversations

BLOCKS = TypeAdapter(list[claude.ContentBlock])
ANSWER = {"role": "assistant", "content": "At 09:40."}
THANKS = {"role": "user", "content": "Thanks."}


def as_object(item, provider):
    """As a program has it that appends what the SDK returned."""
    if provider == "gemini":
        return gemini.Content.model_validate_json(json.dumps(item))
    if item.get("type") == "function_call":
        return responses.ResponseFunctionToolCall(**item)
    if item.get("type") == "reasoning":
        return responses.ResponseReasoningItem(**item)
    if item.get("role") != "assistant" or provider == "responses":
        return item
    if provider == "openai":
        return ChatCompletionMessage(**item)
    is_text = isinstance(item["content"], str)
    return item if is_text else item | {"content": BLOCKS.validate_python(item["content"])}


def with_objects(body, provider):
    key = next(key for key in ("messages", "contents", "input") if key in body)
    return body | {key: [as_object(item, provider) for item in body[key]]}


@pytest.mark.parametrize("provider", PROVIDERS)
@settings(max_examples=40)
@given(messages=conversations())
def test_a_request_comes_back_the_same(provider, messages):
    body = to_provider(messages, provider)
    before, converted = deepcopy(body), from_provider(body, provider)
    assert to_provider(converted, provider) == body == before
    assert from_provider(body) == converted
    assert find_problems(converted, sending=True) == []
    assert error_flags(converted) == error_flags(messages)
    if provider != "ollama":  # whose objects have no ids
        assert from_provider(with_objects(body, provider)) == converted


def error_flags(messages):
    return {r["id"]: r["is_error"] for message in messages for r in message.get("results", [])}


@pytest.mark.parametrize(
    ("provider", "build"), [("ollama", ollama.Message), ("gemini", gemini.Content)]
)
@settings(max_examples=25)
@given(messages=conversations())
def test_calls_with_no_ids_keep_their_own_results(provider, build, messages):
    *_, (key, wire) = to_provider(messages, provider).items()
    converted = from_provider([build(**message) for message in without_ids(wire)])
    assert find_problems(converted, sending=True) == []
    assert without_ids(to_provider(converted, provider)[key]) == without_ids(wire)


def reasoning(id):
    return {"type": "reasoning", "id": id, "summary": [], "encrypted_content": "c2ln"}


def said(id, text):
    content = [{"type": "output_text", "text": text, "annotations": []}]
    fields = {"role": "assistant", "status": "completed", "content": content}
    return {"type": "message", "id": id, **fields}


FERRY = {"id": "c1", "name": "ferry"}
SIGNED = {
    "anthropic": {
        "system": "Be brief.",
        "messages": [
            *anthropic_loop(THINKING, {"type": "text", "text": "Let me see."}, is_error=True),
            {"role": "assistant", "content": [THINKING, {"type": "text", "text": "No."}]},
            THANKS,
            *anthropic_loop({"type": "redacted_thinking", "data": "eA=="}, id="toolu_2")[1:],
        ],
    },
    "gemini": {
        "contents": [
            {"role": "user", "parts": [{"text": "When?"}]},
            {
                "role": "model",
                "parts": [
                    {"text": "Hm.", "thought": True},
                    {"function_call": FERRY | {"args": {}}, "thought_signature": "c2l-"},
                ],
            },
            {"role": "user", "parts": [{"function_response": FERRY | {"response": {"at": 9}}}]},
            {"role": "model", "parts": [{"text": "At 9.", "thought_signature": "c2ln"}]},
        ]
    },
    "openai": {
        "messages": [
            {"role": "developer", "content": "Be brief."},
            QUESTION | {"name": "priya"},
            *openai_loop(openai_call(extra_content={"google": {"thought_signature": "c2ln"}}))[1:],
            ANSWER | {"reasoning_content": "Hm."},
        ]
    },
    "ollama": {"messages": [QUESTION, ANSWER | {"thinking": "Hm."}, THANKS]},
    "responses": {
        "input": [
            {"role": "developer", "content": "Be brief."},
            QUESTION,
            reasoning("rs_1"),
            {"type": "function_call", "id": "fc_1", "call_id": "c", "name": "f", "arguments": "{}"},
            {"type": "function_call_output", "call_id": "c", "output": "09:40"},
            reasoning("rs_2"),
            said("msg_1", "At 09:40."),
            THANKS,
        ]
    },
}


@pytest.mark.parametrize("provider", SIGNED)
def test_thinking_and_signatures_go_back_as_they_came(provider):
    body = SIGNED[provider]
    converted = json.loads(json.dumps(from_provider(body)))
    assert find_problems(converted) == []
    assert to_provider(converted, provider) == body
    if provider != "ollama":
        assert from_provider(with_objects(body, provider)) == converted
    for other in set(PROVIDERS) - {provider}:
        assert "c2l" not in json.dumps(to_provider(converted, other))


def test_an_anthropic_list_is_trimmed_between_turns():
    body = to_provider(turn(1, [2]) + turn(2, [1, 1]), "anthropic")
    messages = from_provider(body["messages"])
    kept = trim(messages, count_tokens(messages) - 1)
    assert to_provider(kept, "anthropic")["messages"] == body["messages"][4:]


def test_text_after_results_becomes_a_message_of_its_own():
    history = anthropic_loop()
    history[2]["content"].append({"type": "text", "text": "Thanks."})
    assert from_provider(history)[3] == THANKS


@pytest.mark.parametrize(
    "request_",
    [
        {"system": [{"type": "text", "text": "Be brief."}], "messages": [QUESTION]},
        {"instructions": "Be brief.", "input": QUESTION["content"]},
        {"systemInstruction": {"parts": [{"text": "Be brief."}]}, "contents": QUESTION["content"]},
        {
            "config": gemini.GenerateContentConfig(system_instruction="Be brief."),
            "contents": QUESTION["content"],
        },
    ],
)
def test_a_system_prompt_beside_the_list_comes_first(request_):
    prompt, question = from_provider(request_)
    assert (prompt["role"], prompt["content"], question) == ("system", "Be brief.", QUESTION)


PICTURE = {"type": "image", "source": {"type": "url", "url": "https://example.com/a.png"}}
CALLED_BY_CODE = {"type": "tool_use", **FERRY, "input": {}, "caller": {"type": "code_execution"}}
OUTPUT = {"type": "function_call_output", "call_id": "c1", "output": "09:40"}
CONVERSE_PICTURE = [
    {"role": "user", "content": [{"text": "When?"}]},
    {"role": "assistant", "content": [{"toolUse": {"toolUseId": "c", "name": "f", "input": {}}}]},
    {"role": "user", "content": [{"toolResult": {"toolUseId": "c", "content": [{"image": {}}]}}]},
]


def test_a_picture_in_the_system_prompt_is_not_made_into_text():
    with pytest.raises(InvalidMessages, match="system prompt"):
        from_provider({"system": [PICTURE], "messages": [QUESTION]})


@pytest.mark.parametrize(
    ("history", "index", "word"),
    [
        ([QUESTION, ANSWER, {"role": "user", "content": [IMAGE]}], 2, "image_url"),
        ([QUESTION, {"role": "assistant", "content": SEARCH}], 1, "server_tool_use"),
        (anthropic_loop(content=[PICTURE]), 2, "image"),
        (gemini_loop({"inlineData": {"data": "AA=="}}), 2, "inlineData"),
        ([QUESTION, {"type": "web_search_call", "id": "ws_1"}], 1, "web_search_call"),
        (openai_loop(openai_call())[::2], 1, "never stored"),
        ([QUESTION, {"role": "assistant", "content": [CALLED_BY_CODE]}], 1, "caller"),
        ({"previous_response_id": "resp_1", "input": [OUTPUT]}, 0, "whole history"),
        (CONVERSE_PICTURE, 2, "image"),
    ],
)
def test_what_the_shape_cannot_hold_is_refused_by_index(history, index, word):
    with pytest.raises(InvalidMessages, match=rf"messages\[{index}\].*{word}") as caught:
        from_provider(history)
    assert caught.value.index == index


@pytest.mark.parametrize("provider", PROVIDERS)
@pytest.mark.parametrize(
    "use", [lambda m: trim(m, 50), clear_results, lambda m: summarise(None, m), count_tokens]
)
def test_a_providers_list_must_be_converted_first(provider, use):
    body = to_provider(turn(1, [1]), provider)
    (wire,) = body.values()
    for given_ in (body, wire):
        with pytest.raises(InvalidMessages, match="from_provider"):
            use(given_)
