"""Lesson 17, as far as it goes with no rehearsal. tests/thorough has the rest."""

import pytest

from checker.cells import cell_source
from checker.engine import judge
from checker.exercises import all_exercises
from checker.judges.program_text import blank_functions, with_functions
from goldfish import GoldfishError, connect
from tests.answers import run_cell
from tests.lessons import BY_NUMBER, REHEARSED, assemble

each_step = pytest.mark.parametrize("name", REHEARSED)


def cell_with(words):
    cells = assemble(BY_NUMBER[17], solved=False).cells
    return next(c.source for c in cells if c.cell_type == "code" and words in c.source)


def program_of(name, old="", new="", blank=()):
    """Run the solved cells as far as that one, which is edited. Those in `blank` are starters."""
    names = run_cell(cell_with("START = "), with_functions=with_functions)
    for step in REHEARSED[: REHEARSED.index(name) + 1]:
        exercise = all_exercises()[step]
        source = cell_source(exercise, exercise.starter if step in blank else exercise.solution)
        if step == name and old:
            assert source.count(old) == 1, old
            source = source.replace(old, new)
        names = run_cell(source, **names)
    return names[name]


def save(program):
    imports = {"blank_functions": blank_functions, "llm": connect()}
    source = f"import sys\nfrom pathlib import Path\n{cell_with('my_chat_')}"
    run_cell(source, chat_fits=program, **imports)


@each_step
def test_a_starter_is_unattempted_whatever_came_before(name):
    exercise = all_exercises()[name]
    assert len(exercise.hints) >= 2 and exercise.takeaway
    for blank in ([name], REHEARSED):
        assert judge(exercise, program_of(name, blank=blank)).status == "unattempted"


def test_a_blank_function_of_an_earlier_step_is_named():
    program = program_of("chat_fits", blank=["chat_streams"])
    assert "`take_turn` is still blank" in judge(all_exercises()["chat_fits"], program).did


@pytest.mark.parametrize("thing", [None, "a reply", "def main(:", 7, [1, 2], print, object()])
def test_the_wrong_kind_of_thing_gets_a_sentence(thing):
    result = judge(all_exercises()["chat_remembers"], thing)
    assert (result.status, result.code) == ("failed", "not-a-program")


@each_step
def test_in_a_browser_it_is_marked_later(name, monkeypatch):
    program = program_of(name)
    monkeypatch.setattr("goldfish.support.browser.IN_BROWSER", True)
    assert judge(all_exercises()[name], program).status == "later"


def test_a_function_replaces_its_namesake_and_nothing_else():
    program = program_of("chat_fits")
    assert [program.count(f"def {name}(") for name in ("main", "take_turn", "trim")] == [1, 1, 1]
    assert program.endswith("\nmain()\n") and "stream=True" in program
    with pytest.raises(GoldfishError, match="no brackets"):
        with_functions(program, None)


def test_saving_replaces_no_file(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "my_chat.py").write_bytes(b"mine \xff")
    save(program_of("chat_fits", blank=REHEARSED))
    for _ in range(2):
        save(program_of("chat_fits"))
    saved = {path.name: path.read_bytes() for path in tmp_path.iterdir()}
    assert saved.keys() == {"my_chat.py", "my_chat_2.py"} and saved["my_chat.py"] == b"mine \xff"
