"""The judge of lesson 03's `stream_turn`. It watches what is printed, and when."""

from collections.abc import Generator
from contextlib import redirect_stdout
from io import StringIO
from typing import Any

from checker.draw import Draw
from checker.scripted import scripted
from checker.verdict import Wrong, brief
from goldfish import LLM, Reply
from goldfish.providers.base import Adapter, Request

_WAITING = "The user would see nothing until the whole reply was ready."


class _Watcher:
    """An adapter that notes what had been printed when the last piece of a reply was asked for."""

    def __init__(self, model: Adapter, screen: StringIO) -> None:
        self._model = model
        self._screen = screen
        self.printed_before_the_end = ""

    def send(self, request: Request) -> Reply:
        return self._model.send(request)

    def stream(self, request: Request) -> Generator[str, None, Reply]:
        pieces = self._model.stream(request)
        while True:
            try:
                piece = next(pieces)
            except StopIteration as end:
                reply: Reply = end.value
                return reply
            self.printed_before_the_end = self._screen.getvalue()
            yield piece


def judge_streaming(answer: Any, draw: Draw) -> None:
    start = f"Yes. {draw.answer()}"
    reply, screen = f"{start} That is all.", StringIO()
    watcher = _Watcher(scripted(draw, [reply]).adapter, screen)
    llm = LLM(watcher, "the checker's", "scripted")
    with redirect_stdout(screen):
        answer(llm, [], draw.question())
    printed = screen.getvalue()
    if not llm.log[0].streamed:
        did = "Your list is right, but your function no longer streams."
        raise Wrong("not-streamed", did, "A loop over `llm.stream(messages)`.", _WAITING)
    if not _shows(printed, reply):
        did = "Your list is right, but your function no longer prints the whole reply."
        raise Wrong("not-printed", did, "Each piece printed as it arrives.")
    if not _shows(watcher.printed_before_the_end, start):
        early = watcher.printed_before_the_end
        raise Wrong(
            "printed-too-late",
            "Your list is right, but your function waits for the end of the stream. When the last "
            f"piece arrived, it had printed {f'only {brief(early)}' if early else 'nothing'}.",
            "Each piece printed as it arrives, before the next is taken from `llm.stream`.",
            _WAITING,
        )
    names = getattr(getattr(answer, "__code__", None), "co_names", ())
    redraws = "\r" in printed or "clear_output" in names
    if printed.count("Yes.") > 3 and not redraws:
        did = f"Your list is right, but your function printed {brief(printed)}."
        raise Wrong("printed-again", did, f"Each piece printed once: {brief(reply)}.")


def _shows(printed: str, text: str) -> bool:
    """True if `text` was printed in order. Anything may stand between its pieces."""
    letters = iter(printed)
    return all(letter in letters for letter in text)
