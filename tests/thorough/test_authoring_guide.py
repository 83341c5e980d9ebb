"""Follows docs/authoring.md, with its own commands and code."""

import re
import shlex

import nbformat

from classroom import cli
from goldfish.support.paths import NOTEBOOKS, ROOT
from tests.lessons import LESSONS
from tests.nbval_run import nbval


def test_the_guides_lesson_builds_and_passes_plain_nbval(tmp_path, monkeypatch):
    guide = (ROOT / "docs" / "authoring.md").read_text("utf-8")
    commands = [
        shlex.split(line, comments=True) for line in re.findall("(?m)^goldfish (.*)", guide)
    ]
    new, build, _lab, template, *_grading = commands
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("GOLDFISH_PROGRESS")
    monkeypatch.delenv("GOLDFISH_REQUIRE_RECORDINGS")
    assert cli.main(new) == 0
    with open("mycourse/source/01_counting_words.py", "a", encoding="utf-8") as source:
        source.writelines(re.findall(r"```python(\n.*?)```", guide, re.S))
        source.write("\n# %%\nfrom llm import connect\n\nprint(connect().send(messages).text)\n")
    assert cli.main(build) == cli.main(template) == 0

    solutions = tmp_path / "mycourse" / "solutions"
    solved = (solutions / "01_counting_words.ipynb").read_text("utf-8")
    assert all(f"Passed: {name}" in solved for name in ("distance", "greet", "mark", "percent"))
    run = nbval("--nbval", "mycourse")
    assert run.returncode == 0 and "30 passed" in run.stdout, run.stdout
    assert not (solutions / ".goldfish").exists()


def test_every_lesson_of_ours_builds_in_another_course_with_its_recordings(tmp_path, capsys):
    assert cli.main(["new", str(tmp_path), "--from", f"00-{LESSONS[-1].number}"]) == 0
    assert cli.main(["build", str(tmp_path)]) == 0
    assert "no recording" not in capsys.readouterr().out
    for lesson in LESSONS:
        copy, ours = (nbformat.read(each / lesson.notebook, 4) for each in (tmp_path, NOTEBOOKS))
        assert copy.cells == ours.cells
