"""What to say when the answer's own cell has ended in an error."""

from traceback import walk_tb

from checker.deadline import is_learners
from checker.diagnose.crashes import cause_of_crash, described
from checker.runs import Run, shell
from checker.verdict import Wrong, as_code

_THEN = "Then run that cell, and this one again."
_UNSEEN = {  # for errors whose own words leave a beginner guessing
    "Perhaps you forgot a comma": "Look for a missing comma, or a bracket that is not closed.",
    "was never closed": "A bracket that opens in this line is missing its closing partner.",
    "does not match opening": "A bracket is missing, or is of the wrong kind.",
    "unmatched": "There is a closing bracket too many.",
    "expected ':'": "A line that starts a block ends with a colon.",
    "unterminated": "A text is missing its closing quote.",
    "indent": "The lines of one block must all have the same indentation.",
}


def where_it_failed(run: Run) -> str:
    """The error, and its line in the cell: "`NameError: ...`, at line 3: `...`"."""
    assert run.error
    error, lines = run.error, run.source.splitlines()
    in_cells = [(f, n) for f, n in walk_tb(error.__traceback__) if f.f_globals is shell().user_ns]
    if in_cells:
        cell = in_cells[0][0].f_code.co_filename
        number = [n for frame, n in in_cells if frame.f_code.co_filename == cell][-1]
        problem = described(error)
    else:
        number = getattr(error, "lineno", None) or 0
        problem = as_code(f"{type(error).__name__}: {getattr(error, 'msg', error)}", 300)
    if not 0 < number <= len(lines):
        return problem
    return f"{problem}, at line {number}: {as_code(lines[number - 1].strip(), 200)}"


def failed_cell(run: Run) -> Wrong:
    """Whatever the notebook holds now is old or half made, so nothing is said of it."""
    assert run.error
    if isinstance(run.error, KeyboardInterrupt):
        did, advice = f"Your answer's cell was stopped: {where_it_failed(run)}.", "Let it finish."
    else:
        did = f"Your answer's cell did not run to its end. It gave {where_it_failed(run)}."
        advice = _advice(run.error) or "Fix that error."
    return Wrong("cell-failed", did, f"{advice} {_THEN}")


def _advice(error: BaseException) -> str:
    ran = any(is_learners(frame.f_code) for frame, _ in walk_tb(error.__traceback__))
    if isinstance(error, SyntaxError) and not ran:
        return next((advice for words, advice in _UNSEEN.items() if words in error.msg), "")
    cause = cause_of_crash(error)
    return cause[1] if cause else ""
