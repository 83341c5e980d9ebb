"""The judges of a learner's own chat program. Each rehearses it, and reads the report."""

import json
import subprocess
import sys
from functools import lru_cache
from itertools import pairwise
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from checker.card import code_block
from checker.draw import Draw
from checker.verdict import MarkedLater, Unattempted, Wrong, as_code, brief
from goldfish.linting.readers import as_neutral
from goldfish.messages.shape import Messages, turn_starts
from goldfish.providers.base import Json
from goldfish.support import browser
from goldfish.support.text import harmless

from .program_text import blank_functions

FILE = "my_chat.py"
TOOL = "get_weather"
BUDGET = 1000
SECONDS_A_LINE = 8  # so that a program that hangs is ended within a grader's time for a cell
FAILURE_SCENES = ("failure", "after-failure")


def expect_memory(answer: Any, draw: Draw) -> None:
    _rehearsed(answer, draw, written=("take_turn", "main"))


def expect_streaming(answer: Any, draw: Draw) -> None:
    _rehearsed(answer, draw, written=("read_stream", "take_turn"), with_tools=True)


def expect_recovery(answer: Any, draw: Draw) -> None:
    _rehearsed(answer, draw, written=("main",), with_tools=True, with_failure=True)


def expect_budget(answer: Any, draw: Draw) -> None:
    calls = _rehearsed(answer, draw, written=("trim", "main"), with_tools=True, with_failure=True)
    chat = [call for call in calls if call["scene"] == "long" and not call["extra"]]
    for before, call in pairwise(chat):
        sent = call["messages"]
        if (tokens := _size(sent[:-1])) > BUDGET:
            did = f"In call {call['call']}, the list's size was {tokens:,} without the question."
            raise _about(call, "over-budget", did, f"At most {BUDGET:,}, after every turn.")
        if sent[1]["role"] != "user":
            did = f"In call {call['call']}, the oldest turn has lost its question."
            needed = "Only whole turns, each starting with its question."
            raise _about(call, "part-of-a-turn", did, needed, 1)
        dropped = _last_turn_dropped(before["messages"], sent)
        if dropped and _size([sent[0], *dropped, *sent[1:]]) <= BUDGET:
            did = f"Call {call['call']} left out a turn that would still have fitted."
            raise _about(call, "dropped-too-much", did, "As many of the newest turns as fit.")


def _size(messages: Messages) -> int:
    return len(json.dumps(messages)) // 4  # as the lesson's program does


def _last_turn_dropped(before: Messages, now: Messages) -> Messages:
    dropped = before[: before.index(now[1])] if now[1] in before else before
    starts = turn_starts(dropped)
    return dropped[starts[-1] :] if starts else []


def _rehearsed(
    answer: Any,
    draw: Draw,
    written: tuple[str, ...],
    with_tools: bool = False,
    with_failure: bool = False,
) -> list[Json]:
    """Hold the program to all that this step and those before it ask, and give its calls."""
    _expect_a_finished_program(answer, written)
    if browser.IN_BROWSER:
        raise MarkedLater("A browser cannot start a program, so this is marked after you hand in.")
    report = _report(str(answer), with_tools, draw.getrandbits(32))
    calls: list[Json] = report["calls"]
    if not with_failure:
        calls = [call for call in calls if call["scene"] not in FAILURE_SCENES]
    for fault in report["faults"]:
        if with_failure or fault["scene"] not in FAILURE_SCENES:
            raise _from_fault(fault, report)
    scenes = {call["scene"] for call in report["calls"]}
    if "failure" not in scenes:
        raise _unfinished(report)
    for call in calls:
        _expect_something_to_answer(call)
        if not call["extra"]:
            _expect_as_the_task_says(call, with_tools)
    if with_tools and sum(call["scene"] == "tools" for call in calls) < 2:
        did = "After a reply with tool calls, your program did not call the model again."
        raise Wrong("no-follow-up", did, "Another round, in which the model reads the results.")
    if with_failure and "after-failure" not in scenes:
        did = "After a call failed, your program sent nothing more."
        needed = "A program that prints the error, and then asks for the next line."
        raise _with_output(report, "ends-at-failure", did, needed)
    if report["outlives_its_input"]:
        did = "When the input ended, your program went round its loop again and again."
        raise Wrong("never-ends", did, "A loop that ends when `input` raises `EOFError`.")
    return calls


def _expect_a_finished_program(answer: Any, written: tuple[str, ...]) -> None:
    needed = "The text of your program, which `with_functions` returns."
    try:
        blank = blank_functions(answer) if isinstance(answer, str) else None
    except (SyntaxError, ValueError):
        blank = None
    if blank is None or "def main(" not in str(answer):
        raise Wrong("not-a-program", f"You handed in {brief(answer)}.", needed)
    if set(written) <= set(blank):
        raise Unattempted
    if blank:
        raise Wrong(
            "unfinished",
            f"In this program, `{blank[0]}` is still blank.",
            "Finish that function and run its cell. Then run the cell of each later step again.",
        )


def _expect_something_to_answer(call: Json) -> None:
    if call["messages"][-1]["role"] == "assistant":
        did = f"The model had already answered, but call {call['call']} sent the list again."
        raise _about(
            call, "called-again", did, "A turn that ends at a reply with no tool calls.", -1
        )


def _expect_as_the_task_says(call: Json, with_tools: bool) -> None:
    number, reply = call["call"], call["reply"]
    if call["messages"][0]["role"] != "system":
        did = f"Call {number} does not start with the system prompt."
        raise _about(call, "no-system-prompt", did, "A list that starts with `SYSTEM`.", 0)
    if with_tools and not call["streamed"]:
        raise Wrong(
            "not-streamed", f"Call {number} was not streamed.", "`stream=True` in each model call."
        )
    if with_tools and TOOL not in call["tools"]:
        did = f"Model call {number} offered no tool."
        raise Wrong("no-tools", did, "`tools=TOOLS` in each model call.")
    if reply and not reply["tool_calls"] and not call["printed"]:
        did = f"Your program did not print the reply to call {number}, or mixed other text into it."
        needed = "Each reply on the screen, for the person to read."
        raise Wrong("not-printed", did, needed)


def _from_fault(fault: Json, report: Json) -> Wrong:
    call = report["calls"][fault["call"] - 1]
    did = f"In model call {fault['call']}: {fault['cause']}"
    if fault["said"]:
        did += f" (What was said: {as_code(fault['said'])})"
    if report["stopped"] and fault["call"] == len(report["calls"]):
        return _with_output(report, fault["code"], f"{did} Your program stopped.", fault["fix"])
    return _about(call, fault["code"], did, fault["fix"], fault["index"])


def _unfinished(report: Json) -> Wrong:
    if report["hung"]:
        did = f"Your program did not get to the next line within {SECONDS_A_LINE} seconds."
    elif report["calls"]:
        did = f"Your program sent nothing after call {len(report['calls'])}."
    else:
        did = "Your program sent no request."
    needed = "A program that answers line after line, until its input ends."
    return _with_output(report, "stopped", did, needed)


def _with_output(report: Json, code: str, did: str, needed: str) -> Wrong:
    if not report["last_output"]:
        return Wrong(code, did, needed)
    view = code_block(report["last_output"])
    return Wrong(code, f"{did} Its last output is below.", needed, view=view)


def _about(call: Json, code: str, did: str, needed: str, index: int | None = None) -> Wrong:
    messages = as_neutral(call["messages"], call["format"])
    return Wrong(code, did, needed, messages=messages, index=index)


@lru_cache(maxsize=8)  # a grader may ask twice
def _report(program: str, with_tools: bool, seed: int) -> Json:
    """Rehearse in a process of its own, apart from the check's deadline and the grader's guards."""
    with TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        folder = Path(scratch).resolve()
        (folder / FILE).write_text(program, encoding="utf-8")
        words = [sys.executable, "-m", "classroom", "rehearse", "--json", f"--seed={seed}"]
        words += [f"--timeout={SECONDS_A_LINE}", *([f"--call={TOOL}"] if with_tools else [])]
        with subprocess.Popen(
            [*words, "--", sys.executable, FILE],
            cwd=folder,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
        ) as rehearsal:
            try:
                printed, complaint = rehearsal.communicate()
            finally:
                rehearsal.terminate()  # after Stop. It then ends the program too
    if not printed:
        said = harmless(complaint.decode("utf-8", "replace")[-1000:])
        did = "The rehearsal itself could not run, so your program was not judged."
        raise Wrong("no-rehearsal", did, "Run this cell again.", view=code_block(said))
    report: Json = json.loads(printed)
    report["last_output"] = harmless(report["last_output"].replace(str(folder / FILE), FILE))
    return report
