"""The judge of lesson 04's plot. It reads the bars and the legend, not a picture of them."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from math import floor
from typing import Any

from checker.diagnose.crashes import explain_crash
from checker.draw import Draw
from checker.expect import expect_unchanged
from checker.verdict import Wrong, brief, case
from goldfish.support.text import plural

Parts = dict[str, list[Any]]  # the bars that show "resent", and those that show "new"
Look = tuple[str, str, float]  # a colour, a pattern and an opacity

_DENIALS = {"not", "non", "no", "never", "nothing", "minus", "without"}


def judge_stacked_bars(answer: Any, draw: Draw) -> None:
    resent = [0, *(draw.randint(least, least + 40) for least in (50, 150, 250))]
    new = draw.sample(range(10, 40), len(resent))
    _expect_plot(answer, resent, new)
    _expect_plot(answer, resent[:3], [new[0]] * 3)
    _expect_plot(answer, [0, resent[2], resent[2], resent[1], resent[3]], [*new, new[1]])


def _expect_plot(answer: Any, resent: list[int], new: list[int]) -> None:
    from matplotlib.figure import Figure

    ax, given = Figure().add_subplot(), (list(resent), list(new))
    with case(f"`resent = {resent}` and `new = {new}`"), _minding_pyplot():
        try:
            answer(ax, *given)
        except ValueError as error:
            if "shape mismatch" not in str(error):
                raise
            needed = f"As many positions as heights, and as many bottoms: {len(new)} of each here."
            raise Wrong("lengths-differ", explain_crash(error).did, needed) from None
        expect_unchanged(given[0], resent, "resent")
        expect_unchanged(given[1], new, "new")
        parts = _expect_stacked(_bars_by_turn(ax, len(new)), resent, new)
        _expect_both_in_sight(ax, parts["resent"][-1], parts["new"][-1])
        looks = _expect_two_colours(parts)
        _expect_axis_labels(ax)
        _expect_legend(ax, looks, resent + new)


@contextmanager
def _minding_pyplot() -> Iterator[None]:
    """What an answer draws through `plt` goes to a figure apart, which must not stay or show."""
    from unittest.mock import patch

    from matplotlib import pyplot

    before = set(pyplot.get_fignums())
    try:
        with patch.object(pyplot, "show", lambda *_, **__: None):
            yield
    except Wrong as wrong:
        if set(pyplot.get_fignums()) - before:
            wrong.did += " Your function used `plt`, which drew on another figure than `ax`."
        raise
    finally:
        for number in set(pyplot.get_fignums()) - before:
            pyplot.close(number)


def _bars_by_turn(ax: Any, turns: int) -> list[list[Any]]:
    places: dict[int, list[Any]] = {}
    for bars in ax.containers:
        for bar in bars if getattr(bars, "orientation", "") == "vertical" else ():
            places.setdefault(floor(bar.get_center()[0] + 0.49), []).append(bar)
    if not places:
        did = "There are no upright bars on the `ax` that your function was given."
        raise Wrong("no-bars", did, "Bars drawn with `ax.bar(...)`, on that very `ax`.")
    found, wanted = sorted(places), list(range(1, turns + 1))
    if found != wanted:  # bars at "1", "2" and so on stand at 0, 1, yet look right
        ticks = {tick.get_position()[0]: tick.get_text() for tick in ax.get_xticklabels()}
        if [re.sub(r"[A-Za-z ]", "", ticks.get(x, "")) for x in found] != list(map(str, wanted)):
            needed = f"One for each turn, counted from 1: {brief(wanted)}."
            raise Wrong("wrong-positions", f"Your bars stand at {brief(found)}.", needed)
    return [places[place] for place in found]


def _span(bar: Any) -> tuple[float, float]:
    return float(bar.get_y()), float(bar.get_y() + bar.get_height())


def _expect_stacked(turns: list[list[Any]], resent: list[int], new: list[int]) -> Parts:
    parts: Parts = {"resent": [], "new": []}
    for index in reversed(range(len(turns))):  # the last turn shows a fault most plainly
        old, fresh = resent[index], new[index]
        bars = {_span(bar): bar for bar in turns[index]}
        drawn = set(bars) if old else {*bars, (0, 0)}  # a bar of no height may be left out
        if drawn in ({(0, old), (old, old + fresh)}, {(0, old), (0, old + fresh)}):
            for (_, top), bar in bars.items():
                if top:
                    parts["resent" if top == old else "new"].insert(0, bar)
            continue
        code, said = "wrong-heights", ""
        if len(drawn) == 1:
            code = "part-missing"
        elif drawn == {(0, old), (0, fresh)}:
            code, said = "bars-not-stacked", " Both start at 0, so they are not stacked."
        elif drawn == {(0, fresh), (fresh, old + fresh)}:
            code, said = "parts-swapped", " So the new part is under the resent one."
        found = " and ".join(f"from {low:g} to {high:g}" for low, high in sorted(bars))
        raise Wrong(
            code,
            f"At turn {index + 1} you drew {plural(len(bars), 'bar')}, {found}.{said}",
            f"The resent part from 0 to {old}, and the new part from {old} to {old + fresh}. "
            "A bar starts at its `bottom=`, and rises from there by its height.",
            "The top of each bar should be all the input of that call.",
        )
    return parts


def _expect_both_in_sight(ax: Any, lower: Any, upper: Any) -> None:
    """One tall bar with the resent part in front of it looks stacked. Behind it, it does not."""
    back_to_front = sorted(ax.patches, key=lambda bar: bar.get_zorder())
    covers = upper.get_y() == 0 and upper.get_facecolor()[3] == 1
    if covers and back_to_front.index(upper) > back_to_front.index(lower):
        needed = "Bars of only the `new` height, with `bottom=resent`."
        raise Wrong("part-hidden", "Your taller bars cover the resent ones.", needed)


def _expect_axis_labels(ax: Any) -> None:
    across, up = ax.get_xlabel().lower(), ax.get_ylabel().lower()
    if not across or not up:
        raise Wrong(
            "axis-not-labelled",
            f"Your bars are right, but the {'y' if across else 'x'} axis has no label.",
            f"A call of `ax.set_{'y' if across else 'x'}label(...)`, with any words.",
        )
    if "token" in across and "token" not in up:
        raise Wrong(
            "axis-labels-swapped",
            "Your x axis is labelled with tokens, and your y axis is not.",
            "Turns along the x axis, and tokens up the y axis.",
        )


def _look(artist: Any) -> Look:
    """Of a bar, or of whatever the legend shows beside a label."""
    from matplotlib.colors import to_hex, to_rgba_array

    if not hasattr(artist, "get_hatch"):
        return to_hex(artist.get_color()), "line", 1
    face, edge = to_rgba_array(artist.get_facecolor()), to_rgba_array(artist.get_edgecolor())
    if len(face) and face[0][3] and to_hex(face[0]) != "#ffffff":
        return to_hex(face[0]), artist.get_hatch() or "", face[0][3]
    return to_hex(edge[0]) if len(edge) else "", f"outline {artist.get_hatch()}", 1


def _expect_two_colours(parts: Parts) -> dict[str, Look]:
    looks = {name: set(map(_look, bars)) for name, bars in parts.items()}
    needed = "One colour for all the resent bars, and another for all the new ones."
    why = "The colour is how a reader tells the two parts apart."
    for name, found in looks.items():
        if len(found) > 1:
            did = f"Your {name} bars have {len(found)} different colours."
            needed += " Each call of `ax.bar` takes the next colour, unless `color=` names one."
            raise Wrong("colour-for-each-bar", did, needed, why)
    if looks["resent"] == looks["new"]:
        raise Wrong("one-colour", "Both parts have the same colour.", needed, why)
    return {name: found.pop() for name, found in looks.items()}


def _expect_legend(ax: Any, looks: dict[str, Look], heights: list[int]) -> None:
    legend = ax.get_legend() or next(iter(ax.figure.legends), None)
    entries = zip(legend.legend_handles, legend.get_texts(), strict=False) if legend else ()
    keys = [(_look(handle), text.get_text().strip()) for handle, text in entries if handle]
    keys = [(look, label) for look, label in keys if label not in ["", *map(str, heights)]]
    needed = "A `label=` in words on each set of bars, and after both of them `ax.legend()`."
    labels = {}
    for name, look in looks.items():
        # A key made by hand may have the bars' colour, and not their pattern or opacity.
        alike = [label for key, label in keys if key[0] == look[0] and key not in looks.values()]
        labels[name] = [label for key, label in keys if key == look] or alike
        if not labels[name]:
            lacks = f"the legend does not name the {name} part" if legend else "there is no legend"
            raise Wrong("no-legend", f"Your bars are right, but {lacks}.", needed)
    needed = 'A label of its own for each part, such as `"resent"` below and `"new"` above.'
    for name, other in (("resent", "new"), ("new", "resent")):
        for label in labels[name]:
            words = set(re.findall(r"\w+", label.lower().replace("re-", "re")))
            if words & {name, other, *_DENIALS} == {other}:
                did = f"In the legend, the colour of the {name} bars has the label {brief(label)}."
                raise Wrong("labels-swapped", did, needed)
    if {label.lower() for label in labels["resent"]} == {label.lower() for label in labels["new"]}:
        did = f"The legend gives both parts the same label, {brief(labels['new'][0])}."
        raise Wrong("same-label", did, needed, "A reader cannot tell which part is which.")
