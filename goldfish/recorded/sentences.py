"""Cut the text of a message into the passages that the stand-in may quote."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from goldfish.history import CLEARED, SUMMARY_MARK
from goldfish.messages.reply import STAND_IN_MARK
from goldfish.messages.shape import Message
from goldfish.recalling.passages import QUOTE_MARK

# The stand-in writes these above its quotations, and reads them again in a summary of its own.
HEADINGS = {
    "system": "The system prompt says:",
    "user": "The user said:",
    "assistant": "The assistant said:",
    "tool": "A tool returned:",
}
_ROLES = {heading: role for role, heading in HEADINGS.items()}
_LONGEST_PASSAGE = 160  # characters

# A reply of the stand-in: its first line, and the headings, quotations and count that follow.
_OWN_LINE = "|".join(["“", *map(re.escape, HEADINGS.values()), r"The user said \d"])
_OWN_REPLY = re.compile(rf"({re.escape(STAND_IN_MARK)}.*(?:\n(?:{_OWN_LINE}).*)*)")
_SPEAKER = re.compile(r"^(user|assistant|system|tool)(?:\b.*? (?:returned|failed))?: ", re.M | re.I)
_PRINTED_MESSAGE = re.compile(r"""role['"]: ['"](\w+)['"], ['"]content['"]: (['"])(.*?)\2[,}]""")
_SENTENCE_END = re.compile(r"(?<!\b[A-Z]\.)(?<!\b[A-Z][a-z]\.)(?<=[.!?…؟।]) |(?<=[。！？])(?=\S)")
_PIECE = re.compile(
    rf".{{1,{_LONGEST_PASSAGE}}}$|.{{1,{_LONGEST_PASSAGE}}}[,;]? |.{{1,{_LONGEST_PASSAGE}}}"
)


class Passage(NamedTuple):
    text: str
    role: str
    message: int  # its index in the list
    pasted: bool = False  # whether it comes from a transcript inside that message


def is_question(text: str) -> bool:
    return text.rstrip("!\"”')").endswith(("?", "؟", "？"))


def passages_of(message: Message, index: int) -> list[Passage]:
    """Read one message. Where it holds a transcript, each speaker's lines are told apart."""
    text, role = str(message.get("content") or ""), message["role"]
    if role == "developer":  # OpenAI's newer name for it
        role = "system"
    if role not in HEADINGS:
        return []
    around, turns = _split_off_transcript(text) if role == "user" else (text, [])
    pasted = [
        passage._replace(pasted=True)
        for speaker, said in turns
        if speaker in HEADINGS
        for passage in _in_text(said, speaker, index)
    ]
    return [*pasted, *_in_text(around, role, index)]


def _split_off_transcript(text: str) -> tuple[str, list[tuple[str, str]]]:
    """Return the words around a transcript, and its turns as (role, text).

    A summariser is sent a whole conversation inside one message, as lines or as a printed list.
    """
    if printed := _PRINTED_MESSAGE.findall(text):
        around = text.partition("[{")[0] + text.rpartition("}]")[2]
        return around, [(role, said.replace("\\n", "\n")) for role, _, said in printed]
    before, *labelled = _SPEAKER.split(text)
    roles, texts = [label.lower() for label in labelled[::2]], labelled[1::2]
    if "user" not in roles or (len(roles) == 1 and "\n\n" not in text):
        return text, []
    texts[-1], _, after = texts[-1].partition("\n\n")
    return f"{before}\n{after}", list(zip(roles, texts, strict=True))


def _in_text(text: str, role: str, index: int) -> Iterator[Passage]:
    if role != "user" and text.strip() in (CLEARED, "Understood."):  # the library's own fillers
        return
    if role == "assistant" and STAND_IN_MARK in text:  # it only repeats the rest of the list
        return
    for part in _OWN_REPLY.split(text.replace(SUMMARY_MARK, "").replace(QUOTE_MARK, "")):
        if part.startswith(STAND_IN_MARK):  # a summary: its quotations are all that is left
            yield from _quoted_in(part, index)
        else:
            for line in part.splitlines():
                yield from (Passage(piece, role, index) for piece in _pieces(line))


def _quoted_in(own_reply: str, index: int) -> Iterator[Passage]:
    role = "user"
    for line in own_reply.splitlines():
        role = _ROLES.get(line, role)
        if line.startswith("“") and line.endswith("”"):  # a cap may have cut the last one short
            yield from (Passage(piece, role, index) for piece in _pieces(line[1:-1]))


def _pieces(line: str) -> list[str]:
    """Cut a line at its questions. Statements stay together, since "She is 3" needs "my cat"."""
    runs: list[str] = []
    for sentence in filter(None, _SENTENCE_END.split(" ".join(line.split()))):
        joined = f"{runs[-1]} {sentence}" if runs else ""
        follows_a_statement = bool(runs) and not is_question(runs[-1])
        if follows_a_statement and not is_question(sentence) and len(joined) <= _LONGEST_PASSAGE:
            runs[-1] = joined
        else:
            runs.append(sentence)
    return [piece.strip() for run in runs for piece in _PIECE.findall(run)]
