"""The verdict: run the answer and the solution on the same cases, and compare what they did."""

from traceback import clear_frames
from typing import Any

from checker.behaviour import Behaviour, Case, Stop, observe
from checker.deadline import Deadline, GrewTooLarge, deadline
from checker.diagnose.comparison import expect_same
from checker.draw import Draw
from checker.exercise import Exercise
from checker.handed_in import inspect_answer, no_console
from checker.result import Result
from checker.verdict import Failure, MarkedLater, Unattempted
from goldfish.views.markup import View

_STEPS_OF_A_TRY = 5_000  # a case's worth, for edited code: many edits make a loop endless
_CASES_IN_A_JUDGE = 20  # a judge may call the answer many times


def judge(
    exercise: Exercise, answer: Any, seed: int | None = None, *, explain: bool = True
) -> Result:
    """Give the verdict, which is not shown or stored. Without `explain`, a failure has no words."""
    with no_console(), deadline() as limits:
        trial = Trial(exercise, seed, limits)
        try:
            inspect_answer(exercise, answer)
            picture = trial.expect_right(answer)
        except Unattempted:
            advice = "Write your answer in the cell above, run it, then run this cell again."
            return Result(exercise.name, "unattempted", notes=[advice], hints=exercise.hints)
        except MarkedLater as reason:
            return Result(exercise.name, "later", notes=[str(reason)])
        except BaseException as raised:
            failure = raised if isinstance(raised, Failure) else Failure(raised)
            if isinstance(failure.error, KeyboardInterrupt) and not isinstance(failure.error, Stop):
                raise failure.error from None  # the learner has pressed Stop
            if not explain:
                return Result(exercise.name, "failed")
            limits.restart()
            return _explained(failure, answer, trial)
    return Result(exercise.name, "passed", notes=[exercise.takeaway], picture=picture)


def _explained(failure: Failure, answer: Any, trial: "Trial") -> Result:
    from checker.diagnose.explain import add_the_cause, state_the_facts  # a pass needs neither

    result, wrong = state_the_facts(trial.exercise, failure)
    if isinstance(failure.error, GrewTooLarge):  # each try of the search would take as much again
        clear_frames(failure.error.__traceback__)
    else:
        add_the_cause(result, wrong, failure, answer, trial)
    return result


class Trial:
    """One draw of an exercise's cases, smallest first, on which any function can be tried."""

    def __init__(self, exercise: Exercise, seed: int | None, limits: Deadline) -> None:
        self.exercise = exercise
        self._limits = limits
        self._seed = Draw().getrandbits(32) if seed is None else seed
        self._later_seeds = Draw(self._seed)
        with limits.paused():
            cases = list(exercise.cases(Draw(self._seed))) if exercise.cases else []
        self.cases = sorted(cases, key=lambda case: (case.is_empty, case.size))
        self._wanted: dict[Case, Behaviour] = {}

    def expect_right(self, answer: Any, steps: int = 0) -> View | None:
        """Raise at the first fault. Returns any view that the judge shows with a pass."""
        for case in self.cases:
            if case not in self._wanted:
                self._wanted[case] = self._run(self.exercise.solution, case)
            got, wanted = self._run(answer, case, steps), self._wanted[case]
            try:
                self._expect_alike(got, wanted)
            except BaseException as error:
                # An edit that does not mend the answer is most likely to fail on this case again.
                self.cases.sort(key=lambda other: other is not case)
                raise Failure(
                    error,
                    tried=case.described(self.exercise.name),
                    only_the_value=got.essence.has_the_effects_of(wanted.essence),
                    sent_otherwise=got.essence.sent != wanted.essence.sent,
                ) from None
        self._limits.restart(steps * _CASES_IN_A_JUDGE)
        return self.exercise.judge(answer, Draw(self._seed)) if self.exercise.judge else None

    def passes(self, program: Any) -> bool:
        """Try a copy of the answer, perhaps an edited one, on every case."""
        try:
            self.expect_right(program, _STEPS_OF_A_TRY)
        except BaseException as raised:
            error = raised.error if isinstance(raised, Failure) else raised
            if type(error) is KeyboardInterrupt:
                raise error from None
            return False
        finally:
            self._limits.restart()
        return True

    def passes_afresh(self, program: Any) -> bool:
        """Try it on a new draw of the cases."""
        return Trial(self.exercise, self._later_seeds.getrandbits(32), self._limits).passes(program)

    def behaviour(self, program: Any, case: Case) -> Behaviour:
        """Try a copy of the answer, or a declared mistake, on one case."""
        return self._run(program, case, _STEPS_OF_A_TRY)

    def _run(self, function: Any, case: Case, steps: int = 0) -> Behaviour:
        self._limits.restart(steps)
        seen = observe(function, case, self.exercise.solution)
        self._limits.restart()
        if self.exercise.freedom:
            seen.even_out(self.exercise.freedom)
        return seen

    def _expect_alike(self, got: Behaviour, wanted: Behaviour) -> None:
        if got.essence == wanted.essence:
            return
        got, wanted = got.in_its_own_words(), wanted.in_its_own_words()
        if self.exercise.difference and not got.error:
            self.exercise.difference(got, wanted)
        expect_same(got, wanted)
