"""`goldfish record`: run the lessons against a live model, and keep its replies."""

import argparse
import os
import subprocess
import sys
from functools import partial
from itertools import cycle, product
from pathlib import Path

from checker.course import Course
from classroom.authoring.declarations import declare_all
from classroom.authoring.recording import record_lesson
from classroom.authoring.source import (
    PRIVATE_RECORDINGS,
    expect_the_whole_course,
    read_cells,
    read_course,
    source_path,
)
from classroom.lesson_choice import add_lesson_flags, choose_lessons, own_folder
from classroom.setup import thinking_model
from goldfish import LLM, GoldfishError
from goldfish.providers.ollama import server
from goldfish.providers.ollama.adapter import OllamaAdapter, OllamaOptions
from goldfish.recorded.file import (
    COURSE_RECORDINGS,
    THINKER,
    Recording,
    read_recordings,
    recordings_path,
    write_recordings,
)
from goldfish.recorded.transport import Record
from goldfish.support import paths
from goldfish.support.text import plural

THINKING_LESSON = "13"


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--model", help="a model on Ollama (default: the one already recorded)")
    add_lesson_flags(parser)
    parser.add_argument(
        "--thinking",
        action="store_true",
        help=f"instead, record lesson {THINKING_LESSON} from SmolLM3 and test its claims live "
        "(downloads 6.2 GB the first time)",
    )


def run(args: argparse.Namespace) -> int:
    if args.thinking:
        if args.model or args.lessons or args.course or not paths.IN_CHECKOUT:
            raise GoldfishError("--thinking takes no other flag, and runs only in a clone.")
        return _record_thinking()
    expect_the_whole_course()
    course = read_course(own_folder(args.course) or paths.NOTEBOOKS)
    lessons = choose_lessons(args.lessons, course.lessons)
    for lesson in course.lessons:
        declare_all(read_cells(source_path(lesson, course)))  # so that a fault is told at its line
    files = _files_of(course)
    before = _recordings_in(files)
    url = server.server_url()
    model = (args.model or "").removeprefix("ollama:") or _last_model(before)
    model = model or server.choose_model(url)
    server.require_model(url, model)

    for lesson in lessons:
        record_lesson(lesson, course, files[0], {"GOLDFISH_RECORD": model})
    if course.is_installed:
        adapter = OllamaAdapter(url, model, Record(files[0], model), OllamaOptions())
        _send_well_known_lists(LLM(adapter, model, "recorded"))

    if not args.lessons:
        _drop_other_models(files, model)
    after = _recordings_in(files)
    new = sum(recording != before.get(key) for key, recording in after.items())
    build = paths.command("build" if course.is_installed else f'build "{course.folder}"')
    print(f"{plural(len(after), 'recording')}, {new} of them new. Now run `{build}`.")
    return 0


def _files_of(course: Course) -> list[Path]:
    """Where its recordings are kept. The first is the one that learners get."""
    if course.is_installed:
        return [recordings_path()]
    return [course.folder / COURSE_RECORDINGS, course.folder / PRIVATE_RECORDINGS]


def _recordings_in(files: list[Path]) -> dict[str, Recording]:
    found: dict[str, Recording] = {}
    for path in filter(Path.exists, files):
        found |= read_recordings(path)
    return found


def _last_model(recordings: dict[str, Recording]) -> str:
    return next((recording["model"] for recording in reversed(recordings.values())), "")


def _drop_other_models(files: list[Path], model: str) -> None:
    """This model's replies all stay, since a learner's older notebook may still need one."""
    for path in filter(Path.exists, files):
        recordings = read_recordings(path).values()
        kept = [recording for recording in recordings if recording["model"] == model]
        if len(kept) < len(recordings):
            write_recordings(path, kept)
            print(f"Dropped {len(recordings) - len(kept)} of another model's replies.")


def _record_thinking() -> int:
    course = read_course(paths.NOTEBOOKS)
    (lesson,) = choose_lessons(THINKING_LESSON, course.lessons)
    with thinking_model.thinking_server(paths.ROOT / ".cache" / THINKER) as url:
        variables = {
            "GOLDFISH_RECORD": thinking_model.MODEL,
            "GOLDFISH_RECORD_NAME": THINKER,
            "OLLAMA_HOST": url,
        }
        record_lesson(lesson, course, recordings_path(THINKER), variables)
        print("Recorded: `goldfish build` will use it. Now testing its claims live.", flush=True)
        tests = [sys.executable, "-m", "pytest", "-q", "tests/thinking"]
        return subprocess.call(
            tests, cwd=paths.ROOT, env=os.environ | {"GOLDFISH_TEST_OLLAMA": url}
        )


def _send_well_known_lists(llm: LLM) -> None:
    """Lists that no lesson sends, but that people arrive with and try first."""
    name, colour = "What is my name?", "What is my favorite color?"
    priya, teal = "My name is Priya.", "My favorite color is teal. Remember that."
    for streamed, temperature in product((False, True), (None, 0)):
        send = partial(_reply_to, llm, streamed, temperature)
        send(priya, "Nice to meet you, Priya.", name)
        for fact, question in [(priya, name), (teal, colour)]:
            send(fact, send(fact), question)
            send(question)


def _reply_to(llm: LLM, streamed: bool, temperature: int | None, *texts: str) -> str:
    """The `ollama` package sends the same request, so one recording serves both."""
    roles = cycle(["user", "assistant"])
    messages = [{"role": next(roles), "content": text} for text in texts]
    if streamed:
        return llm.stream(messages, temperature=temperature).reply.text
    return llm.send(messages, temperature=temperature).text
