"""Each variant is probed, then judged, and the two are compared."""

import contextlib
import inspect
import io
import warnings
from tempfile import TemporaryDirectory
from typing import NamedTuple
from unittest import mock

from checker import deadline
from checker.cells import cell_source
from checker.draw import Draw
from checker.engine import judge
from tests.answers import answer_from
from tests.checker import right_answers  # noqa: F401
from tests.mutation import (  # noqa: F401
    probes_00_04,
    probes_05_07,
    probes_08_11,
    probes_12_13,
    probes_14,
    probes_15,
    probes_16,
)
from tests.mutation.observing import PROBES
from tests.mutation.variants import variants_of

NAMED, EXPLAINED, GENERIC = "named", "explained", "generic"
SAME, CELL_RAISES = "same", "cell raises"
WRONG_PASSED, RIGHT_FAILED = "wrong passed", "right failed"

# What a judge says when it has found no cause: only what came, and what was wanted.
GENERIC_CODES = {
    "",  # "not attempted"
    "crash",
    "unreadable-answer",
    "not-the-text",
    "result-changed",
    "results-changed",
    "returned-other-text",
    "wrong-cap",
    "wrong-content",
    "wrong-heights",
    "wrong-numbers",
    "wrong-response",
    "wrong-string",
    "wrong-sum",
    "wrong-text",
    "wrong-value",
}

# Where an exercise has only a judge, and so no case to show which of its parameters hold lists.
LISTS_OF_A_JUDGE = {"messages", "archive", "resent", "new"}


class Trial(NamedTuple):
    kind: str
    operator: str
    source: str
    message: str = ""
    code: str = ""


def trials_of(exercise, code, find_causes=True, one_in=1):
    """A trial for each variant of `code`, which is the solution or another right answer."""
    source = cell_source(exercise, code)
    lists = _list_parameters(exercise)
    right = behaviour_of(exercise, code)
    verdicts_only = mock.patch("checker.diagnose.cause.find_cause", lambda *_: None)
    with _contained(), contextlib.nullcontext() if find_causes else verdicts_only:
        variants = list(variants_of(source, lists))[::one_in]
        return [_trial(exercise, variant, right) for variant in variants]


def _list_parameters(exercise):
    names = inspect.signature(exercise.solution).parameters
    if not exercise.cases:
        return [name for name in names if name in LISTS_OF_A_JUDGE]
    given = zip(names, next(iter(exercise.cases(Draw(0)))).arguments, strict=False)
    return [name for name, argument in given if type(argument) is list]


def other_answers(exercise):
    """An alternative that is a value may use other words, which no probe could compare."""
    return [] if exercise.variable else exercise.alternatives


def behaviour_of(exercise, code):
    with _contained():
        return PROBES[exercise.name].observe(answer_from(exercise, cell_source(exercise, code)))


def _trial(exercise, variant, right):
    try:
        with deadline.deadline():
            answer = answer_from(exercise, variant.source)
    except (Exception, deadline.TookTooLong):
        return Trial(CELL_RAISES, *variant)  # Python's own traceback, before any check
    differs = _behaviour(exercise, answer) != right
    if not exercise.variable:
        answer = answer_from(exercise, variant.source)  # the probe may have left state in it
    result = judge(exercise, answer, seed=0)
    return Trial(_kind(result, differs), *variant, result.message, result.code)


def _behaviour(exercise, answer):
    try:
        with deadline.deadline():
            return PROBES[exercise.name].observe(answer)
    except (Exception, deadline.TookTooLong) as error:
        return error  # equal to nothing else


def _kind(result, differs):
    if not differs:
        return SAME if result else RIGHT_FAILED
    if result:
        return WRONG_PASSED
    if result.fix:
        return NAMED
    if result.code in GENERIC_CODES:
        return GENERIC
    raised = result.code.startswith(("crash-", "endless-")) or "Your code raised" in result.message
    return EXPLAINED if raised else NAMED


@contextlib.contextmanager
def _contained():
    """Variants print, warn, loop for ever and write files. Steps are counted, and not seconds."""
    with (
        TemporaryDirectory() as folder,
        contextlib.chdir(folder),
        contextlib.redirect_stdout(io.StringIO()),
        warnings.catch_warnings(action="ignore"),
        mock.patch.multiple(deadline, MAX_STEPS=60_000, MAX_SECONDS=60),
    ):
        yield
