"""The last capstone's verdict: every fact at hand when it is asked for, at a low enough cost."""

from functools import cache

from checker.draw import Draw
from checker.verdict import Wrong, case
from goldfish import LLM, summarise, trim
from goldfish.shape import Messages
from goldfish.views.markup import View

from .long_game import RECENT_TURNS, Miss, Policy, Score, play, scoreboard
from .long_story import TURNS

MOST_CENTS = 7


def _trim(llm: LLM, messages: Messages, archive: Messages, budget: int) -> Messages:
    return trim(messages, budget)


def _summarise_always(llm: LLM, messages: Messages, archive: Messages, budget: int) -> Messages:
    return summarise(llm, messages, keep_turns=RECENT_TURNS + 1)


@cache
def _rivals(reference: Policy) -> dict[str, Score]:
    policies = {"trim": _trim, "summarise always": _summarise_always, "the reference": reference}
    return {name: play(policy, Draw(0)) for name, policy in policies.items()}


def judge_long_memory(answer: Policy, draw: Draw, reference: Policy) -> View:
    """Play the story under `answer`. A pass shows its score beside those of other policies."""
    score = play(answer, draw)
    scores = {"yours": score, **_rivals(reference)}
    standing = " ".join(
        f"{name.capitalize()}: {each.facts} facts for {each.cents:.2f} cents."
        for name, each in scores.items()
    )
    for miss in score.misses[:1]:
        with case(f'turn {miss.turn} of {TURNS}, where the user asks for "{miss.fact.subject}"'):
            raise _missed(miss, standing)
    if score.cents > MOST_CENTS:
        raise Wrong(
            "too-costly",
            f"You had every fact, for {score.cents:.2f} cents: {score.fresh_cents:.2f} for text "
            f"read afresh, {score.cached_cents:.2f} for the cache and {score.summary_cents:.2f} "
            f"for summaries. At {score.edits} of the {TURNS} turns, your list did not begin with "
            f"the one before. {standing}",
            f"At most {MOST_CENTS} cents.",
            "Whatever you add, and all that comes after an edit, costs 25 times the cache's price.",
        )
    return scoreboard(scores)


def _missed(miss: Miss, standing: str) -> Wrong:
    fact, old = miss.fact, miss.fact.replaces
    if miss.is_stale and old:
        return Wrong(
            "stale-fact",
            f"Turn {old.turn} said {old.name}, and turn {fact.turn} corrected that to {fact.name}. "
            f"The last that your list says about it is {old.name}. {standing}",
            "The correction in the list, after anything that it corrects.",
            "The model would answer with the old name, and sound sure of it.",
            messages=miss.sent,
        )
    was_cut = " It was cut or edited at this very turn." if miss.is_edited else ""
    return Wrong(
        "fact-missing",
        f"Turn {fact.turn} said that it is {fact.name}. Your list does not say so.{was_cut} "
        f"{standing}",
        "The answer to each question somewhere in the list that asks it.",
        "What is not in the list, the model does not know.",
        messages=miss.sent,
    )
