import matplotlib
import pytest
from matplotlib import pyplot
from matplotlib.figure import Figure

from goldfish import GoldfishError, Usage
from goldfish.views import charts
from tests.views.samples import HOSTILE, assert_stays_text

USAGES = [Usage(30, 10), Usage(50, 20), Usage(60, 5)]


def test_resent_is_the_turn_before_capped_at_this_one():
    assert charts.split_resent(USAGES) == ([0, 40, 60], [30, 10, 0])


def test_token_chart_stacks_new_on_resent_above_the_lengths():
    tokens, lengths = charts.token_chart(USAGES, [2, 4, 6]).axes
    assert [bar.get_y() + bar.get_height() for bar in tokens.containers[1]] == [30, 50, 60]
    assert [bar.get_height() for bar in tokens.containers[0]] == [0, 40, 60]
    assert (tokens.get_xlabel(), tokens.get_ylabel()) == ("turn", "input tokens")
    assert list(lengths.lines[0].get_ydata()) == [2, 4, 6]


def test_curves_differ_by_marker_and_keep_their_labels():
    curves = {"$\\nonsense$": [1, 2], "_hidden": [3]}
    figure = charts.curves_chart(curves, "$\\nonsense$", limit=9, limit_label="budget")
    figure.draw_without_rendering()
    (axes,) = figure.axes
    assert [text.get_text() for text in axes.get_legend().get_texts()] == [*curves, "budget"]
    assert axes.lines[0].get_marker() != axes.lines[1].get_marker()
    assert axes.get_ylim()[0] == 0 and axes.get_ylim()[1] > 9


@pytest.mark.filterwarnings("error")
def test_charts_of_nothing_are_empty():
    assert not charts.token_chart([]).axes[0].patches
    assert not charts.curves_chart({}, "tokens").axes[0].lines


def test_show_chart_gives_the_alt_text_to_every_reader_and_closes_the_figure(monkeypatch):
    shown = []
    monkeypatch.setattr(charts, "in_notebook", lambda: True)
    monkeypatch.setattr("IPython.display.display", lambda data, **_: shown.append(data))
    pyplot.switch_backend("agg")
    figure, axes = pyplot.subplots()
    axes.set_title("$\\nonsense$")
    charts.show_chart(figure, HOSTILE)
    picture, caption = shown
    assert picture["text/plain"] == HOSTILE
    assert picture["image/png"].startswith("iVBOR")
    assert_stays_text(caption["text/html"])
    assert not pyplot.get_fignums()


def test_show_chart_refuses_axes():
    with pytest.raises(GoldfishError, match="needs a figure, not Axes"):
        charts.show_chart(Figure().subplots(), "A plot.")


def ticks(axis):
    axis.figure.draw_without_rendering()
    low, high = sorted(axis.get_view_interval())
    return [float(tick) for tick in axis.get_ticklocs() if low <= tick <= high]


@pytest.mark.parametrize("turns", [1, 2, 3, 20])
@pytest.mark.parametrize("kind", ["bar", "plot", "scatter", "stackplot"])
@pytest.mark.parametrize("styled", [True, False], ids=["use_course_style", "show_chart"])
def test_no_chart_has_half_a_turn(styled, kind, turns):
    pyplot.switch_backend("agg")
    with matplotlib.rc_context():
        if styled:
            charts.use_course_style()
        figure, axes = pyplot.subplots()
    getattr(axes, kind)(range(1, turns + 1), [0.3] * turns)
    if not styled:
        charts.show_chart(figure, "")
    pyplot.close(figure)
    assert ticks(axes.xaxis) and all(tick.is_integer() for tick in ticks(axes.xaxis))
    assert len(ticks(axes.yaxis)) >= 2


def test_fractions_names_and_chosen_ticks_are_left_alone():
    pyplot.switch_backend("agg")
    with matplotlib.rc_context():
        charts.use_course_style()
        figure, (fractions, names, chosen) = pyplot.subplots(3)
    fractions.plot([0.1, 1.4], [1, 2])
    names.bar(list("abcdefghijklmnop"), range(16))
    chosen.set_xticks([0.5])
    charts.show_chart(figure, "")
    assert len(ticks(fractions.xaxis)) > 3
    assert (len(ticks(names.xaxis)), ticks(chosen.xaxis)) == (16, [0.5])


def test_the_course_style_is_opaque():
    with matplotlib.rc_context({"figure.facecolor": "none"}):
        charts.use_course_style()
        assert Figure().get_facecolor()[3] == 1


def test_token_chart_marks_each_estimate_and_its_description_says_so(capsys):
    figure = charts.token_chart([*USAGES, Usage(70, 5, estimated=True)])
    assert [bool(bar.get_hatch()) for bar in figure.axes[0].containers[0]] == [0, 0, 0, 1]
    charts.show_chart(figure, "It climbs.")
    assert capsys.readouterr().out == "It climbs. Tokens are estimated for 1 of 4 calls.\n"


@pytest.mark.parametrize(
    ("estimated", "note"), [(True, "Tokens are estimated for every call."), (False, "")]
)
def test_any_chart_is_marked_by_its_usages(estimated, note, capsys):
    figure = charts.curves_chart({"sent": [30]}, "tokens")
    charts.show_chart(figure, "Flat.", [Usage(30, 5, estimated=estimated)])
    assert figure.get_supxlabel() == note
    assert capsys.readouterr().out.strip() == f"Flat. {note}".strip()


def test_token_chart_draws_thinking_apart_from_the_answer():
    thought = Usage(39, 456, thinking_tokens=440, thinking_estimated=True)
    (axes,) = charts.token_chart([thought, Usage(80, 12)]).axes
    drawn = {
        bars.get_label(): [(b.get_y(), b.get_height()) for b in bars] for bars in axes.containers
    }
    assert drawn == {
        "input": [(0, 39), (0, 80)],
        "thinking (estimated)": [(39, 440), (80, 0)],
        "answer": [(479, 16), (80, 12)],
    }


def test_a_list_made_afresh_is_not_drawn_as_resent():
    figure = charts.token_chart([Usage(30, 10), Usage(30, 10)], resent=[0, 5])
    assert [bar.get_height() for bar in figure.axes[0].patches] == [0, 5, 30, 25]
