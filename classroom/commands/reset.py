"""`goldfish reset NN [DIR]`: start one lesson afresh, keeping a backup."""

import argparse
from pathlib import Path

from checker.progress import forget
from classroom.setup import workspace
from goldfish.errors import SetupError
from goldfish.support.paths import command

IF_IT_IS_OPEN = """
If the lesson is open in JupyterLab, the tab still shows your version:
  1. Unsaved edits are in no backup. To keep them, choose File > Save Notebook As, with a new name.
  2. In the lesson's tab, choose File > Reload Notebook from Disk (or Revert, if you are asked)."""


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("lesson", metavar="NN", help="the lesson's number, such as 03")
    workspace.add_folder_argument(parser)


def run(args: argparse.Namespace) -> int:
    original, folder = _lesson_called(args.lesson), args.folder
    if not ((folder / original.name).exists() or (folder / workspace.MANIFEST).exists()):
        raise SetupError(
            f"{folder} has no {original.name}. Name the folder of your lessons: "
            f"`{command(f'reset {original.name[:2]} DIR')}`"
        )
    backup = workspace.reset(folder, original)
    if backup:
        print(f"Your version, as it was last saved, is kept as {backup}")
    try:
        forget(folder, original.name[:2])
    except OSError as error:
        raise SetupError(
            f"{original.name} is as new, but its progress could not be cleared: {error.strerror} "
            f"({error.filename}). Make that writable, and run this again."
        ) from None
    print(f"{folder / original.name} is as new, and its progress is cleared.")
    print(IF_IT_IS_OPEN)
    return 0


def _lesson_called(name: str) -> Path:
    lessons = workspace.course_lessons()
    for lesson in lessons:
        if Path(name).name.zfill(2) in (lesson.name[:2], lesson.stem, lesson.name):
            return lesson
    numbers = ", ".join(lesson.name[:2] for lesson in lessons)
    raise SetupError(f"There is no lesson {name!r}. The lessons are {numbers}.")
