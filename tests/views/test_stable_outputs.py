import pytest

from goldfish.views.chat import chat_widget
from goldfish.views.cost import cost_sliders
from goldfish.views.formats import wire_formats
from goldfish.views.interactive import WIDGET_MIME_TYPE
from goldfish.views.window import window_slider
from tests.views.samples import model, weather

WIDGETS = {
    "cost": lambda: cost_sliders(3),
    "window": lambda: window_slider(weather()),
    "formats": lambda: wire_formats(weather()),
    "chat": lambda: chat_widget(model(), list, messages=weather()[:5]),
}


@pytest.mark.parametrize("make", WIDGETS.values(), ids=WIDGETS)
def test_a_widget_has_a_still_view_that_nbval_can_compare(make):
    first, second = make()._repr_mimebundle_(), make()._repr_mimebundle_()
    assert first.pop(WIDGET_MIME_TYPE) != second.pop(WIDGET_MIME_TYPE)
    assert first == second
    assert set(first) == {"text/html", "text/plain"}
    assert "base64" not in first["text/html"]  # a picture's bytes differ between machines
