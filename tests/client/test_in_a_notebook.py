import pytest
from nbclient import NotebookClient
from nbformat.v4 import new_code_cell, new_notebook

from goldfish.support.paths import NOTEBOOKS, ROOT

CELLS = {
    "set-up": "from llm import connect\nllm = connect()\ndef ask(text):\n    return llm.send(text)",
    "waits": "reply = llm.send([{'role': 'user', 'content': 'Hi'}])",
    "no key": "import goldfish\ngoldfish.connect('openai:any')",
    "refused": "ask('Hi')",
    "not ours": "1 / 0",
}


@pytest.fixture
def outputs(server, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(ROOT))
    monkeypatch.setenv("OPENAI_BASE_URL", server.url)
    notebook = new_notebook(cells=[new_code_cell(source) for source in CELLS.values()])
    resources = {"metadata": {"path": NOTEBOOKS}}
    NotebookClient(notebook, allow_errors=True, resources=resources).execute()
    return {name: cell.outputs for name, cell in zip(CELLS, notebook.cells, strict=True)}


def test_a_kernel_shows_the_wait_and_our_errors_in_two_lines(outputs):
    assert outputs["waits"][0].text.startswith("[Waiting for ollama:tiny…]")
    problem, place = outputs["no key"][0].traceback
    assert problem.startswith("SetupError: OpenAI needs a key.")
    assert place == "It came from line 2 of this cell: goldfish.connect('openai:any')"
    problem, place = outputs["refused"][0].traceback
    assert problem.startswith("InvalidMessages: The list was not sent.")
    assert place == "It came from line 4 of the cell that defines ask: return llm.send(text)"
    assert "Traceback" in "".join(outputs["not ours"][0].traceback)
