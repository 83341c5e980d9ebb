import json
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from goldfish import GoldfishError, Usage, to_provider
from goldfish.messages.tokens import count_tokens
from goldfish.views import interactive
from goldfish.views.cost import cost_sliders, dollars
from goldfish.views.formats import PROVIDER_NAMES, compact_json, translate_each, wire_formats
from goldfish.views.interactive import with_number
from goldfish.views.predict import predict
from goldfish.views.window import dropped_by_ollama, window_slider
from tests.strategies import conversations
from tests.views.samples import HOSTILE, Page, assert_stays_text, small_talk, user, weather


def test_a_prediction_keeps_each_verdict_behind_its_choice():
    prediction = predict("Is `x` kept?", ["Yes", "No"], 1, HOSTILE)
    assert repr(prediction) == "Predict. Is `x` kept?\n  A. Yes\n  B. No"
    hidden = re.findall("</summary>(.*?)</details>", prediction.html, re.DOTALL)
    verdicts = [f"✗ The answer is B. {HOSTILE}", f"✓ Right. {HOSTILE}"]
    assert [Page(html).text for html in hidden] == verdicts
    assert Page(prediction.html).text.count(HOSTILE) == 2
    assert_stays_text(prediction.html)


def test_cost_follows_the_sliders():
    sliders = cost_sliders(2.5)
    before = sliders.chart.value
    sliders.turns.value, sliders.tokens.value = 40, 200
    words = Page(sliders.summary.value).text
    assert f"turn 40 sends {79 * 200:,} tokens" in words
    assert f"{40 * 40 * 200:,} input tokens, of which {40 * 39 * 200:,} are resent" in words
    assert "costs $0.80. Twice the turns would cost $3.20." in words
    assert sliders.chart.value.split("src=")[1] != before.split("src=")[1]
    assert words in dict(Page(sliders.chart.value).tags)["img"]["alt"]


def test_a_small_sum_is_not_rounded_to_nothing():
    assert [dollars(n) for n in (0, 0.00003, 0.012, 1234.5)] == [
        "$0.00",
        "$0.000030",
        "$0.012",
        "$1,234.50",
    ]


@given(conversations(), st.integers(1, 600))
def test_the_window_drops_the_oldest_until_the_rest_fits(messages, window):
    kept, expected = list(enumerate(messages)), []
    while count_tokens([message for _, message in kept]) > window:
        oldest = next((pair for pair in kept[:-1] if pair[1]["role"] != "system"), None)
        if oldest is None:
            break
        kept.remove(oldest)
        expected.append(oldest[0])
    assert dropped_by_ollama(messages, window) == expected


def test_the_window_slider_runs_from_everything_to_almost_nothing():
    window = window_slider(weather())
    window.size.value = window.size.max
    assert "sees 6 of 6" in window.picture.value
    window.size.value = window.size.min
    assert window.dropped == [1, 2, 3, 4]
    assert "Even that is too long" in window.picture.value


def test_the_window_sets_no_limit_to_the_reply_and_quotes_the_real_call():
    window = window_slider(weather(), 200, Usage(170, 33))
    assert "call read 170 and wrote 33. Ollama keeps no room for the reply" in repr(window)
    window.size.value = 199
    assert "170" not in window.picture.value


@pytest.mark.parametrize(
    ("typed", "shown"),
    [
        *((typed, "1,000") for typed in ["1000", "1,000", "1.000", " 1 000 ", "1,000,000"]),
        *((typed, "100") for typed in ["", "many", "2.5", "1,00", "-5", "9" * 5000]),
        ("0", "10"),
    ],
    ids=lambda text: text[:12],
)
def test_a_typed_number_moves_its_slider_or_is_put_back(typed, shown):
    slider, box = with_number(interactive.slider("tokens", 100, 10, 1000)).children
    box.value = typed
    assert box.value == f"{slider.value:,}" == shown


@pytest.mark.parametrize("provider", PROVIDER_NAMES)
@given(messages=conversations(max_turns=3))
def test_the_pieces_add_up_to_the_real_request(provider, messages):
    pieces = [piece for pieces in translate_each(messages, provider) for piece in pieces]
    rebuilt = {
        "contents" if provider == "gemini" else "messages": [p for p in pieces if "role" in p]
    }
    for piece in pieces:
        rebuilt |= {} if "role" in piece else piece
    assert rebuilt == to_provider(messages, provider)


@given(conversations(max_turns=2))
def test_compact_json_is_json(messages):
    assert json.loads(compact_json(messages)) == messages


def test_picking_a_message_shows_what_it_becomes():
    formats = wire_formats([*weather(), user(HOSTILE)])
    text = Page(formats.detail.value).text
    assert all(name in text for name in ("tool_call_id", "tool_use_id", "function_response"))
    formats.picker.value = 0
    assert "system_instruction" in formats.detail.value
    assert "tool_use_id" not in formats.detail.value
    formats.picker.value = 6
    assert "<img" not in formats.detail.value


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: predict("?", ["Yes", "No"], 2, ""), "0 to 1"),
        (lambda: predict("?", "Yes", 0, ""), "list of 2 to 26"),
        (lambda: cost_sliders("3"), "as a number"),
        (lambda: cost_sliders(float("nan")), "as a number"),
        (lambda: window_slider([]), "at least one message"),
        (lambda: window_slider([user("Hi"), "Hello"]), "index 1"),
        (lambda: wire_formats(small_talk(61)), "up to 60"),
        (lambda: wire_formats(weather(), pick=6), "0 to 5"),
    ],
)
def test_bad_input_names_its_cause(make, cause):
    with pytest.raises(GoldfishError, match=cause):
        make()
