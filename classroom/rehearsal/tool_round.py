"""Whether the model's tool calls came back as they were made, each with its own result."""

import json
import re
from itertools import count
from typing import Any

from classroom.rehearsal.exchange import Exchange
from classroom.rehearsal.faults import Fault, fault
from classroom.rehearsal.marks import is_a_mark
from classroom.rehearsal.schemas import NUMBERS
from goldfish.linting.readers import lend_ids, reader_for
from goldfish.messages.shape import ToolCall
from goldfish.rules.entry import StoredCall
from goldfish.support.text import plural

_COMPLAINT = re.compile(r"error|exception|fail", re.IGNORECASE)


def calls_made(asking: Exchange) -> list[ToolCall]:
    return asking.reply.tool_calls if asking.reply else []


def described(asking: Exchange) -> str:
    return " and ".join(f"{c.name}({json.dumps(c.arguments)})" for c in calls_made(asking))


def stored_calls(asking: Exchange, later: Exchange) -> list[tuple[StoredCall, str]]:
    """The calls that `later` has and `asking` had not, each with the text of its result."""
    entries = reader_for(later.form, later.settings).read_all(later.messages)
    lend_ids(entries, (f"lent-{number}" for number in count()))
    results = {r.id: json.dumps(r.content) for entry in entries for r in entry.results}
    calls = [call for entry in entries for call in entry.calls]
    older = [call.arguments for entry in asking.entries for call in entry.calls]
    newest = calls[-len(calls_made(asking)) :] if len(calls) > len(older) else []
    new = [call for call in calls if call.arguments not in older] or newest
    return [(call, results.get(call.id, "")) for call in new]


def round_fault(asking: Exchange, later: Exchange) -> Fault | None:
    """Judge the first request that follows the tool calls. Lint has seen to the ids."""
    made, stored, said = calls_made(asking), stored_calls(asking, later), described(asking)
    if len(stored) < len(made):
        kept = f"only {len(stored)}" if stored else "none"
        came_back = " and ".join(f"{call.name}({call.arguments})" for call, _ in stored)
        made_words = plural(len(made), "tool call")
        return fault(
            "calls-dropped",
            later,
            None,
            said,
            came_back or "no tool call",
            made=made_words,
            kept=kept,
        )
    for call in made:
        if not any(_has_arguments(each, call) for each, _ in stored):
            came_back = " and ".join(f"{each.name}({each.arguments})" for each, _ in stored)
            return fault("arguments-changed", later, None, said, came_back)
    if swapped := _swapped(made, stored):
        each, result = swapped
        key = "place in the list" if later.form == "ollama" else "id"
        came_back = f"{result} as the result of {each.name}({each.arguments})"
        return fault("results-swapped", later, None, said, came_back, key=key)
    return None


def would_hide_a_swap(asking: Exchange, later: Exchange) -> bool:
    stored = stored_calls(asking, later)
    values = _telling_values([call.arguments for call in calls_made(asking)])
    return len(stored) > 1 and not any(_quotes(result, values) for _, result in stored)


def tool_refused(asking: Exchange, printed: str) -> bool:
    """Whether the program printed an error from inside the tool, or about a made-up argument."""
    made = calls_made(asking)
    if re.search(rf"(?m)(, in|^ +at) {re.escape(made[0].name)}\b", printed):  # in a traceback
        return True
    words = {each for each in _telling_values([c.arguments for c in made]) if not each.isdigit()}
    complaints = [line for line in printed.splitlines() if _COMPLAINT.search(line)]
    # An error that quotes the JSON around the word is about reading the call, not running it.
    return any(_quotes(line, words) and '{"' not in line for line in complaints)


def _swapped(
    made: list[ToolCall], stored: list[tuple[StoredCall, str]]
) -> tuple[StoredCall, str] | None:
    """Find a result that repeats the other call's arguments, and none of its own."""
    everything = _telling_values([call.arguments for call in made])
    misplaced = []
    for each, result in stored:
        own = _telling_values([call.arguments for call in made if _has_arguments(each, call)])
        if _quotes(result, everything - own) and not _quotes(result, own):
            misplaced.append((each, result))
    # One alone proves nothing, since a tool may speak of the call before. Unless both got it.
    is_shared = len({result for _, result in stored}) == 1
    has_marks = any(not value.isdigit() for value in everything)
    is_sure = len(misplaced) > 1 or (misplaced and is_shared and has_marks)
    return misplaced[0] if is_sure else None


def _telling_values(value: Any) -> set[str]:
    """The made-up words and numbers in some arguments. A choice such as "celsius" tells nothing."""
    if isinstance(value, dict | list):
        parts = value.values() if isinstance(value, dict) else value
        return set().union(*map(_telling_values, parts))
    text = str(value).lower()
    return {text} if is_a_mark(text) or value in NUMBERS else set()


def _quotes(text: str, values: set[str]) -> bool:
    patterns = (rf"(?<![\d.]){v}(?!\d)" if v.isdigit() else re.escape(v) for v in values)
    return any(re.search(pattern, text, re.IGNORECASE) for pattern in patterns)


def _has_arguments(stored: StoredCall, made: ToolCall) -> bool:
    """A program may add to the arguments, as when it fills in defaults."""
    arguments = stored.arguments
    if isinstance(arguments, str):
        try:
            arguments = json.loads(arguments or "{}")
        except ValueError:
            return False
    given = arguments if isinstance(arguments, dict) else {}
    return all(str(given.get(k)).lower() == str(v).lower() for k, v in made.arguments.items())
