"""The pure half of each adapter."""

import copy
import json
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from goldfish import GoldfishError, to_provider
from goldfish.errors import InvalidMessages
from tests.providers.pairing import pairs
from tests.providers.sdk_types import CHECK_REQUEST, LIST_KEYS, request_of
from tests.providers.service import ALL, CLOUD
from tests.strategies import conversations, texts

CALL = {"id": "c1", "name": "weather", "arguments": {"city": "Oslo"}}
HI = {"role": "user", "content": "Hi"}
FAILED_CALL = [
    {"role": "system", "content": "Be brief."},
    HI,
    {"role": "assistant", "content": "", "tool_calls": [CALL]},
    {"role": "tool_results", "results": [{"id": "c1", "content": "offline", "is_error": True}]},
]


def parts_of(value):
    """A value and everything in it, at any depth."""
    yield value
    if isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from parts_of(item)


def containers(value):
    return {id(part) for part in parts_of(value) if isinstance(part, dict | list)}


def test_openais_format():
    function = {"name": "weather", "arguments": '{"city": "Oslo"}'}
    call = {"id": "c1", "type": "function", "function": function}
    assert to_provider(FAILED_CALL, "openai") == {
        "messages": [
            *FAILED_CALL[:2],
            {"role": "assistant", "content": None, "tool_calls": [call]},
            {"role": "tool", "tool_call_id": "c1", "content": "Error: offline"},
        ]
    }


def test_the_responses_format():
    call = {"call_id": "c1", "name": "weather", "arguments": '{"city": "Oslo"}'}
    assert to_provider(FAILED_CALL, "responses") == {
        "input": [
            *FAILED_CALL[:2],
            {"type": "function_call", **call},
            {"type": "function_call_output", "call_id": "c1", "output": "Error: offline"},
        ]
    }


def test_anthropics_format():
    call = {"type": "tool_use", "id": "c1", "name": "weather", "input": {"city": "Oslo"}}
    result = {"type": "tool_result", "tool_use_id": "c1", "content": "offline", "is_error": True}
    assert to_provider(FAILED_CALL, "anthropic") == {
        "system": "Be brief.",
        "messages": [
            HI,
            {"role": "assistant", "content": [call]},
            {"role": "user", "content": [result]},
        ],
    }


def test_geminis_format():
    call = {
        "function_call": {"id": "c1", "name": "weather", "args": {"city": "Oslo"}},
        "thought_signature": "skip_thought_signature_validator",
    }
    result = {"id": "c1", "name": "weather", "response": {"error": "offline"}}
    assert to_provider(FAILED_CALL, "gemini") == {
        "system_instruction": {"parts": [{"text": "Be brief."}]},
        "contents": [
            {"role": "user", "parts": [{"text": "Hi"}]},
            {"role": "model", "parts": [call]},
            {"role": "user", "parts": [{"function_response": result}]},
        ],
    }


@pytest.mark.parametrize("provider", ALL)
@given(messages=conversations(max_turns=3), prefix=st.just("") | texts | st.just("x" * 50))
def test_a_valid_list_keeps_its_meaning_and_is_left_alone(provider, messages, prefix):
    calls = [call for message in messages for call in message.get("tool_calls", [])]
    results = [result for message in messages for result in message.get("results", [])]
    for item in calls + results:
        item["id"] = prefix + item["id"]
    before = copy.deepcopy(messages)

    fields = to_provider(messages, provider)

    assert messages == before
    assert not containers(fields) & containers(messages)
    assert json.loads(json.dumps(fields)) == fields
    CHECK_REQUEST[provider](request_of(provider, fields))
    strings = (part for part in parts_of(fields) if isinstance(part, str))
    assert all(m["content"] in strings for m in messages if m.get("content"))  # and in order
    said = {r["id"]: "Error: " * r["is_error"] + r["content"] for r in results}
    assert pairs(provider, fields) == [(call["arguments"], said[call["id"]]) for call in calls]


@given(messages=conversations(max_turns=3), data=st.data())
def test_appending_never_changes_what_was_sent_before(messages, data):
    """Otherwise every call would miss the provider's cache."""
    cut = data.draw(st.integers(1, len(messages)))
    for provider in ALL:
        key = LIST_KEYS[provider]
        earlier = to_provider(messages[:cut], provider)[key]
        assert to_provider(messages, provider)[key][: len(earlier)] == earlier


ODD_VALUES = [None, 7, "", "tool", [], [None], [{}], {}, {"a": {1}}, b"x", float("nan")]


@pytest.mark.filterwarnings("ignore:The key .* is never sent")
@given(messages=conversations(max_turns=2), data=st.data())
def test_a_damaged_list_is_translated_or_clearly_refused(messages, data):
    victim = data.draw(
        st.sampled_from([p for p in parts_of(messages) if isinstance(p, dict) and p])
    )
    key = data.draw(st.sampled_from([*victim, "tool_calls", "opaque"]))
    victim[key] = data.draw(st.sampled_from(ODD_VALUES))
    if data.draw(st.booleans()):
        del victim[key]
    for provider in ALL:
        try:
            assert json.dumps(to_provider(messages, provider), allow_nan=False)
        except GoldfishError as error:
            assert "messages[" in str(error)


@pytest.mark.parametrize("provider", ALL)
@pytest.mark.parametrize(
    "message",
    [
        {"role": "bot", "content": "kept"},
        {"role": "tool_results", "results": [{"id": "orphan", "content": "kept"}]},
        {"role": "assistant", "tool_calls": [{"name": "kept"}]},
    ],
)
def test_a_mistake_is_passed_on(provider, message):
    assert "kept" in parts_of(to_provider([HI, message], provider))


@pytest.mark.parametrize("provider", ALL)
def test_what_has_no_translation_is_named(provider):
    with pytest.raises(InvalidMessages) as caught:
        to_provider([HI, "Hello"], provider)
    assert caught.value.index == 1


@pytest.mark.parametrize("provider", CLOUD)
@pytest.mark.parametrize("text", ["", " \n", None])
def test_an_empty_reply_does_not_spoil_the_list(provider, text):
    fields = to_provider(
        [HI, {"role": "assistant", "content": text, "tool_calls": []}, HI], provider
    )
    assert pairs(provider, fields) == []
    assert len(*fields.values()) == (3 if provider in ("openai", "responses") else 2)


@pytest.mark.parametrize("provider", ["anthropic", "gemini"])
def test_later_system_messages_join_the_first(provider):
    messages = [{"role": "system", "content": "One."}, HI, {"role": "system", "content": "Two."}]
    assert "One.\n\nTwo." in parts_of(to_provider(messages, provider))


def test_anthropic_never_gets_one_id_twice():
    fields = to_provider(FAILED_CALL + FAILED_CALL[2:] * 2, "anthropic")
    ids = {part["id"] for part in parts_of(fields) if isinstance(part, dict) and "id" in part}
    assert len(ids) == len(pairs("anthropic", fields)) == 3


def test_translating_imports_no_sdk():
    script = (
        "import sys, goldfish\n"
        f"[goldfish.to_provider({FAILED_CALL}, provider) for provider in {ALL}]\n"
        "print({'openai', 'anthropic', 'google.genai', 'httpx', 'pydantic'} & set(sys.modules))"
    )
    run = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True)
    assert run.stdout.strip() == "set()"
