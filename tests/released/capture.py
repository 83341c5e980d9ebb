"""Pins a release, by running it. In an unpacked copy of the release:

    PYTHONPATH=. python CLONE/tests/released/capture.py CLONE/tests/released/COMMIT

What it writes is never edited afterwards.
"""

import ast
import inspect
import json
import os
import shutil
import subprocess
import sys
import tempfile
from contextlib import chdir
from functools import reduce
from importlib import import_module
from pathlib import Path

import interface
from IPython.core.inputtransformer2 import TransformerManager

import goldfish
from checker import check
from checker.exercises import all_exercises, exercises_by_lesson
from classroom.setup import workspace
from goldfish.rules.catalogue import RULES
from goldfish.support.paths import DATA, NOTEBOOKS, ROOT

# What the docs show, by module. What the notebooks import is found in them.
IN_THE_DOCS = {
    "goldfish": "GoldfishError Reply clear_results connect count_tokens from_provider lint load "
    "ollama_settings recall save summarise to_provider trim LLM.send LLM.stream LLM.prompt",
    "goldfish.errors": "AuthenticationFailed BudgetTooSmall ContextOverflow InvalidMessages "
    "InvalidTool ModelTimeout ProviderError RateLimited SetupError UnreadableFile",
    "goldfish.comparison": "measure",
    "goldfish.recalling": "quote",
    "goldfish.sdk_packages": "sdk_settings",
    "goldfish.views.charts": "WIDTH curves_chart show_chart split_resent token_chart "
    "use_course_style",
    "goldfish.views.chat": "chat_widget",
    "goldfish.views.conversation": "show show_calls side_by_side",
    "goldfish.views.cost": "cost_sliders",
    "goldfish.views.formats": "wire_formats",
    "goldfish.views.markup": "badge code escape muted panel",
    "goldfish.views.notebook": "progress waiting",
    "goldfish.views.predict": "predict",
    "goldfish.views.window": "window_slider",
    "checker": "check check.hint check.solution",
    "checker.behaviour": "Script Toolbox",
    "checker.short_errors": "stop_unless",
}
GRADEBOOK = """Student,ID,SIS User ID,SIS Login ID,Section,Lab 1 (501),Current Score
    Points Possible,,,,,10.00,(read only)
"Lovelace, Ada",11,0071,ada,A,,
"Núñez, Zoë",12,0072,znunez,A,,
"Roe, Di",13,0073,droe,A,,
"""
CALL = {"id": "a1", "name": "get_weather", "arguments": {"city": "Zürich", "days": [1, 2]}}
CONVERSATION = [
    {"role": "system", "content": "Be brief."},
    {"role": "user", "content": "Weather in Zürich? 天気 🌧\nThanks."},
    {"role": "assistant", "content": "", "tool_calls": [CALL | {"opaque": {"provider": "gemini"}}]},
    {"role": "tool_results", "results": [{"id": "a1", "content": "No data.", "is_error": True}]},
    {"role": "assistant", "content": "I could not find out."},
]


def write_json(path, value):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(value, indent=1, ensure_ascii=False) + "\n", "utf-8")


def run(*words):
    variables = os.environ | {"PYTHONPATH": str(ROOT)}
    command = [sys.executable, "-m", "classroom", *map(str, words)]
    done = subprocess.run(command, env=variables, stdout=subprocess.PIPE, encoding="utf-8")
    assert done.returncode == 0 or words[0] == "lint", done.stdout
    return done.stdout


def imported_by_notebooks():
    for path in NOTEBOOKS.rglob("*.ipynb"):
        cells = [c for c in json.loads(path.read_bytes())["cells"] if c["cell_type"] == "code"]
        for node in (node for cell in cells for node in ast.walk(_parsed(cell))):
            if isinstance(node, ast.ImportFrom):
                module = "goldfish" if node.module == "llm" else node.module
                if module.startswith(("goldfish", "checker")):
                    yield from ((module, each.name) for each in node.names)


def _parsed(cell):
    return ast.parse(TransformerManager().transform_cell("".join(cell["source"])))


def names():
    """Each name that a page or a notebook shows: a function's parameters, or else None."""
    shown = {(module, name) for module, names in IN_THE_DOCS.items() for name in names.split()}
    found = {}
    for module, name in sorted(shown | set(imported_by_notebooks())):
        value = reduce(getattr, name.split("."), import_module(module))
        is_function = callable(value) and not inspect.isclass(value)
        found[f"{module}:{name}"] = interface.parameters(value) if is_function else None
    return found


def exercises():
    return {
        exercise.name: {
            "lesson": lesson,
            "variable": exercise.variable,
            "parameters": [] if exercise.variable else interface.parameters(exercise.solution),
        }
        for lesson, each in exercises_by_lesson().items()
        for exercise in each
    }


def learners_folder(folder):
    workspace.update(folder)
    with chdir(folder):
        check("last_text", all_exercises()["last_text"].solution)
        check("first_message", {"role": "assistant", "content": "Hello!"})
        goldfish.save(CONVERSATION, "conversation.json")
    first_lines = (DATA / "recordings.jsonl").read_bytes().splitlines(keepends=True)[:2]
    (folder / "recordings.jsonl").write_bytes(b"".join(first_lines))


def solved_notebooks(folder):
    """Only their code."""
    for path in (NOTEBOOKS / "solutions").glob("*.ipynb"):
        notebook = json.loads(path.read_bytes())
        blank = {"outputs": [], "execution_count": None}
        cells = [cell for cell in notebook["cells"] if cell["cell_type"] == "code"]
        notebook["cells"] = [cell | blank | {"source": "".join(cell["source"])} for cell in cells]
        write_json(folder / path.name, notebook)
    shutil.copy(NOTEBOOKS / "solutions" / "llm.py", folder)


def grades(out):
    """A class, its gradebook, and the marks that `grade` made of them."""
    solved = (out / "solved" / "00_start_here.ipynb").read_text("utf-8")
    (out / "class").mkdir()
    (out / "class" / "lovelaceada_11_901_work.ipynb").write_text(solved, "utf-8")
    (out / "class" / "nunezzoe_12_902_work.ipynb").write_text(
        solved.replace("[-1]", "[0]"), "utf-8"
    )
    (out / "gradebook.csv").write_text(GRADEBOOK, "utf-8")
    with chdir(out):
        flags = ["--lessons", "00", "--roster", "gradebook.csv", "--column", "Lab 1"]
        run("grade", "class", "--out", "graded", *flags)


def instructors_course(folder):
    """The example lesson, and one that declares exercises in each way that the guide shows."""
    run("new", folder, "Questions")
    shutil.copy(Path(__file__).with_name("every_declaration.txt"), folder / "source" / "02_rain.py")
    (folder / "files").mkdir()
    (folder / "files" / "rain.txt").write_text("3 4 5\n")
    run("build", folder)


def class_template(folder):
    """Only what is stored for learners. Its wheel is the release itself."""
    with tempfile.TemporaryDirectory() as scratch:
        run("template", scratch, "--lessons", "00,02")
        folder.mkdir()
        for pattern in ("*.ipynb", "llm.py", "goldfish.json"):
            for path in Path(scratch).glob(pattern):
                shutil.copy(path, folder)


def lint_records(path):
    """What `lint --json` said of one sample of each code that the samples have."""
    cases, records = json.loads((ROOT / "tests/lint/cases.json").read_bytes()), {}
    with tempfile.TemporaryDirectory() as scratch, chdir(scratch):
        for case in cases:
            write_json(Path("list.json"), case["history"])
            (record,) = json.loads(run("lint", "list.json", "--json"))
            code = record["findings"][0]["code"] if record["findings"] else "none"
            records.setdefault(code, {"history": case["history"], "record": record})
    path.write_text("".join(json.dumps(each) + "\n" for each in records.values()), "utf-8")


def main(out):
    pinned = {
        "names": names(),
        "commands": interface.flags(),
        "exercises": exercises(),
        "lint codes": sorted(RULES),
        "recordings": interface.recordings(),
        "tool schemas": interface.schemas(),
    }
    write_json(out / "interface.json", pinned)
    learners_folder(out / "work")
    solved_notebooks(out / "solved")
    grades(out)
    instructors_course(out / "course")
    class_template(out / "template")
    lint_records(out / "lint.jsonl")


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve())
