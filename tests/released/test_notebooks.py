"""A learner's notebooks are never regenerated, so a release's own must run on today's code."""

import json
import shutil

import pytest

from goldfish.support.paths import NOTEBOOKS, ROOT
from tests.grading.classes import grade
from tests.nbval_run import nbval

MENDED_SINCE = {"work": set(), "solved": {"answer-forget"}}


def code_of(path):
    cells = json.loads(path.read_bytes())["cells"] if path.exists() else []
    return ["".join(cell["source"]) for cell in cells if cell["cell_type"] == "code"]


def test_solved_notebooks_pass_strictly(release):
    """One whose code is still today's is left out: `./run test` runs that, as strictly."""
    first, *others = sorted((release / "solved").glob("*.ipynb"))
    changed = [p for p in others if code_of(p) != code_of(NOTEBOOKS / "solutions" / p.name)]
    strictly = {"GOLDFISH_STRICT": "1", "GOLDFISH_REQUIRE_RECORDINGS": "1"}
    done = nbval("--nbval-lax", first, *changed, PYTHONPATH=str(ROOT), **strictly)
    assert done.returncode == 0, done.stdout[-5000:]


def test_notebooks_run_and_are_recognised_and_graded(release, pinned, tmp_path):
    shutil.copytree(release / "work", tmp_path / "class" / "untouched")
    (tmp_path / "class" / "finished").mkdir()
    for number, path in enumerate((release / "solved").glob("*.ipynb")):
        shutil.copy(path, tmp_path / "class" / "finished" / f"Untitled{number}.ipynb")
    reports = grade(tmp_path / "class", tmp_path / "out", "--timeout", 120)
    assert reports.passed("finished") == pinned["exercises"].keys()
    assert reports.passed("untouched") == set()
    feedback = reports.feedback("untouched")
    assert "What happened when your notebooks ran" not in feedback
    unseen = [
        n for n in pinned["exercises"] if f"○ {n}<" not in feedback and f"✗ {n}<" not in feedback
    ]
    assert unseen == []
    released_columns = (release / "graded" / "grades.csv").read_text("utf-8-sig").split()[0]
    columns = [name for name in reports.rows["finished"] if name in released_columns.split(",")]
    assert ",".join(columns) == released_columns


@pytest.mark.parametrize(("then", "now"), [("work", ""), ("solved", "solutions")])
def test_starters_and_solutions_are_as_they_were(second_release, then, now):
    def answers(folder):
        cells = [c for p in folder.glob("*.ipynb") for c in json.loads(p.read_bytes())["cells"]]
        return {c["id"]: "".join(c["source"]) for c in cells if c["id"].startswith("answer-")}

    before, today = answers(second_release / then), answers(NOTEBOOKS / now)
    assert len(before) == 51
    assert {name for name in before if before[name] != today[name]} == MENDED_SINCE[then]
