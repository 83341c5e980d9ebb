"""Keeping a submission from the instructor's keys and model, and ending what it starts.

These guard against accidents. They are no sandbox: see docs/grading.md.
"""

import ctypes
import math
import os
import signal
import socket
import sys
import tempfile
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, NoReturn

import psutil

from classroom.grading.limits import LARGEST_FILE_WRITTEN, Limits

NO_NETWORK = "A notebook has no network while it is graded."
_INHERITED = {
    *("PATH", "HOME", "LANG", "LC_ALL", "LC_CTYPE", "TZ", "TMPDIR", "MPLCONFIGDIR"),
    *("PYTHONPATH", "PYTHONHOME", "PYTHONNOUSERSITE", "LD_LIBRARY_PATH"),
    *("SYSTEMROOT", "WINDIR", "COMSPEC", "PATHEXT", "USERPROFILE", "APPDATA", "TEMP", "TMP"),
}
_MARK, _THIS_GRADER = "GOLDFISH_GRADER", os.urandom(8).hex()
_SETTINGS = {
    _MARK: _THIS_GRADER,
    "GOLDFISH_MODEL": "recorded",
    "GOLDFISH_PROGRESS": "off",
    "OLLAMA_HOST": "http://ollama.invalid",  # so that `!ollama run` finds no server
    "PIP_DRY_RUN": "1",  # `%pip install` must not change the grader's own environment
    "PIP_NO_INDEX": "1",
    "MPLBACKEND": "module://matplotlib_inline.backend_inline",
    "OPENBLAS_NUM_THREADS": "1",  # a process with threads is not safe to fork
    "PYTHONHASHSEED": "0",  # so that a set has the same order in every run
    "PYTHONSAFEPATH": "1",  # nothing in the current folder can pose as the checker
}
_PR_SET_CHILD_SUBREAPER = 36


@contextmanager
def clean_environment() -> Iterator[None]:
    """A process started inside the block never holds the instructor's variables."""
    before = dict(os.environ)
    _replace_environment({k: v for k, v in before.items() if k in _INHERITED} | _SETTINGS)
    try:
        yield
    finally:
        _replace_environment(before)


def _replace_environment(variables: Mapping[str, str]) -> None:
    os.environ.clear()
    os.environ.update(variables)


def confine(folder: Path, limits: Limits) -> None:
    """Called by a submission's process, before its first cell."""
    os.chdir(folder)
    os.environ.update(dict.fromkeys(("HOME", "USERPROFILE", "TMPDIR", "TEMP", "TMP"), str(folder)))
    tempfile.tempdir = None
    nowhere = os.open(os.devnull, os.O_RDWR)
    for descriptor in (0, 1, 2):
        os.dup2(nowhere, descriptor)
    _refuse_connections()
    if sys.platform != "win32":
        import resource

        os.setsid()
        for kind, most in (
            (resource.RLIMIT_FSIZE, LARGEST_FILE_WRITTEN),
            (resource.RLIMIT_CORE, 0),
            (resource.RLIMIT_CPU, math.ceil(2 * limits.notebook_seconds)),  # if the grader dies
        ):
            with suppress(ValueError, OverflowError):  # the limit is lower already
                resource.setrlimit(kind, (most, most))
    if sys.platform == "linux":
        ctypes.CDLL(None).prctl(_PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)  # a daemon stays our child


def _refuse_connections() -> None:
    real_connect = socket.socket.connect

    def refuse(*_: Any, **__: Any) -> NoReturn:
        raise ConnectionRefusedError(NO_NETWORK)

    def connect(self: socket.socket, address: Any) -> None:
        # Windows makes asyncio's own pair of sockets by connecting one to the other.
        is_pair = sys._getframe(1).f_code.co_name.endswith("socketpair")
        if self.family in (socket.AF_INET, socket.AF_INET6) and not is_pair:
            refuse()
        real_connect(self, address)

    socket.socket.connect = connect  # type: ignore[assignment, method-assign]
    socket.getaddrinfo = refuse


def descendants(pid: int) -> list[psutil.Process]:
    with suppress(psutil.Error):
        return list(psutil.Process(pid).children(recursive=True))
    return []


def memory_of(pid: int) -> int:
    """Resident bytes of a process, and what each process under it does not share."""
    total = 0
    with suppress(psutil.Error):
        total += psutil.Process(pid).memory_info().rss
    for process in descendants(pid):
        with suppress(psutil.Error):
            total += process.memory_full_info().uss
    return total


def end(processes: Iterable[psutil.Process]) -> None:
    for process in processes:
        with suppress(psutil.Error):
            process.kill()


def end_descendants() -> None:
    with suppress(ChildProcessError):
        if sys.platform == "linux":
            os.waitpid(-1, os.WNOHANG)  # raises if there are none, far sooner than a search would
        end(descendants(os.getpid()))


def end_group(leader: int) -> None:
    if sys.platform != "win32":
        with suppress(OSError):
            os.killpg(leader, signal.SIGKILL)


def end_strays() -> None:
    """End the daemons of submissions that crashed. They are known by the mark that they inherit."""
    grader = psutil.Process()
    for process in psutil.process_iter():
        with suppress(psutil.Error, OSError):
            is_new = process.create_time() >= grader.create_time()
            is_stray = is_new and grader.pid not in (process.pid, process.ppid())
            if is_stray and process.environ().get(_MARK) == _THIS_GRADER:
                process.kill()
