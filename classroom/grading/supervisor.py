"""Running jobs side by side, each in a process that is watched from outside.

A cell that ends its process, or that will not be interrupted, is left out of a fresh try. So the
rest of the notebook still gets its verdicts.
"""

import json
import multiprocessing
import shutil
import sys
import tempfile
from collections.abc import Generator, Iterable, Iterator
from contextlib import contextmanager, suppress
from importlib import import_module
from itertools import islice
from multiprocessing.connection import wait
from pathlib import Path
from pkgutil import iter_modules
from typing import Any

from pydantic import TypeAdapter

import checker.diagnose
import goldfish.rules
from checker import Result
from classroom.grading import confinement, machine
from classroom.grading.job import Job
from classroom.grading.keys import Keys
from classroom.grading.limits import LARGEST_FILE_WRITTEN, LONGEST_LINE, MB, MOST_RESTARTS
from classroom.grading.outcome import Incident, Outcome, supersedes
from goldfish import GoldfishError
from goldfish.support.text import shorten

# Windows cannot fork, and macOS's own libraries crash in a fork.
START_METHOD = "spawn" if sys.platform in ("win32", "darwin") else "forkserver"
POLL_SECONDS = 0.1
GRACE_SECONDS = 2.0  # for an interrupted cell to stop
START_SECONDS = 300.0
MOST_INCIDENTS = 50
MOST_RETRIES = 2  # of a notebook that the machine may have ended
_KILLED = -9  # as the system ends a process when memory runs out
_RUNNER = "classroom.grading.runner"
_IMPORTED_ON_FIRST_USE = (
    *("ollama", "genai_prices.data"),
    *("IPython.core.oinspect", "IPython.core.logger", "bdb"),
)
_RESULT, _INCIDENT = TypeAdapter(Result), TypeAdapter(Incident)
_NO_START = (
    "A process for the notebooks would not start, through no fault of a submission. "
    "Run `goldfish doctor`, or try fewer --jobs. What has been graded so far is kept."
)


def run_jobs(
    jobs: Iterable[tuple[str, Job]], workers: int, imports: Iterable[str] = ()
) -> Generator[tuple[str, Outcome], None, None]:
    """Each job's key and outcome, as it finishes. Closing the iterator ends every process.

    `imports` are the lessons'. Where processes are forked, they are done once for all.
    """
    if START_METHOD == "forkserver":
        multiprocessing.set_forkserver_preload(modules_to_preload(imports))
    try:
        yield from _side_by_side(iter(jobs), workers)
    finally:
        confinement.end_strays()


def modules_to_preload(imports: Iterable[str]) -> list[str]:
    """List what is worth importing once. Left to first use, every fork would import it again."""
    modules = [_RUNNER, *_IMPORTED_ON_FIRST_USE, *sorted(imports)]
    for package in (checker.diagnose, goldfish.rules):
        modules += [each.name for each in iter_modules(package.__path__, f"{package.__name__}.")]
    return modules


def _side_by_side(
    waiting: Iterator[tuple[str, Job]], workers: int
) -> Generator[tuple[str, Outcome], None, None]:
    running: dict[str, _Run] = {}
    try:
        while True:
            for key, job in islice(waiting, workers - len(running)):
                running[key] = _Run(job)
                running[key].start()
            if not running:
                return
            wait([run.process.sentinel for run in running.values()], POLL_SECONDS)
            for key, run in list(running.items()):
                if outcome := run.poll():
                    del running[key]
                    yield key, outcome
    finally:
        for run in running.values():
            run.stop()


@contextmanager
def _starting() -> Iterator[None]:
    try:
        with confinement.clean_environment():
            yield
    except (EOFError, OSError):
        raise GoldfishError(_NO_START) from None


def _in_the_new_process(job: Job, *arguments: Any) -> None:
    import_module(_RUNNER).run(job, *arguments)  # the grader's own process needs no IPython


class _Run:
    def __init__(self, job: Job) -> None:
        self._job = job
        self._fatal_steps: set[int] = set()
        self._results: dict[str, Result] = {}
        self._at_the_end: dict[str, bool] = {}
        self._incidents: dict[tuple[int, str], Incident] = {}
        self._spent, self._retries = 0.0, 0  # in earlier tries
        self.process: Any = None

    def start(self) -> None:
        self._folder = Path(tempfile.mkdtemp(prefix="goldfish-"))
        work, self._events = self._folder / "work", self._folder / "events.jsonl"
        work.mkdir()
        self._events.touch()
        self._read_to, self._step, self._finished = 0, -1, False
        self._began: float | None = None
        context: Any = multiprocessing.get_context(START_METHOD)
        process = context.Process(
            target=_in_the_new_process, args=(self._job, self._fatal_steps, work, self._events)
        )
        try:
            with _starting():
                process.start()
        except BaseException:
            shutil.rmtree(self._folder, ignore_errors=True)
            raise
        self.process, self._now = process, 0.0
        self._step_began = self._read_clock()

    def _read_clock(self) -> float:
        """It stops with the process, which takes the record of its waiting with it."""
        now = machine.clock(self.process.pid)
        if self.process.exitcode is None:
            self._now = now
        return self._now

    def stop(self) -> None:
        if self.process is None:
            return
        if self.process.is_alive():
            confinement.end(confinement.descendants(self.process.pid))
            self.process.kill()
        confinement.end_group(self.process.pid)
        self.process.join()
        self.process.close()
        self.process = None
        shutil.rmtree(self._folder, ignore_errors=True)

    def poll(self) -> Outcome | None:
        """The outcome, once there is no more to do."""
        exit_code = self.process.exitcode  # first, so that no last event is missed
        now = self._read_clock()
        self._read_events()
        if self._finished:
            if exit_code is None and now < self._step_began + GRACE_SECONDS:
                return None  # it is ending what it has started
            return self._end()
        if exit_code is not None and self._is_worth_retrying(exit_code):
            self._restart()
            return None
        if self._step < 0:
            if exit_code is not None or now > self._step_began + START_SECONDS:
                raise GoldfishError(_NO_START)
            return None
        if self._spent + now - (self._began or now) > self._job.limits.notebook_seconds:
            return self._give_up(f"ran for {self._job.limits.notebook_seconds:g} s in all")
        if incident := self._fatal_incident(exit_code):
            self._note(incident._replace(stopped_the_cell=True))
            self._fatal_steps.add(self._step)
            if len(self._fatal_steps) > MOST_RESTARTS:
                return self._give_up(f"had to be restarted {MOST_RESTARTS} times")
            self._spent += now - (self._began or now)
            self._restart()
        return None

    def _restart(self) -> None:
        self.stop()
        self.start()

    def _is_worth_retrying(self, exit_code: int) -> bool:
        """Whether the machine may have ended the process. Raises if it keeps on doing so."""
        lacks_room = bool(machine.lack_of_room(self._folder)) or (
            exit_code == machine.EXIT_NO_ROOM and machine.is_nearly_full(self._folder)
        )
        if lacks_room and machine.bytes_in(self._folder) > LARGEST_FILE_WRITTEN:
            return False  # this notebook filled the disk
        if lacks_room or exit_code in (machine.EXIT_NO_ROOM, _KILLED):
            self._retries += 1
            if self._retries <= MOST_RETRIES:
                return True
        if lacks_room:
            raise machine.no_room(self._folder.parent)
        return False

    def _end(self) -> Outcome:
        self.stop()
        incidents = [incident for _, incident in sorted(self._incidents.items())]
        at_the_end = {name for name, is_so in self._at_the_end.items() if is_so}
        return Outcome(self._results, at_the_end, incidents)

    def _give_up(self, why: str) -> Outcome:
        self._note(Incident("was given up", f"The notebook {why}, so grading stopped here."))
        return self._end()

    def _fatal_incident(self, exit_code: int | None) -> Incident | None:
        limits, rest = self._job.limits, "The notebook was run again without it."
        if exit_code is not None:
            how = f"signal {-exit_code}" if exit_code < 0 else f"exit code {exit_code}"
            kind = (
                "was killed"
                if exit_code in (machine.EXIT_NO_ROOM, _KILLED)
                else "killed the kernel"
            )
            return Incident(kind, f"It killed the kernel ({how}). {rest}")
        if self._now > self._step_began + limits.cell_seconds + GRACE_SECONDS:
            text = (
                f"It was still running after {limits.cell_seconds:g} s, and ignored an interrupt."
            )
            return Incident("ran out of time", f"{text} {rest}")
        has_lasted = self._now >= self._step_began + POLL_SECONDS  # a look at memory is slow
        if has_lasted and confinement.memory_of(self.process.pid) > limits.memory_mb * MB:
            text = f"It took the notebook over {limits.memory_mb:,} MB of memory."
            return Incident("ran out of memory", f"{text} {rest}")
        return None

    def _read_events(self) -> None:
        # A submission can reach this file, so nothing in it may stop the batch.
        with suppress(OSError), self._events.open("rb") as file:
            file.seek(self._read_to)
            while (line := file.readline(4 * MB)).endswith(b"\n"):
                self._read_to += len(line)
                with suppress(ValueError, LookupError, TypeError, RecursionError):
                    self._take(*json.loads(line))

    def _take(self, event: str, *fields: Any) -> None:
        if event == "step":
            self._job.exercise_at(fields[0])  # raises unless there is such a step
            self._step, self._step_began = int(fields[0]), self._now
            self._began = self._began or self._step_began
        elif event == "finished":
            self._finished, self._step_began = True, self._now
        elif event == "incident" and len(self._incidents) < MOST_INCIDENTS:
            self._note(_INCIDENT.validate_python(fields[0]))
        elif event == "result":
            result = _RESULT.validate_python(fields[0])
            if supersedes(result, self._results.get(result.exercise)):
                self._results[result.exercise] = result
                self._at_the_end[result.exercise] = bool(fields[1:] and fields[1])

    def _note(self, incident: Incident) -> None:
        if exercise := self._job.exercise_at(self._step):
            incident = incident._replace(place=f"The check of {exercise}, run at the end")
        else:
            first_line = self._job.cells[self._step].strip().partition("\n")[0]
            line = incident.line or shorten(Keys(self._job.cells).hide(first_line), LONGEST_LINE)
            incident = incident._replace(place=f"Code cell {self._step + 1}", line=line)
        self._incidents[self._step, incident.kind] = incident._replace(step=self._step)
