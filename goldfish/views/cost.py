"""Sliders for what a conversation costs as it grows."""

import math
from itertools import accumulate

import matplotlib
from matplotlib.figure import Figure

from goldfish.errors import GoldfishError
from goldfish.messages.reply import Usage
from goldfish.views import charts, markup
from goldfish.views.interactive import Interactive, html_box, slider, with_number
from goldfish.views.markup import View, cell, escape, muted, panel, plural

_ESTIMATE = "An estimate, worked out from these sizes: no model counted it."


def even_usages(turns: int, message_tokens: int) -> list[Usage]:
    """A conversation in which every question and every reply is `message_tokens` long."""
    return [Usage((2 * turn + 1) * message_tokens, message_tokens) for turn in range(turns)]


def dollars(amount: float) -> str:
    """To the cent, or to two figures where a cent is too coarse."""
    places = 2 if amount == 0 or amount >= 0.1 else 1 - math.floor(math.log10(amount))
    return f"${amount:,.{places}f}"


class CostSliders(Interactive):
    """The sliders `turns` and `tokens` drive `chart` and `summary`."""

    def __init__(self, price_per_million: float) -> None:
        if not isinstance(price_per_million, int | float) or not 0 <= price_per_million < math.inf:
            raise GoldfishError("Give the price as a number: dollars for a million input tokens.")
        self._price = price_per_million
        self.turns = slider("turns", 20, 1, 200)
        self.tokens = slider("tokens a message", 100, 10, 1000, step=10)
        self.chart, self.summary = html_box(), html_box()
        self._plot = _CostPlot()
        for control in (self.turns, self.tokens):
            control.observe(self._redraw, "value")
        self._redraw()
        super().__init__(
            with_number(self.turns), with_number(self.tokens), self.chart, self.summary
        )

    def _total(self, turns: int) -> int:
        return sum(usage.input_tokens for usage in even_usages(turns, self.tokens.value))

    def _money(self, turns: int) -> str:
        return dollars(self._total(turns) * self._price / 1e6)

    def _words(self) -> str:
        turns = self.turns.value
        resent, new = charts.split_resent(even_usages(turns, self.tokens.value))
        return (
            f"With {self.tokens.value:,} tokens a message, turn {turns} sends "
            f"{resent[-1] + new[-1]:,} tokens. The total for {plural(turns, 'turn')} is "
            f"{self._total(turns):,} input tokens, of which {sum(resent):,} are resent. "
            f"At ${self._price:g} a million, that input costs {self._money(turns)}. "
            f"Twice the turns would cost {self._money(2 * turns)}."
        )

    def _redraw(self, _change: object = None) -> None:
        words = self._words()
        self._plot.update(even_usages(self.turns.value, self.tokens.value))
        alt = f"Input tokens a turn climb in a straight line, and their total curves up. {words}"
        self.chart.value = charts.live_image(self._plot.figure, f"{alt} {_ESTIMATE}")
        self.summary.value = panel(f"{escape(words)} {muted(_ESTIMATE)}")

    def still(self) -> View:
        rows = ""
        for turns in (10, 20, 40, 80, 160):
            last = even_usages(turns, self.tokens.value)[-1].input_tokens
            values = (str(turns), f"{last:,}", f"{self._total(turns):,}", self._money(turns))
            rows += markup.row("".join(cell(escape(value)) for value in values))
        headings = ["turns", "input tokens in the last turn", "input tokens in all", "cost"]
        table = markup.table(dict.fromkeys(headings, ""), rows)
        hint = muted(f"{_ESTIMATE} Run this cell to get sliders for both.")
        return View(panel(f"{escape(self._words())}{table}{hint}"), self._words())


class _CostPlot:
    """One figure whose shapes are moved, with fixed margins: far quicker than a new figure."""

    def __init__(self) -> None:
        with matplotlib.rc_context(charts.FIXED_MARGINS):
            self.figure = Figure(figsize=(charts.WIDTH, 4.4))
            margins = {"left": 0.18, "right": 0.96, "bottom": 0.13, "top": 0.92, "hspace": 0.3}
            self._each, self._total = self.figure.subplots(2, sharex=True, gridspec_kw=margins)
            self._new = self._each.stairs([0], fill=True, **charts.NEW)
            self._resent = self._each.stairs([0], fill=True, **charts.RESENT)
            self._curve = self._total.plot([], [])[0]
            self._each.legend(loc="upper left")
            for axes, xlabel, title in [
                (self._each, "", "a turn"),
                (self._total, "turn", "so far"),
            ]:
                charts.label_axes(axes, xlabel, "")
                axes.locator_params(nbins=4)
                # A fixed place spares a search for one at each redraw.
                axes.set_title(f"estimated input tokens {title}", y=1)

    def update(self, usages: list[Usage]) -> None:
        inputs = [usage.input_tokens for usage in usages]
        edges = [turn + 0.5 for turn in range(len(usages) + 1)]
        totals = list(accumulate(inputs, initial=0))
        self._new.set_data(inputs, edges)
        self._resent.set_data(charts.split_resent(usages)[0], edges)
        self._curve.set_data(range(len(totals)), totals)
        self._each.set(ylim=(0, inputs[-1] * 1.05))
        self._total.set(xlim=(0, edges[-1]), ylim=(0, totals[-1] * 1.05))


def cost_sliders(price_per_million: float) -> CostSliders:
    """Sliders for turns and message size, at this price in dollars for a million input tokens."""
    return CostSliders(price_per_million)
