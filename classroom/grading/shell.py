"""IPython as a kernel sets it up, but with no sockets, and with nobody to see or to type."""

import builtins
import getpass
import io
import re
import sys
from contextlib import nullcontext
from functools import cache
from tempfile import TemporaryDirectory
from types import SimpleNamespace
from typing import Any, NoReturn

from ipykernel.zmqshell import KernelMagics
from IPython.core.autocall import ZMQExitAutocall
from IPython.core.displayhook import DisplayHook
from IPython.core.displaypub import DisplayPublisher
from IPython.core.error import StdinNotImplementedError
from IPython.core.inputtransformer2 import TransformerManager
from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

from classroom.grading.limits import MOST_OUTPUT

# Where a magic, a shell command or a request for help can be.
_MAY_BE_SPECIAL = re.compile(r"(^|=)\s*[%!?,;/\\]|\?\s*([#\\]|$)")


class TooMuchOutput(BaseException):
    """It is no Exception, so that a learner's code rarely catches it."""


class Sink(io.TextIOBase):
    """Counts a cell's output, and keeps none of it."""

    encoding = "utf-8"
    written = 0

    def writable(self) -> bool:
        return True

    def close(self) -> None:
        """Later cells still need it."""

    def write(self, text: str) -> int:
        self.written += len(text)
        if self.written > MOST_OUTPUT:
            self.written = 0  # IPython prints while it deals with the error
            raise TooMuchOutput
        return len(text)


class _Publisher(DisplayPublisher):
    def publish(self, data: Any, *_: Any, **__: Any) -> None:
        sys.stdout.write(str(data.get("text/plain", "")))


class _LastValue(DisplayHook):
    def write_output_prompt(self) -> None:
        pass


class QuickTransformers(TransformerManager):
    def do_token_transforms(self, lines: list[str]) -> Any:
        """Splitting a cell into tokens takes longer than running it, and most are plain Python."""
        if any(map(_MAY_BE_SPECIAL.search, lines)):
            return super().do_token_transforms(lines)  # type: ignore[no-untyped-call]
        return lines


class Shell(InteractiveShell):
    asked_to_exit = False

    def ask_exit(self) -> None:
        """As in a kernel, the cell runs on. Unlike there, so do the cells after it."""
        self.asked_to_exit = True

    def enable_gui(self, gui: object = None) -> None:
        """`%matplotlib` asks for an event loop, and there is no window to need one."""

    def init_virtualenv(self) -> None:
        """The course's environment is the only one."""

    def should_run_async(self, raw_cell: str, **options: Any) -> bool:
        """IPython would compile every cell once more to find out."""
        may = "await" in raw_cell or "async" in raw_cell
        return may and super().should_run_async(raw_cell, **options)

    def showtraceback(self, *_: Any, **__: Any) -> None:
        """Colouring a traceback takes longer than most notebooks."""

    def _format_exception_for_storage(self, *_: Any, **__: Any) -> dict[str, Any]:
        """IPython would colour it once more, for its history."""
        return {"ename": "", "evalue": "", "traceback": []}

    def _tee(self, channel: str) -> Any:
        """IPython would keep all that is printed, for `%notebook`."""
        return nullcontext()


@cache
def idle_shell() -> Shell:
    """The part of the start that no notebook has a say in, so that a fork server can do it."""
    config = Config()
    config.HistoryManager.enabled = False
    config.DisplayFormatter.active_types = ["text/plain"]  # so no figure is turned into pixels
    with TemporaryDirectory() as home:
        shell = Shell.instance(
            config=config,
            ipython_dir=home,
            display_pub_class=_Publisher,
            displayhook_class=_LastValue,
        )
    shell.restore_sys_module_state()  # type: ignore[no-untyped-call]
    vars(shell)["db"] = {}  # where magics would keep things, in that folder
    vars(shell)["kernel"] = SimpleNamespace(get_parent=dict)  # how code knows it is in a notebook
    shell.input_transformer_manager = QuickTransformers()  # type: ignore[no-untyped-call]
    shell.register_magics(KernelMagics)
    shell.exiter = ZMQExitAutocall(shell)
    shell.user_ns.update(exit=shell.exiter, quit=shell.exiter)
    return shell


def start_shell() -> tuple[Shell, Sink]:
    shell = idle_shell()
    shell.init_sys_modules()  # type: ignore[no-untyped-call]
    sys.stdout = sys.stderr = sink = Sink()
    builtins.input = getpass.getpass = _nobody_types
    # The notebook's folder comes after the standard library, as in a kernel.
    packages = (n for n, path in enumerate(sys.path) if path.endswith("-packages"))
    sys.path.insert(next(packages, 0), "")
    return shell, sink


def _nobody_types(*_: Any, **__: Any) -> NoReturn:
    raise StdinNotImplementedError("input() was called, and there is nobody to type")
