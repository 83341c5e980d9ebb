import os
import re
import shutil

import pytest
from nbclient import NotebookClient
from nbformat import v4

from goldfish.support.paths import NOTEBOOKS


class Run:
    """What a learner sees after running every cell, even those after an error."""

    def __init__(self, cells):
        self.outputs = [output for cell in cells for output in cell.outputs]
        self.errors = [
            re.sub(r"\x1b\[[0-9;]*m", "", "\n".join(output.traceback))
            for output in self.outputs
            if output.output_type == "error"
        ]
        self.tracebacks = [error for error in self.errors if len(error.splitlines()) > 2]
        self.text = "\n".join(
            output.get("text") or output.get("data", {}).get("text/plain", "")
            for output in self.outputs
        )


@pytest.fixture
def run_cells(tmp_path, monkeypatch):
    """Runs sources in a real kernel, where the stand-in may answer as it does for a learner."""
    monkeypatch.delenv("GOLDFISH_REQUIRE_RECORDINGS")
    shutil.copy(NOTEBOOKS / "llm.py", tmp_path)

    def run(sources):
        notebook = v4.new_notebook(cells=[v4.new_code_cell(source) for source in sources])
        client = NotebookClient(
            notebook, timeout=300, allow_errors=True, resources={"metadata": {"path": tmp_path}}
        )
        client.execute(env=dict(os.environ))
        return Run(notebook.cells)

    return run
