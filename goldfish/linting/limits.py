"""How much `lint` reads. Past any of these it refuses."""

from goldfish.errors import UnreadableFile

MAX_BYTES = 100_000_000
MAX_MESSAGES = 1_000_000
MAX_DEPTH = 100


def too_large() -> UnreadableFile:
    return UnreadableFile(
        f"It is over the limit of {MAX_BYTES // 1_000_000} MB. Split it, and lint each part."
    )


def too_many() -> UnreadableFile:
    return UnreadableFile(
        f"It is over the limit of {MAX_MESSAGES:,} messages. Split it, and lint each part."
    )


def too_deep() -> UnreadableFile:
    return UnreadableFile(
        f"It is nested over the limit of {MAX_DEPTH} levels, or holds itself. See that no list is "
        "put inside one of its own messages."
    )
