"""A rehearsal's report as one web page, with the token chart and each call's list."""

from pathlib import Path

from classroom.rehearsal.exchange import Exchange
from classroom.rehearsal.faults import Fault
from classroom.rehearsal.report import Report, fault_heading, fault_lines, resent_tokens
from goldfish import GoldfishError
from goldfish.files.writing import write_atomically
from goldfish.views.markup import Tone, escape, lines, panel
from goldfish.views.picture import show

_OPENING = """<!doctype html>
<html lang="en"><head><meta charset="utf-8"><meta name="generator" content="goldfish rehearse">
"""
_REST_OF_HEAD = """<meta http-equiv="Content-Security-Policy"
  content="default-src 'none'; style-src 'unsafe-inline'; img-src data:">
<meta name="viewport" content="width=device-width,initial-scale=1">
<title>Rehearsal</title>
<style>
body { font: 15px/1.5 system-ui, sans-serif; max-width: 900px; margin: 32px auto; padding: 0 16px }
summary { cursor: pointer; font: 13px/2 monospace; white-space: pre-wrap }
pre { white-space: pre-wrap }
</style></head><body><h1>Rehearsal</h1>
"""


def check_destination(path: Path) -> None:
    """Refuse a place where the page cannot go, or would replace a file that is not such a page."""
    if not path.parent.is_dir():
        raise GoldfishError(f"There is no folder {path.parent}. Make it, or give --page another.")
    if not path.exists():
        return
    if not (path.is_file() and path.read_bytes().startswith(_OPENING.encode())):
        raise GoldfishError(f"{path} is there, and is no rehearsal's page. Choose another name.")


def write_page(report: Report, path: Path) -> None:
    tone: Tone = "bad" if report.errors else "neutral" if report.stopped else "good"
    parts = [panel(escape(report.summary), tone), *map(_fault_html, report.faults)]
    parts += [f"<p>{escape(note)}</p>" for note in report.notes]
    if report.last_output:
        parts.append(f"<h2>The program's last output</h2><pre>{escape(report.last_output)}</pre>")
    if report.exchanges:
        parts += ["<h2>Calls</h2>", _chart(report)]
        parts += map(_call_html, report.exchanges, report.call_lines())
    check_destination(path)
    try:
        write_atomically(path, _OPENING + _REST_OF_HEAD + "\n".join(parts) + "\n</body></html>\n")
    except OSError as error:
        raise GoldfishError(f"Could not write {path}: {error.strerror}.") from None


def _fault_html(fault: Fault) -> str:
    words = "<br>".join(map(escape, fault_lines(fault)))
    card = f"<strong>{escape(fault_heading(fault))}</strong><br>{words}"
    note = "" if fault.index is None else fault.code
    title = f"Call {fault.exchange.number} sent"
    picture = show(fault.exchange.drawable, title=title, fault=fault.index, note=note, total=False)
    return panel(card, "bad" if fault.severity == "error" else "neutral") + picture.html


def _call_html(exchange: Exchange, line: str) -> str:
    inside = (
        f"<p>System prompt: {lines(exchange.prompt_beside)}</p>" if exchange.prompt_beside else ""
    )
    inside += show(exchange.drawable, total=False).html
    if exchange.reply and exchange.reply.text:
        inside += panel(f"<strong>It got back</strong><br>{lines(exchange.reply.text)}")
    return f"<details><summary>{escape(line)}</summary>{inside}</details>"


def _chart(report: Report) -> str:
    from goldfish.views.charts import live_image, token_chart  # matplotlib is slow to import

    chat = [each for each in report.exchanges if each.reply and each not in report.asides]
    usages = [each.reply.usage for each in chat if each.reply]
    resent = [resent_tokens(each, report.exchanges[: each.number - 1]) for each in chat]
    figure = token_chart(usages, [len(each.messages) for each in chat], resent)
    figure.axes[-1].set_xlabel("answered call")
    figure.axes[0].set_xlabel("")
    sizes = ", ".join(f"{usage.input_tokens:,}" for usage in usages)
    return live_image(figure, f"Input tokens of each answered call: {sizes}.")
