"""Lessons 05 to 07, beyond what their exercises declare."""

import ast
import re

import pytest

from checker import check
from checker.cells import cell_source
from checker.exercises import all_exercises
from goldfish.support.paths import NOTEBOOKS
from tests.answers import run_cell

ANSWER_CALLS = """
import json, traceback

def answer_calls(calls, tools):
    results = []
    for call in {calls}:
        try:
            value = tools[call["name"]](**call["arguments"])
            results.append({{"id": call["id"], "content": {content}}})
        except {caught} as error:
            results.append({{"id": call["id"], "content": {wording}, "is_error": True}})
    return {{"role": "tool_results", "results": results}}
"""
USUAL = {"calls": "calls", "content": "str(value)", "caught": "Exception", "wording": "str(error)"}


@pytest.mark.parametrize(
    ("change", "code"),
    [
        ({"calls": "sorted(calls, key=str)"}, ""),
        ({"content": "value if isinstance(value, str) else json.dumps(value, sort_keys=True)"}, ""),
        ({"content": "json.dumps(value)"}, "result-changed"),
        ({"caught": "BaseException"}, "stop-swallowed"),
        ({"caught": "(Exception, KeyboardInterrupt)"}, "stop-swallowed"),
        ({"wording": "traceback.format_exc()"}, ""),
        ({"calls": "{c['name']: c for c in calls}.values()"}, "result-missing"),
        ({"calls": "{str(c['arguments']): c for c in calls}.values()"}, "result-missing"),
        ({"calls": "[c for c in calls if c['name'] in tools]"}, "result-missing"),
        ({"calls": "calls + calls"}, "result-duplicated"),
        ({"calls": "[calls.pop() for _ in calls[:]]"}, "input-changed"),
        ({"content": "str(value)[:20]"}, "result-changed"),
        ({"caught": "(KeyError, TypeError, ValueError, RuntimeError)"}, "wrong-except"),
    ],
    ids=str,
)
def test_answer_calls_is_judged_by_what_it_does(change, code):
    answer = run_cell(ANSWER_CALLS.format(**USUAL | change))["answer_calls"]
    result = check("answer_calls", answer)
    assert (result.status, result.code) == ("failed" if code else "passed", code), result.message


LEFT_IN_THE_NOTEBOOK = """
from goldfish import connect
from goldfish.messages.shape import ToolCall

def get_weather(city):
    return "no report"

recorded, tool, results = connect("recorded"), get_weather, []
call = ToolCall(id="a1", name="get_weather", arguments={"city": "Oslo"})
"""
SWAPPED = "calls:\n        for result in results", "results:\n        for call in calls"


@pytest.mark.parametrize(
    ("name", "changes", "words"),
    [
        ("tool_loop", [("llm.send", "recorded.send")], "uses `recorded`, a variable of the"),
        ("tool_loop", [("for call in", "for each in")], "uses `call`, a variable of the"),
        ("tool_loop", [("        results = []\n", "")], "uses `results`, a variable of the"),
        ("tool_loop", [("tools[call.name]", "tool")], "`tool`, a variable of the"),
        ("in_call_order", [SWAPPED, ("for call in results", "for result in results")], "outer"),
        (
            "answer_calls",
            [("Exception as error", ""), ("repr(error)", "'Failed.'")],
            "even the Stop",
        ),
    ],
)
def test_the_line_at_fault_is_named(name, changes, words):
    exercise = all_exercises()[name]
    source = cell_source(exercise, exercise.solution)
    for old, new in changes:
        source = source.replace(old, new)
    result = check(name, run_cell(LEFT_IN_THE_NOTEBOOK + source)[name])
    assert words in result.cause, result.message


@pytest.mark.parametrize(
    ("name", "old", "new", "passes"),
    [
        ("run_call", '"id":', '"name": call.name, "id":', True),
        ("tool_loop", '"id":', '"name": call.name, "id":', True),
        ("reply_message", "reply.text", "reply.text or None", False),
        ("repair", '"Interrupted."', '"It never ran."', True),
        ("repair", '"Interrupted."', '" "', False),
        ("openai_results", '"content": text', '"content": text, "is_error": None', False),
        ("anthropic_results", '{"type"', '{"is_error": False, "type"', False),
        ("anthropic_results", '{"type"', '{"is_error": None, "type"', False),
        ("gemini_results", "{key:", '{"is_error": False, key:', False),
    ],
)
def test_only_what_the_task_leaves_open_is_free(name, old, new, passes):
    exercise = all_exercises()[name]
    source = cell_source(exercise, exercise.solution)
    assert old in source
    result = check(name, run_cell(source.replace(old, new))[name])
    assert bool(result) is passes, result.message


def test_the_examples_of_lesson_07_are_what_the_solutions_return():
    source = (NOTEBOOKS / "source" / "07_four_wire_formats.py").read_text(encoding="utf-8")
    lesson = run_cell(source[source.index("calls = [") : source.index("show(messages)")])
    calls, message = lesson["calls"], lesson["messages"][3]
    without_folds = re.sub(r"<details>.*?</details>", "", source, flags=re.DOTALL)
    blocks = re.findall(r"```python\n(.*?)# ```", without_folds, re.DOTALL)
    examples = [ast.literal_eval(re.sub(r"(?m)^# ", "", block)) for block in blocks]

    exercises = all_exercises()
    assert examples == [
        exercises["openai_results"].solution(message),
        exercises["anthropic_results"].solution(message),
        exercises["gemini_results"].solution(calls, message),
    ]
