"""Judging a learner's own list against the log of what was really sent and received.

Nothing here reads what the model said, only whether the list holds it.
"""

from itertools import pairwise
from typing import Any

from checker import runs
from checker.diagnose.differences import essence
from checker.expect import expect_a_question_last, expect_list, expect_well_formed, stored
from checker.verdict import Unattempted, Wrong, brief
from goldfish.client.log import ALL_CALLS, Call
from goldfish.messages.shape import Messages, turn_starts
from goldfish.support.text import plural

_RUN_AGAIN = "Make the list in the same cell that fills it, so that each run starts afresh."


def expect_conversation(answer: Any, turns: int) -> Messages:
    """`answer` is a list of that many turns or more, each of which really took place."""
    calls = runs.calls_made_with("messages")
    try:
        messages = _as_dicts(answer, calls or [])
        if (found := len(turn_starts(messages))) < turns:
            raise Wrong(
                "too-few-turns",
                f"`messages` has {plural(found, 'user message')}.",
                f"At least {turns}, in one list that is made once and then only grows.",
                "The model sees only the list, so it knows nothing that is missing from it.",
                messages=messages,
            )
        _expect_really_sent(messages, together=turns == 1)
    except (Wrong, Unattempted):
        if turns > 1:
            _expect_not_made_afresh(ALL_CALLS[-turns:] if calls is None else calls)
        raise
    return messages


def _as_dicts(messages: Any, calls: list[Call]) -> Messages:
    """The learner's list, if it is one. The `ollama` package's message objects are welcome."""
    if isinstance(messages, list) and not messages:
        if not calls:
            raise Unattempted
        did = f"Your cell made {plural(len(calls), 'call')}, but `messages` is still empty."
        raise Wrong("list-not-used", did, "Your messages in `messages`, and that very list sent.")
    if isinstance(messages, list):
        messages = [
            m.model_dump(include={"role", "content"}) if hasattr(m, "model_dump") else m
            for m in messages
        ]
    expect_well_formed(messages, "Your answer")
    return list(messages)


def _expect_not_made_afresh(calls: list[Call]) -> None:
    """Whatever became of `messages`, the log shows if a question went out without the past."""
    lists = [call.sent for call in calls if _is_plain(call.sent)]
    asked = [[m.get("content") for m in sent if m["role"] == "user"] for sent in lists]
    for number, (earlier, later) in enumerate(pairwise(asked), 1):
        said = [message for message in lists[number] if message["role"] != "system"]
        if earlier and later and len(said) == 1 and later[0] not in earlier:
            raise Wrong(
                "history-rebuilt",
                f"Call {number + 1} sent a list that was made afresh. It has {brief(later[0])}, "
                f"and nothing of the turn before, {brief(earlier[-1])}.",
                "One list, `messages`, that is made once, only grows, and is sent at every call.",
                "The model sees only this list, so it knows nothing that was said before.",
                messages=lists[number],
                index=len(lists[number]) - 1,
            )


def _expect_really_sent(messages: Messages, *, together: bool = False) -> None:
    """Each question went out with all that came before it, and is followed by the real reply.

    With `together`, user messages in a row may have gone out in one call.
    """
    said = essence(messages)
    starts = turn_starts(messages)
    calls = _calls_of_this_run(messages[starts[0]]["content"])
    _expect_no_repeats(messages, starts)
    expect_list(messages[: starts[0]], [m for m in messages[:1] if m["role"] == "system"])
    for start, end in zip(starts, [*starts[1:], len(messages)], strict=True):
        if together and start + 1 == end < len(messages):
            continue
        question = messages[: start + 1]
        askers = _calls_that_asked(messages, start, calls)
        matches = [call for call in askers if essence(call.sent) == said[: start + 1]]
        if not matches:
            raise _not_sent(messages, start, askers, calls)
        replies = [call.reply.text.strip() for call in matches if call.reply]
        if start + 1 == len(messages):
            if not together:  # a turn ends with its reply, which a single call need not store
                expect_list(messages, [*question, stored(replies[-1])])
            return
        follows = said[start + 1]
        if follows.role == "assistant" and end == start + 2 and follows.content not in replies:
            raise _typed_in(messages, start + 1)
        if end == start + 1 < len(messages) and follows.content in replies:
            expect_list(messages[: end + 1], [*question, stored(follows.content)])
        reply = follows.content if follows.content in replies else replies[-1]
        expect_list(messages[: end + 1], [*question, stored(reply), *messages[end : end + 1]])


def _calls_of_this_run(first_question: str) -> list[Call]:
    """Each run of a cell makes new strings. The log holds those very objects, so `is` finds it."""
    calls = [call for call in ALL_CALLS if call.reply and _is_plain(call.sent)]
    texts = [call.sent[-1].get("content") if call.sent else None for call in calls]
    return calls[next((i for i, text in enumerate(texts) if text is first_question), 0) :]


def _calls_that_asked(messages: Messages, index: int, calls: list[Call]) -> list[Call]:
    """The calls that ended on this question. If one gave the very reply that follows, that one."""
    question, *after = messages[index : index + 2]
    askers = [call for call in calls if essence(call.sent[-1:]) == essence([question])]
    reply = after[0].get("content") if after else None
    return [call for call in askers if call.reply and call.reply.text is reply] or askers


def _is_plain(sent: Any) -> bool:
    """Messages of text alone. The `ollama` package leaves out a content that is empty."""
    return isinstance(sent, list) and all(
        isinstance(m, dict)
        and "role" in m
        and "results" not in m
        and isinstance(m.get("content", ""), str)
        for m in sent
    )


def _expect_no_repeats(messages: Messages, starts: list[int]) -> None:
    questions = [messages[start]["content"] for start in starts]
    for number, start in enumerate(starts):
        if questions[number] in questions[:number]:
            raise Wrong(
                "turn-repeated",
                f"The message at index {start} is in your list twice.",
                f"Each turn once. {_RUN_AGAIN}",
                "Every later call would send, and pay for, both copies.",
                messages=messages,
                index=start,
            )


def _not_sent(messages: Messages, index: int, askers: list[Call], calls: list[Call]) -> Wrong:
    if askers and index:
        expect_list(askers[-1].sent, messages[: index + 1], "The list that you sent", old=index)
    earlier, reply = essence(messages[:index]), essence(messages[index + 1 : index + 2])
    if any(essence(c.sent) == earlier and essence([stored(c.reply)]) == reply for c in calls):
        expect_a_question_last(messages[:index], "A list that you sent")
        if not turn_starts(messages[:index]):
            did = "You sent the list before its first question was in it."
            raise Wrong("nothing-to-answer", did, "Append the question, and then send.")
    sent_later = reply and any(
        essence(c.sent[: index + 2]) == essence(messages[: index + 2]) for c in calls
    )
    if sent_later and messages[index + 1]["role"] == "assistant":
        return _typed_in(messages, index + 1)
    if sent_later and messages[index + 1]["role"] == "user":
        return Wrong(
            "sent-together",
            f"The user messages at index {index} and {index + 1} went out in one call.",
            "A turn for each: append it, send the list, and append the reply.",
            messages=messages,
            index=index + 1,
        )
    return Wrong(
        "never-sent",
        f"No call has sent your list as far as the message at index {index}.",
        "After you append a question, send the whole list. If you restarted the kernel, run "
        "the cell above again.",
        "Appending only changes your list. The model sees nothing until you send it.",
        messages=messages,
        index=index,
    )


def _typed_in(messages: Messages, index: int) -> Wrong:
    text = messages[index].get("content") or ""
    code, needed = (
        "reply-typed-in",
        "Send the list, and append the text of the reply that comes back.",
    )
    if text.startswith("Reply("):
        code, needed = (
            "object-as-text",
            "Only the reply's text, `reply.text`. This is the whole reply, turned into a string.",
        )
    elif text and stored(text) in messages[:index]:
        needed += " This one has the same text as an earlier reply."
    return Wrong(
        code,
        f"The reply at index {index} is not what the model answered to the messages before it.",
        needed,
        "The model would take those words for its own, and build on them.",
        messages=messages,
        index=index,
        made=messages[index],
    )
