"""A message's pictures as Ollama takes them, in base64."""

import os
from base64 import b64decode, b64encode
from pathlib import Path
from typing import Any

from goldfish.errors import InvalidMessages, UnreadableFile
from goldfish.files.reading import read_bytes
from goldfish.messages.shape import Messages
from goldfish.support.text import shorten

MOST_MB = 50
# A list may come from someone else's file, and must not name just any file on this computer.
SUFFIXES = (".png", ".jpg", ".jpeg", ".webp", ".gif", ".bmp", ".tif", ".tiff")


def in_base64(images: list[Any], index: int) -> list[str]:
    """Return the pictures of `messages[index]`, each given as bytes, a path or base64."""
    try:
        return [_one(image) for image in images]
    except UnreadableFile as error:
        raise InvalidMessages(
            f"An image in messages[{index}] cannot be sent. {error}", index, "image-unreadable"
        ) from None


def first_with_images(messages: Messages) -> int:
    """Return the index of the first tidied message that has images, itself or in a result."""
    return next(
        index
        for index, message in enumerate(messages)
        if any(part.get("images") for part in [message, *(message.get("results") or ())])
    )


def _one(image: Any) -> str:
    if hasattr(image, "model_dump"):  # the `ollama` package's Image
        image = getattr(image, "value", None)
    is_file_name = (
        isinstance(image, str) and image.lower().endswith(SUFFIXES) and "://" not in image
    )
    if is_file_name or isinstance(image, os.PathLike):
        image = _contents_of(Path(image))
    elif isinstance(image, str):
        image = _from_base64(image)
    if not image or not isinstance(image, bytes | bytearray):
        raise UnreadableFile(
            f"Give its bytes, its base64, or the path of a file that ends in {', '.join(SUFFIXES)}."
        )
    return b64encode(image).decode()


def _contents_of(path: Path) -> bytes:
    try:
        return read_bytes(
            path.expanduser(), MOST_MB * 2**20, f"It is over {MOST_MB} MB. Shrink it."
        )
    except UnreadableFile as error:
        raise UnreadableFile(f"{shorten(str(path), 200)}: {error}") from None


def _from_base64(text: str) -> bytes:
    """Empty if `text` is neither base64 nor a data URL."""
    encoded = text.partition(";base64,")[2] if text.startswith("data:") else text
    try:
        return b64decode("".join(encoded.split()), validate=True)
    except ValueError:
        return b""
