"""All that diagnosis needs of the engine, which hands it such an object."""

from typing import Any, Protocol

from checker.behaviour import Behaviour, Case
from checker.exercise import Exercise


class Tries(Protocol):
    """A way to try programs on the cases that an answer has failed."""

    exercise: Exercise
    cases: list[Case]  # the one that failed last comes first

    def behaviour(self, program: Any, case: Case) -> Behaviour: ...

    def passes(self, program: Any) -> bool: ...

    def passes_afresh(self, program: Any) -> bool:
        """Try it on a new draw of the cases."""
