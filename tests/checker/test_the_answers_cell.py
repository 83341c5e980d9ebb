"""A check follows the answer's own cell: how its last run ended, and what its lines do."""

import re

import pytest
from jupyter_client.manager import run_kernel

from checker.cells import cell_source
from checker.exercises import find_exercise
from goldfish.support.paths import NOTEBOOKS

START = """
import os, sys
sys.path.insert(0, {folder!r})
os.environ.update(GOLDFISH_MODEL="recorded", GOLDFISH_PROGRESS="off")
os.environ.pop("GOLDFISH_REQUIRE_RECORDINGS", None)
import ollama
from checker import check
from llm import connect, ollama_settings
llm = connect()
MODEL, options = ollama_settings(llm)
chat = ollama.Client(**options).chat
garden = [dict(role="user", content="Name one yellow flower.")]
reply = llm.send(garden)
"""


class Notebook:
    def __init__(self, kernel, gives_ids):
        self._kernel, self._gives_ids = kernel, gives_ids

    def run(self, code, cell_id="another"):
        """What the cell shows, as text."""
        metadata = {"cellId": cell_id} if self._gives_ids else {}
        content = {"code": code, "silent": False, "store_history": True, "stop_on_error": False}
        request = self._kernel.session.msg("execute_request", content, metadata=metadata)
        self._kernel.shell_channel.send(request)
        shown = []
        while True:
            message = self._kernel.get_iopub_msg(timeout=120)
            content = message["content"]
            if message["parent_header"].get("msg_id") != request["header"]["msg_id"]:
                continue
            if content.get("execution_state") == "idle":
                return re.sub(r"\x1b\[[0-9;]*m", "", "\n".join(shown))
            shown += [content.get("data", {}).get("text/plain", ""), *content.get("traceback", ())]

    def answer(self, name, old="", new="", code="solution"):
        exercise = find_exercise(name)
        source = cell_source(exercise, getattr(exercise, code))
        assert old in source
        return self.run(source.replace(old, new, 1), exercise.cell_id)

    def check(self, name):
        return self.run(find_exercise(name).check_call)


@pytest.fixture(scope="module")
def kernel(tmp_path_factory):
    with run_kernel(cwd=tmp_path_factory.mktemp("kernel")) as kernel:
        assert Notebook(kernel, False).run(START.format(folder=str(NOTEBOOKS))).strip() == ""
        yield kernel


@pytest.fixture(params=[True, False], ids=["with ids", "without"])
def notebook(kernel, request):
    return Notebook(kernel, request.param)


@pytest.mark.parametrize(
    ("name", "old", "new", "words"),
    [
        ("two_calls", "reply.usage", "reply.useage", ["line 6", "reply.useage", "`.usage`"]),
        ("two_calls", 'Priya."})', 'Priya."}', ["SyntaxError", "line 3", "bracket"]),
        ("turn", "user_text):", "user_text)", ["SyntaxError", "line 1", "colon"]),
        ("turn", "    reply =", "  reply =", ["IndentationError", "line 4"]),
        ("first_message", '"role"', "role", ["NameError", "line 1", "in quotes"]),
    ],
)
@pytest.mark.parametrize("before", ["starter", "solution"])
def test_a_cell_that_failed_is_the_whole_message(notebook, name, old, new, words, before):
    notebook.answer(name, code=before)
    assert "IPython" not in notebook.answer(name, old, new)
    told = notebook.check(name).strip().splitlines()
    assert [line.partition(":")[0] for line in told] == [
        "✗ Not yet",
        "What happened",
        "What is needed",
    ]
    assert all(word in " ".join(told) for word in words), told
    notebook.answer(name)
    assert "Passed" in notebook.check(name)


def test_an_answer_that_never_ran_is_told_of_its_cells_error(notebook):
    notebook.run("globals().pop('rename', None)")
    notebook.answer("rename", "new):", "new)")
    assert "Your answer's cell gave `SyntaxError: expected ':'`, at line 1" in notebook.check(
        "rename"
    )


def test_a_right_function_passes_though_a_trial_below_it_fails(notebook):
    notebook.answer("last_text", '["content"]', '["content"]\n\nlast_text([])')
    assert "Passed" in notebook.check("last_text")


def test_a_misspelt_name_does_not_pass_on_the_older_function(kernel):
    notebook = Notebook(kernel, gives_ids=True)
    notebook.answer("turn")
    notebook.answer("turn", "def turn", "def trun")
    assert "no longer defines `turn`" in notebook.check("turn")


def test_a_list_that_the_cell_no_longer_makes_is_not_judged_by_an_earlier_run(notebook):
    notebook.answer("teal", code="starter")
    notebook.answer("teal", "    messages = []\n", "", code="starter")
    told = notebook.check("teal")
    assert "Your cell never makes `messages`" in told and "made afresh" not in told


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("send(messages)", "send(garden)", "Line 4, `reply = llm.send(garden)`, sends `garden`"),
        ("reply = llm.send", "llm.send", "Line 4, `llm.send(messages)`, calls the model, and no"),
        ('"content": reply.text', '"content": "reply.text"', "Line 5, `messages.append("),
    ],
)
def test_the_line_of_a_cell_is_named(notebook, old, new, words):
    notebook.answer("two_calls", old, new)
    assert words in notebook.check("two_calls")


def test_the_first_lessons_do_not_speak_of_tools(notebook):
    notebook.answer("first_message", '"content"', '"text"')
    told = notebook.check("first_message")
    assert "Not yet" in told and "tool" not in told
