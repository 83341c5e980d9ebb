"""Before an answer is run: is it blank or the wrong kind of thing, and what must it not reach?"""

import builtins
import dis
import getpass
import inspect
import io
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, redirect_stdout
from typing import Any, NoReturn

from checker.behaviour import expect_comparable
from checker.exercise import Exercise
from checker.runs import shell
from checker.verdict import Unattempted, Wrong, brief

_DOING_NOTHING = {"RESUME", "NOP", "LOAD_CONST", "RETURN_CONST", "RETURN_VALUE", "POP_TOP"}
_FROM_A_MODULE = {"IMPORT_FROM", "LOAD_ATTR", "LOAD_METHOD"}
_YOUR_OWN = "Your version: write it yourself. That is how the idea sticks."
TURNED_AWAY = ("not-a-value", "library-function", "not-a-plain-function", "wrong-parameters")


def inspect_answer(exercise: Exercise, answer: Any) -> None:
    if answer is ...:
        raise Unattempted
    if exercise.variable:
        if inspect.isfunction(answer):
            raise Wrong(
                "not-a-value",
                "You handed in a function.",
                f"The variable `{exercise.variable}`: write `{exercise.check_call}`.",
            )
        expect_comparable(answer)
        return
    if not callable(answer):
        raise Wrong(
            "not-a-function",
            f"You handed in {brief(answer)}, which is not a function.",
            f"The function itself, with no brackets after its name: `{exercise.check_call}`.",
        )
    if is_the_librarys(answer):
        raise Wrong("library-function", "You handed in the library's own function.", _YOUR_OWN)
    if is_blank(answer):
        raise Unattempted
    yields = inspect.isgeneratorfunction
    if inspect.iscoroutinefunction(answer) or (yields(answer) and not yields(exercise.solution)):
        raise Wrong(
            "not-a-plain-function",
            "Your function uses `async` or `yield`, so calling it does not run its body.",
            "A plain `def` that ends with `return`.",
        )
    _require_parameters(exercise, answer)
    if exercise.ready_made:
        expect_own_work(answer, exercise.ready_made)


def expect_own_work(answer: Any, ready_made: Callable[..., Any]) -> None:
    """`answer` does not just pass its work on to the library's function for the same job."""
    if not inspect.isfunction(answer):
        return
    for step in dis.get_instructions(answer):
        by_name = step.opname == "LOAD_GLOBAL" and answer.__globals__.get(step.argval) is ready_made
        by_module = step.opname in _FROM_A_MODULE and step.argval == ready_made.__name__
        if by_name or by_module:
            did = f"Your function calls the library's own `{ready_made.__name__}`."
            raise Wrong("library-function", did, _YOUR_OWN)


def is_the_librarys(answer: Any) -> bool:
    module = getattr(getattr(answer, "func", answer), "__module__", None) or ""
    return module.partition(".")[0] == "goldfish"


def is_blank(answer: Any) -> bool:
    """True of a body that is only a docstring, `pass` or `...`."""
    return inspect.isfunction(answer) and all(
        step.opname in _DOING_NOTHING and ("CONST" not in step.opname or step.argval in (None, ...))
        for step in dis.get_instructions(answer)
    )


def _require_parameters(exercise: Exercise, answer: Any) -> None:
    wanted = list(inspect.signature(exercise.solution).parameters)
    try:
        signature = inspect.signature(answer)
        if list(signature.parameters) != wanted:  # some may be given only by keyword
            signature.bind(*wanted)
    except ValueError:
        return  # some callables do not tell their signature
    except TypeError:
        pass
    else:
        given = list(signature.parameters)
        if given == wanted or sorted(given) != sorted(wanted) or exercise.symmetric:
            return
    raise Wrong(
        "wrong-parameters",
        f"Your function takes `({', '.join(inspect.signature(answer).parameters)})`.",
        f"`def {exercise.name}({', '.join(wanted)})`: the check passes these, in this order.",
    )


@contextmanager
def no_console() -> Iterator[None]:
    """Prints would bury the feedback, `input()` would wait, and `exit()` would end the kernel."""

    def nobody_types(*_: object, **__: object) -> NoReturn:
        raise EOFError("nobody can type during a check")

    replacements = [
        (builtins, "input", nobody_types),
        (getpass, "getpass", nobody_types),
        (sys, "stdin", io.StringIO()),
        (shell(), "ask_exit", sys.exit),
        # `from getpass import getpass`, in a notebook, has taken the kernel's own method.
        (getattr(shell(), "kernel", None), "_input_request", nobody_types),
    ]
    with ExitStack() as undo:
        for owner, name, replacement in replacements:
            if hasattr(owner, name):
                undo.callback(setattr, owner, name, getattr(owner, name))
                setattr(owner, name, replacement)
        nowhere = undo.enter_context(open(os.devnull, "w", encoding="utf-8"))
        with redirect_stdout(nowhere):
            yield
