"""What each call in a log really sent, and what came back."""

from collections.abc import Iterable
from typing import Any

from goldfish.client.log import Call
from goldfish.messages.reply import Reply
from goldfish.support.text import shorten
from goldfish.views import markup
from goldfish.views.markup import View, code, escape, muted, panel, plural
from goldfish.views.picture import show, text_html
from goldfish.views.rows import call_text

_ENDINGS = {"length": "cut off at the cap", "refusal": "a refusal", "empty": "an empty reply"}


def show_calls(calls: Iterable[Call] | Call, *, max_calls: int = 6) -> View:
    """Each call's list and reply. Of more than `max_calls` calls, the first and last are drawn."""
    calls = [calls] if isinstance(calls, Call) else list(calls)
    if not calls:
        return View(muted("No calls yet."), "No calls yet.")
    hidden = range(max_calls // 2, len(calls) - (max_calls + 1) // 2)
    views, before = [], None
    for position, call in enumerate(calls):
        if position not in hidden:
            views.append(_show_call(position + 1, call, before))
        elif position == hidden[0]:
            text = f"⋮ {plural(len(hidden), 'call')} not shown"
            views.append(View(muted(text), text))
        before = call if call.reply else before
    html = "".join(f'<div style="margin-bottom:18px">{view.html}</div>' for view in views)
    return View(html, "\n\n".join(view.text for view in views))


def count_resent(sent: Any, before: Call | None) -> int:
    """How many leading messages the call before had sent too, or had got as its reply."""
    if before is None or not isinstance(sent, list) or not isinstance(before.sent, list):
        return 0
    count = 0
    for old, new in zip(before.sent, sent, strict=False):
        if old != new:
            return count
        count += 1
    if count < len(sent) and before.reply and _stores(sent[count], before.reply):
        return count + 1
    return count


def _stores(message: Any, reply: Reply) -> bool:
    return (
        isinstance(message, dict)
        and message.get("role") == "assistant"
        and message.get("content") == reply.text
    )


def _show_call(number: int, call: Call, before: Call | None) -> View:
    verb = "sent" if call.reply else "tried to send"
    resent = count_resent(call.sent, before)
    sent = show(call.sent, title=f"Call {number} {verb}", resent=resent, total=False)
    outcome = _show_reply(call.reply) if call.reply else _show_error(call.error or "none so far")
    return View(sent.html + outcome.html, f"{sent.text}\n{outcome.text}")


def _show_reply(reply: Reply) -> View:
    facts = "; ".join(filter(None, [f"usage: {reply.usage}", _ENDINGS.get(reply.finish)]))
    calls = [shorten(call_text(call)) for call in reply.tool_calls]
    text = markup.stand_in(text_html(reply.text)) if reply.stand_in else text_html(reply.text)
    html = f"<strong>It got back</strong> &nbsp;{muted(facts)}<div>{text}</div>"
    html += "".join(f"<div>a call to {code(call)}</div>" for call in calls)
    said = [shorten(reply.text), *(f"a call to {call}" for call in calls)]
    return View(panel(html), f"It got back ({facts}): {'; '.join(filter(None, said))}")


def _show_error(error: str) -> View:
    html = f"<strong>✗ No reply:</strong> {escape(error)}"
    return View(panel(html, "bad"), f"✗ No reply: {error}")
