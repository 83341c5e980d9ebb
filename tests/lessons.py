"""Goldfish's own lessons, for the tests that run or read them."""

from checker.course import installed_course
from checker.exercises import all_exercises, exercises_by_lesson
from classroom.authoring import assemble as assembling

COURSE = installed_course()
LESSONS = COURSE.lessons
BY_NUMBER = {int(lesson.number): lesson for lesson in LESSONS}

# Each check of lesson 17 rehearses a program, which takes seconds. So the loops that judge every
# exercise many times leave them to test_own_program.py, in tests/notebooks and tests/thorough.
REHEARSED = [exercise.name for exercise in exercises_by_lesson()["17"]]
QUICK_LESSONS = [lesson for lesson in LESSONS if lesson.number != "17"]
QUICK_EXERCISES = {name: each for name, each in all_exercises().items() if name not in REHEARSED}


def assemble(lesson, *, solved):
    return assembling.assemble(lesson, COURSE, solved=solved)


def notebook_path(lesson, *, solved):
    return (COURSE.folder / "solutions" if solved else COURSE.folder) / lesson.notebook
