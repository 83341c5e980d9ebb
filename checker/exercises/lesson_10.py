"""Lesson 10, Clear and summarise: clearing old results, and the cache that an edit forfeits."""

import copy
from itertools import takewhile
from typing import Any

from checker.draw import Draw
from checker.exercise import Exercise, Mistake
from checker.exercises.lesson_10_summary import summarise_before
from checker.exercises.long_lists import expect_messages, leaving_alone, tool_turn
from checker.expect import expect_list, expect_unchanged, expect_well_formed, stored
from checker.verdict import Wrong, brief, case
from goldfish.history import CLEARED, clear_results
from goldfish.shape import Message, Messages, snapshot

clear_old = Exercise(
    "clear_old",
    imports="import copy",
    hints=[
        "`edited = copy.deepcopy(messages)` copies the list and everything inside it. You can "
        "change `edited` freely, and return it.",
        "Collect the `tool_results` messages of `edited` in a list. `[:-1]` is all but the newest.",
        'For each of those, loop over `message["results"]` and set '
        '`result["content"] = "[cleared]"`.',
    ],
    takeaway="Clearing keeps the shape of the list, and the ids, and drops only the bulk.",
    mistakes=[
        Mistake("earlier-message-changed", "copy.deepcopy(messages)", "messages.copy()"),
        Mistake("newest-cleared", "holders[:-1]", "holders"),
        Mistake("old-result-kept", "holders[:-1]", "holders[:1]"),
        Mistake("old-result-kept", 'message["results"]', 'message["results"][:1]'),
        Mistake("wrong-placeholder", '= "[cleared]"', '= "gone"'),
        Mistake("id-lost", 'result["content"]', 'result["id"]'),
        Mistake("key-added", 'result["content"]', 'message["content"]'),
        Mistake(
            "message-removed",
            "return edited",
            "return [m for m in edited if m not in holders[:-1]]",
        ),
    ],
)


@clear_old.starts_as
def _clear_old_starter(messages: Messages) -> Messages:
    """Return a copy in which only the newest tool_results message keeps its contents."""
    ...


@clear_old.solved_by
def _clear_old(messages: Messages) -> Messages:
    """Return a copy in which only the newest tool_results message keeps its contents."""
    edited = copy.deepcopy(messages)
    holders = [message for message in edited if message["role"] == "tool_results"]
    for message in holders[:-1]:
        for result in message["results"]:
            result["content"] = "[cleared]"
    return edited


@clear_old.also_solved_by
def _clear_old_from_the_end(messages: Messages) -> Messages:
    edited: Messages = []
    seen = False
    for message in reversed(messages):
        if "results" in message:
            if seen:
                results = [{**result, "content": "[cleared]"} for result in message["results"]]
                message = {"role": "tool_results", "results": results[::-1]}
            seen = True
        edited.insert(0, message)
    return edited


@clear_old.also_solved_by
def _clear_old_by_index(messages: Messages) -> Messages:
    edited = messages[:]
    for i in [i for i, message in enumerate(messages) if message["role"] == "tool_results"][:-1]:
        edited[i] = {"role": "tool_results", "results": []}
        for result in messages[i]["results"]:
            flag = result.get("is_error", False)
            edited[i]["results"] += [{"id": result["id"], "content": "[cleared]", "is_error": flag}]
    return edited


@clear_old.judged_by
def _judge_clear_old(answer: Any, draw: Draw) -> None:
    failed = tool_turn(draw, 3)
    failed[2]["results"][1]["is_error"] = True
    start = draw.conversation(1, system=True)
    lists = {
        "two tool turns": start + tool_turn(draw) + tool_turn(draw),
        "four tool turns, some with several calls, one of which failed": (
            tool_turn(draw, 2) + failed + tool_turn(draw) + tool_turn(draw, 2)[:-1]
        ),
        "one tool turn, long ago": tool_turn(draw) + draw.conversation(3),
        "a list with no tool results": start,
        "an empty list": [],
    }
    for description, messages in lists.items():
        with case(description):
            edited, expected = leaving_alone(messages, answer), clear_results(messages)
            expect_messages(edited)
            if len(edited) < len(messages):
                raise Wrong(
                    "message-removed",
                    f"Your list has {len(edited)} messages, and the original has {len(messages)}.",
                    "Every message, in its place. Only the `content` of old results changes.",
                    "A call whose result is gone makes the list invalid.",
                    messages=edited,
                )
            for index, wanted in enumerate(expected):
                if wanted["role"] == edited[index]["role"] == "tool_results":
                    _compare_results(edited, index, wanted, messages[index])
            expect_well_formed(edited)
            expect_list(edited, expected, old=len(expected))


def _compare_results(edited: Messages, index: int, wanted: Message, original: Message) -> None:
    def wrong(code: str, did: str, needed: str, why: str = "") -> Wrong:
        return Wrong(code, f"Message {index} {did}", needed, why, messages=edited, index=index)

    results = edited[index].get("results")
    if not isinstance(results, list) or not all(isinstance(result, dict) for result in results):
        raise wrong("results-replaced", f"has {brief(results)} as its results.", _ONLY_CONTENT)
    for key in sorted(set(edited[index]) - set(wanted), key=str):
        raise wrong("key-added", f"has a new key, {brief(key)}.", _ONLY_CONTENT)
    for right, before in zip(wanted["results"], original["results"], strict=True):
        result = next((result for result in results if result.get("id") == right["id"]), None)
        if result is None:
            why = "The id is what joins a result to its call."
            raise wrong("id-lost", f"has lost the id `{right['id']}`.", _ONLY_CONTENT, why)
        if bool(result.get("is_error")) != bool(right.get("is_error")):
            why = "The model would be misled about which calls failed."
            raise wrong("flag-lost", "has lost or gained an `is_error`.", _ONLY_CONTENT, why)
        if result.get("content") == right["content"]:
            continue
        if right["content"] != CLEARED:
            needed, why = (
                "The newest results as they were.",
                "The model may not have read them yet.",
            )
            raise wrong("newest-cleared", "holds the newest results, now changed.", needed, why)
        needed = f'`"{CLEARED}"` as the `content` of every result in every older message.'
        if result.get("content") == before["content"]:
            raise wrong("old-result-kept", "still has an old result in full.", needed)
        raise wrong("wrong-placeholder", f"has the content {brief(result.get('content'))}.", needed)


_ONLY_CONTENT = 'Each result as it was, but for `result["content"]`.'


to_reread = Exercise(
    "to_reread",
    hints=[
        "Count how many messages at the start are equal in both lists. Stop at the first that "
        "differs, even if later ones match again.",
        "`zip(before, after)` gives the messages in pairs, and stops with the shorter list.",
        "Start with `same = 0`. For each pair, `break` if the two differ, and otherwise add 1. "
        "Then return `after[same:]`.",
    ],
    takeaway="An edit costs everything after it. So edit seldom, and take a lot each time.",
    mistakes=[
        Mistake("later-match-trusted", "break", "continue"),
        Mistake("equal-copy-reread", "old != new", "old is not new"),
        Mistake("edit-missed", "old != new", 'old["role"] != new["role"]'),
        Mistake("from-the-old-list", "after[same:]", "before[same:]"),
        Mistake("cached-part-returned", "after[same:]", "after[:same]"),
        Mistake("too-much-reread", "after[same:]", "after[max(same - 1, 0) :]"),
        Mistake("too-little-reread", "after[same:]", "after[same + 1 :]"),
    ],
)


@to_reread.starts_as
def _to_reread_starter(before: Messages, after: Messages) -> Messages:
    """Return the messages of `after` that come after the start it shares with `before`."""
    ...


@to_reread.solved_by
def _to_reread(before: Messages, after: Messages) -> Messages:
    """Return the messages of `after` that come after the start it shares with `before`."""
    same = 0
    for old, new in zip(before, after):  # noqa: B905
        if old != new:
            break
        same += 1
    return after[same:]


@to_reread.also_solved_by
def _to_reread_by_index(before: Messages, after: Messages) -> Messages:
    for i in range(len(after)):
        if i >= len(before) or before[i] != after[i]:
            return after[i:]
    return []


@to_reread.also_solved_by
def _to_reread_by_slices(before: Messages, after: Messages) -> Messages:
    shared = list(takewhile(lambda n: before[:n] == after[:n], range(len(after) + 1)))
    return after[shared[-1] :]


@to_reread.judged_by
def _judge_to_reread(answer: Any, draw: Draw) -> None:
    before = draw.conversation(1, system=True) + tool_turn(draw) + tool_turn(draw)
    pairs = {
        "a list that only grew": (before, before + draw.conversation(2)[:-1]),
        "a list with an old result cleared": (before, clear_results(before)),
        "a list with its oldest turn trimmed": (before, before[:1] + before[3:]),
        "a new system prompt": (before, draw.conversation(0, system=True) + before[1:]),
        "a new last message": (before, before[:-1] + [stored(draw.answer())]),
        "the same list twice": (before, before),
        "a list with its end cut off": (before, before[:3]),
        "a first call, with nothing before it": ([], before),
        "an empty `after`": (before, []),
    }
    for description, (old, new) in pairs.items():
        with case(description):
            given_old, given_new = snapshot(old), snapshot(new)
            got = answer(given_old, given_new)
            expect_unchanged(given_old, old, "before")
            expect_unchanged(given_new, new, "after")
            expect_messages(got)
            if got != _to_reread(old, new):
                raise _wrong_part(got, old, new, shared_dicts_work=answer(old, new) != got)


def _wrong_part(got: Messages, old: Messages, new: Messages, shared_dicts_work: bool) -> Wrong:
    same = len(new) - len(_to_reread(old, new))
    if shared_dicts_work:
        code, did = "equal-copy-reread", "You compared with `is`. An equal copy is cached too."
    elif got == old[same:] and (got or len(new) > len(old)):
        code, did = "from-the-old-list", "You returned the rest of `before`."
    elif got and got == new[:same]:
        code, did = "cached-part-returned", "You returned the shared start, which is cached."
    elif len(got) > len(new) - same:
        code, did = "too-much-reread", f"You returned {len(got)} messages. Some are cached."
    elif not got and same < len(old):
        code, did = "edit-missed", f"You returned nothing, but the lists differ at index {same}."
    elif same + 1 < min(len(old), len(new)) and old[same + 1] == new[same + 1]:
        code, did = "later-match-trusted", "Messages after the edit match, but are read again too."
    else:
        code, did = "too-little-reread", f"You returned {brief(got)}, which leaves something out."
    needed = f"`after[{same}:]`: the lists share their first {same} messages, and no more."
    return Wrong(code, did, needed, messages=new, index=same if same < len(new) else None)


EXERCISES = [clear_old, summarise_before, to_reread]
