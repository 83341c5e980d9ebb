"""Telling a fault of the grader's machine from a fault of a submission."""

import errno
import os
import shutil
import tempfile
import time
from collections.abc import Iterable
from importlib.util import find_spec
from pathlib import Path

from classroom.grading.limits import LARGEST_FILE_WRITTEN, MB
from goldfish import GoldfishError

EXIT_NO_ROOM = 75  # how a notebook's process says that it could not write
NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
_RUN_DOWN = (errno.ENOMEM, errno.EAGAIN, errno.EMFILE, errno.ENFILE, errno.EIO)


def may_be_at_fault(error: BaseException | None) -> bool:
    """It is out of memory, processes, threads or open files, or its disk is failing."""
    if isinstance(error, RuntimeError):
        return "can't start new thread" in str(error)
    return isinstance(error, OSError) and error.errno in _RUN_DOWN


def require_modules(names: Iterable[str]) -> None:
    packages = {name.partition(".")[0] for name in names}
    if missing := sorted(name for name in packages if not find_spec(name)):
        raise GoldfishError(
            f"The lessons import {', '.join(missing)}, which this Python lacks, so no marks were "
            "written. Install what is missing, and run this again."
        )


def lack_of_room(folder: Path, size: int = MB) -> OSError | None:
    try:
        with tempfile.TemporaryFile(dir=folder) as file:
            file.write(bytes(size))
    except OSError as error:
        return error if error.errno in (*NO_ROOM, errno.EROFS, errno.EIO) else None
    return None


def is_nearly_full(folder: Path) -> bool:
    """So that a file of a size which a notebook may write would not fit."""
    return shutil.disk_usage(folder).free < LARGEST_FILE_WRITTEN


def no_room(folder: Path | str) -> GoldfishError:
    return GoldfishError(
        f"There is no room to write in {folder}, through no fault of a submission, so no marks "
        "were written. Free some space, or set TMPDIR to a folder on another disk, and run this "
        "again. What has been graded so far is kept."
    )


def clock(pid: int) -> float:
    """Seconds. On Linux they stand still while a busy machine keeps the process waiting."""
    try:
        with open(f"/proc/{pid}/schedstat", "rb") as file:
            return time.monotonic() - int(file.read().split()[1]) / 1e9
    except (OSError, LookupError):
        return time.monotonic()


def bytes_in(folder: Path) -> int:
    paths = (os.path.join(here, name) for here, _, names in os.walk(folder) for name in names)
    return sum(os.lstat(path).st_size for path in paths)
