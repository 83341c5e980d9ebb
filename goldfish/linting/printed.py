"""Reading what `print(messages)` shows. The text is parsed and nothing in it is ever run.

Python's own parser will not do: reprs such as <FinishReason.STOP: 'STOP'> are not Python, and its
tree for a long list takes gigabytes.
"""

import ast
import re
import warnings
from collections.abc import Iterator
from typing import Any

from goldfish.errors import UnreadableFile
from goldfish.files.reading import MAX_DEPTH, too_deep
from goldfish.linting import unread
from goldfish.linting.objects import as_sent
from goldfish.linting.readers.langchain import TYPES
from goldfish.messages.reply import Reply

TOKEN = re.compile(
    r"""\s*+(?:(?:(?:\#|//)[^\n]{0,1000}+|<OpenAIObject[^<>\n]{0,200}+>\ JSON:)\s*+)*+(?:
      (?P<text>'(?!'')[^'\\\n]*+'|"(?!"")[^"\\\n]*+")
    | (?P<long>\"\"\"(?:[^"]++|"(?!""))*+"{3,})  # Gemini's SDK prints lines so, with no escapes
    | (?P<mark>[][{}(),:])
    | (?P<escaped>[bur]?(?:'''(?:[^'\\]++|\\.|'(?!''))*+'''
        |'(?:[^'\\\n]++|\\.)*+'|"(?:[^"\\\n]++|\\.)*+"))
    | (?P<usage>[\d,]++\ tokens\ in[^\n]{1,40}?\ out(?:\ \(an\ estimate\))?)
    | (?P<number>-?\d++(?:\.\d*+)?(?:[eE][-+]?\d++)?)
    | (?P<key>\w++)\s*+=
    | (?P<call>[\w.]++)\(
    | (?P<name>-?[\w.]++)
    | (?P<gap><\.\.\.[^<>\n]*+>)
    | (?P<object><(?:[^<>\n]++|<[^<>\n]*+>)*+>)
    | (?P<end>\Z)
    | (?P<other>.))""",
    re.VERBOSE | re.DOTALL,
)
LEAD = re.compile(r"\s*(?:Out\s?\[\d+\]:|[A-Za-z_][\w .]{0,40}[=:](?=\s*[\[{]))?")
CONSTANTS = {"True": True, "False": False, "true": True, "false": False}
NOTHING = ("None", "null", "NOT_GIVEN")
ENUM = re.compile(r"<[\w.]+: '(\w*)'>")
DATED = ("datetime.", "Decimal", "TzInfo", "UUID", "PosixPath", "WindowsPath")
STRINGS = ("text", "long", "escaped")
CLOSERS = {"[": "]", "{": "}", "(": ")"}


class Unprintable:
    """Stands for a value that its repr does not give back."""


class Unparsed(Exception):
    """Where the text stopped being data. `is_code` says that a variable or a call stands there."""

    def __init__(self, position: int, reason: str, is_code: bool) -> None:
        self.position, self.reason, self.is_code = position, reason, is_code

    def error(self, text: str) -> UnreadableFile:
        line = text.count("\n", 0, self.position) + 1
        column = self.position - text.rfind("\n", 0, self.position)
        return UnreadableFile(
            f"It is not JSON or a printed Python list: at line {line:,}, column {column:,}, "
            f"{self.reason}. Fix it there, or write the list out again with json.dump()."
        )


class Parser:
    """`end` is where the last value ended. `lists` has the whole "messages" of a broken request."""

    def __init__(self, text: str, start: int | None = None) -> None:
        if start is None:
            start = lead.end() if (lead := LEAD.match(text)) else 0
        self.text = text
        self.lists: list[Any] = []
        self.tokens: Iterator[re.Match[str]] = TOKEN.finditer(text, start)
        self.advance()

    def advance(self) -> None:
        self.token = token = next(self.tokens)
        self.kind = kind = token.lastgroup or ""
        self.word: str = token[kind]
        self.end = token.start()

    def values(self) -> list[Any]:
        values = []
        while self.kind != "end":
            values.append(self.value(1))
            if self.word == ",":
                self.advance()
        return values

    def value(self, depth: int) -> Any:
        kind, word = self.kind, self.word
        if kind in STRINGS:
            return self.string()
        if kind == "call" or word in CLOSERS:
            if depth > MAX_DEPTH:
                raise too_deep()
            self.advance()
            return self.call(word, depth + 1) if kind == "call" else self.group(word, depth + 1)
        value = self.atom()
        self.advance()
        return value

    def atom(self) -> Any:
        if self.word in CONSTANTS or self.word in NOTHING:
            return CONSTANTS.get(self.word)
        if member := ENUM.fullmatch(self.word):
            return member[1]
        if self.kind == "number" or self.word in ("nan", "inf", "-inf"):
            return float(self.word)
        if self.word.startswith("<dict len="):
            return {}
        if self.kind in ("object", "usage", "gap") or self.word.startswith(DATED):
            return Unprintable()
        raise self.failure()

    def string(self) -> Any:
        """One string, or several side by side as pprint writes a long one."""
        pieces = []
        while self.kind in STRINGS:
            pieces.append(self.word[1:-1] if self.kind == "text" else self.unescaped())
            self.advance()
        if len(pieces) == 1 or isinstance(pieces[0], bytes):
            return pieces[0]
        return "".join(map(str, pieces))

    def unescaped(self) -> Any:
        if self.kind == "long":
            return self.word[3:-3]
        try:
            with warnings.catch_warnings(action="ignore"):  # an odd escape is no concern of ours
                return ast.literal_eval(self.word)  # the token is a string literal and no more
        except (SyntaxError, ValueError):
            if self.word.startswith("b"):  # Gemini cuts long bytes short, even inside an escape
                return b"..."
            raise self.failure() from None

    def group(self, opener: str, depth: int) -> Any:
        items, pairs = [], {}
        while self.word != CLOSERS[opener]:
            if self.kind == "gap" and opener == "[" and "more items" in self.word and depth < 6:
                raise self.failure("the SDK left items out when it printed this list")
            if self.word == "..." and opener == "[":
                raise self.failure("items were left out")
            item = self.value(depth)
            if opener == "{" and self.word == ":":
                self.advance()
                pairs[item if isinstance(item, str) else repr(item)] = self.value(depth)
                if item in ("messages", "contents", "input"):
                    self.lists.append(pairs)
            else:
                items.append(item)
            self.separator(CLOSERS[opener])
        self.advance()
        if opener == "{":
            is_set = not pairs and any(not isinstance(item, Unprintable) for item in items)
            return set() if is_set else pairs
        return items[0] if opener == "(" and len(items) == 1 else items

    def call(self, name: str, depth: int) -> Any:
        """An object's repr, as the dict of its fields."""
        fields: dict[str, Any] = {}
        kind = TYPES.get(name) if name[:1].isupper() else None
        if name.endswith(("ModelRequest", "ModelResponse")) and self.word == "parts":
            raise unread.refusal(unread.PYDANTIC_AI)
        while self.word != ")":
            if self.kind == "key":
                key = self.word
                self.advance()
                if (value := self.value(depth)) is not None:
                    fields[key] = value
            elif kind and not fields and self.kind in STRINGS:
                fields["content"] = self.string()
            elif name.startswith(DATED) or self.kind == "gap":
                self.value(depth)
            else:
                raise self.failure(f"{name[:40]}(...) is code, and code is never run", True)
            self.separator(")")
        self.advance()
        if name == "Reply":
            return Reply(str(fields.get("text")))
        if name in ("Unset", "NotGiven"):
            return None
        if kind and (kind == "chat" or "role" not in fields):  # Mistral's classes have a role
            fields["type"] = kind
        return Unprintable() if name.startswith(DATED) else as_sent(fields)

    def separator(self, closer: str) -> None:
        if self.word == ",":
            self.advance()
        elif self.word != closer:
            raise self.failure()

    def failure(self, reason: str = "", is_code: bool = False) -> Unparsed:
        start = self.token.start(self.kind)
        found = ascii(self.text[start : start + 20].partition("\n")[0])
        is_cut = self.kind == "end" or (self.kind == "other" and self.word in "'\"")
        reason = reason or ("it is cut short" if is_cut else f"{found} is unexpected")
        is_variable = self.kind == "name" and "\n" not in self.token[0] and self.word[0] != "."
        return Unparsed(start, reason, is_code or is_variable)
