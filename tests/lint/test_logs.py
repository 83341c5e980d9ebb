"""What the text around a list adds: the calls before it, and the error that it got."""

import json

import pytest

from goldfish import lint
from goldfish.linting.conversations import conversations_in
from goldfish.linting.judge import judge

SYSTEM = {"role": "system", "content": "You run this bakery."}
GREETING = {"role": "assistant", "content": "Fresh bread, anyone?"}
REPLY = {"role": "assistant", "content": "Noted."}
FIRST, SECOND = ({"role": "user", "content": text} for text in ("I like rye.", "What do I like?"))


def codes(records, write=json.dumps):
    text = "\n".join(map(write, records))
    return [f.code for report in judge(conversations_in(text)) for f in report.findings]


@pytest.mark.parametrize("write", [json.dumps, repr])
@pytest.mark.parametrize("opening", [[], [SYSTEM], [GREETING], [SYSTEM, GREETING]])
@pytest.mark.parametrize(
    "record",
    [
        list,
        lambda messages: [*messages, REPLY],
        lambda messages: {"messages": messages},
        lambda messages: {"time": 1, "messages": [*messages, REPLY]},
        lambda messages: {"id": str(messages), "body": {"model": "any", "messages": messages}},
    ],
)
def test_a_list_made_afresh_is_found_however_it_is_logged(record, opening, write):
    first = record([*opening, FIRST])
    assert "list-rebuilt" in codes([first, record([*opening, SECOND])], write)
    assert "list-rebuilt" not in codes([first, record([*opening, FIRST, REPLY, SECOND])], write)


def test_a_greeting_may_vary_but_a_reply_is_no_greeting():
    hello, morning = (REPLY | {"content": f"{word}! Ask me."} for word in ("Hello", "Morning"))
    assert codes([[hello, FIRST], [morning, SECOND]]) == ["list-rebuilt"]
    assert "list-rebuilt" not in codes([[hello, FIRST], [REPLY, SECOND]])


def test_a_short_question_is_not_found_inside_a_word():
    assert codes([[SYSTEM, FIRST | {"content": "hi"}], [SYSTEM, SECOND]]) == ["list-rebuilt"]


def test_the_function_takes_a_log_too():
    (finding,) = lint(f"{json.dumps([FIRST])}\n{json.dumps([SECOND])}\n").findings
    assert finding.code == "list-rebuilt"


@pytest.mark.parametrize(
    "record",
    [
        lambda asked: {"messages": [SYSTEM, asked, REPLY]},
        lambda asked: {"custom_id": "1", "body": {"model": "any", "messages": [asked]}},
        lambda asked: {"session_id": asked["content"], "messages": [asked]},
        lambda asked: {"system": f"{asked['content']} is your task", "messages": [asked]},
        lambda asked: {"model": "any", "previous_response_id": "r", "input": [asked]},
    ],
)
def test_records_that_are_not_one_conversation_are_not_compared(record):
    assert codes([record(FIRST), record(SECOND)]) == []


ANTHROPIC = "BadRequestError: Error code: 400 - {'type': 'error', 'error': {'message': 'No.'}}"
OWN_KEY = [FIRST | {"sent_at": 1}]
NO_CALLS = [FIRST, REPLY | {"tool_calls": []}, SECOND]


@pytest.mark.parametrize(
    ("messages", "error", "expected"),
    [
        ([SYSTEM, FIRST], "anthropic.BadRequestError: Error code: 400", ["system-in-list"]),
        ([SYSTEM, FIRST], ANTHROPIC, ["system-in-list"]),
        (OWN_KEY, "groq.BadRequestError: Error code: 400", ["extra-key"]),
        (OWN_KEY, "mistralai.models.sdkerror.SDKError: Status 422", ["extra-key"]),
        (NO_CALLS, "openai.BadRequestError: {'param': 'messages[1].tool_calls'}", ["calls-empty"]),
        # Many servers are reached through OpenAI's package.
        (NO_CALLS, "openai.BadRequestError: Error code: 400", []),
        ([SYSTEM, FIRST], "anthropic.RateLimitError: Error code: 429", []),
        ([SYSTEM, FIRST], f"in langchain_anthropic/chat_models.py\n{ANTHROPIC}", []),
        ([SYSTEM, FIRST | {"content": "anthropic.BadRequestError: 400?"}], "Bye.", []),
    ],
)
def test_an_error_beside_the_list_names_the_vendor(messages, error, expected):
    assert [finding.code for finding in lint(f"{messages}\n{error}\n").errors] == expected


def test_a_named_format_comes_before_the_error():
    assert not lint(f"{[SYSTEM, FIRST]}\n{ANTHROPIC}\n", "openai").errors


@pytest.mark.parametrize(
    ("before", "severity"),
    [
        ("", "warning"),
        ("ValueError: history should be a list of base messages, got ", "error"),
        ("AttributeError: 'str' object has no attribute 'content'\n", "error"),
    ],
)
def test_a_reply_stored_as_a_bare_string_is_the_cause(before, severity):
    printed = "[HumanMessage(content='Rye?'), 'Four loaves.', HumanMessage(content='Spelt?')]"
    (finding,) = lint(f"{before}{printed}\n").findings
    assert (finding.index, finding.code, finding.severity) == (1, "not-a-message", severity)
