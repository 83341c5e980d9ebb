"""Whether several lists in JSON are one program's calls, to be compared as its prints would be."""

import re
from typing import Any

from goldfish.linting.readers.shared import dig
from goldfish.rules.reader import Raw

TIME_KEY = re.compile(r"(?i)@?(ts|time|timestamp|turn)")
OWNER_KEY = re.compile(r"(?i)(user|session|conversation|thread|chat)_?(id)?")


def is_a_batch(values: list[Any]) -> bool:
    """Whether these are the requests of a vendor's batch, each of which stands alone."""
    first = values[0][0] if isinstance(values[0], list) and values[0] else values[0]
    return isinstance(first, dict) and ("custom_id" in first or first.keys() == {"key", "request"})


def is_an_example(messages: Any, record: Raw) -> bool:
    """Whether this is a finished conversation in a data set, where a call ends on a question."""
    is_logged = not record or "model" in record or any(TIME_KEY.fullmatch(str(k)) for k in record)
    last = messages[-1] if isinstance(messages, list) and messages else None
    return not is_logged and dig(last, "role") in ("assistant", "model")


def owner_of(record: Raw) -> tuple[str | int, ...]:
    """Whose conversation a record says that it is. Only one owner's lists are compared."""
    return tuple(
        value
        for key, value in record.items()
        if isinstance(value, str | int) and OWNER_KEY.fullmatch(str(key))
    )
