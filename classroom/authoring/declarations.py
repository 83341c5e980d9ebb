"""An exercise that is declared in a lesson's own cell: is it sound, and what may a learner have?"""

import inspect
import keyword
import linecache
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from traceback import walk_tb
from typing import Any

from checker.behaviour import Behaviour, Case, observe, parts_of, plain
from checker.cells import cell_source
from checker.deadline import TookTooLong, deadline
from checker.draw import Draw
from checker.engine import judge
from checker.exercise import Exercise, Mistake
from checker.exercises import DECLARED_MODULE, LessonCells, inside
from checker.handed_in import no_console
from checker.verdict import brief
from classroom.authoring.source import Cell

_DRAWS = range(3)
_ALONE = (
    "An exercise's cell sees only the cells of the public exercises above it, and no other cell of "
    "the lesson. Keep all that it needs in it, and name the modules that an answer needs like "
    'this: `imports="import math"`, or `imports="from files.helpers import is_prime"`.'
)
_LISTS = (
    ("hints", str, '"The first.", "The second."'),
    ("mistakes", Mistake, "Mistake(code, old, new, says)"),
)
_A_CLASS = (
    'A class is an answer that is a value. Set `variable="{0}"`, and write the starter and the '
    "solution as functions that define the class and end with `return {0}`."
)
_BY_A_JUDGE = "In place of cases, call the answer yourself, in a function under `judged_by`."


class _Unsound(Exception):
    """Says what the author must change."""


def declare_all(cells: list[Cell]) -> dict[int, Exercise]:
    """Run a lesson's declarations. Gives each exercise by the line at which its cell starts."""
    lesson = LessonCells()
    return {cell.line: _declare(cell, lesson) for cell in cells if cell.declares}


def _declare(cell: Cell, lesson: LessonCells) -> Exercise:
    with _blaming(cell):
        exercises = lesson.run("\n" * (cell.line - 1) + cell.text, _filename(cell))
        if len(exercises) != 1:
            raise _Unsound(
                f"It declares {len(exercises)} exercises. Give each a cell of its own, after a "
                "line `# %%`, and give its functions other names than the exercise's."
            )
        _expect_complete(exercises[0])
    return exercises[0]


def prove(exercise: Exercise, cell: Cell) -> None:
    """Show that the check is sound. One that is not would give wrong marks in silence."""
    with _blaming(cell):
        if exercise.variable:
            _prove_a_value(exercise)
        else:
            _prove_a_function(exercise)


def for_learners(code: str, exercise: Exercise) -> str:
    """Of a private exercise, written afresh: its name, and its starter's parameters."""
    if not exercise.private:
        return code
    parameters = ", ".join(inspect.signature(exercise.starter).parameters)
    symmetric = ", symmetric=True" if exercise.symmetric else ""
    return (
        f"exercise = Exercise({exercise.name!r}, variable={exercise.variable!r}, private=True"
        f"{symmetric})\n"
        f"exercise.solution = lambda {parameters}: ..."
    )


def _expect_complete(exercise: Exercise) -> None:
    name = exercise.name
    for word in (name, exercise.answer_name):
        if not str(word).isidentifier() or keyword.iskeyword(word) or word == "check":
            raise _Unsound(f"{word!r} cannot be the name of an answer. Use one like `word_count`.")
    for field, kind, example in _LISTS:
        given = getattr(exercise, field)
        if not isinstance(given, list | tuple) or not all(isinstance(x, kind) for x in given):
            raise _Unsound(f"`{field}` must be a list like this: `{field}=[{example}]`.")
    for part, decorator in (("starter", "starts_as"), ("solution", "solved_by")):
        if inspect.isclass(getattr(exercise, part, None)):
            raise _Unsound(_A_CLASS.format(name))
        if not inspect.isfunction(getattr(exercise, part, None)):
            raise _Unsound(f"{name} has no {part}. Put `@{name}.{decorator}` above its `def`.")
    if exercise.variable and (exercise.cases or not exercise.judge):
        raise _Unsound(f"An answer that is a value has no cases. It needs `@{name}.judged_by`.")
    if not (exercise.cases or exercise.judge):
        raise _Unsound(f"Nothing checks {name}. Give it cases, under `@{name}.tried_on`.")
    given, solved = (
        ", ".join(inspect.signature(code).parameters)
        for code in (exercise.starter, exercise.solution)
    )
    if given != solved and not exercise.variable:
        raise _Unsound(
            f"The starter takes ({given}), and the solution ({solved}). Make them agree."
        )
    for code in (exercise.starter, exercise.solution) if exercise.variable else ():
        if inspect.getsource(code).split()[-2:] != ["return", exercise.variable]:
            raise _Unsound(f"`{code.__name__}` must end with `return {exercise.variable}`.")


def _prove_a_value(exercise: Exercise) -> None:
    """What needs the lesson's names is proved later, in the notebook."""
    if judge(exercise, object(), 0):
        raise _Unsound("Its judge passes anything. Have it `assert` what must be true.")
    if not inspect.signature(exercise.starter).parameters:
        with no_console():
            value = exercise.starter()
        _expect_to_fail(exercise, value, "The starter")


def starts_from_the_lesson(exercise: Exercise) -> bool:
    """Whether only the lesson's notebook can show that its starter fails."""
    if not (exercise.variable and inspect.signature(exercise.starter).parameters):
        return False
    return f"{exercise.variable} = ..." not in cell_source(exercise, exercise.starter)


def _prove_a_function(exercise: Exercise) -> None:
    for seed in _DRAWS:
        _expect_cases_to_run(exercise, seed)
        for code in (exercise.solution, *exercise.alternatives):
            if not (result := judge(exercise, partial(code), seed)):
                raise _Unsound(f"`{code.__name__}` does not pass its own check.\n{result.message}")
    if exercise.cases and not exercise.judge and judge(exercise, partial(lambda *_: None), 0):
        raise _Unsound(
            "The solution returns nothing and changes nothing, so any answer would pass. "
            "What it prints is not compared: have it `return` its result."
        )
    _expect_to_fail(exercise, _answer(exercise, exercise.starter), "The starter")
    for mistake in exercise.mistakes:
        if (times := cell_source(exercise, exercise.solution).count(mistake.old)) != 1:
            raise _Unsound(f"{mistake.old!r} must be in the solution once, not {times} times.")
        answer = _answer(exercise, exercise.solution, mistake.old, mistake.new)
        _expect_to_fail(exercise, answer, f"The mistake {mistake.code!r}")


def _expect_cases_to_run(exercise: Exercise, seed: int) -> None:
    """An answer need only fail as the solution does, so the solution must not fail by accident."""
    if not exercise.cases:
        return
    parameters = inspect.signature(exercise.solution).parameters
    if any(each.kind is each.VAR_POSITIONAL for each in parameters.values()):
        raise _Unsound(f"A case gives one argument to each parameter. {_BY_A_JUDGE}")
    with no_console(), deadline() as limits:
        cases = list(exercise.cases(Draw(seed)) or ())
        if not cases or not all(_fits(case, exercise) for case in cases):
            example = ", ".join(['"what it is about"', *parameters])
            raise _Unsound(f"Give each case like this: `yield Case({example})`.")
        for case in cases:
            limits.restart()
            seen = observe(exercise.solution, case, exercise.solution)
            if (error := seen.error) and not _was_meant(error):
                error.add_note(f"The solution was tried on {case.described(exercise.name)}.")
                raise error
            if exercise.freedom and not seen.error:
                exercise.freedom(seen)
            _expect_comparable(seen)


def _expect_comparable(seen: Behaviour) -> None:
    for part in parts_of(seen.value) or ():
        is_nameless = repr(part) == object.__repr__(part) or isinstance(part, Iterator)
        if is_nameless or (inspect.isfunction(part) and part not in seen.given.values()):
            kind = type(part).__name__
            raise _Unsound(f"It returns a `{kind}`, which cannot be compared. {_BY_A_JUDGE}")
    changed = [now for name, now in seen.after.items() if plain(now) != plain(seen.given.get(name))]
    # `leaves_free` may have put a copy, in a form that is compared, under a name of its own.
    added = parts_of([plain(now) for name, now in seen.after.items() if name not in seen.given])
    for part in parts_of([seen.value, changed]) or ():
        ignored = part.keys() - plain(part) if isinstance(part, dict) else ()
        if lost := [key for key in ignored if part[key] and key not in (added or ())]:
            raise _Unsound(
                f"{brief(part)} is compared as a message is sent, so its {brief(lost[0])} would "
                f"go unchecked. {_BY_A_JUDGE}"
            )


def _fits(case: object, exercise: Exercise) -> bool:
    if not isinstance(case, Case) or not isinstance(case.about, str):
        return False
    try:
        inspect.signature(exercise.solution).bind(*case.arguments)
    except TypeError:
        return False
    return True


def _was_meant(error: BaseException) -> bool:
    *_, (frame, line) = walk_tb(error.__traceback__)
    text = linecache.getline(frame.f_code.co_filename, line).strip()
    is_ours = frame.f_globals["__name__"] in (DECLARED_MODULE, "checker.scripted")
    return is_ours and "raise" in text.split()


def _answer(exercise: Exercise, code: Any, old: str = "", new: str = "") -> Any:
    names = dict(code.__globals__)
    exec(cell_source(exercise, code).replace(old, new), names)
    return partial(names[exercise.name])  # no plain function, so no time goes on finding causes


def _expect_to_fail(exercise: Exercise, answer: Any, subject: str) -> None:
    if any(judge(exercise, answer, seed, explain=False) for seed in _DRAWS):
        raise _Unsound(f"{subject} passes the check. Add a case on which it always goes wrong.")


def _filename(cell: Cell) -> str:
    return f"<{cell.path.name}, line {cell.line}>"


@contextmanager
def _blaming(cell: Cell) -> Iterator[None]:
    """Whatever the author's code does is told at its line, with no traceback."""
    try:
        with inside(cell.path.parent.parent):
            yield
    except _Unsound as error:
        raise cell.fault(str(error)) from None
    except SyntaxError as error:
        line = error.lineno if error.filename == _filename(cell) else None
        raise cell.fault(f"SyntaxError: {error.msg}", line) from None
    except KeyboardInterrupt:
        raise
    except BaseException as error:
        steps = walk_tb(error.__traceback__)
        lines = [line for frame, line in steps if frame.f_code.co_filename == _filename(cell)]
        said = [_told(error), *getattr(error, "__notes__", ())]
        raise cell.fault("\n".join(said), lines[-1] if lines else None) from None


def _told(error: BaseException) -> str:
    if isinstance(error, TookTooLong):
        return "It ran too long, or took too much memory. Look for an endless loop or a huge case."
    problem = f"{type(error).__name__}: {error}"
    if isinstance(error, NameError):
        return f"{problem}\n{_ALONE}"
    if isinstance(error, AttributeError) and inspect.isfunction(error.obj):
        return f"{problem}\nIf `def {error.obj.__name__}` has the exercise's name, give it another."
    return problem
