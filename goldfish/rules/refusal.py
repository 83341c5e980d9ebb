"""Turning a fault in a list into an error that names the message which caused it."""

from collections.abc import Iterator
from contextlib import contextmanager

from goldfish.errors import InvalidMessages
from goldfish.rules import find_problems


def refuse_errors(messages: object, *, sending: bool, lead: str) -> None:
    """Raise on the first error in the list. Warnings pass."""
    for finding in find_problems(messages, sending=sending):
        if finding.severity == "error":
            place = "" if finding.index is None else f" The cause is messages[{finding.index}]."
            raise InvalidMessages(
                f"{lead}{place} {finding.message}", finding.index, finding.code, messages
            ) from None


@contextmanager
def explained_by_rules(messages: object) -> Iterator[None]:
    """Where an unchecked list trips up a translation, let the rules say what is wrong with it."""
    try:
        yield
    except (AttributeError, LookupError, TypeError):
        refuse_errors(messages, sending=False, lead="The list cannot be translated.")
        raise
