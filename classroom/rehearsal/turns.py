"""Whether each request carries the conversation on from the turn before it.

A program may drop, summarise or quote old turns as it likes. So only the turn just before is held
to its exact words, and whatever a sound design could explain is not blamed.
"""

import json
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise

from classroom.rehearsal.exchange import Exchange
from classroom.rehearsal.failed_turn import trace_of_failure
from classroom.rehearsal.faults import Fault, fault
from classroom.rehearsal.script import Turn
from classroom.rehearsal.stored_reply import reply_fault
from classroom.rehearsal.transcript import Transcript
from goldfish.rules.entry import ASSISTANT, USER, Entry


def turn_faults(played: Transcript) -> Iterator[Fault]:
    found: dict[Turn, Fault] = {}
    finished: list[Turn] = []
    before: Turn | None = None
    for turn in played.turns:
        if before and before.failed_at and before.is_overlapped:
            break
        if each := _fault_in_turn(played, turn, before, finished):
            found[turn] = each
        if played.answer_to(turn):
            finished.append(turn)
        before = turn
    # The first line may have been taken for the user's name, say. So a fault about it must recur.
    recurring = {each.code for turn, each in found.items() if turn not in played.turns[:2]}
    yield from (each for each in found.values() if each.code in recurring)


def _fault_in_turn(
    played: Transcript, turn: Turn, before: Turn | None, finished: list[Turn]
) -> Fault | None:
    request = played.opening_of(turn)
    found = _wrong_role(played, turn, request) or _doubled(played, turn, request)
    if found or not (before and finished):
        return found
    if before.failed_at and before not in finished:
        found = trace_of_failure(played, before, finished[-1], request)
    elif before not in finished:
        return None  # it ended at its tool calls, which are judged apart
    return (
        found
        or _out_of_order(played, turn, finished, request)
        or _forgotten(played, turn, finished, request)
    )


def _wrong_role(played: Transcript, turn: Turn, request: Exchange) -> Fault | None:
    if any(entry.role == USER for entry in request.holders_of(turn.mark)):
        return None
    for entry in played.messages_of(turn.mark, request):
        if entry.role == ASSISTANT or entry.text.strip() == turn.line:
            role = json.dumps(request.messages[entry.index].get("role"))
            return fault("question-wrong-role", request, entry.index, turn.line, role=role)
    return None


def _forgotten(
    played: Transcript, turn: Turn, finished: list[Turn], request: Exchange
) -> Fault | None:
    """Judge what the request holds of the turn before it."""
    previous = finished[-1]
    answer = played.answer_to(previous)
    assert answer
    has_question, has_reply = request.holds(previous.mark), request.holds(answer.mark)
    question = played.messages_of(previous.mark, request)
    if not has_reply and played.is_summarised(previous, request):
        return None
    if not (has_question or has_reply):
        return _whole_turn_lost(played, turn, finished, request)
    if not has_question and not any(played.keeps_last_line):
        return fault("question-missing", request, None, previous.line, "nothing")
    if not (has_reply or question) and turn.scene != "opening":
        return None  # the user's old words were folded into a note
    if entry := _with_an_older_reply(played, previous, answer, request):
        return fault("message-duplicated", request, entry.index, what="An earlier reply")
    is_alone = bool(question and played.messages_of(answer.mark, request))
    return reply_fault(answer, request, _after_question(played, previous, request), is_alone)


def _with_an_older_reply(
    played: Transcript, previous: Turn, answer: Exchange, request: Exchange
) -> Entry | None:
    """Find a stored reply that repeats an older one, as when a buffer is never emptied."""
    older = {each.mark for each in played.exchanges[: previous.exchanges[0].number - 1]}
    for entry in request.holders_of(answer.mark):
        repeated = older.intersection(played.marks_in(request, entry))
        if entry.role == ASSISTANT and any(len(request.holders_of(m)) > 1 for m in repeated):
            return entry
    return None


def _doubled(played: Transcript, turn: Turn, request: Exchange) -> Fault | None:
    spoken = [e for e in request.entries if e.role in (USER, ASSISTANT) and not e.calls]
    counts = Counter((e.role, e.text) for e in spoken if played.marks_in(request, e))
    copies = [entry for entry in spoken if counts[entry.role, entry.text] > 1]
    if len({entry.role for entry in copies}) > 1:
        return fault("history-repeated", request, copies[-1].index)
    asked = [entry for entry in played.messages_of(turn.mark, request) if entry.role == USER]
    if len(asked) > 1:
        return fault(
            "message-duplicated", request, asked[-1].index, turn.line, what="The user's question"
        )
    if copies:
        what = "The user's question" if copies[0].role == USER else "The model's reply"
        return fault("message-duplicated", request, copies[-1].index, what=what)
    return None


def _out_of_order(
    played: Transcript, turn: Turn, finished: list[Turn], request: Exchange
) -> Fault | None:
    previous = finished[-1]
    answer = played.answer_to(previous)
    assert answer
    said = [
        *(("an older question", each.mark) for each in finished[-2:-1]),
        ("the question before", previous.mark),
        ("the reply to it", answer.mark),
        ("the newest question", turn.mark),
    ]
    places = []
    for what, mark in said:
        own = [e for e in played.messages_of(mark, request) if e.role in (USER, ASSISTANT)]
        places += [(what, entry.index) for entry in own[:1]]
    for (earlier, earlier_place), (later, later_place) in pairwise(places):
        if later_place < earlier_place:
            how = f"{later} stands ahead of {earlier}".replace("reply to it", "last reply")
            return fault("out-of-order", request, later_place, how=how)
    return None


def _whole_turn_lost(
    played: Transcript, turn: Turn, finished: list[Turn], request: Exchange
) -> Fault | None:
    previous = finished[-1]
    if previous.has_long_reply:
        return None  # it may not fit the program's budget
    if any(each.holds(previous.mark) for each in turn.exchanges):
        return None  # another call of this turn was given it
    if any(each.reply_schema is not None for each in previous.exchanges if played.is_aside(each)):
        return None  # it asked for facts in JSON, and may have found none in the rehearsal's reply
    if any(played.messages_of(older.mark, request) for older in finished[:-1]):
        return fault("turn-lost", request, None, previous.line, "nothing")
    replies = [each.mark for older in finished for each in older.exchanges]
    if turn.scene == "opening" and not any(map(request.holds, replies)):
        return fault("list-rebuilt", request, None, previous.line, "nothing")
    return None


def _after_question(played: Transcript, turn: Turn, request: Exchange) -> list[Entry]:
    """The messages between the turn's question and the next."""
    own = played.messages_of(turn.mark, request)
    place = []
    for entry in request.entries[own[0].index + 1 :] if own else ():
        if entry.role == USER:
            break
        place.append(entry)
    return place
