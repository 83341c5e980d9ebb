"""Which of a learner's files go with a notebook, and where."""

from pathlib import PurePosixPath

import pytest

from classroom.grading import companions
from classroom.grading.names import as_uploaded
from classroom.grading.submissions import HandedIn
from tests.grading.classes import write_files


def laid_out(tmp_path, names, code, *, is_flat):
    write_files(tmp_path, {name: name for name in ["a.ipynb", *names]})
    files = [
        HandedIn(
            name, tmp_path / name, PurePosixPath(as_uploaded(name)), None if is_flat else tmp_path
        )
        for name in ["a.ipynb", *names]
    ]
    chosen = companions.companions_of(files[0], files, code)
    return {place: each.path.read_text() for place, each in chosen.items()}


@pytest.mark.parametrize(
    ("uploads", "code", "place"),
    [
        (["ada_LATE_12_901_my_2026_1005_x.py"], "", "my_2026_1005_x.py"),
        (["Ada King_7_assignsubmission_file_x.py"], "", "x.py"),
        (["Lab 2_ada_attempt_2026-10-05-23-59-01_x.py"], "", "x.py"),
        (["123-456 - Ada King - Oct 5, 2026 1159 PM - x.py"], "", "x.py"),
        (["ada_12_901_x.txt", "ada_12_902_x-1.txt"], "open('x.txt')", "x.txt"),
        (["20231001_x.txt"], "Path('data') / 'X.txt'", "data/X.txt"),
        (["x.txt"], "os.path.join('data', 'x.txt')", "data/x.txt"),
        (["x-1.txt", "old_x.txt", "x.txt"], "['x-1.txt', 'old_x.txt', 'x.txt']", "x.txt"),
    ],
)
def test_the_last_upload_is_where_the_code_looks_for_it(tmp_path, uploads, code, place):
    assert laid_out(tmp_path, uploads, code, is_flat=True)[place] == uploads[-1]


def test_no_file_leaves_the_folder_or_poses_as_the_course(tmp_path):
    names = ["x.txt", "llm.py", "checker/core.py", "goldfish.json"]
    code = r"open('../x.txt'), open('/tmp/x.txt'), open('C:\\x.txt'), open('..\\x.txt')"
    assert list(laid_out(tmp_path, names, code, is_flat=False)) == ["x.txt"]


def test_past_the_limits_the_files_that_the_code_names_come_first(tmp_path, monkeypatch):
    monkeypatch.setattr(companions, "MOST_COMPANIONS", 2)
    monkeypatch.setattr(companions, "LARGEST_COMPANION", 12)
    names = ["a_long_one.txt", "one.txt", "two.txt", "z/used.txt"]
    assert list(laid_out(tmp_path, names, "used", is_flat=False)) == ["z/used.txt", "one.txt"]
