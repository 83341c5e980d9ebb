"""The comparison's results, drawn."""

from collections.abc import Mapping
from itertools import cycle

import matplotlib
from matplotlib.figure import Figure

from goldfish.comparison.play import Outcome
from goldfish.views import markup
from goldfish.views.charts import STYLE, label_axes
from goldfish.views.markup import View, cell, escape


def recall_chart(outcomes: Mapping[str, Outcome]) -> Figure:
    """A point for each policy: what it cost against what the model recalled."""
    facts = max(len(outcome.answers) for outcome in outcomes.values())
    dearest = max(outcome.total_tokens for outcome in outcomes.values())
    with matplotlib.rc_context(STYLE):
        figure = Figure()
        axes = figure.add_subplot()
        for (name, outcome), marker in zip(outcomes.items(), cycle("os^DvPX")):
            point = outcome.total_tokens, len(outcome.recalled)
            axes.plot(*point, marker=marker, markersize=10, linestyle="", label=name, clip_on=False)
        axes.legend(loc="upper left", bbox_to_anchor=(1, 1))
        axes.set(xlim=(0, dearest * 1.08), ylim=(0, facts))
        label_axes(axes, "total tokens, the summariser's included", f"facts recalled, of {facts}")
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
        markup.row(cell(escape(label)) + "".join(cell(value, _CENTRED) for value in values))
        for label, *values in rows
    )
    columns = {"fact": "width:260px", **dict.fromkeys(outcomes, _CENTRED)}
    text = "\n".join(" | ".join(row) for row in [list(columns), *rows])
    return View(markup.titled("What the model recalled", "", markup.table(columns, body)), text)


_CENTRED = "text-align:center"
