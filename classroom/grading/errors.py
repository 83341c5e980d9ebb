"""What can be told of a cell's error: its words, its line, and whether its cause lies outside."""

import subprocess
import traceback
from collections.abc import Iterator

from IPython.core.error import UsageError


def words_of(error: BaseException) -> str:
    lines = traceback.format_exception_only(error)
    return next((line for line in lines if not line.startswith(" ")), "").strip()


def line_of(error: BaseException, cell: str) -> tuple[int, str]:
    """Return the number and the text of the cell's line at which it stopped, or 0 and ""."""
    frames = list(traceback.walk_tb(error.__traceback__))
    in_cells = [
        (frame.f_code.co_filename, number)
        for frame, number in frames
        if frame.f_code.co_filename.startswith("<ipython-input")
    ]
    if in_cells:
        this_cell = in_cells[0][0]
        number = [number for file, number in in_cells if file == this_cell][-1]
    elif isinstance(error, SyntaxError) and error.lineno:
        number = error.lineno
    else:
        return 0, ""
    # IPython drops a cell's leading blank lines, and a cell magic renumbers the rest.
    lines = cell.split("\n")
    number += len(lines) - len(cell.lstrip().split("\n"))
    if cell.lstrip().startswith("%%") or not 0 < number <= len(lines):
        return 0, ""
    return number, lines[number - 1].strip()


def is_about_the_outside(error: BaseException) -> bool:
    """Say whether it is about a file, a variable, a module, a program or the network."""
    return any(map(_is_outside, _chain(error)))


def _chain(error: BaseException) -> Iterator[BaseException]:
    """A library often raises its own error while it handles the system's."""
    seen: list[BaseException] = []
    link: BaseException | None = error
    while link is not None and not any(link is each for each in seen):
        yield link
        seen.append(link)
        link = link.__cause__ or link.__context__


def _is_outside(error: BaseException) -> bool:
    if isinstance(error, KeyError):
        frames = traceback.walk_tb(error.__traceback__)
        return any(frame.f_globals.get("__name__") == "os" for frame, _ in frames)
    outside = (OSError, ImportError, UnicodeDecodeError, subprocess.SubprocessError, UsageError)
    return isinstance(error, outside) or "environment variable" in words_of(error)
