"""Every error that the library raises on purpose. Each message names a cause and a next step."""


class GoldfishError(Exception):
    """The base of them all."""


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
    """A request has no recorded reply, and GOLDFISH_REQUIRE_RECORDINGS is set."""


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
