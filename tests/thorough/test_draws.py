"""A verdict must never be a matter of luck."""

import pytest

from checker.cells import cell_source
from checker.core import judge
from checker.exercises import all_exercises
from tests.answers import answer_from

DRAWS = range(200)


@pytest.mark.parametrize("exercise", all_exercises().values(), ids=lambda e: e.name)
def test_a_verdict_is_the_same_on_200_draws(exercise):
    solution = cell_source(exercise, exercise.solution)
    expected = {cell_source(exercise, code): "" for code in exercise.alternatives} | {solution: ""}
    expected |= {solution.replace(m.old, m.new): m.code for m in exercise.mistakes}
    for source, code in expected.items():
        answer = answer_from(exercise, source)
        results = (judge(exercise, answer, seed) for seed in DRAWS)
        verdicts = {(result.status, result.code) for result in results}
        assert verdicts == {("failed" if code else "passed", code)}, source
