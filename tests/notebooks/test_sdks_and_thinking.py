"""What lessons 12 and 13 say of their recordings, and the two lessons off the rails."""

import re
import sys

import pytest

from goldfish.messages.reply import STAND_IN_MARK
from tests.lessons import LESSONS, assemble
from tests.notebooks.test_off_the_rails import LIVE_MODEL, code, eager_reply, edited, opted_in
from tests.stub_server import StubServer

THE_NUMBERS = """
print(f"wrote {reply.usage.output_tokens} tokens|{quick.usage.output_tokens} with thinking off")
print(f"{kept.usage.input_tokens} tokens with the old|{dropped.usage.input_tokens} tokens without")
assert (capped.text, capped.finish, capped.usage.output_tokens) == ("", "length", 40)
assert "7" in kept.text and "7" in dropped.text
assert "get_weather" in calling.thinking and len(calling.tool_calls) == 1
assert ["thinking" in message for message in lighter] == [False, False, False, True, False]
assert is_thinking_sent(no_key) and not is_thinking_sent(emptied)
assert is_thinking_sent(drop_old_thinking([in_progress, question])[0])
"""


def test_lesson_12_gets_both_cities_weather_through_each_package(run_cells, tmp_path):
    (tmp_path / "chat.py").write_text("mine")
    sources = code(12, solved=True).values()
    run = run_cells(
        edited(sources, {"max_tokens=1000, messages=messages": "max_tokens=300, messages=messages"})
    )
    assert run.errors == [] and STAND_IN_MARK not in run.text
    answers = [line for line in run.text.splitlines() if "snowing" in line and "sunny" in line]
    assert len(answers) == 4
    assert (tmp_path / "chat.py").read_text() == "mine"


def test_lesson_13_quotes_the_counts_of_its_recordings(run_cells):
    run = run_cells([*code(13, solved=True).values(), THE_NUMBERS])
    assert run.errors == [] and STAND_IN_MARK not in run.text
    prose = " ".join(" ".join(cell.source for cell in markdown(13)).split())
    for phrase in "|".join(run.text.strip().splitlines()[-2:]).split("|"):
        assert phrase in prose


def markdown(number):
    cells = assemble(LESSONS[number], solved=False).cells
    return [cell for cell in cells if cell.cell_type == "markdown"]


@pytest.mark.parametrize(
    ("number", "changes", "says"),
    [
        (12, {"in Oslo and in Cairo": "in Lima"}, "It calls no tool."),
        (13, {"Is 91 prime": "Is 97 prime", "in Oslo": "in Lima"}, "It does not think."),
    ],
)
def test_a_changed_question_goes_to_the_stand_in_which_says_so(number, changes, says, run_cells):
    run = run_cells(edited(code(number, solved=True).values(), changes))
    assert run.errors == []
    assert says in run.text


def test_a_live_model_that_cannot_think_still_answers_in_lesson_13(run_cells, monkeypatch):
    def handle(received):
        if received.path != "/api/chat":
            models = [{"name": "tiny:latest", "model": "tiny:latest", "size": 1000}]
            return 200, {"version": "0.24.0", "models": models, "capabilities": ["completion"]}
        if received.json["think"]:
            return 400, {"error": '"tiny" does not support thinking'}
        return 200, eager_reply(received.json)

    with StubServer(handle) as server:
        monkeypatch.setenv("OLLAMA_HOST", server.url)
        monkeypatch.setenv("GOLDFISH_MODEL", LIVE_MODEL)
        run = run_cells(map(opted_in, code(13, solved=False).values()))
    assert run.errors == []
    assert "456 out" in run.text
    assert "with thinking off" in run.text and "Something of my own." in run.text


def test_chat_py_is_short_and_imports_nothing_of_the_course():
    names = {}
    exec(next(s for s in code(12, solved=False).values() if s.startswith("PROGRAM =")), names)
    assert len([line for line in names["PROGRAM"].splitlines() if line]) <= 47
    imported = re.findall(r"(?m)^\s*(?:import|from) (\w+)", names["PROGRAM"])
    assert set(imported) - sys.stdlib_module_names == {"ollama"}
