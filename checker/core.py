"""`check`: find the exercise, have the answer judged, show the result."""

import os
from collections import Counter
from collections.abc import Callable
from typing import Any

from checker import progress, runs
from checker.card import Card, Shown, card, code_block
from checker.exercise import Exercise
from checker.exercises import all_exercises, find_exercise
from checker.result import Result
from checker.verdict import brief
from goldfish.errors import GoldfishError

_NOTHING: Any = object()
_NOT_RUN_SINCE = (
    "Your answer has not run since the last check. If you have edited it, run its cell first."
)
_MARKED_LATER = (
    "This one is marked after you hand in, so nothing here says whether it is right. Try your "
    "answer on examples of your own, then save the notebook."
)


class CheckFailed(GoldfishError):
    """Raised in place of a result that has not passed, when GOLDFISH_STRICT=1."""

    def _render_traceback_(self) -> list[str]:
        return str(self).splitlines()  # IPython shows the diagnosis, and not the checker's frames


def _judge(exercise: Exercise, answer: Any) -> Result:
    from checker.engine import judge  # on first use, so that a lesson's first cell is quick

    result = judge(exercise, answer)
    if result and exercise.is_withheld:  # it has the right shape, and no more is known
        return Result(exercise.name, "later", notes=[_MARKED_LATER])
    return result


class Check:
    """`check(name, answer)` judges. `check.hint(name)` and `check.solution(name)` help."""

    def __init__(self) -> None:
        self._hints_taken: Counter[str] = Counter()
        self._last_failed: dict[str, runs.Run] = {}  # the run of the answer, by exercise
        self.judge_with(_judge)

    def judge_with(self, judge: Callable[[Exercise, Any], Result]) -> None:
        """Have `judge` give every later verdict. A grader calls this once its shell is there."""
        self._judge = judge
        runs.watch()

    def __call__(self, name: str, answer: Any = _NOTHING) -> Result:
        exercise = _find(name)
        if exercise is None:
            result = _no_such_exercise(name)
        elif answer is _NOTHING:
            did, expected = "You gave only the name.", f"`{exercise.check_call}`"
            result = Result(name, "failed", "no-answer", did=did, expected=expected)
        else:
            result = self._with_news_of_its_cell(self._judge(exercise, answer), exercise, answer)
            result.notes.append(progress.note(result, runs.when_made(exercise, answer)))
        if not result and result.status != "later" and os.environ.get("GOLDFISH_STRICT") == "1":
            raise CheckFailed(result.message)
        result.show()
        return result

    def _with_news_of_its_cell(self, result: Result, exercise: Exercise, answer: Any) -> Result:
        """An edit counts only once its cell has run to its end, and the page hardly shows that."""
        run = runs.last_run_of(exercise)
        if run is None or not runs.is_the_notebooks(exercise, answer):
            return result
        defined = runs.run_that_defined(answer)
        # A right function stands if a line below it failed, or if it was written in another cell.
        is_elsewhere = defined is not None and defined.cell_id != run.cell_id
        if run.error and not (result and (defined is run or is_elsewhere)):
            from checker.diagnose.failed_cell import failed_cell

            wrong = failed_cell(run)
            return Result(
                exercise.name, "failed", wrong.code, did=wrong.did, expected=wrong.expected
            )
        if defined and defined is not run and run.cell_id == defined.cell_id == exercise.cell_id:
            did = f"Your answer's cell ran, but it no longer defines `{exercise.name}`."
            expected = f"A line that starts `def {exercise.name}(`, spelt just so."
            return Result(exercise.name, "failed", "not-defined", did=did, expected=expected)
        if result.status == "failed":
            if self._last_failed.get(exercise.name) is run:
                result.notes.append(_NOT_RUN_SINCE)
            self._last_failed[exercise.name] = run
        return result

    def hint(self, name: str) -> Shown:
        """The next hint. Each gives away more than the one before."""
        exercise = _find(name)
        if exercise is None:
            return _shown(_no_such_exercise(name))
        if not exercise.hints:
            return _shown(Card(card(f"There are no hints for {name}", [], "neutral")))
        self._hints_taken[name] += 1
        total = len(exercise.hints)
        number = min(self._hints_taken[name], total)
        lines = [(f"Hint {n}", hint) for n, hint in enumerate(exercise.hints[:number], 1)]
        if number < total:
            lines.append(("", "Run this again for another hint."))
        elif exercise.private:
            lines.append(("", "That was the last."))
        else:
            lines.append(("", f'That was the last. `check.solution("{name}")` shows an answer.'))
        return _shown(Card(card(f"Hint {number} of {total}: {name}", lines, "neutral")))

    def solution(self, name: str) -> Shown:
        """One right answer. Any other that does the same passes too."""
        from checker.cells import cell_source

        exercise = _find(name)
        if exercise is None:
            return _shown(_no_such_exercise(name))
        if exercise.private:
            lines = [("", "This one is marked after you hand in.")]
            return _shown(Card(card(f"No solution is shown for {name}", lines, "neutral")))
        source = code_block(cell_source(exercise, exercise.solution))
        return _shown(Card(card(f"One solution: {name}", [], "neutral", source)))


def _shown(shown: Shown) -> Shown:
    shown.show()
    return shown


def _find(name: object) -> Exercise | None:
    return find_exercise(name) if isinstance(name, str) else None


def _no_such_exercise(name: object) -> Result:
    from difflib import get_close_matches

    names = list(all_exercises())
    if not isinstance(name, str):
        did = f"The first argument is {brief(name)}, which is not an exercise's name."
        expected = 'The name in quotes, then your answer: `check("name", answer)`.'
    else:
        did = f"There is no exercise called {brief(name)}."
        close = get_close_matches(name.lower(), names, n=1)
        expected = f'Did you mean `"{close[0]}"`?' if close else f"One of: {', '.join(names)}."
    return Result("check", "failed", "no-such-exercise", did=did, expected=expected)


check = Check()
