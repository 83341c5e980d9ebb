"""Each lesson in a real kernel: untouched on an awkward model, and with odd answers."""

# ruff: noqa: F401, F811 (fixtures are imported)
import re

from tests.lessons import BY_NUMBER
from tests.notebooks.conftest import run_cells
from tests.notebooks.test_off_the_rails import code, lessons, live_server, opted_in

ODD_VALUES = ["0", "'text'", "[]", "[1]", "{}", "{'role': 'user'}", "[{'role': 'user'}]"]


@lessons(*BY_NUMBER)
def test_an_untouched_lesson_raises_nothing_on_a_live_model(number, live_server, run_cells):
    run = run_cells(map(opted_in, code(number, solved=False).values()))
    assert run.errors == []
    assert live_server.requests


@lessons(*range(1, 8), 12, 13)
def test_an_answer_that_returns_the_wrong_thing_gives_no_traceback_later(number, run_cells):
    cells = code(number, solved=True)
    sources = []
    for value in ODD_VALUES:
        for name, source in cells.items():
            if name.startswith("answer-") and re.search(r"(?m)^def ", source):
                sources.append(f"def {name.removeprefix('answer-')}(*_): return {value}")
            elif not name.startswith("check-") and "cost_sliders(" not in source:
                sources.append(source)
    assert run_cells(sources).tracebacks == []
