"""Deciding which result answers which call: by id, else by name, else by position."""

import json
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from goldfish.messages.pairing import pair
from goldfish.rules.entry import Entry, StoredCall, StoredResult

_encoder = json.JSONEncoder(default=id, skipkeys=True)


class Answer(NamedTuple):
    """A result, and the message that holds it."""

    result: StoredResult
    entry: Entry


class Match(NamedTuple):
    pairs: list[tuple[int, Answer]]  # the position of a call, and its answer
    unanswered: list[StoredCall]
    strays: list[Answer]


def match(calls: Sequence[StoredCall], answers: Sequence[Answer]) -> Match:
    pairs, strays, waiting = [], [], dict(enumerate(calls))
    has_ids = any(call.id for call in calls)
    ways: dict[str, list[Answer]] = {}
    for answer in answers:
        way = "id" if answer.result.id and has_ids else "name" if answer.result.name else "position"
        ways.setdefault(way, []).append(answer)
    for way, group in sorted(ways.items()):  # which is also their order of trust
        places = list(waiting)
        asked = [getattr(call, way, None) for call in waiting.values()]
        found = pair(asked, [getattr(answer.result, way, None) for answer in group])
        for answer, place in zip(group, found, strict=True):
            if place is None:
                strays.append(answer)
            else:
                pairs.append((places[place], answer))
                del waiting[places[place]]
    strays.sort(key=lambda answer: answer.entry.index)
    return Match(pairs, list(waiting.values()), strays)


def fingerprint(value: object) -> str:
    """Text that is the same for equal JSON data."""
    try:
        return _encoder.encode(value)
    except (ValueError, RecursionError):
        return "(data that holds itself)"


def without(calls: Sequence[StoredCall], others: Sequence[StoredCall]) -> list[StoredCall]:
    """The calls that are left when one copy is taken away for each of `others`."""
    spare = Counter(map(fingerprint, others))
    left = []
    for call in calls:
        key = fingerprint(call)
        spare[key] -= 1
        if spare[key] < 0:
            left.append(call)
    return left
