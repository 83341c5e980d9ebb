"""`goldfish doctor [MODEL]`: check the set-up one step at a time, up to the first fault."""

import argparse
import os
import platform
import sys
from collections.abc import Iterator

from classroom.setup.model_store import has_models_on_disk
from classroom.setup.ollama_process import needs_starting
from classroom.setup.workspace import course_lessons
from goldfish import GoldfishError, __version__, connect
from goldfish.errors import SetupError
from goldfish.providers import PROVIDERS
from goldfish.providers.ollama import advice
from goldfish.providers.ollama.models import (
    find_model,
    gigabytes,
    installed_models,
    memory_warning,
    require_server,
    require_suitable,
)
from goldfish.providers.ollama.server import choose_model, server_url
from goldfish.recorded.file import read_recordings, recordings_path
from goldfish.support.text import harmless

TRIAL_SECONDS = 120.0


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "model",
        nargs="?",
        default=os.environ.get("GOLDFISH_MODEL", ""),
        metavar="MODEL",
        help="the model to check (default: the one that connect() would use)",
    )
    parser.add_argument(
        "--timeout",
        type=float,
        default=TRIAL_SECONDS,
        metavar="S",
        help=f"how long the model may take over one token (default: {TRIAL_SECONDS:g})",
    )


def run(args: argparse.Namespace) -> int:
    if not 0 < args.timeout < float("inf"):
        raise SetupError(f"--timeout is {args.timeout:g}. Give a number of seconds above 0.")
    course_is_whole = _report(_check_course())
    model_answers = _report(_check_model(args.model.strip(), args.timeout))
    if course_is_whole and not model_answers:
        print("\nMeanwhile, every lesson works on the recordings.")
    return 0 if course_is_whole and model_answers else 1


def _report(steps: Iterator[str]) -> bool:
    try:
        for step in steps:
            print(f"ok       {harmless(step)}", flush=True)  # it may quote the server
    except GoldfishError as error:
        print(f"PROBLEM  {error}")
        return False
    return True


def _check_course() -> Iterator[str]:
    yield f"Goldfish {__version__} on Python {platform.python_version()} ({sys.executable})"
    recordings = read_recordings(recordings_path())
    if not recordings:
        raise SetupError(f"No recordings are in {recordings_path()}. Install the course again.")
    yield f"{len(course_lessons())} lessons and {len(recordings)} recorded replies"


def _check_model(setting: str, timeout: float) -> Iterator[str]:
    provider, _, name = setting.partition(":")
    if provider == "recorded":
        yield "The recordings are asked for, and need no model. Unset GOLDFISH_MODEL to go live."
    elif provider in PROVIDERS and provider != "ollama":
        connect(setting)
        yield f"{setting} has its package and a key. No call was made, since calls cost money."
    else:
        yield from _check_ollama(name if provider == "ollama" else setting, timeout)


def _check_ollama(name: str, timeout: float) -> Iterator[str]:
    url = server_url()
    if needs_starting(url):
        also = "" if has_models_on_disk() else f"\n         {advice.no_model()}"
        raise SetupError(f"{advice.unreachable(url)}{also}", "not-running")
    yield f"Ollama {require_server(url)} is running at {url}"
    if models := installed_models(url):
        yield "Installed: " + ", ".join(f"{each.name} ({gigabytes(each.size)})" for each in models)
    name = name or choose_model(url)
    model = find_model(url, name)
    require_suitable(url, model)
    if warning := memory_warning(url, name, model.size):
        print(f"         {warning}")
    yield f"{name} suits the course. Asking it for one token..."
    llm = connect(f"ollama:{name}", timeout=timeout)
    llm.send([{"role": "user", "content": "Hello"}], max_tokens=1)
    yield f"{name} answers"
