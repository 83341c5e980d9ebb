"""The vendors' packages build their types at first use. This is that use, for a whole class."""

import goldfish.sdk_packages  # noqa: F401
from checker.engine import judge
from checker.exercises import exercises_by_lesson
from goldfish.course import Course
from goldfish.log import ALL_CALLS

for _exercise in exercises_by_lesson(Course())["12"]:
    judge(_exercise, _exercise.solution)
ALL_CALLS.clear()
