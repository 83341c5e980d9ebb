"""Ollama's folder of models, which the course shares with whatever Ollama the learner has."""

import os
from pathlib import Path

MANIFEST_FOLDERS = "manifests*"  # newer releases of Ollama use manifests-v2


def models_folder() -> Path:
    return Path(os.environ.get("OLLAMA_MODELS") or Path.home() / ".ollama" / "models")


def has_models_on_disk() -> bool:
    return any(path.is_file() for path in models_folder().glob(f"{MANIFEST_FOLDERS}/*/*/*/*"))
