"""Unpacking a zip, within limits, and never outside the folder given."""

import lzma
import re
import shutil
import stat
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from classroom.grading.limits import LARGEST_COMPANION, LARGEST_NOTEBOOK, MB
from classroom.grading.machine import NO_ROOM, no_room
from classroom.grading.names import is_clutter
from classroom.grading.submitters import METADATA
from goldfish.errors import UnreadableFile

MOST_ENTRIES = 200_000
LARGEST_CLASS = 4096 * MB
LARGEST_SUBMISSION = 256 * MB
_NOT_IN_A_NAME = re.compile(r'[<>:"|?*\x00-\x1f]')  # on Windows; "C:" would also leave the folder
_NAME_IS_UTF8 = 0x800
_DEEPEST_ENTRY = 50
_LONGEST_NAME = 255  # bytes
_DAMAGE = (zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, NotImplementedError, OSError)


def is_notebook(name: str) -> bool:
    """A browser may add a second suffix, or a number."""
    return bool(re.search(r"\.ipynb(\.json|\.txt| ?\(\d+\))?$", name, re.IGNORECASE))


def is_zip(name: str) -> bool:
    return name.lower().endswith(".zip")


def unpack(archive: Path, folder: Path, most_bytes: int) -> None:
    """Every folder is made, so that a learner who handed in no notebook is still listed."""
    try:
        with zipfile.ZipFile(archive) as opened:
            entries = opened.infolist()
            unpacked = sum(entry.file_size for entry in entries if _is_essential(entry))
            if len(entries) > MOST_ENTRIES or unpacked > most_bytes:
                raise UnreadableFile(
                    f"It holds over {MOST_ENTRIES:,} files, or over {most_bytes // MB:,} MB of "
                    "notebooks. Zip less at a time."
                )
            if any(entry.flag_bits & 1 for entry in entries):
                raise UnreadableFile("It has a password. Zip the notebooks without one.")
            room = most_bytes - unpacked  # for the files that come with the notebooks
            for entry in sorted(entries, key=lambda entry: entry.file_size):
                if not _is_essential(entry) and not _is_in_clutter(entry):
                    room -= min(entry.file_size, LARGEST_COMPANION)
                    if room < 0:
                        continue
                # A damaged one is left empty or cut short, and reported as such.
                with suppress(*_DAMAGE), _with_room(folder):
                    _unpack_entry(opened, entry, folder)
    except (*_DAMAGE, ValueError):
        raise UnreadableFile("It is damaged, or not a zip. Make or download it again.") from None


@contextmanager
def _with_room(folder: Path) -> Iterator[None]:
    """A full disk is no damage to the zip."""
    try:
        yield
    except OSError as error:
        if error.errno in NO_ROOM:
            raise no_room(folder.parent.parent) from None
        raise


def _is_essential(entry: zipfile.ZipInfo) -> bool:
    name = re.split(r"[/\\]", entry.filename)[-1]
    # llm.py tells the course's solutions from a learner's.
    is_needed = is_notebook(name) or is_zip(name) or name in ("llm.py", METADATA)
    return is_needed and not _is_in_clutter(entry)


def _is_in_clutter(entry: zipfile.ZipInfo) -> bool:
    folders = re.split(r"[/\\]", entry.filename)[:-1]
    return any(is_clutter(folder) for folder in folders if folder != ".")


def _unpack_entry(archive: zipfile.ZipFile, entry: zipfile.ZipInfo, folder: Path) -> None:
    parts = [part for part in re.split(r"[/\\]", _name_of(entry)) if part not in ("", ".")]
    if not 0 < len(parts) <= _DEEPEST_ENTRY or ".." in parts:
        return
    path = folder.joinpath(*map(_fit_for_a_disk, parts))
    if entry.filename.endswith(("/", "\\")):
        path.mkdir(parents=True, exist_ok=True)
        return
    path.parent.mkdir(parents=True, exist_ok=True)
    if _is_in_clutter(entry) or stat.S_ISLNK(entry.external_attr >> 16):
        return
    largest = LARGEST_NOTEBOOK if _is_essential(entry) else LARGEST_COMPANION
    with path.open("wb") as target, archive.open(entry) as source:
        if entry.file_size > largest and not is_zip(path.name):
            target.truncate(largest + 1)  # its name tells whose it is, and its size has it refused
        else:
            shutil.copyfileobj(source, target)


def _fit_for_a_disk(name: str) -> str:
    """A long name keeps its start, where the owner is, and its suffix."""
    data = (_NOT_IN_A_NAME.sub("_", name).rstrip(" .") or "_").encode()
    if len(data) > _LONGEST_NAME:
        data = b"%s~%x~%s" % (data[:200], zlib.crc32(data), data[-40:])
    return data.decode(errors="ignore")


def _name_of(entry: zipfile.ZipInfo) -> str:
    """macOS writes names in UTF-8 without saying so."""
    if not entry.flag_bits & _NAME_IS_UTF8:
        with suppress(UnicodeError):
            return entry.filename.encode("cp437").decode("utf-8")
    return entry.filename
