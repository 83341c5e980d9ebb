"""Each thing that can be wrong with the set-up, worded once, with the command that cures it."""

import os
import shutil
import sys
from collections.abc import Sequence
from pathlib import Path

from goldfish.errors import SetupError
from goldfish.providers.ollama.address import is_loopback
from goldfish.providers.ollama.going_live import is_inside_the_lab, on_its_way
from goldfish.support import browser
from goldfish.support.paths import command

DOWNLOAD_PAGE = "https://ollama.com/download"
DEFAULT_MODEL = "llama3.2"
SMALLEST_MODEL = "llama3.2:1b"
IMPORTED_MODEL = "goldfish-smollm2"
IMPORT_NICKNAME = "smollm2"
MACOS_APP_FOLDER = "/Applications/Ollama.app/Contents/Resources"


def ollama_programs() -> list[str]:
    """Every `ollama` that can be found: the learner's own first, then the course's."""
    # `./run` puts the course's first on PATH, and an inactive environment leaves it off.
    folders = [*os.get_exec_path(), MACOS_APP_FOLDER, str(Path(sys.executable).parent)]
    found = filter(None, (shutil.which("ollama", path=folder) for folder in folders))
    distinct = {Path(program).resolve(): os.path.abspath(program) for program in found}
    return sorted(distinct.values(), key=_is_the_courses)


def _is_the_courses(program: str) -> bool:
    return Path(program).resolve().is_relative_to(Path(sys.prefix).resolve())


def not_installed() -> SetupError:
    return SetupError(
        f"Ollama is not installed. Get it from {DOWNLOAD_PAGE}, then run `{command('model')}`.",
        "not-installed",
    )


def unreachable(url: str) -> SetupError:
    if browser.IN_BROWSER:
        return SetupError(browser.unreachable(url), "not-running")
    if not is_loopback(url):
        return SetupError(
            f"No Ollama server answers at {url}. Check OLLAMA_HOST and your network, and that the "
            "server was started with `OLLAMA_HOST=0.0.0.0 ollama serve`. Behind a proxy, add the "
            "server to NO_PROXY.",
            "not-running",
        )
    program = next(iter(ollama_programs()), None)
    if not program:
        return not_installed()
    if is_inside_the_lab():
        cure = f"Choose File > Shut Down, and open the lessons with `{command('lab --live')}`."
        return SetupError(f"Ollama is installed, but not running at {url}. {cure}", "not-running")
    # Started by hand, the course's Ollama would delete the models of a newer one.
    by_hand = "" if _is_the_courses(program) else f", or run `ollama serve` with your own {program}"
    return SetupError(
        f"Ollama is installed, but not running at {url}. Open the lessons with "
        f"`{command('lab')}`, which starts it{by_hand}.",
        "not-running",
    )


def not_ollama(url: str) -> SetupError:
    return SetupError(
        f"Something answers at {url}, but not as Ollama does. Set OLLAMA_HOST to the server's "
        "address and port (usually 11434), with no /api or /v1 at the end.",
        "not-ollama",
    )


def not_allowed(url: str) -> SetupError:
    return SetupError(
        f"The server at {url} refused the request. Set OLLAMA_API_KEY to the key that it expects.",
        "not-allowed",
    )


def too_old(detail: str) -> SetupError:
    return SetupError(
        f"Ollama is too old: {detail}. Install the newest from {DOWNLOAD_PAGE}, stop the old one "
        "(and the course, if it is open), and try again. The course uses yours before its own.",
        "too-old",
    )


def too_old_to_pull(name: str, version: str, url: str) -> SetupError:
    if is_loopback(url):
        cure = (
            f"Install the newest from {DOWNLOAD_PAGE}, stop the old one (and the course, if it is "
            "open), and try again: the course uses yours before its own."
        )
    else:
        cure = f"Ask whoever runs {url} to install the newest, from {DOWNLOAD_PAGE}."
    another = "" if name == DEFAULT_MODEL else f" Or use {DEFAULT_MODEL}: `{command('model')}`."
    return SetupError(
        f"Ollama is too old for {name}: this is {version}, and Ollama's library answered that the "
        f"model needs a newer one (HTTP 412). {cure}{another}",
        "too-old",
    )


def no_model() -> SetupError:
    install = f"Install {DEFAULT_MODEL} (2 GB) with `{command('model')}`."
    return SetupError(f"Ollama has no chat model yet. {on_its_way() or install}", "no-model")


def model_missing(name: str, installed: Sequence[str]) -> SetupError:
    base = name.partition(":")[0]
    tags = [other for other in installed if other.partition(":")[0] == base]
    cause = f"{base} is installed, but not as {name}" if tags else f"{name} is not installed"
    install = command(f"model {IMPORT_NICKNAME if base == IMPORTED_MODEL else name}")
    others = f' Or use connect("ollama:{tags[0]}").' if tags else ""
    return SetupError(
        f"The model {cause}. Installed: {', '.join(installed) or 'none'}. "
        f"Get it with `{install}`.{others}",
        "model-missing",
    )


def no_tools(name: str) -> SetupError:
    return SetupError(
        f"{name} cannot call tools, which the lessons need from 05 on. "
        f"Install {DEFAULT_MODEL}, which can, with `{command('model')}`.",
        "no-tools",
    )


def cannot_chat(name: str) -> SetupError:
    return SetupError(
        f"{name} is not a chat model. Install {DEFAULT_MODEL} with `{command('model')}`.",
        "cannot-chat",
    )


def too_little_memory(name: str, detail: str) -> SetupError:
    return SetupError(
        f"There is too little memory for {name}: {detail}. {_free_memory()}", "memory"
    )


def may_not_fit(name: str, detail: str) -> str:
    return (
        f"Warning: {name} may be slow or fail to load: {detail}, not counting a graphics card. "
        f"{_free_memory()}"
    )


def _free_memory() -> str:
    smaller = command(f"model {SMALLEST_MODEL}")
    return f"Closing other programs helps, and so does a smaller model: `{smaller}`."
