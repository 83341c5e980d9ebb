"""All that learners get of a course. It is made from a list, so nothing goes out by accident."""

from collections.abc import Sequence

import nbformat

from checker.course import COURSE_FILE, Course, Lesson
from checker.exercises import exercises_by_lesson
from classroom.authoring.assemble import NAVIGATION, navigation
from classroom.authoring.declarations import for_learners
from classroom.authoring.source import SOLUTIONS, data_files
from goldfish.files.reading import decode
from goldfish.support import paths


def handout(course: Course, lessons: Sequence[Lesson]) -> dict[str, bytes]:
    """By name. The notebooks link only to one another, and the map shows only them."""
    files = {"llm.py": (paths.NOTEBOOKS / "llm.py").read_bytes()}
    for lesson in lessons:
        notebook = nbformat.read(course.folder / lesson.notebook, as_version=4)
        for cell in notebook.cells:
            if cell.id == NAVIGATION:
                cell.source = navigation(lesson, lessons)
        files[lesson.notebook] = f"{nbformat.writes(notebook)}\n".encode()
    files[COURSE_FILE] = without_secrets(course._replace(lessons=tuple(lessons))).as_json().encode()
    return files


def for_a_grader(course: Course, lessons: Sequence[Lesson]) -> dict[str, bytes]:
    """Never for learners: what `grade --course` needs of an instructor's folder, checks and all."""
    checks = course._replace(lessons=tuple(lessons), solved=True).as_json().encode()
    kept = {f"{SOLUTIONS}/{COURSE_FILE}": checks, "requirements.txt": requirements(course)}
    return handout(course, lessons) | data_files(course.folder) | kept


def without_secrets(course: Course) -> Course:
    exercises = exercises_by_lesson(course)
    lessons = (
        each._replace(
            declarations=tuple(map(for_learners, each.declarations, exercises.get(each.number, [])))
        )
        for each in course.lessons
    )
    return course._replace(lessons=tuple(lessons), solved=False)


def requirements(course: Course) -> bytes:
    """The packages that a course's lessons need besides Goldfish, as pip reads them."""
    path = course.folder / "requirements.txt"
    return decode(path.read_bytes()).encode() if path.is_file() else b""
