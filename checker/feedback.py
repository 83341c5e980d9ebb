"""What the learner reads, as plain text and as HTML."""

import sys
from dataclasses import dataclass, field
from typing import Literal

from checker.exercise import Exercise
from checker.verdict import Wrong
from goldfish.views import markup
from goldfish.views.markup import View, escape, panel
from goldfish.views.notebook import in_notebook

Status = Literal["passed", "failed", "unattempted"]


@dataclass(repr=False)
class Card:
    """Shows itself in a notebook once, whether or not it is also the cell's last value."""

    view: View
    _shown_in_cell: int | None = field(default=None, init=False, compare=False)

    @property
    def message(self) -> str:
        return self.view.text

    def __repr__(self) -> str:
        return self.view.text

    def show(self) -> None:
        if in_notebook():
            self._ipython_display_()

    def _ipython_display_(self) -> None:
        from IPython.display import display

        cell = sys.modules["IPython"].get_ipython().execution_count
        if cell != self._shown_in_cell:
            self._shown_in_cell = cell
            display(self.view)


@dataclass(repr=False)
class Result(Card):
    """`code` names the mistake in a failed answer. A result is true only if it passed."""

    exercise: str
    status: Status
    code: str = ""

    def __bool__(self) -> bool:
        return self.status == "passed"


def passed(exercise: Exercise) -> Result:
    view = card(f"✓ Passed: {exercise.name}", [("", exercise.takeaway)], "good")
    return Result(view, exercise.name, "passed")


def unattempted(exercise: Exercise) -> Result:
    advice = "Write your answer in the cell above, run it, then run this cell again."
    view = card(f"○ Not attempted yet: {exercise.name}", [("", advice)], "neutral")
    return Result(view, exercise.name, "unattempted")


def failed(name: str, wrong: Wrong, tried: str = "", *, offer_hint: bool = True) -> Result:
    from goldfish.views.conversation import show

    lines = [
        ("The check tried", f"{tried}." if tried else ""),
        ("What happened", wrong.did),
        ("What is needed", wrong.expected),
        ("Why it matters", wrong.leads_to),
        ("Stuck?", f'Run `check.hint("{name}")`.' if offer_hint else ""),
    ]
    picture = None
    if isinstance(wrong.messages, list) and wrong.messages:
        picture = show(wrong.messages, fault=wrong.index, note="look here")
    return Result(card(f"✗ Not yet: {name}", lines, "bad", picture), name, "failed", wrong.code)


def card(
    heading: str, lines: list[tuple[str, str]], tone: markup.Tone, extra: View | None = None
) -> View:
    """A heading, then each sentence that is not empty behind its label, then `extra`."""
    html, text = [f"<div><strong>{escape(heading)}</strong></div>"], [heading]
    for label, sentence in lines:
        if sentence:
            lead = f"{label}{'' if label.endswith('?') else ':'} " if label else ""
            bold = f"<strong>{escape(lead)}</strong>" if lead else ""
            html.append(f'<div style="margin-top:4px">{bold}{_with_code(sentence)}</div>')
            text.append(lead + sentence)
    if extra:
        html.append(extra.html)
        text.append(extra.text)
    return View(panel("".join(html), tone), markup.printable("\n".join(text)))


def code_block(source: str) -> View:
    return View(f'<pre style="margin-top:8px;overflow-x:auto">{escape(source)}</pre>', source)


def _with_code(sentence: str) -> str:
    parts = sentence.split("`")
    return "".join(markup.code(p) if n % 2 else escape(p) for n, p in enumerate(parts))
