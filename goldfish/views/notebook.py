"""Signs of life while a live model works. Outside a notebook they show nothing."""

import sys
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TypeVar

from goldfish.support.browser import IN_BROWSER
from goldfish.views.markup import View, escape, muted, panel

Item = TypeVar("Item")

# Recorded runs must never show progress, even on a busy machine: their outputs are compared.
PATIENCE_SECONDS = 20.0
PATIENCE_SECONDS_WHEN_LIVE = 1.0

_INTERRUPTED = "KeyboardInterrupt: you stopped the call, so there is no reply."

_already_waiting = ContextVar("already_waiting", default=False)
_live_calls = ContextVar("live_calls", default=0)


def in_notebook() -> bool:
    ipython = sys.modules.get("IPython")
    return ipython is not None and hasattr(ipython.get_ipython(), "kernel")


@contextmanager
def waiting(label: str) -> Iterator[None]:
    """Show `label` while the block runs, which must not print. Only the outermost label shows."""
    _live_calls.set(_live_calls.get() + 1)
    text = _one_line(label) if in_notebook() and not _already_waiting.get() else ""
    outer = _already_waiting.set(True)
    try:
        _write(text)
        yield
    except KeyboardInterrupt as interrupt:
        # IPython shows this line, in place of some 200 from inside the HTTP library.
        vars(interrupt)["_render_traceback_"] = lambda: [_INTERRUPTED]
        raise
    finally:
        _already_waiting.reset(outer)
        # Backspaces leave no trace, where an emptied display would leave a gap between prints.
        _write("\b" * len(text))


def _one_line(label: str) -> str:
    # A browser counts a character beyond U+FFFF as two, so one backspace would not erase it.
    plain = "".join(letter for letter in label if letter.isprintable() and letter <= "\uffff")
    return f"[{plain.rstrip('.… ')}…]" if plain else ""


def _write(text: str) -> None:
    if text:
        print(text, end="", flush=True)


def progress(items: Iterable[Item], label: str = "Running") -> Iterator[Item]:
    """Iterate over `items`. If that proves slow, show the time left and offer the recording."""
    steps = list(items)
    if not in_notebook():
        yield from steps
        return
    from IPython.display import display

    started, calls_before, handle, done = time.monotonic(), _live_calls.get(), None, 0
    try:
        for step in steps:
            yield step
            done += 1
            seconds = time.monotonic() - started
            live = _live_calls.get() > calls_before
            patience = PATIENCE_SECONDS_WHEN_LIVE if live else PATIENCE_SECONDS
            if handle:
                handle.update(time_left(label, done, len(steps), seconds))
            elif seconds > patience and done < len(steps):
                handle = display(time_left(label, done, len(steps), seconds), display_id=True)
    finally:
        if handle:
            text = f"{label}: {done} of {len(steps)} in {_duration(time.monotonic() - started)}."
            handle.update(View(muted(text), text))


def time_left(label: str, done: int, total: int, seconds: float) -> View:
    estimate = (
        f"{label}: {done} of {total}, about {_duration(seconds / done * (total - done))} left."
    )
    halt = "Restart" if IN_BROWSER else "Interrupt"
    offer = f'Too long? {halt} the kernel and use connect("recorded"), which is instant.'
    bar = f'<progress value="{done}" max="{total}"></progress>'
    return View(panel(f"{bar} {escape(estimate)}<br>{muted(offer)}"), f"{estimate} {offer}")


def _duration(seconds: float) -> str:
    return f"{seconds:.0f} s" if seconds < 90 else f"{seconds / 60:.0f} min"
