"""SmolLM2's tokenizer, which cuts text into the same tokens as the recorded server did.

The text is first split into words. Each word starts as single bytes, and neighbours are joined
in the order that the model's merges.txt lists them. This is byte-pair encoding.
"""

import heapq
import re
import unicodedata
from functools import cache, lru_cache
from itertools import chain

from goldfish.errors import GoldfishError, SetupError
from goldfish.support.paths import DATA

MERGES = DATA / "tokenizer" / "merges.txt"
MOST_CHARACTERS = 1_000_000

# Each of these is one token wherever it stands. They are the model's "added tokens".
SPECIAL_TOKENS = (
    *("<|endoftext|>", "<|im_start|>", "<|im_end|>"),
    *("<repo_name>", "<reponame>", "<file_sep>", "<filename>", "<gh_stars>"),
    *("<issue_start>", "<issue_comment>", "<issue_closed>", "<empty_output>"),
    *("<jupyter_start>", "<jupyter_text>", "<jupyter_code>", "<jupyter_output>"),
    "<jupyter_script>",
)
_SPECIAL = re.compile(f"({'|'.join(map(re.escape, SPECIAL_TOKENS))})")

# Python's patterns cannot name a Unicode category. So words are found in a copy of the text in
# which each character is replaced by its kind: see `_kind_of`.
#
# This is Ollama's rule for a model that it has imported, and not the rule in the model's own
# tokenizer.json. Ollama sets punctuation apart first, so "'s" and ' "' are never one token.
_WORD = re.compile(
    r"""
      [ ]?L+          # letters, with the space before them
    | P+              # punctuation
    | N+              # digits and other numbers
    | [ ]?O+          # other signs, such as emoji, with the space before them
    | [ W]+(?![LNO])  # white space, but not its last character where a word follows
    | [ W]
    """,
    re.VERBOSE,
)


def tokenize(text: str) -> list[str]:
    """Return the tokens that the recorded model, SmolLM2, cuts `text` into.

    A token may hold only some bytes of a character. Those bytes are spelt out, as in `\\xe0\\xa4`.
    """
    return [token_text(token) for token in token_bytes(text)]


def token_text(token: bytes) -> str:
    """Return a token as text, with any bytes that are only part of a character spelt out."""
    return token.decode("utf-8", "backslashreplace")


def token_bytes(text: str) -> list[bytes]:
    """Return each token of `text` as bytes. Joined together, they are the text in UTF-8."""
    if not isinstance(text, str):
        raise GoldfishError(
            f"tokenize takes one string, and was given {type(text).__name__}. A list of "
            "messages must be laid out as a prompt first, as in lesson 02."
        )
    if len(text) > MOST_CHARACTERS:
        raise GoldfishError(
            f"The text has {len(text):,} characters, and tokenize takes up to "
            f"{MOST_CHARACTERS:,}. Give it a part at a time."
        )
    tokens: list[bytes] = []
    for part in _SPECIAL.split(text):
        if part in SPECIAL_TOKENS:
            tokens.append(part.encode())
        else:
            tokens += chain.from_iterable(map(_tokens_of_word, _words(part)))
    return tokens


def _words(text: str) -> list[str]:
    kinds = text.translate({ord(character): _kind_of(character) for character in set(text)})
    return [text[word.start() : word.end()] for word in _WORD.finditer(kinds)]


@cache
def _kind_of(character: str) -> str:
    """Return L for a letter, N a number, P punctuation, W white space, and O for the others."""
    category = unicodedata.category(character)[0]
    if character == " ":
        return " "
    if character in "$+<=>^~|":
        return "P"
    if category in "LNP":
        return category
    return "W" if category == "Z" or character in "\t\n\v\f\r\x85" else "O"


@lru_cache(maxsize=50_000)
def _tokens_of_word(word: str) -> tuple[bytes, ...]:
    """Join the word's bytes, always taking the pair that merges.txt lists first.

    The pairs wait in a heap, so that a long text with no spaces does not take quadratic time.
    """
    ranks = _merge_ranks()
    data = word.encode("utf-8", "surrogatepass")
    # The pieces so far, as two maps between the place where each starts and where it ends.
    end_of = {place: place + 1 for place in range(len(data))}
    start_of = {end: start for start, end in end_of.items()}
    waiting: list[tuple[int, int, int, int]] = []

    def offer_pair_at(middle: int) -> None:
        if middle in start_of and middle in end_of:
            start, end = start_of[middle], end_of[middle]
            rank = ranks.get((data[start:middle], data[middle:end]))
            if rank is not None:
                heapq.heappush(waiting, (rank, start, middle, end))

    for middle in range(1, len(data)):
        offer_pair_at(middle)
    while waiting:
        _, start, middle, end = heapq.heappop(waiting)
        if end_of.get(start) == middle and end_of.get(middle) == end:  # else a piece has grown
            del end_of[middle], start_of[middle]
            end_of[start], start_of[end] = end, start
            offer_pair_at(start)
            offer_pair_at(end)
    return tuple(data[start:end] for start, end in end_of.items())


@cache
def _merge_ranks() -> dict[tuple[bytes, bytes], int]:
    """Read each pair that may be joined, with its place in the file."""
    try:
        _heading, _, lines = MERGES.read_text("utf-8").partition("\n")
    except OSError as error:
        raise SetupError(
            f"Cannot read {MERGES}: {error.strerror}. Install the course again."
        ) from None
    # The file writes each byte as one visible character. The 68 bytes that have no such
    # character of their own borrow, in order, those from U+0100 on.
    unseen = [*range(0x21), *range(0x7F, 0xA1), 0xAD]
    borrowed = dict(enumerate(unseen, start=0x100))
    as_bytes = [piece.translate(borrowed).encode("latin-1") for piece in lines.split()]
    pairs = zip(as_bytes[::2], as_bytes[1::2], strict=True)
    return {pair: rank for rank, pair in enumerate(pairs)}
