"""The course's real Ollama, on a store that a newer one has filled. No model is needed."""

import hashlib
import json
import os
import struct
import time

import pytest

from classroom.cli import main
from classroom.commands import lab
from classroom.setup import ollama_process
from classroom.setup.ollama_process import free_url, private_server
from goldfish.providers.ollama import advice
from goldfish.providers.ollama.going_live import NEWS_VARIABLE
from goldfish.providers.ollama.models import installed_models

A_DAY_AGO = time.time() - 86_400  # Ollama spares a blob that is new


def add_blob(store, contents, suffix=""):
    digest = hashlib.sha256(contents).hexdigest()
    path = store / "blobs" / f"sha256-{digest}{suffix}"
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(contents)
    os.utime(path, (A_DAY_AGO, A_DAY_AGO))
    return {"digest": f"sha256:{digest}", "size": len(contents)}


def add_model(store, place):
    no_tensors = b"GGUF" + struct.pack("<IQQ", 3, 0, 0) + place.encode()
    weights = add_blob(store, no_tensors) | {"mediaType": "application/vnd.ollama.image.model"}
    config = add_blob(store, json.dumps({"model_format": "gguf", "model_family": place}).encode())
    manifest = json.dumps({"schemaVersion": 2, "config": config, "layers": [weights]}).encode()
    (store / place).mkdir(parents=True)
    (store / place / "latest").write_bytes(manifest)
    return manifest


def blobs(store):
    return {path.name for path in (store / "blobs").iterdir()}


@pytest.fixture
def store(monkeypatch, tmp_path):
    """Two blobs of a model that 0.24 can see, three of one that it cannot, and half a download."""
    store = tmp_path / ".ollama" / "models"
    add_model(store, "manifests/registry.ollama.ai/library/goldfish-smollm2")
    add_blob(store, add_model(store, "manifests-v2/ollama.com/library/gemma4"))
    add_blob(store, b"half", "-partial")
    bundled = advice.ollama_programs()[-1:]
    monkeypatch.setattr(advice, "ollama_programs", lambda: bundled)
    for set_by_lab in (NEWS_VARIABLE, "OLLAMA_NOPRUNE"):
        monkeypatch.setenv(set_by_lab, "")
    monkeypatch.delenv("GOLDFISH_MODEL")
    monkeypatch.setenv("OLLAMA_HOST", free_url())
    for home in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(home, str(tmp_path))
    monkeypatch.chdir(tmp_path)
    return store


def test_left_to_itself_it_would_prune(monkeypatch, store):
    monkeypatch.setattr(ollama_process, "NEVER_PRUNE", {})
    assert len(blobs(store)) == 6
    with private_server():
        assert len(blobs(store)) == 2


def test_lab_finds_the_installed_model_and_deletes_nothing(monkeypatch, store):
    before, found = blobs(store), []
    monkeypatch.setattr(
        lab, "run_jupyterlab", lambda _: found.extend(installed_models(os.environ["OLLAMA_HOST"]))
    )
    assert main(["lab"]) == 0
    assert [model.name for model in found] == ["goldfish-smollm2:latest"]
    assert blobs(store) == before
