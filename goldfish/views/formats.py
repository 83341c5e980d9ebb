"""One conversation in the course's shape and in each provider's, side by side."""

import json
from itertools import pairwise
from typing import Any

import ipywidgets

from goldfish.errors import GoldfishError
from goldfish.messages.shape import Messages, snapshot
from goldfish.providers import to_provider
from goldfish.support.text import shorten
from goldfish.views import markup
from goldfish.views.interactive import Interactive, html_box, require_messages, wrapping
from goldfish.views.markup import View, cell, code, escape, muted, plural, tint
from goldfish.views.picture import ROLE_COLOURS
from goldfish.views.rows import read_rows

PROVIDER_NAMES = {
    "ollama": "Ollama",
    "openai": "OpenAI",
    "anthropic": "Anthropic",
    "gemini": "Gemini",
}
NEUTRAL = "Our shape"
MOST_MESSAGES = 60
LINE_WIDTH = 55

# What one message becomes: wire messages, or one dict of request fields that has no role.
Pieces = list[dict[str, Any]]


def translate_each(messages: Messages, provider: str) -> list[Pieces]:
    """For each message, its part of the request for the whole conversation."""
    fields = to_provider(messages, provider)
    key = "contents" if "contents" in fields else "messages"
    wire = fields.pop(key)
    ends = [len(to_provider(messages[:n], provider)[key]) for n in range(1, len(messages) + 1)]
    return [
        [fields] if fields and message["role"] == "system" else wire[start:end]
        for message, (start, end) in zip(messages, pairwise([0, *ends]), strict=True)
    ]


def compact_json(value: Any, indent: str = "", taken: int = 0) -> str:
    """JSON in which whatever fits on one line stays on one line."""
    line = json.dumps(value, ensure_ascii=False, default=lambda odd: f"<{type(odd).__name__}>")
    if (
        not isinstance(value, dict | list)
        or len(indent) + taken + len(line) < LINE_WIDTH
        or not value
    ):
        return shorten(line, 400) if len(line) > 400 else line
    inner = indent + "  "
    if isinstance(value, list):
        items, (opening, closing) = [compact_json(item, inner) for item in value], "[]"
    else:
        items = [f'"{k}": {compact_json(v, inner, len(str(k)) + 4)}' for k, v in value.items()]
        opening, closing = "{}"
    return f"{opening}\n{inner}" + f",\n{inner}".join(items) + f"\n{indent}{closing}"


def _outline(piece: dict[str, Any]) -> tuple[str, list[str]]:
    """A piece's role, and the names of whatever it holds besides plain text."""
    if "role" not in piece:
        return "", list(piece)
    blocks = piece.get("parts") or piece.get("content")
    blocks = blocks if isinstance(blocks, list) else []
    names = [block.get("type") or next(iter(block)) for block in blocks]
    names += [key for key in ("tool_calls", "results") for _ in piece.get(key) or ()]
    counted = [f"{n} ×{names.count(n)}" if names.count(n) > 1 else n for n in dict.fromkeys(names)]
    return piece["role"], [] if names == ["text"] else counted


def _outline_html(pieces: Pieces) -> str:
    lines = []
    for role, names in map(_outline, pieces):
        badge = markup.badge(role, ROLE_COLOURS.get(role, markup.GREY))
        lines += [badge if role else muted("its own field:"), *map(code, names)]
    return "<br>".join(lines) or muted("left out")


def _outline_text(pieces: Pieces) -> str:
    lines = [" ".join([role or "field", *names]) for role, names in map(_outline, pieces)]
    return ", ".join(lines) or "left out"


def _json_card(name: str, pieces: Pieces) -> View:
    text = "\n".join(map(compact_json, pieces)) or "(left out)"
    count = plural(len(pieces), "message")
    if pieces and "role" not in pieces[0]:
        count = "not a message, but a field of the request"
    style = (
        f"{markup.MONOSPACE};line-height:1.35;white-space:pre-wrap;word-wrap:break-word;"
        f"background-color:{tint(markup.GREY, 0.1)};border-radius:4px;padding:8px;margin:2px 0 8px"
    )
    html = f'<strong>{name}</strong> &nbsp;{muted(count)}<div style="{style}">{escape(text)}</div>'
    return View(html, f"{name}: {text}")


class WireFormats(Interactive):
    """`picker` holds the index of the message that `detail` shows in every format."""

    def __init__(self, messages: Messages, pick: int | None) -> None:
        require_messages(messages, "wire_formats")
        if len(messages) > MOST_MESSAGES:
            raise GoldfishError(f"wire_formats shows up to {MOST_MESSAGES} messages. Pass a slice.")
        messages = snapshot(messages)
        self._columns = {NEUTRAL: [[message] for message in messages]} | {
            name: translate_each(messages, provider) for provider, name in PROVIDER_NAMES.items()
        }
        rows = read_rows(messages)
        if pick is None:
            pick = next((row.index for row in rows if row.role == "tool_results"), 0)
        if pick not in range(len(rows)):
            raise GoldfishError(f"`pick` must be the index of a message, 0 to {len(rows) - 1}.")
        self.picker = ipywidgets.ToggleButtons(
            options=range(len(rows)),
            value=pick,
            tooltips=[markup.printable(f"{row.role}: {shorten(row.text, 60)}") for row in rows],
            style={"button_width": "44px"},
        )
        self.overview, self.detail = html_box(), html_box()
        self.picker.observe(self._redraw, "value")
        self._redraw()
        label = html_box("<strong>Pick a message</strong>", flex="none")
        super().__init__(self.overview, wrapping(label, self.picker), self.detail)

    def _overview(self) -> View:
        html, lines = "", [" | ".join(["#", *self._columns])]
        for index, formats in enumerate(zip(*self._columns.values(), strict=True)):
            picked = index == self.picker.value
            cells = [muted(f"{index} ▸" if picked else str(index)), *map(_outline_html, formats)]
            background = tint(markup.ORANGE, 0.13) if picked else "transparent"
            html += markup.row("".join(map(cell, cells)), background)
            lines.append(" | ".join([str(index), *map(_outline_text, formats)]))
        headings = {"#": "min-width:26px"} | dict.fromkeys(self._columns, "")
        return View(markup.table(headings, html), "\n".join(lines))

    def _detail(self) -> View:
        index = self.picker.value
        ours, *theirs = (_json_card(name, column[index]) for name, column in self._columns.items())
        views = [ours, markup.side_by_side(*theirs[:2]), markup.side_by_side(*theirs[2:])]
        return View("".join(view.html for view in views), "\n\n".join(view.text for view in views))

    def _redraw(self, _change: object = None) -> None:
        self.overview.value, self.detail.value = self._overview().html, self._detail().html

    def still(self) -> View:
        overview, detail = self._overview(), self._detail()
        heading = f"Message {self.picker.value} in each format."
        hint = f"<p><strong>{heading}</strong> {muted('Run this cell to pick another.')}</p>"
        return View(
            f'<div style="max-width:892px">{overview.html}{hint}{detail.html}</div>',
            f"{overview.text}\n\n{heading}\n{detail.text}",
        )


def wire_formats(messages: Messages, pick: int | None = None) -> WireFormats:
    """Every format side by side, opened on message `pick`, or else on the first tool results."""
    return WireFormats(messages, pick)
