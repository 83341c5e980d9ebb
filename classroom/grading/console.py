"""What the instructor is told once a class has been graded."""

from classroom.grading.adjustments import ADJUSTMENTS
from classroom.grading.batch import Graded
from classroom.grading.out_folder import Memory, OutFolder
from classroom.grading.reports import CLASS_PAGE, FEEDBACK, GRADES, UPLOAD
from classroom.grading.roster import Roster
from classroom.grading.summary import ClassSummary
from classroom.grading.syllabus import figure, numbers
from goldfish.support.text import harmless, plural, shorten

MOST_SHOWN = 30  # reviews, or names in a line


def tell(graded: Graded, out: OutFolder, before: Memory, roster: Roster | None) -> None:
    """Print the run's account. `before` is what the folder remembered when the run began."""
    summary = graded.summary
    print(summary.headline())
    ran = f"Ran {graded.executed:,} of {plural(graded.notebooks, 'notebook')}."
    if graded.executed < graded.notebooks:
        ran += " The rest were unchanged, or the same as another."
    print(ran)
    _tell_of_lessons(graded)
    if summary.adjusted:
        print(f"Adjusted: {plural(summary.adjusted, 'learner')}, by {out.path / ADJUSTMENTS}")
    if before.total is not None:
        _tell_of_moves(summary, before)
    _tell_of_people(graded, out)
    _tell_of_copies(out)
    print(f"Grades:   {out.path / GRADES}")
    print(f"Class:    {out.path / CLASS_PAGE}")
    print(f"Feedback: {out.path / FEEDBACK}")
    _tell_of_the_upload(graded, out, roster)


def _listed(names: list[str]) -> str:
    more = f"; and {len(names) - MOST_SHOWN:,} more" if len(names) > MOST_SHOWN else ""
    return "; ".join(names[:MOST_SHOWN]) + more


def _tell_of_lessons(graded: Graded) -> None:
    """A total that holds lessons which were never set lowers every mark."""
    counted, tried = graded.syllabus, graded.tried
    print(f"Counted:  --lessons {numbers(counted.chosen)}")
    if few := [each for each in graded.uncounted if tried[each]]:
        print(f"Under half of the class tried {numbers(few)}. To count that too, give --lessons.")
    if not_run := [each for each in graded.uncounted if not tried[each]]:
        print(f"Handed in, and not counted: {numbers(not_run)}.")
    if untried := [each for each, names in counted.graded.items() if names and not tried[each]]:
        print(
            f"Nobody tried {numbers(untried)}, which is in the total. If that was not set, name "
            "what was with --lessons."
        )


def _tell_of_moves(summary: ClassSummary, before: Memory) -> None:
    moves = []
    for row in summary.rows:
        old = before.scores.get(row.learner)
        if old is None or old == row.score == 0:
            continue
        if before.total != summary.total:
            was, now = figure(before.total or 0), figure(summary.total)
            moves.append(f"{row.learner} {figure(old)}/{was} to {figure(row.score)}/{now}")
        elif old != row.score:
            moves.append(f"{row.learner} {figure(old)} to {figure(row.score)}")
    ending = f": {_listed(moves)}" if moves else "."
    print(f"{plural(len(moves), 'mark')} moved since the last run{ending}")


def _tell_of_people(graded: Graded, out: OutFolder) -> None:
    summary = graded.summary
    for label, names in (
        ("No notebook", summary.absent),
        ("Not on the roster", summary.strangers),
        ("Not taken for anybody's work", graded.passed_over),
    ):
        if names:
            print(f"{label}: {'; '.join(names)}")
    if rows := summary.to_review():
        print(f"To review ({len(rows):,}; the review column of {GRADES} has all of it):")
        for row in rows[:MOST_SHOWN]:
            reasons = " | ".join(shorten(reason, 200) for reason in row.review[:4])
            print(f"  {row.learner}: {harmless(reasons)}")
    if summary.in_doubt:
        print(
            f"{plural(len(summary.in_doubt), 'learner')} may have lost a mark to a difference "
            f"between their computer and this one: {_listed(summary.in_doubt)}. No upload has "
            f"such a mark until you set it in {out.path / ADJUSTMENTS}."
        )


def _tell_of_copies(out: OutFolder) -> None:
    if not out.kept:
        return
    names = [copy.relative_to(out.kept_folder).as_posix() for copy in out.kept]
    names.sort(key=lambda name: "/" in name)
    why = "Edited since the last run" if out.is_known else "Here before, and perhaps edited"
    print(
        f"{why}: {_listed(names)}. Copies are in {out.kept_folder}. Edits there count for "
        f"nothing: put marks and comments in {out.path / ADJUSTMENTS}, which every run applies."
    )


def _tell_of_the_upload(graded: Graded, out: OutFolder, roster: Roster | None) -> None:
    path, upload = out.path / UPLOAD, graded.upload
    if not upload:
        if roster and roster.system:
            print(f"No {UPLOAD} was written: the worksheet has no maximum grade to scale to.")
        if path.exists():
            print(f"{path} is not from this run, and may hold other marks.")
        return
    column = "new column" if upload.is_new else "column"
    print(
        f"Upload:   {path} has {plural(upload.filled, 'mark')} out of {upload.out_of} in the "
        f"{column} {upload.title!r}. Where nothing could be graded, no mark is entered."
    )
    if upload.kept:
        print(
            f"Kept {plural(len(upload.kept), 'mark')} that the export had and {out.path} did not "
            f"write: {_listed(upload.kept)}. To overwrite such marks, give --replace."
        )
    if upload.replaced:
        print(
            f"Replaced {plural(len(upload.replaced), 'mark')} that {out.path} did not write: "
            f"{_listed(upload.replaced)}."
        )
