"""The IPython extension with which a site's kernel starts. It makes up for what a tab lacks."""

import errno
import site
import sys
from importlib.machinery import ModuleSpec, PathFinder
from io import BytesIO
from traceback import walk_tb
from typing import Any, NoReturn
from zipfile import BadZipFile, ZipFile

from checker import check, core, deadline
from checker.exercise import Exercise
from checker.result import Result
from classroom.site.limits import set_limits
from classroom.site.no_charts import NO_CHARTS, Blank, put_charts_in_words
from classroom.site.sitecustomize import LearnersFolderLast
from goldfish import GoldfishError
from goldfish.support.browser import fetch, without_commands

_NOT_CHECKED = f"{NO_CHARTS} Your answer is marked after you hand in."


def load_ipython_extension(shell: Any) -> None:
    import pyodide_js

    shell.Completer.use_jedi = False  # the site leaves it out
    LearnersFolderLast.find_spec()  # a site that was not compiled has not run that module yet
    vars(deadline)["memory_in_use"] = lambda: pyodide_js._module.HEAP8.length
    GoldfishError.__str__ = lambda self: without_commands(Exception.__str__(self))  # type: ignore[method-assign]
    sys.meta_path.append(_Fetcher(pyodide_js.lockfileBaseUrl, pyodide_js.lockfile.to_py()))
    _explain_what_cannot_run(shell)
    if not hasattr(pyodide_js.lockfile.packages, "matplotlib"):
        put_charts_in_words(shell)
    watchdog = set_limits(shell)

    def judge(exercise: Exercise, answer: Any) -> Result:
        Blank.start_afresh()
        with watchdog.resting():
            modules, result = len(sys.modules), core._judge(exercise, answer)
            if result.code == "endless-loop" and len(sys.modules) > modules:
                result = core._judge(exercise, answer)  # a first import can take seconds here
        needs_charts = Blank.was_used and result.status != "unattempted"
        Blank.start_afresh()
        return Result(exercise.name, "later", notes=[_NOT_CHECKED]) if needs_charts else result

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


def _explain_what_cannot_run(shell: Any) -> None:
    """In a printed line, because an error would also cancel the cells that wait to be run."""
    show_traceback = shell.showtraceback

    def show(*args: Any, **options: Any) -> None:
        if lack := _lack_behind(sys.exception()):
            print(f"{lack}, so the rest of this cell was skipped.")
        else:
            show_traceback(*args, **options)

    def refuse_command(*_: Any, **__: Any) -> NoReturn:
        raise OSError(errno.ENOTSUP, "A tab has no processes.")

    shell.showtraceback = show
    shell.system = shell.getoutput = refuse_command  # `!python`, and `x = !ls`
    for installer in ("conda", "mamba", "micromamba"):
        shell.register_magic_function(refuse_command, "line", installer)


def _lack_behind(error: BaseException | None) -> str:
    frames = walk_tb(error.__traceback__ if error else None)
    if any(frame.f_globals.get("__package__") == "piplite" for frame, _ in frames):  # `%pip`
        return "The lessons need nothing installed, and this site could not install that"
    if isinstance(error, ModuleNotFoundError):
        if error.name == "llm":  # JupyterLite has no service worker to show the kernel its files
            return "This needs llm.py, an https address and a window that is not private"
        return f"This site has no package called {error.name}"
    if isinstance(error, RuntimeError) and str(error) == "can't start new thread":
        return "Python in a browser has no threads"
    if isinstance(error, OSError) and error.errno == errno.ENOTSUP and "processes" in str(error):
        return "Python in a browser cannot start a program"
    return ""
