"""The IPython extension with which a site's kernel starts. It makes up for what a tab lacks."""

import errno
import site
import sys
import time
from collections.abc import Iterable, Iterator
from importlib.machinery import ModuleSpec, PathFinder
from io import BytesIO
from types import CodeType, ModuleType
from typing import Any
from zipfile import BadZipFile, ZipFile

from checker import check, core, deadline
from checker.exercise import Exercise
from checker.result import Result
from goldfish import GoldfishError, Usage
from goldfish.browser import fetch, without_commands

CELL_SECONDS = 20.0
_LONGEST_STEP = 0.1  # seconds. The rest of it was a wait: for a model, a pause or input()
_NO_CHARTS = "This site has no matplotlib, so it cannot draw charts."
_NOT_CHECKED = f"{_NO_CHARTS} Write your answer all the same: it is marked after you hand in."


def load_ipython_extension(shell: Any) -> None:
    import pyodide_js

    shell.Completer.use_jedi = False  # the site leaves it out
    sys.path.sort(key=lambda folder: folder == "")  # each look at the learner's files is slow
    vars(deadline)["memory_in_use"] = lambda: pyodide_js._module.HEAP8.length
    GoldfishError.__str__ = lambda self: without_commands(Exception.__str__(self))  # type: ignore[method-assign]
    sys.meta_path.append(_Fetcher(pyodide_js.lockfileBaseUrl, pyodide_js.lockfile.to_py()))
    _count_no_pause_as_work()
    _explain_what_cannot_run(shell)
    if not hasattr(pyodide_js.lockfile.packages, "matplotlib"):
        _put_charts_in_words(shell)
    watchdog = _Watchdog(shell.kernel)

    def judge(exercise: Exercise, answer: Any) -> Result:
        watchdog.watch(False)  # a check has limits of its own
        _Blank.was_used = False
        try:
            modules, result = len(sys.modules), core._judge(exercise, answer)
            if result.code == "endless-loop" and len(sys.modules) > modules:
                result = core._judge(exercise, answer)  # a first import can take seconds here
        finally:
            watchdog.watch(True)
        drew, _Blank.was_used = _Blank.was_used, False
        return Result(exercise.name, "later", notes=[_NOT_CHECKED]) if drew else result

    check.judge_with(judge)


class _Fetcher:
    """Gets one of the site's wheels when it is first imported, and not with the first lesson."""

    def __init__(self, base: str, lock: dict[str, Any]) -> None:
        entries = lock["packages"].values()
        self._urls = {
            name: base + e["file_name"] for e in entries for name in e.get("on_demand", ())
        }

    def find_spec(self, name: str, *_: Any) -> ModuleSpec | None:
        from pyodide.ffi import JsException

        if name not in self._urls:
            return None
        try:
            wheel = ZipFile(BytesIO(fetch("GET", self._urls[name]).response.to_bytes()))
        except (JsException, BadZipFile):
            raise GoldfishError(
                f"{name} could not be fetched. Check your connection, and reload the page."
            ) from None
        wheel.extractall(site.getsitepackages()[0])
        PathFinder.invalidate_caches()
        return PathFinder.find_spec(name)


class _Watchdog:
    """Stops a learner's endless loop outside a check, since the Stop button cannot."""

    _TOOL = 2

    def __init__(self, kernel: Any) -> None:
        self._kernel, self._monitoring = kernel, vars(sys)["monitoring"]
        self._request, self._spent, self._last = None, 0.0, 0.0
        self._monitoring.use_tool_id(self._TOOL, "goldfish watchdog")
        self._monitoring.register_callback(self._TOOL, self._monitoring.events.JUMP, self._step)
        self.watch(True)

    def watch(self, on: bool) -> None:
        self._monitoring.set_events(self._TOOL, self._monitoring.events.JUMP if on else 0)

    def _step(self, code: CodeType, *_: int) -> Any:
        if not deadline.is_learners(code):
            return self._monitoring.DISABLE
        now, request = time.monotonic(), self._kernel.get_parent()
        if request is not self._request:  # another cell, or another click on a widget
            self._request, self._spent = request, 0.0
        self._spent, self._last = self._spent + min(now - self._last, _LONGEST_STEP), now
        if self._spent > CELL_SECONDS:
            said = f"Stopped: a loop was still running after {CELL_SECONDS:g} seconds. Can it end?"
            stop: Any = KeyboardInterrupt(said)
            stop._render_traceback_ = lambda: [said]  # IPython's hook for an error's own display
            raise stop
        return None


def _count_no_pause_as_work() -> None:
    """Here `process_time` is only a clock, and a check would take a pause for an endless loop."""
    sleep, slept = time.sleep, 0.0

    def counted(seconds: float) -> None:
        nonlocal slept
        began = time.monotonic()
        sleep(seconds)
        slept += time.monotonic() - began

    vars(time).update(sleep=counted, process_time=lambda: time.monotonic() - slept)


def _explain_what_cannot_run(shell: Any) -> None:
    """In a printed line, because an error would also cancel the cells that wait to be run."""
    show_traceback = shell.showtraceback

    def show(*args: Any, **options: Any) -> None:
        if lack := _lack_behind(sys.exception()):
            print(f"{lack}, so the rest of this cell was skipped.")
        else:
            show_traceback(*args, **options)

    shell.showtraceback = show


def _lack_behind(error: BaseException | None) -> str:
    if isinstance(error, ModuleNotFoundError):
        if error.name == "llm":  # JupyterLite has no service worker to show the kernel its files
            return "This needs llm.py, an https address and a window that is not private"
        return f"This site has no package called {error.name}"
    if isinstance(error, RuntimeError) and str(error) == "can't start new thread":
        return "Python in a browser has no threads"
    if isinstance(error, OSError) and error.errno == errno.ENOTSUP and "processes" in str(error):
        return "Python in a browser cannot start a program"
    return ""


class _Blank(ModuleType):
    """Stands for matplotlib and all that it makes, so that a cell which draws runs to its end."""

    was_used = False
    note = ""

    def __getattr__(self, name: str) -> "_Blank":
        if name.startswith("_"):
            raise AttributeError(name)
        return self

    def __call__(self, *_: Any, **__: Any) -> "_Blank":
        _Blank.was_used = True
        return _Blank("matplotlib")

    __getitem__ = __setitem__ = __enter__ = __call__
    __lt__ = __le__ = __gt__ = __ge__ = __add__ = __sub__ = __mul__ = __truediv__ = __call__

    def __exit__(self, *_: object) -> None:
        pass

    def __iter__(self) -> Iterator["_Blank"]:
        return iter((self(), self()))  # fig, ax = plt.subplots()

    def __mro_entries__(self, _: object) -> tuple[type]:
        return (object,)

    def __instancecheck__(self, _: object) -> bool:
        return False

    def __repr__(self) -> str:
        return "<no chart>"

    def supxlabel(self, note: str, **_: Any) -> None:
        self.note = note  # that some of the numbers are estimates


class _BlankImporter:
    def find_spec(self, name: str, *_: Any) -> ModuleSpec | None:
        is_ours = name.partition(".")[0] == "matplotlib"
        return ModuleSpec(name, self, is_package=True) if is_ours else None  # type: ignore[arg-type]

    def create_module(self, spec: ModuleSpec) -> _Blank:
        return _Blank(spec.name)

    def exec_module(self, _: _Blank) -> None:
        pass


def _put_charts_in_words(shell: Any) -> None:
    sys.meta_path.append(_BlankImporter())
    from goldfish.views import charts, markup

    def words(figure: Any, alt: str, usages: Iterable[Usage] = ()) -> str:
        charts.mark_estimates(figure, usages)
        return f"In words: {alt} {figure.note}".strip()

    def say_so(_: object) -> None:
        if _Blank.was_used:
            print(_NO_CHARTS)

    vars(charts)["show_chart"] = lambda *args, **named: print(words(*args, **named))
    vars(charts)["live_image"] = lambda figure, alt: markup.muted(words(figure, alt))
    shell.events.register("pre_run_cell", lambda _: setattr(_Blank, "was_used", False))
    shell.events.register("post_run_cell", say_so)
