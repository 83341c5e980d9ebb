"""What is run and what is reused. A stand-in takes the place of the notebooks' processes."""

import pytest

from checker import Result
from classroom import cli
from classroom.grading import batch, job
from classroom.grading.outcome import Incident, Outcome
from goldfish.support.paths import NOTEBOOKS
from tests.grading.classes import RIGHT, WRONG, Reports, notebook, write_files


@pytest.fixture
def grade(tmp_path, monkeypatch):
    """Returns the jobs that were run."""
    files = {"ada/a.ipynb": notebook(RIGHT), "bo/a.ipynb": notebook(WRONG)}
    write_files(tmp_path / "in", files | {"cy/same.ipynb": notebook(RIGHT)})

    def grade(*flags, out="out", stop_after=None):
        ran = []

        def run_jobs(jobs, *_):
            for key, each in jobs:
                if len(ran) == stop_after:
                    raise KeyboardInterrupt
                ran.append(each)
                status = "passed" if RIGHT in each.cells else "failed"
                incidents = [Incident("was killed", "It was killed.")] * ("# killed" in each.cells)
                name = "overlap" if "15" in each.cells else "last_text"
                yield key, Outcome({name: Result(name, status)}, set(), incidents)

        monkeypatch.setattr(batch, "run_jobs", run_jobs)
        status = cli.main(["grade", str(tmp_path / "in"), "--out", str(tmp_path / out), *flags])
        assert status == (0 if stop_after is None else cli.EXIT_INTERRUPTED)
        return ran

    return grade


def scores(out):
    return {learner: row["score"] for learner, row in Reports(out, "").rows.items()}


def test_only_what_has_changed_is_run(grade, tmp_path):
    assert len(grade()) == 2
    assert grade() == []
    assert scores(tmp_path / "out") == {"ada": "1", "bo": "0", "cy": "1"}
    write_files(tmp_path / "in", {"bo/a.ipynb": notebook("# mended", RIGHT), "cy/mine.py": "x = 1"})
    assert [list(each.companions) for each in grade()] == [[], ["mine.py"]]
    assert scores(tmp_path / "out")["bo"] == "1"


def test_what_the_machine_may_have_spoilt_is_flagged_and_never_kept(grade, tmp_path):
    write_files(tmp_path / "in", {"bo/a.ipynb": notebook("# killed", WRONG)})
    assert (len(grade()), len(grade())) == (2, 1)
    assert "It was killed" in Reports(tmp_path / "out", "").review("bo")


def test_points_weigh_the_score_and_run_nothing_again(grade, tmp_path):
    grade()
    assert grade("--lessons", "00", "--points", "last_text=2.5,0=3", "--points", "turn=9") == []
    row = Reports(tmp_path / "out", "").rows["ada"]
    assert list(row.values()) == ["ada", "2.5", "5.5", "0", "2.5", ""]


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["--points", "trun=2"], "no lesson's number and no exercise"),
        (["--points", "turn=-1"], "cannot use 'turn=-1'"),
        (["--points", "00=0", "--lessons", "00"], "worth no points"),
        (["--column", "Lab"], "needs Canvas's"),
    ],
)
def test_a_bad_flag_gets_its_cause(tmp_path, capsys, flags, cause):
    assert cli.main(["grade", str(tmp_path), "--out", str(tmp_path / "out"), *flags]) == 2
    assert cause in capsys.readouterr().err


def test_an_interrupted_run_resumes(grade, tmp_path):
    assert len(grade(stop_after=1)) == 1
    assert [each.cells for each in grade()] == [[WRONG]]
    assert scores(tmp_path / "out") == {"ada": "1", "bo": "0", "cy": "1"}


@pytest.mark.parametrize("flags", [("--timeout", "5"), ("--memory", "999")])
def test_other_limits_run_everything_again(grade, flags):
    grade()
    assert len(grade(*flags)) == 2


def test_a_changed_checker_runs_everything_again(grade, tmp_path, monkeypatch):
    monkeypatch.setattr(job.checker, "__file__", str(tmp_path / "checker" / "__init__.py"))
    monkeypatch.setattr(job, "_course_fingerprint", job._course_fingerprint.__wrapped__)
    for version in ("1", "2"):
        write_files(tmp_path, {"checker/engine.py": version})
        assert len(grade()) == 2


@pytest.mark.parametrize("damage", ["", "[]", '{"version": 9}', '{"version": 3, "outcome": [1]}'])
def test_a_damaged_result_is_made_again(grade, tmp_path, damage):
    grade()
    next((tmp_path / "out" / ".cache").iterdir()).write_text(damage, "utf-8")
    assert len(grade()) == 1


def test_lessons_narrow_the_columns_and_the_work(grade, tmp_path):
    lesson = (NOTEBOOKS / "02_keeping_the_conversation.ipynb").read_bytes()
    write_files(tmp_path / "in", {"ada/b.ipynb": lesson})
    assert len(grade("--lessons", "02")) == 1
    row = Reports(tmp_path / "out", "").rows["ada"]
    assert "two_calls" in row and "last_text" not in row
    assert (row["score"], int(row["max_score"])) == ("0", len(row) - 4)


def test_a_lesson_counts_if_it_is_named_or_half_the_class_tried_it(grade, tmp_path, capsys):
    def columns(out, *flags):
        grade(*flags, out=out)
        return list(Reports(tmp_path / out, "").rows["ada"])[3:-1]

    later = notebook("15", RIGHT, goldfish={"lesson": "15"})
    write_files(tmp_path / "in", {"ada/b.ipynb": later})
    assert columns("one") == ["first_message", "last_text"]
    printed = capsys.readouterr().out
    assert "Counted:  --lessons 00\n" in printed and "Under half of the class tried 15" in printed
    assert "overlap" in columns("named", "--lessons", "00,15")
    assert "overlap" in columns("weighed", "--points", "overlap=1")
    write_files(tmp_path / "in", {"bo/b.ipynb": later})
    assert "overlap" in columns("two")


def test_no_file_is_left_out_in_silence(grade, tmp_path, capsys):
    files = ["di", "ada/01_two_calls.pdf", "bo/rest.7z", f"cy/{'in/' * 9}a.ipynb"]
    write_files(tmp_path / "in", dict.fromkeys(files, notebook(RIGHT)))
    grade("--lessons", "00-01")
    reports = Reports(tmp_path / "out", "")
    assert "anybody's work: di" in capsys.readouterr().out
    assert "01_two_calls.pdf is no notebook" in reports.review("ada")
    assert "rest.7z is no notebook" in reports.review("bo")
    assert "folders deep" in reports.review("cy")


def test_an_instructors_lesson_is_not_judged_by_goldfishs_checks(grade, tmp_path):
    write_files(tmp_path / "in", {"bo/a.ipynb": notebook(WRONG, goldfish={"lesson": "03_chat"})})
    assert len(grade()) == 1
    assert "'03_chat', which needs --course" in Reports(tmp_path / "out", "").review("bo")


def test_the_output_may_lie_among_the_submissions(grade, tmp_path):
    for out in ("in/marks/week1", "in/marks/week1", "in/marks/week2"):
        grade(out=out)
        assert set(scores(tmp_path / out)) == {"ada", "bo", "cy"}


def test_only_the_graders_own_old_pages_are_removed(grade, tmp_path):
    grade()
    write_files(tmp_path, {"out/feedback/notes.html": "mine"})
    (tmp_path / "in" / "bo").rename(tmp_path / "in" / "ada!")
    grade()
    pages = {path.stem for path in (tmp_path / "out" / "feedback").iterdir()}
    assert pages == {"ada", "ada-2", "cy", "notes"}


@pytest.mark.parametrize(
    ("source", "out", "cause"),
    [
        ("nowhere", "out", "not a folder or a zip"),
        ("empty", "out", "holds no submissions"),
        ("in", "in", "where the submissions are"),
        ("in", "file.zip", "a folder you can write to"),
        ("file.zip", "out", "damaged, or not a zip"),
    ],
)
def test_a_bad_path_gets_its_cause(tmp_path, capsys, source, out, cause):
    write_files(tmp_path, {"in/ada/a.txt": "", "empty/notes.txt": "", "file.zip": "text"})
    assert cli.main(["grade", str(tmp_path / source), "--out", str(tmp_path / out)]) == 2
    assert cause in capsys.readouterr().err
