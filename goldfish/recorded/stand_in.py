"""What the stand-in says: quotations that show what a model could have known from the list.

It never guesses what was meant, and so never says that the list lacks an answer.
"""

from collections import defaultdict

from goldfish.messages.reply import STAND_IN_MARK
from goldfish.messages.shape import Message
from goldfish.messages.tokens import text_tokens
from goldfish.ranking import mentions, words
from goldfish.recorded.sentences import HEADINGS, Passage, is_question, passages_of

NOTICE = f"{STAND_IN_MARK} Plain code, not a model."

# These are in tokens of quotation. A reply is resent with every later call, so it is kept small.
SHORT_LIST = 100  # if the user has said no more than this, all of it is quoted
LEAST_ROOM, MOST_ROOM = 45, 300  # otherwise a third of the newest message, within these bounds

_MOST_WORDS_SOUGHT = 200  # from the end of the newest message


def answer(messages: list[tuple[int, Message]], notice: str, cap: float) -> str:
    """Write the reply: `notice`, then quotations. Each message comes with its index in the list."""
    newest = max((index for index, message in messages if message["role"] == "user"), default=-1)
    passages = [each for index, message in messages for each in passages_of(message, index)]
    in_newest = [each for each in passages if each.message == newest]
    sought = " ".join(each.text for each in in_newest if not each.pasted)
    if pasted := [each for each in in_newest if each.pasted]:
        passages = pasted  # the transcript is the conversation, and the rest only speaks of it
    else:
        notice += _what_came_before(messages, newest)
    passages = _without_repeats(passages)

    said = [each for each in passages if each.role == "user"]
    wanted = _best_first(passages, sought, newest)
    room = cap - text_tokens(_worded(notice, [], len(said))) - text_tokens(HEADINGS["user"])
    if _size(said) <= min(SHORT_LIST, room):
        # What a real model answered is worth quoting too, while there is room.
        replies = [each for each in passages if each.role == "assistant" and not each.pasted]
        others = [each for each in dict.fromkeys([*wanted, *replies]) if each.role != "user"]
        chosen = {*said, *_as_many_as_fit(others, min(LEAST_ROOM, room - _size(said)))}
    else:
        least = SHORT_LIST if pasted else LEAST_ROOM
        sent = sum(text_tokens(each.get("content")) for index, each in messages if index == newest)
        usual_room = min(max(sent // 3, least), MOST_ROOM)
        chosen = {*_as_many_as_fit(wanted, min(usual_room, room))}
    chosen.update(wanted[:1])  # however long it is
    left_out = sum(each not in chosen for each in said)
    return _worded(notice, [each for each in passages if each in chosen], left_out)


def _what_came_before(messages: list[tuple[int, Message]], newest: int) -> str:
    if newest == 0:
        return " No message came before the user's."
    if newest == 1 and messages[0][0] == 0 and messages[0][1]["role"] == "system":
        return " Only the system prompt came before the user's message."
    return ""


def _without_repeats(passages: list[Passage]) -> list[Passage]:
    """Keep the last of each, since it may overrule something that was said in between."""
    last = {(each.role, each.text): place for place, each in enumerate(passages)}
    return [passages[place] for place in sorted(last.values())]


def _best_first(passages: list[Passage], sought: str, newest: int) -> list[Passage]:
    """Rank what the user said, with any new tool result and anything else that shares a word."""
    earlier = [each for each in passages if each.message != newest or each.pasted]
    last_words = " ".join(sought.split()[-_MOST_WORDS_SOUGHT:])
    scores: dict[Passage, float] = defaultdict(float)
    for places in mentions(last_words, [each.text for each in earlier]).values():
        for place in places:
            scores[earlier[place]] += 1 / len(places)  # a rare word says more

    def is_new_result(passage: Passage) -> bool:
        return passage.role == "tool" and passage.message > newest

    def merit(place: int) -> tuple[float, ...]:
        passage = passages[place]
        return (
            is_new_result(passage),
            not is_question(passage.text),
            # The words around a transcript ask for all of it, whichever of them it shares.
            0 if passage.pasted else scores[passage],
            passage.message == newest,
            _signs_of_a_fact(passage.text),
            # Of two matches, the later may correct the other. Of the rest, the oldest is the one
            # that a learner will be testing for.
            place if scores[passage] and not passage.pasted else -place,
        )

    def is_wanted(passage: Passage) -> bool:
        if passage.pasted:
            return passage.role in ("user", "tool")
        return passage.role == "user" or is_new_result(passage) or scores[passage] > 0

    ranked = (passages[place] for place in sorted(range(len(passages)), key=merit, reverse=True))
    return list(filter(is_wanted, ranked))


def _signs_of_a_fact(text: str) -> int:
    """Count two signs that it will be asked about: a name or a number, and the first person."""
    has_a_name = any(word[0].isdigit() or word[:2].istitle() for word in text.split()[1:])
    is_personal = not {"i", "my", "we", "our"}.isdisjoint(words(text))
    return has_a_name + is_personal


def _as_many_as_fit(passages: list[Passage], room: float) -> list[Passage]:
    kept = []
    for passage in passages:
        if (size := _size([passage])) <= room:
            kept.append(passage)
            room -= size
    return kept


def _size(passages: list[Passage]) -> int:
    return sum(text_tokens(f"\n“{each.text}”") for each in passages)


def _worded(notice: str, quoted: list[Passage], left_out: int) -> str:
    lines = [notice]
    for role in sorted(HEADINGS, key=lambda role: role != "user"):
        quotations = [f"“{each.text}”" for each in quoted if each.role == role]
        if quotations:
            lines += [HEADINGS[role], *quotations]
    if left_out:
        lines.append(f"The user said {left_out:,} more, not quoted here.")
    return "\n".join(lines)
