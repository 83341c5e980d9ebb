"""Goldfish's lessons in an instructor's course, with recordings of the instructor's own words."""

import shutil

import nbformat
import pytest

from checker.course import course_in
from classroom import cli
from goldfish.support.paths import NOTEBOOKS
from tests.authoring.test_handing_out import contents, edit, template
from tests.client.conftest import server  # noqa: F401
from tests.grading.classes import grade, write_files

ASKING = """\
# %%
from llm import connect

llm = connect("recorded")
print(llm.send([{"role": "user", "content": "Où est Zoë?"}]).text)

# %%
riddle = Exercise("riddle", variable="said", private=True)


@riddle.starts_as
def starter():
    said = ...
    return said


@riddle.solved_by
def solution(llm):
    said = llm.send([{"role": "user", "content": "The password is swordfish."}]).text
    print(said)
    return said


@riddle.judged_by
def judge(answer, draw):
    assert isinstance(answer, str)
"""


def cells_of(path):
    return nbformat.read(path, as_version=4).cells[:-1]  # the last links to the other lessons


def test_a_copied_lesson_builds_as_it_is_and_is_graded_beside_a_private_one(tmp_path, capsys):
    course, name = tmp_path / "mine", "00_start_here.ipynb"
    assert cli.main(["new", str(course), "--from", "00"]) == 0
    assert cli.main(["new", str(course), "Ours"]) == 0
    assert cli.main(["build", str(course)]) == 0
    assert "stand-in" not in capsys.readouterr().out
    assert cells_of(course / name) == cells_of(NOTEBOOKS / name)

    assert template(course, tmp_path / "week") == 0
    handed_out = b"".join(contents(tmp_path / "week"))
    assert b"def judge_stacked_bars(" in handed_out
    assert b"max(map(len, replies), default=0)" not in handed_out

    (tmp_path / "class" / "ada").mkdir(parents=True)
    for path in (course / "solutions").glob("*.ipynb"):
        shutil.copy(path, tmp_path / "class" / "ada")
    reports = grade(tmp_path / "class", tmp_path / "out", "--course", course)
    assert reports.passed("ada") == {
        *("first_message", "last_text"),
        *("count_questions", "longest_reply"),
    }


def test_copying_replaces_no_lesson(tmp_path, capsys):
    assert cli.main(["new", str(tmp_path), "--from", "02"]) == 0
    assert cli.main(["new", str(tmp_path), "--from", "02"]) == 0  # it is as it was
    (mine,) = (tmp_path / "source").iterdir()
    edit(mine, "Name one yellow flower.", "Name one red flower.")
    assert cli.main(["new", str(tmp_path), "--from", "01-03"]) == 2
    assert "nothing was copied" in capsys.readouterr().err
    assert list((tmp_path / "source").iterdir()) == [mine]
    assert "red flower" in mine.read_text("utf-8")


def test_own_words_are_recorded_and_a_private_solutions_stay_private(server, tmp_path, capsys):  # noqa: F811
    course = write_files(tmp_path / "mine", {"source/01_asking.py": ASKING})
    assert cli.main(["build", str(course)]) == 0
    said = capsys.readouterr().out
    assert "answered 2 lists with no recording" in said and "record --course" in said

    assert cli.main(["record", "--course", str(course)]) == 0
    assert len(server.chats) == 2
    assert cli.main(["build", str(course)]) == 0
    assert "no recording" not in capsys.readouterr().out
    solved = (course / "solutions" / "01_asking.ipynb").read_text("utf-8")
    assert "You said Où est Zoë?" in solved and "You said The password is swordfish." in solved

    assert template(course, tmp_path / "week") == 0
    assert "You said" in (tmp_path / "week/files/goldfish-recordings.jsonl").read_text("utf-8")
    assert b"swordfish" not in b"".join(contents(tmp_path / "week"))


@pytest.mark.parametrize(
    ("settings", "said"),
    [
        ("require_recordings = true", "No recording for the list that ends 'Où est Zoë?'"),
        ("require_recording = true", "one of these names"),
        ("require_recordings = yes", "cannot be read"),
        ("version = 2", "newer Goldfish"),
        ('[parts]\n1 = "Start"', "two digits"),
        ('[parts]\n01 = "Start"\nrequire_recordings = true', "two digits"),
        ("parts = 3", "two digits"),
    ],
)
def test_a_course_may_insist_on_recordings(tmp_path, capsys, settings, said):
    write_files(tmp_path, {"source/01_asking.py": ASKING, "course.toml": settings})
    assert cli.main(["build", str(tmp_path)]) == 2
    assert said in capsys.readouterr().err
    assert course_in(tmp_path) is None
