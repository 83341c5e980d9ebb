"""Stopping a learner's endless loop, without a second process or a signal."""

import sys
import sysconfig
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from types import CodeType, FrameType
from typing import Any

import goldfish

MAX_SECONDS = 3.0  # of processor time, so that a busy computer fails nobody
MAX_WAIT = 5  # times that on the clock: a pause after each streamed piece is no endless loop
MAX_STEPS = 1_000_000  # ends a fast loop that appends, before it fills the memory

_NOT_THE_LEARNERS = (
    "<frozen",
    str(Path(__file__).parent / "_")[:-1],
    str(Path(goldfish.__file__).parent / "_")[:-1],
    *(sysconfig.get_path(name) for name in ("stdlib", "purelib", "platlib")),
)


class TookTooLong(BaseException):
    """Raised inside the learner's code. It is no Exception, so that they rarely catch it."""


def is_learners(code: CodeType) -> bool:
    return not code.co_filename.startswith(_NOT_THE_LEARNERS)


def deadline() -> AbstractContextManager[None]:
    """Inside the block, the learner's code is stopped once it is past any of the limits."""
    steps, began, had_worked = 0, 0.0, 0.0

    def overdue() -> bool:
        nonlocal steps, began, had_worked
        if not steps:  # what the judge did before, such as importing matplotlib, does not count
            began, had_worked = time.monotonic(), time.process_time()
        steps += 1
        taken = time.monotonic() - began
        if taken <= MAX_SECONDS:
            return steps > MAX_STEPS
        worked = time.process_time() - had_worked
        return steps > MAX_STEPS or worked > MAX_SECONDS or taken > MAX_SECONDS * MAX_WAIT

    return _monitored(overdue) if hasattr(sys, "monitoring") else _traced(overdue)


@contextmanager
def _monitored(overdue: Callable[[], bool]) -> Iterator[None]:
    monitoring: Any = vars(sys)["monitoring"]
    free_tools = [tool for tool in (4, 3) if monitoring.get_tool(tool) is None]
    if not free_tools:
        with _traced(overdue):
            yield
        return

    def on_step(code: CodeType, *_: int) -> Any:
        if not is_learners(code):
            return monitoring.DISABLE
        if overdue():
            raise TookTooLong
        return None

    tool, events = free_tools[0], monitoring.events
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
def _traced(overdue: Callable[[], bool]) -> Iterator[None]:
    """For Python 3.11, which removes a tracer as soon as it raises."""
    previous, active = sys.gettrace(), True

    class Rearming(TookTooLong):
        def __del__(self) -> None:
            # A bare `except:` has just dropped this error, so the loop needs stopping again.
            frame = sys._getframe().f_back
            if active and frame and is_learners(frame.f_code):
                frame.f_trace = trace
                sys.settrace(trace)

    def trace(frame: FrameType, event: str, _: Any) -> Any:
        if not is_learners(frame.f_code):
            return None
        if event == "call" and _has_a_one_line_loop(frame.f_code):
            frame.f_trace_opcodes = True
        if event in ("line", "opcode") and overdue():
            raise Rearming
        return trace

    sys.settrace(trace)
    try:
        yield
    finally:
        active = False
        sys.settrace(previous)


def _has_a_one_line_loop(code: CodeType) -> bool:
    """`while True: pass` is a jump to itself, which no line event reports."""
    import dis

    return any(i.opname == "JUMP_BACKWARD" and i.arg == 1 for i in dis.get_instructions(code))
