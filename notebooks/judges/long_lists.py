"""Long lists for the exercises: tool turns, and what must hold of them."""

from typing import Any

from checker.draw import Draw
from checker.expect import expect_returned
from checker.verdict import Wrong, brief
from goldfish.messages.shape import Messages, ToolCall

SYSTEM = "You are a helpful assistant. Answer in one sentence."


def tool_turn(draw: Draw, calls: int = 1) -> Messages:
    """A question, a reply that calls tools, their results, and the answer."""
    asked = [
        ToolCall(id=call_id, name="look_up", arguments={"city": city})
        for call_id, city in zip(draw.call_ids(calls), draw.cities(calls), strict=True)
    ]
    question, answer = draw.conversation(1)
    results = [{"id": call.id, "content": draw.answer()} for call in asked]
    return [
        question,
        {"role": "assistant", "content": "", "tool_calls": asked},
        {"role": "tool_results", "results": results},
        answer,
    ]


def expect_messages(value: Any, subject: str = "the list that you returned") -> None:
    expect_returned(value, list, "a list of messages")
    for index, item in enumerate(value):
        if not isinstance(item, dict) or "role" not in item:
            raise Wrong(
                "not-a-message",
                f"Item {index} of {subject} is {brief(item)}, of type `{type(item).__name__}`.",
                "One flat list of dicts, each with a role.",
            )


def expect_system_prompt(original: Messages, edited: Messages) -> None:
    """If `original` has a system prompt, `edited` must start with it, and hold it once."""
    if not original or original[0]["role"] != "system":
        return
    places = [index for index, message in enumerate(edited) if message["role"] == "system"]
    if places == [0] and edited[0] == original[0]:
        return
    if not places:
        code, did = "system-prompt-lost", "Your list has no system prompt."
    elif len(places) > 1:
        code, did = "system-prompt-repeated", "Your list has more than one system prompt."
    elif places != [0]:
        code, did = "system-prompt-moved", f"Your list has its system prompt at index {places[0]}."
    else:
        code, did = "system-prompt-changed", "Your list has a different system prompt."
    raise Wrong(
        code,
        did,
        "The system prompt as it was, once, at index 0.",
        "The model follows only the instructions that it is sent each time.",
        messages=edited,
        index=places[-1] if places else None,
    )
