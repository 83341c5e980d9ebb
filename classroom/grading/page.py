"""What the feedback pages and the class page share. Each is one file that loads nothing."""

from collections.abc import Iterable

from goldfish.course import Lesson
from goldfish.views import markup
from goldfish.views.markup import escape_attribute as escape

Syllabus = dict[Lesson, list[str]]

SIGNATURE = '<meta name="generator" content="goldfish grade">'
STATUSES = {
    "passed": ("✓", "passed", markup.GREEN),
    "failed": ("✗", "not yet right", markup.RED),
    "unattempted": ("○", "not attempted", "#a8adb3"),
    "missing": ("–", "no answer found", "#e4e6e8"),
}
_STYLE = """
body{font:15px/1.5 system-ui,sans-serif;color:#2b2f33;background:#fff;max-width:900px;
margin:32px auto;padding:0 16px;overflow-wrap:anywhere}
h1{margin-bottom:0}h2{margin:32px 0 8px;font-size:19px}h3{margin:20px 0 4px;font-size:15px}
a{color:#0072b2}small{color:#5c636a;font-size:13px}code{font-size:13px}
pre{white-space:pre-wrap}summary{cursor:pointer;color:#0072b2;font-size:13px}
.list{border-collapse:collapse;width:100%}
.list>*>tr>*{text-align:left;vertical-align:top;padding:6px 12px 6px 0;
border-bottom:1px solid #e4e6e8}
.list>thead th{font-size:13px;color:#5c636a;white-space:nowrap}
.file{display:block;min-width:230px}
.tight{white-space:nowrap}
.bar{display:flex;height:16px;min-width:120px;print-color-adjust:exact}
"""


def page(title: str, lead: str, body: str) -> str:
    policy = "default-src 'none'; style-src 'unsafe-inline'"
    return (
        f'<!doctype html>\n<html lang="en"><head><meta charset="utf-8">{SIGNATURE}'
        f'<meta http-equiv="Content-Security-Policy" content="{policy}">'
        '<meta name="viewport" content="width=device-width,initial-scale=1">'
        f"<title>{escape(title)}</title><style>{_STYLE}</style></head>\n"
        f"<body><h1>{escape(title)}</h1><p>{lead}</p>\n{body}</body></html>\n"
    )


def section(title: str, html: str) -> str:
    """Nothing, where there is nothing to say."""
    return f"<h2>{escape(title)}</h2>\n{html}\n" if html else ""


def table(headings: list[str], rows: Iterable[Iterable[str]]) -> str:
    head = "".join(f"<th>{escape(heading)}</th>" for heading in headings)
    body = "".join(f"<tr>{''.join(f'<td>{cell}</td>' for cell in row)}</tr>\n" for row in rows)
    return (
        body and f'<table class="list"><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table>'
    )


def tight(text: str) -> str:
    return f'<span class="tight">{escape(text)}</span>'


def card(html: str, text: str) -> str:
    """The checker's feedback, as the learner saw it."""
    return markup.printable(html) or f"<pre>{escape(text)}</pre>"
