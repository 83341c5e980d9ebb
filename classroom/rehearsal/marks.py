"""Marks: made-up words, one in each line and each reply, by which either is known again."""

import random
import re

_CONSONANTS, _VOWELS = "bdgkmprtvz", "aeiou"
_SYLLABLES = 5
_ESCAPED_LINE_BREAK = re.compile(r"\\+n")
_WORD = re.compile(r"[^\W_]+")


def draw_mark(draw: random.Random) -> str:
    syllables = (draw.choice(_CONSONANTS) + draw.choice(_VOWELS) for _ in range(_SYLLABLES))
    return "".join(syllables)


def is_a_mark(word: str) -> bool:
    return bool(re.fullmatch(f"([{_CONSONANTS}][{_VOWELS}]){{{_SYLLABLES}}}", word))


def words_of(text: str) -> str:
    """Reduce a text to its words, since a program may change case, spacing and punctuation."""
    return " ".join(_WORD.findall(_ESCAPED_LINE_BREAK.sub(" ", text).lower()))


def letters_of(text: str) -> str:
    """Reduce a text to its letters, in which a mark is found even if it was cut in two."""
    return words_of(text).replace(" ", "")
