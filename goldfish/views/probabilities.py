"""A chart of the likeliest next tokens, from `llm.next_tokens`."""

from collections.abc import Mapping, Sequence

import matplotlib
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from goldfish.support.text import printable
from goldfish.views.charts import STYLE, WIDTH, show_chart

Choices = Sequence[tuple[str, float]]

_REPLY_ENDS = "the reply ends here"


def show_probabilities(results: Mapping[str, Choices]) -> None:
    """Draw a bar for each token. `results` has a title for each result of `llm.next_tokens`."""
    with matplotlib.rc_context(STYLE):
        figure = Figure(figsize=(WIDTH, 0.6 + 1.9 * len(results)), layout="constrained")
        for place, (title, choices) in enumerate(results.items(), start=1):
            axes = figure.add_subplot(len(results), 1, place)
            axes.set_title(printable(str(title)), parse_math=False)
            _draw_bars(axes, choices)
            if place == len(results):
                axes.set_xlabel("probability of coming next")
    show_chart(figure, " ".join(f"{title}: {_in_words(each)}." for title, each in results.items()))


def _draw_bars(axes: Axes, choices: Choices) -> None:
    # Quotes make a space or a new line visible, and `ascii` needs no letter that the font lacks.
    labels = [ascii(token) for token, _ in choices]
    bars = axes.barh(range(len(choices)), [probability for _, probability in choices])
    axes.bar_label(bars, fmt="{:.2f}", padding=3)
    axes.set_yticks(range(len(choices)), labels, parse_math=False)
    axes.set(xlim=(0, 1.1), xticks=[0, 0.25, 0.5, 0.75, 1])
    axes.invert_yaxis()
    axes.grid(False)
    if not choices:
        axes.text(0.5, 0.5, _REPLY_ENDS, ha="center", transform=axes.transAxes)


def _in_words(choices: Choices) -> str:
    listed = ", ".join(f"{token!r} {probability:.2f}" for token, probability in choices)
    return listed or _REPLY_ENDS
