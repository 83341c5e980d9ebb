"""From a file's bytes to the values in it: JSON, JSON Lines, or printed Python."""

import json
import re
from pathlib import Path
from typing import Any, BinaryIO

from goldfish.errors import UnreadableFile
from goldfish.linting.limits import MAX_BYTES, too_deep, too_large
from goldfish.linting.printed import parse_printed

BETWEEN_VALUES = re.compile(r"[\s\ufeff\x1e]*")
FENCED = re.compile(r"\s*```\w*\r?\n(.*)\n```\s*", re.DOTALL)
_decoder = json.JSONDecoder(strict=False)


def read_file(path: Path) -> str:
    try:
        if path.stat().st_size > MAX_BYTES:
            raise too_large()
        with path.open("rb") as file:
            return read_stream(file)
    except (OSError, ValueError) as error:
        reason = getattr(error, "strerror", None) or error
        raise UnreadableFile(f"It cannot be opened: {reason}. Check the path.") from None


def read_stream(file: BinaryIO) -> str:
    contents = bytearray()
    while piece := file.read(1_000_000):  # one read up to the limit would reserve all of it
        contents += piece
        if len(contents) > MAX_BYTES:
            raise too_large()
    encoding = json.detect_encoding(contents)  # knows UTF-8, -16 and -32, with a BOM or without
    try:
        return contents.decode(encoding)
    except UnicodeDecodeError:
        if encoding == "utf-8" and b"\0" not in contents:
            # What Windows writes by default. No rule depends on what an accented letter is.
            return contents.decode("cp1252", "replace")
        raise UnreadableFile("It is not text. Save the list as JSON, in UTF-8.") from None


def parse_values(text: str) -> list[Any]:
    if len(text) > MAX_BYTES:
        raise too_large()
    if fenced := FENCED.fullmatch(text):
        text = fenced[1]
    try:
        values = _json_values(text)
    except RecursionError:
        raise too_deep() from None
    except ValueError:
        values = parse_printed(text.lstrip("\ufeff"))
    if not values:
        raise UnreadableFile("It is empty. Save the list in it with json.dump().")
    return values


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
