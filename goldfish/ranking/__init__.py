"""Find the words that texts share with a question. No meaning is involved."""

import math
import re
import unicodedata
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from typing import NamedTuple

from goldfish.errors import GoldfishError
from goldfish.ranking.common_words import ENGLISH, IRREGULAR, LANGUAGES, NAMING, VAGUE

_ACCENT = re.compile("[\u0300-\u036f]")
_ENDING = re.compile(r"(?<=...)(?:ie[sd]|ing|ed|es|(?<!s)s|e|y)$")
_SPELLING = re.compile(r"(?<=...o)u(?=r)|(?<=(.))\1$")  # colour and color; run(ning) and run
# An introduction gives a name without using the word.
_INTRODUCTION = re.compile(r"\b(?:(?i:i['’]?m|i am) [^\W\da-z]|(?i:call me)\b)")
# Scripts with no space between words: Thai, Lao, Burmese, Khmer, kana and Chinese characters.
_CHINESE = "\u3400-\u9fff"
_UNSPACED = f"\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff{_CHINESE}"
_IN_A_WORD = re.compile(rf"[^\W_{_UNSPACED}]")
_REST_OF_WORD = re.compile(rf"[^\s{_UNSPACED}]{{0,40}}")


def _fold(text: str) -> str:
    if text.isascii():
        return text.lower()
    return _ACCENT.sub("", unicodedata.normalize("NFKD", text.casefold())).replace("ı", "i")


def words(text: str) -> list[str]:
    """The words of `text`, without case, accents or punctuation."""
    # `\w` would cut a word at each vowel sign, in scripts such as Devanagari.
    return "".join(c if unicodedata.category(c)[0] in "LMN" else " " for c in _fold(text)).split()


@lru_cache(maxsize=4096)
def _stem(word: str) -> str:
    return _SPELLING.sub("", _ENDING.sub("", word)).replace("z", "s")


class Language(NamedTuple):
    filler: frozenset[str]
    is_english: bool


_LANGUAGES = [Language(frozenset(words(common)), common is ENGLISH) for common in LANGUAGES]
_UNKNOWN = Language(frozenset(), False)
_NAMING = set(words(NAMING))
_VAGUE = {_stem(word) for word in words(f"{VAGUE} {NAMING}")}
_OTHER_FORMS = {
    _stem(form): forms
    for forms in map(words, [*IRREGULAR.split(), "name-called"])
    for form in forms
}


def language_of(said: list[str]) -> Language:
    """One language at a time, since one's filler is another's subject: "son", "hat", "die"."""
    return max([_UNKNOWN, *_LANGUAGES], key=lambda known: len(known.filler.intersection(said)))


def subject_words(text: str) -> set[str]:
    said = words(text)
    language = language_of(said)
    shortest = 3 if language is _UNKNOWN else 2
    return {w for w in said if w not in language.filler and (len(w) >= shortest or w.isdigit())}


def is_vague(word: str) -> bool:
    return _stem(word) in _VAGUE


def keywords(text: str) -> set[str]:
    """The words that say what `text` is about, in lower case."""
    if not isinstance(text, str):
        raise GoldfishError(
            f"keywords takes a string, not a {type(text).__name__}. "
            'The text of a message is its ["content"].'
        )
    return set(_keywords(text))


@lru_cache(maxsize=2048)  # a learner's search reads the same messages at every turn
def _keywords(text: str) -> tuple[str, ...]:
    # "Name" is vague too, but "What is my name?" has nothing else.
    return tuple(word for word in subject_words(text) if word == "name" or not is_vague(word))


def mentions(question: str, texts: Sequence[str]) -> dict[str, list[int]]:
    """For each word of the question's subject, the positions of the texts that have a form of it.

    Scanning for a few words is quicker than indexing them all, for a list that is searched once.
    """
    language, folded = language_of(words(question)), [_fold(text) for text in texts]
    found = {}
    for word in sorted(subject_words(re.sub(f"[{_UNSPACED}]", " ", question))):
        forms = {word, *(_OTHER_FORMS.get(_stem(word), ()) if language.is_english else ())}
        if word in _NAMING and not language.is_english:
            forms = _NAMING
        places = {position for form in forms for position in _having(form, folded, language)}
        if word == "name":
            places.update(i for i, text in enumerate(texts) if _INTRODUCTION.search(text))
        found[word] = sorted(places)
    # With no spaces to go by, a word is any two characters, or one Chinese character.
    pairs = re.findall(f"(?=([{_UNSPACED}]{{2}}))", _fold(question))
    for piece in pairs + re.findall(f"[{_CHINESE}]", question):
        found[piece] = [i for i, text in enumerate(folded) if piece in text]
    return found


def _having(word: str, folded: Sequence[str], language: Language) -> Iterator[int]:
    start = word[:3]
    is_form = cache(lambda rest: _alike(word, words(start + rest)[0], language))
    for position, text in enumerate(folded):
        at = text.find(start)
        while at >= 0:
            rest = _REST_OF_WORD.match(text, at + len(start))
            if rest and not (at and _IN_A_WORD.match(text, at - 1)) and is_form(rest[0]):
                yield position
                break
            at = text.find(start, at + 1)


def _alike(one: str, other: str, language: Language) -> bool:
    """Whether they may be forms of one word. Most languages change a word at its end."""
    if one in _NAMING and other in _NAMING:
        return True
    if one[0] != other[0] or one.isdigit():
        return one == other
    start = math.ceil(max(5 if language.is_english else 3, 0.65 * max(len(one), len(other))))
    return one[:start] == other[:start] or _stem(one) == _stem(other)
