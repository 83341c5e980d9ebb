"""A conversation is only a list, so saving it is writing JSON."""

import json
import os
from pathlib import Path
from typing import Any

from goldfish.errors import GoldfishError, InvalidMessages, UnreadableFile
from goldfish.files.reading import MAX_DEPTH, read_bytes, reason_of, too_deep
from goldfish.files.writing import write_atomically
from goldfish.messages.shape import Messages, ToolCall, data_as_a_key, data_in_the_text
from goldfish.rules.refusal import refuse_errors

FORMAT = "goldfish-conversation"
VERSION = 1
MAX_BYTES = 50_000_000

_TOO_LARGE = f"over the limit of {MAX_BYTES // 1_000_000} MB"
_NEXT_STEP = "Fix it in an editor, or save it again."


def as_document(messages: Messages) -> dict[str, Any]:
    return {"format": FORMAT, "version": VERSION, "messages": messages}


def save(messages: Messages, path: str | os.PathLike[str]) -> None:
    """Write the list to `path`. If anything goes wrong, a file already there stays as it was."""
    path = _as_path(path, "save(messages, path)")
    if path.suffix in (".ipynb", ".py"):
        raise GoldfishError(f"Nothing was saved: {path} is a name for code. End it with .json.")
    refuse_errors(messages, sending=False, lead="Nothing was saved.")
    document = as_document([data_as_a_key(message) for message in messages])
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
            f"Nothing was saved: the list is {_TOO_LARGE} or nested more than {MAX_DEPTH} deep. "
            "Shorten it first."
        )
    try:
        write_atomically(path, contents)
    except (OSError, ValueError) as error:
        raise GoldfishError(
            f"Nothing was saved to {path}: {reason_of(error)}. Try another path."
        ) from None


def load(path: str | os.PathLike[str]) -> Messages:
    """The list that `save` wrote, ready to carry on with."""
    path = _as_path(path, "load(path)")
    try:
        messages = _messages_in(_read_json(path))
    except (UnreadableFile, InvalidMessages) as error:
        raise UnreadableFile(f"Cannot read {path}. {error}") from None
    for message in messages:
        if message["role"] == "assistant" and message.get("tool_calls"):
            message["tool_calls"] = [ToolCall(call) for call in message["tool_calls"]]
    return [data_in_the_text(message) for message in messages]


def check_version(document: dict[str, Any]) -> None:
    version = document.get("version")
    if type(version) is int and version > VERSION:
        raise UnreadableFile(
            f"It is version {version}, from a newer Goldfish; this one reads version {VERSION}. "
            "Upgrade the course."
        )
    if type(version) is not int or version != VERSION:
        raise UnreadableFile(f'Its "version" is missing or is not {VERSION}. {_NEXT_STEP}')


def _read_json(path: Path) -> Any:
    contents = read_bytes(path, MAX_BYTES, f"It is {_TOO_LARGE}. Is it the right file?")
    if not contents.strip():
        raise UnreadableFile("It is empty. Save the list again.")
    try:
        # Given bytes, this reads UTF-8 and UTF-16 exactly. A guess could alter what was saved.
        return json.loads(contents)
    except UnicodeDecodeError:
        raise UnreadableFile("It is not UTF-8 or UTF-16 text. Save it as UTF-8.") from None
    except ValueError as error:
        raise UnreadableFile(f"It is cut short or is not JSON ({error}). {_NEXT_STEP}") from None
    except RecursionError:
        raise too_deep() from None


def _messages_in(document: Any) -> Messages:
    if _too_deep(document):
        raise too_deep()
    if not isinstance(document, dict) or document.get("format") != FORMAT:
        raise UnreadableFile(
            f'It was not written by save(): it has no "format": "{FORMAT}". '
            "Read other JSON with json.load()."
        )
    check_version(document)
    if not isinstance(messages := document.get("messages"), list):
        raise UnreadableFile(f'Its "messages" is missing or is not a list. {_NEXT_STEP}')
    refuse_errors(messages, sending=False, lead="It holds a faulty list.")
    return messages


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
