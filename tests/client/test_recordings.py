import json

import ollama
import pytest

from checker.expect import user
from classroom import cli
from goldfish import connect, ollama_settings
from goldfish.errors import (
    ContextOverflow,
    MissingRecording,
    ProviderError,
    SetupError,
    UnreadableFile,
)
from goldfish.recorded.file import read_recordings
from goldfish.support.paths import DATA


@pytest.fixture
def path(tmp_path, monkeypatch):
    monkeypatch.setenv("GOLDFISH_RECORDINGS", str(tmp_path / "recordings.jsonl"))
    return tmp_path / "recordings.jsonl"


@pytest.fixture
def recorder(server, path, monkeypatch):
    with monkeypatch.context() as recording:
        recording.setenv("GOLDFISH_RECORD", "tiny")
        return connect("recorded")


def test_a_reply_is_recorded_once_and_replayed_without_the_server(server, path, recorder):
    recorder.send([user("hi")])
    recorder.send([user("hi")])
    llm = connect("recorded")
    reply = llm.send([user("hi")])
    assert (reply.text, reply.usage.input_tokens) == ("You said hi", 1234)
    assert len(server.chats) == 1
    assert "tiny" in str(llm)
    assert {"version": 1, "server": "0.24.0"}.items() < json.loads(path.read_text()).items()


def test_the_ollama_package_is_recorded_and_replayed_alike(server, recorder):
    for llm in (lambda: recorder, lambda: connect("recorded")):
        model, options = ollama_settings(llm())
        response = ollama.Client(**options).chat(model=model, messages=[user("hi")])
        assert response.message.content == "You said hi"
    assert len(server.chats) == 1


def test_call_ids_do_not_change_which_recording_answers(server, recorder):
    for call_id in ("a", "b"):
        call = {"id": call_id, "name": "f", "arguments": {}}
        results = {"role": "tool_results", "results": [{"id": call_id, "content": "x"}]}
        recorder.send(
            [user("q"), {"role": "assistant", "content": "", "tool_calls": [call]}, results]
        )
    assert len(server.chats) == 1


def test_an_overflow_is_recorded_but_an_accident_is_not(server, path, recorder):
    server.chat = lambda _: (500, {"error": "the runner crashed"})
    with pytest.raises(ProviderError):
        recorder.send([user("hi")])
    assert not path.exists()
    server.chat = lambda _: (400, {"error": "the input length exceeds the context length"})
    for llm in (lambda: recorder, lambda: connect("recorded")):
        with pytest.raises(ContextOverflow):
            llm().send([user("hi")])


def test_a_missing_recording_says_so_and_fails_our_own_tests(monkeypatch):
    messages = [user("Nobody ever recorded this.")]
    with pytest.raises(MissingRecording):
        connect().send(messages)
    monkeypatch.delenv("GOLDFISH_REQUIRE_RECORDINGS")
    reply = connect().send(messages)
    assert reply.text.startswith("[No recording]")
    assert reply.usage.estimated


@pytest.mark.parametrize(
    ("contents", "complaint"),
    [("[]\n", "Line 1"), ("{\n", "Line 1"), ('{"version": 2}\n', "newer")],
)
def test_a_damaged_or_newer_file_is_named(path, contents, complaint):
    path.write_text(contents)
    with pytest.raises(UnreadableFile, match=complaint):
        connect()


def test_record_resumes_asks_only_what_is_missing_and_keeps_the_unused(
    server, path, recorder, monkeypatch
):
    recorder.send([user("kept")])
    recorder.send([user("unused")])
    with path.open("a") as file:
        file.write('{"version":1,"key":"cut off in mid-li')

    def lesson(notebook, name, settings, folder, allow_errors):
        for variable, value in settings.items():
            monkeypatch.setenv(variable, value)
        for text in ("kept", "new"):
            connect("recorded").send([user(text)])

    monkeypatch.setattr("classroom.authoring.recording.execute", lesson)
    assert cli.main(["record"]) == 0
    asked = [recording["asked"] for recording in read_recordings(path).values()]
    assert asked[:3] == ["kept", "unused", "new"]
    assert "What is my favorite color?" in asked
    assert [body["messages"][-1]["content"] for body in server.chats] == asked

    server.models = [{"name": "other:latest", "size": 1}]
    assert cli.main(["record", "--model", "other"]) == 0
    assert {recording["model"] for recording in read_recordings(path).values()} == {"other"}


@pytest.mark.parametrize("stream", [False, True])
@pytest.mark.parametrize("options", [None, {"temperature": 0}])
@pytest.mark.parametrize(
    ("fact", "question", "word"),
    [
        ("My name is Priya.", "What is my name?", "Priya"),
        ("My favorite color is teal. Remember that.", "What is my favorite color?", "teal"),
    ],
)
def test_the_lists_that_people_arrive_with_are_recorded(fact, question, word, options, stream):
    model, settings = ollama_settings(connect())

    def chat(*messages):
        answer = ollama.Client(**settings).chat(model, messages, options=options, stream=stream)
        text = "".join(part.message.content for part in (answer if stream else [answer]))
        return {"role": "assistant", "content": text}

    assert word in chat(user(fact), chat(user(fact)), user(question))["content"]
    assert word not in chat(user(question))["content"]


def test_the_shipped_recordings_come_from_one_model_on_one_server():
    recordings = read_recordings(DATA / "recordings.jsonl").values()
    assert len({(recording["model"], recording["server"]) for recording in recordings}) == 1


def test_the_second_model_is_recorded_and_replayed_apart(server, path, tmp_path, monkeypatch):
    monkeypatch.setattr("goldfish.recorded.file.DATA", tmp_path)
    (tmp_path / "smollm3").mkdir()
    path.touch()
    with monkeypatch.context() as recording:
        recording.setenv("GOLDFISH_RECORD", "tiny")
        recording.setenv("GOLDFISH_RECORD_NAME", "smollm3")
        connect("recorded:smollm3").send([user("second")])
        with pytest.raises(MissingRecording, match="`goldfish record`"):
            connect("recorded").send([user("second")])
        recording.delenv("GOLDFISH_RECORD_NAME")
        connect("recorded").send([user("first")])
        with pytest.raises(MissingRecording, match="--thinking"):
            connect("recorded:smollm3").send([user("first")])
    assert connect("recorded:smollm3").send([user("second")]).text == "You said second"
    assert len(server.chats) == 2


def test_recordings_that_do_not_exist_are_named():
    with pytest.raises(SetupError, match="recorded:smollm3"):
        connect("recorded:../samples")
