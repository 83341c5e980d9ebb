"""A rehearsal in which a person uses the program, and the stand-in answers."""

import random
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import TextIO

import psutil

from classroom.rehearsal import tool_round
from classroom.rehearsal.exchange import Exchange
from classroom.rehearsal.faults import Fault, each_once, fault
from classroom.rehearsal.keys import environment_for
from classroom.rehearsal.list_rules import lint_faults
from classroom.rehearsal.marks import draw_mark
from classroom.rehearsal.program import family_of, kill, start
from classroom.rehearsal.replies import give_calls, give_text
from classroom.rehearsal.report import NO_REQUEST, Report, call_line, fault_text, unspoken_note
from classroom.rehearsal.server import Stage, serving
from classroom.rehearsal.stored_reply import reply_fault
from classroom.setup.child_process import exit_on_termination
from goldfish.recorded import compatible
from goldfish.rules.entry import ASSISTANT, USER
from goldfish.support.text import harmless

TIME_TO_LEAVE = 2.0
_SURE_WARNINGS = ("message-duplicated", "object-as-text")


class Prompter:
    """Answers each request, and says at once what is wrong with it."""

    def __init__(self, tool: str | None, seed: int | None, say: Callable[[str], None]) -> None:
        self.faults: list[Fault] = []
        self._earlier: list[Exchange] = []
        self._tool, self._draw, self._say = tool, random.Random(seed), say

    def answer(self, exchange: Exchange) -> None:
        self._reply_to(exchange)
        self._say(call_line(exchange, self._earlier))
        if found := self._judge(exchange):
            if all(found.code != each.code for each in self.faults):
                self._say(fault_text(found))
            self.faults.append(found)
        self._earlier.append(exchange)

    def _reply_to(self, exchange: Exchange) -> None:
        question, tool = exchange.last_question, self._tool
        is_new = question is not None and question is exchange.entries[-1]
        is_asked_for = tool in exchange.tools and question and is_new and str(tool) in question.text
        if tool and is_asked_for and not self._waiting_calls():
            give_calls(exchange, tool, self._draw)
            return
        messages = [{"role": entry.role, "content": entry.text} for entry in exchange.entries]
        body = compatible.respond(compatible.COMPLETIONS, {"messages": messages})
        mark = draw_mark(self._draw)
        quotations = body["choices"][0]["message"]["content"]
        give_text(exchange, f"{quotations}\nThis is reply {mark.title()}.", mark)

    def _waiting_calls(self) -> Exchange | None:
        last = self._earlier[-1] if self._earlier else None
        return last if last and tool_round.calls_made(last) else None

    def _judge(self, exchange: Exchange) -> Fault | None:
        linted = lint_faults(exchange)
        for each in linted:
            if each.severity == "error":
                return each
        if asking := self._waiting_calls():
            return tool_round.round_fault(asking, exchange)
        if found := self._last_reply_fault(exchange):
            return found
        for each in linted:
            if each.code in _SURE_WARNINGS and self._is_ours(each):
                each.severity = "error"
                return each
        return self._afresh(exchange) or next(iter(linted), None)

    def _is_ours(self, found: Fault) -> bool:
        """Whether the blamed message is a reply of this rehearsal. A person may repeat a line."""
        replies = (found.exchange.holders_of(each.mark) for each in self._earlier)
        return any(entry.index == found.index for holders in replies for entry in holders)

    def _last_reply_fault(self, exchange: Exchange) -> Fault | None:
        """Find the reply to the list's last question but one, in whichever conversation it was."""
        questions = [entry for entry in exchange.entries if entry.role == USER]
        replies = {e.index for each in self._earlier for e in exchange.holders_of(each.mark)}
        questions = [entry for entry in questions if entry.index not in replies]
        if len(questions) < 2:
            return None
        before, newest = questions[-2:]
        asked = [
            each
            for each in self._earlier
            if each.mark and each.last_question and each.last_question.text == before.text
        ]
        if not asked or before.text == newest.text:
            return None
        place = exchange.entries[before.index + 1 : newest.index]
        held = [each for each in asked if exchange.holds(each.mark)]
        found = reply_fault((held or asked)[-1], exchange, place, alone=True)
        has_other_reply = any(entry.role == ASSISTANT for entry in place)
        if found and found.code == "reply-replaced" and has_other_reply:
            found.severity = "warning"  # the person may have edited it, or opened a saved chat
        return found

    def _afresh(self, exchange: Exchange) -> Fault | None:
        if not self._earlier or not (question := self._earlier[-1].last_question):
            return None
        is_lone = sum(entry.role == USER for entry in exchange.entries) == 1
        has_a_reply = any(exchange.holds(each.mark) for each in self._earlier)
        if not is_lone or has_a_reply or any(e.text == question.text for e in exchange.entries):
            return None
        found = fault("list-rebuilt", exchange, None, question.text, "nothing")
        found.severity = "warning"
        found.cause += " That is as it should be if you began a new conversation."
        return found


def rehearse_by_hand(
    command: Sequence[str], tool: str | None, seed: int | None, screen: TextIO
) -> Report:
    """The program keeps the terminal. It ends by itself, or with Ctrl-C."""

    def say(text: str) -> None:
        print(harmless(text), file=screen, flush=True)

    prompter = Prompter(tool, seed, say)
    stage = Stage(prompter.answer)
    with serving(stage) as url, exit_on_termination():
        say(f"The stand-in answers at {url}. Use your program, and press Ctrl-C for the report.")
        if tool:
            say(f"To have {tool} called, write its name in a message.")
        process = start(command, environment_for(url), stdout=screen)
        try:
            with suppress(KeyboardInterrupt):
                process.wait()
        finally:
            _end(process)
    report = Report(stage.exchanges, each_once(prompter.faults), unspoken_note(stage.unspoken))
    if not tool and any(each.tools for each in stage.exchanges):
        report.notes.append("No tool was called. To have one called, add --call NAME.")
    report.stopped = stage.limit_passed if stage.exchanges else f"No request arrived. {NO_REQUEST}"
    return report


def _end(process: psutil.Popen) -> None:
    family = family_of(process)
    for member in family:
        with suppress(psutil.Error):
            member.terminate()
    with suppress(KeyboardInterrupt):
        psutil.wait_procs(family, TIME_TO_LEAVE)
    kill(family)
