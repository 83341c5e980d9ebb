"""The `--lessons` flag: "03", "01-04" or "1,5-7"."""

import re

from goldfish import GoldfishError
from goldfish.course import LESSONS, Lesson


def choose_lessons(choice: str | None) -> list[Lesson]:
    """The chosen lessons in the course's order, or all of them."""
    if choice is None:
        return list(LESSONS)
    last = LESSONS[-1].number
    numbers: set[int] = set()
    for part in choice.split(","):
        found = re.fullmatch(r"\s*([0-9]{1,3})\s*(?:[-–]\s*([0-9]{1,3})\s*)?", part)
        if not found or not int(found[1]) <= int(found[2] or found[1]) <= int(last):
            raise GoldfishError(
                f"{part.strip()!r} is not a lesson or a range of them. Lessons run from 00 to "
                f"{last}: write, for example, 03 or 01-04 or 01,05-07."
            )
        numbers.update(range(int(found[1]), int(found[2] or found[1]) + 1))
    return [lesson for lesson in LESSONS if int(lesson.number) in numbers]
