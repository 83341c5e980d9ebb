"""Lesson 12, and the program that a learner keeps from it, on a real Ollama."""

import shutil
import subprocess
from datetime import datetime

import pytest
from nbclient import NotebookClient

from goldfish import connect
from goldfish.support import paths
from tests.lessons import LESSONS, assemble


@pytest.mark.long
def test_each_package_gets_both_cities_weather(live_ollama, tmp_path, monkeypatch):
    monkeypatch.setenv("OLLAMA_HOST", live_ollama.url)
    monkeypatch.setenv("GOLDFISH_MODEL", f"ollama:{live_ollama.model}")
    monkeypatch.setenv("GOLDFISH_STRICT", "1")
    shutil.copy(paths.NOTEBOOKS / "llm.py", tmp_path)
    lesson = LESSONS[12]
    notebook = assemble(lesson, solved=True)
    NotebookClient(notebook, timeout=600, resources={"metadata": {"path": tmp_path}}).execute()
    tries = [c for c in notebook.cells if c.cell_type == "code" and "try_turn(" in c.source]
    answers = ["".join(o.text for o in cell.outputs).splitlines()[0] for cell in tries]
    assert len(answers) == 4
    assert all("snow" in answer and "sunny" in answer for answer in answers), answers


def test_the_printed_command_runs_a_chat_that_remembers_and_uses_its_tool(
    live_ollama, tmp_path, monkeypatch, capsys
):
    monkeypatch.setenv("OLLAMA_HOST", live_ollama.url)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    (lessons := tmp_path / "my lessons").mkdir()
    monkeypatch.chdir(lessons)
    lesson = LESSONS[12]
    names = {"llm": connect(f"ollama:{live_ollama.model}"), "MODEL": live_ollama.model}
    for cell in assemble(lesson, solved=False).cells:
        if cell.source.startswith("PROGRAM =") or "write_text(PROGRAM" in cell.source:
            exec(cell.source, names)
    command = capsys.readouterr().out.splitlines()[-1]

    typed = "My name is Priya.\nWhat is my name?\nWhat is the current date and time?\n"
    run = subprocess.run(
        command, shell=True, cwd=tmp_path, input=typed, capture_output=True, text=True
    )
    assert (run.returncode, run.stderr) == (0, "")
    _, _, name, date = run.stdout.split("You: Model:")
    assert "Priya" in name, run.stdout
    assert str(datetime.now().year) in date, run.stdout
