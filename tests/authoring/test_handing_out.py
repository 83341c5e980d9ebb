import io
import zipfile

import pytest

from checker import CheckFailed, check
from checker.course_map import course_map
from classroom import cli
from goldfish import GoldfishError
from goldfish.support import paths
from tests.authoring.conftest import SECRETS


def template(course, folder, *flags):
    return cli.main(["template", str(folder), "--course", str(course), *flags])


def edit(path, old, new):
    text = path.read_text("utf-8")
    assert old in text
    path.write_text(text.replace(old, new), "utf-8")


def contents(folder):
    """Of every file, and of every file in a wheel."""
    for path in filter(lambda path: path.is_file(), folder.rglob("*")):
        yield path.read_bytes()
        if path.suffix == ".whl":
            with zipfile.ZipFile(io.BytesIO(path.read_bytes())) as wheel:
                yield from map(wheel.read, wheel.namelist())


def test_nothing_private_is_in_the_template_or_its_wheel(course, tmp_path):
    assert template(course, tmp_path / "week") == 0
    kept = b"".join(contents(course / "solutions"))
    handed_out = b"".join(contents(tmp_path / "week"))
    for secret in [*SECRETS, "max(map(len, replies), default=0)", "the longest reply at index"]:
        assert secret.encode() in kept and secret.encode() not in handed_out
    assert b"def middle(values):" in handed_out and b"It counts the replies." in handed_out
    assert b"def find_exercise(" in handed_out  # so the wheel was searched
    assert (tmp_path / "week" / "files" / "rain.txt").read_text() == "3 4 5"
    assert (tmp_path / "week" / "requirements.txt").read_text().endswith(".whl\ntqdm\n")
    assert "`longest_reply`, `middle`" in (tmp_path / "week" / "README.md").read_text("utf-8")


def test_a_private_solution_that_is_also_elsewhere_is_pointed_out(course, tmp_path, capsys):
    assert template(course, tmp_path / "before") == 0
    assert "also in" not in capsys.readouterr().out
    (course / "files" / "old.py").write_text((course / "source" / "01_questions.py").read_text())
    assert template(course, tmp_path / "after") == 0
    assert "longest_reply is also in files/old.py" in capsys.readouterr().out


def test_a_learner_is_told_that_it_is_marked_later(course, tmp_path, monkeypatch):
    assert template(course, tmp_path / "week", "--lessons", "02") == 0
    monkeypatch.chdir(tmp_path / "week")
    monkeypatch.delenv("GOLDFISH_PROGRESS")
    assert check("total", 11).code == "wrong-total" and check("total", 12)
    assert check("count_questions", len).code == "no-such-exercise"
    assert check("middle", lambda: 1).code == "wrong-parameters"
    assert course_map().text.startswith("1 of 1 exercises passed")
    assert "◇ middle" in course_map().text and "finished" not in course_map().text

    monkeypatch.setenv("GOLDFISH_STRICT", "1")
    right = check("middle", lambda values: sorted(values)[len(values) // 2])
    wrong = check("middle", lambda values: values[0])
    assert right.message == wrong.message and "marked after you hand in" in right.message
    assert not right
    with pytest.raises(CheckFailed, match="Not attempted"):
        check("middle", ...)
    assert "no hints" in check.hint("middle").message


def test_a_private_solution_is_not_shown_even_where_it_is_known(course, monkeypatch):
    monkeypatch.chdir(course / "solutions")
    assert "sorted" not in check.solution("middle").message
    assert "sum(" in check.solution("count_questions").message


def test_what_has_not_been_built_is_not_handed_out(course, tmp_path, capsys):
    edit(course / "source" / "02_weather.py", 'variable="total"', 'variable="total", private=True')
    edit(course / "01_questions.ipynb", '"    ..."', '"    return 7"')
    for lesson in ("01", "02"):
        assert template(course, tmp_path / "week", "--lessons", lesson) == 2
        assert "build" in capsys.readouterr().err
    assert not (tmp_path / "week").exists()


def test_it_is_not_written_among_the_solutions_or_over_an_earlier_one(course, tmp_path, capsys):
    assert template(course, course) == template(course, tmp_path) == 2
    assert capsys.readouterr().err.count("holds your sources") == 2
    assert template(course, tmp_path / "week") == template(course, tmp_path / "week") == 0
    assert template(course, tmp_path / "week", "--lessons", "01") == 2
    assert "earlier template" in capsys.readouterr().err


def test_a_learners_copy_makes_no_template(course, tmp_path, monkeypatch, capsys):
    assert template(course, tmp_path / "week") == 0
    monkeypatch.setattr(paths, "NOTEBOOKS", tmp_path / "week")  # as its wheel installs it
    assert cli.main(["template", str(tmp_path / "again")]) == 2
    assert "--course" in capsys.readouterr().err


def test_lab_puts_no_other_lessons_in_the_folder(course):
    before = sorted(course.iterdir())
    assert cli.main(["lab", str(course), "--copy-only"]) == 0
    assert sorted(course.iterdir()) == before


@pytest.mark.parametrize(("text", "said"), [("[", "no list"), ('{"version": 3}', "newer")])
def test_a_course_file_that_cannot_be_read_is_named(tmp_path, text, said):
    (tmp_path / "goldfish.json").write_text(text)
    with pytest.raises(GoldfishError, match=f"goldfish.json .*{said}"):
        course_map(tmp_path)
