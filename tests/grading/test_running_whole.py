"""Every cell runs as in a kernel, and a failure is told as the learner's own check tells it."""

import html
import json

import pytest

from checker.engine import judge
from checker.exercises import all_exercises
from goldfish.support.paths import NOTEBOOKS
from tests.grading.classes import CHECK, IMPORT, RIGHT, WRONG, grade, notebook, write_files


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    top = tmp_path_factory.mktemp("whole")
    lesson = json.loads((NOTEBOOKS / "00_start_here.ipynb").read_bytes())
    last_cell = [cell for cell in lesson["cells"] if cell["cell_type"] == "code"][-1]
    code = ["".join(cell["source"]) for cell in lesson["cells"] if cell["cell_type"] == "code"]
    notes_each_cell = (
        "def note(result):\n"
        f"    with open({str(top / 'ran')!r}, 'a') as f: print(result.info.raw_cell, file=f)\n"
        "get_ipython().events.register('post_run_cell', note)"
    )
    files = {
        "whole/a.ipynb": notebook(notes_each_cell, *code),
        "loop/a.ipynb": notebook(f"import asyncio\nasyncio.get_running_loop()\n{RIGHT}"),
        "wrong/a.ipynb": notebook(IMPORT, WRONG, CHECK),
    }
    reports = grade(write_files(top / "in", files), top / "out", "--lessons", "00")
    reports.ran, reports.last_cell = (top / "ran").read_text(), "".join(last_cell["source"])
    return reports


def test_the_cells_after_the_last_check_run_too(graded):
    assert graded.ran.strip().endswith(graded.last_cell.strip())


def test_an_event_loop_is_running(graded):
    assert graded.passed("loop") == {"last_text"}


def test_the_search_for_a_cause_is_the_learners(graded, tmp_path):
    write_files(tmp_path, {"answer.py": WRONG})
    names = {}
    exec(compile(WRONG, str(tmp_path / "answer.py"), "exec"), names)
    own = judge(all_exercises()["last_text"], names["last_text"], 1)
    assert own.cause and html.unescape(own.view.html) in graded.feedback("wrong")
