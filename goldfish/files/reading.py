"""Reading a user's file, within limits. An error says "It ...", and its caller names the file."""

import logging
from contextlib import nullcontext
from pathlib import Path
from typing import BinaryIO

from goldfish.errors import UnreadableFile

MAX_DEPTH = 100
WITHOUT_A_MARK = ["utf-8", "windows-1252"]  # a byte-order mark names its own encoding

# It logs what `decode` goes on to raise, and Python would print that as well.
logging.getLogger("bs4.dammit").addHandler(logging.NullHandler())


def read_bytes(source: Path | BinaryIO, most_bytes: int, if_larger: str) -> bytes:
    pieces: list[bytes] = []
    try:
        with source.open("rb") if isinstance(source, Path) else nullcontext(source) as file:
            while piece := file.read(2**20):  # one read up to the limit would reserve all of it
                pieces.append(piece)
                if sum(map(len, pieces)) > most_bytes:
                    raise UnreadableFile(if_larger)
    except (OSError, ValueError) as error:
        raise UnreadableFile(f"It cannot be opened: {reason_of(error)}. Check the path.") from None
    return b"".join(pieces)


def decode(contents: bytes) -> str:
    """Return a file's text, without any byte-order mark."""
    return text_and_encoding(contents)[0]


def text_and_encoding(contents: bytes) -> tuple[str, str]:
    """Return a file's text and the name of its encoding. A file in any other is refused."""
    from bs4 import UnicodeDammit

    read = UnicodeDammit(contents, user_encodings=WITHOUT_A_MARK)
    text, encoding = read.unicode_markup or "", read.original_encoding or ""
    marked = read.detector.sniffed_encoding
    is_a_guess = encoding not in ([marked] if marked else WITHOUT_A_MARK)
    is_altered = read.contains_replacement_characters
    is_binary = "\0" in text.strip("\0")  # some programs pad a text file with these
    if text and (is_a_guess or is_altered or is_binary):
        raise UnreadableFile(
            "It is not text in UTF-8, in Windows-1252, or in UTF-16 or UTF-32 with a byte-order "
            "mark. Save it again, as UTF-8."
        )
    return text, encoding


def too_deep() -> UnreadableFile:
    return UnreadableFile(
        f"It is nested over the limit of {MAX_DEPTH} levels, or holds itself. See that no list is "
        "put inside one of its own messages."
    )


def reason_of(error: Exception) -> str:
    return getattr(error, "strerror", None) or str(error)
