"""The class template, run by its own workflow's commands in a new environment."""

import os
import shutil
import subprocess
import sys
import venv

import nbformat
import pytest
import yaml

from classroom import cli
from classroom.commands.template import WORKFLOW
from goldfish.support import paths
from tests.grading.classes import RIGHT, WRONG, solved

LESSONS = ("00_start_here.ipynb", "02_keeping_the_conversation.ipynb")


class Runner:
    """Does as GitHub does with a step: runs it in a shell, with the job's variables."""

    def __init__(self, top):
        self.folder = top / "my repository"
        assert cli.main(["template", str(self.folder), "--lessons", "00,02"]) == 0
        job = yaml.safe_load((self.folder / WORKFLOW).read_bytes())["jobs"]["check"]
        self.install, self.check = (step["run"] for step in job["steps"] if "run" in step)
        venv.create(top / "venv", with_pip=True, symlinks=os.name != "nt")
        programs = top / "venv" / ("Scripts" if os.name == "nt" else "bin")
        inherited = {
            k: v for k, v in os.environ.items() if not k.startswith(("GOLDFISH", "PYTHON"))
        }
        path = f"{programs}{os.pathsep}{os.environ['PATH']}"
        self.variables = inherited | job["env"] | {"PATH": path, "PYTHONIOENCODING": "utf-8"}

    def run(self, command, status=0):
        done = subprocess.run(
            command,
            shell=True,
            cwd=self.folder,
            env=self.variables,
            capture_output=True,
            encoding="utf-8",
        )
        assert done.returncode == status, done.stdout + done.stderr
        return done.stdout

    def hand_in(self, answer):
        for name in LESSONS:
            notebook = nbformat.read(paths.NOTEBOOKS / name, as_version=4)
            for cell in notebook.cells:
                if answer and cell.id.startswith("answer-"):
                    cell.source = answer(cell.id.removeprefix("answer-"))
            nbformat.write(notebook, self.folder / name)


@pytest.fixture(scope="module")
def runner(tmp_path_factory):
    runner = Runner(tmp_path_factory.mktemp("template"))
    runner.run(runner.install)
    return runner


def test_blank_answers_are_red(runner):
    runner.hand_in(None)
    assert "Not attempted yet: two_calls" in runner.run(runner.check, status=1)


def test_one_wrong_answer_is_red_and_shows_its_diagnosis(runner):
    runner.hand_in(lambda name: {"last_text": WRONG}.get(name) or solved(name))
    log = runner.run(runner.check, status=1)
    assert "1 failed" in log and "What happened: Your function returned" in log


def test_right_answers_are_green(runner):
    runner.hand_in(lambda name: {"last_text": RIGHT}.get(name) or solved(name))
    assert " passed" in runner.run(runner.check)


def test_the_installed_course_writes_the_same_template(runner):
    assert "No broken requirements" in runner.run("python -m pip check")
    runner.run("goldfish template ../again --lessons 00,02")
    (first,), (again,) = (
        list((folder / "course").iterdir())
        for folder in (runner.folder, runner.folder.parent / "again")
    )
    assert (again.name, again.read_bytes()) == (first.name, first.read_bytes())


def test_the_workflows_pass_actionlint(tmp_path):
    beside_python = os.path.dirname(sys.executable)
    actionlint = shutil.which("actionlint") or shutil.which("actionlint", path=beside_python)
    assert actionlint, "Install actionlint. `./run` does, where it has micromamba, mamba or conda."
    assert cli.main(["template", str(tmp_path), "--lessons", "00"]) == 0
    workflows = [tmp_path / WORKFLOW, *(paths.ROOT / ".github" / "workflows").iterdir()]
    done = subprocess.run([actionlint, *workflows], capture_output=True, encoding="utf-8")
    assert (done.returncode, done.stdout + done.stderr) == (0, "")
