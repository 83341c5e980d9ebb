"""Whether the system prompt is sent once, and on every call. Its words may change as they like."""

import re
from collections.abc import Iterator

from classroom.rehearsal.exchange import Exchange
from classroom.rehearsal.faults import Fault, fault
from classroom.rehearsal.marks import words_of
from classroom.rehearsal.transcript import Transcript

MOST_SYSTEM_COPIES = 2  # some programs repeat it at the end, as a reminder
FEWEST_PROMPT_WORDS = 3


def system_faults(played: Transcript) -> Iterator[Fault]:
    requests = [played.opening_of(turn) for turn in played.turns]
    prompt = _lasting_words(requests[0].system_text) if requests else ""
    if not prompt:
        return
    for request in requests:
        copies = f" {_lasting_words(request.system_text)} ".count(f"{prompt} ")
        if copies > MOST_SYSTEM_COPIES:
            yield fault("system-repeated", request, None, count=copies)
    if len(prompt.split()) < FEWEST_PROMPT_WORDS:
        return
    lacking = [request for request in requests if not _has_prompt(request, prompt)]
    if len(lacking) < 2 or requests[-1] not in lacking:
        return
    was_for_the_first_turn = requests[1] in lacking and bool(requests[1].system_text)
    if not was_for_the_first_turn:
        for request in lacking:
            came_back = request.system_text or "no system prompt"
            yield fault("system-lost", request, None, requests[0].system_text, came_back)


def _lasting_words(text: str) -> str:
    """A prompt's words, less the numbers, which may be the time."""
    return words_of(re.sub(r"\d+", " ", text))


def _has_prompt(request: Exchange, prompt: str) -> bool:
    if prompt.replace(" ", "") in re.sub(r"\d+", "", request.letters):
        return True
    wanted = set(prompt.split())
    return 2 * len(wanted.intersection(words_of(request.system_text).split())) >= len(wanted)
