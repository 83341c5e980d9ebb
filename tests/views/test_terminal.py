"""Text that is meant for a terminal holds nothing that a terminal would obey."""

import pytest

from goldfish import Reply, ToolCall, lint
from goldfish.client.log import Call
from goldfish.errors import ProviderError
from goldfish.views.conversation import show, show_calls, side_by_side
from goldfish.views.formats import wire_formats
from goldfish.views.predict import predict
from goldfish.views.window import window_slider

CODES = "a\x1b]0;title\x07\x9b2J\x08\u202e"
CALL = ToolCall(id=CODES, name=CODES, arguments={CODES: CODES})
MESSAGES = [
    {"role": "user", "content": CODES},
    {"role": "assistant", "content": CODES, "thinking": CODES, "tool_calls": [CALL]},
    {"role": "tool_results", "results": [{"id": CODES, "content": CODES}]},
]


@pytest.mark.parametrize(
    "make",
    [
        lambda: show(MESSAGES, title=CODES, note=f"{CODES}\r"),
        lambda: show(CODES),
        lambda: side_by_side(show([{"role": CODES}]), show(MESSAGES)),
        lambda: show_calls([Call(MESSAGES, reply=Reply(CODES, [CALL])), Call([], error=CODES)]),
        lambda: window_slider(MESSAGES),
        lambda: wire_formats(MESSAGES),
        lambda: predict(CODES, [CODES, "b"], 0, CODES),
        lambda: lint(MESSAGES),
        lambda: ProviderError(CODES),
    ],
)
def test_codes_are_spelt_out(make):
    shown = str(make())
    assert "]0;title" in shown
    assert shown.replace("\n", "").isprintable()


def test_the_joiners_of_ordinary_writing_stay():
    text = "\U0001f469\u200d\U0001f52c \u0645\u06cc\u200c\u0631\u0648\u0645"
    assert text in show([{"role": "user", "content": text}]).text
