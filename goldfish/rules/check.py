"""Running all the rules over a list, and reporting each mistake once."""

from collections.abc import Callable
from dataclasses import replace

from goldfish.messages.reply import Reply
from goldfish.rules.catalogue import RULES
from goldfish.rules.entry import ASSISTANT, RESULTS, SYSTEM, Entry
from goldfish.rules.finding import Finding
from goldfish.rules.reader import Reader
from goldfish.rules.repeats import check_repeats
from goldfish.rules.rounds import check_pairing
from goldfish.rules.turns import check_turns
from goldfish.rules.words import kind_of

# One mistake, however many sound messages lie between its signs.
ONCE_A_LIST = ("system-repeated", "history-repeated", "mixed-formats")
# One mistake while it goes on round after round, though each round has its own ids and indexes.
ONCE_A_SERIES = (
    "orphan-result",
    "result-missing",
    "result-mismatch",
    "result-before-call",
    "calls-split",
    "calls-repeated",
)


def check_list(
    messages: object,
    reader: Reader,
    *,
    sending: bool = False,
    explain: Callable[[list[Entry]], None] | None = None,
) -> list[Finding]:
    """`explain` may put one cause in place of its signs, once the rules have run."""
    if not isinstance(messages, list | tuple):
        advice = _listing_advice(messages, reader)
        return [_of_the_list("not-a-list", reader, found=kind_of(messages), advice=advice)]
    entries = reader.read_all(messages)
    if entries:
        check_pairing(entries, reader)
        check_repeats(entries)
        check_turns(entries, reader)
        reader.check_whole(entries)
        if explain:
            explain(entries)
    of_the_list = _check_ready(entries, reader) if sending else []
    return _merge_habits(entries) + of_the_list


def _check_ready(entries: list[Entry], reader: Reader) -> list[Finding]:
    last = next((entry for entry in reversed(entries) if entry.role != SYSTEM), None)
    if last is None:
        problem = "has only a system prompt" if entries else "is empty"
        return [_of_the_list("nothing-to-answer", reader, problem=problem)]
    if last.role == ASSISTANT and not any(f.severity == "error" for f in last.findings):
        if not last.calls:
            last.blame("ends-with-reply")
        elif last is entries[-1]:
            last.blame("calls-pending")
    return []


def _merge_habits(entries: list[Entry]) -> list[Finding]:
    """A habit lasts until a message of the same sort is written rightly."""
    series: list[tuple[Finding, list[int]]] = []
    habits: dict[object, dict[object, list[int]]] = {}
    for entry, following in zip(entries, [*entries[1:], None], strict=False):
        sort = (entry.role, following is not None and following.role == RESULTS)
        if habits and not (entry.findings or entry.is_explained):
            habits.pop(sort, None)
        for finding in entry.findings:
            is_series = finding.code in ONCE_A_SERIES
            if finding.code in ONCE_A_LIST:
                current, key = habits.setdefault("list", {}), finding.code
            else:
                key = finding.code + finding.severity + ("" if is_series else finding.cause)
                current = habits.setdefault(sort, {})
            earlier = _series_of(key, habits) if is_series or RULES[finding.code].habit else None
            if earlier is None:
                series.append((finding, earlier := []))
            else:
                earlier.append(entry.index)
            current[key] = earlier
    return [replace(first, also=tuple(rest)) if rest else first for first, rest in series]


def _series_of(key: str, habits: dict[object, dict[object, list[int]]]) -> list[int] | None:
    return next((current[key] for current in habits.values() if key in current), None)


def _of_the_list(code: str, reader: Reader, **details: object) -> Finding:
    return RULES[code].finding(code, None, reader.form, **details)


def _listing_advice(value: object, reader: Reader) -> str:
    if isinstance(value, dict):
        return "Put the message in square brackets, even if there is only one: [message]."
    if value is None:
        return (
            "append() changes a list and returns None, so write messages.append(...) on a line of "
            "its own. If a function made the list, see that it returns it."
        )
    if isinstance(value, Reply):
        return "Use your list of messages here, and append the reply's text to it."
    if isinstance(value, str):
        return f"Put the text in a message, and the message in a list: [{reader.example}]."
    return f"Use a list, like [{reader.example}]."
