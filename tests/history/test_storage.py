import json
import os

import pytest
from hypothesis import given

from goldfish import GoldfishError, load, save
from goldfish.errors import InvalidMessages, UnreadableFile
from goldfish.files import storage
from tests.strategies import conversations

HELLO = [{"role": "user", "content": "Grüß dich 🐟"}]


def calling(**fields):
    call = {"id": "a", "name": "ferry", "arguments": {"dock": "north"}, **fields}
    return [*HELLO, {"role": "assistant", "content": "", "tool_calls": [call]}]


def document(**changes):
    fields = {"format": "goldfish-conversation", "version": 1, "messages": HELLO}
    return json.dumps(fields | changes, ensure_ascii=False, indent=1)


def nested(depth):
    return json.loads('{"a":' * depth + "1" + "}" * depth)


@pytest.fixture
def path(tmp_path):
    return tmp_path / "chat.json"


@given(messages=conversations())
def test_any_conversation_comes_back(tmp_path_factory, messages):
    path = tmp_path_factory.getbasetemp() / "any.json"
    save(messages, path)
    assert load(path) == messages


def test_the_file_is_versioned_json_that_a_person_can_read(path):
    save(HELLO, str(path))
    text = path.read_text(encoding="utf-8")
    assert json.loads(text) == json.loads(document())
    assert '\n      "content": "Grüß dich 🐟"\n' in text


def test_a_pending_call_keeps_its_attributes_and_opaque_data(path):
    opaque = {"provider": "gemini", "signature": "c2ln"}
    save(calling(opaque=opaque), path)
    (call,) = load(path)[1]["tool_calls"]
    assert (call.id, call.arguments, call["opaque"]) == ("a", {"dock": "north"}, opaque)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be"])
def test_a_file_resaved_on_windows_loads(path, encoding):
    path.write_bytes(document().replace("\n", "\r\n").encode(encoding))
    assert load(path) == HELLO


@pytest.mark.parametrize(
    ("contents", "named"),
    [
        ("", "It is empty"),
        (document()[:-9], "cut short.*line"),
        (json.dumps(HELLO), "not written by save"),
        (document(format="other"), "not written by save"),
        (document(version=2), "version 2, from a newer"),
        (document(version=True), '"version"'),
        (document(messages={}), '"messages"'),
        (document(messages=[*HELLO, {"role": "robot", "content": "Hi"}]), r"messages\[1\]"),
        (document(extra=nested(200)), "100 levels"),
        ("[" * 100_000, "100 levels"),
        (document().encode("cp1252", "replace"), "Save it as UTF-8"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_load_names_what_is_wrong(path, contents, named):
    path.write_bytes(contents if isinstance(contents, bytes) else contents.encode())
    with pytest.raises(UnreadableFile, match=named):
        load(path)


def test_a_missing_file_and_a_folder_are_named(path):
    for unreadable in (path, path.parent):
        with pytest.raises(UnreadableFile, match="Cannot read"):
            load(unreadable)


def test_both_directions_have_the_same_size_limit(path, monkeypatch):
    save(HELLO, path)
    monkeypatch.setattr(storage, "MAX_BYTES", path.stat().st_size - 1)
    with pytest.raises(UnreadableFile, match="over the limit"):
        load(path)
    with pytest.raises(InvalidMessages, match="over the limit"):
        save(HELLO, path)


@pytest.mark.parametrize(
    "unsavable",
    [
        "Hello",
        [{"role": "user", "content": object()}],
        calling(opaque={"signature": b"raw"}),
        calling(arguments={"days": float("nan")}),
        calling(arguments=nested(200)),
    ],
)
def test_a_refused_save_leaves_the_old_file(path, unsavable):
    save(HELLO, path)
    with pytest.raises(InvalidMessages, match="Nothing was saved"):
        save(unsavable, path)
    assert load(path) == HELLO


def test_a_full_disk_leaves_the_old_file_and_no_other(path, monkeypatch):
    def full(_descriptor):
        raise OSError(28, "No space left on device")

    save(HELLO, path)
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(GoldfishError, match="No space left"):
        save(calling(), path)
    assert load(path) == HELLO
    assert list(path.parent.iterdir()) == [path]


def test_a_notebook_is_never_overwritten(tmp_path):
    notebook = tmp_path / "11_capstone.ipynb"
    notebook.write_text("my work", encoding="utf-8")
    with pytest.raises(GoldfishError, match=r"End it with \.json"):
        save(HELLO, notebook)
    assert notebook.read_text(encoding="utf-8") == "my work"


def test_swapped_arguments_get_the_right_order(path):
    with pytest.raises(GoldfishError, match=r"save\(messages, path\)"):
        save(path, HELLO)
