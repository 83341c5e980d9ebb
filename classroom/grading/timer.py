"""Interrupting a step as the learner would have, which keeps all that it has done so far."""

import _thread
import os
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from classroom.grading import machine


class Timer:
    """One thread serves every step, since starting one takes longer than most cells."""

    def __init__(self, seconds: float) -> None:
        self.is_overdue = False
        self._seconds, self._pid = seconds, os.getpid()
        self._ends: float | None = None
        self._lock = threading.Lock()
        threading.Thread(target=self._watch, daemon=True).start()

    @contextmanager
    def running(self) -> Iterator[None]:
        signal.signal(signal.SIGINT, signal.default_int_handler)
        self.is_overdue = False
        self._ends = machine.clock(self._pid) + self._seconds
        try:
            yield
        finally:
            with self._lock:  # so that no interrupt is on its way to the next step
                self._ends = None

    def restart(self) -> None:
        """Give the running step its whole time again."""
        with self._lock:
            if self._ends:
                self._ends = machine.clock(self._pid) + self._seconds

    def _watch(self) -> None:
        """Nothing need wake it: a step that begins during a wait ends after that wait."""
        never, left = threading.Event(), self._seconds  # a notebook may replace time.sleep
        while not never.wait(left):
            with self._lock:
                left = self._ends - machine.clock(self._pid) if self._ends else self._seconds
                if left < 0.01:
                    self.is_overdue, self._ends, left = True, None, self._seconds
                    _interrupt()


def _interrupt() -> None:
    if sys.platform == "win32":
        _thread.interrupt_main()
    else:
        signal.pthread_kill(threading.main_thread().ident or 0, signal.SIGINT)
