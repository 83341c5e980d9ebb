"""Draws a list of messages as a table, and as plain text."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import groupby, pairwise
from typing import Any

from goldfish.messages.tokens import count_tokens
from goldfish.support.text import SHORT_TEXT, shorten
from goldfish.views import markup
from goldfish.views.markup import View, badge, cell, code, escape, muted, plural, tint
from goldfish.views.rows import End, Row, describe, read_rows

ROLE_COLOURS = {
    "system": markup.GREY,
    "user": markup.BLUE,
    "assistant": markup.GREEN,
    "tool_results": markup.PINK,
    "model": markup.GREEN,
    "tool": markup.PINK,
}
LINK_COLOURS = [markup.SKY, markup.ORANGE, markup.PINK, markup.GREEN]
COLUMNS = {
    "#": "min-width:22px",
    "role": "min-width:76px",
    "content": "width:100%",
    "≈ tokens": "padding-left:0;text-align:right;white-space:nowrap",
}

LONGEST_TEXT = 4000
MOST_ENDS = 20


@dataclass(frozen=True)
class Marks:
    """What to point out in a list of `length` messages."""

    length: int
    fault: int | None
    note: str
    resent: int
    dropped: frozenset[int]

    def status(self, row: Row) -> str:
        if row.index in self.dropped:
            return "dropped"
        if self.resent:
            return "resent" if row.index < self.resent else "new"
        return ""

    def link(self, end: End) -> tuple[str, bool]:
        """Where the other end of a link is, in words, and whether the link is broken."""
        if end.other is None:
            if not end.is_call:
                return "✗ no tool call is waiting for this id", True
            return (
                ("no result yet", False) if end.index == self.length - 1 else ("✗ no result", True)
            )
        if end.other.index in self.dropped and end.index not in self.dropped:
            return f"✗ its {'result' if end.is_call else 'tool call'} was dropped", True
        if end.is_call:
            return f"↓ answered in message {end.other.index}", False
        return f"↑ answers {shorten(end.other.text, 60)} in message {end.other.index}", False


def show(
    messages: Any,
    *,
    title: str = "",
    fault: int | None = None,
    note: str = "",
    resent: int = 0,
    dropped: Iterable[int] = (),
    max_rows: int = 30,
    total: bool = True,
) -> View:
    """A picture of `messages`, however malformed.

    `fault` is the index of a message to mark with `note`. The first `resent` messages are marked
    as resent and the rest as new. `dropped` holds the indexes that the model no longer sees.
    A list longer than `max_rows` is folded, around its two ends and whatever is marked.
    `total=False` leaves out the estimate for the whole list, where the real count is at hand.
    """
    if not isinstance(messages, list | tuple):
        text = f"Not a list, but {type(messages).__name__}: {shorten(describe(messages))} {note}"
        return View(markup.panel(escape(text.strip()), "bad"), text.strip())
    rows = read_rows(messages)
    at_fault = fault % len(rows) if fault is not None and -len(rows) <= fault < len(rows) else None
    marks = Marks(len(rows), at_fault, note, resent, frozenset(dropped))
    parts = _parts(rows, marks, max_rows)
    summary = _summary(rows, marks, count_tokens(list(messages)) if total else None)
    html = markup.table(COLUMNS, "".join(part.html for part in parts)) if rows else ""
    html = f'<div class="goldfish-messages">{html}</div>'
    lines = [f"{title}: {summary}" if title else summary, *(part.text for part in parts)]
    if note and at_fault is None:
        html += markup.panel(escape(note), "bad")
        lines.append(note)
    return View(markup.titled(title, summary, html), "\n".join(lines))


def text_html(text: str) -> str:
    """Text with its line breaks. Of a long one the start, and the rest behind a click."""
    start = "\n".join(text[:SHORT_TEXT].split("\n")[:5])
    if len(text) - len(start) < 40:
        return markup.lines(text)
    start = start.rpartition(" ")[0] or start
    rest = text[len(start) : LONGEST_TEXT].lstrip() + ("…" if len(text) > LONGEST_TEXT else "")
    more = muted(plural(len(text) - len(start), "more character"))
    return f"{markup.lines(start)}…<details><summary>{more}</summary>{markup.lines(rest)}</details>"


def _summary(rows: list[Row], marks: Marks, tokens: int | None) -> str:
    if not rows:
        return "an empty list"
    summary = plural(len(rows), "message")
    if tokens is not None:
        summary += f", an estimated {tokens:,} tokens with overheads"
    statuses = [marks.status(row) for row in rows]
    counts = [f"{statuses.count(name):,} {name}" for name in dict.fromkeys(statuses) if name]
    return f"{summary}; {', '.join(counts)}" if counts else summary


def _parts(rows: list[Row], marks: Marks, max_rows: int) -> list[View]:
    visible = _visible(rows, marks, max_rows)
    parts: list[View] = []
    for is_visible, group in groupby(rows, lambda row: row.index in visible):
        run = list(group)
        if is_visible or len(run) == 1:
            parts += [View(_row_html(row, marks), _row_text(row, marks)) for row in run]
        else:
            parts.append(_folded(run, marks))
    return parts


def _visible(rows: list[Row], marks: Marks, max_rows: int) -> set[int]:
    if len(rows) <= max_rows:
        return set(range(len(rows)))
    edges = [new.index for old, new in pairwise(rows) if marks.status(old) != marks.status(new)]
    broken = [row.index for row in rows if any(marks.link(end)[1] for end in row.ends)]
    landmarks = edges[:4] + broken[:4] + ([] if marks.fault is None else [marks.fault])
    visible = {*range(max_rows // 6), *range(len(rows) - max_rows // 3, len(rows))}
    return visible | {index + step for index in landmarks for step in (-1, 0, 1)}


def _folded(run: list[Row], marks: Marks) -> View:
    statuses = {marks.status(row) for row in run}
    status = f", all {statuses.pop()}" if len(statuses) == 1 and "" not in statuses else ""
    text = (
        f"⋮ {len(run):,} messages not shown ({run[0].index} to {run[-1].index}), "
        f"about {sum(row.tokens for row in run):,} tokens{status}"
    )
    return View(
        markup.row(cell(muted(text), "text-align:center", span=len(COLUMNS))), f"    {text}"
    )


def _row_html(row: Row, marks: Marks) -> str:
    status, colour = marks.status(row), ROLE_COLOURS.get(row.role, markup.RED)
    content = text_html(row.text)
    if row.by_stand_in:
        content = markup.stand_in(content)
        colour = markup.GREY if row.role == "assistant" else colour
    content += "".join(_end_html(end, marks) for end in row.ends[:MOST_ENDS])
    if len(row.ends) > MOST_ENDS:
        content += muted(f"and {len(row.ends) - MOST_ENDS:,} more")
    content = content or muted("(empty)")
    if row.thinking:
        thinking = f"{badge('thinking', markup.PINK)} {text_html(row.thinking)}"
        content = f'<div style="margin-bottom:5px;font-style:italic">{thinking}</div>{content}'
    background = tint(markup.ORANGE, 0.13) if status == "new" else "transparent"
    if status == "dropped":
        content = f'<del style="opacity:0.6">{content}</del>'
    if status:
        label = badge(status, markup.ORANGE) if status == "new" else muted(status)
        content = f'<div style="float:right;margin-left:8px">{label}</div>{content}'
    if row.index == marks.fault:
        background = tint(markup.RED, 0.14)
        content += f"<div><strong>✗ {escape(marks.note or 'The fault is here.')}</strong></div>"
    edge = f"border-left:4px solid {tint(colour, 0.25) if status == 'dropped' else colour}"
    cells = (
        cell(muted(str(row.index)), f"{edge};white-space:nowrap"),
        cell(badge(shorten(row.role, 14), colour), "padding-left:0"),
        cell(content, "max-width:0;word-wrap:break-word"),  # so that no word widens the table
        cell(muted(f"{row.tokens:,}"), "text-align:right"),
    )
    return markup.row("".join(cells), background)


def _end_name(end: End) -> str:
    kind = "tool call" if end.is_call else "error" if end.is_error else "result"
    return f"{kind} {end.number or '?'}"


def _end_html(end: End, marks: Marks) -> str:
    link, broken = marks.link(end)
    colour = markup.RED if broken else LINK_COLOURS[(end.number - 1) % len(LINK_COLOURS)]
    body = code(shorten(end.text)) if end.is_call else text_html(end.text)
    where = f"<strong>{escape(link)}</strong>" if broken else muted(link)
    identity = muted(f"id {shorten(end.id, 40) or 'missing'}")
    below = "" if end.index in marks.dropped else f"<div>{identity} &nbsp;{where}</div>"
    edge = f"border-left:3px {'dashed' if broken else 'solid'} {colour}"
    return (
        f'<div style="{edge};padding-left:8px;margin:2px 0 5px">{badge(_end_name(end), colour)} '
        f"{body}{below}</div>"
    )


def _row_text(row: Row, marks: Marks) -> str:
    tokens = f"~{row.tokens}"
    facts = ", ".join(filter(None, [tokens, marks.status(row)]))
    lines = [f"{row.index:>3} {shorten(row.role, 14)} ({facts}): {shorten(row.text)}".rstrip()]
    if row.thinking:
        lines.append(f"      thinking: {shorten(row.thinking)}")
    for end in row.ends[:MOST_ENDS]:
        name = f"{_end_name(end)} [{shorten(end.id, 40)}]"
        lines.append(f"      {name} {shorten(end.text)}  {marks.link(end)[0]}")
    if row.index == marks.fault:
        lines.append(f"      ✗ {marks.note or 'The fault is here.'}")
    return "\n".join(lines)
