"""OUT/adjustments.csv: what an instructor has decided, which every run applies again."""

import re
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

from classroom.grading.names import letters, spellings, tidy, without_leading_zeros
from classroom.grading.sheet import Row, cells_of, read_table
from classroom.grading.submissions import Submission
from classroom.grading.syllabus import Syllabus, figure
from goldfish.errors import UnreadableFile

ADJUSTMENTS = "adjustments.csv"
COLUMNS = ("learner", "exercise", "set", "add", "comment")
TOTAL = ""  # in place of an exercise
_NUMBER = re.compile(r"[+-]?(\d{1,4}([.,]\d{1,2}0*)?|[.,]\d{1,2})")


class Adjustment(NamedTuple):
    line: int
    exercise: str
    set: float | None = None
    add: float = 0
    comment: str = ""
    partner: int | None = None  # the place in the class of the learner whose mark is set

    @property
    def decides(self) -> bool:
        return self.set is not None or self.partner is not None


def start_adjustments(out: Path) -> None:
    if not (out / ADJUSTMENTS).exists():
        with (out / ADJUSTMENTS).open("xb") as file:  # with the mark, Excel saves it as UTF-8 too
            file.write(f"{','.join(COLUMNS)}\r\n".encode("utf-8-sig"))


def read_adjustments(
    out: Path, submissions: list[Submission], syllabus: Syllabus
) -> dict[int, list[Adjustment]]:
    """Return each learner's rows, by the learner's place in `submissions`."""
    path, found = out / ADJUSTMENTS, defaultdict(list)
    if not path.exists():
        return {}
    try:
        learners = _Learners(submissions)
        for row, cells in _rows(path):
            try:
                place = learners.place_of(cells["learner"])
                found[place].append(_adjustment(row.line, cells, learners, syllabus))
            except UnreadableFile as error:
                raise UnreadableFile(f"Line {row.line} {error}") from None
        _require_agreement(found)
    except UnreadableFile as error:
        raise UnreadableFile(f"Cannot use {path}, so no marks were written. {error}") from None
    return dict(found)


def _rows(path: Path) -> list[tuple[Row, dict[str, str]]]:
    needs = f"Its first row must name the columns {', '.join(COLUMNS)}."
    sheet, rows = read_table(path, set(COLUMNS))
    if not rows:
        if any(cell.strip() for row in sheet.rows() for cell in row.cells):
            raise UnreadableFile(needs)
        return []
    header = [letters(cell) for cell in rows[0].cells]
    if not set(header).issuperset(COLUMNS) or any(header.count(name) > 1 for name in COLUMNS):
        raise UnreadableFile(f"{needs} Each comes once.")  # a misspelt one would be ignored
    filled = []
    for row in rows[1:]:
        values = dict(zip(header, cells_of(sheet, row, header, {*COLUMNS[:-1]}), strict=False))
        cells = {name: values.get(name, "").strip() for name in COLUMNS}
        if any(cells.values()) and [letters(cell) for cell in row.cells] != header:
            filled.append((row, cells))
    return filled


def _adjustment(
    line: int, cells: dict[str, str], learners: "_Learners", syllabus: Syllabus
) -> Adjustment:
    counted = {name.casefold(): name for name in syllabus.points} | {TOTAL: TOTAL}
    exercise = counted.get(cells["exercise"].casefold())
    if exercise is None:
        raise UnreadableFile(
            f"names the exercise {cells['exercise']!r}. Those counted are "
            f"{', '.join(syllabus.points)}. For the total, leave the cell empty."
        )
    add = _number(cells["add"] or "0")
    if add is None:
        raise UnreadableFile(
            f"adds {cells['add']!r}. Write points, with at most two decimals: 0.5, or -2."
        )
    adjustment = Adjustment(line, exercise, _number(cells["set"]), add, cells["comment"])
    most = syllabus.points.get(exercise, round(syllabus.total, 2))
    if adjustment.set is not None and not 0 <= adjustment.set <= most:
        raise UnreadableFile(
            f"sets {exercise or 'the total'} to {cells['set']}, but it is out of {figure(most)}. "
            "Use the points of grades.csv, not the gradebook's. For extra credit, use add."
        )
    if cells["set"] and adjustment.set is None:
        if not learners.called(cells["set"]):
            raise UnreadableFile(
                f"sets the mark to {cells['set']!r}. Write points, with at most two decimals, or "
                "the learner whose mark this one shares."
            )
        return adjustment._replace(partner=learners.place_of(cells["set"]))
    return adjustment


def _number(text: str) -> float | None:
    """A spreadsheet may write a decimal comma, a long minus, or a quote before a sign."""
    plain = re.sub("[−–]", "-", text).lstrip("'").replace(" ", "")
    return float(plain.replace(",", ".")) if _NUMBER.fullmatch(plain) else None


def _require_agreement(found: dict[int, list[Adjustment]]) -> None:
    for adjustments in found.values():
        first: dict[str, Adjustment] = {}
        for each in (each for each in adjustments if each.decides):
            other = first.setdefault(each.exercise, each)
            if (other.set, other.partner) != (each.set, each.partner):
                raise UnreadableFile(
                    f"Lines {other.line} and {each.line} set the same mark differently. Keep one."
                )
            partners_rows = [] if each.partner is None else found.get(each.partner, [])
            if any(row.partner is not None for row in partners_rows):
                raise UnreadableFile(
                    f"Line {each.line} shares a mark that is itself shared. Name the learner who "
                    "handed the work in."
                )


class _Learners:
    """Finds a learner as grades.csv names them, or else by an id, a login or a name."""

    def __init__(self, submissions: list[Submission]) -> None:
        self._shown = [submission.learner for submission in submissions]
        self._places: dict[tuple[str, str], set[int]] = defaultdict(set)
        for place, submission in enumerate(submissions):
            person, owner = submission.person, submission.owner
            handles = person.logins if person else [owner.id]
            names = person.names if person else [owner.name]
            keys = [("shown", submission.learner.casefold())]
            keys += [("handle", without_leading_zeros(each.casefold())) for each in handles]
            keys += [("name", each) for each in spellings([submission.learner, *names])]
            for key in keys:
                self._places[key].add(place)

    def called(self, text: str) -> set[int]:
        word = tidy(text).lstrip("'").casefold()
        keys = [("shown", word), ("handle", without_leading_zeros(word)), ("name", letters(word))]
        return next((self._places[key] for key in keys if key[1] and key in self._places), set())

    def place_of(self, text: str) -> int:
        places = self.called(text)
        if len(places) == 1:
            return min(places)
        if not text:
            raise UnreadableFile("names no learner. Each row needs one.")
        if not places:
            raise UnreadableFile(
                f"names {text!r}, who matches nobody. Write the learner as grades.csv does, or "
                "their id, and give the same --roster as before."
            )
        both = " or ".join(repr(self._shown[place]) for place in sorted(places))
        raise UnreadableFile(f"names {text!r}, who may be {both}. Write one of those, or an id.")
