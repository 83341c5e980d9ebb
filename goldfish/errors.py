"""Every error that the library raises on purpose. Each message names a cause and a next step."""

import linecache
from traceback import walk_tb

from goldfish.support.text import harmless, shorten


class GoldfishError(Exception):
    """The base of them all."""

    def __str__(self) -> str:
        # A message may quote a server, a file or a model, and it ends up in a terminal.
        return harmless(super().__str__())

    def _render_traceback_(self) -> list[str]:
        """What IPython shows, in place of some 40 lines from inside the library."""
        return [f"{type(self).__name__}: {self}", *_learners_line(self)]


def _learners_line(error: GoldfishError) -> list[str]:
    """The last line of a cell that the error passed through, if it passed through any."""
    for frame, number in reversed(list(walk_tb(error.__traceback__))):
        line = linecache.getline(frame.f_code.co_filename, number).strip()
        if line and frame.f_globals.get("__name__") == "__main__":
            name = frame.f_code.co_qualname.partition(".<")[0]
            is_top = name in ("<module>", "<listcomp>", "<dictcomp>", "<setcomp>")
            cell = "this cell" if is_top else f"the cell that defines {name}"
            return [f"It came from line {number} of {cell}: {shorten(line, 80)}"]
    return []


class InvalidMessages(GoldfishError):
    """The list breaks a rule, so it was not sent. `index` is the message at fault, if one is."""

    def __init__(
        self, message: str, index: int | None = None, code: str = "", messages: object = None
    ) -> None:
        super().__init__(message)
        self.index = index
        self.code = code
        self.messages = messages


class InvalidTool(GoldfishError):
    """Something in `tools` cannot be described to a model."""


class ContextOverflow(GoldfishError):
    """The list does not fit the model's context window."""


class BudgetTooSmall(GoldfishError):
    """The messages that must be kept are over the budget by themselves."""


class UnreadableFile(GoldfishError):
    """A file is missing, damaged, too large, or written by a newer release."""


class MissingRecording(GoldfishError):
    """A request has no recorded reply, and the stand-in may not answer it.

    That is so for `next_tokens`, and for any request while GOLDFISH_REQUIRE_RECORDINGS is set.
    """


class SetupError(GoldfishError):
    """Something must be installed, started or set first. `code` tells the cases apart."""

    def __init__(self, message: str, code: str = "setup") -> None:
        super().__init__(message)
        self.code = code


class ProviderError(GoldfishError):
    """The provider was asked, and no reply came. `status` is the HTTP status, if there was one."""

    def __init__(self, message: str, status: int | None = None) -> None:
        super().__init__(message)
        self.status = status


class AuthenticationFailed(ProviderError):
    """The provider did not accept the key."""


class RateLimited(ProviderError):
    """The provider asks for fewer requests."""


class ModelTimeout(ProviderError):
    """The model took longer than the timeout."""
