"""Charts in the course's style, and a way to show any figure with a description."""

import base64
import io
import math
from collections.abc import Iterable, Mapping, Sequence
from itertools import cycle
from typing import Any

import matplotlib
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.figure import Figure
from matplotlib.text import Text
from matplotlib.ticker import AutoLocator

from goldfish.errors import GoldfishError
from goldfish.messages.reply import Usage
from goldfish.support.text import harmless
from goldfish.views import markup
from goldfish.views.markup import BLUE, GREEN, GREY, ORANGE, PINK, RED, SKY
from goldfish.views.notebook import in_notebook

INK, PAPER = "#2b2f33", "#fbfbfa"
PIXELS_AN_INCH = 96
WIDTH = 6.2  # inches. Any wider, and the letters shrink past reading in a narrow window.

STYLE: dict[Any, Any] = {
    "figure.figsize": (WIDTH, 3.7),
    "font.size": 12,
    "figure.dpi": PIXELS_AN_INCH,
    "figure.constrained_layout.w_pad": 0.12,
    "figure.constrained_layout.h_pad": 0.1,
    "figure.facecolor": PAPER,
    "axes.facecolor": PAPER,
    "axes.prop_cycle": matplotlib.rcsetup.cycler(color=[BLUE, ORANGE, GREEN, PINK, SKY, RED, GREY]),
    "axes.edgecolor": "#9aa0a6",
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.grid": True,
    "axes.grid.axis": "y",
    "axes.axisbelow": True,
    "axes.titlelocation": "left",
    "axes.titlesize": 12,
    "axes.labelcolor": INK,
    "grid.color": "#e4e6e8",
    "text.color": INK,
    "xtick.color": INK,
    "ytick.color": INK,
    "legend.frameon": False,
    "legend.columnspacing": 1.2,
    "legend.handlelength": 1.5,
    "lines.linewidth": 2,
    "lines.markersize": 4.5,
}
# Saving gives a figure with no layout the default one, which would double the cost of a redraw.
FIXED_MARGINS: Any = STYLE | {"figure.constrained_layout.use": False, "figure.autolayout": False}

RESENT: dict[str, Any] = {"label": "resent", "facecolor": BLUE}
NEW: dict[str, Any] = {"label": "new (on top)", "facecolor": ORANGE}
ABOVE: dict[str, Any] = {"loc": "lower left", "bbox_to_anchor": (0, 1), "borderaxespad": 0}
ESTIMATED_BAR: dict[str, Any] = {"hatch": "///", "edgecolor": PAPER, "linewidth": 0}
_ESTIMATES = "estimates"
_LETTERS_ACROSS = 56

# JupyterLab ignores an image's alt text, and nbval would compare every byte of a picture set in
# HTML. So the picture is an output of its own, and its caption hands the text over.
_HAND_OVER_ALT = (
    "<script>{const caption = document.currentScript.previousElementSibling;"
    "caption.closest('.jp-OutputArea-child')?.previousElementSibling?.querySelector('img')"
    "?.setAttribute('alt', caption.lastElementChild.textContent);}</script>"
)


class _WholeTicks(AutoLocator):
    """No turn 2.5: ticks are whole numbers, unless a line or a point is plotted between them."""

    axis: Axis

    def __call__(self) -> Sequence[float]:
        axes = self.axis.axes
        is_x = self.axis is axes.xaxis
        plotted: list[Any] = [line.get_xydata() for line in axes.lines]
        plotted += [points.get_offsets() for points in axes.collections]
        whole = not any((points[:, 0 if is_x else 1] % 1 > 0).any() for points in plotted)
        # One turn has one tick, while bars of 0.3 seconds must have a scale.
        fewest = 1 if whole and is_x and max(self.axis.get_view_interval()) >= 1 else 2
        self.set_params(steps=[1, 2, 5, 10], integer=whole, min_n_ticks=fewest)
        return super().__call__()


def _keep_ticks_whole(figure: Figure) -> None:
    for axis in [axis for axes in figure.axes for axis in (axes.xaxis, axes.yaxis)]:
        if type(axis.get_major_locator()) is AutoLocator:
            axis.set_major_locator(_WholeTicks())
            axis.isDefault_majloc = True  # so names and dates still bring their own ticks


def _watch_for_axes(figure: Figure) -> None:
    figure.add_axobserver(_keep_ticks_whole)


def use_course_style() -> None:
    """Give every later matplotlib plot the course's size, palette, background and ticks."""
    hooks = [*matplotlib.rcParams["figure.hooks"], f"{__name__}:{_watch_for_axes.__name__}"]
    matplotlib.rcParams["figure.hooks"] = list(dict.fromkeys(hooks))
    matplotlib.rcParams.update(STYLE)
    matplotlib.rcParams["figure.constrained_layout.use"] = True


def show_chart(figure: Figure, alt: str, usages: Iterable[Usage] = ()) -> None:
    """Show `figure`, described by `alt`, and close it. Put the numbers that matter in `alt`.

    `usages` are those that it was drawn from. If any is an estimate, the chart and `alt` say so.
    """
    if not isinstance(figure, Figure):
        raise GoldfishError(
            f"show_chart needs a figure, not {type(figure).__name__}. "
            "Pass the `fig` of `fig, ax = plt.subplots()`, or `plt.gcf()`."
        )
    _keep_ticks_whole(figure)
    mark_estimates(figure, usages)
    alt = _described(figure, alt)
    if in_notebook():
        _display(figure, alt)
    else:
        print(alt)
    if figure.canvas.manager:
        from matplotlib import pyplot

        pyplot.close(figure)


def mark_estimates(figure: Figure, usages: Iterable[Usage]) -> None:
    """Say under `figure` how many of `usages` are estimates, if any is."""
    estimated = [usage.estimated for usage in usages]
    if any(estimated):
        which = "every call" if all(estimated) else f"{sum(estimated)} of {len(estimated)} calls"
        note = f"Tokens are estimated for {which}."
        figure.supxlabel(note, gid=_ESTIMATES, color=INK, fontsize=11, fontweight="bold")
        if figure.get_layout_engine() is None:
            figure.set_layout_engine("constrained")  # which makes room for the note


def _described(figure: Figure, alt: str) -> str:
    notes = [text.get_text() for text in figure.texts if text.get_gid() == _ESTIMATES]
    return harmless(" ".join([alt, *notes]))


def _display(figure: Figure, alt: str) -> None:
    from IPython.display import display

    for axes in figure.axes:
        _keep_dollars(axes)
    display(
        {"image/png": png_base64(figure, scale=2), "text/plain": alt},
        metadata={
            "image/png": {"width": round(figure.get_figwidth() * PIXELS_AN_INCH), "alt": alt}
        },
        raw=True,
    )
    caption = (
        f"<details><summary>{markup.muted('This chart in words')}</summary>"
        f'<div style="max-width:720px">{markup.escape(alt)}</div></details>'
    )
    display({"text/html": caption + _HAND_OVER_ALT}, raw=True)


def _keep_dollars(axes: Axes) -> None:
    """Stop two dollar signs in a label from being read as maths. Tick labels may need maths."""
    legend = axes.get_legend()
    labels = [*axes.get_children(), axes.xaxis.label, axes.yaxis.label]
    for label in [*labels, *(legend.get_texts() if legend else [])]:
        if isinstance(label, Text):
            label.set_parse_math(False)


def png_base64(figure: Figure, scale: float, compression: int = 6) -> str:
    png = io.BytesIO()
    with matplotlib.rc_context(FIXED_MARGINS):
        options = {"compress_level": compression}
        figure.savefig(png, format="png", dpi=PIXELS_AN_INCH * scale, pil_kwargs=options)
    return base64.b64encode(png.getvalue()).decode("ascii")


def live_image(figure: Figure, alt: str) -> str:
    """`figure` as HTML for a widget, where a quick redraw matters more than a small file."""
    alt = _described(figure, alt)
    width, height = (round(inches * PIXELS_AN_INCH) for inches in figure.get_size_inches())
    return (
        f'<img alt="{markup.escape_attribute(alt)}" width="{width}" height="{height}" '
        'style="max-width:100%;height:auto;border-radius:4px" '
        f'src="data:image/png;base64,{png_base64(figure, scale=1.25, compression=1)}">'
    )


def label_axes(axes: Axes, xlabel: str, ylabel: str) -> None:
    axes.set(xlabel=xlabel, ylabel=ylabel)
    axes.xaxis.set_major_locator(_WholeTicks())
    axes.yaxis.set_major_locator(_WholeTicks())
    axes.yaxis.set_major_formatter("{x:,.10g}")
    _keep_dollars(axes)


def split_resent(usages: Iterable[Usage]) -> tuple[list[int], list[int]]:
    """Each turn's input tokens in two parts: what the turn before had handled, and the rest."""
    resent, new, before = [], [], 0
    for usage in usages:
        resent.append(min(before, usage.input_tokens))
        new.append(usage.input_tokens - resent[-1])
        before = usage.total_tokens
    return resent, new


def token_chart(
    usages: Iterable[Usage],
    lengths: Sequence[int] | None = None,
    resent: Sequence[int] | None = None,
) -> Figure:
    """Input tokens a turn, split into resent and new; with `lengths`, above `len(messages)`.

    If the model thought, each bar is instead the whole call: its input, thinking and answer.
    Each turn is taken to resend the one before, unless `resent` gives those tokens.
    """
    usages = list(usages)
    split = split_resent(usages)
    if resent is not None:
        split = list(resent), [u.input_tokens - old for u, old in zip(usages, resent, strict=True)]
    thought = any(usage.thinking_tokens for usage in usages)
    layers = _whole_calls(usages) if thought else zip((RESENT, NEW), split, strict=True)
    turns, tops = range(1, len(usages) + 1), [0] * len(usages)
    with matplotlib.rc_context(STYLE):
        figure = Figure(figsize=None if lengths is None else (WIDTH, 5.2), layout="constrained")
        axes = figure.add_subplot() if lengths is None else figure.add_subplot(3, 1, (1, 2))
        for look, heights in layers:
            bars = axes.bar(turns, heights, bottom=tops, **look)
            tops = [top + height for top, height in zip(tops, heights, strict=True)]
            for bar, usage in zip(bars, usages, strict=False):
                if usage.estimated:
                    bar.set(**ESTIMATED_BAR)
        axes.use_sticky_edges = False
        axes.set(xlim=(0.3, len(usages) + 0.7), ylim=(0, None))
        if usages:
            axes.legend(ncols=3, **ABOVE)
        mark_estimates(figure, usages)
        label_axes(axes, "turn", "tokens" if thought else "input tokens")
        if lengths is not None:
            below = figure.add_subplot(3, 1, 3, sharex=axes)
            below.plot(range(1, len(lengths) + 1), lengths, marker="o", color=GREEN)
            below.set_ylim(0, max(lengths, default=1) * 1.15 or 1)
            label_axes(below, "turn", "len(messages)")
            figure.align_ylabels()
    return figure


def _whole_calls(usages: list[Usage]) -> list[tuple[dict[str, Any], list[int]]]:
    """Usage does not say whether old thinking was sent back, so the input is left in one piece."""
    about = " (estimated)" if any(usage.thinking_estimated for usage in usages) else ""
    return [
        ({"label": "input", "facecolor": BLUE}, [u.input_tokens for u in usages]),
        ({"label": f"thinking{about}", "facecolor": PINK}, [u.thinking_tokens for u in usages]),
        (
            {"label": "answer", "facecolor": GREEN},
            [u.output_tokens - u.thinking_tokens for u in usages],
        ),
    ]


def curves_chart(
    curves: Mapping[str, Iterable[float]],
    ylabel: str,
    xlabel: str = "turn",
    limit: float | None = None,
    limit_label: str = "",
) -> Figure:
    """A line for each list of numbers, from 1 along the x axis, and a level line at `limit`."""
    with matplotlib.rc_context(STYLE):
        figure = Figure(layout="constrained")
        axes = figure.add_subplot()
        for numbers, marker in zip(map(list, curves.values()), cycle("os^DvPX")):
            every = max(1, len(numbers) // 20)
            axes.plot(range(1, len(numbers) + 1), numbers, marker=marker, markevery=every)
        labels = [markup.printable(str(label)) for label in curves]
        if limit is not None:
            axes.axhline(limit, color=INK, linestyle="--", linewidth=1.2)
            labels.append(limit_label or f"limit: {limit:,}")
        axes.update_datalim([(1, 0)])
        axes.autoscale_view()
        if axes.dataLim.y0 >= 0:
            axes.set_ylim(bottom=0)
        if labels:
            columns = max(1, _LETTERS_ACROSS // (max(map(len, labels)) + 6))  # 6 for the line
            axes.legend(axes.lines, labels, ncols=columns, **ABOVE)
            figure.set_figheight(3.5 + 0.25 * math.ceil(len(labels) / columns))
        label_axes(axes, xlabel, ylabel)
    return figure
