"""IPython as a kernel sets it up, but with no sockets, and with nobody to see or to type."""

import builtins
import getpass
import io
import sys
from collections.abc import Callable
from pathlib import Path
from types import SimpleNamespace
from typing import Any, NoReturn, TypeVar

from ipykernel.zmqshell import KernelMagics
from IPython.core.async_helpers import get_asyncio_loop
from IPython.core.autocall import ZMQExitAutocall
from IPython.core.error import StdinNotImplementedError
from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

from classroom.grading.limits import MOST_OUTPUT

Value = TypeVar("Value")


class TooMuchOutput(BaseException):
    """It is no Exception, so that a learner's code rarely catches it."""


class Sink(io.TextIOBase):
    """Counts a cell's output, and keeps none of it."""

    encoding = "utf-8"
    written = 0

    def writable(self) -> bool:
        return True

    def close(self) -> None:
        """Stay open, since later cells still need it."""

    def write(self, text: str) -> int:
        self.written += len(text)
        if self.written > MOST_OUTPUT:
            self.written = 0  # IPython prints while it deals with the error
            raise TooMuchOutput
        return len(text)


class Shell(InteractiveShell):
    asked_to_exit = False

    def ask_exit(self) -> None:
        """Note the request. As in a kernel, the cell runs on. Unlike there, so do later cells."""
        self.asked_to_exit = True

    def enable_gui(self, gui: object = None) -> None:
        """Do nothing: `%matplotlib` calls this, and there is no window."""

    def run_as_a_kernel_does(self, cell: str) -> BaseException | None:
        """Run a cell inside a running event loop, and return its error."""
        shell: Any = self  # IPython's methods have no annotations
        try:
            awaits = shell.should_run_async(cell, transformed_cell=shell.transform_cell(cell))
        except Exception:  # running the cell meets the same fault, and reports it
            awaits = False
        if awaits:  # IPython starts the loop itself
            result = shell.run_cell(cell, store_history=True)
        else:
            result = in_the_event_loop(lambda: shell.run_cell(cell, store_history=True))
        error: BaseException | None = result.error_before_exec or result.error_in_exec
        return error


def in_the_event_loop(work: Callable[[], Value]) -> Value:
    async def task() -> Value:
        return work()

    value: Value = get_asyncio_loop().run_until_complete(task())
    return value


def start_shell(home: Path) -> tuple[Shell, Sink]:
    """Start this process's shell. `home` is an empty folder for IPython's own files."""
    sys.stdout = sys.stderr = sink = Sink()
    config = Config()
    config.HistoryManager.enabled = False
    config.InteractiveShell.xmode = "Minimal"  # nobody sees a traceback
    shell = Shell.instance(config=config, ipython_dir=str(home))
    vars(shell)["kernel"] = SimpleNamespace(get_parent=dict)  # how code knows it is in a notebook
    shell.register_magics(KernelMagics)
    shell.exiter = ZMQExitAutocall(shell)
    shell.user_ns.update(exit=shell.exiter, quit=shell.exiter)
    builtins.input = getpass.getpass = _nobody_types
    # The notebook's folder comes after the standard library, as in a kernel.
    packages = (n for n, path in enumerate(sys.path) if path.endswith("-packages"))
    sys.path.insert(next(packages, 0), "")
    return shell, sink


def _nobody_types(*_: Any, **__: Any) -> NoReturn:
    raise StdinNotImplementedError("input() was called, and there is nobody to type")
