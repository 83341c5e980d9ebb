"""Reading the cells of a notebook, and what its saved outputs show. Those never earn a mark."""

import json
import re
from pathlib import Path
from typing import Any, NamedTuple

from classroom.grading.limits import LARGEST_NOTEBOOK, MB
from goldfish.errors import UnreadableFile
from goldfish.files.reading import decode, read_bytes

_VERDICT = re.compile(r"(✓ Passed|✗ Not yet): (\w+)")


class Cell(NamedTuple):
    is_code: bool
    source: str
    id: str
    ran_cleanly: bool = False  # when the learner last ran it


class Notebook(NamedTuple):
    cells: list[Cell]
    lesson: str  # the number in its metadata, if that has survived
    kernel: str
    is_old: bool = False  # in format 3, from before 2015
    passes_shown: frozenset[str] = frozenset()  # exercises, in the saved outputs
    failures_shown: frozenset[str] = frozenset()

    @property
    def code_cells(self) -> list[Cell]:
        return [cell for cell in self.cells if cell.is_code]

    @property
    def code(self) -> list[str]:
        return [cell.source for cell in self.code_cells]


def read_notebook(path: Path) -> Notebook:
    too_large = f"It is over {LARGEST_NOTEBOOK // MB} MB. Clear its outputs, and hand it in again."
    text = decode(read_bytes(path, LARGEST_NOTEBOOK, too_large)).strip("\ufeff\x1a\x00 \t\r\n")
    try:
        notebook = json.loads(text, strict=False)
        is_old = "cells" not in notebook
        sheets = notebook["worksheets"] if is_old else [notebook]
        stored = [c for sheet in sheets for c in sheet["cells"] if isinstance(c, dict)]
        outputs = [output for cell in stored for output in _outputs(cell)]
        cells = [_cell(cell, outputs_were_saved=bool(outputs)) for cell in stored]
    except (ValueError, LookupError, TypeError, RecursionError) as error:
        raise UnreadableFile(
            f"{_what_is_wrong(text, error)} Save it from JupyterLab, and hand it in again."
        ) from None
    lesson = _metadata(notebook, "goldfish", "lesson")
    kernel = _metadata(notebook, "kernelspec", "name")
    verdicts = [found for output in outputs if (found := _VERDICT.match(_text_of(output)))]
    passes = frozenset(found[2] for found in verdicts if found[1].startswith("✓"))
    failures = frozenset(found[2] for found in verdicts) - passes
    return Notebook(cells, lesson, kernel, is_old, passes, failures)


def _cell(cell: dict[str, Any], outputs_were_saved: bool) -> Cell:
    source = "".join(cell.get("source") or cell.get("input") or "").replace("\r\n", "\n").rstrip()
    raised = any(output.get("output_type") == "error" for output in _outputs(cell))
    ran_cleanly = outputs_were_saved and bool(cell.get("execution_count")) and not raised
    return Cell(cell.get("cell_type") == "code", source, str(cell.get("id", "")), ran_cleanly)


def _outputs(cell: dict[str, Any]) -> list[dict[str, Any]]:
    """Outputs in an odd form are passed over, since the code can be graded without them."""
    outputs = cell.get("outputs")
    return [each for each in outputs if isinstance(each, dict)] if isinstance(outputs, list) else []


def _text_of(output: dict[str, Any]) -> str:
    try:
        return "".join(output["data"]["text/plain"] if "data" in output else output["text"])
    except (LookupError, TypeError):
        return ""


def _metadata(notebook: dict[str, Any], section: str, field: str) -> str:
    try:
        value = notebook["metadata"][section][field]
    except (LookupError, TypeError):
        return ""
    return value if isinstance(value, str) else ""


def _what_is_wrong(text: str, error: Exception) -> str:
    if not text:
        return "The file is empty."
    if "\n<<<<<<< " in text:
        return "It holds an unresolved Git merge conflict."
    if text.startswith("<"):
        return "It is a web page, not a notebook."
    if isinstance(error, json.JSONDecodeError):
        return f"It is damaged or cut short: its JSON breaks at line {error.lineno}."
    return "It is JSON, but not a notebook in Jupyter's format."
