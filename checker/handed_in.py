"""What can be said of an answer before it is judged: is it blank, or the wrong kind of thing?"""

import dis
import inspect
from collections.abc import Callable
from typing import Any

from checker.exercise import Exercise
from checker.verdict import Unattempted, Wrong, brief

_DOING_NOTHING = {"RESUME", "NOP", "LOAD_CONST", "RETURN_CONST", "RETURN_VALUE", "POP_TOP"}
_FROM_A_MODULE = {"IMPORT_FROM", "LOAD_ATTR", "LOAD_METHOD"}
_YOUR_OWN = "Your version: write it yourself. That is how the idea sticks."
_SYMMETRIC = {"shared_prefix"}  # the order of its parameters makes no difference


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
        return
    if not callable(answer):
        raise Wrong(
            "not-a-function",
            f"You handed in {brief(answer)}, which is not a function. Is it what yours returned?",
            f"The function itself, with no brackets after its name: `{exercise.check_call}`.",
        )
    if _is_the_librarys(answer):
        raise Wrong("library-function", "You handed in the library's own function.", _YOUR_OWN)
    if _is_blank(answer):
        raise Unattempted
    if inspect.iscoroutinefunction(answer) or inspect.isgeneratorfunction(answer):
        raise Wrong(
            "not-a-plain-function",
            "Your function uses `async` or `yield`, so calling it does not run its body.",
            "A plain `def` that ends with `return`.",
        )
    _require_parameters(exercise, answer)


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


def _is_the_librarys(answer: Any) -> bool:
    module = getattr(getattr(answer, "func", answer), "__module__", None) or ""
    return module.partition(".")[0] == "goldfish"


def _is_blank(answer: Any) -> bool:
    """True of a body that is only a docstring, `pass` or `...`."""
    return inspect.isfunction(answer) and all(
        step.opname in _DOING_NOTHING and ("CONST" not in step.opname or step.argval in (None, ...))
        for step in dis.get_instructions(answer)
    )


def _require_parameters(exercise: Exercise, answer: Any) -> None:
    wanted = list(inspect.signature(exercise.solution).parameters)
    try:
        signature = inspect.signature(answer)
        signature.bind(*wanted)
    except ValueError:
        return  # some callables do not tell their signature
    except TypeError:
        pass
    else:
        given = list(signature.parameters)
        if given == wanted or sorted(given) != sorted(wanted) or exercise.name in _SYMMETRIC:
            return
    raise Wrong(
        "wrong-parameters",
        f"Your function takes `({', '.join(inspect.signature(answer).parameters)})`.",
        f"`def {exercise.name}({', '.join(wanted)})`: the check passes these, in this order.",
    )
