"""Writing grades.csv, a feedback page for each learner, and the class page."""

import re
import sys
from collections.abc import Iterable
from functools import cache
from itertools import chain, count
from pathlib import Path

import jinja2

from classroom.grading.marks import ClassSummary, Marks
from classroom.grading.sheet import quote
from classroom.grading.syllabus import Syllabus, figure
from classroom.grading.upload import Upload
from goldfish.files import write_atomically
from goldfish.text import plural, printable
from goldfish.views import markup

GRADES, UPLOAD, CLASS_PAGE, FEEDBACK = "grades.csv", "upload.csv", "class.html", "feedback"
SIGNATURE = '<meta name="generator" content="goldfish grade">'
LOOKS = {
    "passed": {"sign": "✓", "words": "passed", "colour": markup.GREEN},
    "failed": {"sign": "✗", "words": "not yet right", "colour": markup.RED},
    "unattempted": {"sign": "○", "words": "not attempted", "colour": "#a8adb3"},
    "missing": {"sign": "–", "words": "no answer found", "colour": "#e4e6e8"},
}
_WINDOWS_DEVICE = re.compile(r"con|prn|aux|nul|(com|lpt)\d", re.IGNORECASE)

_pages = jinja2.Environment(
    loader=jinja2.PackageLoader("classroom.grading"),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_pages.globals.update(
    SIGNATURE=SIGNATURE,
    LOOKS=LOOKS,
    plural=plural,
    figure=figure,
    badge=cache(markup.badge),
    prose=markup.prose,
)


def write_reports(
    out: Path, syllabus: Syllabus, everyone: Iterable[Marks], upload: Upload | None
) -> ClassSummary:
    def page(template: str, **subject: object) -> str:
        html = _pages.get_template(template).render(subject, syllabus=syllabus, exercises=exercises)
        return printable(html)

    exercises, summary, taken = list(syllabus.points), ClassSummary(syllabus), set[str]()
    rows = [["learner", "score", "max_score", *exercises, "review"]]
    (out / FEEDBACK).mkdir(exist_ok=True)
    _remove_old_pages(out / FEEDBACK)
    for marks in everyone:
        if upload:
            upload.enter(marks)
        learner = marks.submission.learner
        link = f"{FEEDBACK}/{_page_name(learner, taken)}"
        (out / link).write_text(page("learner.html", marks=marks), "utf-8")
        summary.add(marks, link)
        figures = map(figure, [marks.score, syllabus.total, *map(marks.earned, exercises)])
        # Where semicolons part the cells, quotes protect only a row's first.
        review = re.sub(r';(?=[\s"]*[=+@-])', ";'", printable(" | ".join(marks.review)))
        rows.append([_as_text(learner), *figures, _as_text(review)])
    write_atomically(out / CLASS_PAGE, page("class.html", summary=summary))
    sheet = "".join(",".join(row) + "\r\n" for row in rows)
    write_atomically(out / GRADES, sheet.encode("utf-8-sig"))  # Excel needs the mark
    if upload:
        write_atomically(out / UPLOAD, upload.contents())
    return summary


def _as_text(text: str) -> str:
    """A spreadsheet would run it as a formula, or part it at its own delimiter."""
    return quote("'" * text.startswith(("=", "+", "-", "@")) + text, ",;\t|")


def _page_name(learner: str, taken: set[str]) -> str:
    """Safe on every file system, and distinct even where case is ignored."""
    encoding = sys.getfilesystemencoding()
    learner = learner.encode(encoding, "replace").decode(encoding)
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
