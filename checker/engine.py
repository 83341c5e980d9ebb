"""The verdict: run the answer and the solution on the same cases, and compare what they did."""

import warnings
from contextlib import chdir, suppress
from tempfile import TemporaryDirectory
from traceback import clear_frames
from typing import Any

from checker.behaviour import Behaviour, Case, Stop, observe
from checker.cells import cell_source
from checker.deadline import Deadline, GrewTooLarge, TookTooLong, deadline
from checker.diagnose.comparison import expect_same
from checker.diagnose.crashes import explain_crash
from checker.draw import Draw
from checker.exercise import Exercise, Mistake
from checker.handed_in import TURNED_AWAY, inspect_answer, no_console
from checker.result import Result
from checker.verdict import Unattempted, Wrong, case_of, first_sentence
from goldfish.views.markup import View

_NO_CAUSE = ("wrong-value", "crash")  # codes that a cause, once found, improves on
SEARCH_FAULTS = (Exception, TookTooLong)  # the facts stand, whatever the search runs into
_STEPS_OF_A_TRY = 5_000  # a case's worth, for edited code: many edits make a loop endless


class Trial:
    """One draw of an exercise's cases, smallest first, on which any function can be tried."""

    def __init__(self, exercise: Exercise, seed: int | None, limits: Deadline) -> None:
        self.exercise, self.limits = exercise, limits
        self._seed = Draw().getrandbits(32) if seed is None else seed
        with limits.paused():
            cases = list(exercise.cases(Draw(self._seed))) if exercise.cases else []
        self.cases = sorted(cases, key=lambda case: (case.is_empty, case.size))
        self._wanted: dict[Case, Behaviour] = {}

    def behaviour(self, function: Any, case: Case, steps: int = 0) -> Behaviour:
        self.limits.restart(steps)
        seen = observe(function, case, self.exercise.solution)
        self.limits.restart()
        if self.exercise.freedom:
            with suppress(Exception):  # what is too odd to be evened out is compared as it is
                self.exercise.freedom(seen)
        return seen

    def expect_right(self, answer: Any, steps: int = 0) -> View | None:
        """Raises at the first fault. That case is tried first from then on."""
        for case in self.cases:
            if case not in self._wanted:
                self._wanted[case] = self.behaviour(self.exercise.solution, case)
            got, wanted = self.behaviour(answer, case, steps), self._wanted[case]
            try:
                if got.essence != wanted.essence:
                    if self.exercise.difference and not got.error:
                        self.exercise.difference(got, wanted)
                    expect_same(got, wanted)
            except BaseException as error:
                self.cases.sort(key=lambda other: other is not case)
                vars(error).update(
                    checked_case=case,
                    only_the_value=got.essence[1:] == wanted.essence[1:],
                    sent_otherwise=got.essence[3] != wanted.essence[3],
                )
                raise
        self.limits.restart(steps * 20)
        return self.exercise.judge(answer, Draw(self._seed)) if self.exercise.judge else None

    def passes(self, answer: Any) -> bool:
        try:
            self.expect_right(answer, _STEPS_OF_A_TRY)
        except BaseException as error:
            if type(error) is KeyboardInterrupt:
                raise
            return False
        finally:
            self.limits.restart()
        return True

    def mistake_like(self, answer: Any) -> Mistake | None:
        """The declared mistake that does just what `answer` does, on every case."""
        alike = {m: _made_with(self.exercise, m) for m in self.exercise.mistakes if m.says}
        if not self.cases:
            return None
        for case in self.cases:
            if not alike:
                break
            did = self.behaviour(answer, case, _STEPS_OF_A_TRY).essence
            alike = {
                m: f
                for m, f in alike.items()
                if self.behaviour(f, case, _STEPS_OF_A_TRY).essence == did
            }
        return next(iter(alike), None)


def judge(
    exercise: Exercise, answer: Any, seed: int | None = None, *, explain: bool = True
) -> Result:
    """The verdict alone: nothing is shown or stored. Without `explain`, a failure has no words."""
    with no_console(), deadline() as limits:
        trial = Trial(exercise, seed, limits)
        try:
            inspect_answer(exercise, answer)
            picture = trial.expect_right(answer)
        except Unattempted:
            advice = "Write your answer in the cell above, run it, then run this cell again."
            return Result(exercise.name, "unattempted", notes=[advice], hints=exercise.hints)
        except BaseException as error:
            if isinstance(error, KeyboardInterrupt) and not isinstance(error, Stop):
                raise
            if not explain:
                return Result(exercise.name, "failed")
            limits.restart()
            return _failure(trial, answer, error)
    return Result(exercise.name, "passed", notes=[exercise.takeaway], picture=picture)


def _failure(trial: Trial, answer: Any, error: BaseException) -> Result:
    from checker.diagnose.cause import find_cause
    from checker.diagnose.program import Program

    exercise, tried = trial.exercise, vars(error).get("checked_case")
    wrong = error if isinstance(error, Wrong) else explain_crash(error)
    result = Result(exercise.name, "failed", wrong.code, did=wrong.did, expected=wrong.expected)
    result.tried = tried.described(exercise.name) if isinstance(tried, Case) else case_of(error)
    result.leads_to, result.picture, result.hints = wrong.leads_to, _picture(wrong), exercise.hints
    if isinstance(error, GrewTooLarge):  # each try of the search would take as much again
        clear_frames(error.__traceback__)
        return result
    if wrong.code in TURNED_AWAY or not (program := Program.behind(answer)):
        return result
    with (
        suppress(*SEARCH_FAULTS),
        TemporaryDirectory() as scratch,
        chdir(scratch),
        warnings.catch_warnings(action="ignore"),
    ):
        mistake = trial.mistake_like(program.copy()) if program.can_be_repeated else None
        if cause := find_cause(trial, program, wrong, bool(mistake)):
            result.cause = cause.says
            if cause.code and wrong.code == "crash-never-set":  # the cure outdoes a guess
                result.expected = first_sentence(wrong.expected)
            result.code = cause.code if cause.code and wrong.code in _NO_CAUSE else wrong.code
        if mistake:
            result.code, result.leads_to = mistake.code, mistake.leads_to or wrong.leads_to
            result.did += f" {mistake.says}"
    return result


def _made_with(exercise: Exercise, mistake: Mistake) -> Any:
    names = dict(exercise.solution.__globals__)
    exec(cell_source(exercise, exercise.solution).replace(mistake.old, mistake.new), names)
    return names[exercise.name]


def _picture(wrong: Wrong) -> View | None:
    from goldfish.views.conversation import show

    if isinstance(wrong.messages, list) and (size := len(wrong.messages)):
        note = "look here" if wrong.index in range(-size, size) else ""
        with suppress(Exception):
            return show(wrong.messages, title="The list", fault=wrong.index, note=note, total=False)
    return None
