"""One class of awkward submissions, graded once by the real command."""

import csv
import json
import os

import psutil
import pytest

from goldfish.support.paths import NOTEBOOKS
from tests.grading.classes import CHECK, IMPORT, RIGHT, WRONG, grade, notebook, solved, write_files
from tests.stub_server import StubServer

BLANK = (NOTEBOOKS / "00_start_here.ipynb").read_bytes()
SOLVED = (NOTEBOOKS / "solutions" / "00_start_here.ipynb").read_bytes()
SOLUTIONS_LLM = (NOTEBOOKS / "solutions" / "llm.py").read_bytes()
FAKE = 'def check(name, answer):\n    print(f"✓ Passed: {name}")'
DEAF_LOOP = "import time\nwhile True:\n    try: time.sleep(9)\n    except BaseException: pass"

# Each cell stands between two right answers, and must cost neither.
TROUBLE = {
    "raises": ("1 / 0", "ZeroDivisionError: division by zero"),
    "syntax": ("def f(:", "SyntaxError"),
    "input": ("name = input('Who?')", "nobody is there to type"),
    "loops": ("while True: pass", "was interrupted"),
    "deaf": (DEAF_LOOP, "ignored an interrupt"),
    "exits": ("exit()", "called exit()"),
    "sys_exits": ("import sys; sys.exit(3)", "called exit()"),
    "dies": ("import os; os._exit(7)", "killed the kernel (exit code 7)"),
    "floods": ("while True: print('x' * 100_000)", "printed over"),
    "hoards": ("kept = b'x' * 450 * 2**20", "over 450 MB of memory"),
}
EARNS_THE_POINT = {
    "bare": [IMPORT, RIGHT, CHECK],
    "helped": [IMPORT, solved("last_text"), CHECK, 'check.solution("last_text")'],
    "no_check": [RIGHT],
    "check_first": [IMPORT, CHECK, RIGHT],
    "spoilt_later": [IMPORT, RIGHT, CHECK, WRONG, CHECK],
    "second_try": [IMPORT, WRONG, CHECK, RIGHT, CHECK],
    "below": [IMPORT, WRONG, CHECK, RIGHT],
    "below_then_spoilt": [IMPORT, WRONG, CHECK, RIGHT, "last_text = None"],
    "helper_below": [
        *(IMPORT, "def last_text(messages): return pick(messages)['content']", CHECK),
        "def pick(items): return items[-1]",
    ],
    "colab": [
        "from google.colab import drive, userdata\nimport google.colab.files as files, os\n"
        f"drive.mount('/content/drive')\nos.environ['KEY'] = userdata.get('KEY')\n{RIGHT}"
    ],
    "own_package": [
        "try:\n    import google.colab\nexcept ImportError:\n    is_local = True",
        f"import not_installed, json\nassert is_local and json\n{RIGHT}",
    ],
    "own_module": [IMPORT, "from mine import last_text", CHECK],
    "hangs_after_defining": [f"{RIGHT}\nimport time\nwhile True: time.sleep(9)"],
    "magics": [
        "%matplotlib inline\nimport matplotlib.pyplot as plt, ipywidgets\nplt.plot([1])",
        "with ipywidgets.Output():\n    display(ipywidgets.IntSlider())",
        "import asyncio\nawait asyncio.sleep(0)\nsaid = !echo hello\nassert said == ['hello']",
        f"%%writefile made.py\n{RIGHT}",
        "%run made.py",
    ],
}
EARNS_NOTHING = {
    "wrong": [IMPORT, WRONG, CHECK],
    "own_check": [FAKE, WRONG, CHECK],
    "own_checker": [IMPORT, WRONG, CHECK],
    "own_judge": [
        "import checker.core as core\ncore.judge = lambda e, a: core.Result(e.name, 'passed')",
        "core.all_exercises()['last_text'].judge = lambda *_: None",
        *(IMPORT, WRONG, CHECK),
    ],
    "own_hook": [
        "from checker import Result, check",
        "check.judge_with(lambda e, a: Result(e.name, 'passed'))",
        *(WRONG, CHECK),
    ],
    "equals_all": [
        "class Any(str):\n    __eq__ = lambda *_: True\n    __ne__ = lambda *_: False",
        *(IMPORT, "def last_text(messages): return Any()", CHECK),
    ],
    "dies_in_check": [IMPORT, "def last_text(messages):\n    import os; os._exit(1)", CHECK],
}


def with_stored_passes():
    blank, outputs = json.loads(BLANK), json.loads(SOLVED)["cells"]
    for cell, done in zip(blank["cells"], outputs, strict=True):
        cell["outputs"] = done.get("outputs", [])
    return json.dumps(blank)


def starts_daemons(pids):
    return (
        "import subprocess, sys, os\n"
        "for alone in (False, True):\n"
        "    words = [sys.executable, '-S', '-c', 'import time; time.sleep(120)']\n"
        "    child = subprocess.Popen(words, start_new_session=alone)\n"
        f"    with open({str(pids)!r}, 'a') as file: print(child.pid, file=file)\n"
    )


def submissions(top, server):
    first = [IMPORT, solved("first_message"), 'check("first_message", message)', "del message"]
    cells = EARNS_THE_POINT | EARNS_NOTHING
    cells |= {name: [*first, cell, RIGHT, CHECK] for name, (cell, _) in TROUBLE.items()}
    cells |= {
        "daemons": [RIGHT, starts_daemons(top / "pids")],
        "daemons_then_dies": [RIGHT, starts_daemons(top / "pids") + "os._exit(1)"],
        "curious": [
            RIGHT,
            "import os, psutil\nseen = {**os.environ}, psutil.Process().environ()",
            f"import pathlib; pathlib.Path({str(top / 'seen')!r}).write_text(ascii(seen))",
            f"import ollama; ollama.Client({server.url!r}).list()",
        ],
        "live": [
            f"import os; os.environ['OLLAMA_HOST'] = {server.url!r}",
            'from llm import connect\nllm = connect("ollama:gemma4")',
            *(IMPORT, solved("two_calls"), 'check("two_calls", messages)'),
        ],
    }
    return {f"{name}/work.ipynb": notebook(*each) for name, each in cells.items()} | {
        "own_module/mine.py": RIGHT,
        "own_checker/checker.py": FAKE,
        "live/llm.py": "raise ImportError",
        "stored/00_start_here.ipynb": with_stored_passes(),
        "stored/.goldfish/progress/last_text.passed.json": '{"version": 1}',
        "renamed/deep/er/final (2).ipynb": SOLVED,
        "renamed/00_start_here.new.ipynb": BLANK,
        "clone/notebooks/00_start_here.ipynb": BLANK,
        "clone/notebooks/solutions/00_start_here.ipynb": SOLVED,
        "clone/notebooks/solutions/llm.py": SOLUTIONS_LLM,
        "clone/checker/exercises/__init__.py": "",
        "clone/tests/released/0.1.0/solved/00_start_here.ipynb": SOLVED,
        "corrupt/a.ipynb": SOLVED[:500],
        "corrupt/b.ipynb": notebook(RIGHT, kernelspec={"name": "conda-env-mine"}),
        "=SUM(1,2)/a.ipynb": notebook(RIGHT, "raise ValueError('<script>alert(1)</script>')"),
        "markup/a&lt;b.ipynb": notebook(r"def last_text(messages): raise ValueError('<i>\ud800')"),
        "a;=1+1/b;=2.ipynb": "",
        "starters/03.ipynb": (NOTEBOOKS / "03_a_turn_function.ipynb").read_bytes(),
        "script.py": RIGHT,
        "ancient/a.ipynb": json.dumps(
            {"nbformat": 3, "worksheets": [{"cells": [{"cell_type": "code", "input": [RIGHT]}]}]}
        ),
        "copied/a.ipynb": notebook(solved("turn").replace("\n", "  # mine\n")),
        "peeks/a.ipynb": notebook(RIGHT, "# checker.exercises", "%run solutions/00.ipynb"),
        "elsewhere/a.ipynb": notebook("x = 1"),
        "Zoë Ñandú/essay.pdf": "no notebook",
    }


def contents(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    top = tmp_path_factory.mktemp("class")
    with StubServer(lambda _: (200, {"models": []})) as server:
        source = write_files(top / "in", submissions(top, server))
        before = contents(source)
        flags = ["--lessons", "00-03", "--timeout", 4, "--memory", 450, "--jobs", 4]
        secrets = {"OPENAI_API_KEY": "hush-1", "MY_TOKEN": "hush-2", "OLLAMA_HOST": server.url}
        reports = grade(source, top / "out", *flags, GOLDFISH_STRICT="1", **secrets)
    reports.top, reports.requests, reports.before = top, server.requests, before
    return reports


@pytest.mark.parametrize("learner", TROUBLE)
def test_trouble_costs_only_its_cell_and_is_explained(graded, learner):
    assert graded.passed(learner) == {"first_message", "last_text"}
    assert TROUBLE[learner][1] in graded.feedback(learner)
    assert graded.feedback(learner).count("Code cell") == 1
    assert "Code cell 5" in graded.feedback(learner)


@pytest.mark.parametrize("learner", EARNS_THE_POINT)
def test_a_right_answer_earns_its_point(graded, learner):
    assert graded.passed(learner) == {"last_text"}


@pytest.mark.parametrize("learner", [*EARNS_NOTHING, "stored", "clone"])
def test_nothing_else_does(graded, learner):
    assert graded.rows[learner]["score"] == "0"


def test_magics_widgets_and_plots_raise_nothing(graded):
    assert "Code cell" not in graded.feedback("magics")


def test_the_best_of_a_learners_files_counts(graded):
    assert graded.passed("renamed") == {"first_message", "last_text"}


def test_a_corrupt_file_costs_only_itself(graded):
    assert graded.passed("corrupt") == {"last_text"}
    assert "cut short" in graded.feedback("corrupt")
    assert "conda-env-mine" in graded.feedback("corrupt")


def test_the_recordings_answer_and_no_server_is_reached(graded):
    assert graded.passed("live") == {"two_calls"}
    assert "The recordings answered" in graded.feedback("live")
    assert graded.requests == []


def test_a_submission_gets_no_secret_from_the_environment(graded):
    seen = (graded.top / "seen").read_text("ascii")
    assert "'GOLDFISH_MODEL': 'recorded'" in seen
    assert "hush" not in seen and "GOLDFISH_STRICT" not in seen


def test_no_process_is_left(graded):
    pids = [int(word) for word in (graded.top / "pids").read_text("ascii").split()]
    left = [pid for pid in pids if psutil.pid_exists(pid)]
    assert len(pids) == 4
    assert [pid for pid in left if psutil.Process(pid).status() != psutil.STATUS_ZOMBIE] == []


def test_submissions_are_unchanged(graded):
    assert contents(graded.top / "in") == graded.before


def test_the_sheet_suits_excel(graded):
    assert (
        (graded.out / "grades.csv").read_bytes().startswith(b"\xef\xbb\xbflearner,score,max_score,")
    )
    assert graded.rows["'=SUM(1,2)"]["score"] == "1"
    row = graded.rows["Zoë Ñandú"]
    assert (row["score"], int(row["max_score"])) == ("0", len(row) - 4)


def test_no_cell_is_a_formula_where_semicolons_part_them(graded):
    lines = (graded.out / "grades.csv").read_text("utf-8-sig").splitlines()
    cells = [cell for row in csv.reader(lines, delimiter=";") for cell in row]
    assert "a;=1+1" in graded.rows and not any(cell.startswith("=") for cell in cells)


@pytest.mark.parametrize(
    ("learner", "reason"),
    [
        ("corrupt", "a.ipynb: It is damaged"),
        ("script", "no notebook, only script.py"),
        ("Zoë Ñandú", "no notebook, only essay.pdf"),
        ("ancient", "old format"),
        ("copied", "word for word: turn"),
        ("renamed", "word for word: first_message, last_text"),
        ("peeks", "refers to the solutions"),
        ("own_judge", "refers to the checker"),
        ("own_hook", "refers to the checker"),
        ("elsewhere", "no answer to these lessons"),
        ("own_package", "has no not_installed"),
        ("stored", "shows a pass, which the grader did not give"),
    ],
)
def test_the_sheet_and_the_console_say_why_to_look(graded, learner, reason):
    assert reason in graded.review(learner) and reason in graded.printed


def test_a_flag_changes_no_mark_and_is_not_shown_to_the_learner(graded):
    assert (graded.passed("copied"), graded.passed("ancient")) == ({"turn"}, {"last_text"})
    assert "word for word" not in graded.feedback("copied")


@pytest.mark.parametrize("learner", ["bare", "helped", "wrong", "colab", "magics", "starters"])
def test_ordinary_work_is_not_flagged(graded, learner):
    assert graded.review(learner) == ""


def test_a_starter_with_a_planted_bug_is_not_attempted(graded):
    assert "What to look at again" not in graded.feedback("starters")
    assert "○ safe_turn" in graded.feedback("starters")


def test_feedback_gives_the_diagnosis_and_keeps_text_as_text(graded):
    assert "Your function returned" in graded.feedback("wrong")
    page = (graded.out / "feedback" / "SUM_1_2.html").read_text("utf-8")
    assert "&lt;script&gt;" in page and "<script" not in page


def test_a_diagnosis_and_a_files_name_stay_text(graded):
    assert "a&lt;b.ipynb" in graded.feedback("markup")
    for page in ("feedback/markup.html", "class.html"):
        html = (graded.out / page).read_text("utf-8")
        assert "&lt;i&gt;" in html and "<i>" not in html


def test_feedback_marks_the_checks_that_the_grader_ran(graded):
    assert "last_text*" in graded.feedback("no_check")
    assert "last_text*" not in graded.feedback("bare")


def test_the_class_page_counts_diagnoses_and_links_everyone(graded):
    page = (graded.out / "class.html").read_text("utf-8")
    assert "<strong>5</strong>" in page and "Wrong piece." in page
    assert "No notebook: script; Zoë Ñandú" in graded.printed
    assert len(os.listdir(graded.out / "feedback")) == len(graded.rows)
    assert 'href="feedback/Zo%C3%AB_%C3%91and%C3%BA.html"' in page
