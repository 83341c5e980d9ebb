"""`goldfish template`: a starter repository for GitHub Classroom."""

import argparse
import os
from pathlib import Path
from string import Template

from classroom.grading.pinned_wheel import pinned_wheel
from classroom.lesson_choice import choose_lessons
from goldfish import GoldfishError, paths
from goldfish.course import Lesson
from goldfish.files import write_atomically

WORKFLOW = ".github/workflows/check.yml"
_TEMPLATES = {
    "README.md": "README.md",
    "requirements.txt": "requirements.txt",
    ".gitignore": "gitignore",
    WORKFLOW: "workflow.yml",
}
# -P: no file of the learner's is taken for a module of pytest's.
_NBVAL = "python -P -m pytest -q --nbval-lax --nbval-current-env --nbval-cell-timeout 60"


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", type=Path, metavar="DIR", help="where to write the repository")
    parser.add_argument("--lessons", help="only these, such as 03 or 01-04")


def run(args: argparse.Namespace) -> int:
    lessons = choose_lessons(args.lessons)
    try:
        files = _files_for(lessons)
        kept = [name for name, data in files.items() if not _place(args.folder / name, data)]
    except OSError as error:
        raise GoldfishError(
            f"Cannot use {error.filename}: {error.strerror}. Name a folder that you can write to."
        ) from None
    if kept:
        print(f"These were there already and differ, so they are kept: {', '.join(kept)}.")
        print("For the course's own versions, move them away and run this again.")
    print(
        f"{args.folder} holds {', '.join(lesson.number for lesson in lessons)}. Push it to GitHub, "
        "mark it as a template, and choose it as an assignment's starter code."
    )
    return 0


def _files_for(lessons: list[Lesson]) -> dict[str, bytes]:
    notebooks = [lesson.notebook for lesson in lessons]
    wheel_name, wheel = pinned_wheel(lessons)
    words = {
        "wheel": f"course/{wheel_name}",
        "check": " ".join([_NBVAL, *notebooks]),
        "lesson_list": "\n".join(f"- [{e.number} {e.title}]({e.notebook})" for e in lessons),
    }
    files = {name: (paths.NOTEBOOKS / name).read_bytes() for name in [*notebooks, "llm.py"]}
    for name, source in _TEMPLATES.items():
        template = Template((paths.DATA / "template" / source).read_text("utf-8"))
        files[name] = template.safe_substitute(words).encode()
    return files | {words["wheel"]: wheel}


def _place(path: Path, contents: bytes) -> bool:
    """Write a file that is not there yet. False if something else has its name."""
    if os.path.lexists(path):
        return path.is_file() and path.read_bytes() == contents
    path.parent.mkdir(parents=True, exist_ok=True)
    write_atomically(path, contents)
    return True
