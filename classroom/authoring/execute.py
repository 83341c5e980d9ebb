"""Running a notebook in a real kernel, and keeping only what is the same at every run."""

import os
import re
from collections.abc import Mapping
from pathlib import Path

from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError, CellTimeoutError, DeadKernelError
from nbformat import NotebookNode

from goldfish import GoldfishError

_WIDGET = "application/vnd.jupyter.widget-view+json"
_NOT_INHERITED = ("GOLDFISH_MODEL", "GOLDFISH_STRICT", "GOLDFISH_REQUIRE_RECORDINGS")
_COLOUR_CODE = re.compile(r"\x1b\[[0-9;]*m")


class CellFailed(GoldfishError):
    def __init__(self, name: str, cell_id: str, problem: str, line: int = 1) -> None:
        super().__init__(f"{name} failed, in {cell_id}.\n{problem}")
        self.cell_id, self.problem, self.line = cell_id, problem, line


def execute(
    notebook: NotebookNode,
    name: str,
    settings: Mapping[str, str],
    folder: Path,
    cell_seconds: int | None = None,
    *,
    allow_errors: bool = False,
) -> None:
    """Fill in the outputs. `settings` are environment variables for the kernel."""
    # The solutions' llm.py chooses the recordings and turns progress off.
    inherited = {k: v for k, v in os.environ.items() if k not in _NOT_INHERITED}
    started: list[NotebookNode] = []
    client = NotebookClient(
        notebook,
        timeout=cell_seconds,
        allow_errors=allow_errors,
        on_cell_execute=lambda cell, cell_index: started.append(cell),
        record_timing=False,
        store_widget_state=False,
        extra_arguments=["--IPKernelApp.log_level=ERROR"],
        resources={"metadata": {"path": folder}},
    )
    metadata = dict(notebook.metadata)
    try:
        client.execute(env=inherited | dict(settings))
    except CellExecutionError as error:
        cell, traceback = started[-1], _COLOUR_CODE.sub("", error.traceback)
        line = re.search(rf"Cell In\[{cell.execution_count}\], line (\d+)", traceback)
        problem = f"{error.ename}: {error.evalue}"
        raise CellFailed(name, cell.id, problem, int(line[1]) if line else 1) from None
    except CellTimeoutError:
        problem = f"It was still running after {cell_seconds} s."
        raise CellFailed(name, started[-1].id, problem) from None
    except DeadKernelError:
        raise CellFailed(name, started[-1].id, "The kernel ended while this cell ran.") from None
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
