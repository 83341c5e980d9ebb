"""A verdict must never be a matter of luck."""

import pytest

from checker.cells import cell_source
from checker.engine import judge
from checker.exercises import all_exercises
from tests.answers import answer_from, wrong_edits
from tests.checker import right_answers  # noqa: F401

DRAWS = range(12)


@pytest.mark.parametrize("exercise", all_exercises().values(), ids=lambda e: e.name)
def test_a_verdict_is_the_same_on_every_draw(exercise, monkeypatch):
    monkeypatch.setattr("checker.diagnose.cause.find_cause", lambda *_: None)
    solution = cell_source(exercise, exercise.solution)
    right = [solution, *(cell_source(exercise, code) for code in exercise.alternatives)]
    wrong = [solution.replace(old, new) for old, new in wrong_edits(exercise)]
    for source in right + wrong:
        answer = answer_from(exercise, source)
        verdicts = {(r.status, r.code) for r in (judge(exercise, answer, seed) for seed in DRAWS)}
        expected = "passed" if source in right else "failed"
        assert [status for status, _ in verdicts] == [expected], source
