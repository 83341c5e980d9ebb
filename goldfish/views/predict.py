"""A question to answer before running the next cell."""

from collections.abc import Sequence
from functools import partial
from string import ascii_uppercase

import ipywidgets

from goldfish.errors import GoldfishError
from goldfish.views.interactive import Interactive, html_box
from goldfish.views.markup import View, muted, panel, prose


class Prediction(Interactive):
    """`buttons` has one button a choice; `feedback` is empty until one is pressed."""

    def __init__(
        self, question: str, choices: Sequence[str], answer: int, explanation: str
    ) -> None:
        if isinstance(choices, str) or not 2 <= len(choices) <= len(ascii_uppercase):
            raise GoldfishError("A prediction needs a list of 2 to 26 choices.")
        if answer not in range(len(choices)):
            raise GoldfishError(f"`answer` must be the index of a choice, 0 to {len(choices) - 1}.")
        self._question, self._answer, self._explanation = question, answer, explanation
        self._choices = [f"{a}. {text}" for a, text in zip(ascii_uppercase, choices, strict=False)]
        self.choice: int | None = None
        self.buttons = [self._button(index) for index in range(len(choices))]
        self.feedback = html_box()
        # The words stand beside their button, since a button cuts a long label short.
        rows = [
            ipywidgets.HBox(
                [
                    button,
                    html_box(
                        f'<div style="line-height:1.5;padding:4px 0">{prose(text)}</div>', flex="1"
                    ),
                ]
            )
            for button, text in zip(self.buttons, choices, strict=True)
        ]
        super().__init__(html_box(panel(self._heading())), *rows, self.feedback)

    def _button(self, index: int) -> ipywidgets.Button:
        button = ipywidgets.Button(
            description=ascii_uppercase[index],
            tooltip=self._choices[index],
            style={"font_weight": "bold"},
            layout={"width": "56px", "margin": "2px 8px 2px 2px"},
        )
        button.on_click(partial(self._choose, index))
        return button

    def _heading(self) -> str:
        return f"<strong>Predict.</strong> {prose(self._question)}"

    def _choose(self, index: int, _button: ipywidgets.Button) -> None:
        self.choice = index
        for position, button in enumerate(self.buttons):
            button.button_style = "primary" if position == index else ""
        right = index == self._answer
        verdict = "✓ Right." if right else f"✗ Not {ascii_uppercase[index]}."
        html = f"<strong>{verdict}</strong> {self._reveal()}"
        self.feedback.value = panel(html, "good" if right else "neutral")

    def _reveal(self) -> str:
        return f"The answer is {ascii_uppercase[self._answer]}. {prose(self._explanation)}"

    def still(self) -> View:
        choices = "".join(f"<div>{prose(choice)}</div>" for choice in self._choices)
        summary = muted("Make your choice, then open the answer")
        html = (
            f'{self._heading()}<div style="margin:6px 0">{choices}</div>'
            f"<details><summary>{summary}</summary>{self._reveal()}</details>"
        )
        return View(panel(html), "\n  ".join([f"Predict. {self._question}", *self._choices]))


def predict(question: str, choices: Sequence[str], answer: int, explanation: str) -> Prediction:
    """Ask `question`. `answer` is the index of the right choice. `Backticks` mark code."""
    return Prediction(question, choices, answer, explanation)
