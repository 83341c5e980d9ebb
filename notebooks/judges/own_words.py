"""Lessons 01 to 03 take the learner's own words, in any language: a fact, and then a question.

What the words mean cannot be checked. So they fail only where they are known to be just one of
the two: nothing but a greeting and the lesson's own question, or its own statement.
"""

import re

from checker.verdict import Wrong, brief
from goldfish.messages.shape import Messages, turn_starts

_SUBJECT = r"my (name|favou?rite colou?r)"
_GREETING = re.compile(r"\b(hi|hello|hey|there|please|how are you|goodbye)\b")
_QUESTION = re.compile(rf"\b((what is|what\W?s|tell me|do you \w+) {_SUBJECT}|who am i)\b\??")
_STATEMENT = re.compile(rf"\W*({_SUBJECT} is|i am|i\W?m|call me)( [\w'-]+){{1,2}}[.! ]*")
_UNFILLED = re.compile(r"\{[a-z_]\w*\}")
_BLANK = re.compile(rf"{_SUBJECT} is\s*(\.\.\.|…)\s*($|what)")
_WORD = re.compile(r"\w")
_TWO_CLAUSES = re.compile(r"\w\W*[.,;:!?\n。，？！]\W*\w")


def expect_fact_and_question(messages: Messages, fact: str, *, one_turn: bool = False) -> None:
    """`fact` is "name" or "colour". With `one_turn`, both may be in one message."""
    last = turn_starts(messages)[-1]
    said = [
        _GREETING.sub("", message["content"].lower())
        for message in messages[: last + 1]
        if message["role"] != "assistant"
    ]
    needed = f"Words that give a {fact}, and after them words that ask for it. Use your own."
    why = "Only then does the answer show that the list did the remembering."

    def wrong(code: str, did: str, index: int = last) -> Wrong:
        return Wrong(code, did, needed, why, messages=messages, index=index)

    _expect_filled_in(messages, fact)
    later = said[-1:] if len(said) < 3 else said[1:]
    if all(_STATEMENT.fullmatch(text) or not _WORD.search(text) for text in later):
        words = brief(messages[last]["content"])
        raise wrong(f"{fact}-not-asked", f"Your last message, {words}, does not ask for a {fact}.")
    if not one_turn and all(_STATEMENT.fullmatch(_QUESTION.sub("", t)) for t in later):
        raise wrong(f"{fact}-not-asked", f"Your last message gives the {fact} itself.")
    if not any(_WORD.search(_QUESTION.sub("", text)) for text in (said if one_turn else said[:-1])):
        code = "name-not-in-list" if one_turn else f"{fact}-not-given"
        where = "in your list" if one_turn else "before your last turn"
        raise wrong(code, f"Nothing {where} gives a {fact}.", turn_starts(messages)[0])
    if len(said) == 1 and not (_TWO_CLAUSES.search(said[0]) or _QUESTION.search(said[0])):
        raise wrong("one-sentence", "Your list holds a single sentence, and this takes two.")


def _expect_filled_in(messages: Messages, fact: str) -> None:
    """No message still has a blank, or a variable's name, where the fact belongs."""
    for index in turn_starts(messages):
        text = messages[index]["content"]
        if braces := _UNFILLED.search(text):
            code, did = "no-f", f"The text {brief(braces[0])} was sent as it is, braces and all."
            needed = "An `f` before the string, which makes Python put in the variable's value."
        elif _BLANK.search(text.lower()):
            code, did = f"{fact}-not-given", f"You sent {brief(text)}, which gives no {fact}."
            needed = f"A {fact} in place of the three dots."
        else:
            continue
        raise Wrong(code, did, needed, messages=messages, index=index, made=messages[index])
