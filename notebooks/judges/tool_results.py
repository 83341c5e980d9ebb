"""Comparing the results of lesson 06, whose words are partly the learner's to choose."""

import json
from contextlib import suppress

from checker.behaviour import plain
from checker.expect import expect_well_formed
from checker.verdict import Wrong, as_code, brief
from goldfish.shape import Messages
from goldfish.views.rows import call_text

from .toolbox import Calls, Results, Tools


def free_error_wording(results: Results) -> None:
    for result in results:
        if result.get("is_error") and result["content"].strip():
            result["content"] = "any words for what went wrong"


def free_json(results: Results, calls: Calls, tools: Tools) -> None:
    """A tool's value may be written as JSON, as well as by `str`."""
    by_id = {call.id: call for call in calls}
    for result in results:
        with suppress(Exception):  # the text is no JSON, or the tool fails
            call = by_id[result["id"]]
            if json.loads(result["content"]) == (value := tools[call.name](**call.arguments)):
                result["content"] = str(value)


def expect_results(messages: Messages, wanted: Messages, ran: bool = True) -> None:
    """Each call in `messages` has a result, which says what the one in `wanted` does."""
    expect_well_formed(messages, "With your results, the list", like=wanted)
    right = {result["id"]: result for m in wanted for result in m.get("results", ())}
    calls = {call["id"]: call for m in wanted for call in m.get("tool_calls", ())}
    for index, message in enumerate(messages):
        for result in message.get("results", ()):
            due = right.get(result["id"], result)
            if plain(result) == plain(due):
                continue
            code, fault = "result-changed", f"says {brief(result['content'])}"
            needed = f"What the tool returned, as text: {brief(due['content'])}."
            if due.get("is_error"):
                code, fault = (
                    "error-not-marked",
                    "is not marked as an error, though that call did not succeed",
                )
                needed = '`"is_error": True`, and a `"content"` that says what went wrong.'
                if result.get("is_error"):
                    code, fault = "error-not-explained", "has no text"
            elif result.get("is_error"):
                code = "success-marked-as-error" if ran else "own-error-caught"
                fault = f"is an error, {brief(result['content'], 200)}, "
                fault += "though the tool worked" if ran else "though the tool was never reached"
            elif any(result["content"] == other["content"] for other in right.values()):
                code, fault = "results-swapped", "holds the answer to another call"
            did = f"The result of {as_code(call_text(calls[result['id']]))} {fault}."
            why = "The model believes whatever a result says."
            raise Wrong(code, did, needed, why, messages=messages, index=index)
