"""What a person decided outlasts a regrade: adjustments, edited files and the flags."""

import json

import pytest

from tests.grading.classes import HEADER, RIGHT, WRONG, notebook, write_files

ROSTER = "name,id,email\nZoë Núñez,0071,zn@x.edu\nWei Li,72,w1@x.edu\nWei Li,73,w2@x.edu\n"
ROWS = f"""{HEADER}Zoë Núñez,,,-0.5,"Late, by a day: <b>£</b>"
Wei Li (72),last_text,0.5,,
w2@x.edu,,Zoë Núñez,,
"""
FLAGS = ("--roster", "roster.csv")


@pytest.fixture(autouse=True)
def a_class(tmp_path):
    files = {"in/0071.ipynb": notebook(RIGHT), "in/w1.ipynb": notebook(WRONG)}
    write_files(tmp_path, files | {"roster.csv": ROSTER})


def scores(reports):
    return [row["score"] for row in reports.rows.values()]


def test_the_file_is_written_once_with_only_its_header(quickly):
    path = quickly().out / "adjustments.csv"
    assert path.read_text("utf-8-sig") == HEADER
    path.write_text(f"{HEADER}\n,,,,\n")
    quickly()
    assert path.read_text() == f"{HEADER}\n,,,,\n"


@pytest.mark.parametrize(
    "contents",
    [
        ROWS.encode(),
        ROWS.replace("\n", "\r\n").encode("utf-8-sig"),
        ROWS.replace(",", ";").replace("Late;", "Late,").replace("0.5", "0,5").encode("cp1252"),
        ROWS.replace(",", "\t").replace("Late\t", "Late,").replace("-0", "−0").encode("utf-16"),
        f"Week 1,,,,\n\n{ROWS.title().replace('<B>£</B>', '<b>£</b>')}".encode(),
        ROWS.replace("Zoë Núñez,,,", "71,,,").replace(",Zoë Núñez", ',"Nunez, Zoe"').encode(),
    ],
    ids=range(6),
)
def test_every_run_applies_it_however_it_was_saved(quickly, tmp_path, contents):
    write_files(tmp_path, {"out/adjustments.csv": contents})
    for _ in range(2):
        reports = quickly(*FLAGS)
        assert scores(reports) == ["0.5", "0.5", "0.5"]
    assert reports.rows["Wei Li (72)"]["last_text"] == "0.5"
    assert "<b>£</b>" in reports.feedback("Zoë_Núñez") and "0.5 of 2" in reports.feedback(
        "Wei_Li_72"
    )
    assert "<b>" not in (reports.out / "feedback" / "Zoë_Núñez.html").read_text("utf-8")
    assert "Zoë" not in reports.feedback("Wei_Li_73")
    assert (reports.out / "adjustments.csv").read_bytes() == contents


def test_an_exercise_is_adjusted_before_the_total_and_no_mark_is_negative(quickly, tmp_path):
    rows = "71,,,0.25,\n71,first_message,,0.5,\n71,first_message,0.25,,\n72,,,-5,\n73,,2,+1,\n"
    write_files(tmp_path, {"out/adjustments.csv": HEADER + rows})
    assert scores(quickly(*FLAGS)) == ["0", "3", "2"]


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        ("Ada,,1,,", "Line 2 names 'Ada', who matches nobody"),
        ("Wei Li,,1,,", "may be 'Wei Li (72)' or 'Wei Li (73)'"),
        (",,1,,", "names no learner"),
        ("71,last_txt,1,,", "names the exercise 'last_txt'"),
        ("71,turn,1,,", "Those counted are first_message, last_text"),
        ("71,,9,,", "it is out of 2"),
        ("71,,full,,", "sets the mark to 'full'"),
        ("71,,,-10%,", "adds '-10%'"),
        ("71,,1,,\n71,,2,,", "Lines 2 and 3 set the same mark"),
        ("71,,w1,,\n72,,zn,,", "itself shared"),
        ("71,,1,,Good, mostly", "more cells than the header"),
    ],
)
def test_a_row_that_cannot_be_used_stops_the_run(quickly, tmp_path, rows, cause):
    write_files(tmp_path, {"out/adjustments.csv": HEADER + rows})
    assert cause in quickly(*FLAGS, status=2).printed
    assert not (tmp_path / "out" / "grades.csv").exists()


@pytest.mark.parametrize("contents", ["71,,1,,", "learner,exercise,sett,add,comment\n71,,1,,"])
def test_a_lost_or_misspelt_header_stops_the_run(quickly, tmp_path, contents):
    write_files(tmp_path, {"out/adjustments.csv": contents})
    assert "must name the columns" in quickly(*FLAGS, status=2).printed


@pytest.mark.parametrize("name", ["grades.csv", "feedback/w1.html"])
def test_every_edited_copy_is_kept_and_no_other(quickly, name):
    out = quickly().out
    assert "adjustments.csv" not in quickly("--points", "00=2").printed
    assert not (out / "kept").exists()
    edits = [(out / name).read_bytes() + note for note in (b"one", b"two")]
    for edited in edits:
        (out / name).write_bytes(edited)
        printed = quickly().printed
        assert f"Edited since the last run: {name}" in printed and "adjustments.csv" in printed
    assert [path.read_bytes() for path in sorted(out.glob("kept/**/*.*"))] == edits


def test_a_later_run_has_the_same_lessons_and_points_unless_told_otherwise(quickly):
    first = quickly("--lessons", "00-01", "--points", "last_text=5").rows
    again = quickly()
    assert again.rows == first and "0 marks moved" in again.printed
    assert "--lessons 00-01 --points last_text=5" in again.printed
    assert "1 mark moved since the last run: 0071 5/8 to 5/6" in quickly("--lessons", "0").printed
    assert scores(quickly("--points", "")) == scores(quickly()) == ["1", "0"]


@pytest.mark.parametrize(
    ("contents", "cause"), [("{", "is damaged"), ('{"version": 2}', "a newer Goldfish")]
)
def test_what_is_remembered_has_a_version_and_is_never_guessed_at(quickly, contents, cause):
    path = quickly().out / "goldfish-grade.json"
    assert json.loads(path.read_bytes())["version"] == 1
    path.write_text(contents)
    assert cause in quickly(status=2).printed and path.read_text() == contents
