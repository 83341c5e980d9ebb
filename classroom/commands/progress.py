"""`goldfish progress`: the course map, in the terminal."""

import argparse
from pathlib import Path

from checker import progress
from checker.course_map import course_map
from classroom.setup import workspace
from goldfish import GoldfishError
from goldfish.support import paths


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "folder",
        nargs="?",
        type=Path,
        metavar="DIR",
        help="where your notebooks are (default: here, work/, or the nearest such folder above)",
    )


def run(args: argparse.Namespace) -> int:
    if args.folder and not args.folder.is_dir():
        raise GoldfishError(f"{args.folder} is not a folder. Name the one with your notebooks.")
    start = (args.folder or Path()).resolve()
    places = [start] if args.folder else [start, *start.parents, paths.ROOT]
    folder = _learners_folder(places)
    if folder is None:
        raise GoldfishError(
            f"There are no lessons and no progress in {start}. Name the folder of your notebooks: "
            f"`{paths.command('progress DIR')}`. If you have not begun, run "
            f"`{paths.command('lab')}`."
        )
    if folder != start:
        print(f"In {folder}:")
    print(course_map(folder))
    return 0


def _learners_folder(places: list[Path]) -> Path | None:
    """Find the first of these, or of their work/ folders, with a learner's lessons or marks."""
    folders = [folder for place in places for folder in (place, place / workspace.DEFAULT_FOLDER)]
    for folder in folders:
        if (folder / progress.FOLDER).is_dir() or _holds_lessons(folder):
            return folder
    return None


def _holds_lessons(folder: Path) -> bool:
    only_copies = folder == paths.NOTEBOOKS or folder.name == workspace.BACKUPS
    return not only_copies and any(folder.glob(workspace.LESSON_PATTERN))
