"""Writing grades.csv, a feedback page for each learner, and the class page."""

import csv
import io
import re
from collections.abc import Iterable
from itertools import chain, count
from pathlib import Path

from classroom.grading.class_page import ClassSummary, class_page
from classroom.grading.learner_page import learner_page
from classroom.grading.marks import Marks
from classroom.grading.page import SIGNATURE, Syllabus
from goldfish.files import write_atomically

GRADES, CLASS_PAGE, FEEDBACK = "grades.csv", "class.html", "feedback"
_WINDOWS_DEVICE = re.compile(r"con|prn|aux|nul|(com|lpt)\d", re.IGNORECASE)


def write_reports(out: Path, syllabus: Syllabus, everyone: Iterable[Marks]) -> ClassSummary:
    summary, sheet = ClassSummary(syllabus), io.StringIO()
    exercises, taken = list(summary.statuses), set[str]()
    rows = csv.writer(sheet)
    rows.writerow(["learner", "score", "max_score", *exercises])
    (out / FEEDBACK).mkdir(exist_ok=True)
    _remove_old_pages(out / FEEDBACK)
    for marks in everyone:
        learner = marks.submission.learner
        link = f"{FEEDBACK}/{_page_name(learner, taken)}"
        (out / link).write_text(learner_page(marks, syllabus), "utf-8")
        summary.add(marks, link)
        points = [int(marks.status(name) == "passed") for name in exercises]
        rows.writerow([_as_text(learner), marks.score, len(exercises), *points])
    write_atomically(out / CLASS_PAGE, class_page(summary))
    write_atomically(out / GRADES, sheet.getvalue().encode("utf-8-sig"))  # Excel needs the mark
    return summary


def _as_text(name: str) -> str:
    """A spreadsheet would run it as a formula."""
    return f"'{name}" if name.startswith(("=", "+", "-", "@")) else name


def _page_name(learner: str, taken: set[str]) -> str:
    """Safe on every file system, and distinct even where case is ignored."""
    stem = re.sub(r"[^\w-]+", "_", learner).strip("_-")[:60] or "learner"
    stem += "_" * bool(_WINDOWS_DEVICE.fullmatch(stem))
    stems = chain([stem], (f"{stem}-{number}" for number in count(2)))
    free = next(each for each in stems if each.casefold() not in taken)
    taken.add(free.casefold())
    return f"{free}.html"


def _remove_old_pages(folder: Path) -> None:
    """Or a learner who has been renamed would keep a page with an old score."""
    for path in folder.glob("*.html"):
        with path.open("rb") as file:
            is_ours = SIGNATURE.encode() in file.read(200)
        if is_ours:
            path.unlink()
