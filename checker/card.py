"""The card in which feedback is drawn, as plain text and as HTML."""

from dataclasses import dataclass

from checker import short_errors
from goldfish.views import markup
from goldfish.views.markup import Tone, View, escape, panel, prose
from goldfish.views.notebook import in_notebook

Lines = list[tuple[str, str]]  # each a label and a sentence

short_errors.watch()


class Shown:
    """Shows its `view` in a notebook once, whether or not it is also the cell's last value."""

    _shown_in_cell: int | None = None

    @property
    def view(self) -> View:
        raise NotImplementedError

    @property
    def message(self) -> str:
        return self.view.text

    def __repr__(self) -> str:
        return self.message

    def show(self) -> None:
        if in_notebook():
            self._ipython_display_()

    def _ipython_display_(self) -> None:
        from IPython import get_ipython
        from IPython.display import display

        cell = get_ipython().execution_count
        if cell != self._shown_in_cell:
            self._shown_in_cell = cell
            display(self.view)


@dataclass(repr=False)
class Card(Shown):
    drawn: View

    @property
    def view(self) -> View:
        return self.drawn


def card(heading: str, lines: Lines, tone: Tone, *below: View | None) -> View:
    """A heading, then each sentence that is not empty behind its label, then the views."""
    said = [(label and f"{label}: ", sentence) for label, sentence in lines if sentence]
    indent = 0.64 * max((len(label) for label, _ in said), default=0)
    html = [f'<div style="font-size:15px"><strong>{escape(heading)}</strong></div>']
    html += [_line_html(label, sentence, indent) for label, sentence in said]
    text = [heading, *(label + sentence for label, sentence in said)]
    for view in filter(None, below):
        html.append(f'<div style="margin-top:10px">{view.html}</div>')
        text.append(view.text)
    return View(panel("".join(html), tone), markup.printable("\n".join(filter(None, text))))


def _line_html(label: str, sentence: str, indent: float) -> str:
    """Labels have a column, `indent` ems wide. In a narrow window a sentence goes under its own."""
    if not label:
        return f'<div style="margin-top:4px">{prose(sentence)}</div>'
    return (
        '<div style="margin-top:4px;display:flex;flex-wrap:wrap">'
        f'<strong style="width:{indent:.1f}em">{escape(label)}</strong>'
        f'<div style="flex-grow:1;width:22em;min-width:0">{prose(sentence)}</div></div>'
    )


def folded_hints(name: str, hints: list[str]) -> View:
    """Each hint opens with a click, and holds the next. Plain HTML, so it needs no kernel."""
    html = prose(f'Still stuck? Try `check.solution("{name}")` in a new cell.')
    for number, hint in reversed(list(enumerate(hints, 1))):
        html = (
            f'<details><summary style="cursor:pointer"><strong>Hint {number} of {len(hints)}'
            f'</strong></summary><div style="margin:2px 0 6px 1em">{prose(hint)}</div>'
            f"{html}</details>"
        )
    return View(html, f'Stuck? Run `check.hint("{name}")`.')


def folded_fix(fix: str) -> View:
    """It opens with a click, and has no plain text: a learner should get to think first."""
    html = (
        '<details><summary style="cursor:pointer"><strong>Show a fix</strong></summary>'
        f'<div style="margin:2px 0 6px 1em">{prose(fix)}</div></details>'
    )
    return View(html, "")


def code_block(source: str) -> View:
    style = f"{markup.MONOSPACE};font-size:13px;margin:0;padding:8px;overflow-x:auto"
    return View(f'<pre style="{style}">{escape(source)}</pre>', source)
