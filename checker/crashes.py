"""An exception in a learner's code, told as feedback that points at their line."""

import traceback

from checker.deadline import TookTooLong
from checker.expect import broken_rule
from checker.verdict import Wrong
from goldfish.errors import GoldfishError, InvalidMessages
from goldfish.rules import find_problems

# These have one likely cause each: (its code, what is needed).
_PLAIN_CAUSES: dict[type[BaseException], tuple[str, str]] = {
    RecursionError: ("recursion", "A function that does not call itself for ever."),
    EOFError: ("input", "No `input()`: the check has nobody to type. Use the arguments."),
    SystemExit: ("exit", "`return` in place of `exit()`, which would end the whole program."),
    ZeroDivisionError: ("zero", "The number that you divide by is 0 here. Test for that first."),
}
_GENERAL_ADVICE: dict[type[BaseException], str] = {
    KeyError: "A key that the dict really has. Print the dict to see its keys.",
    IndexError: "An index that the list really has. The list may be short, or empty.",
    TypeError: "Values of the kind that this line needs. Print each one to see what it is.",
}


def explain_crash(error: BaseException) -> Wrong:
    """The code is `crash-` and the cause where one was found, and plain `crash` where not."""
    from checker.crash_causes import FINDERS
    from checker.crash_site import site_of

    site = site_of(error)
    place = site.place if site else ""
    if isinstance(error, TookTooLong):
        return Wrong(
            "endless-loop",
            f"Your code kept running, so the check stopped it{place}.",
            "A loop that ends: each round must bring its condition closer to false.",
            "The cell would run until you interrupted it.",
        )
    if isinstance(error, InvalidMessages):
        for finding in find_problems(error.messages, sending=True):
            if finding.code == error.code:
                return broken_rule(f"Your list was refused{place}.", finding, error.messages)
    problem = traceback.format_exception_only(error)[0].strip().replace("`", "'")[:300]
    if site is None:
        return Wrong(
            "unreadable-answer",
            f"The check could not make sense of your answer: `{problem}`.",
            "A value of the kind that the task describes. Print yours and compare.",
        )
    did = f"Your code raised `{problem}`{place}."
    cause = next(filter(None, (find(error, site) for find in FINDERS)), None)
    if cause := cause or _PLAIN_CAUSES.get(type(error)):
        return Wrong(f"crash-{cause[0]}", did, cause[1])
    if isinstance(error, GoldfishError):  # these name their own cause
        return Wrong("crash-refused", f"The library refused your call{place}.", str(error)[:300])
    advice = _GENERAL_ADVICE.get(type(error), "Code that runs to its end for this input.")
    return Wrong("crash", did, advice)
