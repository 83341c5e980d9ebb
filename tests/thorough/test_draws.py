"""A verdict must never be a matter of luck."""

import pytest

from checker.cells import cell_source
from checker.engine import judge
from tests.answers import answer_from, wrong_edits
from tests.checker import right_answers  # noqa: F401
from tests.checker.test_slips import typed_as_printed
from tests.lessons import QUICK_EXERCISES

DRAWS = range(12)
FUNCTIONS = [exercise for exercise in QUICK_EXERCISES.values() if not exercise.variable]


@pytest.mark.parametrize("exercise", QUICK_EXERCISES.values(), ids=lambda e: e.name)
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


@pytest.mark.parametrize("exercise", FUNCTIONS, ids=lambda e: e.name)
def test_a_fix_that_retypes_lines_passes_on_another_draw_when_typed_as_printed(exercise):
    solution = cell_source(exercise, exercise.solution)
    for old, new in wrong_edits(exercise)[:4]:
        source = solution.replace(old, new)
        result = judge(exercise, answer_from(exercise, source), seed=0)
        assert not result
        if result.fix.startswith(("In line", "Change line ")):
            typed = f"import copy, json, math\n{typed_as_printed(source, result.fix)}"
            assert judge(exercise, answer_from(exercise, typed), seed=99), result.fix
