"""The rules of the course, applied to real histories in any provider's format."""

import os
from pathlib import Path

from goldfish.errors import UnreadableFile
from goldfish.linting.report import Report

__all__ = ["Report", "lint"]


def lint(history: object, format: str | None = None, *, sending: bool = False) -> Report:
    """Find the mistakes in a conversation. The report shows itself in a notebook.

    `history` is a list of dicts or of an SDK's message objects, a request body, the text of
    either, or a `Path`. `format` is "neutral", "openai", "anthropic", "gemini" or "ollama", and is
    detected if left out. With `sending`, the list must also be ready for a reply.
    """
    # Imported here so that `import goldfish` does not pay for the readers.
    from goldfish.linting.conversations import conversation_of, conversations_in
    from goldfish.linting.judge import judge
    from goldfish.linting.text import parse_values, read_file

    try:
        if isinstance(history, str) and "\n" not in history and os.path.isfile(history):
            history = Path(history)
        if isinstance(history, os.PathLike):
            history = read_file(Path(history))
        found = (
            conversations_in(parse_values(history))
            if isinstance(history, str)
            else [conversation_of(history)]
        )
        if len(found) > 1:
            raise UnreadableFile(
                f"It holds {len(found):,} conversations. Pass one, or use `goldfish lint`."
            )
    except UnreadableFile as error:
        raise UnreadableFile(f"The history cannot be read. {error}") from None
    return judge(found[0], format, sending)
