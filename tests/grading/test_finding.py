"""Whose each file is, and which of them count."""

import json

import pytest

from checker.exercises import exercises_by_lesson
from classroom.grading import archives, notebook_file
from classroom.grading.identity import find_submissions
from classroom.grading.layout import Layout
from classroom.grading.notebook_file import Cell, Notebook, read_notebook
from classroom.grading.recognise import exercises_in
from classroom.grading.syllabus import syllabus_for
from goldfish import GoldfishError
from goldfish.support.paths import NOTEBOOKS
from tests.grading.classes import CHECK, RIGHT, notebook, write_files, zipped
from tests.lessons import LESSONS

SYLLABUS = syllabus_for(list(LESSONS))
WORK = notebook(RIGHT)
SOLVED = (NOTEBOOKS / "solutions" / "00_start_here.ipynb").read_bytes()
SOLUTIONS_LLM = (NOTEBOOKS / "solutions" / "llm.py").read_bytes()


@pytest.fixture
def find(tmp_path):
    def find(source):
        (tmp_path / "scratch").mkdir()
        found = find_submissions(source, Layout(tmp_path / "out", tmp_path / "scratch", SYLLABUS))
        find.flagged = {each.learner for each in found if each.review}
        return {each.learner: [file.label for file in each.notebooks] for each in found}

    return find


@pytest.mark.parametrize(
    ("file", "learner"),
    [
        ("lovelaceada_1234_567890_03_a_turn_function.ipynb", "lovelaceada"),
        ("lovelaceada_LATE_1234_567891_03_a_turn_function-1.ipynb", "lovelaceada"),
        ("Ada Lovelace_4321_assignsubmission_file_work.ipynb", "Ada Lovelace"),
        ("Week_1_alove1_attempt_2026-10-05-23-59-01_work.ipynb", "alove1"),
        ("123-456 - Ada King-Noel - Oct 5, 2026 1159 PM - work.ipynb", "Ada King-Noel"),
        ("ada_03_a_turn_function (1).ipynb", "ada"),
        ("03_a_turn_function - ada_king.ipynb.json", "ada_king"),
        ("Zoe\u0308.IPYNB", "Zoë"),
        ("slate.ipynb", "slate"),
        ("03_a_turn_function-Copy1.ipynb", "in"),
        ("ADA_03_A_TURN_FUNCTION.IPYNB", "ADA"),
        ("bob_lesson1.ipynb", "bob"),
        ("7.IPYNB", "7"),
        ("ada.ipynb (1)", "ada"),
        ("Bo Chen - Copy of 01_two_calls.ipynb", "Bo Chen"),
        ("LATE_anon_aB3x9_567890_work.ipynb", "anon_aB3x9"),
        ("de_la_cruzana_12_567890_work.ipynb", "de_la_cruzana"),
        ("Lab 2_alan_t_attempt_2026-10-05-23-59-01.txt", "alan_t"),
        ("lovelaceada_1234_text.html", "lovelaceada"),
    ],
)
def test_a_flat_file_is_named_after_its_learner(find, tmp_path, file, learner):
    assert list(find(write_files(tmp_path / "in", {file: WORK}))) == [learner]


TRY = "_attempt_2026-10-05-23-59-01_a"


@pytest.mark.parametrize(
    ("files", "sure", "flagged"),
    [
        ([f"Lab 2_alan_t{TRY}", f"Lab 2_ben_t{TRY}"], ["alan_t", "ben_t"], []),
        ([f"My_lab_1_ada{TRY}", f"My_lab_1_bo{TRY}"], ["ada", "bo"], []),
        ([f"Lab 1_ada{TRY}", f"Lab 2_ada{TRY}", f"Lab 2_bo{TRY}"], ["ada", "bo"], []),
        (["anon_12_100_a", "anon_13_101_a", "anon_13_102_b"], ["anon_12", "anon_13"], []),
        (["kingada_12_100_a", "lovelaceada_12_101_b"], [], ["kingada"]),
        (["ada_2026_1005_a", "bo_2026_1006_a"], ["ada_2026_1005_a", "bo_2026_1006_a"], []),
        (["bob_lesson1", "Bob_lesson2", "lab 2 - cy"], ["Bob", "cy"], []),
        (["work (1)", "work (2)"], [], ["work (1)", "work (2)"]),
        (["ada", "ada (1)"], [], ["ada", "ada (1)"]),
        (["01_two_calls", "01_two_calls (1)"], [], ["01_two_calls", "01_two_calls (1)"]),
        (["01_two_calls", "09_trim", "ada"], ["ada"], ["01_two_calls", "09_trim"]),
        (["ada_late", "ada_lesson2"], [], ["ada"]),
        (["bob_lesson1/a", "bob_lesson2/a"], [], ["bob_lesson1", "bob_lesson2"]),
        # One level too high.
        (["submissions/ada/a", "submissions/bo/a"], ["ada", "bo"], []),
        (["x/y/ada_1_100_a", "x/y/bo_2_101_a"], ["ada", "bo"], []),
        (["section A/ada", "section B/bo/a", "section B/cy/a"], ["ada", "bo", "cy"], []),
        (["week1/ada/a", "week2/ada/a"], [], ["ada (week1)", "ada (week2)"]),
        (["cs50/ada/a", "cs50/bo/a"], [], ["ada", "bo"]),
        (["cs50/ada", "cs50/bo", "cs50/cy"], [], ["ada", "bo", "cy"]),
        (["cs50/ada", "cs50/bo"], [], ["cs50"]),
        (["mon/ada", "mon/bo", "tue/cy", "tue/di"], [], ["mon", "tue"]),
        (["cs50/1/a", "cs50/2/a"], [], ["1", "2"]),
        (["x/submission_71/a", "x/submission_72/a"], [], ["submission_71", "submission_72"]),
        (["V00123456/memory", "V00123457/mine"], ["V00123456", "V00123457"], []),
        (["20231001_00_start_here", "20231001_01_two_calls"], ["20231001"], []),
        # One learner's own folders.
        (["ada/old/a", "ada/new/a", "ada/lesson 1/a", "ada/02/b"], ["ada"], []),
        (["ada/tools/a", "ada/cost/b", "bo/tools/a", "bo/cost/b"], ["ada", "bo"], []),
        (["fall/ada/a", "fall/bo/a", "may/ada/a", "may/bo/a"], [], ["fall", "may"]),
        (["ada/tools/a", "ada/cost/a", "bo/a", "cy/a"], ["bo", "cy"], ["ada"]),
    ],
)
def test_people_stay_apart_and_a_guess_is_flagged(find, tmp_path, files, sure, flagged):
    work = notebook(RIGHT, CHECK)
    found = find(write_files(tmp_path / "in", {f"{name}.ipynb": work for name in files}))
    assert (found.keys() - find.flagged, find.flagged) == (set(sure), set(flagged))
    assert sum(map(len, found.values())) == len(files)


def test_the_download_may_lie_in_the_folder_named(find, tmp_path):
    write_files(tmp_path / "in", {"roster.csv": "name"})
    zipped(
        tmp_path / "in" / "x.zip",
        {"ada_1_100_a.ipynb": WORK, "bo_2_101_a.pdf": "", "cy_3_102_a.ipynb": ""},
    )
    assert list(find(tmp_path / "in")) == ["ada", "bo", "cy"]


def test_late_files_join_their_learner_and_namesakes_stay_apart(find, tmp_path):
    names = ["liwei_1_100_a.ipynb", "liwei_LATE_1_101_a.ipynb", "liwei_2_102_a.ipynb"]
    found = find(write_files(tmp_path / "in", dict.fromkeys(names, WORK)))
    assert {name: len(files) for name, files in found.items()} == {"liwei (1)": 2, "liwei (2)": 1}


def test_leftovers_and_the_courses_solutions_do_not_count(find, tmp_path):
    ignored = {
        ".ipynb_checkpoints/a-checkpoint.ipynb": WORK,
        "._a.ipynb": WORK,
        "backups/a.2026-10-05-120000.ipynb": WORK,
        "venv/lib/site-packages/goldfish/a.ipynb": WORK,
        "work/Solutions copy/renamed.ipynb": SOLVED,
        "notebooks/solutions/of_an_older_version.ipynb": WORK,
        "notebooks/solutions/llm.py": SOLUTIONS_LLM,
        "peek/00_start_here.ipynb": SOLVED,
        "peek/llm.py": SOLUTIONS_LLM,
        "checker/__init__.py": "",
    }
    counted = {"a.ipynb": SOLVED, "solutions/mine.ipynb": WORK, "work/a.new.ipynb": WORK}
    write_files(tmp_path / "in" / "ada", ignored | counted)
    assert find(tmp_path / "in") == {"ada": list(counted)}


@pytest.mark.parametrize("wrapper", ["", "week 1/"])
def test_a_zip_reads_as_its_folder(find, tmp_path, wrapper):
    own = zipped(tmp_path / "own.zip", {"work/a.ipynb": WORK}).read_bytes()
    files = {"Zoë/a.ipynb": WORK, "bo\\a.ipynb": WORK, "cy_1_100_all.zip": own, "di/a.pdf": ""}
    files = {wrapper + name: data for name, data in files.items()} | {"__MACOSX/._a.ipynb": ""}
    assert find(zipped(tmp_path / "class.zip", files)) == {
        "Zoë": ["a.ipynb"],
        "bo": ["a.ipynb"],
        "cy": ["cy_1_100_all.zip/work/a.ipynb"],
        "di": [],
    }


@pytest.mark.parametrize("file", ["work.ipynb", "00_start_here.ipynb"])
def test_a_zip_of_one_learner_keeps_their_name(find, tmp_path, file):
    assert find(zipped(tmp_path / "class.zip", {f"ada/{file}": WORK})) == {"ada": [file]}


def test_a_name_too_long_for_the_disk_keeps_its_owner(find, tmp_path):
    found = find(zipped(tmp_path / "class.zip", {f"ada_1_100_{'長' * 99}.ipynb": WORK}))
    assert len(found["ada"]) == 1


def test_a_zip_writes_only_inside_its_folder(tmp_path):
    names = [
        "../up.ipynb",
        "a/../../up.ipynb",
        "..\\up.ipynb",
        f"{tmp_path}/up.ipynb",
        "C:/a.ipynb",
    ]
    archive = zipped(tmp_path / "a.zip", dict.fromkeys(names, WORK))
    archives.unpack(archive, tmp_path / "inside", 10_000)
    assert {path.name for path in tmp_path.iterdir()} == {"a.zip", "inside"}


def test_a_zip_past_its_limit_is_refused_before_it_is_unpacked(tmp_path):
    archive = zipped(tmp_path / "a.zip", {"a.ipynb": " " * 2**21})
    with pytest.raises(GoldfishError, match="over 1 MB"):
        archives.unpack(archive, tmp_path / "inside", 2**20)
    assert not (tmp_path / "inside").exists()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_notebook_reads_however_it_was_saved(tmp_path, encoding):
    cells = [{"cell_type": "code", "source": ["x = 'é'\r\n", "y = 1"]}]
    text = json.dumps({"cells": cells}, ensure_ascii=False, indent=1).replace("\n", "\r\n")
    write_files(tmp_path, {"a.ipynb": text.encode(encoding)})
    assert read_notebook(tmp_path / "a.ipynb").code == ["x = 'é'\ny = 1"]


@pytest.mark.parametrize(
    ("contents", "cause"),
    [
        ("", "empty"),
        ("{\n<<<<<<< HEAD\n", "merge conflict"),
        ("<!doctype html>", "web page"),
        ('{"cells": [{"source": [1]}]}', "not a notebook"),
        ("[" * 200_000, "not a notebook"),
        (" " * (2**20 + 1), "over 1 MB"),
    ],
    ids=lambda value: value[:20],
)
def test_an_unreadable_notebook_gets_its_cause(tmp_path, monkeypatch, contents, cause):
    monkeypatch.setattr(notebook_file, "LARGEST_NOTEBOOK", 2**20)
    with pytest.raises(GoldfishError, match=cause):
        read_notebook(write_files(tmp_path, {"a.ipynb": contents}) / "a.ipynb")


@pytest.mark.parametrize("lesson", LESSONS, ids=lambda lesson: lesson.number)
def test_a_lesson_is_known_with_no_name_ids_metadata_or_checks(lesson):
    cells = read_notebook(NOTEBOOKS / lesson.notebook).cells
    left = [Cell(c.is_code, c.source, "") for c in cells if not c.id.startswith("check-")]
    own = [exercise.name for exercise in exercises_by_lesson()[lesson.number]]
    assert exercises_in(Notebook(left, "", ""), "x.ipynb", SYLLABUS) == (own, [])
