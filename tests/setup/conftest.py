import json
import os
import shutil
from types import SimpleNamespace

import psutil
import pytest

from classroom.cli import main
from classroom.setup.ollama_process import free_port
from goldfish.providers.ollama import advice
from goldfish.providers.ollama.going_live import NEWS_VARIABLE
from goldfish.support import paths
from tests.setup.fake_ollama import GB, FakeOllama, write_program
from tests.setup.notebooks import write_notebook
from tests.stub_server import StubServer


@pytest.fixture(autouse=True)
def bare_machine(isolated_environment, monkeypatch, tmp_path):
    """No Ollama, no model and 8 GB free, whatever the developer's machine has."""
    monkeypatch.delenv("GOLDFISH_MODEL")
    monkeypatch.setenv("OLLAMA_HOST", f"127.0.0.1:{free_port()}")
    monkeypatch.setenv("OLLAMA_MODELS", str(tmp_path / "models"))
    monkeypatch.setattr(advice, "ollama_programs", lambda: [])
    for set_by_lab in (NEWS_VARIABLE, "OLLAMA_NOPRUNE"):
        monkeypatch.setenv(set_by_lab, "")
    monkeypatch.setattr(psutil, "virtual_memory", lambda: SimpleNamespace(available=8 * GB))
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def ollama(monkeypatch):
    """A running server with no model yet."""
    fake = FakeOllama()
    with StubServer(fake) as server:
        fake.url, fake.requests = server.url, server.requests
        monkeypatch.setenv("OLLAMA_HOST", server.url)
        yield fake


@pytest.fixture
def ollama_program(monkeypatch, tmp_path):
    """An installed `ollama`. Call the fixture for the settings of each server that was started."""
    program = write_program(tmp_path / "bin")
    monkeypatch.setenv("PYTHONPATH", str(paths.ROOT))
    monkeypatch.setenv("PATH", str(program.parent), prepend=os.pathsep)
    monkeypatch.setattr(advice, "ollama_programs", lambda: [str(program)])
    log = tmp_path / "started.jsonl"
    log.touch()
    return lambda: [json.loads(line) for line in log.read_bytes().splitlines()]


@pytest.fixture
def course(monkeypatch, tmp_path):
    """A small course in place of the real one."""
    folder = tmp_path / "course"
    (folder / "solutions").mkdir(parents=True)
    write_notebook(folder / "00_start.ipynb", "print('hello')")
    write_notebook(folder / "03_turn.ipynb", "def turn():\n    ...", "check('café')")
    write_notebook(folder / "solutions" / "03_turn.ipynb", "the answer")
    (folder / "llm.py").write_text("from goldfish import connect\n", encoding="utf-8")
    shutil.copy(paths.NOTEBOOKS / "goldfish.json", folder)
    monkeypatch.setattr(paths, "NOTEBOOKS", folder)
    return folder


@pytest.fixture
def goldfish(capsys):
    """Run the command in this process."""

    def run(*words):
        status = main([str(word) for word in words])
        return SimpleNamespace(status=status, said="".join(capsys.readouterr()))

    return run
