"""The last capstone's verdict: every fact at hand when it is asked for, at a low enough cost."""

from functools import cache

from checker.draw import Draw
from checker.verdict import Wrong, case
from goldfish import LLM, summarise, trim
from goldfish.messages.shape import Messages
from goldfish.views.markup import View

from .long_game import RECENT_TURNS, Insertion, Miss, Policy, Score, play, scoreboard
from .long_story import TURNS

MOST_CENTS = 7
_COST_OF_AN_EDIT = (
    "New text, and everything after a changed message, costs 25 times as much as cached text."
)


def _trim(llm: LLM, messages: Messages, archive: Messages, budget: int) -> Messages:
    return trim(messages, budget)


def _summarise_always(llm: LLM, messages: Messages, archive: Messages, budget: int) -> Messages:
    return summarise(llm, messages, keep_turns=RECENT_TURNS + 1)


@cache
def _rivals(reference: Policy) -> dict[str, Score]:
    policies = {"trim": _trim, "summarise always": _summarise_always, "the reference": reference}
    return {name: play(policy, Draw(0)) for name, policy in policies.items()}


def judge_long_memory(answer: Policy, draw: Draw, reference: Policy) -> View:
    """Play the story under `answer`. Pass or fail, its score is shown beside other policies'."""
    score = play(answer, draw)
    table = scoreboard({"yours": score, **_rivals(reference)})
    for miss in score.misses[:1]:
        with case(f'turn {miss.turn} of {TURNS}, where the user asks for "{miss.fact.subject}"'):
            raise _missed(miss, table)
    for insertion in score.insertions[:1]:
        with case(f"turn {insertion.turn} of {TURNS}"):
            raise _inserted_early(insertion, score, table)
    if score.cents > MOST_CENTS:
        raise Wrong(
            "too-costly",
            f"Your lists held every fact, but cost {score.cents:.2f} cents: "
            f"{score.fresh_cents:.2f} for text that was not cached, {score.cached_cents:.2f} for "
            f"cached text and {score.summary_cents:.2f} for summaries. At {score.edits} of the "
            f"{TURNS} turns, your list did not start with the previous list.",
            f"At most {MOST_CENTS} cents.",
            _COST_OF_AN_EDIT,
            view=table,
        )
    return table


def _inserted_early(insertion: Insertion, score: Score, table: View) -> Wrong:
    return Wrong(
        "cache-lost",
        f"You cut no turn, but put a new message at index {insertion.index}, near the start of the "
        f"list. The {insertion.tokens_behind} tokens after it were in the cache, and had to be "
        f"read again at the full price. The conversation cost {score.cents:.2f} cents.",
        "The same start as the previous list. A quotation can go just before the new message.",
        _COST_OF_AN_EDIT,
        messages=insertion.sent,
        index=insertion.index,
        view=table,
    )


def _missed(miss: Miss, table: View) -> Wrong:
    fact, old = miss.fact, miss.fact.replaces
    if miss.is_stale and old:
        return Wrong(
            "stale-fact",
            f"Turn {old.turn} said {old.name}, and turn {fact.turn} corrected that to {fact.name}. "
            f"But the last name that your list gives for it is {old.name}.",
            "The correction in the list, after anything that it corrects.",
            "The model would answer with the old name, and sound sure of it.",
            messages=miss.sent,
            view=table,
        )
    did = f"Turn {fact.turn} said that it is {fact.name}. Your list does not say so."
    if not miss.was_in_messages:
        did += " By now that turn is only in `archive`, and no longer in `messages`."
    if miss.is_edited:
        did += " Your list was cut or edited at this same turn."
    return Wrong(
        "fact-missing",
        did,
        "When the user asks for a fact, a list that holds that fact.",
        "The model cannot know a fact that is not in the list.",
        messages=miss.sent,
        view=table,
    )
