"""`goldfish grade`: run a class's notebooks on the recordings, and report on them."""

import argparse
import copy
import os
import signal
from collections.abc import Callable
from pathlib import Path

from classroom.grading import console, gradescope
from classroom.grading.batch import Graded, grade, grade_one
from classroom.grading.limits import Limits
from classroom.grading.out_folder import Memory, OutFolder
from classroom.grading.reports import UPLOAD
from classroom.grading.roster import Roster, read_roster
from classroom.grading.syllabus import Syllabus, figure, numbers, syllabus_for
from classroom.grading.upload import Gradebook
from classroom.lesson_choice import add_lesson_flags, built_course
from goldfish import GoldfishError
from goldfish.files.writing import write_atomically
from goldfish.support import paths
from goldfish.support.text import harmless


def configure(parser: argparse.ArgumentParser) -> None:
    add, usual = parser.add_argument, Limits()
    add(
        "source",
        type=Path,
        nargs="?",
        metavar="DIR",
        help="holds a folder for each learner, or notebooks named by an LMS; or a zip of either",
    )
    add("--out", type=Path, required=True, help="the folder for the grades and the feedback")
    add_lesson_flags(parser)
    add(
        "--points",
        action="append",
        default=[],
        metavar="NAME=N",
        help="for an exercise, or for each one of a lesson, such as 03=2,turn=5 (default: 1 each)",
    )
    add(
        "--roster",
        type=Path,
        metavar="CSV",
        help=f"the class list; from Canvas's or Moodle's own export, {UPLOAD} is written too",
    )
    add("--column", metavar="TITLE", help="the Canvas assignment to fill (default: a new column)")
    add(
        "--replace",
        action="store_true",
        help=f"let {UPLOAD} replace the roster's marks, even those that --out did not write",
    )
    add(
        "--gradescope",
        action="store_true",
        help=f"write {gradescope.AUTOGRADER}; or, with one learner's DIR, {gradescope.RESULTS}",
    )
    add(
        "--jobs",
        type=_between(int, 1, 60),  # Windows can wait on no more processes at once
        default=min(_cores(), 60),
        metavar="N",
        help="how many notebooks run at once (default: %(default)s)",
    )
    add(
        "--timeout",
        type=_between(float, 0.1, 86_400),
        default=usual.cell_seconds,
        metavar="S",
        help="the seconds that one cell may take (default: %(default)g)",
    )
    add(
        "--memory",
        type=_between(int, 256, 1_000_000),
        default=usual.memory_mb,
        action=_SetMemory,
        metavar="MB",
        help=f"the memory that one notebook may take (default: {usual.memory_mb}, or "
        f"{gradescope.MEMORY_MB} for Gradescope)",
    )
    parser.set_defaults(gradescopes_memory=gradescope.MEMORY_MB)


class _SetMemory(argparse.Action):
    """--memory has two defaults, and a figure that is given replaces both."""

    def __call__(
        self, _parser: object, args: argparse.Namespace, value: object, _flag: object = None
    ) -> None:
        args.memory = args.gradescopes_memory = value


def _cores() -> int:
    affinity = getattr(os, "sched_getaffinity", None)
    return len(affinity(0)) if affinity else os.cpu_count() or 1


def _between(kind: type[float], least: float, most: float) -> Callable[[str], float]:
    def number(word: str) -> float:
        if not least <= kind(word) <= most:
            raise argparse.ArgumentTypeError(f"{word} is not from {least:,} to {most:,}")
        return kind(word)

    return number


def run(args: argparse.Namespace) -> int:
    limits = Limits(args.timeout, args.gradescopes_memory if args.gradescope else args.memory)
    # Being told to stop ends the submissions' processes, as Ctrl-C does.
    before = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        (_for_gradescope if args.gradescope else _grade_a_class)(args, limits)
    except OSError as error:
        raise GoldfishError(
            f"Cannot use {error.filename2 or error.filename or args.out}: {error.strerror}. Check "
            "that --out is a folder you can write to, with room, and that none of its files is "
            "open, then run this again. What has been graded so far is kept."
        ) from None
    finally:
        signal.signal(signal.SIGTERM, before)
    return 0


def _syllabus(args: argparse.Namespace) -> Syllabus:
    course, lessons = built_course(args.course, args.lessons)
    syllabus = syllabus_for(lessons, ",".join(args.points), course)
    return syllabus.by_default() if args.lessons is None else syllabus


def _fill_in_from(memory: Memory, args: argparse.Namespace, roster: Roster | None) -> list[str]:
    """Give each flag that was left off its value in the last run. Returns those, as typed."""
    if memory.total is None:
        return []
    recalled = []
    course = Path(memory.course) if memory.course else paths.NOTEBOOKS
    if args.course is None:
        args.course = course
        if memory.course:
            recalled.append(f"--course {course}")
    elif args.course.resolve() != course and course.exists():
        return []  # another course has other lessons. One that is gone may only have been moved
    if args.lessons is None and memory.lessons:
        args.lessons = memory.lessons
        recalled.append(f"--lessons {memory.lessons}")
    if not args.points and memory.points:
        args.points = [memory.points]
        recalled.append(f"--points {memory.points}")
    if args.column is None and memory.column and roster and roster.system == "Canvas":
        args.column = memory.column
        recalled.append(f'--column "{memory.column}"')
    return recalled


def _grade_a_class(args: argparse.Namespace, limits: Limits) -> None:
    if not args.source:
        raise GoldfishError("Name the folder or the zip that holds the submissions.")
    roster = read_roster(args.roster) if args.roster else None
    out = OutFolder(args.out)
    if recalled := _fill_in_from(out.memory, args, roster):
        print(f"As in the last run into {args.out}: {' '.join(recalled)}", flush=True)
    gradebook = Gradebook(roster, args.column, args.replace)
    graded = grade(args.source, out, _syllabus(args), gradebook, limits, args.jobs)
    before = copy.copy(out.memory)
    _remember(out, graded, args)
    console.tell(graded, out, before, roster)


def _remember(out: OutFolder, graded: Graded, args: argparse.Namespace) -> None:
    memory, counted = out.memory, graded.syllabus
    folder = counted.origin.folder.resolve()
    memory.course = None if folder == paths.NOTEBOOKS else str(folder)
    was_a_blind_guess = args.lessons is None and not graded.tried
    memory.lessons = None if was_a_blind_guess else numbers(counted.chosen)
    memory.points = ",".join(args.points)
    if graded.upload:  # a run with no gradebook says nothing about its column
        memory.column = args.column
    memory.total = counted.total
    memory.scores = {row.learner: row.score for row in graded.summary.rows}
    out.remember()


def _for_gradescope(args: argparse.Namespace, limits: Limits) -> None:
    if args.roster or args.column or args.replace:
        raise GoldfishError(
            "Gradescope keeps its own roster. Leave out --roster, --column and --replace."
        )
    syllabus = _syllabus(args).core()
    if not args.source:
        args.out.mkdir(parents=True, exist_ok=True)
        write_atomically(args.out / gradescope.AUTOGRADER, gradescope.autograder(syllabus, limits))
        print(
            f"Upload {args.out / gradescope.AUTOGRADER} to a programming assignment in Gradescope, "
            f"and set its autograder points to {figure(syllabus.total)}. "
            f"It grades --lessons {numbers(syllabus.chosen)}."
        )
        return
    (args.out / gradescope.RESULTS).unlink(missing_ok=True)  # a failed run must leave no mark
    marks = grade_one(args.source, args.out, syllabus, limits, args.jobs)
    write_atomically(args.out / gradescope.RESULTS, gradescope.results(marks, syllabus))
    print(f"{figure(marks.score)} of {figure(syllabus.total)}: {args.out / gradescope.RESULTS}")
    for reason in marks.review:
        print(f"To review: {harmless(reason)}")
