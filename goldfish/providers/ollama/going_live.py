"""What a learner on the recordings is told about a live model.

`lab` keeps one line of news in a file that its kernels inherit the name of, so that a kernel
which started before the model came still learns of it.
"""

import os
import re
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from html import escape
from pathlib import Path
from typing import Literal

from goldfish.files.writing import write_atomically
from goldfish.support import browser
from goldfish.support.paths import command

NEWS_VARIABLE = "GOLDFISH_MODEL_NEWS"

_advice_given: set[str] = set()
_teller: ContextVar[Callable[[str], object] | None] = ContextVar("teller", default=None)


def go_live() -> str:
    """Say how this learner can get a live model, from where they are now."""
    if browser.IN_BROWSER:
        return browser.GO_LIVE
    if os.environ.get("GOLDFISH_MODEL", "").strip() == "recorded":
        # Tests, nbval and the grader set this, and compare outputs: nothing here may vary.
        return "For a live model, start the course with `lab --live` and no GOLDFISH_MODEL."
    match _news():
        case ["ready", model]:
            return f"{model} is ready. To switch to it, run `llm = connect()` again."
        case ["failed"]:
            return (
                "The model's download failed: see the terminal. "
                f"Stop the course, and `{command('lab --live')}` tries again."
            )
    if is_inside_the_lab():
        return on_its_way() or (
            "For a live model, choose File > Shut Down, then add --live to the command that "
            f"opened the lessons: `{command('lab --live')}`."
        )
    return f"For a live model, start the course with `{command('lab --live')}`."


def is_inside_the_lab() -> bool:
    """Whether `lab` started this program, as it does each kernel and terminal of JupyterLab."""
    return bool(os.environ.get(NEWS_VARIABLE))


def advise_once() -> None:
    """Show `go_live()` beside a reply of the stand-in, unless this program has shown it before.

    In the reply itself, it would be kept in the learner's list and resent with every call.
    """
    advice = go_live()
    gist = re.sub(r"\d+%", "", advice)  # a download that has got further is no news
    if gist not in _advice_given:
        _advice_given.add(gist)
        (_teller.get() or _show)(advice)


@contextmanager
def advice_collected() -> Iterator[list[str]]:
    """Gather the advice in place of showing it, for a widget, which has no cell to show it in."""
    collected: list[str] = []
    before = _teller.set(collected.append)
    try:
        yield collected
    finally:
        _teller.reset(before)


def _show(advice: str) -> None:
    ipython = sys.modules.get("IPython")
    if ipython and ipython.get_ipython():
        from IPython.display import display

        html = f'<div style="font-style:italic;opacity:0.75">{escape(advice)}</div>'
        display({"text/plain": advice, "text/html": html}, raw=True)
    else:
        print(advice, file=sys.stderr)  # a program's own output stays its own


def on_its_way() -> str:
    """How far the download is, or "" if there is none."""
    match _news():
        case ["downloading", percent]:
            return f"A live model is on its way ({percent}% downloaded)."
    return ""


def announce(state: Literal["downloading", "ready", "failed"], detail: object = "") -> None:
    if path := os.environ.get(NEWS_VARIABLE):
        with suppress(OSError):  # `lab` has ended, and nobody is left to tell
            write_atomically(Path(path), f"{state} {detail}")


def _news() -> list[str]:
    try:
        return Path(os.environ[NEWS_VARIABLE]).read_text("utf-8").split()
    except (KeyError, OSError, ValueError):
        return []
