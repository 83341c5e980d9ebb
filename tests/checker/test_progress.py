import subprocess
import sys
import time
from types import SimpleNamespace

import pytest

from checker import check, progress
from classroom import cli

RIGHT = {"role": "user", "content": "Hello!"}
PASS = SimpleNamespace(exercise="first_message", status="passed")


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.delenv("GOLDFISH_PROGRESS")
    monkeypatch.chdir(tmp_path)
    return tmp_path


def test_a_pass_is_kept_through_later_failures(folder):
    seen = []
    for answer in (..., "wrong", RIGHT, "wrong", ...):
        check("first_message", answer)
        seen.append(progress.status_of(folder, "first_message"))
    assert seen == ["unattempted", "failed", "passed", "passed", "passed"]


def test_kernels_that_write_at_once_lose_nothing(folder):
    code = "from checker import check\nfor _ in range(30): check({!r}, {})"
    answers = [
        ("first_message", RIGHT),
        ("first_message", None),
        ("last_text", "lambda m: m[-1]['content']"),
    ]
    kernels = [subprocess.Popen([sys.executable, "-c", code.format(*a)]) for a in answers]
    assert [kernel.wait() for kernel in kernels] == [0, 0, 0]
    assert {progress.status_of(folder, name) for name, _ in answers} == {"passed"}


@pytest.mark.parametrize("damage", [b"", b"\xff\xfe\x00", b"[]", b'{"version": "x"}', b"[" * 5000])
def test_a_damaged_mark_is_written_again(folder, damage):
    check("first_message", RIGHT)
    (mark,) = (folder / progress.FOLDER).iterdir()
    mark.write_bytes(damage)
    assert progress.status_of(folder, "first_message") == "unattempted"
    assert check("first_message", RIGHT)
    assert progress.status_of(folder, "first_message") == "passed"


def test_a_folder_that_cannot_be_written_never_breaks_a_check(folder):
    (folder / ".goldfish").write_text("a file in the folder's place")
    assert check("first_message", RIGHT)
    assert "not saved" in progress.note(PASS)


def test_only_an_answer_from_before_a_reset_goes_unmarked(folder):
    before = time.time() - 1
    assert progress.note(PASS, before) == ""
    progress.forget(folder, "00")
    assert "before the lesson was reset" in progress.note(PASS, before)
    assert progress.status_of(folder, "first_message") == "unattempted"
    assert progress.note(SimpleNamespace(exercise="can_see", status="passed"), before) == ""
    assert progress.status_of(folder, "can_see") == "passed"

    assert progress.note(PASS, time.time()) == ""
    assert progress.status_of(folder, "first_message") == "passed"


def test_a_kernel_that_outlives_a_reset_marks_each_answer_once_it_is_run_again(folder):
    answers = f"message = {RIGHT}\ndef last_text(messages): return messages[-1]['content']"
    program = f"""
from IPython import InteractiveShell
from pathlib import Path
run = lambda code: InteractiveShell.instance().run_cell(code, store_history=True).raise_error()
run("from checker import check, progress")
from checker import progress
names = ("first_message", "last_text")
answers = {answers!r}
checks = "check('first_message', message); check('last_text', last_text);"
run(answers)
progress.forget(Path(), "00")
run(checks)
assert {{progress.status_of(Path(), name) for name in names}} == {{"unattempted"}}
run(answers)
run(checks)
assert {{progress.status_of(Path(), name) for name in names}} == {{"passed"}}
"""
    subprocess.run([sys.executable, "-c", program], check=True)


@pytest.mark.parametrize("when", ["", "soon", "nan", "9e99"])
def test_a_reset_at_an_impossible_time_holds_nothing_up(folder, when):
    progress.forget(folder, "00")
    (folder / progress.RESETS / "first_message").write_text(str(when))
    assert progress.note(PASS, 0.0) == ""
    assert progress.status_of(folder, "first_message") == "passed"


def test_the_command_shows_the_map(folder, capsys):
    check("first_message", RIGHT)
    check("last_text", None)
    assert cli.main(["progress"]) == 0
    assert "✓ first_message  ✗ last_text" in capsys.readouterr().out
    assert cli.main(["progress", "nowhere"]) == 2


def test_from_another_folder_it_finds_the_marks_or_says_that_it_cannot(folder, capsys, monkeypatch):
    monkeypatch.setattr("goldfish.support.paths.ROOT", folder / "clone")
    for name in ("course/work/backups", "course/docs", "elsewhere"):
        (folder / name).mkdir(parents=True)
    (folder / "course/work/backups/00_start_here.old.ipynb").touch()
    monkeypatch.chdir(folder / "course/work")
    check("first_message", RIGHT)
    capsys.readouterr()
    for name in ("course", "course/docs", "course/work/backups"):
        monkeypatch.chdir(folder / name)
        assert cli.main(["progress"]) == 0
        assert "✓ first_message" in capsys.readouterr().out
    monkeypatch.chdir(folder / "elsewhere")
    assert cli.main(["progress"]) == cli.main(["progress", "."]) == 2
    said = capsys.readouterr()
    assert "no lessons and no progress" in said.err and not said.out
