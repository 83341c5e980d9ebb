"""Each fault that only a rehearsal can show, in words. Lint's rules word their own."""

from dataclasses import dataclass
from typing import NamedTuple

from classroom.rehearsal.exchange import Exchange
from goldfish.rules.finding import Finding, Severity


class Wording(NamedTuple):
    lesson: str
    cause: str
    fix: str


_APPEND_BOTH = "Append the question before each call, and the reply after it, once each."
_ONLY_TEXT = "Store only the reply's text as the content."
_JOIN = 'Collect the pieces of the stream, and append one message with "".join(pieces).'
_ROLL_BACK = "When a call fails, put the list back as it was before that turn."

WORDINGS = {
    "list-rebuilt": Wording(
        "02",
        "The request holds nothing of the earlier turns. The list was made afresh, or only the "
        "newest message was sent, so the model has no memory of the conversation.",
        "Make the list once, outside the loop, and send the whole history on every call.",
    ),
    "turn-lost": Wording(
        "09",
        "The turn just before is missing, both question and reply, while older turns were sent.",
        "Keep every finished turn. To shorten the list, drop the oldest turns and not the newest.",
    ),
    "line-not-sent": Wording(
        "02",
        "The request does not hold the newest question, so the model cannot answer what was typed.",
        "Append the user's message before the call. To shorten the list, drop the oldest turns.",
    ),
    "question-missing": Wording(
        "02",
        "The user's earlier message is missing: its reply was stored, but not the question.",
        _APPEND_BOTH,
    ),
    "question-wrong-role": Wording(
        "02",
        "The user's words were sent under the wrong role, {role}.",
        'Give what the person types the role "user", and the reply the role "assistant".',
    ),
    "reply-missing": Wording(
        "02",
        "The model's reply is missing from the next request, so it does not know what it said.",
        'Append each reply to the list, with the role "assistant".',
    ),
    "reply-empty": Wording(
        "03",
        "The assistant message is empty, so the text of the reply is lost.",
        "Store the reply's text. Of a stream, collect every chunk as you print it: the last chunk "
        "is empty, and a stream can be read only once.",
    ),
    "reply-replaced": Wording(
        "02",
        "The model's reply is missing from its assistant message, which holds other text.",
        "Store the text of this turn's reply as the content.",
    ),
    "reply-cut": Wording(
        "03",
        "The reply was cut short: only {part} of the reply came back, {kept} of {whole} "
        "characters.",
        "Store the whole text, and not a truncated copy.{streamed}",
    ),
    "reply-altered": Wording(
        "03", "The reply came back altered: {how}.", "Store the text just as it came.{streamed}"
    ),
    "reply-wrong-role": Wording(
        "02",
        "The model's reply was stored under the wrong role, {role}, so the model does not know it "
        "for its own words.",
        'Store each reply with the role "assistant".',
    ),
    "object-as-text": Wording(
        "02",
        "The reply was stored as a whole object turned into a string, so the model reads a repr "
        "or JSON where its own words should be.",
        _ONLY_TEXT,
    ),
    "chunks-stored": Wording(
        "03", "One reply was stored as {count} messages, a chunk of the stream in each.", _JOIN
    ),
    "message-duplicated": Wording(
        "03",
        "{what} was sent twice or more in one request, so the model reads a duplicate.",
        "Append each message once. A retry must not add it again.",
    ),
    "history-repeated": Wording(
        "03",
        "Earlier turns are repeated: the history was sent twice or more in one request.",
        "Append only the new messages, and not those that the list already holds.",
    ),
    "out-of-order": Wording(
        "02",
        "The messages are out of order: {how}. The model reads the list from the top.",
        "Send them in the order in which they were said, and not reversed.",
    ),
    "system-repeated": Wording(
        "03",
        "The system prompt is repeated: this request has {count} copies of it.",
        "Add the system prompt once, where the list is made, and not on each turn.",
    ),
    "system-lost": Wording(
        "09",
        "The system prompt was dropped: the first calls had it, and it is missing from here on.",
        "Send it on every call. When you shorten the list, keep it and cut what follows it.",
    ),
    "calls-dropped": Wording(
        "05",
        "The model made {made}, and the next request holds {kept}. A tool call was dropped.",
        "Store the assistant message with all its tool calls, then a result for each.{streamed}",
    ),
    "calls-unanswered": Wording(
        "05",
        "The model's tool calls were left unanswered: {how}.",
        "Store the reply with its tool calls, run each, append its result, and call the model "
        "again.{streamed}",
    ),
    "arguments-changed": Wording(
        "07",
        "A tool call came back with other arguments than the model gave it.",
        "Store each tool call as it came.{streamed}",
    ),
    "results-swapped": Wording(
        "06",
        "The tool results are swapped: a result is filed under the wrong tool call, by its {key}.",
        "Give each result the id of its own tool call, and keep them in the same order.",
    ),
    "question-left-behind": Wording(
        "14",
        "The call failed, and its question was left behind in the list, unanswered. So the next "
        "request has two user messages with no reply between them.",
        _ROLL_BACK,
    ),
    "error-stored": Wording(
        "14",
        "The call failed, and an error was stored as the model's words, in an assistant message "
        "that the model never wrote.",
        f"Show the error to the user, and keep it out of the history. {_ROLL_BACK}",
    ),
    "lost-in-failure": Wording(
        "14", "A call failed, and part of the earlier conversation was removed with it.", _ROLL_BACK
    ),
}


@dataclass
class Fault:
    """`said` is what the rehearsal typed or answered, and `came_back` what the request had for it.

    `index` is the message to blame, in the list of `exchange`.
    """

    code: str
    cause: str
    fix: str
    lesson: str
    exchange: Exchange
    index: int | None = None
    said: str = ""
    came_back: str = ""
    scene: str = ""
    severity: Severity = "error"
    calls: int = 1  # how many showed it


def fault(
    code: str,
    exchange: Exchange,
    index: int | None = None,
    said: str = "",
    came_back: str = "",
    **details: object,
) -> Fault:
    """Word a fault. What came back is the message at `index`, unless it is given."""
    lesson, cause, fix = WORDINGS[code]
    if exchange.is_streamed:
        is_of_calls = code.startswith(("calls", "arguments"))
        advice = (
            "In a stream, join the fragments of each tool call's arguments by their index."
            if is_of_calls
            else _JOIN
        )
        details["streamed"] = f" {advice}"
    details.setdefault("streamed", "")
    if index is not None and not came_back:
        came_back = exchange.describe(index)
    cause, fix = cause.format_map(details), fix.format_map(details)
    return Fault(code, cause, fix, lesson, exchange, index, said, came_back)


def from_lint(finding: Finding, exchange: Exchange) -> Fault:
    came_back = "" if finding.index is None else exchange.describe(finding.index)
    cause, fix, index = finding.cause, finding.fix, finding.index
    return Fault(
        finding.code,
        cause,
        fix,
        finding.lesson,
        exchange,
        index,
        came_back=came_back,
        severity=finding.severity,
    )


def each_once(faults: list[Fault]) -> list[Fault]:
    """Keep the first fault of each kind, with a count of the calls that showed it."""
    firsts: dict[str, Fault] = {}
    for each in sorted(faults, key=lambda each: each.exchange.number):
        if firsts.setdefault(each.code, each) is not each:
            firsts[each.code].calls += 1
    return list(firsts.values())
