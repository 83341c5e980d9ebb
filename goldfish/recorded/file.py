"""The file of recorded replies: JSON Lines, one real response a line, keyed by its request."""

import hashlib
import json
import os
from collections.abc import Iterable
from functools import lru_cache
from pathlib import Path
from typing import Any

from goldfish.errors import SetupError, UnreadableFile
from goldfish.files.writing import write_atomically
from goldfish.support.paths import DATA

Recording = dict[str, Any]

FORMAT_VERSION = 1
_FIELDS = {"version", "key", "model", "server", "status", "response"}
_NOT_IN_KEY = {"model", "keep_alive"}
_RANDOM_IN_EACH_RUN = {"id", "tool_call_id"}
_CURE = "Restore the file, or delete it and run `goldfish record`."
COURSE_RECORDINGS = Path("files", "goldfish-recordings.jsonl")  # from a course's notebooks
THINKER = "smollm3"  # as in connect("recorded:smollm3")
ENDPOINT = "_endpoint"  # added to a body that went to another path than Ollama's own


def recordings_path(name: str = "") -> Path:
    """A key leaves the model out, so each model has a file of its own."""
    if not name:
        return Path(os.environ.get("GOLDFISH_RECORDINGS") or DATA / "recordings.jsonl")
    if name != THINKER:
        raise SetupError(
            f'There are no recordings called {name!r}. Use "recorded", or "recorded:{THINKER}" '
            "for the model that thinks."
        )
    return DATA / name / "recordings.jsonl"


def request_key(body: dict[str, Any]) -> str:
    """Equal for requests that a model cannot tell apart, whichever client wrote them."""
    essence = _without(body, _NOT_IN_KEY)
    if ENDPOINT in body:
        essence = _without_blanks(essence)
    else:
        essence["messages"] = [_essence_of(message) for message in body.get("messages") or ()]
    return hashlib.sha256(json.dumps(essence, sort_keys=True).encode()).hexdigest()[:24]


def _essence_of(message: dict[str, Any]) -> dict[str, Any]:
    calls = [_without(call, _RANDOM_IN_EACH_RUN) for call in message.get("tool_calls") or ()]
    return _without(message | {"tool_calls": calls}, _RANDOM_IN_EACH_RUN)


def _without_blanks(value: Any) -> Any:
    """A package's own object, and the dict that a learner makes of it, differ in little else."""
    if isinstance(value, dict):
        return {name: _without_blanks(part) for name, part in _without(value, {"index"}).items()}
    return [_without_blanks(part) for part in value] if isinstance(value, list) else value


def _without(fields: dict[str, Any], names: set[str]) -> dict[str, Any]:
    """Empty fields go too, because clients differ in whether they send them."""
    return {k: v for k, v in fields.items() if k not in names and v not in (None, "", [], {})}


def read_recordings(path: Path) -> dict[str, Recording]:
    """The recordings by key. Where a key repeats, the later line wins."""
    try:
        status = path.stat()
        return _parse_file(path, status.st_mtime_ns, status.st_size)
    except OSError as error:
        raise UnreadableFile(f"Cannot read {path}: {error.strerror}. {_CURE}") from None


@lru_cache(maxsize=2)
def _parse_file(path: Path, *_when_changed: int) -> dict[str, Recording]:
    lines = path.read_bytes().split(b"\n")
    recordings = {}
    for number, line in enumerate(lines, 1):
        if not line.strip():
            continue
        try:
            recording = json.loads(line)
        except (ValueError, RecursionError):
            if number == len(lines):
                break  # a recording run is writing this line, or was cut off in it
            recording = None
        if isinstance(recording, dict) and recording.get("version", 1) != FORMAT_VERSION:
            raise UnreadableFile(f"{path} was written by a newer Goldfish. Upgrade the course.")
        if not isinstance(recording, dict) or not recording.keys() >= _FIELDS:
            raise UnreadableFile(f"Line {number} of {path} is not a recording. {_CURE}")
        recordings[recording["key"]] = recording
    return recordings


def append_recording(path: Path, recording: Recording) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("ab", buffering=0) as file:  # one write, so that writers do not interleave
        file.write(_as_line(recording))


def write_recordings(path: Path, recordings: Iterable[Recording]) -> None:
    write_atomically(path, b"".join(map(_as_line, recordings)))


def _as_line(recording: Recording) -> bytes:
    return json.dumps(recording, separators=(",", ":")).encode() + b"\n"
