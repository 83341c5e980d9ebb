"""Running a notebook in a real kernel, and keeping only what is the same at every run."""

import os
import re
from collections.abc import Mapping

from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError
from nbformat import NotebookNode

from goldfish import GoldfishError
from goldfish.paths import NOTEBOOKS

_WIDGET = "application/vnd.jupyter.widget-view+json"
_COLOUR_CODE = re.compile(r"\x1b\[[0-9;]*m")


def execute(notebook: NotebookNode, name: str, settings: Mapping[str, str]) -> None:
    """Fill in the outputs. `settings` are environment variables for the kernel."""
    # The solutions' llm.py chooses the recordings and turns progress off.
    inherited = {
        k: v for k, v in os.environ.items() if k not in ("GOLDFISH_MODEL", "GOLDFISH_STRICT")
    }
    client = NotebookClient(
        notebook,
        timeout=None,
        record_timing=False,
        store_widget_state=False,
        extra_arguments=["--IPKernelApp.log_level=ERROR"],
        resources={"metadata": {"path": NOTEBOOKS / "solutions"}},
    )
    metadata = dict(notebook.metadata)
    try:
        client.execute(env=inherited | dict(settings))
    except CellExecutionError as error:
        raise GoldfishError(f"{name} failed.\n{_COLOUR_CODE.sub('', str(error))}") from None
    notebook.metadata = metadata  # the kernel adds its Python's version
    for cell in notebook.cells:
        if cell.cell_type == "code":
            cell.outputs = _stable(cell.outputs)


def _stable(outputs: list[NotebookNode]) -> list[NotebookNode]:
    """Prints are joined, since where they split is a matter of timing."""
    kept: list[NotebookNode] = []
    for output in outputs:
        output.get("data", {}).pop(_WIDGET, None)  # with no kernel, its still picture shows
        if kept and "name" in output and kept[-1].get("name") == output.name:
            kept[-1].text += output.text
        else:
            kept.append(output)
    return kept
