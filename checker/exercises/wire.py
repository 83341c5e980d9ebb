"""Judging a learner's translation of tool results against the library's own."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from checker.draw import Draw
from checker.exercises.toolbox import (
    Calls,
    answering,
    calling,
    mixed_calls,
    results_of,
    weather_calls,
)
from checker.verdict import Wrong, brief
from goldfish.providers import to_provider
from goldfish.shape import Message, Messages

_NO_GUESSING = "A provider reads only its own format, and does not guess what was meant."


class Rule(NamedTuple):
    """The diagnosis for a fault at one key of a format."""

    code: str
    advice: str


def rounds(draw: Draw) -> Iterator[tuple[str, Calls, Message]]:
    """A description, some calls, and the message that answers them in their order."""
    one, two, four = weather_calls(draw, 1), weather_calls(draw, 2), mixed_calls(draw)
    yield "one result, with no `is_error` key", one, answering(results_of(one))
    results = [result | {"is_error": False} for result in results_of(two)]
    yield "two results, whose `is_error` is `False`", two, answering(results)
    results = results_of(four)
    results[1] |= {"content": "No such route.", "is_error": True}
    yield "four results, of which the second is an error", four, answering(results)


def translated(calls: Calls, message: Message, provider: str) -> Messages:
    """What the library makes of `message`."""
    (wire,) = to_provider([calling(calls), message], provider).values()
    return list(wire[1:])


def values_in(items: Any, *path: str) -> list[Any]:
    """The value at `path` in each item, or None where an item has another shape."""
    found = list(items) if isinstance(items, list) else []
    for key in path:
        found = [item.get(key) if isinstance(item, dict) else None for item in found]
    return found


def in_order_of(found: Any, wanted: Messages, id_key: str) -> Messages:
    """`wanted` in the learner's order, for a format that takes results in any."""
    ids = values_in(found, id_key)
    if all(item[id_key] in ids for item in wanted):
        return sorted(wanted, key=lambda item: ids.index(item[id_key]))
    return wanted


def expect_wire(found: Any, wanted: Any, rules: dict[str, Rule], *path: str | int) -> None:
    """`found` equals `wanted`. If not, name the first place where they part."""
    place = "your answer" + (f" at `{''.join(f'[{step!r}]' for step in path)}`" if path else "")
    if isinstance(wanted, dict) and isinstance(found, dict):
        _expect_keys(found, wanted, rules, place)
        for key in wanted:
            expect_wire(found[key], wanted[key], rules, *path, key)
    elif isinstance(wanted, list) and isinstance(found, list):
        if len(found) != len(wanted):
            did = f"The list in {place} has length {len(found)}."
            needed = f"One item for each result, which makes {len(wanted)}."
            raise Wrong("wrong-count", did, needed, "Every call needs exactly one result.")
        for index, pair in enumerate(zip(found, wanted, strict=True)):
            expect_wire(pair[0], pair[1], rules, *path, index)
    elif isinstance(wanted, dict | list):
        needed = f"A {type(wanted).__name__}: {brief(wanted, 200)}."
        raise Wrong("wrong-shape", f"There is {brief(found)} in {place}.", needed, _NO_GUESSING)
    elif found != wanted or type(found) is not type(wanted):
        code, advice = rules.get(str(path[-1]), Rule("wrong-value", ""))
        needed = f"{brief(wanted)}. {advice}".strip()
        raise Wrong(code, f"There is {brief(found)} in {place}.", needed, _NO_GUESSING)


def _expect_keys(found: Message, wanted: Message, rules: dict[str, Rule], place: str) -> None:
    missing = [key for key in wanted if key not in found]
    extra = [key for key in found if key not in wanted]
    if not missing and not extra:
        return
    faults = [f"lacks the key {brief(key)}" for key in missing[:1]]
    faults += [f"has the key {brief(key)}, which does not belong" for key in extra[:1]]
    code, advice = rules.get([*missing, *extra][0], Rule("wrong-keys", ""))
    raise Wrong(
        code,
        f"The dict in {place} {', and '.join(faults)}.",
        f"{brief(wanted, 200)}. {advice}".strip(),
        _NO_GUESSING,
    )
