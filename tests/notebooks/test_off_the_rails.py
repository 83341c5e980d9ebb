"""The lessons as people really run them: unfinished, wrong, live, and in their own words."""

import json
import re

import pytest

from goldfish.messages.reply import STAND_IN_MARK, Reply
from goldfish.messages.shape import ToolCall
from goldfish.recorded import compatible
from tests.lessons import BY_NUMBER, assemble
from tests.stub_server import StubServer

LIVE_MODEL = "ollama:tiny"


def lessons(*numbers):
    return pytest.mark.parametrize("number", numbers, ids="{:02}".format)


def code(number, *, solved):
    """Each code cell's source, by its id."""
    cells = assemble(BY_NUMBER[number], solved=solved).cells
    return {cell.id: cell.source for cell in cells if cell.cell_type == "code"}


def edited(sources, changes):
    sources = list(sources)
    for old, new in changes.items():
        assert any(old in source for source in sources), f"no cell has {old!r}"
        sources = [source.replace(old, new) for source in sources]
    return sources


def opted_in(source):
    """A switch is a constant in capitals, set to False or to the recordings."""
    source = re.sub(r"(?m)^([A-Z_]+) = False\b", r"\1 = True", source)
    return re.sub(r'(?m)^([A-Z_]+) = "recorded"', rf'\1 = "{LIVE_MODEL}"', source)


def eager_reply(request):
    """A model with awkward habits: offered a tool, it calls it, with an argument that is wrong."""
    message = {"role": "assistant", "content": "Something of my own."}
    if request.get("tools") and request["messages"][-1]["role"] == "user":
        function = {"name": request["tools"][0]["function"]["name"], "arguments": {"days": "3"}}
        message |= {"content": "", "tool_calls": [{"function": function}]}
    return {
        "message": message,
        "done": True,
        "done_reason": "stop",
        "prompt_eval_count": len(json.dumps(request["messages"])) // 4,
        "eval_count": 5,
        "_debug_info": {"rendered_template": "A prompt."},
    }


@pytest.fixture
def live_server(monkeypatch):
    def handle(received):
        if received.path == "/api/chat":
            return 200, eager_reply(received.json)
        if received.path == "/api/generate":
            step = {"top_logprobs": [{"token": "$\n", "logprob": -0.5}]}
            return 200, {"response": "$\n", "done": True, "logprobs": [step]}
        if received.path in compatible.PATHS:
            call = ToolCall(id="call_1", name="get_weather", arguments={"days": "3"})
            return 200, compatible.as_response(received.path, Reply("", [call]))
        models = [{"name": "tiny:latest", "model": "tiny:latest", "size": 1000}]
        return 200, {"version": "0.24.0", "models": models, "capabilities": ["completion", "tools"]}

    with StubServer(handle) as server:
        monkeypatch.setenv("OLLAMA_HOST", server.url)
        monkeypatch.setenv("GOLDFISH_MODEL", LIVE_MODEL)
        yield server


@lessons(5, 6, 7, 12)
def test_a_solved_tool_lesson_survives_a_model_that_calls_badly(number, live_server, run_cells):
    run = run_cells(map(opted_in, code(number, solved=True).values()))
    assert run.errors == []
    assert any(b'"tools"' in request.body for request in live_server.requests)


@pytest.mark.parametrize("provider", ["openai", "anthropic", "gemini"])
def test_a_cloud_model_with_no_key_says_so_in_a_line(provider, live_server, run_cells, monkeypatch):
    for variable in ("OPENAI_BASE_URL", "ANTHROPIC_BASE_URL", "GOOGLE_GEMINI_BASE_URL"):
        monkeypatch.setenv(variable, live_server.url)
    choice = {'MODEL = "recorded"': f'MODEL = "{provider}:any"'}
    run = run_cells(edited(code(7, solved=True).values(), choice))
    (error,) = run.errors
    assert f"{provider.upper()}_API_KEY" in error
    assert run.tracebacks == []


@pytest.mark.parametrize(
    ("number", "changes", "quoted"),
    [
        (1, {"Priya": "Wanjiru"}, "My name is Wanjiru."),
        (2, {"Priya": "Zoë", "Marco": "Oğuz"}, "my name is Oğuz."),
        (3, {"is teal": "is burnt orange"}, "colour is burnt orange."),
    ],
)
def test_the_stand_in_quotes_a_learners_own_words(number, changes, quoted, run_cells):
    cells = code(number, solved=True)
    run = run_cells(edited((cells[name] for name in cells if "check-" not in name), changes))
    assert run.errors == []
    assert re.search(rf"(?m)^{re.escape(STAND_IN_MARK)}.*\nThe user said:\n“.*{quoted}", run.text)


@pytest.mark.parametrize(
    ("changes", "about_times"),
    [
        ({"soil": "moss"}, "No times from moss on"),
        ({"slugs": "snails"}, "No times from snails on"),
        ({"topics = words.split()": "topics = ['chess', 'jazz', 'rain']"}, "seconds to read"),
    ],
    ids=["the first topic everywhere", "a later topic everywhere", "three topics of one's own"],
)
def test_lesson_04_marks_its_estimates_and_plots_no_zeros(changes, about_times, run_cells):
    run = run_cells(edited(code(4, solved=True).values(), changes))
    assert run.errors == []
    for chart in ("Your stacked bars", "Input tokens climb", "The running total"):
        assert re.search(rf"{chart}.* estimated", run.text)
    assert re.search(r"In dollars, from estimated tokens: 0\.0*[1-9]", run.text)
    assert about_times in run.text
    assert not re.search(r"\b0\.0\b", run.text)


@lessons(5, 6)
def test_a_changed_question_costs_each_later_cell_two_lines_until_undone(number, run_cells):
    cells = list(code(number, solved=False).values())
    run = run_cells([*edited(cells, {"in Oslo": "in Lima"}), *cells, "1 / 0"])
    *after_the_change, unrelated = run.errors
    assert len(after_the_change) > 1
    assert all("Undo your changes" in error for error in after_the_change)
    assert run.tracebacks == [unrelated]


def test_an_answer_that_raises_is_named_in_two_lines_in_a_later_cell(run_cells):
    answer = "def can_see(messages, word):\n    return messages[0]['text']"
    cells = code(1, solved=False) | {"answer-can_see": answer}
    run = run_cells([*cells.values(), "%tb", f"{answer}\ncan_see([], '')"])
    later, asked_for, in_its_own_cell = run.errors
    assert later.splitlines() == [
        "KeyError: 'text'",
        "It came from your can_see, whose check may say more. Line 2: return messages[0]['text']",
    ]
    assert run.tracebacks == [asked_for, in_its_own_cell]


def test_an_answer_that_never_ran_or_takes_other_arguments_costs_two_lines(run_cells):
    cells = code(1, solved=False)
    never_ran, other_arguments = (
        (cells | {"answer-can_see": answer}).values() for answer in ("", "def can_see(): ...")
    )
    run = run_cells([*never_ran, *other_arguments, "print(cost + 1)"])
    check, try_it, mismatch, a_variable = run.errors
    assert check == try_it
    assert "Run the cell with your can_see" in check
    assert "The call and the def line of can_see differ. Line 2: verdict" in mismatch
    assert run.tracebacks == [a_variable]


def test_lesson_16_draws_a_learners_own_words_with_no_recording(run_cells):
    changes = {
        "Priya paid 1250 rupees": "Zoë paid 7 €",
        'my_messages = [{"role": "user", "content": "Hi': 'my_messages = [{"role": "user", '
        '"content": "Moin',
        "Get the weather in a city.": "Look outside.",
    }
    run = run_cells(edited(code(16, solved=False).values(), changes))
    assert run.errors == []
    for words in ("·paid · 7", "messages: M oin", "Look ·outside"):
        assert words in run.text
