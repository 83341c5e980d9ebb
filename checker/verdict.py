"""How a judge says that an answer has not passed."""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from goldfish.support.text import shorten
from goldfish.views.markup import View


class Unattempted(BaseException):
    """The answer is still the starter."""


class MarkedLater(BaseException):
    """The answer cannot be judged here, though a grader can. Its argument says why."""


class Wrong(BaseException):
    """A diagnosis. It is no Exception, so a learner's `except Exception` cannot swallow it.

    `code` names the mistake. `did`, `expected` and `leads_to` are sentences, with code in
    backticks. Where a list shows the mistake, `messages[index]` is the message at fault.
    `made` is a wrong message that the learner's code built, so that its line can be found.
    `view` is shown with the failure, above any list.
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
        made: object = None,
        view: View | None = None,
    ) -> None:
        super().__init__(did)
        self.code = code
        self.did = did
        self.expected = expected
        self.leads_to = leads_to
        self.messages = messages
        self.index = index
        self.made = made
        self.view = view


class Failure(BaseException):
    """Whatever ended a check, with what is known of the circumstances.

    `error` is a `Wrong`, or the exception that the learner's code raised.
    """

    def __init__(
        self,
        error: BaseException,
        *,
        tried: str = "",
        only_the_value: bool = False,
        sent_otherwise: bool = False,
    ) -> None:
        super().__init__(error)
        self.error = error
        self.tried = tried  # describes the case
        self.only_the_value = only_the_value  # all was right but what the function returned
        self.sent_otherwise = sent_otherwise  # the model was sent something else than it should be


@contextmanager
def case(description: str) -> Iterator[None]:
    """Say what the check was trying, should anything go wrong inside the block."""
    try:
        yield
    except (Failure, Unattempted):
        raise
    except BaseException as error:
        raise Failure(error, tried=description) from None


def text_of(value: object, how: Callable[[object], str] = repr) -> str:
    """A learner's `__repr__` or `__str__` may itself be broken."""
    try:
        return how(value)
    except Exception:
        return f"<{type(value).__name__}>"


def first_sentence(text: str) -> str:
    """Of the library's words, the fact. What follows is advice to programs in general."""
    return re.split(r"(?<=\.) (?=[A-Z])", text)[0][:300]


def as_code(text: str, length: int = 100) -> str:
    line = shorten(text, length, keep_spaces=True).replace("`", "'").replace("\n", " ")
    return f"`{line}`"


def brief(value: object, length: int = 100) -> str:
    """A value as short code, for use in a diagnosis."""
    return as_code(text_of(value), length)
