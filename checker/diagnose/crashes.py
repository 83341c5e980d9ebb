"""An exception in a learner's code, told as feedback that points at their line."""

from contextlib import suppress

from checker.deadline import GrewTooLarge, TookTooLong
from checker.expect import broken_rule
from checker.verdict import Wrong, as_code, first_sentence, text_of
from goldfish.errors import GoldfishError, InvalidMessages
from goldfish.rules import find_problems

# (its code, what is needed)
_PLAIN_CAUSES: dict[type[BaseException], tuple[str, str]] = {
    RecursionError: ("recursion", "A function that does not call itself for ever."),
    EOFError: ("input", "No `input()` or `getpass()`: the check has nobody to type."),
    SystemExit: ("exit", "`return` in place of `exit()`, which would end the whole program."),
    ZeroDivisionError: ("zero", "The number that you divide by is 0 here."),
}
_TO_ITS_END = "Code that runs to its end for this input."


def explain_crash(error: BaseException) -> Wrong:
    """The code is `crash-` and the cause where one was found, and plain `crash` where not."""
    from checker.diagnose.crash_site import site_of

    site = site_of(error)
    place = site.place if site else ""
    if isinstance(error, TookTooLong):
        kept = "taking more memory" if isinstance(error, GrewTooLarge) else "running"
        did = f"Your code kept {kept}, so the check stopped it{place}."
        return Wrong("endless-loop", did, _TO_ITS_END, "The cell might never finish.")
    if isinstance(error, InvalidMessages):
        for finding in find_problems(error.messages, sending=True):
            if finding.code == error.code:
                lead = f"Your list was refused{place}. It is not well formed"
                return broken_rule(lead, finding, error.messages)
    words, problem = text_of(error, str), described(error)
    if site is None and isinstance(error, TypeError) and "required positional" in words:
        did = f"The check could not call your function: {problem}."
        return Wrong("wrong-call", did, "A function that can be called with just those arguments.")
    if site is None:
        return Wrong(
            "unreadable-answer",
            f"The check could not make sense of your answer: {problem}.",
            "A value of the kind that the task describes. Print yours and compare.",
        )
    did = f"Your code raised {problem}{place}."
    cause = cause_of_crash(error) or _PLAIN_CAUSES.get(type(error))
    if cause:
        return Wrong(f"crash-{cause[0]}", did, cause[1])
    if isinstance(error, GoldfishError):
        fact = first_sentence(words)
        return Wrong("crash-refused", f"The library raised an error{place}. {fact}", _TO_ITS_END)
    return Wrong("crash", did, _TO_ITS_END)


def described(error: BaseException) -> str:
    name, words = type(error).__name__, text_of(error, str)
    return as_code(f"{name}: {words}" if words else name, 300)


def cause_of_crash(error: BaseException) -> tuple[str, str] | None:
    """A code and what to tell the learner, if the error is of a kind that is known."""
    from checker.diagnose.crash_causes import FINDERS
    from checker.diagnose.crash_site import site_of

    if site := site_of(error):
        with suppress(Exception):  # an error of the learner's own making may be anything
            return next(filter(None, (find(error, site) for find in FINDERS)), None)
    return None
