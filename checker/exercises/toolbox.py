"""What the judges of lessons 05 to 07 share: tools that note each run, and calls to them."""

import inspect
from collections.abc import Callable
from functools import wraps
from typing import Any

from checker.draw import Draw
from checker.expect import expect_returned, expect_well_formed, user
from checker.verdict import Wrong, brief
from goldfish.shape import Message, Messages, ToolCall
from goldfish.views.rows import call_text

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


TEXT_TOOLS: Tools = {tool.__name__: tool for tool in (get_weather, find_route, get_time)}


def _jumbled(values: list[str]) -> list[str]:
    """In the same disorder at every draw, so that sorting them is never right by luck."""
    return sorted(values)[1::2] + sorted(values)[::2]


def calls_to(draw: Draw, *requests: tuple[str, dict[str, Any]]) -> Calls:
    """A call for each (name, arguments)."""
    ids = _jumbled([draw.call_id() for _ in requests])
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


def results_of(calls: Calls) -> Results:
    return [{"id": c.id, "content": TEXT_TOOLS[c.name](**c.arguments)} for c in calls]


def calling(calls: Calls, text: str = "") -> Message:
    return {"role": "assistant", "content": text, "tool_calls": calls}


def answering(results: Results) -> Message:
    return {"role": "tool_results", "results": results}


def expect_answered(calls: Calls, message: Any) -> Messages:
    """`message` gives each call one result. Returns the little conversation that they make."""
    expect_returned(message, dict, 'one message: `{"role": "tool_results", "results": [...]}`')
    messages = [user("Look these up for me."), calling(calls), message]
    expect_well_formed(messages, "Put after the calls, your answer makes a list that")
    return messages


def expect_id(result: Any, call: ToolCall) -> None:
    if result.get("id") != call.id:
        found = f"the id {brief(result['id'])}" if "id" in result else 'no key `"id"`'
        raise Wrong(
            "result-mismatch",
            f"Your result has {found}.",
            f'The id of the call, `call.id`, under the key `"id"`. Here it is {brief(call.id)}.',
            "The id is all that says which call a result answers.",
        )


def described(call: dict[str, Any]) -> str:
    return f"`{call_text(call)}`"


class Toolbox:
    """`tools` is what a learner's function is handed. Each run of one is noted."""

    def __init__(self, tools: Tools = TEXT_TOOLS) -> None:
        self.tools = {name: self._noted(name, tool) for name, tool in tools.items()}
        self._offered = dict(self.tools)
        self._runs: list[dict[str, Any]] = []

    def _noted(self, name: str, tool: Callable[..., Any]) -> Callable[..., Any]:
        @wraps(tool)
        def run(*values: Any, **named: Any) -> Any:
            arguments = inspect.signature(tool).bind(*values, **named).arguments
            self._runs.append({"name": name, "arguments": dict(arguments)})
            return tool(*values, **named)

        return run

    def expect_no_strange_runs(self, calls: Calls) -> None:
        wanted = _as_runs(calls)
        for run in self._runs:
            if run not in wanted:
                namesakes = [call for call in calls if call.name == run["name"]]
                raise Wrong(
                    "wrong-arguments" if namesakes else "wrong-tool",
                    f"You ran {described(run)}, but the model asked for "
                    f"{', '.join(map(described, namesakes or calls)) or 'nothing'}.",
                    "The tool that each call names, with that call's arguments by name: "
                    "`tools[call.name](**call.arguments)`. A model may write them in any order.",
                    "The model would get a true answer to a question that it did not ask.",
                )

    def expect_runs(self, calls: Calls) -> None:
        """Each of the calls was run once, and nothing else was."""
        self.expect_no_strange_runs(calls)
        wanted = _as_runs(calls)
        for run in wanted:
            times, asked = self._runs.count(run), wanted.count(run)
            if times != asked:
                raise Wrong(
                    "tool-run-twice" if times > asked else "tool-not-run",
                    f"You ran {described(run)} {_times(times)}, and the model asked for it "
                    f"{_times(asked)}.",
                    "One run for each call: `tools[call.name](**call.arguments)`. Keep what it "
                    "returns in a variable.",
                    "A tool may send an email or pay a bill, so every run counts.",
                )
        if self.tools != self._offered:
            raise Wrong(
                "input-changed",
                "Your function changed the `tools` that it was given.",
                "Only read from it: `tools[call.name]`.",
                "A later call may need the same tool.",
            )


def _as_runs(calls: Calls) -> list[dict[str, Any]]:
    return [{"name": call.name, "arguments": call.arguments} for call in calls]


def _times(number: int) -> str:
    return {1: "once", 2: "twice"}.get(number, f"{number} times")
