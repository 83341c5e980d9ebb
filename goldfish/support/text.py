"""Small jobs on text that every layer needs. It imports nothing of the project's."""

import re
from collections.abc import Iterable

SHORT_TEXT = 240
BETWEEN_PARTS = "\n\n"

# Control codes but for tab and newline, the marks that reverse a line, and lone surrogates.
_OBEYED_BY_TERMINALS = re.compile(
    r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]"
)


def shorten(text: str, length: int = SHORT_TEXT, *, keep_spaces: bool = False) -> str:
    """`text` in at most `length` characters, and on one line unless its spaces are to be kept."""
    start = text[: length * 4]  # the rest may be megabytes
    line = start if keep_spaces else " ".join(start.split())
    return line if len(line) <= length and len(start) == len(text) else line[: length - 1] + "…"


def plural(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def printable(text: str) -> str:
    """`text` with any lone surrogate spelt out, since one cannot be saved in a notebook."""
    return text.encode("utf-8", "backslashreplace").decode("utf-8")


def harmless(text: str) -> str:
    """`text` with every code that a terminal would obey spelt out. Lines and tabs stay."""
    lines = text.replace("\r\n", "\n")
    return _OBEYED_BY_TERMINALS.sub(lambda code: ascii(code[0])[1:-1], lines)


def join_parts(parts: Iterable[str]) -> str:
    """The parts of a message as one text, with a blank line wherever two would run together."""
    pieces: list[str] = []
    for part in filter(None, parts):
        if pieces and would_run_together(pieces[-1], part):
            pieces.append(BETWEEN_PARTS)
        pieces.append(part)
    return "".join(pieces)


def would_run_together(earlier: str, later: str) -> bool:
    """Whether two texts, neither of them empty, have no white space where they meet."""
    return not (earlier[-1].isspace() or later[0].isspace())
