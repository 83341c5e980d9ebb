"""The judge of every task that says "return a new list", which no comparison of values shows."""

from typing import Any

from checker.behaviour import observe
from checker.draw import Draw
from checker.exercise import Exercise, Judge
from checker.verdict import Wrong, case


def returns_a_new_one(exercise: Exercise) -> Judge:
    """Make a judge that fails an answer which hands back one of its own arguments."""

    def judge(answer: Any, draw: Draw) -> None:
        cases = exercise.cases(draw) if exercise.cases else ()
        for each in sorted(cases, key=lambda each: each.size):
            seen = observe(answer, each, exercise.solution)
            for name, argument in seen.after.items():
                if argument and seen.value is argument:
                    with case(each.described(exercise.name)):
                        raise _handed_back(name, type(argument).__name__)

    return judge


def _handed_back(name: str, kind: str) -> Wrong:
    return Wrong(
        "not-a-new-list",
        f"Your function returned the very same {kind} that it was given, `{name}` itself.",
        f"A new {kind}, even when there is nothing to change: a copy will do.",
        f"A caller who then changed the one would change `{name}` too.",
    )
