"""The lessons in order, with a learner's progress through each."""

from pathlib import Path

from checker import progress
from checker.exercises import exercises_by_lesson
from checker.feedback import Status
from goldfish.course import LESSONS, Lesson
from goldfish.views import markup
from goldfish.views.markup import View, cell, escape, row

_SIGNS: dict[Status, str] = {"passed": "✓", "failed": "✗", "unattempted": "○"}
_COLOURS = {"passed": markup.GREEN, "failed": markup.RED, "unattempted": markup.GREY}
_KEY = "✓ passed, ✗ not yet right, ○ not attempted"


def course_map(folder: Path = Path()) -> View:
    """The map for the notebooks in `folder`."""
    by_lesson = {lesson: _statuses(folder, lesson) for lesson in LESSONS}
    statuses = [status for each in by_lesson.values() for status in each.values()]
    summary = f"{statuses.count('passed')} of {len(statuses)} exercises passed ({_KEY})"
    rows = "".join(_html_row(lesson, each) for lesson, each in by_lesson.items())
    table = markup.table({"lesson": "width:250px", "exercises": ""}, rows)
    lines = [
        f"{lesson.number} {lesson.title:<30}"
        + "  ".join(f"{_SIGNS[status]} {name}" for name, status in each.items())
        for lesson, each in by_lesson.items()
    ]
    return View(markup.titled("The course", summary, table), "\n".join([summary, *lines]))


def _statuses(folder: Path, lesson: Lesson) -> dict[str, Status]:
    return {
        exercise.name: progress.status_of(folder, exercise.name)
        for exercise in exercises_by_lesson().get(lesson.number, [])
    }


def _html_row(lesson: Lesson, statuses: dict[str, Status]) -> str:
    link = f'<a href="{lesson.notebook}">{lesson.number} {escape(lesson.title)}</a>'
    badges = (markup.badge(f"{_SIGNS[s]} {name}", _COLOURS[s]) for name, s in statuses.items())
    return row(cell(link) + cell(" ".join(badges), "line-height:1.8"))
