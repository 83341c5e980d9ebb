"""The first capstone's story: 40 turns of small talk and look-ups, with facts planted in them."""

from typing import NamedTuple

from checker.draw import Draw
from checker.expect import user
from goldfish.comparison.script import Turn
from goldfish.messages.shape import Messages
from goldfish.providers.base import Request

TURNS = 40

_THINGS = ("boat", "bike", "goat", "band", "shop", "farm", "pony", "team", "club", "duck")
_TOPICS = ("bread", "chess", "ferns", "kites", "tides", "trams", "bells", "moths", "paint", "maths")
_SMALL_TALK = (
    ("What is a good way to learn about {}?", "Start with a short book on {}, then try it."),
    ("I was reading about {} all evening.", "There is a lot to say about {}, if you are curious."),
    ("Why do people care about {}?", "Most people come to {} through a friend who loves it."),
    ("Tell me something odd about {}.", "Experts on {} seldom agree with one another for long."),
)
_PLANTED = {
    1: "Please remember that my {thing} is called {name}.",
    7: "Is it too late to take up {topic}? My {thing}, {name}, keeps me busy.",
    13: "I have a {thing} by the name of {name}.",
    21: "We talked about {topic} on the day that we named the {thing} {name}. Is it hard?",
    29: "{name} is what we call our {thing}, by the way.",
}
_LOOK_UPS = (4, 12, 19, 20, 27, 34)  # two come together, and do not both fit


class Planted(NamedTuple):
    turn: int
    thing: str
    name: str


class Story(NamedTuple):
    """Each turn as far as its send, the reply that it then gets, and the facts to be kept."""

    turns: list[tuple[Messages, str]]
    facts: list[Planted]

    def summarise(self, request: Request) -> str:
        """A perfect summariser, with no memory: it repeats each fact that it is shown."""
        shown = repr(request.messages)
        kept = [f"The {fact.thing} is {fact.name}." for fact in self.facts if fact.name in shown]
        return " ".join(["They talked about several hobbies.", *kept])


def draw_story(draw: Draw) -> Story:
    """The words are drawn, but not their lengths, so every draw gives a policy the same verdict."""
    story = Story([], [])
    things, names = draw.sample(_THINGS, len(_THINGS)), _names(draw)
    for number in range(1, TURNS + 1):
        topic = draw.choice(_TOPICS)
        say, reply = (text.format(topic) for text in _SMALL_TALK[number % len(_SMALL_TALK)])
        messages = [user(say)]
        if number in _PLANTED:
            fact = Planted(number, things.pop(), names.pop())
            story.facts.append(fact)
            messages = [user(_PLANTED[number].format(topic=topic, **fact._asdict()))]
            reply = "Thank you for telling me."
        elif number in _LOOK_UPS:
            fact = Planted(number, f"best {topic} guide", names.pop())
            story.facts.append(fact)
            messages = _look_up(draw, topic, fact.name)
            reply = f"The {fact.thing} is {fact.name}."
        story.turns.append((messages, reply))
    return story


def _names(draw: Draw) -> list[str]:
    """Made-up names of seven letters, all different."""
    starts = draw.sample([first + vowel for first in "BDFKLMNRTVZ" for vowel in "aeiou"], 20)
    return [f"{start}{draw.choice('lmnrv')}{draw.choice('aiou')}xen" for start in starts]


def _look_up(draw: Draw, topic: str, name: str) -> Messages:
    others = [{"id": draw.randint(1000, 9999), "stars": 3, "free": False} for _ in range(11)]
    result = {"best": name, "others": others}
    turn = Turn(f"Who is the best guide to {topic}?", "find_guides", {"topic": topic}, result)
    return turn.messages(draw.call_id())
