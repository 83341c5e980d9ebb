"""Taking keys and passwords out of what a server says, in whatever form it echoes them."""

import re
from base64 import b64encode
from collections.abc import Iterable
from html.entities import codepoint2name
from urllib.parse import unquote, urlsplit

HIDDEN = "[key]"
SHORTEST_WITHIN_A_WORD = 4  # a shorter secret is hidden only where it stands alone
SHORTEST_START = 8  # a server may cut what it quotes, and the start of base64 can be decoded
_OTHER_SPELLINGS = {" ": "+", "+": "-", "/": "_"}  # in a form's fields, and in URL-safe base64


def redact(text: str, secrets: Iterable[str]) -> str:
    """Return `text` without any of `secrets`, be they plain, escaped or in base64."""
    longest_first = sorted(filter(None, secrets), key=len, reverse=True)
    patterns = [pattern for secret in longest_first for pattern in _patterns_of(secret)]
    return re.sub("|".join(patterns), HIDDEN, text) if patterns else text


def secrets_in_url(url: str) -> list[str]:
    """Return the URL's password, alone and behind its user. With none, the user is a token."""
    try:
        parts = urlsplit(url)
    except ValueError:
        return []
    user, password = unquote(parts.username or ""), unquote(parts.password or "")
    return [f"{user}:{password}", password or user] if user or password else []


def _patterns_of(secret: str) -> list[str]:
    as_bytes = secret.encode(errors="surrogateescape")
    in_base64 = b64encode(as_bytes).decode()
    if len(secret) < SHORTEST_WITHIN_A_WORD:
        return [rf"(?<!\w){_spelled(form)}(?!\w)" for form in (in_base64, secret)]
    start = in_base64.rstrip("=")[:SHORTEST_START]
    rest = "".join(f"{_spelled(character)}?" for character in in_base64[len(start) :])
    as_a_header = as_bytes.decode("latin-1")  # which is how many servers read one
    return [_spelled(start) + rest, _spelled(secret), _spelled(as_a_header)]


def _spelled(text: str) -> str:
    return "".join(map(_any_spelling_of, text))


def _any_spelling_of(character: str) -> str:
    """A pattern for the character itself, and for its escape in a URL, JSON, a repr or HTML."""
    if character.isascii() and character.isalnum():
        return character  # nothing escapes these
    number = ord(character)
    utf_8 = character.encode(errors="surrogateescape")
    utf_16 = character.encode("utf-16-be", "surrogatepass").hex(" ", 2).split()
    escapes = [
        "".join(f"%(?:25)?{byte:02x}" for byte in utf_8),
        "".join(rf"\\{{1,4}}x{byte:02x}" for byte in utf_8),
        "".join(rf"\\{{1,4}}u{unit}" for unit in utf_16),
        f"&#0*{number};|&#x0*{number:x};|&{codepoint2name.get(number, 'apos')};",
    ]
    plain = re.escape(character + _OTHER_SPELLINGS.get(character, ""))
    return rf"(?:(?i:{'|'.join(escapes)})|\\{{0,3}}[{plain}])"
