"""The last capstone's story: 200 turns of facts, of which nobody can tell which will be asked for.

The words are drawn, and so is which fact is corrected or asked for. The length of each turn is not,
so a policy's cost is a score that can be compared from one check to the next.
"""

import re
from collections.abc import Callable, Iterator
from itertools import cycle, product
from typing import NamedTuple

from checker.draw import Draw
from goldfish.providers.base import Request

TURNS = 200
SUMMARY_FACTS = 10
_FIRST_QUESTION, _FIRST_CORRECTION, _LONG_AGO = 85, 47, 25

_OWNERS = "cousin sister father mother nephew friend doctor lawyer barber tailor lodger grocer"
_THINGS = "boat bike goat pony duck band shop farm team club lamb frog"
_TOPICS = "bread chess ferns kites tides trams bells moths paint maths"
_TELLINGS = (
    "My {}'s {} is called {}, which took a whole week to agree on.",
    "I hear that my {}'s {} goes by {}, though nobody can say why.",
    "Last night I was told that my {}'s {} is now known as {}.",
)
_CORRECTION = "Sorry, I got it wrong: my {}'s {} is really {}."
_MENTION = "I was thinking about my {}'s {} again on the way home."
_NOTED = "Thank you for telling me. I am always glad to hear your news."
_NAME = re.compile(r"\b[a-z]{4}xen\b")


class Fact(NamedTuple):
    owner: str
    thing: str
    name: str
    turn: int
    replaces: "Fact | None" = None

    @property
    def subject(self) -> str:
        return f"my {self.owner}'s {self.thing}"

    def read_from(self, text: str) -> "Fact | None":
        """As a careful reader would: of the sentences that name the thing, the last one counts."""
        versions = {fact.name.lower(): fact for fact in (self, self.replaces) if fact}
        for sentence in reversed(re.split(r"[.\n]", text.lower())):
            if self.owner in sentence and self.thing in sentence:
                names = set(_NAME.findall(sentence))
                if len(names) == 1 and (fact := versions.get(names.pop())):
                    return fact
        return None


class Step(NamedTuple):
    say: str
    reply: str = _NOTED
    asks_for: Fact | None = None


class Story(NamedTuple):
    steps: list[Step]
    facts: dict[str, Fact]  # as first told, by their names in lower case

    def summarise(self, request: Request) -> str:
        """Like a real summariser, it loses things: the older facts, and every correction."""
        shown = dict.fromkeys(_NAME.findall(repr(request.messages).lower()))
        kept = [self.facts[name] for name in shown if name in self.facts][-SUMMARY_FACTS:]
        return "\n".join(["The user gave news.", *(f"{f.subject}: {f.name}" for f in kept)])


def draw_story(draw: Draw) -> Story:
    pairs = list(product(_OWNERS.split(), _THINGS.split()))
    starts = list(map("".join, product("BDFKLMNRTVZ", "aeiou", "lmnrv", "aiou")))
    subjects = draw.sample(pairs, len(pairs))
    names = [f"{start}xen" for start in draw.sample(starts, TURNS)]
    story = Story([], {})
    untouched: list[Fact] = []
    corrected: list[Fact] = []
    mentioned: list[Fact] = []

    def take(facts: list[Fact], telling: int | None = None) -> Fact:
        old = [fact for fact in facts if fact.turn <= turn - _LONG_AGO]
        fact = draw.choice([f for f in old if telling in (None, f.turn % len(_TELLINGS))])
        facts.remove(fact)
        return fact

    ways_to_ask: Iterator[Callable[[], Fact]] = cycle(
        [
            lambda: take(corrected),
            lambda: untouched.pop(-4),  # too old for the last turns, but a trim still has it
            lambda: take(mentioned),  # its newest mention does not hold the name
            lambda: take(untouched, telling=2),
            lambda: corrected.pop(),  # an old quotation would come after its correction
            lambda: untouched.pop(-10),
        ]
    )
    for turn in range(1, TURNS + 1):
        if turn >= _FIRST_QUESTION and turn % 5 == 0:
            fact = next(ways_to_ask)()
            step = Step(f"What is {fact.subject} called?", f"It is {fact.name}.", fact)
        elif turn >= _FIRST_CORRECTION and turn % 10 == 7:
            old = take(untouched, telling=0)
            corrected.append(old._replace(name=names.pop(), turn=turn, replaces=old))
            step = Step(_CORRECTION.format(*corrected[-1]))
        elif turn >= _FIRST_CORRECTION and turn % 10 == 9:
            mentioned.append(take(untouched, telling=1))
            step = Step(_MENTION.format(*mentioned[-1]))
        elif turn % 20 == 3:
            topic = _TOPICS.split()[turn // 20]
            step = Step(f"Why do I like {topic}?", "Most people come to it through a good book.")
        else:
            untouched.append(fact := Fact(*subjects.pop(), names.pop(), turn))
            story.facts[fact.name.lower()] = fact
            step = Step(_TELLINGS[turn % len(_TELLINGS)].format(*fact))
        story.steps.append(step)
    return story
