"""Comparing the results of lesson 06, whose words are partly the learner's to choose."""

import json
from contextlib import suppress

from checker.behaviour import plain
from checker.expect import expect_well_formed
from checker.verdict import Wrong, as_code, brief
from goldfish.messages.shape import Messages
from goldfish.views.rows import call_text

from .toolbox import Calls, Results, Tools


def free_error_wording(results: Results) -> None:
    for result in results:
        if result.get("is_error") and result["content"].strip():
            result["content"] = "any words for what went wrong"


def free_json(results: Results, calls: Calls, tools: Tools) -> None:
    """A tool's value that is no text may be written as JSON, as well as by `str`."""
    by_id = {call.id: call for call in calls}
    for result in results:
        with suppress(Exception):  # the text is no JSON, or the tool fails
            call = by_id[result["id"]]
            value = tools[call.name](**call.arguments)
            if not isinstance(value, str) and json.loads(result["content"]) == value:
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
                    "is not marked as an error, though that tool call did not succeed",
                )
                needed = '`"is_error": True`, and a `"content"` that says what went wrong.'
                if result.get("is_error") and not result["content"].strip():
                    code, fault = "error-not-explained", "has no text"
                elif result.get("is_error"):
                    fault = f"has `is_error` set to {brief(result['is_error'])}"
                    if result["is_error"] is True:
                        continue  # its words are free, so the fault is elsewhere
            elif result.get("is_error"):
                code = "success-marked-as-error" if ran else "own-error-caught"
                fault = f"is an error, {brief(result['content'], 200)}, "
                fault += "though the tool works" if ran else "though the tool was never reached"
            elif result["content"] in (json.dumps(due["content"]), repr(due["content"])):
                fault += ", with quote marks round it, as `json.dumps` and `repr` put round a text"
            elif any(result["content"] == other["content"] != "" for other in right.values()):
                code = "results-swapped"
                fault += ", which is the answer to another tool call"
            did = f"The result of {as_code(call_text(calls[result['id']]))} {fault}."
            why = "The model believes whatever a result says."
            raise Wrong(code, did, needed, why, messages=messages, index=index)
