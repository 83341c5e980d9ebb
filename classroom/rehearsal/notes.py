"""What is worth saying of a program, and is no fault."""

from collections.abc import Iterator
from itertools import pairwise

from classroom.rehearsal import tool_round
from classroom.rehearsal.script import LONG_TURNS
from classroom.rehearsal.transcript import Transcript
from goldfish.rules.words import listed
from goldfish.support.text import plural, shorten


def notes_on(played: Transcript, tool: str | None) -> list[str]:
    return [*_on_tools(played, tool), *_on_growth(played), *_on_cuts(played), *_on_failure(played)]


def tools_offered(played: Transcript) -> list[str]:
    return sorted({shorten(name, 64) for each in played.exchanges for name in each.tools})


def _on_tools(played: Transcript, tool: str | None) -> Iterator[str]:
    if tool is None and (offered := tools_offered(played)):
        yield (
            f"The scene with tool calls was left out, so no tool was run. The program offers "
            f"{listed(offered)}. To have one called, with made-up arguments, add --call NAME."
        )
    elif tool is None and played.turns:
        yield "The scene with tool calls was left out. The program offered no tools."
    for turn in played.turns:
        asking, answer = turn.asking_for_tools, played.answer_to(turn)
        if played.tool_raised(turn):
            yield (
                "The tool raised an error on the made-up arguments, so no result came back to be "
                "judged. Lesson 06 shows how to send a tool's error to the model as its result."
            )
        elif asking and answer and tool_round.would_hide_a_swap(asking, answer):
            yield "The tool's results do not repeat its arguments, so a swap would not show."


def _on_growth(played: Transcript) -> Iterator[str]:
    turns = [turn for turn in played.turns if not turn.scene.endswith("failure")]
    requests = [played.opening_of(turn) for turn in turns]
    if not any(turn.scene == "long" for turn in turns):
        return
    sizes = [request.tokens for request in requests]
    span = f"Over {plural(len(turns), 'turn')}, a request"
    # The second line, since a program may keep the first for good.
    if all(requests[-1].holds(turn.mark) for turn in turns[1:]) and _only_grows(sizes):
        yield (
            f"{span} grew from {sizes[0]:,} to {sizes[-1]:,} tokens, and nothing bounded it that "
            "far. Lessons 08 to 10 show what to do before the window fills."
        )
    else:
        yield f"{span} took at most {max(sizes):,} tokens. Older turns were not all sent in full."
    went_on = any(turn.failed_at for turn in played.turns)
    if went_on and sum(turn.scene == "long" for turn in played.typed) < LONG_TURNS:
        yield "The longer chat was cut short, to keep to the limits of time and size."


def _on_cuts(played: Transcript) -> Iterator[str]:
    last = played.opening_of(played.turns[-1]) if played.turns else None
    answers = [(turn, answer) for turn in played.turns if (answer := played.answer_to(turn))]
    parted = [
        t for t, answer in answers if last and last.holds(answer.mark) and not last.holds(t.mark)
    ]
    if len(parted) == 1:
        yield (
            "The list was cut inside a turn, so a reply was sent without its question. Lesson 09 "
            "cuts at whole turns."
        )


def _only_grows(sizes: list[int]) -> bool:
    return all(earlier <= later for earlier, later in pairwise(sizes))


def _on_failure(played: Transcript) -> Iterator[str]:
    for turn in played.turns:
        if turn.failed_at and played.answer_to(turn):
            tries = plural(len(turn.failed_at), "failed call")
            yield f"It was still trying after {tries}, so the next was answered."
        elif turn.failed_at and turn.is_overlapped:
            yield "It took another line while it was retrying, so the failed turn was not judged."
