"""A course's settings, from the optional course.toml in its folder."""

import tomllib
from pathlib import Path
from typing import NamedTuple

from goldfish.errors import UnreadableFile
from goldfish.files.reading import decode, read_bytes

SETTINGS_FILE = "course.toml"
FORMAT_VERSION = 1
_MOST_BYTES = 10_000


class Settings(NamedTuple):
    require_recordings: bool = False
    label_by_number: bool = False


def settings_of(folder: Path) -> Settings:
    path = folder / SETTINGS_FILE
    if not path.is_file():
        return Settings()
    try:
        stored = tomllib.loads(decode(read_bytes(path, _MOST_BYTES, "It is over 10 kB.")))
    except (UnreadableFile, tomllib.TOMLDecodeError, RecursionError) as error:
        raise UnreadableFile(f"{path} cannot be read. Mend it, or rename it. {error}") from None
    if stored.pop("version", FORMAT_VERSION) != FORMAT_VERSION:
        raise UnreadableFile(f"{path} is for a newer Goldfish. Upgrade the course.")
    for name, value in stored.items():
        if name not in Settings._fields or not isinstance(value, bool):
            raise UnreadableFile(
                f"{path} sets {name!r} to {value!r}. Write `NAME = true` or `NAME = false`, with "
                f"one of these names: {', '.join(Settings._fields)}."
            )
    return Settings(**stored)
