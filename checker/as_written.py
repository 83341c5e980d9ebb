"""Keeping a learner's own words in the feedback, after `leaves_free` has replaced them."""

import copy
from dataclasses import fields, is_dataclass
from typing import Any


class AsWritten(str):
    """A text that shows as it was written, and compares as the text that stands in for it."""

    compared_as: str

    def __new__(cls, written: str, compared_as: str = "") -> "AsWritten":
        text = super().__new__(cls, written)
        text.compared_as = compared_as
        return text

    def __eq__(self, other: object) -> bool:
        return bool(self.compared_as == getattr(other, "compared_as", other))

    def __ne__(self, other: object) -> bool:
        return not self == other

    def __hash__(self) -> int:
        return hash(self.compared_as)

    def strip(self, characters: str | None = None, /) -> "AsWritten":
        return AsWritten(super().strip(characters), self.compared_as.strip(characters))


def copied(value: Any) -> Any:
    """Copy the containers in `value`, at every depth. The rest, such as a client, is shared."""
    return _with_parts(value, {key: copied(part) for key, part in _parts(value).items()})


def with_written_texts(evened: Any, written: Any) -> Any:
    """Copy `evened`, with each new text shown as the one that `written` has in the same place."""
    own_texts = _texts_in(written)

    def restore(now: Any, before: Any) -> Any:
        if isinstance(now, str):
            was_replaced = isinstance(before, str) and now != before
            # A text that was only moved, as by sorting, is still the learner's.
            return AsWritten(before, now) if was_replaced and now not in own_texts else now
        earlier = _parts(before)
        return _with_parts(now, {k: restore(p, earlier.get(k)) for k, p in _parts(now).items()})

    return restore(evened, written)


def _texts_in(value: Any) -> set[str]:
    if isinstance(value, str):
        return {value}
    return {text for part in _parts(value).values() for text in _texts_in(part)}


def _parts(value: Any) -> dict[Any, Any]:
    """What a container holds, by index, key or field. Anything else holds nothing."""
    if isinstance(value, dict):
        return value
    if isinstance(value, list) or type(value) is tuple:
        return dict(enumerate(value))
    if is_dataclass(value) and not isinstance(value, type):
        return {each.name: getattr(value, each.name, None) for each in fields(value)}
    return {}


def _with_parts(value: Any, parts: dict[Any, Any]) -> Any:
    """A new container like `value`, which holds `parts`."""
    if type(value) is tuple:
        return tuple(parts.values())
    if not (parts or isinstance(value, dict | list | set)):
        return value
    duplicate = copy.copy(value)
    for key, part in parts.items():
        if isinstance(duplicate, dict | list):
            duplicate[key] = part
        else:
            object.__setattr__(duplicate, key, part)  # a dataclass may be frozen
    return duplicate
