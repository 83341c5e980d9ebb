"""Naming the mistake behind the first difference between a list and the one expected."""

from itertools import takewhile
from typing import Any, NamedTuple

from checker.diagnose.first_difference import way_to_first_difference
from checker.verdict import Wrong, brief
from goldfish.messages.shape import Messages


class Essence(NamedTuple):
    """What a message says, however it is spelt: optional keys and result order do not count."""

    role: str
    content: str
    calls: list[dict[str, Any]]
    results: list[tuple[str, str, bool]]


# code: (what the list does, what is needed, what it would lead to)
_MISTAKES = {
    "wrong-order": (
        "has the right messages in the wrong order, from index {index} on.",
        "The order in which things were said: {wanted} belongs at index {index}.",
        "The model reads the list from top to bottom, as the story so far.",
    ),
    "wrong-role": (
        "gives the message at index {index} the role `{role}`.",
        "The role `{wanted_role}`.",
        "The role is all that tells the model who said it.",
    ),
    "stream-chunks-appended": (
        "holds one reply as several messages, from index {index} on.",
        "The whole reply as one message: {wanted}.",
        "The model would read a run of broken replies, and each one costs extra tokens.",
    ),
    "tool-calls-dropped": (
        "has a reply at index {index} without its `tool_calls`.",
        'Both parts of the reply: `"content": reply.text` and `"tool_calls": reply.tool_calls`.',
        "The results that follow would answer tool calls that are not in the list.",
    ),
    "tool-calls-changed": (
        "has tool calls at index {index} that are not as the model gave them.",
        "All of `reply.tool_calls`, with every key that each tool call has.",
        "A tool call may carry data that its provider needs back, such as signed thinking.",
    ),
    "results-changed": (
        "has results at index {index} that differ: {found}.",
        "These, each as (id, content, is_error): {wanted}.",
        "The model believes whatever a result says.",
    ),
    "earlier-message-changed": (
        "has changed the earlier message at index {index} to {found}.",
        "Leave what was already said as it is: {wanted}.",
        "The model would see a different past at each call, and the cache would be lost.",
    ),
    "wrong-content": (
        "has {found} as the `{role}` message at index {index}.",
        "{wanted}.",
        "The model takes the list as the truth about what was said.",
    ),
    "reply-incomplete": (
        "has only {found} of the reply, at index {index}.",
        "All of it: {wanted}.",
        "The model would think that this was all that it had said.",
    ),
    "object-as-text": (
        "has a whole reply turned into a string, at index {index}: {found}.",
        "Only its text, `reply.text`: {wanted}.",
        "The model would read Python code where its own words should be.",
    ),
    "text-of-another": (
        "has {found} at index {index}, which is the text of another message.",
        "The text of this one: {wanted}.",
        "The model takes the list as the truth about what was said.",
    ),
    "history-rebuilt": (
        "has nothing of the conversation so far.",
        "One list that keeps every earlier message, with the new ones added to its end.",
        "The model sees only this list, so it would know nothing that was said before.",
    ),
    "system-prompt-lost": (
        "lacks the system prompt.",
        "The system prompt at index 0, in every call.",
        "The model would stop following its instructions.",
    ),
    "kept-oldest": (
        "keeps older messages but lacks newer ones, such as {wanted}.",
        "The newest messages, at the least.",
        "The model would not know what was said a moment ago.",
    ),
    "earlier-messages-lost": (
        "lacks earlier messages, such as {wanted}.",
        "Those messages, in their places.",
        "What is not in the list, the model does not know.",
    ),
    "reply-not-appended": (
        "lacks the model's reply {wanted}.",
        'That reply at index {index}, with the role `"assistant"`.',
        "The model would not know what it had said itself.",
    ),
    "question-not-appended": (
        "lacks the user's message {wanted}.",
        'That message at index {index}, with the role `"user"`.',
        "What is not in the list, the model does not know.",
    ),
    "results-not-appended": (
        "lacks the results of the tool calls.",
        "A `tool_results` message at index {index}.",
        "Cloud providers reject a list in which a tool call has no result.",
    ),
    "system-prompt-repeated": (
        "has the system prompt again at index {index}.",
        "The system prompt once, at index 0.",
        "Every copy is sent, and paid for, in every later call.",
    ),
    "message-repeated": (
        "has {found} a second time, at index {index}.",
        "Each message once.",
        "The model would think that it was said twice, and every later call pays for both.",
    ),
    "unexpected-message": (
        "has a message that does not belong, at index {index}: {found}.",
        "The list without it.",
        "The model takes everything in the list as part of this conversation.",
    ),
}
_MISSING = {
    "system": "system-prompt-lost",
    "user": "question-not-appended",
    "assistant": "reply-not-appended",
    "tool_results": "results-not-appended",
}


def essence(messages: Messages) -> list[Essence]:
    return [
        Essence(
            message["role"],
            (message.get("content") or "").strip(),
            list(message.get("tool_calls") or ()),
            sorted(
                (r["id"], r["content"], bool(r.get("is_error"))) for r in message.get("results", ())
            ),
        )
        for message in messages
    ]


def mistake_in(actual: Messages, expected: Messages, subject: str, old: int) -> Wrong:
    """Name what is wrong with `actual`. Both lists are well formed, and they differ."""
    got, want = essence(actual), essence(expected)
    (index,) = way_to_first_difference(got, want, compared_as=tuple)[-1].path
    code = _name_the_mistake(got, want, index, old)
    if code in ("message-repeated", "system-prompt-repeated"):
        index = max(index, got.index(got[index], got.index(got[index]) + 1))
    facts: dict[str, object] = {"index": index}
    if index < len(got):
        facts |= {"role": got[index].role, "found": _said(got[index])}
    if index < len(want):
        facts |= {"wanted_role": want[index].role, "wanted": _said(want[index])}
    if code in ("wrong-content", "reply-incomplete"):  # calls must not stand in for an empty text
        facts |= {"found": brief(got[index].content), "wanted": brief(want[index].content)}
    did, needed, leads_to = (sentence.format(**facts) for sentence in _MISTAKES[code])
    # Where a message is absent, point at the one that it should have followed.
    at_fault = max(index - 1, 0) if code in _MISSING.values() else min(index, len(got) - 1)
    made = actual[index] if index < len(got) and got[index] not in want[index:] else None
    did = f"{subject} {did}"
    return Wrong(code, did, needed, leads_to, messages=actual, index=at_fault, made=made)


def _said(message: Essence) -> str:
    return brief(message.results or message.content or message.calls)


def _name_the_mistake(got: list[Essence], want: list[Essence], index: int, old: int) -> str:
    if index == len(want):
        return _name_an_extra(got, index)
    if len(got) == len(want) and all(got.count(m) == want.count(m) for m in want):
        return "wrong-order"
    history = [message for message in want[:old] if message.role != "system"]
    if len(history) > 1 and len(got) < len(want) and not any(m in got for m in history):
        return "history-rebuilt"
    if index < len(got) and (code := _name_a_change(got, want, index, old)):
        return code
    if index < len(got) and want[index] in got[index:]:
        return _name_an_extra(got, index)
    if index == len(got) and 1 < index < min(old, len(want) - 1):
        return "kept-oldest"
    if index + 1 < old and want[index].role == "user" and want[index + 1] not in got:
        return "kept-oldest" if want[old - 1] not in got else "earlier-messages-lost"
    return _MISSING[want[index].role]


def _name_a_change(got: list[Essence], want: list[Essence], index: int, old: int) -> str:
    """Empty unless the message at `index` is the expected one, altered."""
    found, wanted = got[index], want[index]
    pieces = [m.content for m in takewhile(lambda m: m.role == "assistant", got[index:])]
    if len(pieces) > 1 and wanted.content.startswith(pieces[0]) and found.content != wanted.content:
        return "stream-chunks-appended"
    if found in want[index:] or wanted in got[index:]:
        return ""
    if found.role != wanted.role:
        return "wrong-role" if found.content == wanted.content else ""
    if found.calls != wanted.calls:
        return "tool-calls-changed" if found.calls else "tool-calls-dropped"
    if found.results != wanted.results:
        return "results-changed"
    if index < old:
        return "earlier-message-changed"
    if "Reply(text=" in found.content:
        return "object-as-text"
    if found.role == "assistant" and found.content and found.content in wanted.content:
        return "reply-incomplete"
    return "text-of-another" if any(m.content == found.content for m in want) else "wrong-content"


def _name_an_extra(got: list[Essence], index: int) -> str:
    if got.count(got[index]) == 1:
        return "unexpected-message"
    return "system-prompt-repeated" if got[index].role == "system" else "message-repeated"
