import pytest
from hypothesis import given
from hypothesis import strategies as st

from goldfish import GoldfishError, Reply, ToolCall, Usage
from goldfish.messages.tokens import count_tokens, message_tokens
from goldfish.views.conversation import show, show_calls, side_by_side
from goldfish.views.markup import escape
from tests.strategies import conversations
from tests.views.samples import (
    HOSTILE,
    Page,
    assert_stays_text,
    assistant,
    model,
    small_talk,
    user,
    weather,
)

keys = st.sampled_from(["role", "content", "tool_calls", "results", "id", "name", "arguments"])
junk = st.recursive(
    st.none() | st.integers() | st.text(max_size=5) | st.builds(object),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(keys, inner, max_size=4),
    max_leaves=12,
)


def line_with(view, words):
    (line,) = [line for line in view.text.splitlines() if words in line]
    return line


@given(st.text())
def test_escaped_text_reads_back_unchanged(text):
    assert Page(escape(text)).text == text


def test_every_message_has_its_index_role_and_estimate():
    messages = weather()
    view = show(messages, title="Trip")
    assert view.text.startswith(f"Trip: 6 messages, an estimated {count_tokens(messages)} tokens")
    assert line_with(view, "Why?") == f"  5 user (~{message_tokens(messages[5])}): Why?"
    assert (repr(view), view._repr_html_()) == (view.text, view.html)


def test_results_are_joined_by_id_and_not_by_position():
    view = show(weather())
    assert "answers weather(city='Lima') in message 2" in line_with(view, "19 C")
    assert "result 1 [a]" in line_with(view, "3 C")


@given(conversations())
def test_a_valid_list_has_no_broken_link(messages):
    assert "dashed" not in show(messages).html


def test_a_wrong_id_breaks_both_ends():
    messages = weather()
    messages[3]["results"][0]["id"] = "z"
    view = show(messages)
    assert "✗ no result" in line_with(view, "tool call 2")
    assert "✗ no tool call" in line_with(view, "19 C")
    assert "✗ no result" in Page(view.html).text


def test_a_call_at_the_end_is_only_pending():
    assert show(weather()[:3]).text.count("no result yet") == 2


def test_dropping_a_call_breaks_its_result():
    view = show(weather(), dropped=[1, 2])
    assert "dropped" in line_with(view, "Oslo or Lima?")
    assert "✗ its tool call was dropped" in line_with(view, "19 C")


def test_resent_and_new_are_said_in_words():
    view = show(weather(), resent=5)
    assert "resent" in line_with(view, "Lima.")
    assert "new" in line_with(view, "Why?")
    assert "5 resent, 1 new" in Page(view.html).text


@pytest.mark.parametrize("fault", [0, 500, 999, -2])
def test_a_long_list_is_folded_around_its_fault(fault):
    view = show(small_talk(1000), fault=fault, note="Look here.")
    lines = view.text.splitlines()
    assert lines[lines.index("      ✗ Look here.") - 1].endswith(f"message {fault % 1000}.")
    assert "Look here." in view.html
    assert len(lines) < 30


def test_a_broken_link_is_not_folded_away():
    assert "✗ no result" in show(small_talk(500) + weather()[:3] + small_talk(500)).text


@pytest.mark.parametrize("fault", [None, 99])
def test_a_note_with_no_message_to_mark_is_still_shown(fault):
    assert "Look here." in show(weather(), fault=fault, note="Look here.").html


def test_a_huge_text_is_shortened():
    view = show([user("word " * 200_000)])
    assert len(view.text) < 400
    assert len(view.html) < 10_000


@given(junk)
def test_anything_can_be_shown_with_no_address(thing):
    view = show(thing)
    assert view.text
    assert " at 0x" not in view.text + view.html


def test_a_list_that_holds_itself_and_a_lone_surrogate_can_be_saved():
    messages = [user("\ud83d")]
    messages.append(messages)
    view = show(messages)
    assert b"ud83d" in view.html.encode() and b"not a dict" in view.text.encode()


@pytest.mark.parametrize(
    "view",
    [
        show([user(HOSTILE)]),
        show([], title=HOSTILE, note=HOSTILE),
        show([{"results": [{"id": HOSTILE, "content": HOSTILE}]}]),
        show([{"tool_calls": [{"name": HOSTILE}]}]),
        show(HOSTILE),
    ],
    ids=["content", "title", "result", "call", "not a list"],
)
def test_text_stays_text(view):
    assert_stays_text(view.html)


def test_side_by_side_keeps_the_order():
    view = side_by_side(show([user("left hand")]), show([user("right hand")]))
    for form in (view.text, view.html):
        assert form.index("left hand") < form.index("right hand")


@pytest.mark.parametrize(
    ("second", "summary"),
    [
        ([user("Hi"), assistant("Hello."), user("Well?")], "3 messages; 2 resent, 1 new"),
        ([user("Hi"), assistant("Typed in."), user("Well?")], "3 messages; 1 resent, 2 new"),
        ([user("Well?")], "1 message"),
    ],
)
def test_calls_show_what_was_resent(second, summary):
    llm = model()
    llm.send([user("Hi")])
    llm.send(second)
    view = show_calls(llm.log)
    assert line_with(view, "Call 2") == f"Call 2 sent: {summary}"
    assert view.text.endswith(f"(usage: {10 * len(second)} tokens in, 2 out): Hello.")


def test_a_refused_call_shows_its_error():
    llm = model()
    with pytest.raises(GoldfishError):
        llm.send([{"role": "robot"}])
    assert f"No reply: {llm.log[0].error}" in show_calls(llm.log[0]).text


def test_a_reply_shows_its_calls_and_a_cut():
    call = ToolCall(id="a", name="weather", arguments={"city": "Oslo"})
    llm = model(lambda _: Reply(HOSTILE, [call], Usage(1, 1), finish="length"))
    llm.send([user("Hi")])
    view = show_calls(llm.log)
    assert "weather(city='Oslo')" in view.text and "cut off" in view.text
    assert_stays_text(view.html)


def test_many_calls_are_folded():
    llm = model()
    for _ in range(20):
        llm.send([user("Hi")])
    text = show_calls(llm.log).text
    assert "14 calls not shown" in text and "Call 20 sent" in text


def test_stored_thinking_is_shown_as_text():
    picture = show([{"role": "assistant", "content": "No.", "thinking": "<b>7</b> times 13"}])
    assert "&lt;b&gt;7&lt;/b&gt; times 13" in picture.html
    assert "thinking: <b>7</b> times 13" in picture.text
