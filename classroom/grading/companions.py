"""The files that came with a notebook, and where each lies while the notebook runs."""

import hashlib
import posixpath
import re
from contextlib import suppress
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from classroom.grading.limits import (
    DEEPEST_FOLDER,
    LARGEST_COMPANION,
    MOST_COMPANION_BYTES,
    MOST_COMPANIONS,
)
from classroom.grading.submissions import HandedIn

_THE_COURSES = {"checker", "classroom", "goldfish", "llm"}
_QUOTED_FILE = re.compile(r"""["']([^"'\n]{1,200}\.\w{1,8})["']""")
_BETWEEN_PARTS = re.compile(r"""["']\)? *[/,] *["'](?=[^"'\n]{4})""")  # Path("data") / "a.txt"
_RUN_FILE = re.compile(r"%run +(?:-\w+ +)*([^\s\"']+)")
_NUMBER_OF_A_COPY = re.compile(r"(-\d{1,2}| ?\(\d{1,2}\))(?=\.\w+$)")  # from Canvas, or a browser


class Companion(NamedTuple):
    path: Path
    digest: str


def files_named_in(code: str) -> list[str]:
    """Return the paths that the code spells out, whole or a part at a time."""
    joined = _QUOTED_FILE.findall(_BETWEEN_PARTS.sub("/", code))
    return list(dict.fromkeys([*_QUOTED_FILE.findall(code), *_RUN_FILE.findall(code), *joined]))


def last_part(path: str) -> str:
    return re.split(r"[/\\]", path)[-1]


def companions_of(notebook: HandedIn, files: list[HandedIn], code: str) -> dict[str, Companion]:
    """Choose from a learner's `files`, within the limits. Each is keyed by its path in the copy.

    What came in the notebook's own folder or zip keeps its place. What was uploaded apart goes
    beside the notebook. An upload loses its folder and may be renumbered, so a file also goes
    wherever the code looks for one of its name.
    """
    here = notebook.place.parent
    others = [file for file in files if file != notebook]
    places = {here / file.place: file for file in others if file.root != notebook.root}
    places |= {file.place: file for file in others if file.root == notebook.root}
    for named in files_named_in(code):
        place = PurePosixPath(posixpath.normpath(here / named))
        namesakes = [file for file in others if _may_be_called(file, last_part(named), code)]
        is_settled = place in places and places[place].root is not None
        if namesakes and _is_inside(place) and not is_settled:
            places[place] = namesakes[-1]  # an LMS numbers its uploads, so this is the latest

    def need(place: PurePosixPath) -> tuple[bool, bool, int]:
        return place.stem not in code, not place.is_relative_to(here), len(place.parts)

    chosen: dict[str, Companion] = {}
    room = MOST_COMPANION_BYTES
    for place in sorted(places, key=need):
        if len(chosen) == MOST_COMPANIONS:
            break
        if _poses_as_the_course(place, here):
            continue
        with suppress(OSError):  # if the notebook needs it, its own error will say so
            path = places[place].path.resolve()
            if (size := path.stat().st_size) <= min(LARGEST_COMPANION, room):
                chosen[str(place)] = Companion(path, hashlib.sha256(path.read_bytes()).hexdigest())
                room -= size
    return chosen


def _may_be_called(file: HandedIn, name: str, code: str) -> bool:
    """Case is ignored, as it is on Windows and macOS."""
    own = file.place.name
    if own in code:  # so all of the name is the learner's own, as in part-1.txt
        return own == name
    own = _NUMBER_OF_A_COPY.sub("", own)
    owner = r"(.*[-_ ])?" if file.root is None else ""  # as in 20231001_names.txt
    return bool(re.fullmatch(owner + re.escape(name), own, re.IGNORECASE))


def _is_inside(place: PurePosixPath) -> bool:
    leaves = place.is_absolute() or ".." in re.split(r"[/\\]", str(place))
    is_odd = ":" in str(place) or str(place).startswith("\\")  # a drive, or a URL
    return not leaves and not is_odd and len(place.parts) <= 2 * DEEPEST_FOLDER


def _poses_as_the_course(place: PurePosixPath, here: PurePosixPath) -> bool:
    first = place.relative_to(here).parts[0] if here in place.parents else place.parts[0]
    return first.lower() == "goldfish.json" or first.lower().removesuffix(".py") in _THE_COURSES
