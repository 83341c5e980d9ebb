"""The grader beside a real kernel, and on every lesson."""

import json
import sys

import pytest

from benchmarks.mixed_class import run_in_a_kernel, statuses_shown, write_class
from checker.course import installed_course
from checker.exercises import all_exercises
from classroom.grading.job import Job
from classroom.grading.limits import Limits
from classroom.grading.notebook_file import read_notebook
from classroom.grading.supervisor import run_jobs
from goldfish.support.paths import NOTEBOOKS
from tests.grading.classes import CHECK, IMPORT, RIGHT, grade, notebook, write_files

LEARNERS = 48
KERNEL_HABITS = [
    "%matplotlib inline\n%config InlineBackend.figure_format = 'svg'",
    "import matplotlib.pyplot as plt\nplt.plot([1, 2])",
    "assert not plt.get_fignums()  # a figure is closed at the end of its cell",
    "plt.plot([1]); plt.savefig('a.png'); plt.show(); assert open('a.png', 'rb').read(4)",
    "6 * 7",
    "assert _ == 42 and Out[5] == 42 and In[5] == '6 * 7'",
    "%%time\ntimed = 1",
    "%timeit -n1 -r1 timed",
    "%%capture caught\nprint('a'); display('b')",
    "assert caught.stdout == 'a\\n' and len(caught.outputs) == 1",
    "!echo hello > said.txt\nwords = !echo {timed}\nassert words == ['1']",
    "%load_ext autoreload\n%autoreload 2\n%env A=b\n%pwd\n%who\n%autosave 60",
    "len?",
    "%no_such_magic",
    "import asyncio\nawait asyncio.sleep(0)",
    "loop = asyncio.get_running_loop()",
    "asyncio.run(asyncio.sleep(0))",
    "import ipywidgets as w\nseen = []\nw.interact(lambda x: seen.append(x), x=3)\nassert seen",
    "b = w.Button(); b.on_click(seen.append); b.click(); assert seen[-1] is b\nb",
    "with w.Output():\n    1 / 0",
    "from IPython.display import *\nh = display(HTML('a'), display_id=True); h.update('b')",
    "clear_output(wait=True)",
    "class Odd:\n    def _repr_html_(self): raise ValueError\ndisplay(Odd())\nafter = 1",
    "assert after",
    "import inspect, pickle\ndef f(): pass\nassert inspect.getsource(f) and pickle.dumps(f)",
    "import sys, logging; logging.warning('a'); sys.stderr.flush(); assert __name__ == '__main__'",
    "from tqdm.auto import tqdm\nfor _ in tqdm(range(3)): pass",
    "input()",
    "import getpass; getpass.getpass()",
    "    indented = 1",
    ">>> pasted = 1",
    "assert indented and pasted",
    *(IMPORT, RIGHT, CHECK),
]


def assert_same_as_in_a_kernel(path):
    job = Job(read_notebook(path).code, {}, [], [], Limits(120), (), installed_course())
    ((_, outcome),) = run_jobs([("", job)], 1)
    real = run_in_a_kernel(path)
    assert {name: each.status for name, each in outcome.results.items()} == statuses_shown(real)
    code = [cell for cell in real.cells if cell.cell_type == "code"]
    raised = [f"Code cell {n}" for n, cell in enumerate(code, 1) if cell.metadata.get("raised")]
    assert [incident.place for incident in outcome.incidents] == raised
    assert outcome.results


@pytest.fixture(scope="module")
def mixed(tmp_path_factory):
    return write_class(tmp_path_factory.mktemp("class"), LEARNERS)


@pytest.mark.parametrize("learner", range(LEARNERS))
def test_verdicts_and_errors_equal_a_real_kernels(mixed, learner):
    assert_same_as_in_a_kernel(mixed[learner])


def test_magics_widgets_and_plots_fare_as_in_a_real_kernel(tmp_path):
    write_files(tmp_path, {"a.ipynb": notebook(*KERNEL_HABITS)})
    assert_same_as_in_a_kernel(tmp_path / "a.ipynb")


def without_checks(path):
    cells = json.loads(path.read_bytes())["cells"]
    return json.dumps({"cells": [c | {"id": ""} for c in cells if "check-" not in c["id"]]})


def test_every_lesson_gives_all_solved_and_nothing_blank_with_or_without_checks(tmp_path):
    for learner, folder in (("solved", NOTEBOOKS / "solutions"), ("blank", NOTEBOOKS)):
        for number, path in enumerate(folder.glob("*.ipynb")):
            files = {f"{learner}/{path.name}": path.read_bytes()}
            files[f"{learner}-stripped/{number}.ipynb"] = without_checks(path)
            write_files(tmp_path / "in", files)
    reports = grade(tmp_path / "in", tmp_path / "out", "--timeout", 120)
    for learner in reports.rows:
        assert reports.passed(learner) == (set(all_exercises()) if "solved" in learner else set())
        assert "Code cell" not in reports.feedback(learner)


def test_spawning_as_on_windows_and_macos_gives_the_same(tmp_path):
    spawning = (
        "import sys; from classroom import cli; from classroom.grading import supervisor; "
        "supervisor.START_METHOD = 'spawn'; sys.exit(cli.main())"
    )
    needs_no_key = "import os; assert 'MY_KEY' not in os.environ\n" + RIGHT
    cells = ["import os; os._exit(1)", "while True: pass", needs_no_key]
    write_files(tmp_path / "in", {"ada/a.ipynb": notebook(*cells)})
    command = [sys.executable, "-c", spawning]
    reports = grade(tmp_path / "in", tmp_path / "out", "--timeout", 3, command=command, MY_KEY="a")
    assert reports.passed("ada") == {"last_text"}
    assert reports.feedback("ada").count("Code cell") == 2
