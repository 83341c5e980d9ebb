"""Making submissions, and grading them as an instructor would."""

import csv
import html
import json
import os
import subprocess
import sys
import zipfile
from dataclasses import dataclass
from pathlib import Path

from checker.cells import cell_source
from checker.exercises import all_exercises

IMPORT = "from checker import check"
RIGHT = 'def last_text(messages):\n    return messages[-1]["content"]'
WRONG = RIGHT.replace("-1", "0")
CHECK = 'check("last_text", last_text)'
HEADER = "learner,exercise,set,add,comment\n"
GOLDFISH = [sys.executable, "-m", "classroom"]


def solved(name):
    exercise = all_exercises()[name]
    return cell_source(exercise, exercise.solution)


def notebook(*sources, **metadata):
    """With no ids, as a script outside Jupyter might write it."""
    blank = {"cell_type": "code", "metadata": {}, "outputs": [], "execution_count": None}
    cells = [blank | {"source": source} for source in sources]
    return json.dumps({"cells": cells, "metadata": metadata, "nbformat": 4, "nbformat_minor": 4})


def lesson(path, answers, *first_cells, kind="code"):
    """A lesson's notebook with its answers filled in, and with cells of the learner's on top."""
    stored = json.loads(path.read_bytes())
    for cell in stored["cells"]:
        if (name := cell["id"].removeprefix("answer-")) in answers:
            cell.update(source=answers[name], cell_type=kind)
    stored["cells"][:0] = json.loads(notebook(*first_cells))["cells"]
    return json.dumps(stored)


def zipped(path, files):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, contents in files.items():
            archive.writestr(name, contents)
    return path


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

    def uploaded(self, who, column):
        """The upload's marks in a column, by the cell under the heading `who`."""
        with (self.out / "upload.csv").open(encoding="utf-8-sig", newline="") as file:
            return {row[who]: row[column] for row in csv.DictReader(file) if row[who]}

    def passed(self, learner):
        return {name for name, point in list(self.rows[learner].items())[3:-1] if point != "0"}

    def review(self, learner):
        return self.rows[learner]["review"]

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


CANVAS = """Student,ID,SIS User ID,SIS Login ID,Section,Lab 1 (501),Current Score
,,,,,Manual Posting,
    Points Possible,,,,,10.00,(read only)
"Li, Wei",11,0071,wli1,A,,
"Li, Wei",12,0072,wli2,A,4.00,40.00
"Núñez, Zoë",13,0073,znunez,A,EX,
"Roe, Di",14,0074,droe,A,,
"Student, Test",15,,9f2c,A,,
"""
MOODLE = """Identifier,"Full name",Status,Grade,"Maximum grade","Grade can be changed",Feedback
"Participant 7300","Wei Li","Submitted for grading - 2 hours late",,100.00,Yes,"Two,
""lines""."
"Participant 7301","Wei Li","Submitted for grading",,100.00,Yes,
"Participant 7302","Zoë Núñez","Submitted for grading",,100.00,No,
"Participant 7303","Di Roe","No submission",,100.00,Yes,
"""
