"""What the tasks of lesson 15 fix."""

from itertools import pairwise, product

from checker.draw import Draw
from checker.judges.long_story import draw_story
from goldfish import count_tokens
from goldfish.rules import find_problems
from tests.mutation.observing import Model, called, outcome, probe

TEXTS = ["", "Is it so?", "My red hat.", "A Red, red fox and a hat", "Hatters shred fox maps."]


@probe()
def overlap(answer):
    for question, text in product(TEXTS, repeat=2):
        yield called(answer, question, text)


@probe()
def best_matches(answer):
    for texts, n in product([[], TEXTS, TEXTS[::-1], TEXTS[2:] * 2], range(1, 6)):
        messages = [{"role": "user", "content": text} for text in texts]
        yield called(answer, "Has the red fox a hat?", messages, n)


@probe("What is quoted, and when the list is cut: the task sets only goals.")
def long_memory(answer):
    yield outcome(_meets_every_goal, answer) is True


def _is_the_last_word(fact, text):
    return text.rfind(fact.name) > (text.rfind(fact.replaces.name) if fact.replaces else -1)


def _meets_every_goal(policy):
    archive = [
        {"role": "system", "content": "You are a helpful assistant. Answer in one sentence."}
    ]
    messages, before, dollars = list(archive), [], 0
    for say, reply, fact in draw_story(Draw(0)).steps:
        archive.append({"role": "user", "content": say})
        lent = list(map(dict, archive))  # a loop here would use up the policy's steps
        sent = policy(Model().llm, list(map(dict, [*messages, archive[-1]])), lent, 1000)
        same = next((i for i, m in enumerate(before) if sent[i : i + 1] != [m]), len(before))
        in_order = iter(sent)
        if not (
            lent == archive
            and (sent[0], sent[-1]) == (archive[0], archive[-1])
            and archive[0] not in sent[1:]
            and all(a["role"] != b["role"] for a, b in pairwise(sent))
            and all(message in in_order for message in archive[1:][-7:])
            and count_tokens(sent) <= 1000
            and not any(f.severity == "error" for f in find_problems(sent[max(same - 1, 0) :]))
            and (
                count_tokens(before[same:]) <= 500
                or any(message in archive and message not in sent for message in before)
            )
            and (not fact or _is_the_last_word(fact, repr(sent)))
        ):
            return False
        cached = count_tokens(sent[:same])
        dollars += (cached * 0.1 + (count_tokens(sent) - cached) * 2.5) / 1e6
        archive.append({"role": "assistant", "content": reply})
        before, messages = sent, [*sent, archive[-1]]
    return dollars <= 0.07
