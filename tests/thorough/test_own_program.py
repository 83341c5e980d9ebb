"""Lesson 17's checks. Each takes seconds, so the loops over all exercises skip them."""

import json
from concurrent.futures import ThreadPoolExecutor

import pytest

from checker.draw import Draw
from checker.exercises import all_exercises
from checker.verdict import Wrong
from tests.grading.classes import grade, lesson, write_files
from tests.lessons import BY_NUMBER, notebook_path
from tests.notebooks.test_own_program import program_of

ROLL_BACK = "            del messages[before:]\n"
WHOLE_TURNS = 'while len(messages) > 1 and messages[1]["role"] != "user":'

# For each exercise: what is replaced in its solution, by what, and the verdict.
EDITS = {
    "chat_remembers": [
        ('{"role": "assistant", "content": reply}', "response.choices[0].message", "passed"),
        ("take_turn(messages, text)\n", "take_turn([SYSTEM], text)\n", "list-rebuilt"),
        ('"content": reply}', '"content": str(response)}', "object-as-text"),
        ("[SYSTEM]", "[]", "no-system-prompt"),
        ("    print(reply)\n", "", "not-printed"),
        ("model=MODEL", "model=llm", "stopped"),
    ],
    "chat_streams": [
        ('"content": text}\n    if', '"content": text or None}\n    if', "passed"),
        ("text += delta", "text = delta", "reply-cut"),
        ('"arguments"] += ', '"arguments"] = ', "arguments-invalid-json"),
        ("tools=TOOLS, ", "", "no-tools"),
        ("if calls:", "if True:", "called-again"),
        ("range(5)", "range(1)", "no-follow-up"),
    ],
    "chat_recovers": [
        (ROLL_BACK, "            messages = messages[:before]\n", "passed"),
        (ROLL_BACK, "", "question-left-behind"),
        (
            ROLL_BACK,
            '            messages.append({"role": "assistant", "content": "Oops"})\n',
            "error-stored",
        ),
        ("openai.APIError", "ValueError", "ends-at-failure"),
        ("break", "continue", "never-ends"),
    ],
    "chat_fits": [
        ("        trim(messages)\n", "", "over-budget"),
        ("> BUDGET", "> BUDGET // 2", "dropped-too-much"),
        (WHOLE_TURNS, "while False:", "part-of-a-turn|orphan-result"),
    ],
}


@pytest.mark.parametrize("name", EDITS)
def test_other_right_answers_pass_and_each_slip_is_named(name):
    def verdict(program):
        try:
            all_exercises()[name].judge(program, Draw(0))
        except Wrong as wrong:
            return wrong.code
        return "passed"

    programs = [program_of(name, old, new) for old, new, _ in EDITS[name]]
    with ThreadPoolExecutor(3) as pool:
        for edit, found in zip(EDITS[name], pool.map(verdict, programs), strict=True):
            assert found in edit[2].split("|"), edit


def test_the_grader_has_the_program_from_the_notebook_alone(tmp_path):
    solved = notebook_path(BY_NUMBER[17], solved=True)
    cells = {
        cell["id"]: "".join(cell["source"]) for cell in json.loads(solved.read_bytes())["cells"]
    }
    slip = {"chat_recovers": cells["answer-chat_recovers"].replace(ROLL_BACK, "")}
    write_files(tmp_path / "in", {"ada/work.ipynb": lesson(solved, slip)})
    reports = grade(tmp_path / "in", tmp_path / "out", "--lessons", "17")
    assert reports.passed("ada") == {"chat_remembers", "chat_streams", "chat_fits"}
    assert "left behind" in reports.feedback("ada")
