"""The lessons after the first capstone, which bring other packages, a model and a database."""

import nbformat
import pytest
from playwright.sync_api import expect

from goldfish.messages.reply import STAND_IN_MARK
from tests.lessons import LESSONS, assemble


@pytest.mark.parametrize("lesson", LESSONS[12:], ids=lambda lesson: lesson.number)
def test_the_solved_answers_get_their_ticks(shared_lab, lesson):
    solved, name = assemble(lesson, solved=True), f"solved_{lesson.number}.ipynb"
    nbformat.write(solved, shared_lab.folder / name)
    notebook = shared_lab.open(name)
    notebook.run_all()
    assert notebook.errors.all_text_contents() == []
    assert STAND_IN_MARK not in str(notebook.outputs())
    assert notebook.maths.count() == 0
    checks = [key for key in notebook.code if key.startswith("check-")]
    assert checks
    for key in checks:
        expect(notebook.cell(key).output).to_contain_text(f"✓ Passed: {key.removeprefix('check-')}")
    notebook.save_and_shut_down()
