"""One loop that proves every exercise's declaration."""

import pytest

from checker.cells import cell_source
from checker.engine import judge
from tests.answers import answer_from, wrong_edits
from tests.checker import right_answers  # noqa: F401
from tests.lessons import QUICK_EXERCISES

EXERCISES = list(QUICK_EXERCISES.values())
DRAWS = range(2)  # tests/thorough repeats this with 40

each_exercise = pytest.mark.parametrize("exercise", EXERCISES, ids=lambda e: e.name)


@pytest.fixture(autouse=True)
def no_search_for_an_edit(monkeypatch):
    """It takes most of the time, and test_slips.py and the mutation test cover it."""
    monkeypatch.setattr("checker.diagnose.cause.SEARCH_SECONDS", 0)


def verdicts(exercise, source):
    results = [judge(exercise, answer_from(exercise, source), seed) for seed in DRAWS]
    return {(result.status, result.code) for result in results}, results[0].message


@each_exercise
def test_the_starter_is_unattempted_or_shows_its_planted_bug(exercise):
    found, message = verdicts(exercise, cell_source(exercise, exercise.starter))
    bug = exercise.starter_fails_with
    assert found == {("failed", bug) if bug else ("unattempted", "")}, message


@each_exercise
def test_the_solution_and_every_alternative_pass(exercise):
    for code in [exercise.solution, *exercise.alternatives]:
        found, message = verdicts(exercise, cell_source(exercise, code))
        assert found == {("passed", "")}, f"{code.__name__}: {message}"


@each_exercise
def test_each_declared_mistake_gets_its_own_message(exercise):
    solution = cell_source(exercise, exercise.solution)
    codes_by_message = {}
    for mistake in exercise.mistakes:
        assert solution.count(mistake.old) == 1, f"{mistake.old!r} must occur once"
        found, message = verdicts(exercise, solution.replace(mistake.old, mistake.new))
        assert found == {("failed", mistake.code)}, f"{mistake}: {message}"
        assert codes_by_message.setdefault(message, mistake.code) == mistake.code


@each_exercise
def test_each_known_wrong_answer_fails(exercise):
    solution = cell_source(exercise, exercise.solution)
    for old, new in wrong_edits(exercise)[len(exercise.mistakes) :]:
        assert solution.count(old) == 1, f"{old!r} must occur once"
        found, message = verdicts(exercise, solution.replace(old, new))
        assert {status for status, _ in found} == {"failed"}, f"{old!r} to {new!r}: {message}"


@each_exercise
def test_the_declaration_is_complete(exercise):
    assert len(exercise.hints) >= 2
    assert exercise.takeaway
    assert wrong_edits(exercise)
    assert exercise.cases or exercise.judge


@each_exercise
@pytest.mark.parametrize("thing", [None, "a reply", 7, {"role": "user"}, [1, 2], print, object()])
def test_the_wrong_kind_of_thing_gets_a_sentence(exercise, thing):
    result = judge(exercise, thing, seed=0)
    assert result.status == "failed"
    assert "What is needed" in result.message
    assert "Traceback" not in result.message
