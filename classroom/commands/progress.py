"""`goldfish progress`: the course map, in the terminal."""

import argparse
from pathlib import Path

from checker import progress
from checker.course_map import course_map
from goldfish import GoldfishError


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "folder",
        nargs="?",
        type=Path,
        metavar="DIR",
        help="where your notebooks are (default: here if it holds progress, else work/)",
    )


def run(args: argparse.Namespace) -> int:
    if args.folder and not args.folder.is_dir():
        raise GoldfishError(f"{args.folder} is not a folder. Name the one with your notebooks.")
    print(course_map(args.folder or (Path() if progress.FOLDER.is_dir() else Path("work"))))
    return 0
