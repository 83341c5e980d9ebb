import json
import re
import zipfile

from checker.course_map import course_map
from classroom import cli
from goldfish import __version__
from goldfish.support.paths import NOTEBOOKS
from tests.grading.classes import write_files

LESSONS = ["01_two_calls.ipynb", "02_keeping_the_conversation.ipynb"]


def template(folder):
    return cli.main(["template", str(folder), "--lessons", "01-02"])


def test_it_holds_the_chosen_lessons_unsolved_and_the_pinned_course(tmp_path):
    assert template(tmp_path) == 0
    notebooks = {path.name: path.read_bytes() for path in tmp_path.rglob("*.ipynb")}
    assert sorted(notebooks) == LESSONS
    for name, data in notebooks.items():
        cells, original = json.loads(data)["cells"], json.loads((NOTEBOOKS / name).read_bytes())
        assert cells[:-1] == original["cells"][:-1]
        assert {name, *re.findall(r"\w+\.ipynb", data.decode())} == set(LESSONS)
    shown = course_map(tmp_path)
    assert sorted(set(re.findall(r"\w+\.ipynb", shown.html))) == LESSONS
    assert "can_see" in shown.text and "first_message" not in shown.text
    pin = (tmp_path / "requirements.txt").read_text("utf-8").splitlines()[-1]
    assert pin.startswith(f"./course/goldfish_course-{__version__}+")
    with zipfile.ZipFile(tmp_path / pin) as wheel:
        below = {name.split("/")[3] for name in wheel.namelist() if "/notebooks/" in name}
        assert below == {*LESSONS, "goldfish.json", "llm.py", "judges"}
        assert "classroom/grading/templates/class.html" in wheel.namelist()
    for name in ("README.md", ".github/workflows/check.yml"):
        assert " ".join(LESSONS) in (tmp_path / name).read_text("utf-8")


def test_it_overwrites_nothing_and_says_what_it_kept(tmp_path, capsys):
    mine = {"README.md": "mine", LESSONS[0]: "my answers"}
    assert template(write_files(tmp_path, mine)) == template(tmp_path) == 0
    assert {name: (tmp_path / name).read_text("utf-8") for name in mine} == mine
    assert capsys.readouterr().out.count(f"kept: {LESSONS[0]}, README.md.") == 2


def test_a_file_is_no_place_for_it(tmp_path, capsys):
    assert template(write_files(tmp_path, {"file": ""}) / "file") == 2
    assert "a folder that you can write to" in capsys.readouterr().err
