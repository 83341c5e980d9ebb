"""A whole rehearsal with typed lines: start the program, play the script, and judge."""

from collections.abc import Sequence

from classroom.rehearsal.judge import find_faults
from classroom.rehearsal.keys import without_secrets
from classroom.rehearsal.notes import notes_on, tools_offered
from classroom.rehearsal.program import running
from classroom.rehearsal.report import NO_REQUEST, Report, unspoken_note
from classroom.rehearsal.script import Script
from classroom.rehearsal.server import Stage, serving
from classroom.rehearsal.transcript import Transcript
from classroom.rehearsal.typist import Stopped, Typist
from goldfish.rules.words import listed
from goldfish.support.text import plural, shorten

LAST_LINES = 8
_BY_HAND = "If it needs a terminal, a menu choice or a browser, use --by-hand."
_ENDS_AT_FAILURE = (
    "The program ended when a call failed, so the turn after a failure was not tried. It could "
    "catch the error, leave the list as it was, and go on."
)


def rehearse(
    command: Sequence[str],
    tool: str | None,
    seed: int | None,
    timeout: float,
    all_at_once: bool = False,
) -> Report:
    script, stop, reads_all_first = Script(tool, seed), None, False
    stage = Stage(script.answer)
    with serving(stage) as url, running(command, url) as program:
        typist = Typist(program, stage, script, timeout)
        try:
            if all_at_once:
                typist.play_all_at_once()
            else:
                typist.play()
        except Stopped as stopped:
            stop = stopped
        output = program.printed_since()
        if stop and stop.reason == "deaf" and not (stage.exchanges or all_at_once):
            reads_all_first = typist.speaks_at_the_end_of_input()
    if reads_all_first:
        return rehearse(command, tool, seed, timeout, all_at_once=True)

    with stage.lock:
        played = Transcript(script.turns, list(stage.exchanges), output, typist.printed)
    report = Report(played.exchanges, find_faults(played), notes_on(played, tool))
    report.notes += unspoken_note(stage.unspoken)
    report.scenes = played.scenes
    report.printed = set(filter(played.was_printed, played.exchanges))
    report.has_hung = stop is not None and stop.reason == "hung"
    report.outlives_its_input = typist.outlives_its_input
    if typist.outlives_its_input:
        report.notes.append("When its input ended, the program went round its loop without end.")
    report.asides = {each for each in played.exchanges if played.is_aside(each)}
    report.stopped = _why_unfinished(played, stop, tool, timeout, bool(report.faults))
    has_failed = any(turn.failed_at for turn in played.turns)
    if stop and has_failed and played.turns[-1].scene == "failure" and not report.stopped:
        went_silent = "After a call failed, the program sent no more lines."
        report.notes.append(_ENDS_AT_FAILURE if stop.reason == "ended" else went_silent)
    if stop and (report.stopped or played.turns[-1].scene == "failure"):
        report.last_output = _last_lines(without_secrets(output[-20_000:], stage.secrets))
    return report


def _why_unfinished(
    played: Transcript, stop: Stopped | None, tool: str | None, timeout: float, has_faults: bool
) -> str:
    """Say why the rehearsal cannot vouch for the program, or give "" if it can."""
    if stop and stop.reason == "limit":
        return f"{stop.detail} The rehearsal stopped there."
    hung = f"The program did not finish a step in {timeout:g} s, and was ended. See --timeout."
    if stop and not played.exchanges:
        how = {"ended": "The program ended first. ", "hung": f"{hung} "}.get(stop.reason, "")
        return f"No request arrived. {how}{NO_REQUEST} {_BY_HAND}"
    if stop and stop.reason == "hung":
        return hung
    if not played.turns:
        return f"Requests arrived, but none held a line that was typed. {_BY_HAND}"
    if stop and not any(turn.failed_at for turn in played.turns):
        how = "ended" if stop.reason == "ended" else "sent no more lines"
        advice = "" if has_faults or played.turns[-1].scene != "opening" else f" {_BY_HAND}"
        return f"The program {how} after {plural(len(played.turns), 'turn')}.{advice}"
    if tool and not any(turn.asking_for_tools for turn in played.turns):
        offered = listed(tools_offered(played)) if tools_offered(played) else "none"
        return f"The program did not offer the tool {shorten(tool, 64)}. It offered {offered}."
    return ""


def _last_lines(output: str) -> str:
    lines = [line for line in output.splitlines() if line.strip()][-LAST_LINES:]
    return "\n".join(shorten(line, 200, keep_spaces=True) for line in lines)
