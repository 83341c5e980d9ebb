"""The lessons in order, with a learner's progress through each."""

from itertools import groupby
from pathlib import Path

from checker import progress
from checker.course import Lesson, course_in, current_course
from checker.exercise import Exercise
from checker.exercises import exercises_by_lesson
from checker.result import Status
from goldfish.views import markup
from goldfish.views.markup import View, cell, escape, row

_SIGNS: dict[Status, str] = {"passed": "✓", "failed": "✗", "unattempted": "○", "later": "◇"}
_COLOURS = {"passed": markup.GREEN, "failed": markup.RED, "later": markup.BLUE}
_PART_SHADE = markup.tint(markup.GREY, 0.12)
_KEY = "✓ passed, ✗ not yet right, ○ not attempted"


def course_map(folder: Path = Path()) -> View:
    """The map for the notebooks in `folder`."""
    course = course_in(folder) or current_course()
    exercises = exercises_by_lesson(course)
    by_lesson = {
        lesson: {each.name: _status(folder, each) for each in exercises.get(lesson.number, [])}
        for lesson in course.lessons
    }
    everything = [status for each in by_lesson.values() for status in each.values()]
    statuses = [status for status in everything if status != "later"]
    key = _KEY + ", ◇ marked after you hand in" * ("later" in everything)
    summary = f"{statuses.count('passed')} of {len(statuses)} exercises passed ({key})"
    rows, lines = "", []
    for part, lessons in groupby(by_lesson, key=lambda lesson: lesson.part):
        if part:
            rows += row(cell(f"<strong>{escape(part)}</strong>", span=2), _PART_SHADE)
            lines.append(part)
        for lesson in lessons:
            rows += _html_row(lesson, by_lesson[lesson])
            lines.append(_text_row(lesson, by_lesson[lesson]))
    bar = f'<progress value="{statuses.count("passed")}" max="{len(statuses)}"></progress>'
    table = markup.table({"lesson": "width:260px", "exercises": ""}, rows)
    advice = _what_next(by_lesson)
    html = markup.titled("Your progress", summary, f"<div>{bar} &nbsp;{advice.html}</div>{table}")
    return View(html, "\n".join([summary, *lines, advice.text]))


def _what_next(by_lesson: dict[Lesson, dict[str, Status]]) -> View:
    for lesson, statuses in by_lesson.items():
        for name, status in statuses.items():
            if status not in ("passed", "later"):
                lead = f"Next: {name}, in "
                return View(escape(lead) + _link(lesson), f"{lead}{lesson.number} {lesson.title}")
    done = "You have finished the course."
    if any("later" in statuses.values() for statuses in by_lesson.values()):
        done = "You have passed all that can be checked here. Answer each ◇ before you hand in."
    return View(done, done)


def _link(lesson: Lesson) -> str:
    address = markup.escape_attribute(lesson.notebook)
    return f'<a href="{address}">{lesson.number} {escape(lesson.title)}</a>'


def _status(folder: Path, exercise: Exercise) -> Status:
    return "later" if exercise.is_withheld else progress.status_of(folder, exercise.name)


def _text_row(lesson: Lesson, statuses: dict[str, Status]) -> str:
    marks = "  ".join(f"{_SIGNS[status]} {name}" for name, status in statuses.items())
    return f"{lesson.number} {lesson.title:<30}{marks}"


def _html_row(lesson: Lesson, statuses: dict[str, Status]) -> str:
    badges = (
        markup.badge(f"{_SIGNS[s]} {name}", _COLOURS.get(s, markup.GREY))
        for name, s in statuses.items()
    )
    return row(cell(_link(lesson), "line-height:1.8") + cell(" ".join(badges), "line-height:1.8"))
