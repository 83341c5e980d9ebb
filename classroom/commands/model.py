"""`goldfish model [NAME]`: install a model."""

import argparse

from classroom.setup.model_install import install
from classroom.setup.ollama_process import some_server
from goldfish.errors import SetupError
from goldfish.providers.ollama import advice
from goldfish.providers.ollama.models import choose_model, find_model, require_suitable
from goldfish.support.paths import command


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
