"""A class list, as an LMS, GitHub Classroom, Classroom 50 or a spreadsheet saves it."""

import re
from collections import Counter
from pathlib import Path
from typing import NamedTuple

from classroom.grading.names import letters, tidy
from classroom.grading.sheet import Row, Sheet, cells_of, read_table
from goldfish.errors import UnreadableFile

# Each kind of column, by its headings. In GitHub Classroom's export `identifier` is the
# instructor's word, and `name` is from a GitHub profile.
_HEADINGS = {
    "label": "identifier rosteridentifier",
    "name": "fullname name studentname learner student",
    "first": "firstname firstnames givenname givennames forename first",
    "last": "lastname surname familyname last",
    "username": "githubusername username login sisloginid loginid",
    "id": "id studentid userid idnumber studentnumber sid sisuserid orgdefinedid",
    "email": "email emailaddress",
    "role": "role",
}
_KNOWN = set(" ".join(_HEADINGS.values()).split())
_GROUP = ("group", "gruppe", "groupe", "grupo", "gruppo", "groep", "grupp", "grupa")
_STAFF = {"teacher", "instructor", "ta", "hta", "headta", "noneditingteacher", "observer"}
_TEST_STUDENT = ("studenttest", "teststudent")  # Canvas adds one for its student view
_PARTICIPANT = re.compile(r"(\D+?) ?(\d+)")  # Moodle's "Participant 7300", in any language


class Person(NamedTuple):
    names: tuple[str, ...]  # the first is the one shown
    username: str = ""
    ids: tuple[str, ...] = ()  # in an LMS's own export, the first is the one in its file names
    email: str = ""
    group: str = ""

    @property
    def logins(self) -> list[str]:
        """Every id, username and address by which a file or a person may name them."""
        handles = [self.username, self.email]
        before_the_at = [handle.partition("@")[0] for handle in handles]
        return [each.casefold() for each in (*handles, *before_the_at, *self.ids) if each]


class Roster(NamedTuple):
    system: str  # "Canvas" or "Moodle", if it is their own export
    people: dict[int, Person]  # by line
    sheet: Sheet
    rows: list[Row]  # from the header on


def read_roster(path: Path) -> Roster:
    try:
        sheet, rows = read_table(path, _KNOWN, _system)
        if not rows:
            raise UnreadableFile(
                "It has no column called name, first name, last name, identifier, username, id or "
                "email. Export it again, or add a first row that names the columns."
            )
        system = _system(rows)
        return Roster(system, _people(sheet, rows, system), sheet, rows)
    except UnreadableFile as error:
        raise UnreadableFile(f"Cannot read the roster {path}. {error}") from None


def _system(rows: list[Row]) -> str:
    header = [letters(cell) for cell in rows[0].cells] if rows else []
    is_like_canvas = "id" in header and {"student", "lastname"} & {*header}
    if is_like_canvas and (
        "sisloginid" in header or header[2:3] == ["section"] or points_possible(rows)
    ):
        return "Canvas"
    column = header.index("identifier") if "identifier" in header else 0
    found = [_PARTICIPANT.fullmatch(row.cell(column)) for row in rows[1:] if row.cell(column)]
    words = {each[1] for each in found if each}
    is_translated = len(words) == 1 and all(found) and len(header) > 6 and maximum_grade(rows)
    return "Moodle" if ("Participant" in words and "identifier" in header) or is_translated else ""


def points_possible(rows: list[Row]) -> Row | None:
    return next((row for row in rows if "Points Possible" in map(str.strip, row.cells)), None)


def maximum_grade(rows: list[Row]) -> int | None:
    """Moodle's column. In another language, it is the last that has one decimal all the way."""
    header = [letters(cell) for cell in rows[0].cells]
    if "maximumgrade" in header:
        return header.index("maximumgrade")
    for column in range(len(header) - 1, 2, -1):
        values = {row.cell(column) for row in rows[1:] if row.cell(0)}
        if len(values) == 1 and re.fullmatch(r"\d+[.,]\d+", values.pop()):
            return column
    return None


def _people(sheet: Sheet, rows: list[Row], system: str) -> dict[int, Person]:
    header, people = [letters(cell) for cell in rows[0].cells], {}
    if system == "Moodle" and "identifier" not in header:
        header[:2] = "identifier", "fullname"
    for row in rows:
        cells = cells_of(sheet, row, header, _KNOWN)
        if list(map(letters, row.cells)) != list(map(letters, rows[0].cells)):
            # Of two columns with one heading, the first counts.
            person = _person(dict([*zip(header, map(tidy, cells), strict=False)][::-1]), system)
            if person:
                people[row.line] = person
    everyone = set(people.values())
    for kind, uses in {
        "username": Counter(person.username for person in everyone),
        "id": Counter(person.ids[0] for person in everyone if system and person.ids),
    }.items():
        if twice := next((word for word in uses if word and uses[word] > 1), None):
            raise UnreadableFile(f"It gives {uses[twice]} people the {kind} {twice}. Keep one.")
    if not people:
        raise UnreadableFile("It has a header, but lists nobody.")
    return people


def _person(cells: dict[str, str], system: str) -> Person | None:
    """None for a row that is no learner's."""
    every = {
        kind: [cells[h] for h in headings.split() if letters(cells.get(h, ""))]
        for kind, headings in _HEADINGS.items()
    }
    label, name, first, last, username, _, email, role = ([*each, ""][0] for each in every.values())
    if first and last:
        every["name"].append(f"{first} {last}")
    elif (
        f" {first}{last} " not in f" {name.replace(',', ' ')} " and first + last
    ):  # Name,Surname or Name,First name
        every["name"] = [f"{first} {name} {last}".strip()]
    names, ids = [*every["label"], *every["name"]], every["id"]
    if system == "Moodle" and (found := _PARTICIPANT.fullmatch(label)):
        names, ids = [*every["name"], label], [found[2], *ids]
    if system == "Canvas" and not cells.get("id"):
        ids = ["", *ids]
    whole = letters(name + last + first or label)
    if whole in ("pointspossible", "total") or (whole in _TEST_STUDENT and "id" in cells):
        return None
    ids = [each.removesuffix(".0") for each in ids]  # as a spreadsheet may write a whole number
    username = username.lstrip("@#")
    names = names or [word for word in (username, email, *ids) if word][:1]
    if not names or letters(role) in _STAFF:
        return None
    group = next((cells[heading] for heading in _GROUP if heading in cells), "")
    return Person(tuple(names), username.casefold(), tuple(ids), email.casefold(), group)
