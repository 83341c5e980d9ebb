"""`lint` for a notebook: the findings, then the list with the faulty message marked."""

from goldfish.linting.report import Report, footing, heading
from goldfish.rules.finding import Finding
from goldfish.views.markup import Tone, View, escape, muted, panel
from goldfish.views.picture import show

MOST_SHOWN = 20


class DrawnReport(Report):
    def __repr__(self) -> str:
        return _draw(self).text

    def _repr_html_(self) -> str:
        return _draw(self).html


def lint(history: object, format: str | None = None, *, sending: bool = False) -> DrawnReport:
    """Find the mistakes in a conversation. The report shows itself in a notebook.

    `history` is a list of dicts or of an SDK's message objects, a request body, the text of
    either, or a `Path`. `format` is "neutral", "openai", "anthropic", "gemini", "ollama",
    "responses", "converse" or "langchain", and is detected if left out. With `sending`, the
    list must also be ready for a reply.
    """
    # Imported here so that `import goldfish` does not pay for the readers.
    from goldfish.linting.conversations import conversations_for
    from goldfish.linting.judge import check_format, judge

    check_format(format)
    reports = list(judge(conversations_for(history, format), format, sending))
    gravest = max(
        reversed(reports), key=lambda report: (bool(report.errors), bool(report.findings))
    )
    return DrawnReport(**vars(gravest))


def _draw(report: Report) -> View:
    from goldfish.linting.readers import as_neutral

    tone: Tone = "bad" if report.errors else "neutral" if report.findings else "good"
    views = [View(panel(escape(report.summary), tone), report.summary)]
    views += map(_card, report.findings[:MOST_SHOWN])
    if len(report.findings) > MOST_SHOWN:
        more = f"{len(report.findings) - MOST_SHOWN:,} more are in the report's .findings."
        views.append(View(muted(more), more))
    if isinstance(report.messages, list):
        first = next(iter(report.errors or report.findings), None)
        fault, note = (first.index, f"{first.severity}: {first.code}") if first else (None, "")
        views.append(show(as_neutral(report.messages, report.format), fault=fault, note=note))
    text = "\n\n".join(view.text for view in views)
    return View("".join(view.html for view in views), text)


def _card(finding: Finding) -> View:
    html = (
        f"<strong>{escape(heading(finding))}</strong><br>{escape(finding.message)}<br>"
        f"{muted(footing(finding))}"
    )
    text = f"{heading(finding)}\n{finding.message}\n{footing(finding)}"
    return View(panel(html, "bad" if finding.severity == "error" else "neutral"), text)
