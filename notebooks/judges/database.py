"""Lesson 14's database, made afresh in a temporary folder for each case of a check."""

import json
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from itertools import zip_longest
from pathlib import Path
from tempfile import TemporaryDirectory

from checker.verdict import Wrong, brief
from goldfish.messages.shape import Messages

Chats = dict[str, Messages]

_TABLE = "CREATE TABLE messages (id INTEGER PRIMARY KEY, conversation TEXT, message TEXT)"
_INSERT = "INSERT INTO messages (conversation, message) VALUES (?, ?)"
_SETTINGS = """
    PRAGMA synchronous = OFF;
    PRAGMA journal_mode = MEMORY;
    PRAGMA secure_delete = OFF; -- as in the lesson: builds of SQLite differ in the default
    PRAGMA reverse_unordered_selects = ON;
"""


class Database:
    """`connection` is for the learner's function. The check looks through others of its own."""

    def __init__(self, path: Path, chats: Chats) -> None:
        self._path = path
        self.connection = self._open()
        with self.connection:
            self.connection.execute("BEGIN")
            self.connection.execute(_TABLE)
            for messages in zip_longest(*chats.values()):  # users' rows lie among each other's
                rows = [(who, json.dumps(m)) for who, m in zip(chats, messages, strict=True) if m]
                self.connection.executemany(_INSERT, rows)

    def _open(self) -> sqlite3.Connection:
        connection = sqlite3.connect(self._path, timeout=0)
        connection.executescript(_SETTINGS)
        return connection

    def committed(self) -> Chats:
        """What the next request would find."""
        try:
            is_unfinished = self.connection.in_transaction
        except sqlite3.ProgrammingError:
            did = "Your function closed the `db` that it was given."
            raise Wrong("database-closed", did, "Leave it open: the caller needs it.") from None
        if is_unfinished:
            raise Wrong(
                "not-committed",
                "Your function ended with a transaction still open.",
                "Write inside a `with db:` block. It commits the writes when it ends, and undoes "
                "them after an error.",
                "Until the transaction ends, other requests cannot write or see what you wrote.",
            )
        chats: Chats = {}
        with closing(self._open()) as other:
            if not other.execute("PRAGMA table_info(messages)").fetchall():
                did = "The whole `messages` table is gone."
                raise Wrong("others-deleted", did, "Every other conversation as it was.")
            rows = other.execute("SELECT conversation, message FROM messages ORDER BY id")
            for who, text in rows.fetchall():
                chats.setdefault(who, []).append(_message(text))
        return chats

    def write_from_elsewhere(self, who: str, messages: Messages) -> None:
        try:
            with closing(self._open()) as other, other:
                other.executemany(_INSERT, [(who, json.dumps(m)) for m in messages])
        except sqlite3.OperationalError:
            raise Wrong(
                "database-locked",
                "The other request could not write: your function had the database locked while "
                "it waited for the model.",
                "Send first. Begin to write only when the reply has come.",
                "One slow reply would hold up every user's turn.",
            ) from None

    def refuse_replies(self) -> None:
        self.connection.execute(
            "CREATE TRIGGER full_disk BEFORE INSERT ON messages "
            "WHEN NEW.message LIKE '%assistant%' BEGIN SELECT RAISE(ABORT, 'the disk is full'); END"
        )

    def file_holds(self, text: str) -> bool:
        """Any journal beside the file counts too."""
        return any(text.encode() in file.read_bytes() for file in self._path.parent.iterdir())


@contextmanager
def database(chats: Chats) -> Iterator[Database]:
    with TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        store = Database(Path(folder, "check.db"), chats)
        with closing(store.connection):
            yield store


def _message(text: str) -> dict[str, object]:
    try:
        message = json.loads(text)
    except (TypeError, ValueError):
        message = None
    if not isinstance(message, dict):
        did = f"A row's `message` is {brief(text)}, which is not one message as JSON."
        needed = "In each row, one dict with a `role` and a `content`. `add` turns it into JSON."
        raise Wrong("not-a-message", did, needed)
    return message
