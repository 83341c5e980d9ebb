"""Whether a reply came back as it was given: whole, once, and as the assistant's."""

import json
import re

from classroom.rehearsal.exchange import Exchange
from classroom.rehearsal.faults import Fault, fault
from classroom.rehearsal.marks import letters_of, words_of
from goldfish.rules.entry import ASSISTANT, Entry

_AN_OBJECT = re.compile(r"\[object \w+\]|<[\w. ]+ object|^\w+\(\w+=")
_NOTHING_AS_A_WORD = ("None", "null", "undefined")


def reply_fault(given: Exchange, later: Exchange, place: list[Entry], alone: bool) -> Fault | None:
    """Judge what `later` holds of the reply to `given`.

    `place` is the messages between that turn's question and the next. `alone` says that a message
    which holds the reply holds nothing else of the conversation, and so is no transcript.
    """
    assert given.reply
    said = given.reply.text
    holders = later.holders_of(given.mark)
    if given.reply_schema is not None and holders:
        return None  # the program may store the JSON, or any field of it
    stored = [entry for entry in holders if entry.role == ASSISTANT]
    in_place = [entry for entry in place if entry.role == ASSISTANT and not entry.calls]
    if whole := [entry for entry in stored if words_of(said) in _words_less_nothing(entry.text)]:
        return _fault_in_whole(said, given, later, whole)
    if in_place or stored:
        return _fault_in_part(said, later, in_place or stored)
    if not holders:
        return (
            None
            if later.holds(given.mark)
            else fault("reply-missing", later, None, said, "nothing")
        )
    if alone:
        role = json.dumps(later.messages[holders[0].index].get("role"))
        return fault("reply-wrong-role", later, holders[0].index, said, role=role)
    return None


def _words_less_nothing(text: str) -> str:
    return words_of(re.sub("|".join(_NOTHING_AS_A_WORD), " ", text))


def _fault_in_whole(
    said: str, given: Exchange, later: Exchange, whole: list[Entry]
) -> Fault | None:
    entry = whole[0]
    if len(whole) > 1 or later.letters_in(entry).count(given.mark) > letters_of(said).count(
        given.mark
    ):
        return fault("message-duplicated", later, whole[-1].index, said, what="The model's reply")
    if "\\n" in entry.text and "\\n" not in said:
        return fault("object-as-text", later, entry.index, said)
    for word in _NOTHING_AS_A_WORD:
        if said + word in entry.text or word + said in entry.text:
            how = f'an empty chunk was joined to it as the word "{word}"'
            return fault("reply-altered", later, entry.index, said, how=how)
    return None


def _fault_in_part(said: str, later: Exchange, stored: list[Entry]) -> Fault:
    first, wanted = stored[0], letters_of(said)
    texts = [entry.text for entry in stored]
    kept = letters_of("".join(texts))
    if len(stored) > 1 and kept and (wanted in kept or kept in wanted):
        return fault(
            "chunks-stored", later, first.index, said, json.dumps(texts), count=len(stored)
        )
    if _AN_OBJECT.search(first.text) or _is_a_printed_list(first.text):
        return fault("object-as-text", later, first.index, said)
    if not "".join(texts).strip():
        return fault("reply-empty", later, first.index, said)
    if wanted in kept:
        how = "white space was added or lost inside it"
        return fault("reply-altered", later, first.index, said, how=how)
    start = kept[: len(kept) * 2 // 3]  # a program may end what it cuts with a note
    if kept in wanted or wanted.startswith(start) or kept.startswith(wanted[:20]):
        if len(first.text) < len(said):
            part = "the start" if wanted.startswith(start) else "part"
            part = "the end" if said.endswith(first.text) else part
            sizes = {"kept": len(first.text), "whole": len(said)}
            return fault("reply-cut", later, first.index, said, "", part=part, **sizes)
        return fault("reply-altered", later, first.index, said, how="its words are not the same")
    return fault("reply-replaced", later, first.index, said)


def _is_a_printed_list(text: str) -> bool:
    return text.startswith(("['", '["', "[{", "{'", '{"'))
