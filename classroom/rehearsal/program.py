"""The running program: its keyboard, its screen, whether it is at work, and its end."""

import os
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Any

import psutil

from classroom.rehearsal.keys import environment_for
from classroom.setup.child_process import exit_on_termination
from goldfish import GoldfishError

MOST_OUTPUT = 16 * 2**20  # bytes
_FAMILY_SECONDS = 0.25  # looking for its children reads the whole table of processes
_MARK = "GOLDFISH_REHEARSAL"  # a variable that all it starts will inherit


def start(command: Sequence[str], variables: dict[str, str], **options: Any) -> psutil.Popen:
    try:
        return psutil.Popen(list(command), env=variables, **options)
    except OSError as error:
        raise GoldfishError(
            f"Could not start {command[0]!r}: {error.strerror}. After --, give the whole command "
            "that you would type, such as: python chat.py"
        ) from None


def family_of(process: psutil.Process) -> list[psutil.Process]:
    with suppress(psutil.Error):
        return [process, *process.children(recursive=True)]
    return []


def kill(processes: list[psutil.Process]) -> None:
    for process in processes:
        with suppress(psutil.Error):
            process.kill()


class Program:
    """It reads from a pipe and writes to one, and has no terminal."""

    def __init__(self, command: Sequence[str], url: str) -> None:
        self.output = bytearray()
        self.last_printed = time.monotonic()
        self._url = url
        # Our own copy of the reading end shows whether the program has taken a line.
        self._unread, keyboard = os.pipe()
        self._keyboard = os.fdopen(keyboard, "wb", buffering=0)
        variables = {_MARK: url, "PYTHONUNBUFFERED": "1", "PYTHONIOENCODING": "utf-8"}
        self._process = start(
            command,
            environment_for(url) | variables,
            stdin=self._unread,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            start_new_session=True,
        )
        self._began = self._process.create_time()
        self._family, self._family_seen = [self._process], time.monotonic()
        self._processor_time = 0.0
        self._reader = threading.Thread(target=self._read_output, daemon=True)
        self._reader.start()

    def _read_output(self) -> None:
        with self._process.stdout as screen:
            while len(self.output) <= MOST_OUTPUT and (piece := screen.read1()):
                self.output += piece
                self.last_printed = time.monotonic()

    def printed_since(self, position: int = 0) -> str:
        return self.output[position:].decode("utf-8", "replace")

    def type_line(self, line: str) -> None:
        self._keyboard.write(f"{line}\n".encode())

    def end_input(self) -> None:
        self._keyboard.close()

    @property
    def has_unread_input(self) -> bool:
        if sys.platform == "win32" or self._keyboard.closed:
            return False
        import select

        return bool(select.select([self._unread], [], [], 0)[0])

    @property
    def has_ended(self) -> bool:
        if self._process.poll() is None:
            return False
        self._reader.join(0.2)  # for its last words
        return True

    def is_working(self) -> bool:
        """Whether it, or anything that it started, has used the processor since the last look."""
        if time.monotonic() - self._family_seen > _FAMILY_SECONDS:
            self._family, self._family_seen = family_of(self._process), time.monotonic()
        before, self._processor_time, is_waiting_to_run = self._processor_time, 0.0, False
        for member in self._family:
            with suppress(psutil.Error), member.oneshot():
                self._processor_time += sum(member.cpu_times()[:2])
                if sys.platform == "linux":  # elsewhere a process that sleeps is "running" too
                    busy = (psutil.STATUS_RUNNING, psutil.STATUS_DISK_SLEEP)
                    is_waiting_to_run |= member.status() in busy
        return is_waiting_to_run or self._processor_time != before

    def end(self) -> None:
        family = family_of(self._process)
        if sys.platform != "win32":
            with suppress(OSError):
                os.killpg(self._process.pid, signal.SIGKILL)
        kill(family + self._strays())
        self._process.wait()
        self._keyboard.close()
        os.close(self._unread)

    def _strays(self) -> list[psutil.Process]:
        """What it started that has left its family, as a daemon does."""
        strays = []
        for process in psutil.process_iter():
            with suppress(psutil.Error, OSError):
                is_new = process.create_time() >= self._began
                if is_new and process.environ().get(_MARK) == self._url:
                    strays.append(process)
        return strays


@contextmanager
def running(command: Sequence[str], url: str) -> Iterator[Program]:
    with exit_on_termination():
        program = Program(command, url)
        try:
            yield program
        finally:
            program.end()
