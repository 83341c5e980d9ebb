import shutil

import nbformat
import pytest

from classroom import cli
from classroom.lesson_choice import choose_lessons
from goldfish import GoldfishError
from goldfish.support.paths import NOTEBOOKS
from tests.lessons import LESSONS, notebook_path
from tests.nbval_run import nbval

each_lesson = pytest.mark.parametrize("lesson", LESSONS, ids=lambda lesson: lesson.number)


def code_cells(lesson, solved):
    notebook = nbformat.read(notebook_path(lesson, solved=solved), as_version=4)
    nbformat.validate(notebook)
    return [cell for cell in notebook.cells if cell.cell_type == "code"]


@each_lesson
def test_every_solution_cell_has_a_count_since_nbval_compares_no_other(lesson):
    cells = code_cells(lesson, solved=True)
    assert [cell.execution_count for cell in cells] == list(range(1, len(cells) + 1))
    assert not any(cell.metadata.get("tags") for cell in cells)


@each_lesson
def test_a_solution_reads_without_a_kernel_and_says_who_answers(lesson):
    outputs = str([cell.outputs for cell in code_cells(lesson, solved=True)])
    assert "Recordings answer" in outputs
    assert "jupyter.widget-view" not in outputs
    assert "'stderr'" not in outputs


@each_lesson
def test_a_learners_notebook_has_no_outputs(lesson):
    assert not any(c.outputs or c.execution_count for c in code_cells(lesson, solved=False))


@pytest.mark.parametrize(
    ("number", "old", "new", "complaint"),
    [
        (0, "return messages[-1]", "return messages[0]", "Not yet"),
        (
            4,
            "inputs = [usage.input_tokens",
            "inputs = [1 + usage.input_tokens",
            "Input tokens climb",
        ),
    ],
    ids=["a solution", "a plotted number"],
)
def test_nbval_goes_red_when_something_is_broken(tmp_path, number, old, new, complaint):
    text = notebook_path(LESSONS[number], solved=True).read_text("utf-8")
    assert text.count(old) == 1
    (tmp_path / "broken.ipynb").write_text(text.replace(old, new), "utf-8")
    shutil.copy(NOTEBOOKS / "solutions" / "llm.py", tmp_path)
    run = nbval("--nbval", "-x", "-vv", tmp_path)
    assert run.returncode == 1
    assert complaint in run.stdout


def test_build_check_finds_drift_and_build_mends_it(tmp_path, monkeypatch, capsys):
    copy = shutil.copytree(NOTEBOOKS, tmp_path / "notebooks")
    monkeypatch.chdir(copy)
    path = copy / LESSONS[0].notebook
    original = path.read_bytes()
    path.write_bytes(original.replace(b"Start here", b"Edited by hand"))
    assert cli.main(["build", "--check", "--lessons", "00"]) == 1
    assert f"{path} differs" in capsys.readouterr().out
    assert cli.main(["build", "--lessons", "00"]) == 0
    assert path.read_bytes() == original


def test_lessons_are_chosen_by_number_and_range():
    assert [lesson.number for lesson in choose_lessons("5-7, 01", LESSONS)] == [
        "01",
        "05",
        "06",
        "07",
    ]
    for choice in ("", "99", "4-2", "one"):
        with pytest.raises(GoldfishError, match="01-04"):
            choose_lessons(choice, LESSONS)
