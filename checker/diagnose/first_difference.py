"""Finding where two nested values first differ. Each caller puts that in its own words."""

from collections.abc import Callable
from typing import Any, NamedTuple

from checker.behaviour import plain
from checker.verdict import brief

ABSENT: Any = object()  # in place of a key or an item that one side lacks


class Place(NamedTuple):
    """What two values hold at one path of keys and indexes."""

    path: tuple[Any, ...]
    found: Any
    wanted: Any

    @property
    def subscripts(self) -> str:
        """The path as Python writes it: `[0]['role']`."""
        return "".join(f"[{brief(key).strip('`')}]" for key in self.path)

    def both_are(self, kind: type) -> bool:
        return isinstance(self.found, kind) and isinstance(self.wanted, kind)

    @property
    def lengths_differ(self) -> bool:
        return self.both_are(list) and len(self.found) != len(self.wanted)

    @property
    def missing_keys(self) -> list[Any]:
        return [key for key in self.wanted if key not in self.found] if self.both_are(dict) else []

    @property
    def extra_keys(self) -> list[Any]:
        return [key for key in self.found if key not in self.wanted] if self.both_are(dict) else []


def way_to_first_difference(
    found: Any, wanted: Any, compared_as: Callable[[Any], Any] = plain
) -> list[Place]:
    """Each place from the whole values down to the innermost part at which they first differ."""
    way = [Place((), found, wanted)]
    while inner := _first_part_that_differs(way[-1], compared_as):
        way.append(inner)
    return way


def _first_part_that_differs(place: Place, compared_as: Callable[[Any], Any]) -> Place | None:
    if place.both_are(list):
        found, wanted = dict(enumerate(place.found)), dict(enumerate(place.wanted))
    elif place.both_are(dict):
        found, wanted = place.found, place.wanted
    else:
        return None
    for key in [*wanted, *found]:
        is_in_both = key in found and key in wanted
        if not is_in_both or compared_as(found[key]) != compared_as(wanted[key]):
            return Place((*place.path, key), found.get(key, ABSENT), wanted.get(key, ABSENT))
    return None
