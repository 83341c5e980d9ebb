"""A slip is named when undoing it mends the learner's own code, and not otherwise."""

import re

import pytest

from checker import check
from checker.behaviour import Case
from checker.cells import cell_source
from checker.diagnose.edit import swap
from checker.diagnose.source import Function
from checker.engine import judge
from checker.exercise import Exercise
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
        ("can_see", "if word", 'if message["role"] == "user" and word', "`if word in message"),
        ("rename", "(old, new)", "(new, old)", "arguments in the wrong order"),
        ("rename", "        edited.append", "    edited.append", "comes after the loop"),
        ("rename", "(old, new)", '("old", "new")', "names of parameters in quotes"),
        ("count_input", "helpful AI", "helpful", "nearly right but not exactly"),
        (
            "write_reply",
            "text += choices[0][0]",
            "chance, token = choices[0]\n        text += token",
            "in the wrong order",
        ),
        ("render", "text +=", "text =", "text += "),
        (
            "running_total",
            "    total = 0\n    for usage in usages:\n",
            "    for usage in usages:\n        total = 0\n",
            "in every round",
        ),
        ("ask", "messages is None", "not messages", "`messages is None` in place"),
        ("ask", "messages = []", "messages == []", "`==` only compares"),
        ("tool_loop", "not reply.tool_calls", "reply.tool_calls == None", "is not `None`"),
        ("tool_loop", "(max_rounds)", "(max_rounds + 1)", "`max_rounds` in place"),
        ("run_call", "**call", "call", "Two stars"),
        ("answer_calls", "except Exception", "except KeyError", "catches only `KeyError`"),
        ("can_see", "return True", 'return "True"', "in quotes"),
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
        ("safe_turn", "messages.append(question)", "0", "add `messages.append(question)`"),
        ("plot_tokens", "legend()", "legend", "never called"),
        ("openai_results", 'result.get("is_error")', '"is_error" in result', "still hold `False`"),
        ("gemini_results", 'message["results"]', "results", '`message["results"]` in place'),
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
            'text += piece\n        print(text, end="")',
            "`piece`",
        ),
        ("cost", "1_000_000", "(10 ^ 6)", "`10 ** 6`"),
        ("resume", "messages = load", "load", "throws it away"),
        ("trim", "<= budget", "< budget", "`count(kept) <= budget`"),
        ("trim", "[messages[0]]", "messages[0]", "`[messages[0]]` in place"),
    ],
)
def test_a_slip_is_named_with_its_line(name, old, new, words):
    source = solution_of(name).replace(old, new, 1)
    result = checked(name, source, question="Left over?", results=[])
    assert words in f"{result.cause} {result.fix}", result.message
    assert result.fix and result.fix not in result.message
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
    assert not result.fix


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
    assert "Take out line" in checked("running_total", source).fix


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
    assert "`llm` in place of `live`" in result.fix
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
        ("last_text", "def last_text(m):\n    eval('[false]')", "`json.loads`", "Set it before"),
        ("last_text", "def last_text(m):\n    import json\n    json.load('')", "One value", "` is"),
        ("last_text", "def last_text(m):\n    import json\n    json.dumps(f)", "JSON", "Call it"),
    ],
)
def test_advice_that_would_mislead_is_not_given(name, source, words, never):
    told = checked(name, source, exit=object(), f=lambda: None).message
    assert words in told and never not in told


def typed_as_printed(source, fix):
    """Follow a fix to the letter, as a learner would."""
    lines = source.splitlines()
    for number, new, old in re.findall(r"In line (\d+), write `(.*?)` in place of `(.*?)`\.", fix):
        assert lines[int(number) - 1].count(old) == 1
        lines[int(number) - 1] = lines[int(number) - 1].replace(old, new)
    for number, new in re.findall(r"Change line (\d+) to `(.*?)`\.", fix):
        old = lines[int(number) - 1]
        lines[int(number) - 1] = old.removesuffix(old.lstrip()) + new
    return "\n".join(lines)


@pytest.mark.parametrize(
    ("name", "edits", "words"),
    [
        ("running_total", {"total += usage": "total =+ usage"}, "has `=+`"),
        ("overlap", {" & ": " and "}, "has `and`, which is the wrong operator"),
        (
            "serve",
            {"[conversation]": '["conversation"]', "if conversation": 'if "conversation"'},
            "quotes",
        ),
        ("serve", {"opening.copy()": "[opening]"}, "one too deep"),
        ("summarise_before", {"messages[cut:]": "messages[3:]"}, "fixed value `3`"),
        (
            "safe_cuts",
            {
                "index, message in enumerate(messages)": "message in messages",
                "(index)": "(messages.index(message))",
            },
            "first equal item",
        ),
        ("safe_cuts", {'"user":': '"user" or "user":'}, ""),
        ("openai_turn", {"call.id": '"its id"'}, "another value belongs"),
        ("turn", {"reply = llm": "llm"}, "throws it away"),
        (
            "calls_to_repay",
            {"cost / saving": "cost / before", "if saving": "if saving"},
            "`before`",
        ),
        ("rename", {'message["role"]': 'message["content"]'}, "another value belongs"),
        ("capped_turn", {'reply.finish == "length"': "len(reply.text) < 2"}, "wrong question"),
        ("capped_turn", {"pop()": "remove(messages[-1])"}, "first equal item"),
        ("plot_tokens", {"1, len(new) + 1": "len(new)"}, "counts from 0"),
        ("serve", {"if conversation": 'if "ana"'}, 'fixed value `"ana"`'),
        ("best_matches", {", reverse=True": ""}, "its `reverse` argument"),
    ],
)
def test_a_fix_passes_when_it_is_typed_as_printed(name, edits, words):
    source = solution_of(name)
    for old, new in edits.items():
        source = source.replace(old, new)
    result = checked(name, source)
    assert result.fix and words in result.cause, result.message
    assert checked(name, typed_as_printed(source, result.fix)), result.fix


def test_a_fix_has_the_brackets_that_it_needs_and_counts_its_changes():
    source = "def cost(usages, input_price, output_price):\n    total = 0\n    for u in usages:\n"
    source += (
        "        total += u.input_tokens * PRICE\n        total += u.output_tokens * output_price"
    )
    source += " + 0 * PRICE\n    return total / 1_000_000"
    assert "those 2 changes" in checked("cost", source, PRICE=2).fix
    function = Function(run_cell("def f(a, b):\n    return a * b")["f"])
    assert "`(b - 1)`" in swap(function.reads[1], "b - 1", "", "").fix(function)


@pytest.mark.parametrize(
    ("name", "source", "words"),
    [
        (
            "can_see",
            "def can_see(messages, word):\n"
            "    return any(word in value for m in messages for value in m.values())",
            "ine 2, `return any(",
        ),
        (
            "rename",
            solution_of("rename").replace("edited", "new"),
            "reuses the name of the parameter `new`",
        ),
        (
            "repair",
            solution_of("repair").replace('== "tool_results"', '!= "user" and index != 0'),
            "",
        ),
    ],
    ids=["no nonsense that fits the cases", "a hidden parameter", "a line that did not run"],
)
def test_nothing_unlikely_or_untrue_is_said(name, source, words, monkeypatch):
    monkeypatch.setattr("checker.diagnose.cause.SEARCH_SECONDS", 0 if name == "repair" else 60)
    result = checked(name, source)
    assert words in result.cause and "[:" not in result.fix
    assert not re.search(r"tool_results.*builds", result.cause)


@pytest.mark.parametrize(
    ("name", "old", "new", "nonsense"),
    [
        ("turn", "send(messages)", 'send([m for m in messages if m["role"] != "system"])', "`llm`"),
        ("turn", "    reply =", "    messages = messages[:]\n    reply =", "[:] = messages[:]"),
        ("answer_calls", "repr(error)", "error", "(call)"),
        ("cost", "total / 1_000_000", "round(total / 1_000_000, 6)", "`output_price`"),
    ],
)
def test_no_fix_only_makes_the_wrong_code_harmless(name, old, new, nonsense):
    fix = checked(name, solution_of(name).replace(old, new)).fix
    assert fix and nonsense not in fix


def test_a_counter_that_never_rises_is_named():
    source = """def safe_cuts(messages):
    cuts = []
    place = 0
    for message in messages:
        if message["role"] == "user":
            cuts.append(place)
    return cuts"""
    result = checked("safe_cuts", source)
    assert "Line 3, `place = 0`, sets the counter `place`, which never rises" in result.cause
    assert "After line 6, add `place += 1`, indented as far as line 5." in result.fix


def test_an_edit_that_passes_only_one_draw_is_not_offered():
    exercise = Exercise("double")
    exercise.starts_as(run_cell("def double(x): ...")["double"])
    exercise.solved_by(run_cell("def double(x):\n    return x + x")["double"])
    numbers = iter([2, *range(5, 10_000)])
    exercise.tried_on(lambda draw: [Case("", next(numbers))])
    result = judge(exercise, run_cell("def double(x):\n    return x ^ x")["double"])
    assert result.cause and not result.fix  # `x ** x` is right for 2
