"""Lessons 05 to 07, beyond what their exercises declare."""

import ast
import re

import pytest

from checker import check
from checker.exercises import all_exercises
from goldfish.paths import NOTEBOOKS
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
        ({"content": "json.dumps(value, sort_keys=True)"}, ""),
        ({"caught": "BaseException"}, ""),
        ({"wording": "traceback.format_exc()"}, ""),
        ({"calls": "{c['name']: c for c in calls}.values()"}, "result-missing"),
        ({"calls": "{str(c['arguments']): c for c in calls}.values()"}, "result-missing"),
        ({"calls": "[c for c in calls if c['name'] in tools]"}, "result-missing"),
        ({"calls": "calls + calls"}, "result-duplicated"),
        ({"calls": "[calls.pop() for _ in calls[:]]"}, "input-changed"),
        ({"content": "str(value)[:20]"}, "result-changed"),
        ({"caught": "(KeyError, TypeError, ValueError, RuntimeError)"}, "error-escaped"),
    ],
    ids=str,
)
def test_answer_calls_is_judged_by_what_it_does(change, code):
    answer = run_cell(ANSWER_CALLS.format(**USUAL | change))["answer_calls"]
    result = check("answer_calls", answer)
    assert (result.status, result.code) == ("failed" if code else "passed", code), result.message


def test_the_examples_of_lesson_07_are_what_the_solutions_return():
    source = (NOTEBOOKS / "source" / "07_four_wire_formats.py").read_text(encoding="utf-8")
    lesson = run_cell(source[source.index("calls = [") : source.index("show(messages)")])
    calls, message = lesson["calls"], lesson["messages"][3]
    blocks = re.findall(r"```python\n(.*?)# ```", source, re.DOTALL)
    examples = [ast.literal_eval(re.sub(r"(?m)^# ", "", block)) for block in blocks]

    exercises = all_exercises()
    assert examples == [
        exercises["openai_results"].solution(message),
        exercises["anthropic_results"].solution(message),
        exercises["gemini_results"].solution(calls, message),
    ]
