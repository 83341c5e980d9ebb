"""Run a program for a while, and leave nothing of it running afterwards."""

import signal
import subprocess
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

import psutil

STOP_SECONDS = 10.0


@contextmanager
def child_process(words: list[str], **options: Any) -> Iterator[subprocess.Popen[bytes]]:
    # In a group of its own, it outlives a Ctrl-C that the learner then takes back.
    if sys.platform == "win32":
        options["creationflags"] = subprocess.CREATE_NEW_PROCESS_GROUP
    else:
        options["process_group"] = 0
    with exit_on_termination():
        process = subprocess.Popen(words, stdin=subprocess.DEVNULL, **options)
        try:
            yield process
        finally:
            if process.poll() is None:
                _stop(process)


def _stop(process: subprocess.Popen[bytes]) -> None:
    """Stop the process and those that it started, such as the ones in which Ollama runs models."""
    family = []
    with suppress(psutil.NoSuchProcess):
        family = [parent := psutil.Process(process.pid), *parent.children(recursive=True)]
    for member in family:
        with suppress(psutil.NoSuchProcess):
            member.terminate()
    try:
        with suppress(subprocess.TimeoutExpired):
            process.wait(STOP_SECONDS)
    finally:
        for member in family:
            with suppress(psutil.NoSuchProcess):
                member.kill()


@contextmanager
def exit_on_termination() -> Iterator[None]:
    """Have `kill` and a closed terminal unwind the stack, as Ctrl-C does, to clean up."""
    numbers = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP") if hasattr(signal, name)]
    in_main_thread = threading.current_thread() is threading.main_thread()
    fatal = [n for n in numbers if in_main_thread and signal.getsignal(n) == signal.SIG_DFL]
    for number in fatal:
        signal.signal(number, lambda received, _: sys.exit(128 + received))
    try:
        yield
    finally:
        for number in fatal:
            signal.signal(number, signal.SIG_DFL)
