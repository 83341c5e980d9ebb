"""`goldfish lab [DIR] [--live] [JupyterLab's flags]`: open the lessons."""

import argparse
import os
import tempfile
from contextlib import ExitStack
from pathlib import Path

from checker.course import course_in, installed_course
from classroom.setup import model_offer, workspace
from classroom.setup.jupyterlab_process import run_jupyterlab, split_words, with_defaults
from classroom.setup.model_install import install
from classroom.setup.model_store import has_models_on_disk
from classroom.setup.ollama_process import NEVER_PRUNE, needs_starting, server_at
from goldfish.errors import SetupError
from goldfish.providers.ollama import advice
from goldfish.providers.ollama.address import is_loopback, server_url
from goldfish.providers.ollama.going_live import NEWS_VARIABLE, announce
from goldfish.providers.ollama.models import choose_model, find_model, memory_warning, require_model
from goldfish.support.paths import command

CURED_BY_INSTALLING = ("no-model", "no-tools", "model-missing")
ON_RECORDINGS = "The lessons will use recorded replies of a real model"


def configure(parser: argparse.ArgumentParser) -> None:
    workspace.add_folder_argument(parser)
    parser.add_argument(
        "--live", action="store_true", help="install a model first, if there is none (2 GB)"
    )
    parser.add_argument(
        "--copy-only", action="store_true", help="copy the lessons, and start nothing (JupyterHub)"
    )
    parser.epilog = "Other flags go to JupyterLab, such as --no-browser or --port 8899."


def parse(parser: argparse.ArgumentParser, words: list[str]) -> argparse.Namespace:
    ours, theirs = split_words(words, ["--live", "--copy-only", "--help", "-h"])
    return parser.parse_args(ours, argparse.Namespace(jupyter_flags=theirs))


def run(args: argparse.Namespace) -> int:
    folder = args.folder.resolve()
    first_lesson = workspace.course_lessons()[0].name
    if (course := course_in(folder)) and course.lessons != installed_course().lessons:
        first_lesson = course.lessons[0].notebook  # another course's folder is opened as it is
    else:
        for note in workspace.update(args.folder):
            print(note)
    print(f"Your lessons are in {folder}", flush=True)
    if args.copy_only:
        return 0
    with ExitStack() as running:
        news = running.enter_context(tempfile.TemporaryDirectory(ignore_cleanup_errors=True))
        # For JupyterLab's kernels and terminals, in which `ollama` may be the course's old one.
        os.environ.update({NEWS_VARIABLE: str(Path(news, "model")), **NEVER_PRUNE})
        print(_arrange_model(running, folder, args.live), end="\n\n", flush=True)
        run_jupyterlab(with_defaults(args.jupyter_flags, folder, first_lesson))
    return 0


def _arrange_model(running: ExitStack, folder: Path, live: bool) -> str:
    """Start what the lessons need, and say who will answer them."""
    setting = os.environ.get("GOLDFISH_MODEL", "").strip()
    provider, _, named = setting.partition(":")
    if provider not in ("", "ollama"):
        if live and provider == "recorded":
            raise SetupError("--live asks for a model, but GOLDFISH_MODEL=recorded. Unset it.")
        return f"The lessons will use GOLDFISH_MODEL={setting}."
    try:
        url = server_url()
        try:
            model = _model_on(running, url, named)
        except SetupError as lack:
            if lack.code not in CURED_BY_INSTALLING:
                raise
            # A server on another machine is somebody else's to fill.
            if not (live or (not setting and is_loopback(url) and model_offer.wanted(folder, url))):
                raise
            _start_if_stopped(running, url)
            if not live:
                running.enter_context(model_offer.fetching(folder, url))
                return f"{ON_RECORDINGS} while a live one downloads."
            install(url, named or advice.DEFAULT_MODEL)
            model = _model_on(running, url, named)
        warning = memory_warning(url, model, find_model(url, model).size)
    except SetupError as error:
        if live:
            raise
        if setting:
            return f"GOLDFISH_MODEL names {setting}, which cannot answer yet. {error}"
        how = f"`{command('lab --live')}` installs a model if need be, and goes live."
        return f"{ON_RECORDINGS}.\n{error}\n{how}"
    model_offer.settle(folder)
    announce("ready", model)
    return f"{warning}\nThe lessons will use {model}, live at {url}".lstrip()


def _model_on(running: ExitStack, url: str, named: str) -> str:
    if has_models_on_disk():
        _start_if_stopped(running, url)
    elif needs_starting(url):
        raise advice.no_model()
    if not named:
        return choose_model(url)
    require_model(url, named)
    return named


def _start_if_stopped(running: ExitStack, url: str) -> None:
    if needs_starting(url):
        program = running.enter_context(server_at(url))
        print(f"Started Ollama ({program}). It stops when JupyterLab does.")
