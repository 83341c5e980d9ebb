"""The gradebook's own file comes back with the marks in it, and every other byte as it was."""

import re

import pytest

from checker import Result
from classroom import cli
from classroom.grading import batch
from classroom.grading.outcome import Incident, Outcome
from tests.grading.classes import (
    CANVAS,
    HEADER,
    MOODLE,
    RIGHT,
    WRONG,
    Reports,
    notebook,
    write_files,
)

NAMES = {
    "Canvas": ["liwei_LATE_11_900_a", "liwei_12_901_a", "nunezzoe_13_902_a", "roedi_14_903_a"],
    "Moodle": [
        f"{name}_assignsubmission_file/a"
        for name in ("Wei Li_7300", "Wei Li_7301", "Zoë Núñez_7302", "Di Roe_7303")
    ],
}
WORK = [notebook(RIGHT), notebook(WRONG), notebook(RIGHT), "damaged"]
SAVED = {
    "as exported": lambda text: text.encode(),
    "with a mark": lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
    "unended": lambda text: text.rstrip().encode("cp1252"),
    "big-endian": lambda text: f"\ufeff{text}\n".encode("utf-16-be"),
    "European": lambda text: re.sub(r"\.(?=\d)", ",", re.sub(r",(?! [A-Z])", ";", text)).encode(),
}


@pytest.fixture
def upload(tmp_path, monkeypatch):
    def run_jobs(jobs, *_):
        for key, job in jobs:
            status = "passed" if RIGHT in job.cells else "failed"
            incidents = [Incident("was killed", "It was killed.")] * ("# killed" in job.cells)
            yield key, Outcome({"last_text": Result("last_text", status)}, set(), incidents)

    def upload(system, roster, *flags, status=0):
        files = {f"in/{name}.ipynb": work for name, work in zip(NAMES[system], WORK, strict=True)}
        write_files(tmp_path, files | {"export.csv": roster})
        words = ["in", "--out", "out", "--roster", "export.csv", "--lessons", "00", *flags]
        assert cli.main(["grade", *words, "--points", "last_text=2"]) == status
        return None if status else (tmp_path / "out" / "upload.csv").read_bytes()

    monkeypatch.setattr(batch, "run_jobs", run_jobs)
    monkeypatch.chdir(tmp_path)
    return upload


@pytest.mark.parametrize("saved", SAVED.values(), ids=SAVED)
def test_canvas_gets_a_last_column(upload, saved):
    cells = ["Goldfish 00", "", "3.00", "2.00", "0.00", "2.00", "", ""]
    lines = (f"{line},{cell}\n" for line, cell in zip(CANVAS.splitlines(), cells, strict=True))
    assert upload("Canvas", saved(CANVAS)) == saved("".join(lines))


def test_a_canvas_assignment_is_scaled_to_and_an_excuse_is_kept(upload, tmp_path, capsys):
    filled = CANVAS.replace("wli1,A,", "wli1,A,6.67").replace("4.00,", "0.00,")
    assert upload("Canvas", CANVAS, "--column", "lab 1", "--replace") == filled.encode()
    assert "Replaced 1 mark" in capsys.readouterr().out
    assert [row["review"] for row in Reports(tmp_path / "out", "").rows.values()] == [
        "late",
        "",
        "not uploaded: the gradebook has EX",
        "roedi_14_903_a.ipynb: It is damaged or cut short: its JSON breaks at line 1",
    ]


def test_a_mark_that_the_machine_may_have_lowered_is_not_uploaded(upload, tmp_path):
    write_files(tmp_path, {"in/liwei_12_904_b.ipynb": notebook("# killed", RIGHT)})
    assert b"wli2,A,4.00," in upload("Canvas", CANVAS, "--column", "Lab 1", "--replace")
    assert "not uploaded" in Reports(tmp_path / "out", "").review("Li, Wei (12)")


def test_a_mark_given_by_hand_is_kept_and_counted(upload, capsys):
    for _ in range(2):  # having passed through one upload does not make it this folder's
        assert b"wli2,A,4.00," in upload("Canvas", CANVAS, "--column", "Lab 1")
        assert "Kept 1 mark that the export had" in capsys.readouterr().out


def test_a_regrade_replaces_its_own_marks_and_flags_nobody_for_it(upload, tmp_path):
    # Canvas numbers a new column, and a spreadsheet drops the zeros.
    sent = upload("Canvas", CANVAS).replace(b"Goldfish 00", b"Goldfish 00 (77)")
    sent = sent.replace(b"40.00,0.00", b"40.00,0")
    for points, mark in ((1, "1.00"), (3, "3.00")):  # the first of these is never sent
        write_files(tmp_path, {"out/adjustments.csv": f"{HEADER}12,,{points},,"})
        assert f"40.00,{mark}".encode() in upload("Canvas", sent)
    assert Reports(tmp_path / "out", "").review("Li, Wei (12)") == ""


def test_a_mark_that_only_agreed_with_the_graders_stays_the_instructors(upload, tmp_path):
    export = CANVAS.replace("4.00,", "0.00,")
    upload("Canvas", export, "--column", "Lab 1")
    write_files(tmp_path, {"out/adjustments.csv": f"{HEADER}12,,3,,"})
    assert b"wli2,A,0.00," in upload("Canvas", export)


def test_only_a_decision_makes_a_mark_where_there_was_none(upload, tmp_path):
    write_files(tmp_path, {"in/liwei_12_904_b.ipynb": notebook("# killed", RIGHT)})
    export = CANVAS.replace("4.00,", ",")
    write_files(tmp_path, {"out/adjustments.csv": f"{HEADER}12,,,-1,Late\ndroe,,,-1,Late"})
    filled = upload("Canvas", export, "--column", "Lab 1")
    assert b"wli2,A,," in filled and b"droe,A,," in filled
    write_files(tmp_path, {"out/adjustments.csv": f"{HEADER}12,first_message,1,,\ndroe,,11,,"})
    upload("Canvas", export, status=2)  # 11 is a number here, though it is an id too
    write_files(tmp_path, {"out/adjustments.csv": f"{HEADER}12,first_message,1,,\ndroe,,wli1,,"})
    filled = upload("Canvas", export)
    assert b"wli2,A,10.00," in filled and b"droe,A,6.67," in filled


def test_an_upload_can_be_the_next_roster(upload):
    first = upload("Canvas", CANVAS)
    assert upload("Canvas", first) == first


def test_a_column_with_no_points_is_refused(upload, capsys):
    upload("Canvas", CANVAS, "--column", "Current Score", status=2)
    assert "no mark can be scaled" in capsys.readouterr().err


def with_grades(text):
    return text.replace(",,100", ",66.67,100", 1).replace(",,100", ",0.00,100", 1)


@pytest.mark.parametrize("saved", SAVED.values(), ids=SAVED)
def test_moodle_gets_its_grades_scaled(upload, tmp_path, saved):
    assert upload("Moodle", saved(MOODLE)) == saved(with_grades(MOODLE))
    assert Reports(tmp_path / "out", "").review("Wei Li (7300)") == "late"


def test_a_worksheet_in_another_language_is_known_by_its_shape(upload):
    rows = MOODLE.partition("\n")[2].replace("Participant ", "Teilnehmer/in")
    german = f"ID,Name,Status,Bewertung,Bestwertung,Änderbar,Kommentar\n{rows}"
    assert upload("Moodle", german).decode() == with_grades(german).replace(
        ",,100", ",66.67,100", 1
    )
