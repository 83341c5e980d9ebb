"""Checking each exercise's solution, run from its cell as a learner's would be."""

import os
import statistics

from benchmarks.timing import median_seconds, report_time
from checker import check
from checker.cells import cell_source
from checker.exercise import Exercise
from tests.answers import answer_from
from tests.lessons import QUICK_EXERCISES


def check_seconds(exercise: Exercise) -> float:
    answer = answer_from(exercise, cell_source(exercise, exercise.solution))
    assert check(exercise.name, answer)
    return median_seconds(lambda: check(exercise.name, answer))[0]


def main() -> None:
    os.environ["GOLDFISH_PROGRESS"] = "off"
    seconds = {name: check_seconds(exercise) for name, exercise in QUICK_EXERCISES.items()}
    slowest = max(seconds, key=seconds.__getitem__)
    report_time("the median check", statistics.median(seconds.values()), under=0.020)
    report_time(f"the slowest check, {slowest}", seconds[slowest], under=0.300)


if __name__ == "__main__":
    main()
