import pytest

from checker import check
from checker.expect import stored, user
from goldfish.client.log import ALL_CALLS
from tests.answers import parrot


def talk(*texts):
    ALL_CALLS.clear()
    llm, messages = parrot(), []
    for text in texts:
        messages.append(user(text))
        messages.append(stored(llm.send(messages)))
    return messages


@pytest.mark.parametrize(
    ("fact", "question"),
    [
        ("Hi, my name is Sam.", "What is my name?"),
        ("my name is sam", "what is my name"),
        ("I'm Mary-Ann O'Neil,", "who am I"),
        ("My favorite color is red. Remember that.", "What is my favorite color?"),
        ("I love burnt orange!", "Tell me the shade that I like."),
        ("Je m'appelle Zoé.", "Comment je m'appelle ?"),
        ("Меня зовут Ира.", "Как меня зовут?"),
        ("我叫小明。", "我叫什么名字？"),
        ("My name is... Bond.", "What is my name?"),
        ("Hi, I am There.", "I am who?"),
    ],
)
def test_any_words_pass_in_all_three_lessons(fact, question):
    assert check("one_call", talk(f"{fact} {question}"))
    assert check("two_calls", talk(fact, question))
    assert check("teal", talk(fact, question))


@pytest.mark.parametrize(
    ("name", "texts", "code"),
    [
        ("one_call", ["Hi, what's my name?"], "name-not-in-list"),
        ("one_call", ["Hi, my name is Sam."], "name-not-asked"),
        ("one_call", ["Je m'appelle Zoé."], "one-sentence"),
        ("one_call", ["My name is {my_name}. What is my name?"], "no-f"),
        ("teal", ["I like {colour}.", "What is my favourite colour?"], "no-f"),
        ("two_calls", ["Hi, my name is ...", "What is my name?"], "name-not-given"),
        ("one_call", ["Hi, my name is Sam.", "What is my name?"], "two-calls"),
        ("teal", ["Hello!", "What is my favourite colour?"], "colour-not-given"),
        ("teal", ["I like red.", "My favorite color is red"], "colour-not-asked"),
    ],
)
def test_words_fail_only_where_a_half_is_known_to_be_missing(name, texts, code):
    assert check(name, talk(*texts)).code == code
