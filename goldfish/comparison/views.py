"""The comparison's results, drawn."""

from collections.abc import Mapping
from itertools import cycle
from typing import Any

import matplotlib
from matplotlib.figure import Figure

from goldfish.comparison.play import Outcome
from goldfish.views import markup
from goldfish.views.charts import STYLE, label_axes
from goldfish.views.markup import View, cell, escape

_CENTRED = "text-align:center;padding-left:0;padding-right:0"
# Where two policies score alike, one mark shows through the other.
_HOLLOW: dict[str, Any] = {"markersize": 11, "fillstyle": "none", "markeredgewidth": 2, "ls": ""}


def recall_chart(outcomes: Mapping[str, Outcome]) -> Figure:
    """A point for each policy: what it cost against what the model recalled."""
    facts = max(len(outcome.answers) for outcome in outcomes.values())
    dearest = max(outcome.total_tokens for outcome in outcomes.values())
    with matplotlib.rc_context(STYLE):
        figure = Figure(figsize=(9.2, 3.7), layout="constrained")
        axes = figure.add_subplot()
        for (name, outcome), marker in zip(outcomes.items(), cycle("os^DvPX")):
            point = outcome.total_tokens, len(outcome.recalled)
            axes.plot(*point, marker=marker, label=f"{name}: {outcome!r}", **_HOLLOW)
        axes.legend(loc="upper left", bbox_to_anchor=(1, 1))
        axes.set(xlim=(0, dearest * 1.08), ylim=(-0.6, facts + 0.6))
        label_axes(axes, "total tokens, the summariser's included", f"facts recalled, of {facts}")
        axes.locator_params("x", nbins=5)
        axes.xaxis.set_major_formatter("{x:,.0f}")
    return figure


def facts_table(outcomes: Mapping[str, Outcome]) -> View:
    """Which facts the model recalled under each policy, and what each policy cost."""
    runs = outcomes.values()
    rows = [
        [f"{fact.answer} (turn {fact.turn}, {fact.kind})"]
        + ["yes" if fact in run.recalled else "–" for run in runs]
        for fact in next(iter(runs)).answers
    ]
    rows += [
        ["facts recalled", *(str(len(run.recalled)) for run in runs)],
        ["total tokens", *(f"{run.total_tokens:,}" for run in runs)],
        ["of those, the summariser's", *(f"{run.summariser_tokens:,}" for run in runs)],
    ]
    body = "".join(
        markup.row(cell(escape(label)) + "".join(_value_cell(value) for value in values))
        for label, *values in rows
    )
    columns = {"fact": "width:260px", **dict.fromkeys(outcomes, _CENTRED)}
    text = "\n".join(" | ".join(row) for row in [list(columns), *rows])
    return View(markup.titled("What the model recalled", "", markup.table(columns, body)), text)


def _value_cell(value: str) -> str:
    return cell(markup.badge(value, markup.GREEN) if value == "yes" else value, _CENTRED)
