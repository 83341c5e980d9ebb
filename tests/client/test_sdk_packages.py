"""The real `openai` and `anthropic` packages, over the wire that lesson 12 gives them."""

from functools import partial

import anthropic
import openai
import pytest

from checker.expect import user
from goldfish import GoldfishError, Reply, Usage, connect
from goldfish.recorded.compatible import PATHS, as_response
from goldfish.sdk_packages import sdk_settings
from tests.stub_server import StubServer

each_path = pytest.mark.parametrize("path", PATHS)
KEY = "sk-a-real-key"


def ask(llm, path, messages, *, key="ollama", elsewhere="", **more):
    model, url, wire = sdk_settings(llm)
    url = elsewhere or url
    if path == "/v1/messages":
        client = anthropic.Anthropic(base_url=url, api_key=key, http_client=wire)
        reply = client.messages.create(model=model, messages=messages, **{"max_tokens": 99} | more)
        return reply.content[0].text
    client = openai.OpenAI(base_url=url + "/v1", api_key=key, http_client=wire)
    if path == "/v1/responses":
        return client.responses.create(model=model, input=messages, **more).output_text
    reply = client.chat.completions.create(model=model, messages=messages, **more)
    return reply.choices[0].message.content


@pytest.fixture
def ollama(monkeypatch):
    def handle(received):
        if received.path in PATHS:
            stub.chats.append(received)
            reply = Reply(f"From {received.path}", usage=Usage(9, 26))
            return stub.status, as_response(received.path, reply)
        return 200, {"version": "0.24.0", "models": [{"name": "tiny", "size": 1}]}

    with StubServer(handle) as stub:
        stub.chats, stub.status = [], 200
        monkeypatch.setenv("OLLAMA_HOST", stub.url)
        yield stub


@pytest.fixture
def recorder(ollama, tmp_path, monkeypatch):
    monkeypatch.setenv("GOLDFISH_RECORDINGS", str(tmp_path / "recordings.jsonl"))
    with monkeypatch.context() as recording:
        recording.setenv("GOLDFISH_RECORD", "tiny")
        return connect("recorded")


def test_each_endpoint_has_its_own_recording_of_one_list(ollama, recorder):
    for llm in (lambda: recorder, lambda: connect("recorded")):
        assert [ask(llm(), path, [user("hi")]) for path in PATHS] == [f"From {p}" for p in PATHS]
    assert len(ollama.chats) == len(PATHS)
    assert ollama.chats[0].json == {"model": "tiny", "messages": [user("hi")], "temperature": 0}


def test_a_reply_is_played_back_under_any_cap_that_it_did_not_reach(recorder):
    ask(recorder, "/v1/messages", [user("hi")], max_tokens=1000)
    replayed = partial(ask, connect("recorded"), "/v1/messages", [user("hi")])
    assert {replayed(max_tokens=cap) for cap in (27, 1000, 4096)} == {"From /v1/messages"}
    with pytest.raises(GoldfishError, match="No recording"):
        replayed(max_tokens=26)


def test_blank_fields_share_a_recording_and_another_order_does_not(ollama, recorder):
    one, two = ({"role": "tool", "tool_call_id": n, "content": n} for n in "12")
    for messages in ([one, two], [one | {"name": None}, two], [two, one]):
        ask(recorder, PATHS[0], messages)
    assert [chat.json["messages"] for chat in ollama.chats] == [[one, two], [two, one]]


@each_path
def test_a_real_key_reaches_neither_ollama_nor_a_recording(
    ollama, recorder, path, tmp_path, monkeypatch
):
    for vendor in ("OPENAI", "ANTHROPIC"):
        monkeypatch.setenv(f"{vendor}_API_KEY", KEY)
        monkeypatch.setenv(f"{vendor}_CUSTOM_HEADERS", f"X-Gateway-Key: {KEY}")
    for llm in (recorder, connect("ollama:tiny")):
        ask(llm, path, [user("hi")], key=None)  # so the package takes the real one
    assert len(ollama.chats) == 2
    assert KEY not in repr(ollama.requests) + (tmp_path / "recordings.jsonl").read_text()


def test_ollamas_own_key_does_reach_it(ollama, monkeypatch):
    monkeypatch.setenv("OLLAMA_API_KEY", "shared")
    ask(connect("ollama:tiny"), PATHS[0], [user("hi")])
    assert ollama.chats[0].headers["authorization"] == "Bearer shared"


@each_path
def test_the_stand_in_quotes_a_list_that_has_no_recording(path, monkeypatch):
    monkeypatch.delenv("GOLDFISH_REQUIRE_RECORDINGS")
    result = [
        {"role": "tool", "tool_call_id": "a", "content": "Lima has fog."},
        {"type": "function_call_output", "call_id": "a", "output": "Lima has fog."},
        user([{"type": "tool_result", "tool_use_id": "a", "content": "Lima has fog."}]),
    ][PATHS.index(path)]
    said = ask(connect(), path, [user("How is Lima?"), {"role": "assistant"}, result])
    assert said.startswith("[No recording]")
    assert "A tool returned:\n“Lima has fog.”" in said


@each_path
def test_every_failure_is_a_line_and_is_not_retried(ollama, path, monkeypatch):
    def failure(*arguments, **more):
        with pytest.raises(GoldfishError) as caught:
            ask(*arguments, **more)
        (line,) = caught.value._render_traceback_()
        return line

    live = connect("ollama:tiny")
    assert "No recording for" in failure(connect(), path, [user("Never recorded.")])
    assert "streams are not recorded" in failure(connect(), path, [user("hi")], stream=True)
    with StubServer(lambda _: (200, {})) as other:
        assert "leave it out" in failure(live, path, [user("hi")], elsewhere=other.url)
    assert other.requests == []
    ollama.status = 500
    assert "HTTP 500" in failure(live, path, [user("hi")])
    assert len(ollama.chats) == 1
    monkeypatch.delenv("GOLDFISH_REQUIRE_RECORDINGS")
    assert "not a list of messages" in failure(connect(), path, [[user("hi")]])


def test_the_wire_keeps_each_body(ollama):
    model, url, wire = sdk_settings(connect("ollama:tiny"))
    client = openai.OpenAI(base_url=url + "/v1", api_key="ollama", http_client=wire)
    client.responses.create(model=model, input="hi")
    assert wire.sent == [{"model": "tiny", "input": "hi"}]


def test_a_temperature_that_was_given_stands(ollama):
    ask(connect("ollama:tiny"), "/v1/responses", "hi", temperature=0.5)
    assert ollama.chats[0].json["temperature"] == 0.5
