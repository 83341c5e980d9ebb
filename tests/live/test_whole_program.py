"""The solved program of lesson 17, on a real Ollama, by the command that the lesson prints."""

import subprocess
import sys
from pathlib import Path

from checker.judges.program_text import blank_functions
from goldfish import connect, ollama_settings
from tests.notebooks.test_own_program import cell_with, program_of


def test_it_uses_its_tool_twice_and_remembers(live_ollama, tmp_path, monkeypatch, capsys):
    monkeypatch.setenv("OLLAMA_HOST", live_ollama.url)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.chdir(tmp_path)
    names = {"llm": connect(f"ollama:{live_ollama.model}"), "chat_fits": program_of("chat_fits")}
    names |= {"sys": sys, "subprocess": subprocess, "Path": Path}
    names |= {"blank_functions": blank_functions, "ollama_settings": ollama_settings}
    exec(cell_with("my_chat_"), names)
    command = capsys.readouterr().out.splitlines()[-1]

    typed = "What is the weather in Oslo and Cairo?\nWhich of those two cities is warmer?\n"
    run = subprocess.run(command, shell=True, input=typed, capture_output=True, text=True)
    assert (run.returncode, run.stderr) == (0, "")
    _, weather, warmer, _ = run.stdout.split("You: ")
    assert "snow" in weather and "31" in weather, run.stdout
    assert "Cairo" in warmer and "31" in warmer, run.stdout  # the second question has neither
