"""Which result answers which call. The rules, the providers and the pictures all ask here."""

from collections.abc import Hashable, Sequence


def pair(calls: Sequence[Hashable], results: Sequence[Hashable]) -> list[int | None]:
    """Given the keys (ids, as a rule) of some calls and results, the place of each result's call.

    A result takes the first call with its key that is still unanswered, and None if there is none.
    """
    if calls == results:  # as nearly always
        return list(range(len(calls)))
    waiting: dict[Hashable, list[int]] = {}
    for place, key in reversed(list(enumerate(calls))):
        waiting.setdefault(key, []).append(place)
    return [waiting[key].pop() if waiting.get(key) else None for key in results]
