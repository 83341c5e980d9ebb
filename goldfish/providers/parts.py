"""Several parts of text as one `content`, and as the same parts again for their own provider.

`from_provider` joins the parts, and notes an outline in the opaque data: where each part lies in
the joined text, and where each call stood among them. A text that has been edited since no longer
fits its outline, and goes as one part.
"""

from collections.abc import Callable, Sequence
from typing import Any

from goldfish.providers.base import Json
from goldfish.providers.calls import opaque_data
from goldfish.support.text import BETWEEN_PARTS, join_parts, would_run_together

CALL = None  # stands for a tool call, among the texts of a message and in an outline


def outline_of(pieces: Sequence[str | None]) -> list[list[int] | None]:
    """The outline of these texts and calls. It is empty for the usual order: a text, then calls."""
    pieces = [piece for piece in pieces if piece != ""]
    if not any(pieces[1:]):
        return []
    outline: list[list[int] | None] = []
    before, end = "", 0
    for piece in pieces:
        if piece is CALL:
            outline.append(CALL)
            continue
        start = end + len(BETWEEN_PARTS) if before and would_run_together(before, piece) else end
        before, end = piece, start + len(piece)
        outline.append([start, end])
    return outline


def text_parts(item: Json, provider: str) -> list[str]:
    """The content of a message or a result, in the parts in which `provider` had it."""
    return [piece for piece in _pieces(item, provider) if piece is not CALL]


def typed_content(item: Json, provider: str, part_type: str = "text") -> Any:
    """The content as it is or, if it came in several parts, as a list of them."""
    parts = text_parts(item, provider) if "opaque" in item else []
    return [{"type": part_type, "text": part} for part in parts] if parts[1:] else item["content"]


def parts_and_calls(
    message: Json, provider: str, as_part: Callable[[str], Json], calls: list[Json]
) -> list[Json]:
    """The parts of a reply's text among its translated `calls`, in the order in which they came."""
    pieces = _pieces(message, provider)
    if pieces.count(CALL) != len(calls):
        pieces = [*text_parts(message, provider), *[CALL] * len(calls)]
    waiting = iter(calls)
    return [next(waiting) if piece is CALL else as_part(piece) for piece in pieces]


def _pieces(item: Json, provider: str) -> list[str | None]:
    text, outline = item["content"], opaque_data(item, provider).get("outline")
    if not (isinstance(outline, list) and isinstance(text, str) and all(map(_is_place, outline))):
        return [text]
    pieces = [CALL if place is CALL else text[place[0] : place[1]] for place in outline]
    fits = outline_of(pieces) == outline and join_parts(filter(None, pieces)) == text
    return pieces if fits and outline else [text]


def _is_place(place: object) -> bool:
    return place is CALL or (isinstance(place, list) and [*map(type, place)] == [int, int])
