"""The `goldfish` command. Only the module of the chosen command is imported."""

import argparse
import io
import sys
from collections.abc import Sequence
from importlib import import_module

from goldfish import GoldfishError, __version__

COMMANDS = {
    "lab": "open the lessons in JupyterLab",
    "model": "install a model",
    "doctor": "say what is wrong with the set-up",
    "progress": "show which exercises you have passed",
    "reset": "start one lesson afresh, keeping a backup",
    "lint": "find the mistakes in a saved list of messages",
    "rehearse": "play the model for your own chat program, and find its faults",
    "new": "start a lesson of your own",
    "template": "write a starter repository for a class",
    "site": "write a web site on which the lessons run in a browser",
    "grade": "grade the notebooks of a class",
    "build": "generate the notebooks from their sources",
    "record": "record a live model's replies to the lessons",
    "test": "run the project's tests",
}
EXIT_ERROR = 2
EXIT_INTERRUPTED = 130


def main(argv: Sequence[str] | None = None) -> int:
    words = list(sys.argv[1:] if argv is None else argv)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # a console may not be UTF-8
    parser = argparse.ArgumentParser(prog="goldfish", description="The Goldfish course.")
    parser.add_argument("--version", action="version", version=f"goldfish {__version__}")
    commands = parser.add_subparsers(dest="command", metavar="COMMAND")
    parsers = {
        name: commands.add_parser(name, help=summary, description=summary, allow_abbrev=False)
        for name, summary in COMMANDS.items()
    }
    if not words or words[0] not in COMMANDS:
        parser.parse_args(words)
        parser.print_help()
        return 0

    command, own_parser = import_module(f"classroom.commands.{words[0]}"), parsers[words[0]]
    command.configure(own_parser)
    # A command that hands flags on to another program reads its own words.
    parse = getattr(command, "parse", argparse.ArgumentParser.parse_args)
    try:
        return int(command.run(parse(own_parser, words[1:])))
    except GoldfishError as error:
        print(f"goldfish {words[0]}: {error}", file=sys.stderr)
        return EXIT_ERROR
    except KeyboardInterrupt:
        print("Interrupted.", file=sys.stderr)
        return EXIT_INTERRUPTED
