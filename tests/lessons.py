"""Goldfish's own lessons, for the tests that run or read them."""

from checker.course import installed_course
from classroom.authoring import assemble as assembling

COURSE = installed_course()
LESSONS = COURSE.lessons


def assemble(lesson, *, solved):
    return assembling.assemble(lesson, COURSE, solved=solved)


def notebook_path(lesson, *, solved):
    return (COURSE.folder / "solutions" if solved else COURSE.folder) / lesson.notebook
