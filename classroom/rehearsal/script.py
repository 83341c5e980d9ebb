"""The script: the lines that are typed, and how the model answers each of them."""

import random
import time
from dataclasses import dataclass, field
from typing import Literal

from classroom.rehearsal.exchange import Exchange
from classroom.rehearsal.marks import draw_mark
from classroom.rehearsal.replies import give_calls, give_text

Scene = Literal["opening", "tools", "long", "failure", "after-failure"]

OPENING_TURNS = 4
LONG_TURNS = 22
# A program that would retry for ever is answered in the end.
MOST_FAILURES = 30
LONGEST_OUTAGE = 15.0  # seconds

# No line has a word that a program might take for a command, such as "quit", "new" or "help".
_THINGS = ("boat", "cat", "robot", "garden", "street", "team", "horse", "band", "village", "kite")
_MORE = (
    "People say it slowly at first, and faster once they are used to it.",
    "It looks well in paint, and it is short enough to fit on a small sign.",
    "A neighbour might spell it wrongly, but would know it again by its sound.",
    "In a year or two nobody will be able to think of it by another name.",
    "Some would shorten it among friends, and keep the full form for letters.",
    "It carries well across a field, which matters more than you might think.",
    "Children tend to like it, because it can be sung to almost any tune.",
    "Write it down somewhere safe, together with the day on which you chose it.",
)


@dataclass(eq=False)
class Turn:
    """One typed line, and the requests in which it was the newest.

    `passed_over` holds requests that came after it was typed, and did not have it.
    """

    scene: Scene
    line: str
    mark: str
    has_long_reply: bool
    exchanges: list[Exchange] = field(default_factory=list)
    passed_over: list[Exchange] = field(default_factory=list)
    failed_at: list[float] = field(default_factory=list)
    is_overlapped: bool = False  # the program was still at work on it when it took the next line

    @property
    def asking_for_tools(self) -> Exchange | None:
        return next((each for each in self.exchanges if each.reply and each.reply.tool_calls), None)

    @property
    def answered(self) -> list[Exchange]:
        """The requests that were answered in words."""
        return [each for each in self.exchanges if each.mark]


class Script:
    """What a request is given depends on the newest line in it, and never on when it arrives."""

    def __init__(self, tool: str | None, seed: int | None) -> None:
        self.tool = tool
        self.turns: list[Turn] = []
        self._draw = random.Random(seed)

    def scenes(self) -> list[Scene]:
        """The scene of each turn. The failure is last, because a program may end there."""
        scenes: list[Scene] = ["opening"] * OPENING_TURNS
        if self.tool:
            scenes.append("tools")
        scenes += ["long" for _ in range(LONG_TURNS)]
        return [*scenes, "failure", "after-failure"]

    def add_turn(self, scene: Scene) -> Turn:
        mark = draw_mark(self._draw)
        thing = _THINGS[len(self.turns) % len(_THINGS)]
        line = f"My {thing} is called {mark.title()}."
        if scene == "tools":
            line = f"Please use {self.tool} twice, for my {thing} {mark.title()}."
        # Long and short replies alternate: a budget may drop a long turn, but has room for a short.
        so_far = sum(turn.scene == "long" for turn in self.turns)
        is_long = scene == "long" and so_far % 2 == 0 and so_far < LONG_TURNS - 2
        self.turns.append(Turn(scene, line, mark, is_long))
        return self.turns[-1]

    def answer(self, exchange: Exchange) -> None:
        turn = next((turn for turn in reversed(self.turns) if exchange.holds(turn.mark)), None)
        self._file(exchange, turn)
        if turn and turn.scene == "failure" and _is_still_failing(turn):
            turn.failed_at.append(time.monotonic())
        elif turn and self.tool and self.tool in exchange.tools and _calls_are_due(turn):
            give_calls(exchange, self.tool, self._draw)
        else:
            mark = draw_mark(self._draw)
            give_text(exchange, _words(mark, bool(turn and turn.has_long_reply)), mark)

    def _file(self, exchange: Exchange, turn: Turn | None) -> None:
        is_a_retry = turn is not None and turn.scene == "failure"
        if self.turns and turn is not self.turns[-1] and not is_a_retry:
            self.turns[-1].passed_over.append(exchange)
        if turn:
            later = self.turns[self.turns.index(turn) + 1 :]
            turn.is_overlapped |= any(other.exchanges for other in later)
            turn.exchanges.append(exchange)


def _calls_are_due(turn: Turn) -> bool:
    return turn.scene == "tools" and not turn.asking_for_tools


def _is_still_failing(turn: Turn) -> bool:
    if not turn.failed_at:
        return True
    lasted = time.monotonic() - turn.failed_at[0]
    return len(turn.failed_at) < MOST_FAILURES and lasted < LONGEST_OUTAGE


def _words(mark: str, is_long: bool) -> str:
    """Two lines or more, since a line break shows whether the text was stored as a repr."""
    middle = " ".join(_MORE) + "\n" if is_long else ""
    return f"{mark.title()} would suit it too.\n{middle}Both are fine, so keep yours."
