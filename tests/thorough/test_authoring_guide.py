"""Follows the steps of docs/authoring.md, with its own code, in a copy of the repository."""

import os
import re
import shutil
import subprocess
import sys
import textwrap

from goldfish.paths import ROOT


def test_the_steps_for_adding_an_exercise_work(tmp_path):
    for folder in ("goldfish", "checker", "classroom", "notebooks", "data", "tests"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    shutil.copy(ROOT / "pyproject.toml", tmp_path)
    guide = (ROOT / "docs" / "authoring.md").read_text("utf-8")
    declaration, marker = map(textwrap.dedent, re.findall(r"```python\n(.*?) *```", guide, re.S))

    module = tmp_path / "checker" / "exercises" / "lesson_00.py"
    all_but_the_last_line = module.read_text("utf-8").rstrip().rpartition("\n")[0]
    module.write_text(f"{all_but_the_last_line}\n{declaration}", "utf-8")
    with (tmp_path / "notebooks" / "source" / "00_start_here.py").open("a") as source:
        source.write(f"\n{marker}")

    def run(*words):
        variables = os.environ | {"PYTHONPATH": str(tmp_path)}
        command = [sys.executable, "-m", *words]
        done = subprocess.run(command, cwd=tmp_path, env=variables, capture_output=True)
        assert done.returncode == 0, (done.stdout + done.stderr).decode()
        return done.stdout.decode()

    run("classroom", "build", "--lessons", "00")
    solved = tmp_path / "notebooks" / "solutions" / "00_start_here.ipynb"
    assert "Passed: count_turns" in solved.read_text("utf-8")
    assert " passed" in run("pytest", "tests/checker/test_exercises.py", "-k", "count_turns")
    run("ruff", "check", "checker")
