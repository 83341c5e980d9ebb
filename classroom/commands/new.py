"""`goldfish new FOLDER`: start a lesson of your own, from an example or from Goldfish's lessons."""

import argparse
import re
from pathlib import Path

from checker.course import installed_course
from classroom.authoring.source import (
    EXAMPLE,
    SOURCE,
    expect_the_whole_course,
    lessons_in,
    source_path,
)
from classroom.lesson_choice import choose_lessons
from goldfish import GoldfishError
from goldfish.files.writing import write_files
from goldfish.support import paths


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", type=Path, metavar="FOLDER", help="where your lessons are kept")
    parser.add_argument("title", nargs="*", metavar="TITLE", help="the lesson's title")
    parser.add_argument(
        "--from",
        dest="copied",
        metavar="LESSONS",
        help="instead, copy these of Goldfish's lessons, such as 03 or 01-04",
    )


def run(args: argparse.Namespace) -> int:
    expect_the_whole_course()
    if args.copied is None:
        sources = _example(args.folder, " ".join(args.title))
        news = "is an example lesson. Make it yours"
    elif args.title:
        raise GoldfishError("A copied lesson keeps its title. Leave out the title, or --from.")
    else:
        sources = _copies(args.folder, args.copied)
        news = "is a copy of Goldfish's lesson. Edit it as you like"
    try:
        write_files(args.folder / SOURCE, sources)
    except OSError as error:
        raise GoldfishError(
            f"Cannot write in {args.folder}: {error.strerror}. Name a folder that you can write to."
        ) from None
    for name in sources:
        print(f"{args.folder / SOURCE / name} {news}.")
    print(f"""Then run `{paths.command(f'build "{args.folder}"')}`.""")
    return 0


def _example(folder: Path, title: str) -> dict[str, bytes]:
    """The example lesson, under the next number, by its file's name."""
    number = f"{int(max(lessons_in(folder), default=0)) + 1:02}"
    if len(number) > 2:
        raise GoldfishError(f"{folder} has a lesson 99, which is the last. Use a new folder.")
    title = " ".join(title.split()) or "Questions and replies"
    name = "_".join(re.findall(r"\w+", title.lower()))[:50] or "lesson"
    text = EXAMPLE.read_text("utf-8")
    if number != "01":  # no two exercises of a course have one name
        text = re.sub(r"\b(count_questions|longest_reply)\b", rf"\1_{number}", text)
    return {f"{number}_{name}.py": text.replace("TITLE", f"{number} {title}", 1).encode()}


def _copies(folder: Path, choice: str) -> dict[str, bytes]:
    """The chosen lessons' sources, by name. A lesson that is in the way is never replaced."""
    course, there = installed_course(), lessons_in(folder)
    copies = {}
    for lesson in choose_lessons(choice, course.lessons):
        original = source_path(lesson, course)
        copies[original.name] = original.read_bytes()
        own = there.get(lesson.number)
        if own and (own.name != original.name or own.read_bytes() != copies[original.name]):
            raise GoldfishError(
                f"{own} has the number {lesson.number} already, so nothing was copied. Give it "
                f"another number, or leave {lesson.number} out of --from."
            )
    return copies
