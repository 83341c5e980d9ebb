"""Playing the user: type a line, wait until the program is ready for another, and go on.

A line typed too early is lost by some programs, and makes others hold two turns at once. So the
typist waits for the program's prompt to come back, or else for it to fall quiet.
"""

import re
import time
from contextlib import suppress
from dataclasses import dataclass
from itertools import pairwise
from typing import Literal

from classroom.rehearsal.marks import letters_of
from classroom.rehearsal.program import MOST_OUTPUT, Program
from classroom.rehearsal.script import LONGEST_OUTAGE, Scene, Script, Turn
from classroom.rehearsal.server import Stage

# Seconds of quiet after which the program is taken to be waiting for a line.
AT_ITS_PROMPT = 0.004
AFTER_A_REPLY = 0.025
AFTER_STARTING = 0.1
AFTER_AN_ERROR = 0.15
IN_DOUBT = 1.1
BEFORE_GIVING_UP = 3.0

LEAST_TIME_TO_START = 30.0
TIME_TO_LEAVE, MOST_TIME_TO_LEAVE = 0.2, 2.0
MOST_LATE_ROUNDS = 30
LONGEST_PROMPT = 300  # bytes
MOST_UNHEARD_LINES = 3  # a program may ask for a name, say, before it chats
# The longer chat is cut short for a program that is slow, or whose list swells.
LONG_CHAT_SECONDS = 40.0
LONG_CHAT_MESSAGES = 300
LONG_CHAT_TOKENS = 50_000

_COLOURS_AND_COUNTERS = re.compile(r"\x1b\[[\d;?]*[A-Za-z]|\d+")

Reason = Literal["ended", "hung", "deaf", "limit"]


@dataclass
class Stopped(Exception):
    """The script could not be played to its end. `detail` is a sentence, for a limit."""

    reason: Reason
    detail: str = ""


class Typist:
    def __init__(self, program: Program, stage: Stage, script: Script, timeout: float) -> None:
        self._program, self._stage, self._script = program, stage, script
        self._timeout = timeout
        self._prompt = ""
        self._sends_on_blank_line = False
        self._typed_at = 0  # how long the output was then
        self.printed: dict[Turn, str] = {}
        self.outlives_its_input = False  # it went round and round when its input had ended

    def play(self) -> None:
        """Play each scene in turn. Raises Stopped if the program does not stay to the end."""
        self._wait(None, max(self._timeout, LEAST_TIME_TO_START))
        began = time.monotonic()
        for scene in self._script.scenes():
            if scene != "long" or self._has_room_for_more(began):
                self._take_turn(scene)
        self._wait_for_a_late_retry()
        self._let_it_leave()

    def _let_it_leave(self) -> None:
        """End its input, and give it a moment to save and go."""
        self._stage.is_over, printed = True, len(self._program.output)
        self._program.end_input()
        began = last_worked = time.monotonic()
        while not (self._program.has_ended or self.outlives_its_input):
            time.sleep(0.01)
            now = time.monotonic()
            last_worked = now if self._program.is_working() else last_worked
            if now - last_worked > TIME_TO_LEAVE or now - began > MOST_TIME_TO_LEAVE:
                return
            prompts = self._program.printed_since(printed).count(self._prompt or "\0")
            self.outlives_its_input = max(prompts, self._stage.late_requests) > MOST_LATE_ROUNDS

    def play_all_at_once(self) -> None:
        """For a program that reads to the end of its input before it sends anything."""
        with self._stage.lock:
            turns = [self._script.add_turn(scene) for scene in self._script.scenes()]
        for turn in turns:
            self._program.type_line(turn.line)
        self._program.end_input()
        while not turns[-1].exchanges:
            so_far = len(self._stage.exchanges)
            self._wait(turns[-1], self._timeout, BEFORE_GIVING_UP)
            if len(self._stage.exchanges) == so_far:
                raise Stopped("deaf")

    def speaks_at_the_end_of_input(self) -> bool:
        self._program.end_input()
        with suppress(Stopped):  # it may well have sent something first
            self._wait(self._script.turns[-1], self._timeout, IN_DOUBT)
        return any(turn.exchanges for turn in self._script.turns)

    def _wait_for_a_late_retry(self) -> None:
        """A failed question is rightly still in the list, if the program has not given up on it."""
        last = self._script.turns[-1]
        for failed in (turn for turn in self._script.turns if turn.failed_at):
            if not failed.answered and any(each.holds(failed.mark) for each in last.exchanges):
                so_far = len(self._stage.exchanges)
                self._wait(last, self._timeout, BEFORE_GIVING_UP)
                failed.is_overlapped |= len(self._stage.exchanges) > so_far

    def _has_room_for_more(self, began: float) -> bool:
        newest = self._stage.exchanges[-1]
        is_small = len(newest.messages) < LONG_CHAT_MESSAGES and newest.tokens < LONG_CHAT_TOKENS
        return is_small and time.monotonic() - began < LONG_CHAT_SECONDS

    def _take_turn(self, scene: Scene) -> None:
        for _ in range(MOST_UNHEARD_LINES):
            with self._stage.lock:
                turn = self._script.add_turn(scene)
            self._type(turn, turn.line + "\n" * self._sends_on_blank_line)
            if turn.exchanges or (turn.passed_over and not self._is_about_a_tool(turn)):
                return
        self._wait(turn, self._timeout, BEFORE_GIVING_UP)
        if not (turn.exchanges or self._stage.exchanges):
            self._sends_on_blank_line = True  # tried last, since many programs end at one
            self._type(turn, "")
        if not turn.exchanges:
            raise Stopped("deaf")

    def _is_about_a_tool(self, turn: Turn) -> bool:
        """Whether the line was taken as the answer to "May I run this tool?"."""
        heard = [each for each in self._script.turns if each.exchanges]
        return bool(heard) and heard[-1].scene == "tools" and turn.scene != "tools"

    def _type(self, turn: Turn, text: str) -> None:
        self._prompt = self._last_line()
        self._typed_at = len(self._program.output)
        self._program.type_line(text)
        extra = LONGEST_OUTAGE if turn.scene == "failure" else 0
        try:
            self._wait(turn, self._timeout + extra)
        finally:
            self.printed[turn] = self._program.printed_since(self._typed_at)

    def _last_line(self) -> str:
        """The unfinished line at the end of the output, which is usually a prompt."""
        start = max(self._typed_at, len(self._program.output) - LONGEST_PROMPT)
        line = self._program.printed_since(start).rpartition("\n")[2]
        return _COLOURS_AND_COUNTERS.sub("", line).strip()

    def _wait(self, turn: Turn | None, timeout: float, quiet_for: float | None = None) -> None:
        began = last_worked = time.monotonic()
        while True:
            time.sleep(0.002)
            if self._stage.limit_passed:
                raise Stopped("limit", self._stage.limit_passed)
            if len(self._program.output) > MOST_OUTPUT:
                raise Stopped("limit", f"The program printed over {MOST_OUTPUT >> 20} MB.")
            if self._program.has_ended:
                raise Stopped("ended")
            with self._stage.lock:
                now = time.monotonic()
                if self._program.is_working() or (turn and self._program.has_unread_input):
                    last_worked = now
                last_sign = max(self._stage.last_active, self._program.last_printed)
                if quiet_for is None and turn and self._is_back_at_its_prompt(turn):
                    if now - last_sign > AT_ITS_PROMPT:
                        return
                elif now - max(last_sign, last_worked) > (quiet_for or self._patience(turn)):
                    return
            if now - began > timeout:
                if turn is None and (self._last_line() or self._stage.exchanges):
                    return  # it has started, and keeps something going in the background
                raise Stopped("hung")

    def _is_back_at_its_prompt(self, turn: Turn) -> bool:
        was_heard = bool(turn.exchanges or turn.passed_over)
        has_printed = self._program.last_printed > self._stage.last_active
        return (
            was_heard and has_printed and bool(self._prompt) and self._last_line() == self._prompt
        )

    def _patience(self, turn: Turn | None) -> float:
        """How long a quiet shows that the program wants a line, when no known prompt does."""
        if turn is None:
            return AFTER_STARTING
        if failing := self._failing_turn():
            return self._patience_with_retries(failing)
        printed = letters_of(self._program.printed_since(self._typed_at))
        is_shown = any(each.mark in printed for each in turn.answered + turn.passed_over)
        lacks_its_prompt = bool(self._prompt) and not self._last_line()
        return AFTER_A_REPLY if is_shown and not lacks_its_prompt else IN_DOUBT

    def _failing_turn(self) -> Turn | None:
        """The failed turn, for as long as the newest request is one of its tries."""
        if not self._stage.exchanges or self._stage.exchanges[-1].reply:
            return None
        return next((turn for turn in reversed(self._script.turns) if turn.failed_at), None)

    def _patience_with_retries(self, failing: Turn) -> float:
        """A program may be waiting to try again, and each wait may be longer than the last."""
        pauses = [later - earlier for earlier, later in pairwise(failing.failed_at)]
        has_spoken = self._program.last_printed > failing.failed_at[-1]
        if self._prompt and not self._last_line():
            least = BEFORE_GIVING_UP  # its prompt has not come back
        elif has_spoken and not self._prompt and failing is self._script.turns[-1]:
            least = AFTER_AN_ERROR
        else:
            least = IN_DOUBT
        return least + 2.5 * max(pauses, default=0)
