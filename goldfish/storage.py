"""A conversation is only a list, so saving it is writing JSON."""

import json
import os
from pathlib import Path
from typing import Any

from goldfish.errors import GoldfishError, InvalidMessages, UnreadableFile
from goldfish.files import write_atomically
from goldfish.refusal import refuse_errors
from goldfish.shape import Messages, ToolCall

FORMAT = "goldfish-conversation"
VERSION = 1
MAX_BYTES = 50_000_000
MAX_DEPTH = 100

_TOO_LARGE = f"over the limit of {MAX_BYTES // 1_000_000} MB"
_TOO_DEEP = f"nested more than {MAX_DEPTH} deep"


def as_document(messages: Messages) -> dict[str, Any]:
    return {"format": FORMAT, "version": VERSION, "messages": messages}


def save(messages: Messages, path: str | os.PathLike[str]) -> None:
    """Write the list to `path`. If anything goes wrong, a file already there stays as it was."""
    path = _as_path(path, "save(messages, path)")
    if path.suffix in (".ipynb", ".py"):
        raise GoldfishError(f"Nothing was saved: {path} is a name for code. End it with .json.")
    refuse_errors(messages, sending=False, lead="Nothing was saved.")
    document = as_document(messages)
    try:
        text = json.dumps(document, indent=2, ensure_ascii=False, allow_nan=False)
    except (TypeError, ValueError, RecursionError) as error:
        raise InvalidMessages(
            f"Nothing was saved: the list holds something that JSON cannot ({error}). "
            "Store it as text instead."
        ) from None
    contents = f"{text}\n".encode(errors="backslashreplace")  # half an emoji becomes a JSON escape
    if len(contents) > MAX_BYTES or _too_deep(document):
        raise InvalidMessages(
            f"Nothing was saved: the list is {_TOO_LARGE} or {_TOO_DEEP}. Shorten it first."
        )
    try:
        write_atomically(path, contents)
    except (OSError, ValueError) as error:
        raise GoldfishError(
            f"Nothing was saved to {path}: {_why(error)}. Try another path."
        ) from None


def load(path: str | os.PathLike[str]) -> Messages:
    """The list that `save` wrote, ready to carry on with."""
    path = _as_path(path, "load(path)")
    document = _read_json(path)
    if not isinstance(document, dict) or document.get("format") != FORMAT:
        raise UnreadableFile(
            f'{path} was not written by save(): it has no "format": "{FORMAT}". '
            "Read other JSON with json.load()."
        )
    version = document.get("version")
    if type(version) is int and version > VERSION:
        raise UnreadableFile(
            f"{path} is version {version}, from a newer Goldfish; this one reads version "
            f"{VERSION}. Upgrade the course."
        )
    if type(version) is not int or version != VERSION:
        raise _damaged(path, f'its "version" is missing or is not {VERSION}')
    messages = document.get("messages")
    if not isinstance(messages, list):
        raise _damaged(path, 'its "messages" is missing or is not a list')
    try:
        refuse_errors(messages, sending=False, lead=f"{path} holds a faulty list.")
    except InvalidMessages as error:
        raise UnreadableFile(str(error)) from None
    for message in messages:
        if message["role"] == "assistant" and message.get("tool_calls"):
            message["tool_calls"] = [ToolCall(call) for call in message["tool_calls"]]
    return messages


def _read_json(path: Path) -> Any:
    try:
        with path.open("rb") as file:
            contents = file.read(MAX_BYTES + 1)
    except (OSError, ValueError) as error:
        raise UnreadableFile(f"Cannot read {path}: {_why(error)}. Check the path.") from None
    if len(contents) > MAX_BYTES:
        raise UnreadableFile(f"{path} is {_TOO_LARGE}. Is it the right file?")
    if not contents.strip():
        raise _damaged(path, "it is empty")
    try:
        document = json.loads(contents)  # given bytes, this copes with a BOM and with UTF-16
    except UnicodeDecodeError:
        raise UnreadableFile(f"{path} is not UTF-8 or UTF-16 text. Save it as UTF-8.") from None
    except ValueError as error:
        raise _damaged(path, f"it is cut short or is not JSON ({error})") from None
    except RecursionError:
        raise _damaged(path, f"it is {_TOO_DEEP}") from None
    if _too_deep(document):
        raise _damaged(path, f"it is {_TOO_DEEP}")
    return document


def _too_deep(document: Any) -> bool:
    level = [document]
    for _ in range(MAX_DEPTH):
        groups = [v.values() if isinstance(v, dict) else v for v in level if _is_container(v)]
        level = [item for group in groups for item in group]
    return any(map(_is_container, level))


def _is_container(value: Any) -> bool:
    return isinstance(value, dict | list | tuple)


def _as_path(path: object, usage: str) -> Path:
    if not isinstance(path, str | os.PathLike):
        raise GoldfishError(f"A {type(path).__name__} is not a file's name. Write {usage}.")
    return Path(os.path.expanduser(path))


def _damaged(path: Path, fault: str) -> UnreadableFile:
    return UnreadableFile(f"{path} is damaged: {fault}. Mend it in an editor, or save it again.")


def _why(error: Exception) -> str:
    return getattr(error, "strerror", None) or str(error)
