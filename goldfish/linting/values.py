"""From a file's bytes to the values in it: JSON, JSON Lines, printed Python, or those in a log."""

import json
import re
from pathlib import Path
from typing import Any, BinaryIO

from goldfish.errors import UnreadableFile
from goldfish.files.reading import decode, read_bytes, too_deep
from goldfish.linting.pasted import Found, printed_values

MAX_BYTES = 100_000_000
TOO_LARGE = f"It is over the limit of {MAX_BYTES // 1_000_000} MB. Split it, and lint each part."
BETWEEN_VALUES = re.compile(r"[\s\ufeff\x1e]*")
FENCED = re.compile(r"\s*```\w*\r?\n(.*)\n```\s*", re.DOTALL)
_decoder = json.JSONDecoder(strict=False)


def text_of(source: str | Path | BinaryIO) -> str:
    """`source` is the text itself, or a file."""
    text = source if isinstance(source, str) else decode(read_bytes(source, MAX_BYTES, TOO_LARGE))
    if len(text) > MAX_BYTES:
        raise UnreadableFile(TOO_LARGE)
    if _skip(text, 0) == len(text):
        raise UnreadableFile("It is empty. Save the list in it with json.dump().")
    return fenced[1] if (fenced := FENCED.fullmatch(text)) else text


def values_in(text: str) -> Found:
    try:
        return Found(_json_values(text))
    except RecursionError:
        raise too_deep() from None
    except ValueError:
        return printed_values(text)


def _json_values(text: str) -> list[Any]:
    values, position = [], _skip(text, 0)
    while position < len(text):
        value, end = _decoder.raw_decode(text, position)
        values.append(value)
        position = _skip(text, end)
    return values


def _skip(text: str, position: int) -> int:
    gap = BETWEEN_VALUES.match(text, position)
    return gap.end() if gap else position
