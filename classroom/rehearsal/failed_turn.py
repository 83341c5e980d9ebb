"""Whether a turn that failed has left a trace in the request that follows it."""

from classroom.rehearsal.exchange import Exchange
from classroom.rehearsal.faults import Fault, fault
from classroom.rehearsal.script import Turn
from classroom.rehearsal.transcript import Transcript
from goldfish.rules.entry import ASSISTANT, USER, Entry


def trace_of_failure(
    played: Transcript, failed: Turn, previous: Turn, request: Exchange
) -> Fault | None:
    """`previous` is the last turn that was answered."""
    left = [entry for entry in request.holders_of(failed.mark) if entry.role == USER]
    if invented := _invented_reply(played, failed, previous, request):
        return fault("error-stored", request, invented.index, "an error, with status 500")
    if left:
        return fault("question-left-behind", request, left[0].index, failed.line)
    answer = played.answer_to(previous)
    assert answer and answer.reply
    is_gone = played.opening_of(failed).holds(answer.mark) and not request.holds(answer.mark)
    may_be_meant = played.is_summarised(previous, request) or not all(played.keeps_last_line)
    if is_gone and not may_be_meant:
        return fault("lost-in-failure", request, None, answer.reply.text, "nothing")
    return None


def _invented_reply(
    played: Transcript, failed: Turn, previous: Turn, request: Exchange
) -> Entry | None:
    """Find a new assistant message that the model never wrote, where the failed turn would be."""
    known = {entry.text for entry in played.opening_of(failed).entries}
    questions = request.holders_of(failed.mark) or played.messages_of(previous.mark, request)
    for entry in request.entries[questions[0].index + 1 :] if questions else ():
        is_new = entry.role == ASSISTANT and entry.text.strip() and entry.text not in known
        if is_new and not played.marks_in(request, entry):
            return entry
    return None
