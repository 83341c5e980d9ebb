"""Finding a course's exercises, by running the cells of its lessons that declare them."""

import builtins
import linecache
import re
import sys
from collections.abc import Iterator
from contextlib import chdir, contextmanager
from functools import cache
from pathlib import Path
from typing import Any

from checker.behaviour import Case
from checker.course import Course, Lesson, current_course
from checker.exercise import Exercise, Mistake
from checker.verdict import Wrong

_GIVEN = {"Case": Case, "Exercise": Exercise, "Mistake": Mistake, "Wrong": Wrong}
DECLARED_MODULE = "exercise"  # the `__name__` under which a declaration runs


def exercises_by_lesson(course: Course | None = None) -> dict[str, list[Exercise]]:
    """Every exercise, keyed by its lesson's number, such as "03"."""
    course = course or current_course()
    return {lesson.number: _exercises_of(lesson, course.folder) for lesson in course.lessons}


def all_exercises() -> dict[str, Exercise]:
    return {exercise.name: exercise for each in exercises_by_lesson().values() for exercise in each}


def find_exercise(name: str) -> Exercise | None:
    """The current course's exercise of this name, found without running every lesson's cells."""
    course = current_course()
    declaration = re.compile(rf"""Exercise\(\s*["']{re.escape(name)}["']""")

    def is_unlikely(lesson: Lesson) -> bool:
        return not any(declaration.search(code) for code in lesson.declarations)

    for lesson in sorted(course.lessons, key=is_unlikely):
        for exercise in _exercises_of(lesson, course.folder):
            if exercise.name == name:
                return exercise
    return None


@cache
def _exercises_of(lesson: Lesson, folder: Path) -> list[Exercise]:
    cells = LessonCells()
    exercises = []
    with inside(folder):
        for code in lesson.declarations:
            # Named as a file of the checker's, so that no feedback takes its lines for a learner's.
            exercises += cells.run(code, f"{__file__}#{hash(code)}")
    return exercises


class LessonCells:
    """Runs one lesson's declarations, in order.

    Each starts with a copy of the names that the public ones before it defined. A private one
    passes nothing on, since learners do not get it.
    """

    def __init__(self) -> None:
        self._shared: dict[str, Any] = {}

    def run(self, code: str, filename: str) -> list[Exercise]:
        """Run one cell, and return the exercises that it makes."""
        # So that the source of its functions can be read, as a module's can.
        linecache.cache[filename] = (len(code), None, f"{code}\n".splitlines(True), filename)
        names = self._shared | _GIVEN | {"__name__": DECLARED_MODULE}
        exec(compile(code, filename, "exec"), names)
        earlier = _exercises_among(self._shared)
        exercises = [each for key, each in _exercises_among(names).items() if key not in earlier]
        for exercise in exercises:
            exec(exercise.imports, names)
        if not any(exercise.private for exercise in exercises):
            # An exercise called `round` must not hide Python's own from the next solution.
            self._shared = {name: names[name] for name in names.keys() - vars(builtins).keys()}
        return exercises


def _exercises_among(names: dict[str, Any]) -> dict[int, Exercise]:
    return {id(value): value for value in names.values() if isinstance(value, Exercise)}


@contextmanager
def inside(folder: Path) -> Iterator[None]:
    """Work in a course's folder, where a declaration can open and import what is in files/."""
    sys.path.append(str(folder))
    try:
        with chdir(folder):
            yield
    finally:
        sys.path.remove(str(folder))
