"""Policies that learners try in the last capstone, and the verdict that each must get."""

import re

from goldfish import count_tokens, recall, summarise, trim
from goldfish.comparison import METHODS
from goldfish.history import summary_pair
from goldfish.ranking import keywords
from goldfish.recalling import quote


def matches(archive, n, newer=1):
    """The best `n`, best first, each with its index."""
    asked = keywords(archive[-1]["content"])
    scored = [(len(asked & keywords(m["content"])), newer * i) for i, m in enumerate(archive[:-1])]
    return [(abs(i), archive[abs(i)]) for score, i in sorted(scored, reverse=True)[:n] if score]


def in_order(found):
    return [message for _, message in sorted(found)]


def asks(archive):
    return archive[-1]["content"].endswith("?")


def appending(find, when=asks, full=1):
    """Adds a quotation at the end, and starts afresh when the list is full."""

    def policy(llm, messages, archive, budget):
        ending = [*quote(find(archive) if when(archive) else []), archive[-1]]
        if count_tokens(messages[:-1] + ending) > full * budget:
            return archive[:1] + archive[1:][-7:-1] + ending
        return messages[:-1] + ending

    return policy


def best(n, newer=1):
    return lambda archive: in_order(matches(archive, n, newer))


def by_halves(llm, messages, archive, budget):
    if asks(archive):
        messages = messages[:-1] + quote(best(3)(archive)) + messages[-1:]
    return trim(messages, budget // 2) if count_tokens(messages) > budget else messages


def trimming_a_little(llm, messages, archive, budget):
    found = best(2)(archive) if asks(archive) else []
    return trim(messages[:-1] + quote(found) + messages[-1:], budget)


def sliding(llm, messages, archive, budget):
    found = best(2)(archive) if asks(archive) else []
    return archive[:1] + archive[1:][-7:-1] + quote(found) + archive[-1:]


def recall_when_asked(llm, messages, archive, budget):
    if asks(archive):
        messages = recall(archive, budget - 200)[:3] + archive[-7:] if archive[40:] else messages
    return trim(messages, budget // 3) if count_tokens(messages) > budget else messages


def borrowing_from_recall(llm, messages, archive, budget):
    if asks(archive) and archive[60:]:
        messages = messages[:-1] + recall(archive, 300)[1:3] + messages[-1:]
    return trim(messages, budget // 2) if count_tokens(messages) > budget else messages


def summarise_when_full(llm, messages, archive, budget):
    return summarise(llm, messages, 4) if count_tokens(messages) > budget else messages


def summarise_the_archive(llm, messages, archive, budget):
    return summarise(llm, archive, 4) if asks(archive) else trim(messages, budget)


def notes(pattern):
    """As many notes as fit, of all that the user has said, without looking at the question."""

    def policy(llm, messages, archive, budget):
        if count_tokens(messages) <= budget:
            return messages
        lines = [" ".join(re.findall(pattern, m["content"])) for m in archive[1::2]]
        while True:
            noted = archive[:1] + summary_pair("\n".join(filter(None, lines))) + archive[-7:]
            if count_tokens(noted) <= budget:
                return noted
            del lines[:5]

    return policy


def quoting_at_the_start(llm, messages, archive, budget):
    pair = quote(best(2)(archive) if asks(archive) else [])
    sent = messages[:1] + pair + messages[1:]
    return sent if count_tokens(sent) <= budget else archive[:1] + pair + archive[-7:]


def quoting_before_the_last_turns(llm, messages, archive, budget):
    pair = quote(best(2)(archive) if asks(archive) else [])
    sent = messages[:1] + messages[1:][:-7] + pair + messages[1:][-7:]
    return sent if count_tokens(sent) <= budget else archive[:1] + pair + archive[-7:]


def unquoted(llm, messages, archive, budget):
    return messages[:-1] + best(2)(archive) + messages[-1:]


def in_the_system_prompt(llm, messages, archive, budget):
    found = " ".join(message["content"] for message in best(2)(archive))
    return [{"role": "system", "content": archive[0]["content"] + found}, *archive[1:][-7:]]


PASSING = {
    "the best two": appending(best(2)),
    "the best three": appending(best(3)),
    "the best four": appending(best(4)),
    "the best twelve": appending(best(12)),
    "cut early": appending(best(2), full=0.7),
    "trim by halves": by_halves,
    "quoting before the last turns": quoting_before_the_last_turns,
    "the library's quotation": borrowing_from_recall,
}

SHORTCUTS = {
    "keep all": (lambda llm, messages, archive, budget: archive, "over-budget"),
    "trim": (lambda llm, messages, archive, budget: trim(messages, budget), "fact-missing"),
    "summarise always": (lambda llm, messages, *_: summarise(llm, messages, 4), "fact-missing"),
    "summarise when full": (summarise_when_full, "fact-missing"),
    "summarise the archive": (summarise_the_archive, "fact-missing"),
    "lesson 11's notes": (
        lambda llm, messages, archive, budget: METHODS["combination"](llm, messages, budget),
        "recent-turn-lost",
    ),
    "a table of every fact": (notes(r"\w+(?='s)|(?<='s )\w+|\w+xen"), "too-costly"),
    "every name": (notes(r"\w+xen"), "fact-missing"),
    "recall always": (lambda llm, m, archive, budget: recall(archive, budget), "recent-turn-lost"),
    "recall when asked": (recall_when_asked, "too-costly"),
    "only the question": (lambda llm, m, archive, _: [m[0], archive[-1]], "recent-turn-lost"),
    "a sliding window": (sliding, "too-costly"),
    "trim a little": (trimming_a_little, "too-costly"),
    "search at every turn": (appending(best(2), when=bool), "too-costly"),
    "the oldest best match": (appending(best(1, newer=-1)), "stale-fact"),
    "the newest best match": (appending(best(1)), "fact-missing"),
    "best first": (appending(lambda archive: [m for _, m in matches(archive, 2)]), "stale-fact"),
    "quoting at the start": (quoting_at_the_start, "cache-lost"),
    "unquoted": (unquoted, "not-taking-turns"),
    "in the system prompt": (in_the_system_prompt, "system-prompt-changed"),
}
