"""Making submissions, and grading them as an instructor would."""

import csv
import html
import json
import os
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

from checker.cells import cell_source
from checker.exercises import all_exercises

IMPORT = "from checker import check"
RIGHT = 'def last_text(messages):\n    return messages[-1]["content"]'
WRONG = RIGHT.replace("-1", "0")
CHECK = 'check("last_text", last_text)'
GOLDFISH = [sys.executable, "-m", "classroom"]


def solved(name):
    exercise = all_exercises()[name]
    return cell_source(exercise, exercise.solution)


def notebook(*sources, **metadata):
    """With no ids, as a script outside Jupyter might write it."""
    blank = {"cell_type": "code", "metadata": {}, "outputs": [], "execution_count": None}
    cells = [blank | {"source": source} for source in sources]
    return json.dumps({"cells": cells, "metadata": metadata, "nbformat": 4, "nbformat_minor": 4})


def write_files(folder, files):
    for name, contents in files.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(contents.encode() if isinstance(contents, str) else contents)
    return folder


@dataclass
class Reports:
    out: Path
    printed: str

    @property
    def rows(self):
        with (self.out / "grades.csv").open(encoding="utf-8-sig", newline="") as file:
            return {row["learner"]: row for row in csv.DictReader(file)}

    def passed(self, learner):
        return {name for name, point in list(self.rows[learner].items())[3:] if point == "1"}

    def feedback(self, learner):
        return html.unescape((self.out / "feedback" / f"{learner}.html").read_text("utf-8"))


def grade(source, out, *flags, command=GOLDFISH, **variables):
    done = subprocess.run(
        [*command, "grade", source, "--out", out, *map(str, flags)],
        env=os.environ | {"PYTHONIOENCODING": "utf-8"} | variables,
        capture_output=True,
        encoding="utf-8",
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return Reports(out, done.stdout)
