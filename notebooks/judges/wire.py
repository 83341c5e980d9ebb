"""What lesson 07's three translations share: their cases, and where a format is first broken."""

from collections.abc import Iterator

from checker.behaviour import Behaviour, Case, plain
from checker.diagnose.first_difference import Place, way_to_first_difference
from checker.draw import Draw
from checker.verdict import Wrong, brief
from goldfish.messages.shape import Message
from goldfish.support.text import plural

from .toolbox import (
    Calls,
    Results,
    answering,
    mixed_calls,
    results_of,
    weather_calls,
)

_CODES = {  # of a fault at each key
    "role": "wrong-role",
    "type": "wrong-block-type",
    "name": "wrong-name",
    "content": "wrong-text",
    **dict.fromkeys(["id", "tool_call_id", "tool_use_id"], "wrong-id"),
    **dict.fromkeys(["output", "error"], "wrong-response"),
}


def rounds(draw: Draw) -> Iterator[tuple[str, Calls, Results]]:
    """A description, some calls, and their results in the same order."""
    one, two, four = weather_calls(draw, 1), weather_calls(draw, 2), mixed_calls(draw)
    yield "one result, with no `is_error` key", one, results_of(one)
    results = [result | {"is_error": False} for result in results_of(two)]
    yield "two results, whose `is_error` is `False`", two, results
    results = results_of(four)
    results[1] |= {"content": "No such route.", "is_error": True}
    yield "four results, of which the second is an error", four, results
    texts = {
        "two errors with the same text": [("No signal.", True)] * 2,
        "a result and an error, both with no text": [("", False), ("", True)],
        'a result and an error that both start with "Error: "': [
            ("Error: 2 C at most", False),
            ("Error: no signal", True),
        ],
        "an odd text, and a long one": [(f" {draw.odd_text()}\n", True), ("Snow.\n" * 999, False)],
    }
    for about, pairs in texts.items():
        results = [
            {"id": call.id, "content": text, "is_error": is_error}
            for call, (text, is_error) in zip(two, pairs, strict=True)
        ]
        yield about, two, results


def results_alone(draw: Draw) -> Iterator[Case]:
    return (Case(about, answering(results)) for about, _, results in rounds(draw))


def put_in_order(items: list[Message], id_key: str, message: Message) -> None:
    """For a format that takes the results of `message` in any order."""
    ids = [result["id"] for result in message["results"]]
    items[:] = sorted(items, key=lambda item: ids.index(item[id_key]))


def expect_format(got: Behaviour, want: Behaviour) -> None:
    """Say where a translation first leaves its format."""
    is_comparable = isinstance(got.value, type(want.value)) and plain(got.after) == plain(
        want.after
    )
    if not is_comparable or plain(got.value) == plain(want.value):
        return
    way = way_to_first_difference(got.value, want.value)
    misshapen = (
        each for each in way if each.missing_keys or each.extra_keys or each.lengths_differ
    )
    place = next(misshapen, way[-1])
    subject = f"In what you returned, `{place.subscripts}`" if place.path else "What you returned"
    code, fault, needed = _fault_at(place)
    why = "A provider reads only its own format, and does not guess what was meant."
    if place.extra_keys == ["is_error"] and not place.found["is_error"]:
        why = ""  # Anthropic's own package allows `False` here. It is the task that does not.
    raise Wrong(code, f"{subject} {fault}.", needed, why)


def _fault_at(place: Place) -> tuple[str, str, str]:
    """Its code, what is there, and what is needed."""
    found, needed = place.found, f"{brief(place.wanted, 200)}."
    missing, extra = place.missing_keys, place.extra_keys
    if missing or extra:
        faults = [f"lacks the key {brief(key)}" for key in missing[:1]]
        faults += [f"has the extra key {brief(k)}, set to {brief(found[k], 40)}" for k in extra[:1]]
        code = _CODES.get([*missing, *extra][0], "wrong-keys")
        return (
            "wrong-error-mark" if [*missing, *extra] == ["is_error"] else code,
            ", and ".join(faults),
            needed,
        )
    if place.lengths_differ:
        fault = f"is a list of {plural(len(found), 'item')}: {brief(found)}"
        return "wrong-count", fault, f"One item for each result, which makes {len(place.wanted)}."
    if isinstance(place.wanted, dict | list):
        return "wrong-shape", f"is {brief(found, 200)}", needed
    return _CODES.get(str(place.path[-1]), "wrong-value"), f"is {brief(found, 200)}", needed
