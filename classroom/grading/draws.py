"""Judging an answer on cases that are the same for every learner and in every run."""

import random
from collections.abc import Callable, Iterator
from typing import Any

from checker import Result
from checker.exercise import Exercise

# A learner who has seen a public check pass has done what was asked. Nobody sees a private one,
# and a wrong answer that gets through 9 draws in 10 gets through 30 only 4 times in 100.
PUBLIC_DRAWS, PRIVATE_DRAWS = 1, 30


def seeds_for(exercise: Exercise, answer: Any) -> range:
    is_used_up = isinstance(answer, Iterator)  # by the first look at it
    draws = PRIVATE_DRAWS if exercise.private and not is_used_up else PUBLIC_DRAWS
    return range(1, draws + 1)


def first_failure(judge_with: Callable[[int], Result], seeds: range) -> Result:
    """Return the first draw's result that is no pass, or else the last pass."""
    notebooks_state = random.getstate()
    try:
        for seed in seeds:
            random.seed(seed)  # an author's cases may draw from the module, too
            result = judge_with(seed)
            if not result:
                break
        return result
    finally:
        random.setstate(notebooks_state)
