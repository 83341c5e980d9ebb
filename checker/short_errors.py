"""A line or two in place of a traceback, where the cause lies in an earlier cell of a lesson."""

import json
import linecache
import re
from contextlib import suppress
from traceback import format_exception_only, walk_tb
from types import TracebackType
from typing import Any

from checker import runs
from checker.course import current_course
from checker.exercises import all_exercises, exercises_by_lesson
from goldfish.errors import GoldfishError
from goldfish.support.text import shorten

_unmet: set[str] = set()


class Stopped(GoldfishError):
    def _render_traceback_(self) -> list[str]:
        return [f"Stopped: {self}"]


def stop_unless(condition: object, advice: str) -> None:
    """Stop a cell that later ones depend on. Until it gets past here, their errors say so too."""
    if condition:
        _unmet.discard(advice)
    else:
        _unmet.add(advice)
        raise Stopped(advice)


def watch() -> None:
    if runs.shell():
        runs.shell().set_custom_exc((Exception, KeyboardInterrupt), _show)


def _show(shell: Any, _kind: type, error: BaseException, trace: TracebackType, **_: Any) -> None:
    cause = _earlier_cause(error, trace)
    if not cause:
        # A cell that Python could not read has no frames of its own, and IPython's are of no use.
        has_run = any(frame.f_globals is shell.user_ns for frame, _ in walk_tb(trace))
        shell.showtraceback(running_compiled_code=has_run)
        return
    lines = [shorten("".join(format_exception_only(error)).strip(), 200), cause]
    shown: Any = error
    shown._render_traceback_ = lambda: lines  # IPython's hook for an error's own display
    shell.showtraceback(running_compiled_code=True)
    del shown._render_traceback_  # so that `%tb` still shows it all


def _uses(name: str, line: str) -> bool:
    """Whether `line` means the exercise by this name. A learner's own variable may have it too."""
    if re.search(rf'\b{name}\(|check\("{name}"', line):
        return True
    course = current_course()
    exercises = exercises_by_lesson(course)
    for lesson in course.lessons:
        if any(exercise.name == name for exercise in exercises[lesson.number]):
            with suppress(OSError, ValueError, LookupError):
                cells = json.loads((course.folder / lesson.notebook).read_bytes())["cells"]
                return any(line == given.strip() for cell in cells for given in cell["source"])
    return False


def _failure_of_its_cell(name: str, line: str) -> str:
    """If `line` checks an answer whose cell has failed, say how."""
    from checker.diagnose.failed_cell import where_it_failed

    for exercise in all_exercises().values():
        if exercise.answer_name == name and exercise.check_call in line:
            run = runs.last_run_of(exercise)
            if run and run.error:
                return f"Your answer's cell gave {where_it_failed(run)}. Fix that, and run it."
    return ""


def _earlier_cause(error: BaseException, trace: TracebackType) -> str:
    if _unmet and not isinstance(error, Stopped):
        return f"An earlier cell has stopped: {min(_unmet)}"
    in_cells = [
        (frame.f_code, number, linecache.getline(frame.f_code.co_filename, number).strip())
        for frame, number in walk_tb(trace)
        if frame.f_globals.get("__name__") == "__main__"
    ]
    if not in_cells or hasattr(error, "_render_traceback_"):  # it is short already
        return ""

    _, number, line = in_cells[-1]
    name = (error.name or "") if isinstance(error, NameError) else str(error).partition("() ")[0]
    if isinstance(error, NameError) and (failure := _failure_of_its_cell(name, line)):
        return failure
    if name in all_exercises():
        if isinstance(error, NameError) and _uses(name, line):
            return f"Run the cell with your {name}, see that it gives no error, and try this again."
        if isinstance(error, TypeError):
            return f"The call and the def line of {name} differ. Line {number}: {shorten(line, 80)}"

    for code, number, line in reversed(in_cells):
        name = code.co_qualname.partition(".<")[0]
        # Code that is tried in the answer's own cell is the learner's to debug, with a traceback.
        if name in all_exercises() and code.co_filename != in_cells[0][0].co_filename:
            where = f"Line {number}: {shorten(line, 80)}"
            return f"It came from your {name}, whose check may say more. {where}"
    return ""
