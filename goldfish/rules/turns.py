"""The rule that the user and the model take turns, and that each says something."""

import re
from itertools import groupby, pairwise
from operator import attrgetter

from goldfish.rules.catalogue import CLOUD
from goldfish.rules.entry import ASSISTANT, RESULTS, SYSTEM, USER, Entry
from goldfish.rules.reader import Reader

# An application may open the conversation itself. These are compiled when first needed.
HOW_CAN_I_HELP = r"(?i)\b(can|may|shall) I (help|assist)"
OFFER = HOW_CAN_I_HELP + r"|^welcome|welcome to|do for you|here to help|ask me|your \w* ?assistant"
GREETING = r"(?is)\W*(hi|hello|hey|good (morning|afternoon|evening))\b(?!.*\b(my|I am|I'm)\b)"
SUMMARY = r"(?i)\W*((conversation|chat|here is a) )?summary\b"
SENTENCE_ENDS = tuple(".!?…。！？\"')`")


def check_turns(entries: list[Entry], reader: Reader) -> None:
    _check_system_places(entries, reader)
    spoken = [entry for entry in entries if entry.role != SYSTEM or entry.is_explained]
    if spoken:
        _check_opening(spoken)
    before: Entry | None = None
    for role, group in groupby(spoken, attrgetter("role")):
        run = list(group)
        if role == USER and (len(run) > 1 or (before and before.role == RESULTS)):
            _check_questions(before, run)
        elif role == ASSISTANT and len(run) > 1:
            _check_replies(run)
        before = run[-1]
    for entry in entries:
        if (not entry.text or entry.text.isspace()) and entry.is_empty:
            _check_empty(entry, is_last=entry is entries[-1])


def _check_system_places(entries: list[Entry], reader: Reader) -> None:
    has_prompt = entries[0].role == SYSTEM or reader.form in ("anthropic", "converse")
    for entry in entries[1:]:
        if entry.role != SYSTEM or entry.findings or entry.is_explained:
            continue
        before = entries[entry.index - 1]
        after = entries[entry.index + 1].role if entry.index + 1 < len(entries) else None
        if before.role in (USER, RESULTS) and after == USER:
            entry.blame("stored-as-system", expected="a reply", role=reader.word_for(ASSISTANT))
        elif before.role == after == ASSISTANT:
            entry.blame("stored-as-system", expected="a question", role=reader.word_for(USER))
        elif not has_prompt and not entries[0].is_garbled:
            entry.blame("system-not-first")
            has_prompt = True
        entry.is_explained = entry.is_blamed_for("stored-as-system")


def _check_opening(spoken: list[Entry]) -> None:
    first = spoken[0]
    if first.role != ASSISTANT or first.is_explained or first.is_empty:
        return
    if first.calls:
        first.blame("starts-with-call")
        return
    if not (is_a_welcome(spoken) or _is_a_summary(first)):
        first.blame("starts-with-reply")


def is_a_welcome(spoken: list[Entry]) -> bool:
    """Whether the reply that comes first is the application's own greeting."""
    opening = spoken[0].text[:300]
    if len(spoken) > 1 and re.search(HOW_CAN_I_HELP, spoken[1].text[:300]):
        return False
    waits_for_reply = len(spoken) == 1 or spoken[-1].role != ASSISTANT
    return bool(re.search(OFFER, opening) or (waits_for_reply and re.match(GREETING, opening)))


def _is_a_summary(entry: Entry) -> bool:
    """A summary stands for whole turns, so it needs no partner."""
    return bool(re.match(SUMMARY, entry.text[:80]))


def _check_questions(before: Entry | None, run: list[Entry]) -> None:
    """Blame the first missing reply of a run of user messages, and any message stored twice."""
    is_reported = run[0].is_explained and before is not None and before.is_explained
    # Where results cannot hold a picture, programs send it in a user message after them.
    is_excused = run[0].is_explained or (run[0].has_more and not run[0].findings)
    if before and before.role == RESULTS and not (is_excused or before.is_explained):
        before.blame("reply-missing", what="these tool results")
        is_reported = True
    for earlier, later in pairwise(run):
        if earlier.is_empty or later.is_empty or earlier.has_more or later.has_more:
            continue
        if earlier.speaker and later.speaker and earlier.speaker != later.speaker:
            continue  # in a group, people do not wait for the model
        if earlier.text == later.text:
            _blame_copy(earlier, later)
        elif not (is_reported or later.is_explained or (before is None and _is_a_summary(earlier))):
            earlier.blame("reply-missing", what="this user message")
            is_reported = True


def _check_replies(run: list[Entry]) -> None:
    before, last = run[-2:]
    if last.calls and not before.calls and last.text and last.text == before.text:
        _blame_copy(before, last)
    pieces = [e for e in run if not (e.is_explained or e.has_more or e.calls)]
    if len(pieces) < 2:
        return
    if any(_continues(earlier.text, later.text) for earlier, later in pairwise(pieces)):
        if not pieces[0].is_blamed_for("starts-with-reply"):
            pieces[0].blame("chunks-stored")
        for piece in pieces:
            piece.is_explained = True
        return
    said = [piece for piece in pieces if not piece.is_empty]
    for earlier, later in pairwise(said):
        if earlier.text == later.text:
            _blame_copy(earlier, later)
        elif not earlier.is_blamed_for("starts-with-reply"):
            later.blame("question-missing")
        else:
            break


def _continues(earlier: str, later: str) -> bool:
    """Whether two texts read as pieces of one reply."""
    if earlier == later or not earlier or not later:
        return False
    if later.startswith(earlier) or later[0].isspace() or later[0].islower():
        return True
    starts_afresh = later[0].isupper() and not earlier[-1].isspace()
    return not (starts_afresh or earlier.endswith(SENTENCE_ENDS))


def _blame_copy(original: Entry, copy: Entry) -> None:
    if not copy.is_explained:
        copy.blame("message-duplicated", role=copy.role)
        original.is_explained = True


def _check_empty(entry: Entry, is_last: bool) -> None:
    if entry.role == ASSISTANT and not entry.is_explained:
        if entry.is_blamed_for("calls-empty"):
            return
        entry.blame("empty-reply")
        if is_last and entry.form == "anthropic":  # the one place where it is accepted
            entry.amend(severity="warning", rejected_by=())
    elif entry.role == USER or (entry.role == SYSTEM and entry.form == "anthropic"):
        entry.blame("empty-message", role=entry.role)
    else:
        return
    if entry.is_null:
        entry.amend(severity="error", rejected_by=CLOUD)
