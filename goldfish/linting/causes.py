"""Causes that show only in a list as a whole, or from one print of it to the next."""

import re
from itertools import takewhile

from goldfish.linting.conversations import Conversation
from goldfish.linting.system_prompt import prompts_beside
from goldfish.rules.catalogue import RULES
from goldfish.rules.entry import ASSISTANT, RESULTS, SYSTEM, USER, Entry
from goldfish.rules.finding import Finding
from goldfish.rules.reader import Reader
from goldfish.rules.turns import is_a_welcome
from goldfish.support.text import join_parts

# A list is spelt with a letter a message: system, user, assistant, calls, results.
LETTERS = {SYSTEM: "s", USER: "u", ASSISTANT: "a", RESULTS: "r"}
SOUND = re.compile(r"s*+(?:u(?:cr++)*+a)*+(?:u(?:cr++)*+c?)?")
CROSSED = re.compile(r"(?<!u)u(u++)(?:au++)?aa++")
SAME_START = 16  # characters of a system prompt; one that begins otherwise is for another task
LONGEST_WORD = 20
SIGNS_OF_ORDER = (
    *("starts-with-reply", "starts-with-call", "system-not-first", "system-in-list"),
    *("reply-missing", "question-missing", "result-missing", "result-before-call"),
    *("orphan-result", "calls-dropped", "message-between", "signature-missing"),
)


def explain(entries: list[Entry], is_request: bool) -> None:
    """`is_request` says that the list was to be sent as it is, and so should not end on a reply."""
    if any(entry.findings for entry in entries):
        spoken = [e for e in entries if e.text or e.calls or e.role != ASSISTANT or e.is_empty]
        letters = "".join("c" if e.calls else LETTERS.get(e.role, "?") for e in spoken)
        if not SOUND.fullmatch(letters):
            _explain_order(spoken, letters, is_request)
            _explain_crossing(spoken, letters)


def _explain_order(entries: list[Entry], letters: str, is_request: bool) -> None:
    said = letters.lstrip("s")
    start, backwards = len(letters) - len(said), bool(SOUND.fullmatch(said[::-1]))
    if backwards and said.endswith("s") and len(said) > 3 and not start:
        sign = "The system prompt is last, and all else is in order when read in reverse"
    elif backwards and "rc" in said:
        sign = "Results come before their tool calls, and all is in order when read in reverse"
    elif len(said) > 4 and said[0] == "a" and said[-2:] == "uu" and SOUND.fullmatch(said[-2::-1]):
        sign = "From here to the last question, the messages are in order only when read in reverse"
    elif is_request and said[:2] == "uu" and said[-1] == "a" and SOUND.fullmatch(said[1:]):
        sign = "This question has no reply, and the request ends on a finished turn"
    else:
        return
    signs = [f for entry in entries for f in entry.findings if f.code in SIGNS_OF_ORDER]
    if not signs:
        return
    for entry in entries:
        entry.acquit(*SIGNS_OF_ORDER)
    error = next((finding for finding in signs if finding.severity == "error"), None)
    culprit = next((e for e in entries if error and e.index == error.index), entries[start])
    culprit.blame("newest-first", sign=sign)
    if error:
        culprit.amend(severity="error", rejected_by=error.rejected_by)


def _explain_crossing(entries: list[Entry], letters: str) -> None:
    for found in CROSSED.finditer(letters):
        crossed = entries[found.start() : found.end()]
        codes = {finding.code for entry in crossed for finding in entry.findings}
        if codes >= {"reply-missing", "question-missing"}:
            for entry in crossed:
                entry.acquit("reply-missing", "question-missing")
                entry.is_explained = True
            entries[found.start(1)].blame("list-shared")


def compare(earlier: Conversation, later: Conversation, reader: Reader) -> Finding | None:
    """What went wrong between two prints of a list, if the second does not carry the first on."""
    (old_prompt, old), (prompt, new) = _split(earlier, reader), _split(later, reader)
    asked = [entry.text for entry in old if entry.role == USER]
    asks = [entry.text for entry in new if entry.role == USER]
    if not (asked and asks and asked[-1]):
        return None
    old_orders, orders = old_prompt or _prompt_beside(earlier), prompt or _prompt_beside(later)
    is_kept = any(_quotes(text, asked[-1]) for text in [orders, *asks])
    is_alike = orders[:SAME_START] == old_orders[:SAME_START] or not orders
    has_summary = len(later.messages) - len(new) > len(earlier.messages) - len(old)
    is_afresh = len(asks) == 1 and _opens_afresh(old, new) and not (is_kept or asks[0] == asked[0])
    if is_afresh and is_alike and not has_summary:
        return RULES["list-rebuilt"].finding("list-rebuilt", None, reader.form)
    if asks[-len(asked) :] == asked and asks[0] not in asked:
        sign = "Since the list printed before this one, the new turn was put ahead of the old"
        return RULES["newest-first"].finding("newest-first", None, reader.form, sign=sign)
    if old_prompt and not prompt and is_kept and asks != asked:
        change = "the system prompt was dropped"
    elif prompt.startswith(old_prompt) and prompt[len(old_prompt) :].strip() in old_prompt.strip():
        is_grown = bool(prompt[len(old_prompt) :].strip())
        is_lost = not is_kept and asks[0] == asked[0] and 1 < len(asked) == len(asks)
        if not (is_grown or (is_lost and asks[-1] not in asked[-1])):
            return None
        change = (
            "the system prompt has grown by text that it already had"
            if is_grown
            else "the newest question was dropped and the oldest kept"
        )
    else:
        return None
    return RULES["history-changed"].finding("history-changed", None, reader.form, change=change)


def _opens_afresh(old: list[Entry], new: list[Entry]) -> bool:
    """Whether `new` has nothing before its question but the greeting that the program opens with.

    A list that was cut to its last messages opens with a reply too, but with a later one.
    """
    old_opening, opening = _opening(old), _opening(new)
    if not opening or opening == old_opening:
        return True
    is_later_reply = any(entry.text in opening for entry in old[len(old_opening) :])
    are_greetings = bool(old_opening) and is_a_welcome(old[:1]) and is_a_welcome(new[:1])
    return are_greetings and not is_later_reply


def _opening(entries: list[Entry]) -> list[str]:
    return [entry.text for entry in takewhile(lambda entry: entry.role != USER, entries)]


def _quotes(text: str, question: str) -> bool:
    """Whether `text` holds the question. A short one, such as "hi", is inside many a word."""
    if question not in text or len(question) > LONGEST_WORD or not question.isascii():
        return question in text
    return bool(re.search(rf"(?<![A-Za-z]){re.escape(question)}(?![A-Za-z])", text))


def _prompt_beside(conversation: Conversation) -> str:
    prompts = prompts_beside(conversation.request)
    return join_parts(text or "" for prompt in prompts for text in prompt.texts)


def _split(conversation: Conversation, reader: Reader) -> tuple[str, list[Entry]]:
    entries = reader.read_all(conversation.messages)
    prompt = next((entry.text for entry in entries if entry.role == SYSTEM), "")
    return prompt, [entry for entry in entries if entry.role != SYSTEM]
