"""A picture of a text, or of a whole prompt, cut into the recorded model's tokens."""

from collections import Counter
from itertools import groupby
from typing import Any

from goldfish.client.tools import tool_schemas
from goldfish.messages.shape import Messages
from goldfish.messages.tokenizer import token_bytes, token_text
from goldfish.providers.base import as_functions
from goldfish.providers.ollama import to_provider
from goldfish.recorded.chat_template import Part, Source, lay_out
from goldfish.rules.refusal import refuse_errors
from goldfish.support.text import harmless, plural
from goldfish.views import markup
from goldfish.views.markup import View

MOST_DRAWN = 2_000

Token = tuple[str, Source]

_LABELS: dict[Source, str] = {
    "messages": "from your messages",
    "tools": "from your tools",
    "template": "from the chat template",
}
# The border differs as well as the colour, for those who cannot tell the colours apart.
_LOOKS: dict[Source, tuple[str, str]] = {
    "messages": (markup.BLUE, "1px solid"),
    "tools": (markup.ORANGE, "3px double"),
    "template": (markup.GREY, "1px dashed"),
}
_SIGNS = "In a box, · is a space and ↵ is a new line."
_UNSEEN = str.maketrans({" ": "·", "\n": "↵", "\t": "→"})


def show_tokens(text_or_messages: str | Messages, tools: Any = None) -> View:
    """Draw each token of a string, or of the prompt that the recorded model reads for a list."""
    if isinstance(text_or_messages, str) and not tools:
        tokens = _tokens_of([Part(text_or_messages, "messages")])
        characters = plural(len(text_or_messages), "character")
        return _picture(tokens, f"{plural(len(tokens), 'token')} for {characters}", {})
    tokens = _tokens_of(_prompt_for(text_or_messages, tools))
    counts = Counter(source for _, source in tokens)
    shares = {each: f"{counts[each]:,} {_LABELS[each]}" for each in _LABELS if counts[each]}
    return _picture(tokens, plural(len(tokens), "token"), shares)


def _prompt_for(messages: Any, tools: Any) -> list[Part]:
    refuse_errors(messages, sending=False, lead="The list has no prompt to draw.")
    functions = as_functions(tool_schemas(tools) if tools else [])
    return list(lay_out(to_provider(messages)["messages"], functions or []))


def _picture(tokens: list[Token], summary: str, shares: dict[Source, str]) -> View:
    drawn = tokens[:MOST_DRAWN]
    rest = f"… and {len(tokens) - len(drawn):,} more" if len(drawn) < len(tokens) else ""
    boxes = "".join(
        _box(_visible(text), source) + ("<br>" if text.endswith("\n") else "")
        for text, source in drawn
    )
    key = " ".join(_box(share, source) for source, share in shares.items())
    html = (
        f'<div style="{markup.MONOSPACE};margin:6px 0">{boxes} {markup.muted(rest)}</div>'
        f'<div style="font-size:12px">{key} {markup.muted(_SIGNS)}</div>'
    )
    lines = [", ".join([summary, *shares.values()]), *_as_lines(drawn), rest]
    return View(markup.titled("SmolLM2's tokens", summary, html), "\n".join(filter(None, lines)))


def _tokens_of(parts: list[Part]) -> list[Token]:
    """Cut the whole prompt at once, since a token may span two parts. Such a one is the user's."""
    tokens = token_bytes("".join(part.text for part in parts))
    source_of_byte = [
        part.source for part in parts for _ in part.text.encode("utf-8", "surrogatepass")
    ]
    labelled: list[Token] = []
    start = 0
    for token in tokens:
        sources = source_of_byte[start : start + len(token)]
        source = next(each for each in _LABELS if each in sources)
        labelled.append((token_text(token), source))
        start += len(token)
    return labelled


def _visible(token: str) -> str:
    return harmless(token.translate(_UNSEEN))


def _box(text: str, source: Source) -> str:
    colour, border = _LOOKS[source]
    style = (
        f"display:inline-block;margin:1px;padding:2px 3px;border-radius:3px;white-space:pre;"
        f"border:{border} {colour};background-color:{markup.tint(colour, 0.18)}"
    )
    return f'<span style="{style}">{markup.escape(text)}</span>'


def _as_lines(tokens: list[Token]) -> list[str]:
    """The picture as plain text: a line for each run of tokens from one source."""
    runs = [
        (source, " ".join(_visible(text) for text, _ in run))
        for source, run in groupby(tokens, key=lambda token: token[1])
    ]
    return [line if len(runs) == 1 else f"{source:>8}: {line}" for source, line in runs]
