"""An exception in a learner's code, told as feedback that points at their line."""

import linecache
import traceback

from checker.deadline import TookTooLong, is_learners
from checker.verdict import Wrong
from goldfish.errors import InvalidMessages
from goldfish.rules import find_problems

_ADVICE: dict[type[BaseException], str] = {
    NameError: "Give each name a value before you use it. Check its spelling, and that the cell "
    "which defines it has run.",
    KeyError: "A key that the dict really has. Print the dict to see its keys.",
    IndexError: "An index that the list really has. The list may be short, or empty.",
    AttributeError: "A name that the object really has. A reply has `.text`, `.tool_calls` and "
    '`.usage`; a message is a dict, read as `message["content"]`.',
    TypeError: "Values of the kind that this line needs. Print each one to see what it is.",
    RecursionError: "A function that does not call itself for ever.",
    EOFError: "No `input()`: the check has nobody to type. Use the function's arguments.",
    SystemExit: "`return` in place of `exit()`, which would end the whole program.",
}


def explain_crash(error: BaseException) -> Wrong:
    place = _learners_line(error)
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
                return Wrong(
                    finding.code,
                    f"The model refused your list{place}. {finding.cause}",
                    finding.fix,
                    messages=error.messages,
                    index=finding.index,
                )
    problem = traceback.format_exception_only(error)[0].strip().replace("`", "'")[:300]
    if not place:
        return Wrong(
            "unreadable-answer",
            f"The check could not make sense of your answer: `{problem}`.",
            "A value of the kind that the task describes. Print yours and compare.",
        )
    advice = (text for kind, text in _ADVICE.items() if isinstance(error, kind))
    return Wrong(
        "crash",
        f"Your code raised `{problem}`{place}.",
        next(advice, "Code that runs to its end for this input."),
    )


def _learners_line(error: BaseException) -> str:
    """The deepest line of theirs on the way to the error."""
    for frame, number in reversed(list(traceback.walk_tb(error.__traceback__))):
        if is_learners(frame.f_code) and number:
            line = linecache.getline(frame.f_code.co_filename, number).strip().replace("`", "'")
            return f" at line {number}" + (f": `{line}`" if line else "")
    return ""
