"""What the cases of lessons 05 to 07 are made of: tools, calls to them, and their results."""

from collections.abc import Callable
from typing import Any

from checker.draw import Draw
from goldfish.messages.shape import Message, ToolCall

Tools = dict[str, Callable[..., Any]]
Calls = list[ToolCall]
Result = dict[str, Any]
Results = list[Result]


def get_weather(city: str) -> str:
    return f"{3 * len(city)} C in {city}"


def find_route(start: str, end: str) -> str:
    return f"Fly from {start} to {end}."


def get_time() -> str:
    return "09:40"


def get_time_table(lines: int = 2, late: bool = True) -> str:
    """Its name starts with another tool's. Its arguments may be false, and its text empty."""
    return f" 09:55 to Lima, {'late' if late else 'on time'}\n" * lines


TEXT_TOOLS: Tools = {
    tool.__name__: tool for tool in (get_weather, find_route, get_time, get_time_table)
}


class StationDown(Exception):
    """No built-in kind of error, so that only `except Exception` catches everything."""


def ring_station(city: str) -> str:
    raise StationDown(f"The station in {city} does not answer.")


def read_record(name: str) -> Any:
    """Values that are no text, that count as false, or that only look like an error."""
    return {
        "forecast": {"sky": "snow", "degrees": -7, "windy": True},
        "rainy days": 0,
        "warnings": [],
        "remark": "",
        "last storm": None,
        "accuracy": "Error margin: 2 C",
        "diary": "Snow, then sun.\n" * 400,
    }[name]


ALL_TOOLS: Tools = TEXT_TOOLS | {"ring_station": ring_station, "read_record": read_record}


def _jumbled(values: list[str]) -> list[str]:
    """In the same disorder at every draw, so that sorting them is never right by luck."""
    return sorted(values)[1::2] + sorted(values)[::2]


def calls_to(draw: Draw, *requests: tuple[str, dict[str, Any]]) -> Calls:
    """A call for each (name, arguments)."""
    ids = _jumbled(draw.call_ids(len(requests)))
    return [
        ToolCall(id=call_id, name=name, arguments=arguments)
        for call_id, (name, arguments) in zip(ids, requests, strict=True)
    ]


def weather_calls(draw: Draw, how_many: int) -> Calls:
    cities = _jumbled(draw.cities(how_many))
    return calls_to(draw, *(("get_weather", {"city": city}) for city in cities))


def mixed_calls(draw: Draw) -> Calls:
    """One tool twice, arguments in another order, none at all, and a provider's signed data."""
    first, second = draw.cities(2)
    calls = calls_to(
        draw,
        ("get_weather", {"city": first}),
        ("find_route", {"end": second, "start": first}),
        ("get_weather", {"city": second}),
        ("get_time", {}),
    )
    calls[0]["opaque"] = {"provider": "gemini", "thought_signature": draw.call_id()}
    return calls


def odd_calls(draw: Draw, lines: int = 1) -> Calls:
    """Arguments that are no text and count as false, and results that are empty or padded."""
    return calls_to(
        draw,
        ("get_time_table", {"lines": 0}),
        ("get_time_table", {"lines": lines, "late": False}),
    )


def results_of(calls: Calls) -> Results:
    return [{"id": c.id, "content": TEXT_TOOLS[c.name](**c.arguments)} for c in calls]


def calling(calls: Calls, text: str = "") -> Message:
    return {"role": "assistant", "content": text, "tool_calls": calls}


def answering(results: Results) -> Message:
    return {"role": "tool_results", "results": results}
