"""The course as pip installs it, used from outside the checkout. These tests download packages."""

import csv
import os
import shutil
import site
import subprocess
import sys
import venv
import zipfile
from pathlib import Path

import pytest

from goldfish.support import paths
from tests.running_lab import running_lab

PROGRAMS = "Scripts" if os.name == "nt" else "bin"


def run(*words, cwd=None):
    done = subprocess.run(words, cwd=cwd, capture_output=True, encoding="utf-8", errors="replace")
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


class Installation:
    """A venv that borrows this environment's libraries, since JupyterLab is slow to install."""

    def __init__(self, folder, requirement):
        venv.create(folder, symlinks=os.name != "nt")
        self.python, self.goldfish, self.llm = (
            str(folder / PROGRAMS / name) for name in ("python", "goldfish", "llm")
        )
        self.packages = Path(self.evaluate("import sysconfig", "sysconfig.get_path('purelib')"))
        # A folder added in this way has its own .pth files ignored, so the checkout stays unseen.
        (self.packages / "borrowed.pth").write_text("\n".join(site.getsitepackages()), "utf-8")
        self.pip("install", "--no-deps", "--ignore-installed", requirement)

    def pip(self, *words):
        return run(self.python, "-I", "-m", "pip", *words)

    def evaluate(self, setup, expression):
        return run(self.python, "-I", "-c", f"{setup}; print({expression})").strip()


@pytest.fixture(autouse=True)
def outside_the_checkout(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("PYTHONPATH", raising=False)


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    """Built by way of the source distribution, as a release is."""
    folder = tmp_path_factory.mktemp("dist")
    run(sys.executable, "-m", "build", "--outdir", folder, paths.ROOT, cwd=folder)
    return next(folder.glob("*.whl"))


@pytest.fixture(scope="module")
def git_url(tmp_path_factory):
    """A repository of the files as they stand, committed or not."""
    folder = tmp_path_factory.mktemp("repository")
    git = ["git", "-c", "user.name=test", "-c", "user.email=test@example.invalid"]
    run(*git, "init", folder)
    git += [f"--git-dir={folder / '.git'}", f"--work-tree={paths.ROOT}"]
    run(*git, "add", ".", cwd=paths.ROOT)
    run(*git, "commit", "--no-gpg-sign", "--no-verify", "--message=Snapshot", cwd=paths.ROOT)
    return f"git+{folder.as_uri()}"


@pytest.fixture(scope="module", params=["wheel", "git_url"])
def installed(request, tmp_path_factory):
    return Installation(tmp_path_factory.mktemp("venv"), request.getfixturevalue(request.param))


def solution(number):
    return next((paths.NOTEBOOKS / "solutions").glob(f"{number}_*.ipynb"))


def assert_lessons_work(installed, folder):
    """Strict nbval compares every reply and token count with the recordings that were installed."""
    solved = [shutil.copy(solution(n), folder / f"solved_{n}.ipynb") for n in ("02", "16")]
    nbval = [installed.python, "-m", "pytest", "--nbval-current-env"]
    assert " passed" in run(*nbval, "--nbval", *solved, cwd=folder)


def test_the_wheel_carries_the_course_inside_its_packages(wheel):
    with zipfile.ZipFile(wheel) as archive:
        names = set(archive.namelist())
    top = {name.partition("/")[0] for name in names if ".dist-info/" not in name}
    assert top == {"goldfish", "checker", "classroom"}
    assert any(name.endswith(".dist-info/licenses/LICENSE") for name in names)
    assert "classroom/grading/templates/class.html" in names
    for pattern in ("notebooks/**/[01]*.ipynb", "notebooks/**/llm.py", "data/**/*"):
        files = [path for path in paths.ROOT.glob(pattern) if path.is_file()]
        expected = {f"goldfish/bundled/{path.relative_to(paths.ROOT).as_posix()}" for path in files}
        assert expected and {name for name in expected if "/." not in name} <= names


def test_lab_gives_working_lessons(installed, tmp_path):
    root = installed.evaluate("from goldfish.support import paths", "paths.ROOT")
    assert Path(root) == (installed.packages / "goldfish" / "bundled").resolve()
    with running_lab([installed.goldfish], tmp_path / "my lessons") as (_, web):
        served = {entry["name"] for entry in web.get("/api/contents").json()["content"]}
    assert served == {"llm.py", *(path.name for path in paths.NOTEBOOKS.glob("*.ipynb"))}
    assert_lessons_work(installed, tmp_path / "my lessons")


def test_a_class_is_graded(installed, tmp_path):
    for learner, notebook in (
        ("ada", solution("02")),
        ("bo", paths.NOTEBOOKS / solution("02").name),
    ):
        (tmp_path / "class" / learner).mkdir(parents=True)
        shutil.copy(notebook, tmp_path / "class" / learner)
    run(installed.goldfish, "grade", "class", "--out", "out")
    with (tmp_path / "out" / "grades.csv").open(encoding="utf-8-sig", newline="") as file:
        scores = {row["learner"]: float(row["two_calls"]) for row in csv.DictReader(file)}
    assert scores == {"ada": 1, "bo": 0}


def test_an_instructor_writes_hands_out_and_grades_a_lesson(wheel, tmp_path):
    installed = Installation(tmp_path / "venv", wheel)
    run(installed.goldfish, "new", "mine", "Talk")
    run(installed.goldfish, "build", "mine")
    run(installed.python, "-m", "pytest", "--nbval", "--nbval-current-env", "mine")
    run(installed.goldfish, "template", "class/bo", "--course", "mine")
    shutil.copy("mine/solutions/01_talk.ipynb", "class/ada.ipynb")
    run(installed.goldfish, "grade", "class", "--out", "out", "--course", "mine")
    with (tmp_path / "out" / "grades.csv").open(encoding="utf-8-sig", newline="") as file:
        assert {row["learner"]: row["score"] for row in csv.DictReader(file)} == {
            "ada": "2",
            "bo": "0",
        }


def test_pypis_llm_and_the_course_leave_each_other_alone(wheel, tmp_path):
    installed = Installation(tmp_path / "venv", wheel)
    installed.pip("install", "llm")
    shutil.copytree(installed.packages / "goldfish/bundled/notebooks", tmp_path / "lessons")
    assert_lessons_work(installed, tmp_path / "lessons")
    assert "version" in run(installed.llm, "--version", cwd=tmp_path / "lessons")
    installed.pip("uninstall", "--yes", "goldfish-course")
    assert installed.evaluate("import llm", "hasattr(llm, 'get_model')") == "True"
