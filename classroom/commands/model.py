"""`goldfish model [NAME]`: install a model."""

import argparse
import sys

from classroom.model_import import import_smollm2
from classroom.model_pull import pull
from classroom.ollama_process import models_folder, some_server
from goldfish.errors import SetupError
from goldfish.ollama_server import advice, choose_model
from goldfish.ollama_server.models import (
    find_model,
    is_installed,
    require_server,
    require_suitable,
)
from goldfish.paths import command

IMPORT_OFFER = "SmolLM2 can be imported from Hugging Face instead (a 3.4 GB download)."


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "name",
        nargs="?",
        default=advice.DEFAULT_MODEL,
        metavar="NAME",
        help=f"a model in Ollama's library (default: {advice.DEFAULT_MODEL}, 2 GB), "
        f"or {advice.IMPORT_NICKNAME} to import SmolLM2-1.7B-Instruct from Hugging Face",
    )


def run(args: argparse.Namespace) -> int:
    with some_server() as url:
        name = install(url, args.name.strip().removeprefix("ollama:"))
        print(f"{name} is installed. {_how_to_use(url, name)}")
    print(f"Open the lessons with `{command('lab')}`. If that is running, restart it.")
    return 0


def install(url: str, name: str) -> str:
    """Returns the name of the model that was installed, which differs if the offer is taken."""
    require_server(url)
    if name.lower().removesuffix(":latest") in (advice.IMPORT_NICKNAME, advice.IMPORTED_MODEL):
        if not is_installed(url, advice.IMPORTED_MODEL):
            import_smollm2(url, models_folder())
        return advice.IMPORTED_MODEL
    try:
        print(f"Downloading {name}. If this is interrupted, run it again to go on.", flush=True)
        pull(url, name)
    except SetupError as error:
        if error.code != "pull-failed":
            raise
        if _agrees(f"{error}\n{IMPORT_OFFER} Do that now?"):
            return install(url, advice.IMPORT_NICKNAME)
        how = command(f"model {advice.IMPORT_NICKNAME}")
        raise SetupError(f"{error}\n{IMPORT_OFFER} To do that: `{how}`", error.code) from None
    return name


def _agrees(question: str) -> bool:
    try:
        return sys.stdin.isatty() and input(f"{question} [y/N] ").strip().lower() in ("y", "yes")
    except EOFError:
        return False


def _how_to_use(url: str, name: str) -> str:
    try:
        model = find_model(url, name)
        require_suitable(url, model)
        preferred = choose_model(url)
    except SetupError as problem:
        return f"However: {problem}"
    if model.is_called(preferred):
        return "connect() will choose it."
    return f'connect() prefers {preferred}, so ask for it with connect("ollama:{name}").'
