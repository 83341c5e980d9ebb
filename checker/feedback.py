"""What the learner reads, as plain text and as HTML."""

import sys
from dataclasses import dataclass, field
from typing import Literal

from checker.exercise import Exercise
from checker.verdict import Wrong
from goldfish.views import markup
from goldfish.views.markup import View, escape, panel, prose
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
        size = len(wrong.messages)
        note = "look here" if wrong.index in range(-size, size) else ""
        picture = show(wrong.messages, title="The list", fault=wrong.index, note=note, total=False)
    return Result(card(f"✗ Not yet: {name}", lines, "bad", picture), name, "failed", wrong.code)


def card(
    heading: str, lines: list[tuple[str, str]], tone: markup.Tone, extra: View | None = None
) -> View:
    """A heading, then each sentence that is not empty behind its label, then `extra`."""
    said = [(_punctuated(label), sentence) for label, sentence in lines if sentence]
    indent = 0.64 * max((len(label) for label, _ in said), default=0)
    html = [f'<div style="font-size:15px"><strong>{escape(heading)}</strong></div>']
    html += [_line_html(label, sentence, indent) for label, sentence in said]
    text = [heading, *(label + sentence for label, sentence in said)]
    if extra:
        html.append(f'<div style="margin-top:12px">{extra.html}</div>')
        text.append(extra.text)
    return View(panel("".join(html), tone), markup.printable("\n".join(text)))


def _punctuated(label: str) -> str:
    return label and label + (" " if label.endswith("?") else ": ")


def _line_html(label: str, sentence: str, indent: float) -> str:
    """Labels hang in a column, `indent` ems wide, so that the sentences line up."""
    if not label:
        return f'<div style="margin-top:4px">{prose(sentence)}</div>'
    hanging = f'<strong style="float:left;margin-left:-{indent:.1f}em">{escape(label)}</strong>'
    return f'<div style="margin:4px 0 0 {indent:.1f}em">{hanging}{prose(sentence)}</div>'


def code_block(source: str) -> View:
    style = f"{markup.MONOSPACE};font-size:13px;margin:0;padding:8px;overflow-x:auto"
    return View(f'<pre style="{style}">{escape(source)}</pre>', source)
