"""Whose a file or a folder is, from the name that a learner or their LMS gave it."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from checker.course import Lesson
from goldfish.support.text import printable

_LATE = r"(?P<late>(?i:late)_)?"
_SYSTEMS = (
    ("Moodle", r"(?P<name>.+?)_((?P<id>\d+)_)?assignsubmission_.*"),  # "Default group" has no id
    ("Blackboard", r"(?P<id>(?P<name>.+?_.+?))_attempt_\d{4}(-\d\d){5}.*"),  # TITLE_USERNAME
    ("Brightspace", r"(?P<id>\d+)-\d+ - (?P<name>.+?) ?- .*\d{4}.*"),
    ("Canvas", rf"{_LATE}(?P<name>anon_((?i:late)_)?(?P<id>[^\W_]+))_(\d{{3,}}_.+|\w+\.html)"),
    (
        "Canvas",
        rf"(?P<name>[^_]+(_[^\W\d_]+)*?)_{_LATE}(?P<id>[1-9]\d*)_"
        r"((?P<file>\d{3,})_.+|(text|link)\.html)",
    ),
)
_SUFFIX = re.compile(r"\.ipynb(?= ?\(\d+\)$)|(\.ipynb|\.tar)?\.[a-z7]\w{0,4}$", re.IGNORECASE)
_COPY = re.compile(r"( ?\(\d{1,3}\)|-Copy\d+|( -)? copy( \d+)?|\.new(-\d+)?|[-_ ]late)*$", re.I)
_TASK = r"(lesson|lab|week|hw|homework|assignment|exercise|part|unit)[-_ ]?\d{1,2}"
_NOBODY = re.compile(
    r"(copy|of|my|own|mine|work|final|draft|old|new|first|second|try|attempt|version|untitled|late"
    r"|backup|notebook|solution|solved|answer|submission|download|template|starter|goldfish|class"
    r"|course|lesson|lab|week|hw|homework|assignment|exercise|project|src|code|v(?=\d\d?(?!\d))|students"
    r"|section\W?\w?\b|(?<=[a-z]{4})s\b|[\W\d_])*",
    re.IGNORECASE,
)
_A_STUDENT_NUMBER = re.compile(r"\d{5,}")
_NOT_WORK = {"__MACOSX", "__pycache__", "node_modules", "site-packages"}
# What each LMS puts before the name that a file was uploaded under.
_BEFORE_AN_UPLOAD = {
    "Moodle": r".*?_assignsubmission_[a-z]+_",
    "Blackboard": r".*?_attempt_\d{4}(-\d\d){5}_",
    "Brightspace": r"\d+-\d+ - .*?\d{4}.*? - ",
    "Canvas": r"((?i:late)_)?(anon_((?i:late)_)?[^\W_]+|.*?_\d+)_\d{3,}_",
}


class Owner(NamedTuple):
    name: str  # empty if it is called only after its lesson
    id: str = ""
    system: str = ""  # the LMS that gave the id
    is_late: bool = False
    longer: tuple[str, ...] = ()  # what a Blackboard username may be instead, the longest first
    email: str = ""


def owner_by_system(name: str) -> Owner | None:
    for system, pattern in _SYSTEMS:
        if found := re.fullmatch(pattern, name):
            shown, late = re.subn(r"(?i)(?<=^anon_)late_", "", tidy(found["name"]))
            return Owner(
                shown, found["id"] or "0", system, bool(late or found.groupdict().get("late"))
            )
    return None


def owners_by_system(names: list[str]) -> dict[str, Owner]:
    """For those of `names` that an LMS made. Some can only be read beside the others."""
    owners = {name: owner for name in names if (owner := owner_by_system(name))}
    heads = {owner.name for owner in owners.values() if owner.system == "Blackboard"}
    titles = Counter(head[:cut] for head in heads for cut in _title_ends(head))
    users: dict[str, dict[str, set[str]]] = defaultdict(lambda: defaultdict(set))
    for name, owner in owners.items():
        if owner.system == "Blackboard":
            owners[name] = _without_title(owner.name, titles)
        elif found := re.fullmatch(_SYSTEMS[-1][1], name):
            users[owner.id][owner.name].add(found["file"])
    dates = {number for number, files in users.items() if _is_no_id(number, [*files.values()])}
    return {name: owner for name, owner in owners.items() if owner.id not in dates}


def _is_no_id(number: str, files_by_name: list[set[str]]) -> bool:
    """ada_2026_1005_work and bo_2026_1005_work only look like Canvas's. A name can change, once."""
    if len(files_by_name) == 2:
        return bool(set.intersection(*files_by_name) or re.fullmatch(r"20\d\d", number))
    return len(files_by_name) > 2


def _title_ends(head: str) -> list[int]:
    return [found.end() for found in re.finditer(r"_(?!\d\d?_|$)", head)] or [0]


def _without_title(head: str, titles: Counter[str]) -> Owner:
    """Both parts may hold underscores. The title is what most of the files start with."""
    ends = _title_ends(head)
    end = max(ends, key=lambda n: (titles[head[:n]], n if titles[head[:n]] > 1 else -n))
    longer = tuple(head[n:] for n in ends if n < end)
    return Owner(head[end:], head[end:], "Blackboard", longer=longer)


def as_uploaded(file_name: str) -> str:
    """Return a file's name without what the LMS has put before it."""
    owner = owner_by_system(file_name)
    if owner and (before := re.match(_BEFORE_AN_UPLOAD[owner.system], file_name)):
        return file_name[before.end() :].lstrip(". ") or file_name
    return file_name


def is_clutter(name: str) -> bool:
    return name.startswith((".", "~$")) or name in _NOT_WORK


def stem_of(file_name: str) -> str:
    return tidy(_SUFFIX.sub("", file_name))


def without_copy_marks(stem: str) -> str:
    return _COPY.sub("", stem, count=1)


def owner_in(stem: str, lessons: Iterable[Lesson]) -> Owner:
    """From a name that the learner chose, such as bob_lesson1."""
    stems = [re.escape(lesson.stem) for lesson in lessons]
    tasks = "|".join([*stems, rf"(?<![a-z]){_TASK}(?!\d)"])
    bare = without_copy_marks(stem)
    name = tidy(
        re.sub(rf"[-_. ]*(copy of )?({tasks})(-\d$)?[-_. ]*", " ", bare, flags=re.IGNORECASE)
    )
    is_a_number = (name == stem and name.isdigit()) or _A_STUDENT_NUMBER.fullmatch(name)
    is_nobody = _NOBODY.fullmatch(name) and not is_a_number
    return Owner("" if is_nobody else name, is_late="late" in stem[len(bare) :].lower())


def tidy(name: str) -> str:
    """One line with no control codes. macOS stores an accent apart from its letter."""
    composed = unicodedata.normalize("NFC", printable(name))
    return " ".join(re.sub(r"[\x00-\x1f\x7f]", " ", composed).split())


def without_leading_zeros(word: str) -> str:
    """A spreadsheet drops them from an id."""
    return word.lstrip("0") or word if word.isdigit() else word


def words_of(name: str) -> list[str]:
    return [word for word in map(letters, re.split(r"[\s,_-]+", name)) if word]


def spellings(names: Iterable[str]) -> list[str]:
    """With the surname first or last: Canvas writes Ada Lovelace as lovelaceada."""
    split = ([letters(word) for word in re.split(r"[\s,]+", name)] for name in names)
    return ["".join(words[n:] + words[:n]) for words in split for n in range(len(words))]


def letters(text: str) -> str:
    """Without accents. In other scripts a mark may be a vowel, so it stays."""
    bare = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", text.casefold()))
    return "".join(c for c in bare if unicodedata.category(c)[0] in "LMN")
