"""Picking the printed values out of other text: a terminal session, a log, a traceback."""

import re
from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

from goldfish.errors import UnreadableFile
from goldfish.linting import programs, unread
from goldfish.linting.detect import is_message
from goldfish.linting.printed import Parser, Unparsed
from goldfish.linting.rejection import Rejecter, rejecter_in

DECORATION = re.compile(r"\x1b\[[\d;]{0,30}m|│")  # colours, and the lines that rich draws
CURLED = re.compile("[“‘](role|content|parts)[”’]:")  # as a forum shows quotes
STRAIGHT = str.maketrans("“”‘’", "\"\"''")
START = re.compile(
    r"""\[(?=\s*+(?:[{(#]|//|<OpenAI|[\w.]++\())|\{(?=\s*+['"])|"(?=\[?\{\\")|b'(?=\[?\{")"""
)
MESSAGE = re.compile(r"""\b(role|parts|content)['"]?\s?[:=]""")
# A traceback quotes the program, whose lists were never sent as they stand there.
QUOTED_CODE = re.compile(
    r'^  File ".*\n(?:    .*\n)++'
    r"|^(?:Cell In|File |<ipython-input).*\n(?:(?: ++|-++> )\d++ .*\n)++",
    re.MULTILINE,
)
# The words with which a log may begin a line. Data has quotes, or brackets left open.
MARGIN_WORD = re.compile(r"""\s*+(?:[^\s'"(){}[\]]|\[[^][{('"]++\]|\([^][{()'"]++\))++(?=\s|$)""")
VARYING = re.compile(r"\[.*\]|\d+")  # from line to line: a level, a thread, a time
MOST_MARGIN_WORDS = 12
OTHER_TEXT = None  # among the values, where a line of something else stood between two


class Found(NamedTuple):
    """`failure` is about the longest thing that looked like messages and could not be read.

    If it `is_cut`, it matters more than the values that could.
    """

    values: list[Any]
    is_printed: bool = False
    is_among_text: bool = False
    failure: UnreadableFile | None = None
    is_cut: bool = False
    rejecter: Rejecter | None = None
    text: str = ""  # all of it, where the values were among other text


def printed_values(text: str) -> Found:
    text = DECORATION.sub("", text.lstrip("\ufeff"))
    text = text.translate(STRAIGHT) if CURLED.search(text) else text
    try:
        values = Parser(text).values()
        if values and all(isinstance(value, list | dict) for value in values):
            return Found(values, is_printed=True)
        whole = None
    except Unparsed as problem:
        whole = problem.error(text) if text.lstrip()[:1] in "[{(" else None
    rejecter = rejecter_in(text)
    text = QUOTED_CODE.sub(lambda code: "\n" * code[0].count("\n"), text)
    if programs.is_program(text):
        found = _search(_without_margins(text), partial(programs.is_output, text))
        failure = found.failure if found.is_cut else programs.refusal()
        return found._replace(failure=failure, rejecter=rejecter)
    is_wanted = partial(programs.is_outside_code, text) if programs.BRANCH.search(text) else None
    found = _search(_without_margins(text), is_wanted)
    if found.is_cut:  # a terminal breaks long lines anywhere, even inside a string
        unwrapped = _search(text.replace("\r", "").replace("\n", ""))
        found = found if unwrapped.failure else unwrapped
    failure = unread.named_in(text) or found.failure or (None if found.values else whole)
    return found._replace(failure=failure, rejecter=rejecter, text=text)


def _search(text: str, is_wanted: Callable[[int], bool] | None = None) -> Found:
    """Find the values in a text, or only those whose starting position `is_wanted`.

    Each stretch is read once: after one that fails, the search goes on from where it did.
    """
    values: list[Any] = []
    position, longest = 0, 0
    worst, worst_length, is_cut = None, 0, False
    while opening := START.search(text, position):
        start = opening.start()
        parser = Parser(text, start)
        if values and text.count("\n", position, start) > 1:
            values.append(OTHER_TEXT)
        try:
            value = parser.value(1)
            position = parser.end
            if is_wanted and not is_wanted(start):
                continue
            values.append(value)
            longest = max(longest, position - start)
            if parser.word == "]":  # these messages are the end of a list whose start is lost
                while values and (values[-1] is OTHER_TEXT or is_message(values[-1])):
                    values.pop()
        except Unparsed as problem:
            position = max(problem.position, start + 1)
            if is_wanted and not is_wanted(start):
                continue
            values += parser.lists
            if MESSAGE.search(text, start, position) and not parser.lists:
                is_cut |= not problem.is_code and (not start or text[start - 1] == "\n")
                if position - start > worst_length:
                    worst, worst_length = problem, position - start
    is_cut |= bool(worst and not worst.is_code and worst_length > longest)
    return Found(values, True, True, worst.error(text) if worst else None, is_cut)


def _without_margins(text: str) -> str:
    """Blank the words, such as a time or a `>`, that a line begins with as its neighbour does."""
    lines = text.split("\n")
    before: list[tuple[str, int]] = []
    kept, this = [], _first_words(lines[0])
    for line, following in zip(lines, [*lines[1:], ""], strict=True):
        after = _first_words(following)
        width = max(_shared_width(this, before), _shared_width(this, after))
        kept.append(" " * width + line[width:])
        before, this = this, after
    return "\n".join(kept)


def _first_words(line: str) -> list[tuple[str, int]]:
    """Each word with what varies made alike, and where it ends."""
    words: list[tuple[str, int]] = []
    end = 0
    while len(words) < MOST_MARGIN_WORDS and (word := MARGIN_WORD.match(line, end)):
        words.append((VARYING.sub("0", word[0].strip()), end := word.end()))
    return words


def _shared_width(words: list[tuple[str, int]], others: list[tuple[str, int]]) -> int:
    width = 0
    for (word, end), (other, _) in zip(words, others, strict=False):
        if word != other:
            break
        width = end
    return width
