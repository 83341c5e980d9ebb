"""The solutions under nbval, beside as many notebooks that only import the libraries."""

import tempfile
from pathlib import Path

import nbformat
from nbformat import v4

from benchmarks.timing import median_seconds, report_ratio
from goldfish.support.paths import NOTEBOOKS
from tests.lessons import QUICK_LESSONS
from tests.nbval_run import nbval

IMPORTS = "import matplotlib.pyplot, ipywidgets, ollama"


def run(folder: Path) -> None:
    finished = nbval("--nbval", folder, GOLDFISH_MODEL="recorded")
    assert finished.returncode == 0, finished.stdout


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        for lesson in QUICK_LESSONS:
            notebook = v4.new_notebook(cells=[v4.new_code_cell(IMPORTS, execution_count=1)])
            nbformat.write(notebook, Path(scratch, lesson.notebook))
        ours, peer = median_seconds(
            lambda: run(NOTEBOOKS / "solutions"), lambda: run(Path(scratch)), rounds=3
        )
    report_ratio("the solutions under nbval", ours, "notebooks that only import", peer, at_most=2)


if __name__ == "__main__":
    main()
