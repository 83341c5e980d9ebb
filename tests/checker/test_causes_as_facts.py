"""Judges that state a cause in their lesson's terms, and only where they have seen it."""

import pytest

from checker.cells import cell_source
from checker.engine import judge
from checker.exercises import find_exercise
from tests.answers import answer_from

RESULT = '            messages.append({"role": "tool", "tool_call_id": call.id, "content": text})'
EACH_TURN = 'index, message in enumerate(messages):\n        if message["role"] == "user":'
OPENING = '"<|im_start|>assistant\\n"'
FERRY = "index in [1, 3, 7, 11]:\n        if True:"


@pytest.fixture(autouse=True)
def no_search_for_an_edit(monkeypatch):
    monkeypatch.setattr("checker.diagnose.cause.find_cause", lambda *_: None)


def said_of(name, old, new):
    exercise = find_exercise(name)
    solution = cell_source(exercise, exercise.solution)
    assert old in solution
    result = judge(exercise, answer_from(exercise, solution.replace(old, new)), seed=0)
    assert result.status == "failed"
    return f"{result.did} {result.expected}"


@pytest.mark.parametrize(
    ("name", "old", "new", "fact"),
    [
        ("openai_turn", "call.id", '"the id of its call"', "placeholder from the task's example"),
        ("openai_turn", "call.id", "response.id", "not the id of any tool call"),
        ("openai_turn", "call.id", "message.tool_calls[0].id", "the id of another tool call"),
        ("openai_turn", RESULT, RESULT[4:], "2 tool calls, and that list has only 1 result"),
        ("openai_turn", '"role": "tool"', '"role": "user"', 'a result has `"role": "tool"`'),
        ("openai_turn", '"tool_call_id"', '"id"', "carries `call.id` under `tool_call_id`"),
        ("openai_turn", ": text}", ": str(arguments)}", "That is the tool call's arguments"),
        ("openai_turn", "messages.append(message)", "pass", "with the tool calls is not stored"),
        ("openai_turn", "    for _", "    messages = messages[:]\n    for _", "not to a copy"),
        ("responses_turn", "extend(results)", "append(results)", "a list inside the list"),
        ("anthropic_turn", "for _ in range(5)", "while True", "did not stop after five rounds"),
        ("can_see", 'message["content"]', "str(message)", "Only the `content` counts"),
        (
            "render",
            f"\n    return text + {OPENING}",
            f" + {OPENING}\n    return text",
            "after every",
        ),
        (
            "in_call_order",
            "(result)",
            '({"id": call.id, "content": result["content"]})',
            "lost its key",
        ),
        ("trim", EACH_TURN, FERRY, "fixed indexes `[1, 3, 7, 11]`"),
        ("in_call_order", 'result["id"] == call.id', 'call.id in result["id"]', "only an equal"),
        ("capped_turn", 'finish == "length"', "usage.output_tokens >= cap", "reply was whole"),
        ("stream_turn", "llm.stream(messages)", "[*llm.stream(messages)]", "had printed nothing"),
        ("long_memory", "in archive[1:-1]", "in messages[1:-1]", "only in `archive`"),
    ],
)
def test_the_cause_is_stated(name, old, new, fact):
    assert fact in said_of(name, old, new)


@pytest.mark.parametrize(
    ("name", "old", "new", "guess"),
    [
        ("trim", EACH_TURN, "index in range(1, 9):\n        if True:", "ferry"),
        ("trim", "<= budget", "< budget", "ferry"),
        ("in_call_order", 'result["id"] == call.id', "True", "only an equal"),
        ("repair", '"is_error": True', '"is_error": "yes"', "has no text"),
    ],
)
def test_it_is_not_stated_of_another_fault(name, old, new, guess):
    assert guess not in said_of(name, old, new)
