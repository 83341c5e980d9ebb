"""How a judge says that an answer has not passed."""

from collections.abc import Iterator
from contextlib import contextmanager


class Unattempted(BaseException):
    """The answer is still the starter."""


class Wrong(BaseException):
    """A diagnosis. It is no Exception, so a learner's `except Exception` cannot swallow it.

    `code` names the mistake. `did`, `expected` and `leads_to` are sentences, with code in
    backticks. Where a list shows the mistake, `messages[index]` is the message at fault.
    """

    def __init__(
        self,
        code: str,
        did: str,
        expected: str,
        leads_to: str = "",
        *,
        messages: object = None,
        index: int | None = None,
    ) -> None:
        super().__init__(did)
        self.code = code
        self.did = did
        self.expected = expected
        self.leads_to = leads_to
        self.messages = messages
        self.index = index


@contextmanager
def case(description: str) -> Iterator[None]:
    """Say what the check was trying, should anything go wrong inside the block."""
    try:
        yield
    except BaseException as error:
        vars(error).setdefault("checked_case", description)
        raise


def case_of(error: BaseException) -> str:
    return str(vars(error).get("checked_case", ""))


def brief(value: object, length: int = 100) -> str:
    """A value as short code, for use in a diagnosis."""
    try:
        text = repr(value)
    except Exception:
        text = f"<{type(value).__name__}>"
    text = " ".join(text[: length * 2].replace("`", "'").splitlines())
    return f"`{text if len(text) <= length else text[: length - 1] + '…'}`"
