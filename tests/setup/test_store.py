"""Which Ollama is started, and which models on disk count."""

import os
import sys
from pathlib import Path

import pytest

from classroom.setup.model_store import has_models_on_disk
from goldfish.providers.ollama import advice
from goldfish.providers.ollama.advice import ollama_programs
from tests.setup.fake_ollama import put_on_disk, write_program

STORE = Path("models")


def test_installing_a_model_deletes_nothing_from_the_store(goldfish, ollama):
    put_on_disk(STORE, "goldfish-smollm2")
    weights = "f55217be716b6a997b97b9d8d7eb6fad02e00858f5010ec24f64603c3a98a0e8"  # SmolLM2's
    unused = STORE / "blobs" / f"sha256-{weights}"
    unused.parent.mkdir()
    unused.touch()
    assert goldfish("model").status == 0 and unused.exists()


def test_the_models_of_a_newer_ollama_count():
    assert not has_models_on_disk()
    manifest = STORE / "manifests-v2" / "ollama.com" / "library" / "theirs" / "latest"
    manifest.parent.mkdir(parents=True)
    manifest.touch()
    assert has_models_on_disk()


def test_the_learners_program_comes_first_wherever_it_is_on_path(monkeypatch, tmp_path):
    bundled, own = write_program(tmp_path / "env" / "bin"), write_program(tmp_path / "usr")
    monkeypatch.setattr(sys, "prefix", str(tmp_path / "env"))
    monkeypatch.setattr(sys, "executable", str(bundled.with_name("python")))
    monkeypatch.setattr(advice, "MACOS_APP_FOLDER", str(tmp_path))
    for folders in ([bundled.parent, own.parent], [own.parent]):
        monkeypatch.setenv("PATH", os.pathsep.join(map(str, folders)))
        assert list(map(Path, ollama_programs())) == [own, bundled]


@pytest.mark.parametrize(
    ("own", "serves"),
    [("--version=0.40.0", "0.40.0"), ("--version=0.9.0", "0.24.0"), ("--broken", "0.24.0")],
)
def test_the_courses_program_serves_if_the_learners_cannot(
    monkeypatch, tmp_path, goldfish, ollama_program, own, serves
):
    programs = [str(write_program(tmp_path / "usr", own)), *advice.ollama_programs()]
    monkeypatch.setattr(advice, "ollama_programs", lambda: programs)
    monkeypatch.setenv("OLLAMA_NOPRUNE", "0")
    assert goldfish("model").status == 0
    assert ollama_program()[-1]["version"] == serves
    assert {server["OLLAMA_NOPRUNE"] for server in ollama_program()} == {"1"}
