"""The first way in which what an answer did differs from what the solution did, as facts."""

from itertools import count, takewhile
from operator import eq
from typing import Any

from checker.behaviour import Behaviour, Stop, plain
from checker.deadline import TookTooLong
from checker.diagnose.crashes import explain_crash
from checker.diagnose.first_difference import ABSENT, way_to_first_difference
from checker.expect import (
    expect_a_question_last,
    expect_calls,
    expect_list,
    expect_no_strangers,
    expect_returned,
    expect_well_formed,
)
from checker.verdict import Wrong, as_code, brief, text_of
from goldfish.messages.shape import Messages
from goldfish.rules import find_problems
from goldfish.support.text import plural, shorten

_EXCERPT = 60  # characters of a long text that are shown, around its first difference


def expect_same(got: Behaviour, want: Behaviour) -> None:
    """Raise at the first difference, in the order of events, so a cause comes before effects."""
    if got.error and isinstance(got.error, Wrong | TookTooLong):
        raise got.error  # the check itself cut the run short
    old = len(want.given.get("messages", ()))
    for run in got.runs:
        if run not in want.runs:
            raise _strange_run(run, want.runs)
    _expect_sent(got, want, old)
    _expect_error(got.error, want.error)
    expect_calls(got.sent, len(want.sent))
    _expect_what_was_reshaped(got, want)
    for name, wanted in want.after.items():
        _expect_argument(name, got.after.get(name), wanted, want.given.get(name))
    _expect_value(got.value, want.value, want.given.get("messages", []))
    for run in want.runs:
        if (times := got.runs.count(run)) != want.runs.count(run):
            raise Wrong(
                "tool-run-twice" if times > want.runs.count(run) else "tool-not-run",
                f"Of the `tools` that it was given, your function made {plural(times, 'run')} of "
                f"{_call(run)}.",
                f"{plural(want.runs.count(run), 'run')}.",
                "A tool may send an email or pay a bill, so every run counts.",
            )


def _strange_run(run: dict[str, Any], wanted: list[dict[str, Any]]) -> Wrong:
    namesakes = [each for each in wanted if each["name"] == run["name"]]
    return Wrong(
        "wrong-arguments" if namesakes else "wrong-tool",
        f"Your function ran {_call(run)}.",
        f"{', '.join(map(_call, namesakes or wanted)) or 'No run of any tool'}.",
        "The model would get a true answer to a question that it did not ask.",
    )


def _call(run: dict[str, Any]) -> str:
    arguments = ", ".join(f"{name}={brief(v).strip('`')}" for name, v in run["arguments"].items())
    return as_code(f"{run['name']}({arguments})")


def _expect_sent(got: Behaviour, want: Behaviour, old: int) -> None:
    for number, call, wanted in zip(count(1), got.sent, want.sent, strict=False):
        subject = "The list that you sent"
        if len(want.sent) > 1:
            subject += f" in call {number}"
        if plain(call.sent) != plain(wanted.sent):
            expect_well_formed(call.sent, subject, like=wanted.sent)
            own = [*want.sent[-1].sent, *want.after.get("messages", ())]
            expect_no_strangers(call.sent, own, "Only the messages of this conversation.")
            if wanted.sent[-1]["role"] == "user":
                expect_a_question_last(call.sent, subject)
            earlier = max(len(want.sent[number - 2].sent) + 1 if number > 1 else old, 1)
            expect_list(call.sent, wanted.sent, subject, min(earlier, len(wanted.sent) - 1))
        if call.reply and sorted(call.tools) != sorted(wanted.tools):
            raise Wrong(
                "tools-not-offered",
                f"Call {number} offered the model these tools: {brief(call.tools)}.",
                f"{brief(wanted.tools)}, through `llm.send(..., tools=tools)`.",
                "A model can use only the tools that are offered in the same model call.",
            )


def _expect_error(error: BaseException | None, wanted: BaseException | None) -> None:
    if wanted is None:
        if error:
            raise error
    elif error is None and isinstance(wanted, Stop):
        raise Wrong(
            "stop-swallowed",
            "The Stop button raises `KeyboardInterrupt`. Your function caught it, and went on.",
            "Let that one through. `except Exception` does.",
            "Nobody could stop the cell while a slow tool runs.",
        )
    elif error is None:
        raise Wrong(
            "error-swallowed",
            f"There was an error, {brief(wanted)}, but your function returned as if all was well.",
            "That error must reach the caller.",
            "The caller would never learn of it.",
        )
    elif repr(wanted) not in (brief(error, 999).strip("`"), repr(error.__cause__)):
        did = explain_crash(error).did
        raise Wrong("error-replaced", did, f"The error {brief(wanted)} must reach the caller.")


def _expect_what_was_reshaped(got: Behaviour, want: Behaviour) -> None:
    """Quote a value whole, as it really was, if `leaves_free` has sorted it or changed its kind.

    A path into the evened value would point at something that the learner never made.
    """
    if got.as_it_ran is None or want.as_it_ran is None:
        return
    sides = (got, want, got.as_it_ran, want.as_it_ran)
    parts = {
        f"Afterwards `{name}` is": [side.after.get(name) for side in sides]
        for name in want.as_it_ran.after
    }
    parts["Your function returned"] = [side.value for side in sides]
    for lead, (found, wanted, really_found, really_wanted) in parts.items():
        is_reshaped = text_of([found, wanted]) != text_of([really_found, really_wanted])
        if is_reshaped and plain(found) != plain(wanted):
            did = f"{lead} {brief(really_found, 200)}."
            needed = f"{brief(really_wanted, 200)}, or another form of it that the task allows."
            raise Wrong("wrong-value", did, needed)


def _expect_argument(name: str, now: Any, wanted: Any, before: Any) -> None:
    if plain(now) == plain(wanted):
        return
    listed = now if isinstance(now, list) and name == "messages" else None
    if plain(wanted) == plain(before):
        path, has, had = _where_they_differ(now, before)
        raise Wrong(
            "input-changed",
            f"Your function changed the `{name}` that it was given: `{name}{path}` is now {has}.",
            f"`{name}` as it was, and everything inside it: `{name}{path}` was {had}.",
            "The caller still holds it, and relies on what it says.",
            messages=listed,
        )
    if name != "messages" and not _is_conversation(wanted):
        raise Wrong("wrong-value", f"Afterwards `{name}` is {brief(now)}.", f"{brief(wanted)}.")
    if plain(now) == plain(before):
        raise Wrong(
            "callers-list-unchanged",
            f"The caller's `{name}` is still as it was before your function ran.",
            f"That very list, with {plural(len(wanted), 'message')} in it.",
            "The next turn would start with no memory of this one.",
        )
    expect_list(now, wanted, "Afterwards, the caller's list", len(before))
    raise Wrong("wrong-value", f"Afterwards `{name}` is {brief(now)}.", f"{brief(wanted)}.")


def _expect_value(value: Any, wanted: Any, given: Messages) -> None:
    if plain(value) == plain(wanted):
        return
    if wanted is not None:
        numbers = (int, float) if type(wanted) in (int, float) else None
        expect_returned(value, numbers or type(wanted), brief(wanted, 200))
    if _is_conversation(wanted):
        old = len(list(takewhile(given.__contains__, wanted)))
        expect_list(value, wanted, "The list that you returned", old)
    did, needed = f"Your function returned {brief(value, 200)}.", f"{brief(wanted, 200)}."
    path, has, should = _where_they_differ(value, wanted)
    if path and not (path == "[0]" and len(value) == len(wanted) == 1):
        did += f" The first difference is at `{path}`, which is {has}."
        needed += f" There: {should}."
    elif isinstance(value, str) and has != brief(value):
        did, needed = f"The text that you returned goes wrong here: {has}.", f"There: {should}."
    raise Wrong("wrong-value", did, needed)


def _is_conversation(value: Any) -> bool:
    if not isinstance(value, list):
        return False
    return bool(value) and all(finding.severity != "error" for finding in find_problems(value))


def _where_they_differ(got: Any, want: Any) -> tuple[str, str, str]:
    """The path to the first difference, what is there, and what should be."""
    place = way_to_first_difference(got, want)[-1]
    found, wanted = place.found, place.wanted
    if place.both_are(str) and max(len(found), len(wanted)) > _EXCERPT:
        shared = sum(takewhile(bool, map(eq, found, wanted)))
        start = max(shared - _EXCERPT // 3, 0)
        found, wanted = _excerpt(found, start), _excerpt(wanted, start)
    return place.subscripts, _shown(found), _shown(wanted)


def _excerpt(text: str, start: int) -> str:
    shortened = shorten(text[start:], _EXCERPT, keep_spaces=True)
    return f"…{shortened}" if start else shortened


def _shown(part: Any) -> str:
    return "missing" if part is ABSENT else brief(part)
