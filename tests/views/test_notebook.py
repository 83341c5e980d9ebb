from types import SimpleNamespace

import pytest

from goldfish.views import notebook
from goldfish.views.notebook import in_notebook, progress, waiting


@pytest.fixture
def kernel(monkeypatch):
    """A pretend kernel with a clock to wind on; `shown` lists each display and update."""
    kernel = SimpleNamespace(now=0.0, shown=[])

    def display(view, display_id):
        kernel.shown.append(view.text)
        return SimpleNamespace(update=lambda view: kernel.shown.append(view.text))

    monkeypatch.setattr(notebook, "in_notebook", lambda: True)
    monkeypatch.setattr(notebook, "time", SimpleNamespace(monotonic=lambda: kernel.now))
    monkeypatch.setattr("IPython.display.display", display)
    return kernel


def test_nothing_shows_outside_a_notebook(capsys):
    with waiting("Waiting"):
        assert list(progress(iter("abc"), "Letters")) == ["a", "b", "c"]
    assert not in_notebook()
    assert capsys.readouterr().out == ""


def test_one_label_shows_and_an_interrupt_erases_it(kernel, capsys):
    with pytest.raises(KeyboardInterrupt), waiting("Waiting\n🐟"), waiting("Inner"):
        assert capsys.readouterr().out == "[Waiting…]"
        raise KeyboardInterrupt
    assert capsys.readouterr().out == "\b" * len("[Waiting…]")


def test_a_live_run_estimates_the_time_left_and_offers_the_recording(kernel):
    for _ in progress(range(20), "Turns"):
        with waiting(""):
            kernel.now += 10
    assert kernel.shown[0].startswith("Turns: 1 of 20, about 3 min left.")
    assert 'connect("recorded")' in kernel.shown[0]
    assert kernel.shown[-1] == "Turns: 20 of 20 in 3 min."


def test_a_recorded_run_shows_nothing_even_on_a_slow_machine(kernel):
    for _ in progress(range(5), "Turns"):
        kernel.now += 3
    assert kernel.shown == []
