"""Whatever `leaves_free` does to a behaviour, the feedback quotes what the learner really made."""

from dataclasses import dataclass

import pytest

from checker.behaviour import Case, Script
from checker.engine import judge
from checker.exercise import Exercise
from checker.verdict import Wrong

PLACEHOLDER = "ANY WORDS"


@dataclass
class Report:
    note: str
    total: int


def exercise_of(solution, freedom, *arguments):
    exercise = Exercise(solution.__name__)
    exercise.starts_as(solution)
    exercise.solved_by(solution)
    exercise.tried_on(lambda draw: [Case("", *arguments)])
    exercise.leaves_free(freedom)
    return exercise


def in_a_dict(seen):
    seen.value["note"] = PLACEHOLDER


def in_a_tuple(seen):
    seen.value = (PLACEHOLDER, seen.value[1])


def in_an_object(seen):
    seen.value.note = PLACEHOLDER


def in_a_message(seen):
    seen.value[0]["content"] = PLACEHOLDER


def as_a_new_value(seen):
    seen.value = [PLACEHOLDER, seen.value["total"]]


def sorted_too(seen):
    seen.value = sorted([PLACEHOLDER, *seen.value[1:]], key=str)


SHAPES = {
    in_a_dict: lambda note, total: {"note": note, "total": total},
    in_a_tuple: lambda note, total: (note, total),
    in_an_object: Report,
    in_a_message: lambda note, total: [
        {"role": "user", "content": note},
        {"role": "assistant", "content": f"It is {total}."},
    ],
    as_a_new_value: lambda note, total: {"note": note, "total": total},
    sorted_too: lambda note, total: [note, total, 1],
}


@pytest.mark.parametrize("freedom", SHAPES, ids=lambda freedom: freedom.__name__)
def test_a_placeholder_is_never_shown_and_the_free_part_is_never_blamed(freedom):
    make = SHAPES[freedom]

    def report(x):
        return make("Their words", x + 70)

    exercise = exercise_of(report, freedom, 7)
    assert judge(exercise, lambda x: make("My words", 77))
    result = judge(exercise, lambda x: make("My words", 88))
    assert PLACEHOLDER not in result.message
    assert "My words" in result.message and "88" in result.did and "77" in result.expected
    assert "difference is at `['note']`" not in result.message


def test_a_value_is_quoted_in_the_order_in_which_it_was_returned():
    def evens(x):
        return [2, 4, 6]

    def any_order(seen):
        seen.value = sorted(seen.value)

    result = judge(exercise_of(evens, any_order, 7), lambda x: [9, 4, 2])
    assert result.did == "Your function returned `[9, 4, 2]`."


def test_the_lessons_own_terms_get_the_learners_words_too():
    def report(x):
        return {"note": "Their words", "total": x}

    exercise = exercise_of(report, in_a_dict, 7)

    @exercise.differs_by
    def in_own_terms(got, wanted):
        assert got.value["note"] == wanted.value["note"]
        raise Wrong("wrong-total", f"You wrote {got.value['note']}.", "Another total.")

    assert judge(exercise, lambda x: {"note": "mine", "total": 0}).did == "You wrote mine."


def test_a_placeholder_in_what_was_sent_is_not_shown():
    def ask(llm, topic):
        llm.send([{"role": "system", "content": "Be kind."}, {"role": "user", "content": topic}])

    def any_prompt(seen):
        seen.sent[0].sent[0]["content"] = PLACEHOLDER

    def answer(llm, topic):
        llm.send([{"role": "system", "content": "Be brief."}, {"role": "user", "content": "Eh?"}])

    result = judge(exercise_of(ask, any_prompt, Script(["Yes."]), "Tides?"), answer)
    assert PLACEHOLDER not in result.message
    assert "Be brief." in result.message and "index 1" in result.did
