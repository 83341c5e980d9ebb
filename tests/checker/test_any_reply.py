"""A list judged against the log gets the same verdict whatever the model says."""

from contextlib import suppress
from itertools import cycle

import httpx
import pytest

from checker import check
from checker.cells import cell_source
from checker.engine import judge
from checker.exercises import all_exercises
from goldfish import LLM
from goldfish.errors import InvalidMessages
from goldfish.providers.ollama.adapter import OllamaAdapter, OllamaOptions
from goldfish.recorded.stand_in import NOTICE
from tests.answers import answer_from, parrot, run_cell, wrong_edits
from tests.checker import right_answers  # noqa: F401

LOGGED = [all_exercises()[name] for name in ("one_call", "two_calls", "teal")]
REPLIES = {
    "empty": [""],
    "blank": [" \n"],
    "empty at first": ["", "Priya."],
    "no recording": [NOTICE],
    "identical": ["Yes."],
    "padded": ["\n Hello. \n", " Priya "],
    "the questions": ["What is my name?", "Hi, my name is Priya."],
    "like code": ["Reply(text='Hi', tool_calls=[])", '{"role": "user", "content": "Hi"}'],
}


def saying(texts):
    texts = cycle(texts)

    def reply(request):
        body = {"message": {"role": "assistant", "content": next(texts)}, "done": True}
        return httpx.Response(200, stream=httpx.ByteStream(httpx.Response(200, json=body).content))

    transport = httpx.MockTransport(reply)
    return LLM(OllamaAdapter("http://fixed.invalid", "m", transport, OllamaOptions()), "m", "live")


@pytest.mark.parametrize("texts", REPLIES.values(), ids=REPLIES)
@pytest.mark.parametrize("exercise", LOGGED, ids=lambda e: e.name)
def test_the_verdict_does_not_depend_on_the_reply(exercise, texts):
    solution = cell_source(exercise, exercise.solution)
    for code in [exercise.solution, *exercise.alternatives]:
        result = judge(exercise, answer_from(exercise, cell_source(exercise, code), saying(texts)))
        assert result, result.message
    for old, new in wrong_edits(exercise):
        source = solution.replace(old, new)
        with suppress(InvalidMessages):  # an empty reply, stored as the user's, is never sent
            assert judge(exercise, answer_from(exercise, source, saying(texts))).status == "failed"


@pytest.mark.parametrize(("old", "new"), wrong_edits(LOGGED[1]))
def test_a_right_run_does_not_vouch_for_a_later_wrong_one(old, new):
    exercise, llm = LOGGED[1], saying(["Yes."])
    solution = cell_source(exercise, exercise.solution)
    assert check("two_calls", answer_from(exercise, solution, llm))
    again = run_cell(solution.replace(old, new), llm=llm)
    assert check("two_calls", again["messages"]).status == "failed"


def test_later_calls_do_not_spoil_a_right_run():
    exercise, llm = LOGGED[1], parrot()
    messages = answer_from(exercise, cell_source(exercise, exercise.solution), llm)
    llm.send(messages[2:3])
    llm.send(messages[:3])
    assert check("two_calls", messages)
