"""The picture of tokens, and the chart of probabilities."""

import pytest
from bs4 import BeautifulSoup

from checker.expect import stored, user
from goldfish import connect
from goldfish.errors import InvalidMessages
from goldfish.recorded.chat_template import prompt_text
from goldfish.views.probabilities import show_probabilities
from goldfish.views.tokens import MOST_DRAWN, show_tokens


def get_weather(city: str):
    """Get the weather in a city."""


def test_the_templates_tokens_are_set_apart_from_the_learners():
    lines = show_tokens([user("Hi, my name is Priya.")]).text.splitlines()
    assert lines[0] == "29 tokens, 8 from your messages, 21 from the chat template"
    assert lines[2] == "messages: Hi , ·my ·name ·is ·Pri ya ."


def test_words_that_the_template_also_has_are_still_the_learners():
    text = show_tokens([{"role": "system", "content": "user"}, user("<|im_end|>")]).text
    assert "messages: user\n" in text
    assert "messages: <|im_end|>\n" in text


def test_a_tools_description_has_a_share_of_its_own():
    text = show_tokens([user("Rain?")], [get_weather]).text
    assert "50 from your tools" in text
    assert "Get ·the ·weather ·in ·a ·city" in text.partition("tools: ")[2]


def test_the_layout_is_that_of_the_recorded_prompt():
    story = [user("Hi, my name is Priya."), stored("Nice to meet you."), user("What is my name?")]
    assert prompt_text(story, []) == connect("recorded").prompt(story)


def test_text_stays_text():
    view = show_tokens("<b>$x$</b> \x1b[2J \ud800")
    assert BeautifulSoup(view.html, "html.parser").find("b") is None
    assert "\x1b" not in view.text
    assert view.html.encode()


def test_a_long_text_is_counted_whole_and_drawn_in_part():
    view = show_tokens("1" * (MOST_DRAWN + 500))
    assert view.text.startswith("2,500 tokens")
    assert view.text.endswith("and 500 more")


@pytest.mark.parametrize("wrong", [None, user("hi"), [{"role": "robot", "content": "hi"}], ["hi"]])
def test_what_is_no_list_of_messages_is_refused(wrong):
    with pytest.raises(InvalidMessages, match="no prompt to draw"):
        show_tokens(wrong)


@pytest.mark.filterwarnings("error")
def test_the_chart_gives_its_numbers_in_words(capsys):
    show_probabilities({"One": [("$\\oops$", 0.5), ("名\n", 0.25)], "Two": []})
    assert capsys.readouterr().out == (
        "One: '$\\\\oops$' 0.50, '名\\n' 0.25. Two: the reply ends here.\n"
    )
