"""Stopping a learner's endless or swelling loop, without a second process or a signal."""

import contextlib
import os
import sys
import sysconfig
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import lru_cache
from types import CodeType, FrameType
from typing import Any

import goldfish
from checker import judges

MAX_SECONDS = 3.0  # of processor time, so that a busy computer fails nobody
MAX_WAIT = 5  # times that on the clock: a pause after each streamed piece is no endless loop
MAX_STEPS = 1_000_000  # ends a fast loop that appends, before it fills the memory
MAX_GROWTH = 100 * 2**20  # bytes. A list that doubles needs very few steps
_WEIGH_EVERY = 0.002  # seconds: asking for the memory at each step would be slow

_NOT_THE_LEARNERS = (
    "<frozen",
    os.path.dirname(__file__) + os.sep,
    os.path.dirname(goldfish.__file__) + os.sep,
    str(judges.FOLDER) + os.sep,
    os.path.dirname(contextlib.__file__) + os.sep,  # the standard library may be in a zip
    *(sysconfig.get_path(name).replace("//", "/") for name in ("stdlib", "purelib", "platlib")),
)


class TookTooLong(BaseException):
    """Raised inside the learner's code. It is no Exception, so that they rarely catch it."""


class GrewTooLarge(TookTooLong):
    pass


def is_learners(code: CodeType) -> bool:
    return not code.co_filename.startswith(_NOT_THE_LEARNERS)


def memory_in_use() -> int:
    return int(_process(os.getpid()).memory_info().rss)


@lru_cache(maxsize=1)
def _process(pid: int) -> Any:
    import psutil

    return psutil.Process(pid)


class Deadline:
    """The limits count from the learner's first step, so not what a judge imports before it."""

    def __init__(self) -> None:
        self.rearm: Callable[[], None] = lambda: None
        self._paused = False
        self.restart()

    @contextmanager
    def paused(self) -> Iterator[None]:
        """For a slow import, whose generated code has no file and so passes for the learner's."""
        self._paused = True
        try:
            yield
        finally:
            self._paused = False

    def restart(self, most_steps: int | None = None) -> None:
        self._steps, self._most_steps, self._memory = 0, most_steps or MAX_STEPS, 0
        self.rearm()

    def step(self) -> type[TookTooLong] | None:
        if self._paused:
            return None
        now = time.monotonic()
        if not self._steps:
            self._began, self._weighed, self._had_worked = now, now, time.process_time()
        self._steps += 1
        if now - self._weighed > _WEIGH_EVERY:
            memory = memory_in_use()
            self._memory = self._memory or memory
            if memory - self._memory > MAX_GROWTH:
                return GrewTooLarge
            worked = time.process_time() - self._had_worked
            if worked > MAX_SECONDS or now - self._began > MAX_SECONDS * MAX_WAIT:
                return TookTooLong
            self._weighed = now
        return TookTooLong if self._steps > self._most_steps else None


@contextmanager
def deadline() -> Iterator[Deadline]:
    """Inside the block, the learner's code is stopped once it is past any of the limits."""
    limits, monitoring = Deadline(), vars(sys).get("monitoring")
    free_tools = [tool for tool in (4, 3) if monitoring and monitoring.get_tool(tool) is None]
    with _monitored(limits, monitoring, free_tools[0]) if free_tools else _traced(limits):
        yield limits


@contextmanager
def _monitored(limits: Deadline, monitoring: Any, tool: int) -> Iterator[None]:
    def on_step(code: CodeType, *_: int) -> Any:
        if not is_learners(code):
            return monitoring.DISABLE
        if stop := limits.step():
            raise stop
        return None

    events = monitoring.events
    monitoring.use_tool_id(tool, "goldfish checker")
    for event in (events.JUMP, events.PY_START):
        monitoring.register_callback(tool, event, on_step)
    monitoring.set_events(tool, events.JUMP | events.PY_START)
    try:
        yield
    finally:
        monitoring.set_events(tool, 0)
        monitoring.free_tool_id(tool)


@contextmanager
def _traced(limits: Deadline) -> Iterator[None]:
    """For Python 3.11, which removes a tracer as soon as it raises."""
    previous, active = sys.gettrace(), True

    class Rearming:
        def __del__(self) -> None:
            # A bare `except:` has just dropped the error, so the loop needs stopping again.
            frame = sys._getframe().f_back
            if active and frame and is_learners(frame.f_code):
                frame.f_trace = trace
                sys.settrace(trace)

    def trace(frame: FrameType, event: str, _: Any) -> Any:
        if not is_learners(frame.f_code):
            return None
        if event == "call" and _has_a_one_line_loop(frame.f_code):
            frame.f_trace_opcodes = True
        if event in ("line", "opcode") and (stop := limits.step()):
            raise stop(Rearming())
        return trace

    limits.rearm = lambda: sys.settrace(trace)
    limits.rearm()
    try:
        yield
    finally:
        active = False
        sys.settrace(previous)


@lru_cache
def _has_a_one_line_loop(code: CodeType) -> bool:
    """`while True: pass` is a jump to itself, which no line event reports."""
    import dis

    return any(i.opname == "JUMP_BACKWARD" and i.arg == 1 for i in dis.get_instructions(code))
