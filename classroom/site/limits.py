"""What keeps a tab usable when a cell has no end. There, the Stop button cannot reach Python."""

import asyncio
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from types import CodeType
from typing import Any, NoReturn

from checker import deadline

CELL_SECONDS = 20.0
_LONGEST_STEP = 0.1  # seconds. The rest of it was a wait: for a model, an import or input()

# Each write is a message to the page, which freezes if they come faster than it can draw them.
MOST_WRITES = 4_000  # `print(x)` makes two
MOST_CHARACTERS = 200_000
MOST_DISPLAYS = 200
_TOO_MUCH = "\n[This cell has shown as much as a tab can take. The rest is left out.]\n"


def set_limits(shell: Any) -> "Watchdog":
    """Limit the time and the output of each cell, and of each click on a widget."""
    watchdog = Watchdog(shell.kernel)
    _count_pauses(watchdog)
    _limit_output(shell)
    return watchdog


class _Tally:
    """A total that starts again with each request to the kernel."""

    def __init__(self, kernel: Any) -> None:
        self._kernel = kernel
        self._request = None
        self._total = 0.0

    def add(self, amount: float) -> float:
        request = self._kernel.get_parent()
        if request is not self._request:
            self._request, self._total = request, 0.0
        self._total += amount
        return self._total


class Watchdog:
    """Stops a learner's loop once its steps and its pauses have taken CELL_SECONDS."""

    _TOOL = 2

    def __init__(self, kernel: Any) -> None:
        self._spent = _Tally(kernel)
        self._last_step = 0.0
        self._monitoring = vars(sys)["monitoring"]
        self._monitoring.use_tool_id(self._TOOL, "goldfish watchdog")
        self._monitoring.register_callback(self._TOOL, self._monitoring.events.JUMP, self._step)
        self._watch(True)

    @contextmanager
    def resting(self) -> Iterator[None]:
        """Leave the block alone. This is for a check, which has limits of its own."""
        self._watch(False)
        try:
            yield
        finally:
            self._watch(True)

    def allow_pause(self, seconds: float) -> None:
        """Count a pause before it begins, since nothing can end it afterwards."""
        is_long = seconds > CELL_SECONDS
        if is_long or (self._is_watching and self._spent.add(seconds) > CELL_SECONDS):
            _stop(f"with this pause, the cell would run for over {CELL_SECONDS:g} seconds.")
        self._last_step = time.monotonic() + seconds

    def _watch(self, on: bool) -> None:
        self._is_watching = on
        self._monitoring.set_events(self._TOOL, self._monitoring.events.JUMP if on else 0)

    def _step(self, code: CodeType, *_: int) -> Any:
        if not deadline.is_learners(code):
            return self._monitoring.DISABLE
        now = time.monotonic()
        step, self._last_step = max(now - self._last_step, 0.0), now
        if self._spent.add(min(step, _LONGEST_STEP)) > CELL_SECONDS:
            _stop(f"a loop was still running after {CELL_SECONDS:g} seconds. Can it end?")
        return None


def _stop(reason: str) -> NoReturn:
    said = f"Stopped: {reason}"
    stop: Any = KeyboardInterrupt(said)
    stop._render_traceback_ = lambda: [said]  # IPython's hook for an error's own display
    raise stop


def _count_pauses(watchdog: Watchdog) -> None:
    """Have a pause count towards a cell's time, but not as work.

    Here `process_time` is only a clock, and a check would take a pause for an endless loop.
    """
    sleep, sleep_in_a_task, slept = time.sleep, asyncio.sleep, 0.0

    def counted(seconds: float) -> None:
        nonlocal slept
        watchdog.allow_pause(seconds)
        began = time.monotonic()
        sleep(seconds)
        slept += time.monotonic() - began

    def counted_in_a_task(delay: float, result: Any = None) -> Any:
        if deadline.is_learners(sys._getframe(1).f_code):
            watchdog.allow_pause(delay)
        return sleep_in_a_task(delay, result)

    vars(time).update(sleep=counted, process_time=lambda: time.monotonic() - slept)
    vars(asyncio).update(sleep=counted_in_a_task)


class _LimitedStream:
    """Standard output or error, of which the page gets only so much from one cell."""

    def __init__(self, stream: Any, kernel: Any) -> None:
        self.unlimited = stream
        self._share_used = _Tally(kernel)

    def write(self, text: str) -> int:
        share = max(1 / MOST_WRITES, len(text) / MOST_CHARACTERS)
        used = self._share_used.add(share)
        if used <= 1:
            self.unlimited.write(text)
        elif used - share <= 1:
            room = int((1 - (used - share)) * MOST_CHARACTERS)
            self.unlimited.write(text[:room] + _TOO_MUCH)
        return len(text)

    def __getattr__(self, name: str) -> Any:
        return getattr(self.unlimited, name)


def _limit_output(shell: Any) -> None:
    displays = _Tally(shell.kernel)

    def wrap_streams(_cell: object) -> None:
        # The kernel sets its streams up only after its extensions have loaded.
        shell.events.unregister("pre_run_cell", wrap_streams)
        sys.stdout = _LimitedStream(sys.stdout, shell.kernel)
        sys.stderr = _LimitedStream(sys.stderr, shell.kernel)

    def limited(send: Callable[..., None]) -> Callable[..., None]:
        def send_if_there_is_room(*args: Any, **options: Any) -> None:
            count = displays.add(1)
            if count <= MOST_DISPLAYS:
                send(*args, **options)
            elif count == MOST_DISPLAYS + 1:
                print(_TOO_MUCH)

        return send_if_there_is_room

    shell.events.register("pre_run_cell", wrap_streams)
    shell.display_pub.publish = limited(shell.display_pub.publish)
    shell.display_pub.clear_output = limited(shell.display_pub.clear_output)
