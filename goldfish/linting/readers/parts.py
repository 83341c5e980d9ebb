"""Content that is a list of typed parts, as OpenAI and Anthropic write it."""

from goldfish.rules.entry import Entry
from goldfish.rules.reader import Raw
from goldfish.rules.words import kind_of

TEXT_PART = 'Write text as {"type": "text", "text": text}, or make the whole content one string.'
TEXT_OR_PARTS = "a string or a list of parts"


def typed_parts(entry: Entry, content: list[object]) -> list[Raw]:
    """The well-formed parts. Their text goes to the entry, and any other part is blamed."""
    parts, texts = [], []
    for part in content:
        if not isinstance(part, dict):
            problem = f"is {kind_of(part)}, where a dict is needed"
        elif not isinstance(part.get("type"), str):
            problem = 'has no "type"'
        elif part["type"] == "text" and not isinstance(part.get("text"), str):
            problem = f'is a text part whose "text" is {kind_of(part.get("text"))}'
        else:
            parts.append(part)
            texts.append(part["text"] if part["type"] == "text" else "")
            continue
        entry.blame_once("bad-part", problem=problem, advice=TEXT_PART)
        entry.has_more = True
    entry.text = "".join(texts)
    return parts
