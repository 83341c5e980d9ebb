"""What judges ask most often: is this list, this value, this number of calls as it should be?"""

from itertools import takewhile
from operator import eq
from typing import Any

from checker.behaviour import expect_comparable, plain
from checker.diagnose.differences import essence, mistake_in
from checker.verdict import Wrong, brief, first_sentence
from goldfish.client.llm import LLM
from goldfish.client.log import Call
from goldfish.messages.reply import Reply
from goldfish.messages.shape import Message, Messages
from goldfish.rules import Finding, find_problems
from goldfish.support.text import plural

_SHAPE = 'Dicts that each have a `"role"`, and a text as `"content"`.'
_SHAPE_OF_A_ROUND = (
    "After a reply with `tool_calls`, one `tool_results` message with a result for each."
)


def user(text: str) -> Message:
    return {"role": "user", "content": text}


def stored(reply: Reply | str | None) -> Message:
    """A reply as the list should hold it."""
    if isinstance(reply, Reply):
        return {"role": "assistant", "content": reply.text, "tool_calls": reply.tool_calls}
    return {"role": "assistant", "content": reply}


def expect_returned(value: Any, kind: type | tuple[type, ...], wanted: str) -> None:
    """`wanted` describes the return value, such as "the reply's text"."""
    if value is None:
        raise Wrong(
            "returned-nothing",
            "Your function returned `None`.",
            f"Return {wanted}.",
        )
    if not isinstance(value, kind) or (isinstance(value, bool) and kind is not bool):
        raise Wrong(
            "returned-wrong-type",
            f"Your function returned {brief(value)}, of type `{type(value).__name__}`.",
            f"Return {wanted}.",
        )
    expect_comparable(value)


def expect_unchanged(value: Any, before: Any, name: str = "messages") -> None:
    """`before` is a `snapshot` of `value`, taken before the learner's function ran."""
    if value != before:
        pairs = zip(value, before, strict=False) if name == "messages" else ()
        raise Wrong(
            "input-changed",
            f"Your function changed the `{name}` that it was given.",
            f"`{name}` as it was, and everything inside it.",
            "The caller still holds the original, and would lose what it said.",
            messages=value if name == "messages" else None,
            index=next((i for i, (now, then) in enumerate(pairs) if now != then), None),
        )


def expect_well_formed(messages: Any, subject: str = "Your list", like: Any = ()) -> None:
    """The list breaks none of the rules that `send` enforces. `like` is a right one, if known."""
    if not isinstance(messages, list):
        raise Wrong(
            "not-a-list",
            f"{subject} is {brief(messages)}, which is not a list.",
            "A list of messages, each a dict with a `role` and a `content`.",
        )
    for finding in find_problems(messages):
        if finding.severity == "error":
            raise broken_rule(f"{subject} is not well formed", finding, messages, like)


def broken_rule(lead: str, finding: Finding, messages: Any, like: Any = ()) -> Wrong:
    """A rule's own advice is for lists in general, and may be untrue of this code."""
    index, needed = finding.index, _SHAPE
    if isinstance(messages, list) and any(map(_has_calls_or_results, messages)):
        needed += f" {_SHAPE_OF_A_ROUND}"
    if index is None:
        return Wrong(
            finding.code, f"{lead}. {first_sentence(finding.cause)}", needed, messages=messages
        )
    right = sum(1 for _ in takewhile(bool, map(eq, plain(messages), plain(list(like)))))
    if messages[index] in ("role", "content"):
        needed = "The dict itself. Given a dict, `extend` and `+=` add only its keys."
    elif right < len(like):
        needed = f"At index {right}: {brief(like[right], 200)}."
    elif finding.code == "ends-with-reply":
        needed = "A list that ends with a new message for the model to answer."
    elif like:
        needed = f"A list that ends after {plural(len(like), 'message')}."
    did = f"{lead} at index {index}. {first_sentence(finding.cause)}"
    made = messages[index] if right == index or not like else None
    return Wrong(finding.code, did, needed, messages=messages, index=index, made=made)


def _has_calls_or_results(message: Any) -> bool:
    return isinstance(message, dict) and bool(message.get("tool_calls") or message.get("results"))


def expect_list(actual: Any, expected: Messages, subject: str = "Your list", old: int = 0) -> None:
    """`actual` says the same as `expected`, whose first `old` messages were there beforehand."""
    expect_well_formed(actual, subject, like=expected)
    if essence(actual) != essence(expected):
        raise mistake_in(actual, expected, subject, old)


def expect_calls(llm: LLM | list[Call], how_many: int) -> list[Call]:
    """The calls that the learner's function made, if it made the right number."""
    calls = list(llm.log if isinstance(llm, LLM) else llm)
    made = len(calls)
    if made == 0 < how_many:
        raise Wrong(
            "model-not-called",
            "Your function never called the `llm` that it was given.",
            "Send the list with that `llm`, and use its reply.",
        )
    if made != how_many:
        raise Wrong(
            "too-many-calls" if made > how_many else "too-few-calls",
            f"Your function called the model {plural(made, 'time')}.",
            f"{plural(how_many, 'call')}, for this input.",
            "Every call is paid for, and may give another reply." if made > how_many else "",
        )
    return calls


def expect_no_strangers(sent: Messages, own: Messages, needed: str) -> None:
    """`sent` holds no whole turn from outside `own`, as a list kept between calls would."""
    texts = [message.get("content") for message in own]
    strange = [i for i, m in enumerate(sent) if m.get("content") not in texts]
    if {"user", "assistant"} <= {sent[index].get("role") for index in strange}:
        raise Wrong(
            "shared-list",
            "The list that you sent has messages from another conversation.",
            needed,
            "One person's conversation would leak into the next person's.",
            messages=sent,
            index=strange[0],
        )


def expect_a_question_last(sent: Messages, subject: str) -> None:
    if sent and sent[-1].get("role") == "assistant":
        raise Wrong(
            "ends-with-reply",
            f"{subject} ends with the model's own reply.",
            "Append the new question before you send.",
            "The model has nothing to answer, and some providers reject the list.",
            messages=sent,
            index=len(sent) - 1,
        )
