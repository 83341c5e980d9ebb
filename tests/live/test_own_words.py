"""The browser test's walk through the learner's notebooks, on the real model."""

import nbformat
from nbclient import NotebookClient

from goldfish.support.paths import NOTEBOOKS
from tests.lessons import LESSONS, notebook_path
from tests.own_words import edits, walk


def test_own_words_reach_the_climbing_plot(live_ollama, monkeypatch, tmp_path):
    monkeypatch.setenv("OLLAMA_HOST", live_ollama.url)
    monkeypatch.setenv("GOLDFISH_MODEL", f"ollama:{live_ollama.model}")
    monkeypatch.delenv("GOLDFISH_REQUIRE_RECORDINGS")
    (tmp_path / "llm.py").write_bytes((NOTEBOOKS / "llm.py").read_bytes())

    def work_through(number):
        notebook = nbformat.read(notebook_path(LESSONS[int(number)], solved=False), as_version=4)
        cells = {cell.id: cell for cell in notebook.cells if cell.cell_type == "code"}
        for key, source in edits(number, {key: c.source for key, c in cells.items()}).items():
            cells[key].source = source
        NotebookClient(notebook, timeout=600, resources={"metadata": {"path": tmp_path}}).execute()

        def output(key):
            cell = cells.get(key) or next(cell for cell in cells.values() if key in cell.source)
            return "".join(o.get("text") or o.data.get("text/plain", "") for o in cell.outputs)

        return output

    walk(work_through, live=True)
