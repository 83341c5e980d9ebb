"""A seeded class of right, wrong and blank answers, and its verdicts from a real kernel."""

import os
import random
import re
import shutil
import tempfile
from collections.abc import Sequence
from pathlib import Path

import nbformat
from nbclient import NotebookClient

from checker.cells import cell_source
from checker.course import Lesson
from checker.exercise import Exercise
from checker.exercises import exercises_by_lesson
from goldfish.support.paths import NOTEBOOKS
from tests.answers import wrong_edits
from tests.lessons import QUICK_LESSONS

_HEADING = re.compile(r"(✓ Passed|✗ Not yet|○ Not attempted yet): (\w+)")
_STATUSES = {"✓": "passed", "✗": "failed", "○": "unattempted"}


def write_class(
    folder: Path, learners: int, lessons: Sequence[Lesson] = QUICK_LESSONS
) -> list[Path]:
    """A notebook for each learner, going round the lessons. No two are alike, so all are run."""
    draw, paths = random.Random(0), []
    for number in range(learners):
        lesson = lessons[number % len(lessons)]
        notebook = nbformat.read(NOTEBOOKS / lesson.notebook, as_version=4)
        cells = {cell.id: cell for cell in notebook.cells}
        for exercise in exercises_by_lesson()[lesson.number]:
            cells[f"answer-{exercise.name}"].source = _answer(exercise, draw)
        notebook.cells.append(nbformat.v4.new_code_cell(f"# learner {number}"))
        paths.append(folder / f"learner{number:04}" / lesson.notebook)
        paths[-1].parent.mkdir(parents=True)
        nbformat.write(notebook, paths[-1])
    return paths


def _answer(exercise: Exercise, draw: random.Random) -> str:
    """Six in ten are right, three have a known mistake, and one is blank."""
    kind = draw.random()
    if kind < 0.6:
        return cell_source(exercise, draw.choice([exercise.solution, *exercise.alternatives]))
    if kind < 0.9:
        old, new = draw.choice(wrong_edits(exercise))
        return cell_source(exercise, exercise.solution).replace(old, new)
    return cell_source(exercise, exercise.starter)


def run_in_a_kernel(path: Path) -> nbformat.NotebookNode:
    notebook = nbformat.read(path, as_version=4)
    variables = {k: v for k, v in os.environ.items() if not k.startswith("GOLDFISH_")}
    variables |= {"GOLDFISH_MODEL": "recorded", "GOLDFISH_PROGRESS": "off"}
    with tempfile.TemporaryDirectory() as scratch:
        shutil.copy(NOTEBOOKS / "llm.py", scratch)
        client = NotebookClient(
            notebook,
            timeout=120,
            allow_errors=True,
            resources={"metadata": {"path": scratch}},
            on_cell_error=lambda cell, **_: cell.metadata.update(raised=True),
        )
        return client.execute(env=variables)


def statuses_shown(notebook: nbformat.NotebookNode) -> dict[str, str]:
    """What the learner would have read under each check."""
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    texts = [output.get("data", {}).get("text/plain", "") for output in outputs]
    return {found[2]: _STATUSES[found[1][0]] for text in texts if (found := _HEADING.match(text))}
