"""The page that one learner gets. It names nobody else."""

from classroom.grading.marks import Marks
from classroom.grading.page import STATUSES, Syllabus, card, page, section, table, tight
from goldfish.views import markup
from goldfish.views.markup import escape_attribute as escape


def learner_page(marks: Marks, syllabus: Syllabus) -> str:
    total = sum(map(len, syllabus.values()))
    lead = f"<strong>{marks.score} of {markup.plural(total, 'exercise')} passed.</strong>"
    if not marks.submission.notebooks:
        lead += " No notebook was handed in."
    elif not marks.verdicts:
        lead += " No answer to these lessons was found in what you handed in."
    key = ", ".join(f"{sign} {words}" for sign, words, _ in STATUSES.values())
    failures = (n for names in syllabus.values() for n in names if marks.status(n) == "failed")
    body = (
        section("Your exercises", f"{_overview(marks, syllabus)}<p><small>{key}</small></p>")
        + section("What happened when your notebooks ran", _incidents(marks))
        + section("What to look at again", "".join(_failure(marks, name) for name in failures))
        + section("What was graded", _sources(marks))
    )
    return page(marks.submission.learner, lead, body)


def _overview(marks: Marks, syllabus: Syllabus) -> str:
    rows = (
        [
            tight(f"{lesson.number} {lesson.title}"),
            tight(f"{sum(marks.status(name) == 'passed' for name in names)} of {len(names)}"),
            " ".join(_badge(name, marks.status(name)) for name in names),
        ]
        for lesson, names in syllabus.items()
    )
    return table(["lesson", "passed", "exercises"], rows)


def _badge(name: str, status: str) -> str:
    sign, _, colour = STATUSES[status]
    badge = markup.badge(f"{sign} {name}", colour)
    return f'<a href="#{name}" style="color:inherit">{badge}</a>' if status == "failed" else badge


def _incidents(marks: Marks) -> str:
    rows = (
        [
            escape(incident.place or "The file") + f'<small class="file">{escape(file)}</small>',
            escape(incident.text)
            + (
                f"<br><small>The cell starts with</small> {markup.code(incident.line)}"
                * bool(incident.line)
            ),
        ]
        for file, incident in marks.incidents
    )
    note = "<p>These cost you nothing, unless an answer depended on that cell or file.</p>"
    return note + table(["where", "what"], rows) if marks.incidents else ""


def _failure(marks: Marks, name: str) -> str:
    verdict, file = marks.verdicts[name], escape(marks.sources[name])
    return f'<div id="{name}"><small>In {file}</small>{card(verdict.html, verdict.text)}</div>'


def _sources(marks: Marks) -> str:
    by_file: dict[str, list[str]] = {}
    for name, file in marks.sources.items():
        by_file.setdefault(file, []).append(name + "*" * marks.verdicts[name].at_the_end)
    rows = ([escape(file), escape(", ".join(names))] for file, names in sorted(by_file.items()))
    html = table(["file", "exercises"], rows)
    if any(verdict.at_the_end for verdict in marks.verdicts.values()):
        html += (
            "<p><small>* Your notebook did not run this check, so it was run after your last "
            "cell.</small></p>"
        )
    return html
