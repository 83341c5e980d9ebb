"""What a class is graded on: the lessons, their exercises, and what each is worth."""

import re
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import groupby

from checker.course import Course, Lesson, installed_course
from checker.exercise import Exercise
from checker.exercises import exercises_by_lesson
from goldfish import GoldfishError

LAST_OF_THE_CORE = "11"  # a class may well stop at the capstone


@dataclass(frozen=True, eq=False)
class Syllabus:
    course: dict[Lesson, list[Exercise]]  # all of it, since any lesson may be handed in
    origin: Course  # its folder has the lessons as they were handed out, and perhaps solutions/
    chosen: list[Lesson]
    weights: dict[str, float] = field(default_factory=dict)  # by exercise; the rest are worth 1
    optional: tuple[Lesson, ...] = ()  # of those chosen: each counts only if the class did it

    def without(self, lessons: Collection[Lesson]) -> "Syllabus":
        return replace(
            self, chosen=[each for each in self.chosen if each not in lessons], optional=()
        )

    def by_default(self) -> "Syllabus":
        """With no --lessons, every lesson is optional, unless it was given points."""
        unweighted = (e for e in self.chosen if self.weights.keys().isdisjoint(self.graded[e]))
        return replace(self, optional=tuple(unweighted))

    def core(self) -> "Syllabus":
        """With no --lessons and no class to go by, Goldfish's course stops at its capstone."""
        later = [each for each in self.optional if each.number > LAST_OF_THE_CORE]
        has_a_core = self.origin.is_installed and self.without(later).total
        return self.without(later if has_a_core else ())

    @cached_property
    def exercises(self) -> dict[str, Exercise]:
        return {exercise.name: exercise for each in self.course.values() for exercise in each}

    @cached_property
    def graded(self) -> dict[Lesson, list[str]]:
        return {lesson: [each.name for each in self.course[lesson]] for lesson in self.chosen}

    @cached_property
    def points(self) -> dict[str, float]:
        return {name: self.weights.get(name, 1) for each in self.graded.values() for name in each}

    @property
    def total(self) -> float:
        return sum(self.points.values())


def syllabus_for(chosen: list[Lesson], points: str = "", origin: Course | None = None) -> Syllabus:
    origin = origin or installed_course()
    exercises, lessons = exercises_by_lesson(origin), origin.lessons
    course = {lesson: exercises.get(lesson.number, []) for lesson in lessons}
    syllabus = Syllabus(course, origin, chosen, read_points(points, course))
    if withheld := [name for name in syllabus.points if syllabus.exercises[name].is_withheld]:
        raise GoldfishError(
            f"This is a learner's copy of the course, with no check for {', '.join(withheld)}. "
            "Name the folder in which the lessons were written with --course."
        )
    if not syllabus.total:
        raise GoldfishError("These lessons are worth no points. Change --lessons or --points.")
    return syllabus


def read_points(text: str, course: dict[Lesson, list[Exercise]]) -> dict[str, float]:
    """From "03=2,turn=5". An exercise's own figure outranks its lesson's."""
    lessons = {lesson.number: [e.name for e in each] for lesson, each in course.items()}
    names = [name for each in lessons.values() for name in each]
    by_lesson: dict[str, float] = {}
    by_name: dict[str, float] = {}
    for part in filter(None, map(str.strip, text.split(","))):
        found = re.fullmatch(r"(\w+) *= *([0-9]{1,4}(\.[0-9]{1,2})?)", part)
        if not found:
            raise GoldfishError(
                f"--points cannot use {part!r}. Write an exercise or a lesson, then its points "
                "with at most two decimals: 03=2,turn=2.5."
            )
        if found[1] in names:
            by_name[found[1]] = float(found[2])
        elif found[1].zfill(2) in lessons:
            by_lesson |= dict.fromkeys(lessons[found[1].zfill(2)], float(found[2]))
        else:
            raise GoldfishError(
                f"--points names {found[1]!r}, which is no lesson's number and no exercise. "
                f"The exercises are {', '.join(names)}."
            )
    return by_lesson | by_name


def numbers(lessons: Iterable[Lesson]) -> str:
    """As --lessons takes them: 00-04,07."""
    runs = groupby(enumerate(each.number for each in lessons), lambda pair: int(pair[1]) - pair[0])
    ends = ([number for _, number in run] for _, run in runs)
    return ",".join(run[0] + f"-{run[-1]}" * (len(run) > 1) for run in ends)


def figure(points: float) -> str:
    return f"{points:.2f}".rstrip("0").removesuffix(".")
