"""Deciding which result answers which call: by id, else by name, else by position."""

import json
from collections import Counter, defaultdict, deque
from collections.abc import Sequence
from typing import NamedTuple

from goldfish.rules.entry import Call, Entry, Result

_encoder = json.JSONEncoder(default=id, skipkeys=True)


class Answer(NamedTuple):
    """A result, and the message that holds it."""

    result: Result
    entry: Entry


class Match(NamedTuple):
    pairs: list[tuple[int, Answer]]  # the position of a call, and its answer
    unanswered: list[Call]
    strays: list[Answer]


def match(calls: Sequence[Call], answers: Sequence[Answer]) -> Match:
    by_id = {call.id: place for place, call in enumerate(calls) if call.id}
    taken: set[int] = set()
    pairs, strays, nameless = [], [], []
    for answer in answers:
        if not (answer.result.id and by_id):
            nameless.append(answer)
        elif (place := by_id.get(answer.result.id)) is None or place in taken:
            strays.append(answer)
        else:
            taken.add(place)
            pairs.append((place, answer))
    if nameless:
        strays += _match_without_ids(calls, nameless, taken, pairs)
        strays.sort(key=lambda answer: answer.entry.index)
    return Match(pairs, [call for place, call in enumerate(calls) if place not in taken], strays)


def _match_without_ids(
    calls: Sequence[Call], answers: list[Answer], taken: set[int], pairs: list[tuple[int, Answer]]
) -> list[Answer]:
    """Add to `taken` and `pairs`, and return the answers that are left over."""
    free: defaultdict[str, deque[int]] = defaultdict(deque)
    for place, call in enumerate(calls):
        free[call.name].append(place)
        free[""].append(place)
    strays = []
    for answer in sorted(answers, key=lambda answer: not answer.result.name):
        places = free[answer.result.name]
        while places and places[0] in taken:
            places.popleft()
        if places:
            taken.add(places[0])
            pairs.append((places[0], answer))
        else:
            strays.append(answer)
    return strays


def fingerprint(value: object) -> str:
    """Text that is the same for equal JSON data."""
    try:
        return _encoder.encode(value)
    except (ValueError, RecursionError):
        return "(data that holds itself)"


def without(calls: Sequence[Call], others: Sequence[Call]) -> list[Call]:
    """The calls that are left when one copy is taken away for each of `others`."""
    spare = Counter(map(fingerprint, others))
    left = []
    for call in calls:
        key = fingerprint(call)
        spare[key] -= 1
        if spare[key] < 0:
            left.append(call)
    return left
