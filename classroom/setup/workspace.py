"""The learner's own copy of the lessons: made, kept up to date and reset without losing work.

A manifest lists, for each file, a fingerprint of every version that the course has delivered. A
file that matches one of them is untouched; a version that is listed is never offered again.
"""

import argparse
import hashlib
import itertools
import json
import os
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from checker.course import COURSE_FILE
from goldfish.errors import SetupError
from goldfish.files.writing import write_atomically
from goldfish.support import paths

DEFAULT_FOLDER = Path("work")
MANIFEST = Path(".goldfish", "lessons.json")
MANIFEST_VERSION = 1
BACKUPS = "backups"
LLM_MODULE = "llm.py"
LESSON_PATTERN = "[0-9][0-9]_*.ipynb"
LARGEST_COMPARED = 64 * 2**20  # a larger file counts as edited, and so is kept


def add_folder_argument(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "folder",
        nargs="?",
        type=lambda word: Path(os.path.expanduser(word)),
        # A terminal inside JupyterLab starts in the learner's folder.
        default=Path() if MANIFEST.is_file() else DEFAULT_FOLDER,
        metavar="DIR",
        help=f"where your copy of the lessons is kept (default: {DEFAULT_FOLDER})",
    )


def course_lessons() -> list[Path]:
    lessons = sorted(paths.NOTEBOOKS.glob(LESSON_PATTERN))
    if not lessons:
        raise SetupError(f"There are no lessons in {paths.NOTEBOOKS}. Install the course again.")
    return lessons


def update(folder: Path) -> list[str]:
    """Bring the course's files into `folder`. Returns what the learner should be told."""
    originals = [*course_lessons(), paths.NOTEBOOKS / LLM_MODULE]
    is_fresh_clone = (folder / COURSE_FILE).is_file() and not (folder / MANIFEST).exists()
    with _manifest(folder) as delivered:
        if is_fresh_clone:  # of a class's template, which came with these very lessons
            delivered |= {original.name: [fingerprint(original)] for original in originals}
        notes = [
            _update_file(original, folder, delivered.setdefault(original.name, []))
            for original in originals
        ]
    _make_backups_runnable(folder)
    return [note for note in notes if note]


def reset(folder: Path, original: Path) -> Path | None:
    """Put a lesson back as the course has it. Returns the backup, if there was anything to keep."""
    own, contents = folder / original.name, original.read_bytes()
    with _manifest(folder) as delivered:
        backup = _back_up(own) if own.exists() and own.read_bytes() != contents else None
        write_atomically(own, contents)
        _remember(delivered.setdefault(original.name, []), fingerprint(original))
    _make_backups_runnable(folder)
    return backup


def fingerprint(path: Path) -> str:
    """Equal for files that differ only by having been run or saved. Empty for an unreadable one."""
    try:
        if path.stat().st_size > LARGEST_COMPARED:
            return ""
        raw = path.read_bytes()
        is_notebook = path.suffix == ".ipynb"
        written = _cells(raw) if is_notebook else raw.decode("utf-8-sig").rstrip().splitlines()
    except (OSError, ValueError, LookupError, TypeError, AttributeError, RecursionError):
        return ""
    return hashlib.sha256(json.dumps(written).encode()).hexdigest()


def _cells(notebook: bytes) -> list[object]:
    # Running the last cell adds an empty one, which is no edit.
    return [
        (cell["cell_type"], source.splitlines(), cell.get("metadata", {}).get("tags") or [])
        for cell in json.loads(notebook)["cells"]
        if (source := "".join(cell["source"]).rstrip())
    ]


def _update_file(original: Path, folder: Path, delivered: list[str]) -> str:
    own, note = folder / original.name, ""
    newest, current = fingerprint(original), fingerprint(own)
    if not own.exists():
        write_atomically(own, original.read_bytes())
    elif current == newest:
        pass  # its outputs stay
    elif current in delivered:
        backup = _back_up(own)
        write_atomically(own, original.read_bytes())
        note = f"{own.name} is updated. You had not edited it; the old one is {backup}"
    elif newest not in delivered:
        offer = _place_for_offer(own, [*delivered, newest])
        if fingerprint(offer) != newest:
            write_atomically(offer, original.read_bytes())
        note = f"{own.name} is kept as you left it. The course's version is beside it: {offer.name}"
    elif not current and own.suffix == ".ipynb":
        note = (
            f"{own.name} is damaged or very large, and is left alone. "
            f"`{paths.command(f'reset {own.name[:2]}')}` gives you a fresh one and keeps a backup."
        )
    _remember(delivered, newest)
    return note


def _remember(delivered: list[str], version: str) -> None:
    if version and version not in delivered:
        delivered.append(version)


def _place_for_offer(own: Path, delivered: list[str]) -> Path:
    """A free name, or that of an earlier offer which the learner has not edited."""
    places = _numbered(own.with_stem(f"{own.stem}.new"))
    return next(path for path in places if not path.exists() or fingerprint(path) in delivered)


def _back_up(own: Path) -> Path:
    folder = own.parent / BACKUPS
    folder.mkdir(exist_ok=True)
    dated = folder / f"{own.stem}.{time.strftime('%Y-%m-%d-%H%M%S')}{own.suffix}"
    backup = next(path for path in _numbered(dated) if not path.exists())
    write_atomically(backup, own.read_bytes())
    return backup


def _make_backups_runnable(folder: Path) -> None:
    """A notebook imports `llm` from its own folder."""
    own, copy = folder / LLM_MODULE, folder / BACKUPS / LLM_MODULE
    with suppress(OSError):  # the backups themselves are safe, and the next start tries again
        if copy.parent.is_dir() and not copy.exists():
            source = own if own.exists() else paths.NOTEBOOKS / LLM_MODULE
            write_atomically(copy, source.read_bytes())


def _numbered(path: Path) -> Iterator[Path]:
    yield path
    yield from (path.with_stem(f"{path.stem}-{number}") for number in itertools.count(2))


@contextmanager
def _manifest(folder: Path) -> Iterator[dict[str, list[str]]]:
    """What has been delivered, saved afterwards if it was changed."""
    path = folder / MANIFEST
    delivered, is_newer = _read_manifest(path)
    before = json.dumps(delivered)
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        yield delivered
        if not is_newer and json.dumps(delivered) != before:
            manifest = {"version": MANIFEST_VERSION, "files": delivered}
            write_atomically(path, json.dumps(manifest, indent=1) + "\n")
    except OSError as error:
        raise SetupError(
            f"Cannot put the lessons in {folder}: {error.strerror} ({error.filename}). "
            "Name a folder that you can write to.",
            "bad-folder",
        ) from None


def _read_manifest(path: Path) -> tuple[dict[str, list[str]], bool]:
    """Knowing nothing is safe, since every file that differs then counts as edited."""
    try:
        manifest = json.loads(path.read_bytes())
        if manifest["version"] > MANIFEST_VERSION:
            return {}, True
        return {name: [v for v in each if v] for name, each in manifest["files"].items()}, False
    except (OSError, ValueError, LookupError, TypeError, AttributeError, RecursionError):
        return {}, False
