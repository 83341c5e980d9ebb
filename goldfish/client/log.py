"""A record of what each call really sent and received."""

import threading
from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import overload

from goldfish.messages.reply import Reply
from goldfish.messages.shape import Messages
from goldfish.support.text import plural

MAX_CALLS = 500
MAX_CHARACTERS = 20_000_000
_MESSAGE_OVERHEAD = 200  # roughly what an empty dict costs, so that tiny messages count too


@dataclass(eq=False)
class Call:
    """`sent` and `reply` are copies, so later edits to the caller's list do not reach them.

    A call that was refused, failed or was interrupted has an `error` and no `reply`.
    """

    sent: Messages
    tools: list[str] = field(default_factory=list)
    reply: Reply | None = None
    error: str | None = None
    streamed: bool = False


class CallLog(Sequence[Call]):
    """The newest calls, oldest first. Past either limit, the oldest calls are forgotten."""

    def __init__(self, max_calls: int = MAX_CALLS, max_characters: int = MAX_CHARACTERS) -> None:
        self._max_calls = max_calls
        self._max_characters = max_characters
        self._entries: deque[tuple[Call, int]] = deque()
        self._characters = 0
        self._lock = threading.Lock()

    def add(self, call: Call, characters: int) -> None:
        with self._lock:
            self._entries.append((call, characters))
            self._characters += characters
            while len(self._entries) > self._max_calls or (
                self._characters > self._max_characters and len(self._entries) > 1
            ):
                self._characters -= self._entries.popleft()[1]

    def clear(self) -> None:
        with self._lock:
            self._entries.clear()
            self._characters = 0

    @overload
    def __getitem__(self, index: int) -> Call: ...
    @overload
    def __getitem__(self, index: slice) -> list[Call]: ...
    def __getitem__(self, index: int | slice) -> Call | list[Call]:
        return list(self)[index] if isinstance(index, slice) else self._entries[index][0]

    def __iter__(self) -> Iterator[Call]:
        with self._lock:
            return iter([call for call, _ in self._entries])

    def __len__(self) -> int:
        return len(self._entries)

    def __repr__(self) -> str:
        return f"<a log of {plural(len(self), 'call')}>"


def characters_in(value: object) -> int:
    """About how much memory a copy of `value` keeps alive."""
    if isinstance(value, dict):
        value = value.values()
    elif not isinstance(value, list):
        return len(value) if isinstance(value, str | bytes) else 0
    size = _MESSAGE_OVERHEAD
    for item in value:
        size += len(item) if type(item) is str else characters_in(item)
    return size


# Every call to a live or recorded model in this process: the checker judges lists against it.
ALL_CALLS = CallLog()
