"""One module a lesson, `lesson_NN.py`, whose `EXERCISES` lists them in the lesson's order."""

from functools import cache
from importlib import import_module
from importlib.util import find_spec

from checker.exercise import Exercise
from goldfish.course import LESSONS


@cache
def exercises_by_lesson() -> dict[str, list[Exercise]]:
    """Keyed by the lesson's number, such as "03"."""
    modules = {lesson.number: f"{__name__}.lesson_{lesson.number}" for lesson in LESSONS}
    return {n: import_module(name).EXERCISES for n, name in modules.items() if find_spec(name)}


def all_exercises() -> dict[str, Exercise]:
    return {exercise.name: exercise for each in exercises_by_lesson().values() for exercise in each}
