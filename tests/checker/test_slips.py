"""A slip is named when undoing it mends the learner's own code, and not otherwise."""

import pytest

from checker import check
from checker.cells import cell_source
from checker.diagnose.cause import PROOF
from checker.exercises import all_exercises
from tests.answers import parrot, run_cell

ASK = 'messages.append({"role": "user", "content": user_text})'
STORE = 'messages.append({"role": "assistant", "content": reply.text})'


@pytest.fixture(autouse=True)
def time_enough_on_any_machine(monkeypatch):
    monkeypatch.setattr("checker.diagnose.cause.SEARCH_SECONDS", 60)


def solution_of(name):
    return cell_source(all_exercises()[name], all_exercises()[name].solution)


def checked(name, source, **notebook):
    return check(name, run_cell(source, **notebook)[name])


@pytest.mark.parametrize(
    ("name", "old", "new", "words"),
    [
        ("turn", ": user_text", ": question", "`question`, a variable of the notebook"),
        ("turn", ": user_text", ": txet", "`txet`, which your function never sets"),
        ("turn", ": user_text", ': "Hello"', "`user_text` is never used"),
        ("turn", "return reply.text", "print(reply.text)", "`return reply.text`"),
        ("turn", "return reply.text", "return user_text", "`reply.text` in place of `user_text`"),
        ("turn", ASK, "messages = " + ASK, "returns `None`"),
        ("turn", ASK, ASK.replace("append", "extend"), "`messages.append` in place"),
        ("can_see", "    return False", "        return False", "returns inside the loop"),
        ("can_see", "\n    return False", "", "add `return False`"),
        ("can_see", "if word", 'if message["role"] == "user" and word', "Write `word in message"),
        ("rename", "(old, new)", "(new, old)", "order of the arguments"),
        ("rename", "        edited.append", "    edited.append", "comes after the loop"),
        ("render", "text +=", "text =", "text += "),
        ("ask", "messages is None", "not messages", "`messages is None` in place"),
        ("ask", "messages = []", "messages == []", "`==` only compares"),
        ("tool_loop", "not reply.tool_calls", "reply.tool_calls == None", "is not `None`"),
        ("tool_loop", "(max_rounds)", "(max_rounds + 1)", "`max_rounds` in place"),
        ("run_call", "**call", "call", "Two stars"),
        ("answer_calls", "except Exception", "except KeyError", "catches only `KeyError`"),
        ("can_see", "return True", 'return "True"', "with no quotes"),
        ("render", '"\\n" + message', '"/n" + message', "with a backslash"),
        ("render", '" + message["role"] + "', "{message['role']}", "an `f` before its quotes"),
        ("turn", "send(messages)", "send([messages[-1]])", "`messages` in place"),
        ("ask", "None):", "list()):", "every call shares it"),
        (
            "ask",
            "if messages is None:\n        messages =",
            "messages = messages or",
            "is None else",
        ),
        ("safe_turn", "messages.append(question)", "0", "`messages.append(question)`"),
        ("plot_tokens", "legend()", "legend", "never called"),
        ("openai_results", 'result.get("is_error")', '"is_error" in result', "still hold `False`"),
        ("gemini_results", 'message["results"]', "results", '`message["results"]` in its place'),
        (
            "memory_policy",
            "count_tokens(messages) > budget:\n        messages = s",
            "len(messages) > budget:\n        messages = s",
            "`count_tokens` in place of `len`",
        ),
        ("can_see", 'word in message["content"]', 'message["content"].find(word) > 0', ">= 0`"),
        (
            "stream_turn",
            'print(piece, end="")\n        text += piece',
            "text += piece; print(text)",
            "`piece`",
        ),
        ("cost", "1_000_000", "(10 ^ 6)", "`10 ** 6`"),
        ("resume", "messages = load", "load", "thrown away"),
        ("trim", "<= budget", "< budget", "`count(kept) <= budget`"),
        ("trim", "[messages[0]]", "messages[0]", "`[messages[0]]` in place"),
    ],
)
def test_a_slip_is_named_with_its_line(name, old, new, words):
    source = solution_of(name).replace(old, new, 1)
    result = checked(name, source, question="Left over?", results=[])
    assert words in result.cause, result.message
    assert PROOF in result.cause
    number = int(result.cause.split()[1].rstrip(","))
    assert source.splitlines()[number - 1].strip() in result.cause


def test_a_slip_in_a_helper_is_placed_there():
    source = (
        'def text_of(message):\n    return message["role"]\n\n'
        "def last_text(messages):\n    return text_of(messages[-1])"
    )
    assert checked("last_text", source).cause.startswith("In `text_of`, line 2")


def test_two_slips_get_facts_and_no_cure():
    source = solution_of("turn").replace('"assistant"', '"user"').replace("return", "#")
    result = checked("turn", source)
    assert result.code == "wrong-role"
    assert result.cause.startswith("Line 5, `messages.append(")
    assert PROOF not in result.cause


def test_with_no_cure_the_lines_that_sent_or_changed_are_quoted():
    twice = solution_of("turn").replace(
        "return reply.text", "return llm.send(messages[:1]).text * 2"
    )
    assert checked("turn", twice).cause.count("calls the model") == 2
    source = (
        'def last_text(m):\n    m[0]["content"] += "!"\n    m.reverse()\n    return m[0]["content"]'
    )
    assert 'Line 2, `m[0]["content"] += "!"`, changed' in checked("last_text", source).cause


def test_no_cure_stores_the_none_that_append_returns():
    source = """def running_total(usages):
    totals, skip = [], None
    for end in range(1, len(usages) + 1):
        totals.append(0 if skip else sum(usage.input_tokens for usage in usages[:end]))
        skip = totals
        totals.sort(key=lambda _: not skip)
    return totals"""
    assert "Take it out" in checked("running_total", source).cause


def test_a_planted_bug_is_left_for_the_learner_to_find():
    exercise = all_exercises()["reply_message"]
    result = checked("reply_message", cell_source(exercise, exercise.starter))
    assert (result.code, result.cause) == ("tool-calls-dropped", "")


def test_a_mistake_is_named_only_if_the_answer_is_like_it_on_every_case():
    source = 'def can_see(m, word):\n    return any(word in each["content"] for each in m[{}:])'
    assert "reads only the last message" in checked("can_see", source.format(-1)).message
    assert "reads only the last message" not in checked("can_see", source.format(-2)).message


def test_the_search_reaches_neither_the_notebooks_model_nor_its_lists():
    live, notes = parrot(), []
    source = solution_of("turn").replace("reply = llm", "notes.append(1); reply = live")
    result = checked("turn", source, live=live, notes=notes)
    assert "Use the parameter `llm`" in result.cause
    assert len(live.log) == len(notes) == 1


@pytest.mark.parametrize(
    "line",
    ["open(NOTES, 'a').write('x')", "import shutil; shutil.copy; NOTES.open('a').write('x')"],
)
def test_code_that_touches_files_is_run_only_as_written(line, tmp_path):
    source = f"def last_text(messages):\n    {line}\n    return messages[-1]['role']"
    assert not checked("last_text", source, NOTES=tmp_path / "notes")
    assert (tmp_path / "notes").read_text() == "x"


BROKEN = """
class Odd(Exception):
    def __str__(self): return self.missing
    __repr__ = __str__
    def __eq__(self, other): return True
    __hash__ = None
"""


@pytest.mark.parametrize("name", ["last_text", "rename", "turn", "run_call", "trim", "resume"])
@pytest.mark.parametrize(
    "line",
    [
        "raise Odd()",
        "return Odd()",
        "return [Odd()]",
        "return [{'role': 'user', 'content': Odd()}]",
        "return {'id': Odd(), 'content': Odd()}",
        "raise KeyError(Odd())",
        "inside = []; inside.append(inside); return inside",
        "raise GeneratorExit",
    ],
)
def test_an_odd_value_fails_with_a_sentence(name, line):
    signature = next(row for row in solution_of(name).splitlines() if row.startswith("def "))
    result = checked(name, f"{BROKEN}\n{signature}\n    {line}")
    assert result.status == "failed"
    assert "What happened" in result.view.html


@pytest.mark.parametrize(
    ("name", "source", "words", "never"),
    [
        ("forget", solution_of("forget") + "\n    db.close()", "db.close()", "db = db"),
        ("turn", "def turn(llm, messages, user_text):\n    return exit", "`llm`, `mess", "reads"),
        ("last_text", "def last_text(m):\n    import json\n    json.load('')", "One value", "` is"),
        ("last_text", "def last_text(m):\n    import json\n    json.dumps(f)", "JSON", "Call it"),
    ],
)
def test_advice_that_would_mislead_is_not_given(name, source, words, never):
    told = checked(name, source, exit=object(), f=lambda: None).message
    assert words in told and never not in told
