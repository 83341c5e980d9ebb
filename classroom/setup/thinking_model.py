"""SmolLM3-3B, the model that lesson 13 was recorded from. Only those who record it need it.

Ollama cannot convert it, so data/smollm3/to_gguf.py does, in an environment that is then deleted.
"""

import os
import shutil
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from classroom.setup.model_import import download, require_room
from classroom.setup.ollama_process import free_url, server_at
from goldfish.errors import SetupError
from goldfish.providers.ollama.models import GIGABYTE, is_installed
from goldfish.support import paths

MODEL = "goldfish-smollm3"
REPOSITORY = "HuggingFaceTB/SmolLM3-3B"
FILES = (
    "config.json",
    "tokenizer.json",
    "model-00001-of-00002.safetensors",
    "model-00002-of-00002.safetensors",
)
CONVERTER_NEEDS = ("gguf==0.19.*", "ml_dtypes", "safetensors")
# The download, the converted file, and the server's copy of that.
DISK_NEEDED = 14 * GIGABYTE
RECIPE = paths.DATA / "smollm3"


@contextmanager
def thinking_server(home: Path) -> Iterator[str]:
    """The URL of a private server that has the model. It is kept in `home` for the next time."""
    with server_at(url := free_url(), home / "models") as program:
        if not is_installed(url, MODEL):
            try:
                _import(program, url, home / "download")
            except (OSError, subprocess.CalledProcessError) as error:
                raise SetupError(
                    f"Could not import {REPOSITORY}: {error}\n"
                    "The download is kept, so the same command goes on from there.",
                    "download-failed",
                ) from None
        yield url


def _import(program: str, url: str, folder: Path) -> None:
    def run(*words: str | Path) -> None:
        subprocess.run(words, cwd=folder, env=os.environ | {"OLLAMA_HOST": url}, check=True)

    folder.mkdir(parents=True, exist_ok=True)
    require_room(folder, DISK_NEEDED)
    print(f"Downloading {REPOSITORY} (6.2 GB, Apache 2.0) from Hugging Face.", flush=True)
    for name in FILES:
        download(REPOSITORY, name, folder)
    print("Converting it, which takes a few minutes.", flush=True)
    python = folder / "converter" / ("Scripts" if os.name == "nt" else "bin") / "python"
    run(sys.executable, "-m", "venv", "converter")
    run(python, "-m", "pip", "install", "--quiet", *CONVERTER_NEEDS)
    run(python, RECIPE / "to_gguf.py", ".", "smollm3.gguf")
    shutil.copyfile(RECIPE / "Modelfile", folder / "Modelfile")
    run(program, "create", MODEL)
    shutil.rmtree(folder)
