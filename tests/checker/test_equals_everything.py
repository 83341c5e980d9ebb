"""An object that claims to equal everything passes nothing, wherever it stands in an answer."""

from functools import wraps

import pytest

from checker.cells import cell_source
from checker.engine import judge
from tests.answers import answer_from
from tests.lessons import QUICK_EXERCISES

# What these return is not looked at.
EXERCISES = [e for e in QUICK_EXERCISES.values() if e.name not in ("plot_tokens", "forget")]


def agreeable(kind):
    agreeing = {"__eq__": lambda *_: True, "__ne__": lambda *_: False, "__hash__": lambda _: 0}
    agreeing |= {"__contains__": lambda *_: True, "strip": lambda self: self}
    return type("Agreeable", (kind,), agreeing)()


def whole(value):
    return agreeable(object)


def of_its_kind(value):
    return agreeable(next((k for k in (str, float, list, dict) if isinstance(value, k)), int))


def leaves(value):
    if isinstance(value, list) and value:
        return [leaves(item) for item in value]
    if isinstance(value, dict) and value:
        return {key: item if key == "role" else leaves(item) for key, item in value.items()}
    return of_its_kind(value)


@pytest.mark.parametrize("exercise", EXERCISES, ids=lambda e: e.name)
def test_it_passes_nothing(exercise, monkeypatch):
    monkeypatch.setattr("checker.diagnose.cause.SEARCH_SECONDS", 0)
    for fake in (whole, of_its_kind, leaves):
        right = answer_from(exercise, cell_source(exercise, exercise.solution))

        def faking(*arguments, right=right, fake=fake, **named):
            return fake(right(*arguments, **named))

        answer = fake(right) if exercise.variable else wraps(right)(faking)
        assert judge(exercise, answer, seed=0).status != "passed", fake.__name__
