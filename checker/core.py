"""`check`: find the exercise, run its judge, show the result."""

import builtins
import os
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from typing import Any, NoReturn

from checker import feedback, progress
from checker.crashes import explain_crash
from checker.deadline import deadline
from checker.draw import Draw
from checker.exercise import Exercise
from checker.exercises import all_exercises
from checker.feedback import Card, Result
from checker.handed_in import inspect_answer
from checker.verdict import Unattempted, Wrong, brief, case_of
from goldfish.errors import GoldfishError

_NOTHING: Any = object()


class CheckFailed(GoldfishError):
    """Raised in place of a result that has not passed, when GOLDFISH_STRICT=1."""

    def _render_traceback_(self) -> list[str]:
        return str(self).splitlines()  # IPython shows the diagnosis, and not the checker's frames


def judge(exercise: Exercise, answer: Any, seed: int | None = None) -> Result:
    """The verdict alone: nothing is shown or stored."""
    try:
        inspect_answer(exercise, answer)
        with _no_console(), deadline():
            exercise.judge(answer, Draw(seed))
    except Unattempted:
        return feedback.unattempted(exercise)
    except Wrong as wrong:
        return feedback.failed(exercise.name, wrong, case_of(wrong))
    except KeyboardInterrupt:
        raise
    except BaseException as error:
        return feedback.failed(exercise.name, explain_crash(error), case_of(error))
    return feedback.passed(exercise)


@contextmanager
def _no_console() -> Iterator[None]:
    """Prints would bury the feedback under drawn values, and `input()` would wait for ever."""

    def nobody_types(prompt: object = "", /) -> NoReturn:
        raise EOFError("input() was called")

    real_input, builtins.input = builtins.input, nobody_types
    try:
        with open(os.devnull, "w", encoding="utf-8") as nowhere, redirect_stdout(nowhere):
            yield
    finally:
        builtins.input = real_input


class Check:
    """`check(name, answer)` judges. `check.hint(name)` and `check.solution(name)` help."""

    def __init__(self) -> None:
        self._hints_taken: Counter[str] = Counter()

    def __call__(self, name: str, answer: Any = _NOTHING) -> Result:
        exercise = _find(name)
        if exercise is None:
            result = _no_such_exercise(name)
        elif answer is _NOTHING:
            wrong = Wrong("no-answer", "You gave only the name.", f"`{exercise.check_call}`")
            result = feedback.failed(name, wrong, offer_hint=False)
        else:
            result = judge(exercise, answer)
            progress.note(result)
        if not result and os.environ.get("GOLDFISH_STRICT") == "1":
            raise CheckFailed(result.message)
        result.show()
        return result

    def hint(self, name: str) -> Card:
        """The next hint. Each gives away more than the one before."""
        exercise = _find(name)
        if exercise is None:
            return _shown(_no_such_exercise(name))
        self._hints_taken[name] += 1
        total = len(exercise.hints)
        number = min(self._hints_taken[name], total)
        lines = [(f"Hint {n}", hint) for n, hint in enumerate(exercise.hints[:number], 1)]
        if number < total:
            lines.append(("", "Run this again for another hint."))
        else:
            lines.append(("", f'That was the last. `check.solution("{name}")` shows an answer.'))
        return _shown(Card(feedback.card(f"Hint {number} of {total}: {name}", lines, "neutral")))

    def solution(self, name: str) -> Card:
        """One right answer. Any other that does the same passes too."""
        from checker.cells import cell_source

        exercise = _find(name)
        if exercise is None:
            return _shown(_no_such_exercise(name))
        source = feedback.code_block(cell_source(exercise, exercise.solution))
        return _shown(Card(feedback.card(f"One solution: {name}", [], "neutral", source)))


def _shown(card: Card) -> Card:
    card.show()
    return card


def _find(name: object) -> Exercise | None:
    return all_exercises().get(name) if isinstance(name, str) else None


def _no_such_exercise(name: object) -> Result:
    from difflib import get_close_matches

    names = list(all_exercises())
    if not isinstance(name, str):
        did = f"The first argument is {brief(name)}, which is not an exercise's name."
        expected = 'The name in quotes, then your answer: `check("turn", turn)`.'
    else:
        did = f"There is no exercise called {brief(name)}."
        close = get_close_matches(name.lower(), names, n=1)
        expected = f'Did you mean `"{close[0]}"`?' if close else f"One of: {', '.join(names)}."
    return feedback.failed("check", Wrong("no-such-exercise", did, expected), offer_hint=False)


check = Check()
