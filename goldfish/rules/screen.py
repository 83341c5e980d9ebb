"""A quick look that spares `send` the full rules on the usual, faultless list.

It decides nothing: whatever it has the least doubt about goes to the rules. A property test holds
it to that.
"""

from typing import Any

# How a reply object begins when it is stored with str().
PRINTED_OBJECTS = ("Reply(text=", "ChatCompletion", "Message(id=", "[TextBlock(", "model='")


def plainly_sound(messages: object, sending: bool) -> bool:
    try:
        return type(messages) is list and _takes_turns(messages, sending)
    except (LookupError, TypeError, AttributeError):
        return False


def _takes_turns(messages: list[Any], sending: bool) -> bool:
    """One flat loop, because a function call for each message would double its time."""
    stream = iter(messages)
    if messages[0]["role"] == "system":
        prompt = next(stream)
        if type(prompt) is not dict or len(prompt) != 2 or type(prompt["content"]) is not str:
            return False
    questions: set[str] = set()
    ids: set[str] = set()
    expected = "user"
    for message in stream:
        if type(message) is not dict or message["role"] != expected:
            return False
        text = message["content"]
        if type(text) is not str:
            return False
        if expected == "user":
            if len(message) != 2 or not text or text.isspace() or text in questions:
                return False
            questions.add(text)
            expected = "assistant"
        elif text.startswith(PRINTED_OBJECTS):
            return False
        elif len(message) == 2 or (len(message) == 3 and message["tool_calls"] == []):
            if not text or text.isspace():
                return False
            expected = "user"
        elif len(message) != 3 or not _is_answered(message["tool_calls"], next(stream, None), ids):
            return False
    return expected == "assistant" or not sending


def _is_answered(calls: Any, following: Any, ids: set[str]) -> bool:
    if type(following) is not dict or len(following) != 2 or following["role"] != "tool_results":
        return False
    results = following["results"]
    if type(calls) is not list or type(results) is not list or len(calls) != len(results):
        return False
    waiting = set()
    for call in calls:
        id, name = call["id"], call["name"]
        if not isinstance(call, dict) or type(call["arguments"]) is not dict or id in ids:
            return False
        if not (type(id) is type(name) is str and id and name):
            return False
        ids.add(id)
        waiting.add(id)
    for result in results:
        if type(result) is not dict or type(result["content"]) is not str:
            return False
        if type(result.get("is_error", False)) is not bool:
            return False
        waiting.remove(result["id"])
    return True
