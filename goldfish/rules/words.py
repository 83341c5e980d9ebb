"""Naming a value for a beginner, without running any code of its own."""

from goldfish.support.text import shorten

KINDS = {
    str: "a string",
    dict: "a dict",
    list: "a list",
    tuple: "a tuple",
    set: "a set",
    bytes: "bytes",
    int: "a number",
    float: "a number",
    bool: "True or False",
    type(None): "None",
}
LONGEST_QUOTE = 60


def kind_of(value: object) -> str:
    if type(value) in KINDS:
        return KINDS[type(value)]
    if callable(value):
        return "a function"
    name = type(value).__name__
    return f"{'an' if name[:1].lower() in 'aeio' else 'a'} {name} object"


def quoted(value: object) -> str:
    """A string in quotes, shortened and safe to print; anything else by its kind."""
    if not isinstance(value, str):
        return kind_of(value)
    start = shorten(value, LONGEST_QUOTE, keep_spaces=True)
    # Whatever cannot be seen is spelt out, since it may be the very mistake.
    return '"' + "".join(c if c.isprintable() else ascii(c)[1:-1] for c in start) + '"'


def listed(words: list[str], last: str = "and", most: int = 5) -> str:
    if len(words) > most:
        words = [*words[:4], f"{len(words) - 4:,} more"]
    return f"{', '.join(words[:-1])} {last} {words[-1]}" if len(words) > 1 else "".join(words)


def text_or_nothing(value: object) -> str:
    return value if isinstance(value, str) else ""
