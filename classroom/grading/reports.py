"""Writing grades.csv, a feedback page for each learner, and the class page."""

import re
import sys
from collections.abc import Iterable
from functools import cache
from itertools import chain, count

import jinja2

from classroom.grading.adjustments import start_adjustments
from classroom.grading.marks import Marks
from classroom.grading.out_folder import OutFolder
from classroom.grading.sheet import quote
from classroom.grading.summary import ClassSummary
from classroom.grading.syllabus import Syllabus, figure
from classroom.grading.upload import Upload
from goldfish.support.text import plural, printable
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
    out: OutFolder, syllabus: Syllabus, everyone: Iterable[Marks], upload: Upload | None
) -> ClassSummary:
    def page(template: str, **subject: object) -> bytes:
        html = _pages.get_template(template).render(subject, syllabus=syllabus, exercises=exercises)
        return printable(html).encode()

    exercises, summary, taken = list(syllabus.points), ClassSummary(syllabus), set[str]()
    rows = [["learner", "score", "max_score", *exercises, "review"]]
    (out.path / FEEDBACK).mkdir(exist_ok=True)
    _remove_old_pages(out)
    for marks in everyone:
        if upload:
            upload.enter(marks)
        learner = marks.submission.learner
        link = f"{FEEDBACK}/{_page_name(learner, taken)}"
        out.write(link, page("learner.html", marks=marks))
        summary.add(marks, link)
        figures = map(figure, [marks.score, syllabus.total, *map(marks.earned, exercises)])
        # Where semicolons part the cells, quotes protect only a row's first.
        review = re.sub(r';(?=[\s"]*[=+@-])', ";'", printable(" | ".join(marks.review)))
        rows.append([_as_text(learner), *figures, _as_text(review)])
    out.write(CLASS_PAGE, page("class.html", summary=summary))
    sheet = "".join(",".join(row) + "\r\n" for row in rows)
    out.write(GRADES, sheet.encode("utf-8-sig"))  # Excel needs the mark
    if upload:
        out.write(UPLOAD, upload.contents())
        upload.add_to(out.memory.uploaded)
    start_adjustments(out.path)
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


def _remove_old_pages(out: OutFolder) -> None:
    """Remove the grader's pages, or a renamed learner would keep one with an old score."""
    for path in sorted((out.path / FEEDBACK).glob("*.html")):
        with path.open("rb") as file:
            is_ours = SIGNATURE.encode() in file.read(200)
        if is_ours:
            out.remove(f"{FEEDBACK}/{path.name}")
