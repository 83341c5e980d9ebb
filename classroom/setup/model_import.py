"""Import SmolLM2-1.7B-Instruct from Hugging Face, for where Ollama's library cannot be reached.

A server of its own converts it, in a store of its own that is then deleted whole. So the gigabytes
that a conversion leaves never reach the learner's store, and their server may be one that cannot
convert.
"""

import functools
import hashlib
import os
import shutil
import subprocess
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout
from tqdm import tqdm

from classroom.setup.ollama_process import free_url, server_at
from goldfish.errors import SetupError
from goldfish.providers.ollama import advice
from goldfish.providers.ollama.models import (
    GIGABYTE,
    gigabytes,
    is_older,
    memory_warning,
    require_server,
)
from goldfish.support import paths

REPOSITORY = "HuggingFaceTB/SmolLM2-1.7B-Instruct"
WEIGHTS = "model.safetensors"
# The repository also holds large ONNX copies, which are of no use here.
FILES = (
    "config.json",
    "generation_config.json",
    "merges.txt",
    "special_tokens_map.json",
    "tokenizer.json",
    "tokenizer_config.json",
    "vocab.json",
    WEIGHTS,
)
DOWNLOAD_SIZE, IMPORTED_SIZE = 3.4 * GIGABYTE, 1.8 * GIGABYTE
QUANTISATION = "q8_0"
FIRST_WITHOUT_CONVERSION = "0.34.1"
# The download, the server's copy of it, and the converted and quantised weights.
DISK_NEEDED = 16 * GIGABYTE
SHA256_LENGTH = 64
_NO_BAR: Any = functools.partial(tqdm, disable=True)


def import_smollm2(url: str, models_dir: Path, bar_class: type[tqdm] = tqdm) -> None:
    """The download is kept beside `models_dir` until the import has succeeded."""
    folder = models_dir.resolve().with_name("goldfish-download")
    if warning := memory_warning(url, advice.IMPORTED_MODEL, IMPORTED_SIZE):
        print(warning)
    try:
        folder.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(folder.with_suffix(".lock"), timeout=0):
            _import_through(folder, url, bar_class)
            shutil.rmtree(folder)
    except Timeout:
        raise SetupError(
            "SmolLM2 is already being imported, by `lab` or another command. Wait for that.",
            "download-failed",
        ) from None
    except OSError as error:
        raise _download_failed(error) from None


def _import_through(folder: Path, url: str, bar_class: type[tqdm]) -> None:
    scratch, converter = folder.with_name("goldfish-conversion"), free_url()
    folder.mkdir(exist_ok=True)
    shutil.rmtree(scratch, ignore_errors=True)  # what a conversion that was killed left
    require_room(folder, DISK_NEEDED, ", or set OLLAMA_MODELS to a folder on another disk")
    try:
        with server_at(converter, scratch, _require_converter) as program:
            size = gigabytes(DOWNLOAD_SIZE)
            print(f"Downloading {REPOSITORY} ({size}, Apache 2.0) from Hugging Face.", flush=True)
            for name in FILES:
                download(REPOSITORY, name, folder, bar_class if name == WEIGHTS else _NO_BAR)
            print("Converting it, which takes a minute or more.", flush=True)
            model, modelfile = advice.IMPORTED_MODEL, folder / "Modelfile"
            shutil.copyfile(paths.DATA / "Modelfile", modelfile)
            _ollama(program, converter, folder, "create", model, "-q", QUANTISATION)
            # This Modelfile's FROM is the converted file, which is all that the server is sent.
            modelfile.write_bytes(_ollama(program, converter, folder, "show", model, "--modelfile"))
            _ollama(program, url, folder, "create", model)
    finally:
        shutil.rmtree(scratch, ignore_errors=True)


def _ollama(program: str, url: str, folder: Path, *words: str) -> bytes:
    variables = {**os.environ, "OLLAMA_HOST": url}
    done = subprocess.run([program, *words], cwd=folder, env=variables, capture_output=True)
    if done.returncode:
        said = done.stderr.decode(errors="replace").rpartition("Error:")[2].strip()[-400:]
        raise SetupError(
            f"Ollama could not convert the model: {said}\nThe download is kept in {folder} for "
            f"another try. `{paths.command('model')}` installs a model that needs no conversion.",
            "cannot-convert",
        )
    return done.stdout


def _require_converter(url: str) -> None:
    version = require_server(url)
    if not is_older(version, FIRST_WITHOUT_CONVERSION):
        raise SetupError(
            f"Ollama {version} cannot convert SmolLM2: that ended with {FIRST_WITHOUT_CONVERSION}. "
            f"Pull a model with `{paths.command('model')}`, or run this in the environment of the "
            "course's environment.yml, which has Ollama 0.24.",
            "cannot-convert",
        )


def require_room(folder: Path, needed: float, other_way: str = "") -> None:
    room = shutil.disk_usage(folder).free + sum(file.stat().st_size for file in folder.iterdir())
    if room < needed:
        raise SetupError(
            f"The import needs {gigabytes(needed)} of disk for a while, and {folder} has "
            f"{gigabytes(room)}. Make room{other_way}.",
            "disk-full",
        )


def download(repository: str, name: str, folder: Path, bar_class: type[tqdm] = tqdm) -> None:
    """Unlike hf_hub_download, this goes on from what an earlier run left unfinished."""
    from huggingface_hub import get_hf_file_metadata, hf_hub_url
    from huggingface_hub.file_download import http_get

    if (folder / name).exists():
        return
    partial, url = folder / f"{name}.partial", hf_hub_url(repository, name)
    try:
        about = get_hf_file_metadata(url)
        if about.size and partial.exists() and partial.stat().st_size > about.size:
            partial.unlink()
        with partial.open("ab") as file:
            resume = file.tell()
            http_get(
                url,
                file,
                resume_size=resume,
                expected_size=about.size,
                displayed_filename=name,
                tqdm_class=bar_class,
            )
    except Exception as error:  # the hub passes on the errors of whichever HTTP library it uses
        raise ConnectionError(error) from None
    # The tag of a large file is its SHA-256.
    if len(about.etag or "") == SHA256_LENGTH and about.etag != _sha256(partial):
        partial.unlink()
        raise ConnectionError(f"{name} arrived damaged")
    partial.replace(folder / name)


def _sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _download_failed(reason: object) -> SetupError:
    return SetupError(
        f"Could not download {REPOSITORY}: {' '.join(str(reason).split())}\n"
        f"`{paths.command(f'model {advice.IMPORT_NICKNAME}')}` goes on from where it stopped.",
        "download-failed",
    )
