"""A program written against a release keeps working."""

import inspect
import json
import re
from importlib import import_module

import pytest

from checker import CheckFailed, Result, check
from checker.exercises import exercises_by_lesson
from classroom.cli import main
from goldfish import connect
from goldfish.rules.catalogue import RULES
from goldfish.views.chat import chat_widget
from goldfish.views.cost import cost_sliders
from goldfish.views.formats import wire_formats
from goldfish.views.window import window_slider
from tests.released import interface

HELLO = [{"role": "user", "content": "Say hello in five words or fewer."}]


def takes_every_call(now, then):
    """The old parameters keep their places and defaults, and any new one may be left out."""
    in_order = next((n for n, each in enumerate(then) if each.startswith("*")), len(then))
    is_optional = all("=" in each or each.startswith("*") for each in {*now} - {*then})
    return now[:in_order] == then[:in_order] and {*then} - {"*"} <= {*now} and is_optional


def what_broke(path, then):
    module, _, names = path.partition(":")
    name, _, member = names.partition(".")
    if not hasattr(import_module(module), name):
        return "it is gone"
    value = getattr(import_module(module), name)
    if member and not hasattr(value, member):
        is_field = inspect.isclass(value) and member in interface.members(value)
        return None if is_field else "it is gone"
    if then is None:
        return None
    now = interface.parameters(getattr(value, member) if member else value)
    # A default is pinned by its repr, and a Usage's has since been put in angle brackets.
    now = [re.sub(r"<(\d+ tokens in, [^>]*)>", r"\1", each) for each in now]
    return None if takes_every_call(now, then) else f"it took {then}, and takes {now}"


def test_public_names_keep_their_parameters_and_defaults(pinned):
    broken = {path: what_broke(path, then) for path, then in pinned["names"].items()}
    assert {path: why for path, why in broken.items() if why} == {}


@pytest.mark.parametrize(
    "now", [["b", "a", "*", "c=1"], ["a", "b", "*", "c=2"], ["a", "b"], ["a", "b", "d", "c=1"]]
)
def test_a_change_of_parameters_would_be_noticed(now):
    assert not takes_every_call(now, ["a", "b", "*", "c=1"])


def test_documented_attributes_are_there():
    llm = connect("recorded")
    llm.send(HELLO)
    for thing, attributes in [
        (llm, "kind log name"),
        (llm.log[0], "sent tools streamed reply error"),
        (cost_sliders(1.0), "turns tokens chart summary"),
        (window_slider(HELLO), "size dropped picture"),
        (wire_formats(HELLO), "picker overview detail"),
        (chat_widget(llm, lambda *_: HELLO), "box send stop ask wait messages input_tokens status"),
    ]:
        assert [name for name in attributes.split() if not hasattr(thing, name)] == []


def test_a_result_has_its_status_message_and_code(monkeypatch):
    wrong = {"role": "assistant", "content": "Hello!"}
    result = check("first_message", wrong)
    assert isinstance(result, Result) and not result
    assert (result.status, result.code) == ("failed", "wrong-role")
    assert "assistant" in result.message
    assert check("first_message", ...).status == "unattempted"
    monkeypatch.setenv("GOLDFISH_STRICT", "1")
    with pytest.raises(CheckFailed):
        check("first_message", wrong)


def test_commands_keep_their_flags(pinned, monkeypatch):
    monkeypatch.delenv("GOLDFISH_MODEL")  # it is the default of one
    today = interface.flags()
    for command, arguments in pinned["commands"].items():
        for name, then in arguments.items():
            now = today[command].pop(name)
            if then["required"] and now["takes"] == "?":  # it may now be left out
                now |= {"required": True, "takes": None}
            assert now | {"choices": []} == then | {"choices": []}, (command, name)
            assert not now["choices"] or {*then["choices"]} <= {*now["choices"]}
        assert not any(new["required"] for new in today[command].values())


def test_exercises_keep_their_lessons_and_parameters(pinned):
    today = {e.name: (lesson, e) for lesson, each in exercises_by_lesson().items() for e in each}
    for name, then in pinned["exercises"].items():
        lesson, exercise = today[name]
        taken = [] if exercise.variable else interface.parameters(exercise.solution)
        assert then == {"lesson": lesson, "variable": exercise.variable, "parameters": taken}


def test_recordings_keep_their_keys_and_replies(pinned):
    assert pinned["recordings"].items() - interface.recordings().items() == set()


def test_tools_keep_their_schemas(pinned):
    assert interface.schemas() == pinned["tool schemas"]


# The first release named vendors that accept these, or gave an error with the vendor unknown.
ACCEPTED_BY_SOME = ("arguments-invalid-json", "calls-split", "empty-reply", "signature-missing")


def test_lint_keeps_its_codes_and_its_json(release, pinned, capsys):
    assert set(pinned["lint codes"]) <= RULES.keys()
    for line in (release / "lint.jsonl").read_text("utf-8").splitlines():
        sample = json.loads(line)
        (release / "list.json").write_text(json.dumps(sample["history"]))
        status = main(["lint", str(release / "list.json"), "--json"])
        (now,), then = json.loads(capsys.readouterr().out), sample["record"]
        assert now.keys() >= then.keys() and now["format"] == then["format"]
        assert status == any(finding["severity"] == "error" for finding in now["findings"])
        for found, was in zip(now["findings"], then["findings"], strict=True):
            wording = {key: found[key] for key in ("cause", "fix", "message")}
            if was["code"] in ACCEPTED_BY_SOME:
                wording |= {key: found[key] for key in ("severity", "rejected_by")}
            assert {key: found[key] for key in was} == was | wording
