"""A question to answer before running the next cell.

It is plain HTML, so it still works after a restart, in a reopened notebook and with no kernel.
"""

from collections.abc import Sequence
from string import ascii_uppercase
from zlib import crc32

from goldfish.errors import GoldfishError
from goldfish.views import markup
from goldfish.views.markup import View, badge, muted, panel, prose, tint

_BUTTON = (
    "display:block;cursor:pointer;margin-top:6px;padding:6px 10px;border-radius:6px;"
    f"border:1px solid {tint(markup.BLUE, 0.6)};background-color:{tint(markup.SKY, 0.1)}"
)


def predict(question: str, choices: Sequence[str], answer: int, explanation: str) -> View:
    """Ask `question`. `answer` is the index of the right choice. `Backticks` mark code."""
    if isinstance(choices, str) or not 2 <= len(choices) <= len(ascii_uppercase):
        raise GoldfishError("A prediction needs a list of 2 to 26 choices.")
    if answer not in range(len(choices)):
        raise GoldfishError(f"`answer` must be the index of a choice, 0 to {len(choices) - 1}.")
    lettered = dict(zip(ascii_uppercase, choices, strict=False))
    group = f"predict-{crc32(ascii(question).encode())}"  # of one group, one stays open
    buttons = "".join(
        f'<details name="{group}"><summary style="{_BUTTON}">{badge(letter, markup.SKY)} '
        f"{prose(choice)}</summary>{_verdict(letter, ascii_uppercase[answer], explanation)}"
        "</details>"
        for letter, choice in lettered.items()
    )
    html = f"<strong>Predict.</strong> {prose(question)} &nbsp;{muted('Click one.')}"
    html += f'<div class="goldfish-choices">{buttons}</div>'
    lines = [f"Predict. {question}", *(f"{letter}. {text}" for letter, text in lettered.items())]
    return View(panel(html), "\n  ".join(lines))


def _verdict(chosen: str, right: str, explanation: str) -> str:
    if chosen == right:
        return panel(f"<strong>✓ Right.</strong> {prose(explanation)}", "good")
    return panel(f"<strong>✗ The answer is {right}.</strong> {prose(explanation)}", "bad")
