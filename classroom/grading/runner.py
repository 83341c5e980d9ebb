"""A submission's own process: it runs the cells, and reports as it goes, a JSON line an event."""

import copy
import gc
import inspect
import json
import os
import shutil
import tempfile
import threading
import time
from dataclasses import asdict
from multiprocessing import parent_process
from pathlib import Path
from typing import Any, NoReturn

import psutil
from IPython.core.error import StdinNotImplementedError

import goldfish
from checker import check, engine
from checker.course import use
from checker.exercise import Exercise
from checker.exercises import find_exercise
from checker.result import Result
from classroom.authoring.source import data_files
from classroom.grading import confinement, draws, errors, machine
from classroom.grading.imports import ForgivingImports
from classroom.grading.job import Job
from classroom.grading.keys import Keys
from classroom.grading.limits import LONGEST_LINE, MB, MOST_OUTPUT
from classroom.grading.outcome import Incident
from classroom.grading.recognise import CHECK_CALL, words_in
from classroom.grading.shell import TooMuchOutput, in_the_event_loop, start_shell
from classroom.grading.timer import Timer
from goldfish.connecting import connection
from goldfish.support.paths import NOTEBOOKS
from goldfish.support.text import harmless, shorten

LARGEST_PICTURE = 100_000
LONGEST_SENTENCE = 10_000
LONGEST_ERROR = 300
_MARKED_LATER = "This one is marked after you hand in."
_UNSET = object()


def run(job: Job, skipped: set[int], folder: Path, events: Path) -> NoReturn:
    """A step is a cell, or after those, a check by the grader. `skipped` ended earlier tries."""
    gc.freeze()  # or a fork would copy every page that the collector looks at
    use(job.course)
    here = folder / job.folder
    try:
        _lay_out_files(job, folder, here)
    except OSError:
        os._exit(machine.EXIT_NO_ROOM)
    confinement.confine(here, job.limits)
    threading.Thread(target=_leave_with_the_grader, daemon=True).start()
    runner = _Runner(job, folder, events)
    for step in range(len(job.cells) + len(job.exercises) + len(job.guesses)):
        if step not in skipped:
            runner.take(step)
    runner.report("finished")
    _leave()


def _lay_out_files(job: Job, top: Path, here: Path) -> None:
    """Put the course's files beside the notebook, and the learner's wherever they do not clash."""
    given = data_files(job.course.folder) | {"llm.py": (NOTEBOOKS / "llm.py").read_bytes()}
    for name, contents in given.items():
        (here / name).parent.mkdir(parents=True, exist_ok=True)
        (here / name).write_bytes(contents)
    for name, companion in job.companions.items():
        try:
            if not (top / name).exists():
                (top / name).parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(companion.path, top / name)
        except (OSError, ValueError) as error:  # one learner's odd name must not stop the class
            if isinstance(error, OSError) and error.errno in machine.NO_ROOM:
                raise


def _leave_with_the_grader() -> None:
    if grader := parent_process():
        grader.join()
        _leave()


def _leave() -> NoReturn:
    """At once, since a submission's threads and exit handlers might never end."""
    confinement.end_descendants()
    os._exit(0)


class _Runner:
    def __init__(self, job: Job, folder: Path, events: Path) -> None:
        self._job, self._events, self._pid = job, events, os.getpid()
        self._shell, self._sink = start_shell(Path(tempfile.mkdtemp(dir=folder.parent)))
        self._keys = Keys(job.learners_code())
        self._step, self._has_met_private_cases = -1, False
        self._seen: dict[str, tuple[str, str]] = {}
        self._judged: dict[str, Any] = {}  # the last answer, by exercise
        self._supplied: dict[str, Any] = {}  # what the course's own cells set, by name
        self._last_check = {
            name: step for step, cell in enumerate(job.cells) for name in CHECK_CALL.findall(cell)
        }
        self._folder, self._timer = folder.parent, Timer(job.limits.cell_seconds)
        self._imports = ForgivingImports()
        self._shell.ast_transformers.append(self._imports)
        # The grader keeps its own references, so that rebinding the checker's names earns nothing.
        self._judge = engine.judge
        names = [*job.exercises, *job.guesses, *self._last_check]
        self._exercises = {name: copy.copy(e) for name in names if (e := find_exercise(name))}
        self._connect = goldfish.connect
        check.judge_with(self._judge_and_report)
        vars(goldfish)["connect"] = vars(connection)["connect"] = self._connect_recorded

    def report(self, event: str, *fields: object) -> None:
        if os.getpid() == self._pid:  # not from a process that the notebook has forked
            try:
                with self._events.open("ab") as file:
                    file.write(json.dumps([event, *fields]).encode() + b"\n")
            except OSError:
                os._exit(machine.EXIT_NO_ROOM)

    def _require_room(self, error: BaseException | None = None) -> None:
        """Before anything is held against the notebook."""
        was_refused = isinstance(error, OSError) and error.errno in machine.NO_ROOM
        if (was_refused and machine.is_nearly_full(self._folder)) or machine.lack_of_room(
            self._folder, 2**14
        ):
            os._exit(machine.EXIT_NO_ROOM)

    def _has_passed(self, name: str) -> bool:
        return self._seen.get(name, ("", ""))[0] == "passed"

    def take(self, step: int) -> None:
        subject = self._job.exercise_at(step)
        if self._has_passed(subject):
            return
        self._step, before = step, dict(self._shell.user_ns)
        self.report("step", step)
        self._sink.written, self._shell.asked_to_exit = 0, False
        error = None
        try:
            with self._timer.running():
                if subject:
                    in_the_event_loop(lambda: self._check_at_the_end(self._exercises[subject]))
                else:
                    error = self._run_cell(step)
        except BaseException as escaped:
            error = escaped
        if os.getpid() != self._pid:
            os._exit(0)
        while self._imports.missing:
            text = f"The grader has no {self._imports.missing.pop()}, so the cell ran without it."
            self._report_incident(Incident("lacks a module", text))
        if incident := self._explain(error):
            self._require_room(error)
            self._report_incident(self._with_details(incident, error, before))
        while psutil.Process().memory_info().rss > self._job.limits.memory_mb * MB:
            time.sleep(1)  # until the grader notices, so that it blames this step and not the next

    def _run_cell(self, step: int) -> BaseException | None:
        """An answer below its last check is judged here, since a later cell may reuse its name."""
        cell, names = self._job.cells[step], self._shell.user_ns
        words = words_in([cell])
        named = [each for each in self._exercises.values() if each.answer_name in words]
        before = {each.answer_name: names.get(each.answer_name, _UNSET) for each in named}
        error = self._shell.run_as_a_kernel_does(cell)
        for exercise in named:
            name, answer = exercise.answer_name, names.get(exercise.answer_name, _UNSET)
            is_below = self._last_check.get(exercise.name, -1) < step
            if step in self._job.supplied:
                if is_below and answer is not before[name]:
                    self._supplied[name] = answer
            elif is_below and exercise.name in self._job.exercises and answer is not _UNSET:
                if exercise.variable:  # it may have been added to
                    self._supplied.pop(name, None)
                self._judge_again(exercise, answer)
        return error

    def _judge_again(self, exercise: Exercise, answer: Any) -> None:
        """Only a pass is news, so no time goes on a diagnosis."""
        is_supplied = answer is self._supplied.get(exercise.answer_name, _UNSET)
        if is_supplied or self._has_passed(exercise.name):
            return
        if result := self._verdict(exercise, answer, explain=False):
            self._report_result(result, by_the_grader=True)

    def _judge_and_report(self, exercise: Exercise, answer: Any) -> Result:
        result = self._verdict(self._exercises.get(exercise.name, exercise), answer)
        self._judged[exercise.name] = answer
        self._report_result(result, by_the_grader=False)
        if exercise.private and result.status != "unattempted":
            # The notebook gets what it got on the learner's computer, and nothing of the cases.
            return Result(exercise.name, "later", notes=[_MARKED_LATER])
        return result

    def _verdict(self, exercise: Exercise, answer: Any, *, explain: bool = True) -> Result:
        def judge_with(seed: int) -> Result:
            if exercise.private:  # each draw has a cell's time, since the learner's check ran none
                self._has_met_private_cases = True
                self._timer.restart()
                self.report("step", self._step)
            return self._judge(exercise, answer, seed, explain=explain)

        return draws.first_failure(judge_with, draws.seeds_for(exercise, answer))

    def _check_at_the_end(self, exercise: Exercise) -> None:
        answer = self._shell.user_ns.get(exercise.answer_name, _UNSET)
        if answer is _UNSET:
            return
        is_supplied = answer is self._supplied.get(exercise.answer_name, _UNSET)
        is_new = callable(answer) and answer is not self._judged.get(exercise.name)
        if exercise.name in self._seen and (is_supplied or not is_new):
            self._judge_again(exercise, answer)  # what it calls may have been mended since
            return
        result = self._verdict(exercise, answer)
        if result and is_supplied:
            return
        # A guess that fails may never have been meant as an answer: `for turn in ...`, say.
        is_all_there_is = callable(answer) and not self._job.exercises
        if result or is_all_there_is or exercise.name in self._job.exercises:
            self._report_result(result, by_the_grader=True)

    def _report_result(self, result: Result, *, by_the_grader: bool) -> None:
        if result.status == "failed":
            self._require_room()
        if self._has_passed(result.exercise):
            return
        if self._seen.get(result.exercise) != (result.status, result.code):
            self._seen[result.exercise] = (result.status, result.code)
            fields = asdict(result)
            for name, value in fields.items():
                if isinstance(value, str):
                    fields[name] = shorten(
                        self._keys.hide(value), LONGEST_SENTENCE, keep_spaces=True
                    )
            html = result.picture.html if result.picture else ""
            if len(html) > LARGEST_PICTURE or self._keys.hide(html) != html:
                fields["picture"] = None
            self.report("result", fields, by_the_grader)

    def _report_incident(self, incident: Incident) -> None:
        incident = incident._replace(
            text=harmless(shorten(self._keys.hide(incident.text), LONGEST_ERROR)),
            line=shorten(self._keys.hide(incident.line), LONGEST_LINE),
            may_be_private=self._has_met_private_cases,
        )
        self.report("incident", incident)

    def _with_details(
        self, incident: Incident, error: BaseException | None, before: dict[str, Any]
    ) -> Incident:
        """Add what the error shows. `before` has the notebook's names as the step found them."""
        if error is None or self._job.exercise_at(self._step):
            return incident
        line_number, line = errors.line_of(error, self._job.cells[self._step])
        names = self._shell.user_ns.items()
        return incident._replace(
            line=line,
            line_number=line_number,
            stopped_the_cell=True,
            error="" if self._timer.is_overdue else type(error).__name__,
            missing_name=(error.name or "") if isinstance(error, NameError) else "",
            is_about_the_outside=errors.is_about_the_outside(error),
            defined=tuple(
                name
                for name, value in names
                if inspect.isfunction(value) and value is not before.get(name)
            ),
        )

    def _connect_recorded(self, model: str | None = None, **options: Any) -> goldfish.LLM:
        """No verdict depends on the model, so having chosen one must not cost a learner."""
        if str(model).partition(":")[0] == "recorded":
            return self._connect(model, **options)
        if model is not None:
            text = "It names a live model. The recordings answered in its place, at no cost to you."
            self._report_incident(Incident("named a live model", text))
        return self._connect("recorded", **options)

    def _explain(self, error: BaseException | None) -> Incident | None:
        if self._timer.is_overdue:
            seconds = self._job.limits.cell_seconds
            text = f"It was still running after {seconds:g} s, and was interrupted."
            return Incident("ran out of time", f"{text} Look for a loop that never ends.")
        if self._shell.asked_to_exit or isinstance(error, SystemExit):
            return Incident("called exit()", "It called exit(). Take that out.")
        if isinstance(error, TooMuchOutput):
            text = f"It printed over {MOST_OUTPUT:,} characters, and was stopped."
            return Incident("printed too much", text)
        if isinstance(error, StdinNotImplementedError):
            text = "It called input(), and nobody is there to type. Put the text in a variable."
            return Incident("asked for input", text)
        if isinstance(error, MemoryError):
            return Incident("was refused memory", "It asked for more memory than it could have.")
        if error:
            kind = "lacks a module" if isinstance(error, ModuleNotFoundError) else "raised an error"
            kind = "was refused by the system" if machine.may_be_at_fault(error) else kind
            return Incident(kind, f"It raised {errors.words_of(error)}")
        return None
