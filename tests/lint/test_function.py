"""`goldfish.lint` in a notebook, and on anything at all."""

import json
from contextlib import suppress
from copy import deepcopy

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from goldfish import GoldfishError, lint
from goldfish.errors import UnreadableFile
from goldfish.rules.finding import FORMATS
from tests.lint.faults import FORMS, Site, translated, turn
from tests.rules.damage import damaged


@pytest.mark.parametrize("form", FORMS)
def test_the_picture_marks_the_users_own_index(form):
    site = Site.new(form, 1)
    site.messages.append(site.said("assistant", "Ferry 1 leaves at noon."))
    before = deepcopy(site.messages)
    lines = repr(lint(site.messages)).splitlines()
    assert lines[-1].strip() == "✗ warning: message-duplicated"
    assert lines[-2].split()[0] == str(site.answer)
    assert sum("✗" in line for line in lines) == 1  # every call is joined to its result
    assert site.messages == before


def test_text_stays_text_in_the_html():
    html = lint([{"role": "<script>$x$", "content": "<img src=x>"}])._repr_html_()
    assert "<script>" not in html and "<img" not in html and "$x$" not in html


def test_it_takes_a_path(tmp_path):
    path = tmp_path / "history.json"
    path.write_text('["hello"]', encoding="utf-8")
    assert lint(path).findings == lint(str(path)).findings == lint(["hello"]).findings != []


def test_what_is_not_a_list_is_a_finding():
    report = lint(None)
    assert [(finding.index, finding.code) for finding in report.findings] == [(None, "not-a-list")]
    assert "the list: error not-a-list" in repr(report)


def test_wrong_arguments_say_what_to_do():
    with pytest.raises(GoldfishError, match='Use "neutral", "openai"'):
        lint([], "claude")
    with pytest.raises(UnreadableFile, match="2 conversations"):
        lint('{"messages": [{"role": "assistant", "content": "Hi."}]}\n' * 2)


def test_a_list_that_holds_itself_is_refused():
    messages = []
    messages += [messages] * 5
    with pytest.raises(UnreadableFile, match="holds itself"):
        lint(messages)


@settings(max_examples=400)
@given(st.data(), st.sampled_from(FORMS), st.sampled_from([None, *FORMATS]), st.booleans())
def test_no_damage_to_a_list_raises(data, written_in, read_as, sending):
    messages = data.draw(damaged(translated(turn(1, [2, 1]) + turn(2, [1]), written_in)))
    report = lint(messages, read_as, sending=sending)
    assert all(finding.index in (None, *range(len(messages))) for finding in report.findings)
    assert report.summary in repr(report)
    assert json.dumps(report.as_json())


SCRAPS = st.sampled_from(
    [*"[]{}(),:'\"\\<>=#\n\0", "b'", '"""', "None", "f(", "1e9", "\ud800", "x"]
)


@settings(max_examples=400)
@given(st.sampled_from(FORMS), st.sampled_from([repr, json.dumps]), st.data())
def test_no_damage_to_a_text_gives_a_traceback(form, write, data):
    text = write(translated(turn(1, [1]), form))
    start = data.draw(st.integers(0, len(text)))
    end = start + data.draw(st.integers(0, 8) | st.just(len(text)))
    with suppress(UnreadableFile):
        report = lint(text[:start] + "".join(data.draw(st.lists(SCRAPS, max_size=4))) + text[end:])
        assert report.format in FORMATS


@given(st.text(), st.floats(allow_nan=False) | st.binary() | st.none())
def test_printing_loses_no_text(text, extra):
    (message,) = lint(repr([{"role": "user", "content": text, "extra": extra}])).messages
    assert message == {"role": "user", "content": text, "extra": extra}
