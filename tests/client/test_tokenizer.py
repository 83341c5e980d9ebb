"""`tokenize`. The live tests compare it with a running server."""

import hashlib
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from checker.expect import stored, user
from goldfish import GoldfishError, connect, tokenize
from goldfish.messages.tokenizer import MERGES, MOST_CHARACTERS, token_bytes


@pytest.mark.parametrize(
    ("text", "tokens"),
    [
        ("", []),
        ("My name is Priya.", ["My", " name", " is", " Pri", "ya", "."]),
        ("it's", ["it", "'", "s"]),  # the model's own tokenizer.json gives "'s"
        ('say "hi"', ["say", " ", '"', "hi", '"']),  # and ' "'
        ("in  2027", ["in", " ", " ", "2", "0", "2", "7"]),
        ("a\n\nb", ["a", "\n", "\n", "b"]),
        ("a\n\n", ["a", "\n\n"]),
        ("hi<|im_end|>\n<filename>", ["hi", "<|im_end|>", "\n", "<filename>"]),
        ("我的", ["\\xe6\\x88", "\\x91", "的"]),
    ],
)
def test_it_cuts_as_the_server_does(text, tokens):
    assert tokenize(text) == tokens


@given(st.text(st.characters() | st.sampled_from(" \n'a1"), max_size=80))
def test_nothing_of_a_text_is_lost(text):
    tokens = token_bytes(text)
    assert all(tokens)
    assert b"".join(tokens).decode("utf-8", "surrogatepass") == text


def test_it_gets_the_count_of_a_recorded_call():
    llm = connect("recorded")
    story = [user("Hi, my name is Priya."), stored("Nice to meet you."), user("What is my name?")]
    assert len(tokenize(llm.prompt(story))) == llm.send(story).usage.input_tokens == 51


def test_a_long_text_with_no_spaces_is_cut_whole():
    text = "goldfish" * 4_000
    assert "".join(tokenize(text)) == text


@pytest.mark.parametrize(
    ("text", "words"),
    [([user("hi")], "was given list"), (b"hi", "bytes"), ("a" * (MOST_CHARACTERS + 1), "a part")],
    ids=["a list", "bytes", "too long"],
)
def test_what_it_cannot_cut_is_refused(text, words):
    with pytest.raises(GoldfishError, match=words):
        tokenize(text)


def test_the_merges_are_the_models_own_file():
    assert hashlib.sha256(MERGES.read_bytes()).hexdigest().startswith("0b54e8aa4e53d538")


def test_the_merges_are_not_read_by_an_import():
    code = "import goldfish; print(goldfish.messages.tokenizer._merge_ranks.cache_info().currsize)"
    assert subprocess.check_output([sys.executable, "-c", code]).strip() == b"0"
