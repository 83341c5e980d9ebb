import subprocess
import sys

import ollama
import pytest

from checker.expect import stored, user
from goldfish import GoldfishError, Usage, connect, ollama_settings
from goldfish.client.log import ALL_CALLS, Call, CallLog, characters_in
from goldfish.errors import ContextOverflow, InvalidMessages, ProviderError, SetupError
from tests.stub_server import StubServer


def test_a_reply_has_its_text_and_usage_and_the_list_is_left_alone(server):
    messages = [user("hi")]
    reply = connect().send(messages)
    assert (reply.text, reply.tool_calls, reply.finish) == ("You said hi", [], "stop")
    assert str(reply.usage) == "1,234 tokens in, 5 out"
    assert messages == [user("hi")]


def test_usage_says_what_was_cached_and_what_is_estimated():
    assert str(Usage(10, 2, 8, estimated=True)) == "10 tokens in (8 cached), 2 out (an estimate)"


def test_by_default_nothing_is_dropped_thought_or_tuned(server):
    connect().send([user("hi")])
    connect(num_ctx=256, overflow="drop", think=True).send([user("hi")], temperature=0)
    settings = [
        [body[k] for k in ("truncate", "shift", "think", "options")] for body in server.chats
    ]
    assert settings == [
        [False, False, False, {}],
        [True, True, True, {"num_ctx": 256, "temperature": 0}],
    ]


def test_an_overflow_raises(server):
    server.chat = lambda body: (400, {"error": "the input length exceeds the context length"})
    with pytest.raises(ContextOverflow):
        connect().send([user("hi")])


def test_a_stream_gives_pieces_then_the_whole_reply(server):
    llm = connect()
    stream = llm.stream([user("a\x85b\u2028c")])
    assert list(stream) == ["You said ", "a\x85b\u2028c"]
    assert stream.reply.text == llm.log[-1].reply.text == "You said a\x85b\u2028c"
    assert llm.stream([user("unread")]).reply.text == "You said unread"


@pytest.mark.parametrize("body", ['{"message": {"content": "Hel"}}\n', "<html>", ""])
def test_a_broken_answer_is_an_error_and_never_a_reply(server, body):
    server.chat = lambda _: (200, body)
    llm = connect()
    with pytest.raises(ProviderError):
        llm.stream([user("hi")]).reply  # noqa: B018
    assert llm.log[-1].reply is None
    assert llm.log[-1].error


def test_the_log_holds_true_copies(server):
    call = {"id": "c1", "name": "f", "arguments": {"cities": ["Oslo"]}}
    results = {"role": "tool_results", "results": [{"id": "c1", "content": "cold"}]}
    messages = [user("hi"), {"role": "assistant", "content": "", "tool_calls": [call]}, results]
    llm = connect()
    llm.send(messages)
    call["arguments"]["cities"].append("Cairo")
    messages[0]["content"] = "edited"
    messages.clear()
    sent = llm.log[0].sent
    assert sent[0] == user("hi")
    assert sent[1]["tool_calls"][0]["arguments"] == {"cities": ["Oslo"]}


def test_the_log_forgets_its_oldest_calls_past_either_limit():
    by_count, by_size = CallLog(max_calls=3), CallLog(max_characters=2500)
    for number in range(10):
        call = Call([user(str(number) * 800)])
        by_count.add(call, characters_in(call.sent))
        by_size.add(call, characters_in(call.sent))
    assert [call.sent[0]["content"][0] for call in by_count] == ["7", "8", "9"]
    assert [call.sent[0]["content"][0] for call in by_size] == ["8", "9"]


def test_a_list_with_an_error_is_refused_at_its_cause_and_logged(server):
    results = {"role": "tool_results", "results": [{"id": "c1", "content": "cold"}]}
    messages, llm = [user("hi"), stored("Let me look."), results], connect()
    with pytest.raises(InvalidMessages, match=r"messages\[1\]") as refusal:
        llm.send(messages)
    assert refusal.value.index == 1
    assert server.chats == []
    assert (llm.log[0].sent, llm.log[0].reply) == (messages, None)
    assert llm.send(messages, validate=False).text == "You said cold"


def test_a_warning_does_not_stop_a_call(server):
    assert connect().send([user("one"), user("two")]).text == "You said two"


@pytest.mark.parametrize("validate", [True, False])
@pytest.mark.parametrize("messages", ["hi", None, ["hi"], user("hi")])
def test_nonsense_gets_a_clear_error(server, messages, validate):
    with pytest.raises(GoldfishError):
        connect().send(messages, validate=validate)


def test_a_list_that_holds_itself_is_refused(server):
    messages = [user("hi")]
    messages.append(messages)
    with pytest.raises(InvalidMessages, match="contains itself"):
        connect().send(messages)


def test_the_ollama_package_reaches_the_same_model_and_is_logged(server):
    llm = connect()
    model, options = ollama_settings(llm)
    client = ollama.Client(**options)
    assert client.chat(model=model, messages=[user("a")]).message.content == "You said a"
    assert len(list(client.chat(model=model, messages=[user("b")], stream=True))) == 3
    assert [call.reply.text for call in llm.log] == ["You said a", "You said b"]
    assert ALL_CALLS[-1].sent == [user("b")]


def test_the_ollama_package_gets_the_settings_and_the_password(server, monkeypatch):
    monkeypatch.setenv("OLLAMA_HOST", server.url.replace("//", "//ada:s%40lt@"))
    llm = connect(num_ctx=256)
    model, options = ollama_settings(llm)
    client = ollama.Client(**options)
    llm.send([user("a")])
    client.chat(model, [user("a")])
    client.chat(model, [user("a")], think=True, options={"num_ctx": 512})
    client.list()
    ours, theirs, overruled = server.chats
    assert ours.items() <= theirs.items()
    assert (overruled["think"], overruled["options"]) == (True, {"num_ctx": 512})
    assert {r.headers["authorization"] for r in server.requests} == {"Basic YWRhOnNAbHQ="}
    assert "ada" not in str(options)


def test_bare_connect_prefers_the_variable_then_a_live_model_then_recordings(server, monkeypatch):
    assert (connect().kind, connect().name) == ("live", "ollama:tiny")
    server.models = []
    assert connect().kind == "recorded"
    assert "goldfish model" in str(connect())
    monkeypatch.setenv("GOLDFISH_MODEL", "ollama:tiny")
    with pytest.raises(SetupError):
        connect()


def test_a_named_model_is_never_replaced(server, monkeypatch):
    with pytest.raises(SetupError, match="tiny"):
        connect("ollama:gemma4")
    with StubServer(None) as stopped:
        monkeypatch.setenv("OLLAMA_HOST", stopped.url)
    with pytest.raises(SetupError):
        connect("ollama:tiny")
    assert connect().kind == "recorded"


@pytest.mark.parametrize(
    ("model", "options"),
    [
        ("gemma4", {}),
        ("openai", {}),
        ("", {}),
        ("recorded", {"overflow": "trim"}),
        ("recorded", {"num_ctx": 0}),
        ("recorded", {"timeout": None}),
        ("openai:gpt", {"num_ctx": 256}),
    ],
)
def test_a_bad_setting_is_named(model, options):
    with pytest.raises(SetupError, match=next(iter(options), "provider:model")):
        connect(model, **options)


def test_importing_the_course_loads_nothing_heavy():
    code = "import goldfish, checker, sys; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"httpx", "matplotlib", "IPython", "pydantic", "psutil"} & set(loaded)
