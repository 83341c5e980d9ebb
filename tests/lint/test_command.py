import io
import json
import re
import sys
from pathlib import Path

import pytest

import goldfish
from classroom.cli import main
from goldfish.linting import conversations, values
from goldfish.rules.catalogue import RULES
from tests.lessons import LESSONS

GOOD = [{"role": "user", "content": "Café?"}, {"role": "assistant", "content": "Yes."}]
BAD = [*GOOD, {"role": "tool", "tool_call_id": "c1", "content": "09:40"}]
WARNED = [GOOD[0], GOOD[0]]


@pytest.fixture
def run(tmp_path, capsys):
    def run(*contents, flags=("--json",)):
        paths = [tmp_path / f"{number}.json" for number in range(len(contents))]
        for path, content in zip(paths, contents, strict=True):
            path.write_bytes(content.encode() if isinstance(content, str) else content)
        status = main(["lint", *map(str, paths), *flags])
        out, err = capsys.readouterr()
        return status, json.loads(out) if "--json" in flags else out, err

    return run


def lines(values):
    return "".join(f"{json.dumps(value)}\n" for value in values)


def indexes(records):
    return [[finding["index"] for finding in record["findings"]] for record in records]


def test_exit_codes(run):
    assert [run(json.dumps(history))[0] for history in (GOOD, WARNED, BAD, 5)] == [0, 0, 1, 2]


def test_the_json_has_a_record_for_each_conversation(run):
    _, (record,), _ = run(json.dumps(BAD))
    (finding,) = record["findings"]
    assert (Path(record["file"]).name, record["format"]) == ("0.json", "openai")
    assert (finding["index"], finding["severity"], finding["code"]) == (1, "error", "calls-dropped")
    assert finding["message"] == f"{finding['cause']} {finding['fix']}"
    assert (finding["lesson"], finding["rejected_by"]) == ("05", ["OpenAI", "Anthropic", "Gemini"])


def test_the_text_names_the_message_the_providers_and_the_lesson(run):
    _, out, _ = run(json.dumps(BAD), flags=())
    assert "messages[1]: error calls-dropped" in out
    assert "Rejected by OpenAI, Anthropic and Gemini. See lesson 05." in out


def test_an_unreadable_file_does_not_hide_the_others(run):
    status, records, err = run("[{", json.dumps(BAD))
    assert (status, indexes(records)) == (2, [[1]])
    assert "0.json" in err and "cut short" in err


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32", "cp1252"])
@pytest.mark.parametrize(
    "written",
    [
        json.dumps(BAD, indent=2, ensure_ascii=False).replace("\n", "\r\n"),
        json.dumps({"model": "m", "messages": BAD}),
        json.dumps({"custom_id": "1", "body": {"messages": BAD}}),
        lines(BAD),
        lines([{"messages": BAD}]),
        repr(BAD),
        "\n".join(map(repr, BAD)),
        f"messages = {BAD!r}  # so far",
        f"// exported today\n{json.dumps(BAD)}",
        f"Out[3]: {BAD!r}",
        f"```json\n{json.dumps(BAD)}\n```\n",
        json.dumps(BAD)[:-1] + ",]",
    ],
)
def test_every_way_of_writing_it_reads_the_same(run, written, encoding):
    status, records, _ = run(written.encode(encoding))
    assert (status, indexes(records)) == (1, [[1]])


def test_a_conversation_a_line(run):
    assert indexes(run(lines([GOOD, {"messages": BAD}, WARNED]))[1]) == [[], [1], [1]]


def test_a_saved_conversation(run, tmp_path):
    goldfish.save(WARNED, tmp_path / "saved.json")
    saved = (tmp_path / "saved.json").read_text(encoding="utf-8")
    _, (record,), _ = run(saved)
    assert (record["format"], record["assumed"], indexes([record])) == ("neutral", "", [[1]])
    assert "Upgrade" in run(saved.replace('"version": 1', '"version": 2'))[2]


@pytest.mark.parametrize("words", [[], ["-"]])
def test_standard_input(monkeypatch, words):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(repr(BAD).encode("utf-16"))))
    assert main(["lint", *words]) == 1


def test_a_list_that_fits_several_formats_says_what_was_assumed(run):
    written = json.dumps([GOOD[0], GOOD[1] | {"tool_calls": []}])
    status, (record,), _ = run(written)
    assert (status, record["findings"]) == (0, [])
    assert "more errors if it is openai" in record["assumed"]
    assert run(written, flags=["--format", "openai"])[0] == 1


def test_sending_asks_for_something_to_answer(run):
    assert "ends-with-reply" in run(json.dumps(GOOD), flags=["--sending"])[1]


def test_pasted_code_is_never_run(run, tmp_path):
    status, _, err = run(f"[open({str(tmp_path / 'made')!r}, 'w')]")
    assert (status, (tmp_path / "made").exists()) == (2, False)
    assert "never run" in err


@pytest.mark.parametrize(
    ("written", "reason"),
    [
        (" \n", "empty"),
        ('{"name": "x"}', 'no "messages"'),
        (lines([GOOD]) + '[{"role": "user", ?}]\n', "line 2"),
        (b"\x89PNG\x00\x01\xff", "not text"),
        ("[" * 101 + "]" * 101, "100 levels"),
        ("[" * 100_000, "100 levels"),
        ("(" * 100_000, "100 levels"),
        ('[{"speaker": "Ada", "line": "Hello."}]', "no format that lint knows"),
    ],
    ids=range(8),
)
def test_what_cannot_be_read_says_why(run, written, reason):
    status, records, err = run(written)
    assert (status, records) == (2, [])
    assert reason in err


def test_limits_of_size(run, monkeypatch):
    monkeypatch.setattr(conversations, "MAX_MESSAGES", 2)
    assert "messages. Split it" in run(json.dumps(BAD))[2]
    monkeypatch.setattr(values, "MAX_BYTES", 10)
    assert "MB" in run(json.dumps(GOOD))[2]


def test_a_missing_file_or_a_folder(tmp_path, capsys):
    assert main(["lint", str(tmp_path / "none.json"), str(tmp_path)]) == 2
    assert capsys.readouterr().err.count("Check the path") == 2


def test_the_manual_lists_every_code_with_its_lesson():
    manual = (Path(__file__).parents[2] / "docs" / "lint.md").read_text(encoding="utf-8")
    listed = [
        (code, severity, lesson)
        for lesson, *cells in re.findall(r"(?m)^\| (\d\d) \|(.*)\|(.*)\|$", manual)
        for severity, cell in zip(("error", "warning"), cells, strict=True)
        for code in re.findall("`(.*?)`", cell)
    ]
    assert sorted(listed) == sorted(
        (code, "error" if rule.errors_in else "warning", rule.lesson)
        for code, rule in RULES.items()
    )
    assert {rule.lesson for rule in RULES.values()} <= {lesson.number for lesson in LESSONS}
