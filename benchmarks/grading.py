"""`goldfish grade` beside nbclient on one class, and on a class ten times as large.

Both get the same notebooks and the same number of workers. The grader is timed as a whole command,
from a cold cache. Both run every cell.
"""

import argparse
import csv
import shutil
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import psutil

from benchmarks.mixed_class import run_in_a_kernel, statuses_shown, write_class
from benchmarks.timing import report_ratio
from classroom.grading.confinement import memory_of
from classroom.grading.limits import MB
from classroom.grading.syllabus import numbers
from tests.lessons import BY_NUMBER, LESSONS, QUICK_LESSONS

TURNS = 3  # the grader does the whole class in each, and nbclient a share, so both meet any drift


class Measured(NamedTuple):
    seconds: float
    own_mb: float  # the peak of the command's own process
    all_mb: float  # with the pages that each process under it has to itself


def grade(folder: Path, out: Path, workers: int, watch_memory: bool = False) -> Measured:
    """Reading memory takes a share of the processors, so a run that does is not for timing."""
    words = ["grade", str(folder), "--out", str(out), "--jobs", str(workers)]
    words += ["--lessons", numbers(LESSONS)]
    started, own, everything = time.perf_counter(), 0, 0
    run = subprocess.Popen([sys.executable, "-m", "classroom", *words], stdout=subprocess.DEVNULL)
    while watch_memory and run.returncode is None:
        with suppress(psutil.Error):
            own = max(own, psutil.Process(run.pid).memory_info().rss)
        everything = max(everything, memory_of(run.pid))
        with suppress(subprocess.TimeoutExpired):
            run.wait(0.25)
    if run.wait():
        sys.exit("goldfish grade failed.")
    return Measured(time.perf_counter() - started, own / MB, everything / MB)


def passed_in_a_kernel(path: Path) -> set[str]:
    statuses = statuses_shown(run_in_a_kernel(path))
    return {name for name, status in statuses.items() if status == "passed"}


def passed_by_the_grader(out: Path) -> list[set[str]]:
    with (out / "grades.csv").open(encoding="utf-8-sig", newline="") as file:
        header, *rows = csv.reader(file)
    return [
        {n for n, point in zip(header[3:-1], r[3:-1], strict=True) if point == "1"} for r in rows
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--learners", type=int, default=100)
    parser.add_argument("--jobs", type=int, default=2)
    parser.add_argument("--first", type=int, default=len(QUICK_LESSONS), help="so many lessons")
    parser.add_argument("--only", type=int, help="one lesson, by its number")
    parser.add_argument("--growth", action="store_true", help="also ten times the class")
    args = parser.parse_args()
    lessons = LESSONS[: args.first] if args.only is None else [BY_NUMBER[args.only]]
    with tempfile.TemporaryDirectory() as scratch:
        top, size = Path(scratch), args.learners
        notebooks = write_class(top / "small", size, lessons)
        runs, peer, theirs = [], 0.0, list[set[str]]()
        for turn in range(TURNS):
            shutil.rmtree(top / "small-out", ignore_errors=True)
            runs.append(grade(top / "small", top / "small-out", args.jobs))
            share = notebooks[size * turn // TURNS : size * (turn + 1) // TURNS]
            started = time.perf_counter()
            with ProcessPoolExecutor(args.jobs) as pool:
                theirs += pool.map(passed_in_a_kernel, share)
            peer += time.perf_counter() - started
        small = sorted(runs)[TURNS // 2]
        print("The grader's runs:", ", ".join(f"{run.seconds:.1f} s" for run in runs))
        ours = passed_by_the_grader(top / "small-out")
        alike = sum(one == other for one, other in zip(ours, theirs, strict=True))
        work = f"{size} submissions, {args.jobs} workers"
        report_ratio(work, small.seconds, "nbclient", peer, 1 / 4)
        print(f"{peer / small.seconds:.1f} times its throughput; {alike} of {size} scored alike")
        again = grade(top / "small", top / "small-out", args.jobs)
        print(f"Again, with nothing changed: {again.seconds:.1f} s", flush=True)
        if not args.growth:
            return

        write_class(top / "large", 10 * size, lessons)
        large = grade(top / "large", top / "large-out", args.jobs)
        report_ratio(f"{10 * size} submissions", large.seconds, f"{size}", small.seconds, 10)
        for learners, name in ((size, "small"), (10 * size, "large")):
            each = grade(top / name, top / f"{name}-watched", args.jobs, watch_memory=True)
            print(f"Peak memory for {learners}: {each.own_mb:.0f} MB, {each.all_mb:.0f} MB in all")


if __name__ == "__main__":
    main()
