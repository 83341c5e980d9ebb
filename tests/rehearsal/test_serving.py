"""The rehearsal's server, as the vendors' own packages see it."""

import anthropic
import httpx
import ollama
import openai
import pytest
from openai.types.chat import ChatCompletion, ChatCompletionChunk
from openai.types.responses import Response

from classroom.rehearsal import server
from classroom.rehearsal.keys import DUMMY_KEY, environment_for
from classroom.rehearsal.schemas import value_for
from goldfish.messages.reply import Reply
from goldfish.messages.shape import ToolCall

TEXT = "Two lines,\nand “quotes” in them."
CALLS = [ToolCall(id=f"call_{c}", name="weather", arguments={"city": c}) for c in ("Oslo", "Lima")]
ASKED = [{"role": "user", "content": "Hello"}]


@pytest.fixture
def stage():
    def answer(exchange):
        exchange.reply = Reply(TEXT, CALLS)

    stage = server.Stage(answer)
    with server.serving(stage) as stage.url:
        yield stage


def test_chat_completions_are_the_same_whole_and_streamed(stage):
    client = openai.OpenAI(base_url=f"{stage.url}/v1", api_key="none")
    whole = client.chat.completions.create(model="m", messages=ASKED)
    ChatCompletion.model_validate(whole.to_dict())
    with client.chat.completions.stream(model="m", messages=ASKED) as stream:
        chunks = [event.chunk for event in stream if event.type == "chunk"]
        joined = stream.get_final_completion()
    for chunk in chunks:
        ChatCompletionChunk.model_validate(chunk.to_dict())
    assert sum(bool(chunk.choices[0].delta.tool_calls) for chunk in chunks) > 2 * len(CALLS)
    for message in (whole.choices[0].message, joined.choices[0].message):
        assert message.content == TEXT
        assert [call.function.arguments for call in message.tool_calls] == [
            '{"city": "Oslo"}',
            '{"city": "Lima"}',
        ]


def test_responses_are_streamed_and_continued_by_id(stage):
    client = openai.OpenAI(base_url=f"{stage.url}/v1", api_key="none")
    first = client.responses.create(model="m", input="Hello")
    Response.model_validate(first.to_dict())
    with client.responses.stream(model="m", input="More", previous_response_id=first.id) as stream:
        pieces = [event.delta for event in stream if event.type == "response.output_text.delta"]
    assert "".join(pieces) == first.output_text == TEXT
    assert [entry.text for entry in stage.exchanges[1].entries] == ["Hello", TEXT, "", "", "More"]


def test_anthropics_messages_are_the_same_whole_and_streamed(stage):
    client = anthropic.Anthropic(base_url=stage.url, api_key="none")
    whole = client.messages.create(model="m", max_tokens=9, messages=ASKED)
    anthropic.types.Message.model_validate(whole.to_dict())
    with client.messages.stream(model="m", max_tokens=9, messages=ASKED) as stream:
        joined = stream.get_final_message()
    for message in (whole, joined):
        assert message.content[0].text == TEXT
        assert [block.input for block in message.content[1:]] == [c.arguments for c in CALLS]


def test_ollamas_chat_is_the_same_whole_and_streamed(stage):
    client = ollama.Client(stage.url)
    assert client.list().models
    for replies in ([client.chat("m", ASKED)], list(client.chat("m", ASKED, stream=True))):
        assert "".join(reply.message.content for reply in replies) == TEXT
        assert sum(len(reply.message.tool_calls or ()) for reply in replies) == 2


@pytest.mark.parametrize("content", [b"[1]", b"{", b"\xff", b"[" * 100_000], ids=range(4))
def test_a_body_that_is_no_request_is_refused(stage, content):
    assert httpx.post(f"{stage.url}/api/chat", content=content).status_code == 400
    assert "not a JSON object" in stage.limit_passed


@pytest.mark.parametrize(
    "path", ["/api/chat", "/v1/chat/completions", "/v1/responses", "/v1/messages"]
)
@pytest.mark.parametrize(
    "sent", ["text", 7, {"role": 1}, [None, [], {"content": {}}]], ids=range(4)
)
def test_any_list_is_answered(stage, path, sent):
    body = {"messages": sent, "input": sent, "tools": sent, "system": sent}
    with httpx.Client(verify=False) as client:  # loading certificates is slow
        assert client.post(stage.url + path, json=body).status_code == 200
    assert stage.exchanges[0].tokens and not stage.exchanges[0].tools


def test_a_request_past_the_limit_is_refused(stage, monkeypatch):
    monkeypatch.setattr(server, "LARGEST_REQUEST", 10)
    assert httpx.post(f"{stage.url}/api/chat", json={"messages": ASKED}).status_code == 400
    assert not stage.exchanges


def test_the_program_is_given_no_key_and_no_proxy(monkeypatch):
    real = {
        "OPENAI_API_KEY": "a-real-key-1",
        "COPY": "a-real-key-1",
        "GEMINI_API_KEY": "another-key",
    }
    for name, value in (real | {"http_proxy": "http://proxy.invalid", "MAX_TOKEN": "500"}).items():
        monkeypatch.setenv(name, value)
    variables = environment_for("http://127.0.0.1:1")
    assert {variables[name] for name in real} == {DUMMY_KEY}
    assert "http_proxy" not in variables
    assert variables["MAX_TOKEN"] == "500"


def test_made_up_arguments_fit_their_schema():
    fields = {
        "unit": {"$ref": "#/$defs/unit"},
        "days": {"type": "integer", "maximum": 5},
        "cities": {"anyOf": [{"type": "null"}, {"type": "array", "items": {"type": "string"}}]},
    }
    schema = {"$defs": {"unit": {"enum": ["C", "F"]}}, "properties": fields}
    assert value_for(schema, "Oslo", 1) == {"unit": "F", "days": 5, "cities": ["Oslo"]}
    assert value_for({"properties": {"again": {"$ref": "#"}}}, "end")  # a circle ends
