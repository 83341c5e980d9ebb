"""`goldfish build`: generate the learner and solution notebooks from their sources."""

import argparse
import re
from pathlib import Path

import nbformat

from classroom.authoring.assemble import assemble, notebook_path
from classroom.authoring.execute import execute
from classroom.lesson_choice import choose_lessons
from goldfish.course import Lesson
from goldfish.files import write_atomically

_SETTINGS = {"GOLDFISH_STRICT": "1", "GOLDFISH_REQUIRE_RECORDINGS": "1"}
# Pixels differ between versions of matplotlib. A chart's numbers are in its alt text.
_PIXELS = re.compile(r"iVBORw0KGgo[A-Za-z0-9+/=]*")


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--check", action="store_true", help="write nothing, and fail on drift")
    parser.add_argument("--lessons", help="only these, such as 03 or 01-04")


def run(args: argparse.Namespace) -> int:
    drifted = 0
    for lesson in choose_lessons(args.lessons):
        for solved in (False, True):
            path, text = notebook_path(lesson, solved=solved), _generate(lesson, solved)
            if not args.check:
                write_atomically(path, text)
            elif _PIXELS.sub("", text) != _PIXELS.sub("", _stored(path)):
                drifted += 1
                print(f"{path} differs from its source. Run `goldfish build`.")
        print(f"{'Checked' if args.check else 'Built'} {lesson.stem}", flush=True)
    return 1 if drifted else 0


def _generate(lesson: Lesson, solved: bool) -> str:
    notebook = assemble(lesson, solved=solved)
    if solved:
        execute(notebook, lesson.notebook, _SETTINGS)
    return f"{nbformat.writes(notebook)}\n"


def _stored(path: Path) -> str:
    return path.read_text("utf-8", "replace") if path.is_file() else ""
