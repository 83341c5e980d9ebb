"""Keep the whole conversation, and send only what bears on the newest turn."""

from collections.abc import Callable
from contextvars import ContextVar
from itertools import pairwise

from goldfish.history import head_length, kept_before, trim
from goldfish.messages.shape import Messages, turn_starts
from goldfish.messages.tokens import added_tokens, message_tokens, text_tokens
from goldfish.recalling.passages import Passage, best_first, quotation, read_passages
from goldfish.rules.refusal import refuse_errors

PASSAGE_TOKENS = 160  # at most, and less where that would leave room for only a few
RECENT_SHARE = 20  # the turns before the newest get a twentieth of the room, and any that is left

_WRAPPING = sum(map(message_tokens, quotation([Passage(0, "", "")])))
_has_searched = ContextVar("has_searched", default=False)


def recall(messages: Messages, max_tokens: int) -> Messages:
    """A list to send: system messages, older text that bears on the newest turn, the last turns.

    Go on appending to `messages`, and not to the result, or the rest is forgotten.
    Raises BudgetTooSmall if there is no room even for the newest turn.
    """
    trimmed = trim(messages, max_tokens)
    _require_our_shape(messages, "Nothing was recalled.")
    _has_searched.set(True)
    head_end = head_length(messages)
    starts = [start for start in turn_starts(messages) if start >= head_end]
    if len(trimmed) == len(messages) or not starts:
        return trimmed

    room = max_tokens - _tokens_from(messages, starts[-1])
    # "And why is that?" means nothing without the turn before it, which may take up to half.
    previous = sum(map(message_tokens, messages[starts[-2:][0] : starts[-1]]))
    share = max(room // RECENT_SHARE, previous if 2 * previous <= room - _WRAPPING else 0)
    cut = _earliest_start(messages, starts, share)
    spare = max_tokens - _tokens_from(messages, cut) - _WRAPPING
    if spare <= 0:
        return trimmed

    passages = read_passages(messages[head_end:cut], min(PASSAGE_TOKENS, max(spare // 3, 25)))
    # A system message stays an instruction, where a quotation would make it mere data.
    passages = [p for p in passages if messages[head_end + p.message]["role"] != "system"]
    chosen = _that_fit(messages[starts[-1]]["content"], passages, spare)
    cut = _earliest_start(messages, starts, room - sum(map(message_tokens, quotation(chosen))))
    quoted = quotation(p for p in chosen if head_end + p.message < cut)
    return kept_before(messages, cut) + quoted + messages[cut:]


def quote(messages: Messages) -> Messages:
    """The pair of messages in which `recall` would quote these. With nothing to quote, `[]`."""
    _require_our_shape(messages, "Nothing was quoted.")
    _has_searched.set(True)
    return quotation(read_passages(messages))


def run_policy(policy: Callable[[Messages], Messages], messages: Messages) -> tuple[Messages, bool]:
    """Call a memory policy. Return its list, and whether it used `recall` or `quote`.

    If it did, its list is only for sending, and it needs the whole conversation again next time.
    The list itself cannot tell: with nothing worth quoting, it looks like a trimmed one.
    """
    before = _has_searched.set(False)
    try:
        return policy(messages), _has_searched.get()
    finally:
        _has_searched.reset(before)


def _require_our_shape(messages: Messages, lead: str) -> None:
    """Plain talk is let through: to try every rule on it takes as long as the search."""
    if not isinstance(messages, list) or not all(map(_is_plain, messages)):
        refuse_errors(messages, sending=False, lead=lead)


def _is_plain(message: object) -> bool:
    return (
        isinstance(message, dict)
        and message.get("role") in ("system", "user", "assistant")
        and isinstance(message.get("content"), str)
        and not (message.get("tool_calls") or message.get("results"))
    )


def _tokens_from(messages: Messages, cut: int) -> int:
    """The most that the list takes with no quotation, if its recent turns begin at `cut`."""
    kept = kept_before(messages, cut) + messages[cut:]
    return added_tokens(messages[0]["role"] == "system") + sum(map(message_tokens, kept))


def _earliest_start(messages: Messages, starts: list[int], room: int) -> int:
    """Where the recent turns begin, if those before the newest may take `room` tokens."""
    for end, start in pairwise(reversed(starts)):
        room -= sum(map(message_tokens, messages[start:end]))
        if room < 0:
            return end
    return starts[0]


def _that_fit(question: str, passages: list[Passage], room: int) -> list[Passage]:
    chosen = []
    for place in best_first(question, passages):
        tokens = text_tokens(f"\n{passages[place].line}")
        if tokens <= room:
            chosen.append(place)
            room -= tokens
        elif room < 20:
            break
    return [passages[place] for place in sorted(chosen)]
