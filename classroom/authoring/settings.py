"""A course's settings, from the optional course.toml in its folder."""

import re
import tomllib
from pathlib import Path
from typing import NamedTuple

from goldfish.errors import UnreadableFile
from goldfish.files.reading import decode, read_bytes

SETTINGS_FILE = "course.toml"
FORMAT_VERSION = 1
_MOST_BYTES = 10_000
_SWITCHES = ("require_recordings", "label_by_number")


class Settings(NamedTuple):
    require_recordings: bool = False
    label_by_number: bool = False
    parts: tuple[tuple[str, str], ...] = ()  # the number of each part's first lesson, and its name

    def part_of(self, number: str) -> str:
        """Return the name of the part that this lesson is in, or "" if it is in none."""
        begun = [name for first, name in sorted(self.parts) if first <= number]
        return begun[-1] if begun else ""


def settings_of(folder: Path) -> Settings:
    path = folder / SETTINGS_FILE
    if not path.is_file():
        return Settings()
    try:
        stored = tomllib.loads(decode(read_bytes(path, _MOST_BYTES, "It is over 10 kB.")))
    except (UnreadableFile, tomllib.TOMLDecodeError, RecursionError) as error:
        raise UnreadableFile(f"{path} cannot be read. Fix it, or rename it. {error}") from None
    if stored.pop("version", FORMAT_VERSION) != FORMAT_VERSION:
        raise UnreadableFile(f"{path} is for a newer Goldfish. Upgrade the course.")
    parts = stored.pop("parts", {})
    if not isinstance(parts, dict) or not all(_is_part(*each) for each in parts.items()):
        raise UnreadableFile(
            f"{path} has parts that cannot be read. Under a line `[parts]`, give the two digits "
            'of each part\'s first lesson and its name, like this: 05 = "Tools".'
        )
    for name, value in stored.items():
        if name not in _SWITCHES or not isinstance(value, bool):
            raise UnreadableFile(
                f"{path} sets {name!r} to {value!r}. Write `NAME = true` or `NAME = false`, with "
                f"one of these names: {', '.join(_SWITCHES)}."
            )
    return Settings(**stored, parts=tuple(parts.items()))


def _is_part(first_lesson: str, name: object) -> bool:
    return bool(re.fullmatch("[0-9]{2}", first_lesson)) and isinstance(name, str)
