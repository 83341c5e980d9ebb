"""Faulty variants of every right answer, each judged and also probed. See docs/checker.md."""

from collections import Counter

import pytest

from tests.lessons import QUICK_EXERCISES
from tests.mutation.trials import (
    EXPLAINED,
    GENERIC,
    NAMED,
    RIGHT_FAILED,
    WRONG_PASSED,
    behaviour_of,
    other_answers,
    trials_of,
)

EXERCISES = QUICK_EXERCISES
FUNCTIONS = [name for name, exercise in EXERCISES.items() if other_answers(exercise)]


def false_verdicts(trials):
    faulty = [trial for trial in trials if trial.kind in (WRONG_PASSED, RIGHT_FAILED)]
    return "\n\n".join(f"{trial.kind}:\n{trial.source}\n{trial.message}" for trial in faulty)


@pytest.mark.parametrize("name", EXERCISES)
def test_a_variant_passes_only_if_it_behaves_like_the_solution(name):
    trials = trials_of(EXERCISES[name], EXERCISES[name].solution, find_causes=False)
    assert any(trial.kind in (NAMED, EXPLAINED, GENERIC) for trial in trials)
    assert false_verdicts(trials) == ""


@pytest.mark.parametrize("name", FUNCTIONS)
def test_the_same_holds_for_a_sample_of_variants_of_the_other_right_answers(name):
    for code in other_answers(EXERCISES[name]):
        assert false_verdicts(trials_of(EXERCISES[name], code, False, one_in=6)) == ""


def test_nine_in_ten_of_a_sample_of_faulty_variants_get_a_specific_diagnosis():
    samples = (trials_of(each, each.solution, one_in=20) for each in EXERCISES.values())
    kinds = Counter(trial.kind for trials in samples for trial in trials)
    assert kinds[NAMED] + kinds[EXPLAINED] >= 9 * kinds[GENERIC]


@pytest.mark.parametrize("name", FUNCTIONS)
def test_the_probe_sees_no_difference_between_right_answers(name):
    """A probe that saw differences everywhere would count right variants as caught."""
    exercise = EXERCISES[name]
    for code in [exercise.solution, *exercise.alternatives]:
        assert behaviour_of(exercise, code) == behaviour_of(exercise, exercise.solution), code
