"""Finding the faults in a transcript. The model's part was ours, so its every word is known."""

from collections.abc import Iterator
from itertools import pairwise

from classroom.rehearsal import tool_round
from classroom.rehearsal.exchange import Exchange
from classroom.rehearsal.faults import Fault, each_once, fault
from classroom.rehearsal.list_rules import lint_faults
from classroom.rehearsal.system_prompt import system_faults
from classroom.rehearsal.transcript import Transcript
from classroom.rehearsal.turns import turn_faults

FEWEST_LINES_NOT_SENT = 3


def find_faults(played: Transcript) -> list[Fault]:
    """Give each kind of fault once. A request is blamed for one at most, as the rest may follow."""
    found = [*_refused_lists(played), *_tool_faults(played)]
    # If lines are answered without being sent, requests cannot be matched to turns.
    found += list(_lines_not_sent(played)) or turn_faults(played)
    found += system_faults(played)
    by_request: dict[Exchange, Fault] = {}
    for each in found:
        each.scene = played.scenes.get(each.exchange, "")
        by_request.setdefault(each.exchange, each)
    return each_once(list(by_request.values()))


def _refused_lists(played: Transcript) -> Iterator[Fault]:
    for exchange in played.exchanges:
        yield from (each for each in lint_faults(exchange) if each.severity == "error")


def _lines_not_sent(played: Transcript) -> Iterator[Fault]:
    """Lines that were answered without being sent. One or two may have been a name or a choice."""
    found = []
    for turn, following in pairwise(played.typed):
        shown = [each for each in turn.passed_over if played.was_printed(each)]
        if shown and not any(each.holds(turn.mark) for each in shown) and following.passed_over:
            last = len(shown[0].messages) - 1
            found.append(fault("line-not-sent", shown[0], last if last >= 0 else None, turn.line))
    if len(found) >= FEWEST_LINES_NOT_SENT and played.printed:
        yield from found


def _tool_faults(played: Transcript) -> Iterator[Fault]:
    for turn in played.turns:
        if not (asking := turn.asking_for_tools):
            continue
        later = played.exchanges[asking.number :]
        carrying = [each for each in later[:6] if tool_round.stored_calls(asking, each)]
        if follow_up := next(iter(carrying), played.answer_to(turn)):
            if found := tool_round.round_fault(asking, follow_up):
                yield found
        elif not played.tool_raised(turn):
            how = "neither they nor any result came back" if later else "no request followed them"
            said, blamed = tool_round.described(asking), later[0] if later else asking
            yield fault("calls-unanswered", blamed, None, said, "nothing", how=how)
