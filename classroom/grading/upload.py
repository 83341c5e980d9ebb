"""Canvas's gradebook export or Moodle's grading worksheet, with the marks filled in."""

import re
from decimal import ROUND_HALF_UP, Decimal
from typing import NamedTuple

from classroom.grading.marks import Marks
from classroom.grading.names import letters
from classroom.grading.roster import Person, Roster, maximum_grade, points_possible
from classroom.grading.sheet import Row
from classroom.grading.syllabus import Syllabus, figure, numbers
from goldfish import GoldfishError

# Marks by the gradebook's column, and then by the learner.
Uploaded = dict[str, dict[str, list[str]]]


class Gradebook(NamedTuple):
    """What the instructor has said about the class list and the upload."""

    roster: Roster | None = None
    column: str | None = None
    replace: bool = False  # marks that this folder did not write, too


class Upload:
    def __init__(
        self, roster: Roster, syllabus: Syllabus, gradebook: Gradebook, earlier: Uploaded
    ) -> None:
        self._roster, self._total = roster, Decimal(figure(syllabus.total))
        self._may_replace, self._earlier = gradebook.replace, earlier
        self._header = [letters(cell) for cell in roster.rows[0].cells]
        self._rows: dict[Person | None, list[Row]] = {}
        self._values: dict[int, str] = {}
        self._written: dict[str, str] = {}  # by the learner's id
        self.filled = 0
        self.kept: list[str] = []  # learners whose mark in the export came from elsewhere
        self.replaced: list[str] = []  # the same, with --replace
        for row in roster.rows:
            if row.line in roster.people:
                self._rows.setdefault(roster.people[row.line], []).append(row)
        if roster.system == "Moodle":
            self._find_grade()
        else:
            self._find_assignment(gradebook.column or _title_for(syllabus))
        if not re.fullmatch(r"\d+([.,]\d+)?", self.out_of) or not _number(self.out_of):
            raise GoldfishError(
                f"The roster's column {self.title!r} is out of {self.out_of!r}, so no mark can be "
                f"scaled to it. Give it points in {roster.system}, and export it again."
            )

    def _find_grade(self) -> None:
        most = maximum_grade(self._roster.rows) or 0
        self._column = self._header.index("grade") if "grade" in self._header else most - 1
        self.title, self.is_new = self._roster.rows[0].cell(self._column), False
        self.out_of = next(iter(self._rows.values()))[0].cell(most)

    def _find_assignment(self, title: str) -> None:
        header, possible = self._roster.rows[0], points_possible(self._roster.rows)
        columns = [
            n
            for n in range(len(header.cells))
            if re.fullmatch(rf"{re.escape(title)}( \(\d+\))?", header.cell(n), re.IGNORECASE)
        ]
        if len(columns) > 1:
            titles = " or ".join(repr(header.cell(n)) for n in columns)
            raise GoldfishError(f"Several columns are called {title!r}. Give --column {titles}.")
        self._column, self.is_new = (*columns, len(header.cells))[0], not columns
        if columns:
            self.title = header.cell(self._column)
            self.out_of = possible.cell(self._column) if possible else ""
            return
        has_commas = possible and any(re.fullmatch(r"\d+,\d\d", cell) for cell in possible.cells)
        self.title, self.out_of = title, f"{self._total:.2f}".replace(".", ".,"[bool(has_commas)])
        self._values = {row.line: "" for row in self._roster.rows if row.cells}
        self._values[header.line] = title
        if possible:
            self._values[possible.line] = self.out_of

    def enter(self, marks: Marks) -> None:
        """Where nothing could be graded there is no mark, and the cell stays as it came."""
        for row in self._rows.get(marks.submission.person, []):
            cells = dict(zip(self._header, row.cells, strict=False))
            was = "" if self.is_new else row.cell(self._column)
            if self._roster.system == "Moodle" and re.search(r"\blate\b", cells.get("status", "")):
                marks.review.insert(0, "late")
            if marks.undecided:
                marks.review.insert(0, "not uploaded")
            elif not marks.has_a_mark:
                continue
            elif was.upper() in ("EX", "N/A") or cells.get("gradecanbechanged") == "No":
                marks.review.append(f"not uploaded: the gradebook has {was or 'it locked'}")
            else:
                self._fill(row, was, marks)

    def _fill(self, row: Row, was: str, marks: Marks) -> None:
        scaled = Decimal(figure(marks.score)) * _number(self.out_of) / self._total
        mark, old = _to_two_places(f"{scaled:f}"), _to_two_places(was)
        person = self._roster.people[row.line]
        who = next(filter(None, person.ids), person.names[0])
        is_blank = was in ("", "-")
        is_ours = old in self._earlier.get(self._key, {}).get(who, [])
        if old == mark:  # it stays the instructor's, if it was theirs and there is no --replace
            self.filled += 1
            if self._may_replace:
                self._written[who] = mark
            return
        if not is_blank and not is_ours:
            if not self._may_replace:
                self.kept.append(marks.submission.learner)
                marks.notes.append(f"the gradebook's {was} is kept, in place of {mark}")
                return
            self.replaced.append(marks.submission.learner)
            marks.notes.append(f"the upload replaces {was} with {mark}")
        self._values[row.line] = mark.replace(".", ",") if "," in self.out_of else mark
        self._written[who] = mark
        self.filled += 1

    @property
    def _key(self) -> str:
        """The column's title, without the number that Canvas adds once it has the assignment."""
        return re.sub(r" \(\d+\)$", "", self.title).casefold()

    def add_to(self, uploaded: Uploaded) -> None:
        """Note this upload's marks. The older ones stay, since any may be the one that was sent."""
        for who, mark in self._written.items():
            marks = uploaded.setdefault(self._key, {}).setdefault(who, [])
            if mark not in marks:
                marks.append(mark)

    def contents(self) -> bytes:
        return self._roster.sheet.edited(self._column, self._values, insert=self.is_new)


def upload_for(gradebook: Gradebook, syllabus: Syllabus, earlier: Uploaded) -> Upload | None:
    roster = gradebook.roster
    if gradebook.column and not (roster and roster.system == "Canvas"):
        raise GoldfishError("--column needs Canvas's gradebook export as --roster.")
    if not roster or not roster.system:
        return None
    is_in_words = roster.system == "Moodle" and maximum_grade(roster.rows) is None
    return None if is_in_words else Upload(roster, syllabus, gradebook, earlier)


def _to_two_places(mark: str) -> str:
    """Write a mark so that 5, 5.0 and 5,00 are the same. A letter or a word stays as it is."""
    if not re.fullmatch(r"\d{1,12}([.,]\d+)?", mark):
        return mark
    return str(_number(mark).quantize(Decimal("0.01"), ROUND_HALF_UP))


def _number(text: str) -> Decimal:
    return Decimal(text.replace(",", "."))


def _title_for(syllabus: Syllabus) -> str:
    """Each choice of lessons has its own, since Canvas would overwrite a column of that title."""
    name = "Goldfish" if syllabus.origin.is_installed else syllabus.origin.folder.name
    return f"{name} {numbers(syllabus.chosen).replace(',', ' ')}"
