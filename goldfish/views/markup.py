"""The look that every view shares, and the escaping that keeps text as text.

Styles are inline and colours are translucent tints under the theme's own text colour. That one
choice suits light and dark themes, and survives the sanitiser of an untrusted notebook, which
strips style sheets and CSS variables.
"""

import html
import re
from dataclasses import dataclass
from typing import Literal

from goldfish.support.text import harmless
from goldfish.support.text import plural as plural
from goldfish.support.text import printable as printable

# Okabe and Ito's palette, which stays distinct under the common kinds of colour blindness.
BLUE = "#0072b2"
ORANGE = "#e69f00"
GREEN = "#009e73"
RED = "#d55e00"
PINK = "#cc79a7"
SKY = "#56b4e9"
GREY = "#808080"

Tone = Literal["good", "bad", "neutral"]
TONES: dict[Tone, str] = {"good": GREEN, "bad": RED, "neutral": GREY}

MONOSPACE = "font-family:monospace;font-size:12px"

_MATHS_DELIMITER = re.compile(r"[$\\]")


@dataclass(frozen=True, repr=False)
class View:
    """Something to look at: HTML in a notebook, plain text anywhere else."""

    html: str
    text: str

    def __post_init__(self) -> None:
        # The text goes to terminals, and it quotes learners and models.
        object.__setattr__(self, "text", harmless(self.text))

    def _repr_html_(self) -> str:
        return self.html

    def __repr__(self) -> str:
        return self.text


def escape(text: str) -> str:
    """`text` as the content of an HTML element, safe from MathJax too."""
    # MathJax never looks for a closing delimiter beyond the edge of an element.
    return _MATHS_DELIMITER.sub(r"<span>\g<0></span>", escape_attribute(text))


def escape_attribute(text: str) -> str:
    return html.escape(printable(text))


def lines(text: str) -> str:
    """`text`, escaped, with its line breaks."""
    return escape(text).replace("\n", "<br>")


def prose(text: str) -> str:
    """An author's text, in which `backticks` mark code."""
    pieces = re.split(r"`([^`]+)`", text)
    shade = tint(GREY, 0.16)
    return "".join(code(text, shade) if n % 2 else escape(text) for n, text in enumerate(pieces))


def tint(colour: str, opacity: float) -> str:
    red, green, blue = bytes.fromhex(colour.removeprefix("#"))
    return f"rgba({red},{green},{blue},{opacity})"


def panel(html: str, tone: Tone = "neutral") -> str:
    """A card around some HTML. Say the verdict in words too: the tone is only a colour."""
    colour = TONES[tone]
    return (
        f'<div style="border-left:4px solid {colour};background-color:{tint(colour, 0.07)};'
        f"border-radius:4px;padding:10px 14px;margin:6px 0;max-width:860px;line-height:1.5;"
        f'word-wrap:break-word">{html}</div>'
    )


def stand_in(html: str) -> str:
    """Sets apart a text that the stand-in wrote, so that it never looks like a model's."""
    style = f"border:1px dashed {GREY};border-radius:4px;padding:4px 8px;overflow:auto"
    return f'<div style="{style};font-style:italic">{badge("stand-in")} {html}</div>'


def badge(text: str, colour: str = GREY) -> str:
    return (
        f'<strong style="background-color:{tint(colour, 0.25)};border-radius:9px;'
        f'padding:1px 8px;font-size:12px;white-space:nowrap">{escape(text)}</strong>'
    )


def muted(text: str) -> str:
    return f'<small style="opacity:0.75;font-size:12px">{escape(text)}</small>'


def code(text: str, background: str = "transparent") -> str:
    style = f"{MONOSPACE};background-color:{background};padding:1px 3px;white-space:pre-wrap"
    return f'<code style="{style}">{escape(text)}</code>'


def cell(html: str, style: str = "", *, tag: str = "td", span: int = 1) -> str:
    """A table cell set top left, where Jupyter would set it for numbers."""
    columns = f' colspan="{span}"' if span > 1 else ""
    base = "text-align:left;vertical-align:top;padding:5px 8px;line-height:1.45"
    return f'<{tag}{columns} style="{base};{style}">{html}</{tag}>'


def row(cells: str, background: str = "transparent") -> str:
    rule = f"border-bottom:1px solid {tint(GREY, 0.25)}"
    return f'<tr style="background-color:{background};{rule}">{cells}</tr>'


def table(headings: dict[str, str], rows: str) -> str:
    """A table of `rows`, given each column's heading and that heading's style.

    Where the page is too narrow for its words, it scrolls sideways.
    """
    head = "".join(cell(muted(name), style, tag="th") for name, style in headings.items())
    return (
        '<div style="overflow:auto"><table style="border-collapse:collapse;table-layout:auto;'
        'width:100%;margin:4px 0;font-size:13px">'
        f'<thead style="border:0">{row(head)}</thead><tbody>{rows}</tbody></table></div>'
    )


def titled(title: str, summary: str, html: str) -> str:
    heading = f"<strong>{escape(title)}</strong> &nbsp;" if title else ""
    top = f"<div>{heading}{muted(summary)}</div>"
    return f'<div style="max-width:892px;margin:6px 0">{top}{html}</div>'


def side_by_side(*views: View) -> View:
    """Views in columns, which wrap on to a new line where the page is narrow."""
    style = "display:inline-block;vertical-align:top;box-sizing:border-box;padding-right:16px"
    width = f"width:{99 // max(len(views), 1)}%;min-width:320px"
    opening = f'<div class="goldfish-column" style="{style};{width}">'
    columns = "".join(f"{opening}{view.html}</div>" for view in views)
    return View(f"<div>{columns}</div>", "\n\n".join(view.text for view in views))
