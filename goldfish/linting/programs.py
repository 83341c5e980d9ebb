"""Telling a program from a list. A list that is written in a program is not the one that it sends.

The signs are looked for line by line, and not with Python's parser, because a pasted program often
has prose around it, has lost its indentation or its end, or is in another language.
"""

import re

from goldfish.errors import UnreadableFile

MOST_NAMES = 50
LONGEST_LABEL = 200  # characters before a printed list, on its line

# A line may begin with a prompt, a quoting mark or its number.
_LINE = r"(?m)^(?:In \[\d++\]:|[ \t>.:|\d]){0,80}+"
_ASSIGNED = (
    r"(?:(?:const|let|var) )?(?:\w++\.){0,5}+(\w++)(?:\[[^]\n]{1,40}+\])?(?:: [^=\n]{1,80}+)?"
)
_MESSAGE = r"""(?:\b(?:role|content|parts)['"]?\s?[:=]|Message\(|\(['"](?:system|human)['"],)"""
_API = (
    r"create|chat|a?invoke|a?stream|post|fetch|send|send_?[mM]essage|a?completion|converse"
    r"|generate(?:_?[cC]ontent)?(?:_stream)?|complete|parse"
)

IMPORT = re.compile(_LINE + r"(?:from [\w.]++ import |import [\w.{])")
# Signs that what the code does depends on when it is run, or how often.
BRANCH = re.compile(
    _LINE + r"(?:(?:async )?(?:def|function) \w++\(|(?:while|for|if) ?\(.{0,200}\{\s*$"
    r"|(?:while True|try|for [\w, ]{1,40} in .{1,200}):[ \t\r]*+$|(?:while|for) .{1,200}; do\b"
    r"|(?:async )?(?:class|while|for|if|with)\b.{0,200}:[ \t\r]*+(?:#.*+)?\n[> ]?[ \t]"
    r"|[\w.]{1,80}+ ?[=(].{0,200}\binput\()"
)
SENDING = re.compile(
    _LINE + r"(?:[\w., ]{1,80}+= ?|return |with |for \w++ in |print\()?(?:await )?"
    rf"(?:\w++(?:\(\))?\.){{0,8}}+(?:{_API})\("
)
ADDS_A_MESSAGE = re.compile(
    _LINE
    + rf"""[\w.[\]'"]{{1,80}}(?:\.(?:append|extend|insert|push)\(| \+= )[^)]{{0,80}}{_MESSAGE}"""
    rf"|{_LINE[4:]}return [\[{{][^)]{{0,80}}{_MESSAGE}"
)
NAMES_A_LIST = re.compile(_LINE + rf"{_ASSIGNED} ?= ?(?:\w++\()?[\[{{][^=]{{0,200}}?{_MESSAGE}")
COMPUTED_TEXT = re.compile(r"""['"](?:content|text)['"]: ?(?!null|true|false)[a-z_]""")
# Words before a printed list. Code would leave a bracket or a quote open, or be a comment.
LABEL = re.compile(r"""(?!\s*+(?:return\b|yield\b|#|//))(?:[^({'"]|\([^()]*+\))*+""")


def refusal() -> UnreadableFile:
    return UnreadableFile(
        "It is a program, and lint reads the lists that a program sends. To have it run and "
        "judged, use: goldfish rehearse -- python chat.py. Or add print(messages) just "
        "before the call to the model, talk to the program for three turns, and lint all that it "
        "printed. In JavaScript, use console.log(JSON.stringify(messages))."
    )


def is_notebook(value: object) -> bool:
    return isinstance(value, dict) and "cells" in value and "nbformat" in value


def has_code(text: str) -> bool:
    return any(sign.search(text) for sign in (IMPORT, BRANCH, SENDING))


def is_program(text: str) -> bool:
    """Whether the text has code that may send some other list than the ones written in it.

    Code that only writes a list out, and at most sends it once as it stands, is not a program.
    Nor is code that has nothing to do with messages, as when a log holds a model's reply.
    """
    if "─ locals ─" in text:  # a traceback, with the values that its variables really had
        return False
    if ADDS_A_MESSAGE.search(text) or (COMPUTED_TEXT.search(text) and has_code(text)):
        return True
    names = list(dict.fromkeys(NAMES_A_LIST.findall(text)))[:MOST_NAMES]
    if names and _is_changed(names, text):
        return True
    sends = len(SENDING.findall(text))
    is_passed = bool(names) and re.search(
        rf"[(,=:] ?(?:\w+\.)*(?:{'|'.join(names)})\s*[,)}}]", text
    )
    return sends > 1 or bool((sends or is_passed) and BRANCH.search(text))


def _is_changed(names: list[str], text: str) -> bool:
    """Whether a list with one of these names is added to, cut, or made part of another."""
    name = rf"\b(?:{'|'.join(names)})\b"
    items = r"(?:\[[^]\n]{0,80}+\])"
    methods = "append|extend|insert|pop|remove|clear|reverse|push|shift|unshift|slice|splice|concat"
    uses = (
        rf"{name}{items}*\.(?:{methods})\(",
        rf"{name}{items}* ?\+|\+ ?{name}",
        rf"{name}\[(?:-\d|[\w-]{{0,40}}+:)",
        rf"[=(] ?\[(?:[\w ]{{1,40}}+, ?){{0,8}}{name}[,\]]",
        rf"\bdel {name}|{_LINE[4:]}{name}{items}+ ?=",
        rf"[\[,] ?(?:\*|\.\.\.){name}|\[[^]\n]{{0,80}} in {name}",
        rf"{_LINE[4:]}{name} = [\w.]++\([^)\n]{{0,80}}{name}",
    )
    return any(re.search(use, text, re.MULTILINE) for use in uses)


def is_output(text: str, start: int) -> bool:
    """Whether the value at `start`, in a text that has a program, was printed and not written."""
    label = _label_before(text, start)
    return label is not None and not (label[:1].isspace() or label.rstrip().endswith(("=", "+")))


def is_outside_code(text: str, start: int) -> bool:
    """Whether the value at `start` stands apart from any function, loop or call in the text."""
    label = _label_before(text, start)
    return label is not None and not (label[:1].isspace() and label.rstrip().endswith("="))


def _label_before(text: str, start: int) -> str | None:
    """What the line has before the value at `start`, or None if that is inside an expression."""
    before, newline, label = text[max(start - LONGEST_LABEL, 0) : start].rpartition("\n")
    is_continued = before.rstrip().endswith(("(", "[", ",", "=", "+", "\\")) and not label.strip()
    is_whole_line = newline or start <= LONGEST_LABEL
    return label if is_whole_line and LABEL.fullmatch(label) and not is_continued else None
