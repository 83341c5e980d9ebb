"""Fresh names, ids and conversations for each check, so that no answer can be memorised.

What is drawn is awkward on purpose, and in the same way at every draw. So code that matches with
`in` where it needs `==`, or takes a text for a pattern, fails always and not by luck.
"""

import random
import string
from itertools import count

from goldfish.messages.shape import Messages

NAME_FAMILIES = (
    ("Ana", "Anan", "Anand"),
    ("Dan", "Dani", "Daniel"),
    ("Jo", "Jon", "Jonas"),
    ("Sam", "Sami", "Samira"),
)
NAMES = tuple(name for family in NAME_FAMILIES for name in family)
CITIES = ("Accra", "Bergen", "Cusco", "Dakar", "Hanoi", "Kyoto", "Lima", "Perth", "Quito", "Riga")
THINGS = (
    "boats",
    "bells",
    "clocks",
    "comets",
    "ferns",
    "kites",
    "maps",
    "otters",
    "tides",
    "trams",
)


class Draw(random.Random):
    """A source of chance. No question, answer, prompt or id comes up twice in one check."""

    def __init__(self, seed: int | None = None) -> None:
        super().__init__(seed)
        self._serial = count(self.randint(1, 40))

    def names(self, how_many: int) -> list[str]:
        """Different names. Of the first three, each is the start of the next."""
        families = self.sample(NAME_FAMILIES, len(NAME_FAMILIES))
        return [name for family in families for name in family][:how_many]

    def cities(self, how_many: int) -> list[str]:
        return self.sample(CITIES, how_many)

    def call_id(self) -> str:
        return f"call_{next(self._serial)}{''.join(self.choices(string.ascii_lowercase, k=2))}"

    def call_ids(self, how_many: int) -> list[str]:
        """Different ids, each the start of the next, as `call_1` is of `call_10`."""
        stem = self.call_id()
        return [f"{stem}{10**place}" for place in range(how_many)]

    def system_prompt(self) -> str:
        return f"Answer in at most {next(self._serial) + 10} words."

    def question(self) -> str:
        return f"What's fact {next(self._serial)} about {self.choice(THINGS)}?"

    def answer(self) -> str:
        return f"{self.choice(NAMES)} has {next(self._serial) + 1}+ {self.choice(THINGS)} (or so)."

    def odd_text(self) -> str:
        """Two lines, with what means something in a pattern, a template, JSON or SQL."""
        return f'Is {{x}} "100%"  of C:\\new?\nIt\'s {next(self._serial)} [caf\u00e9].'

    def conversation(self, turns: int, *, system: bool = False) -> Messages:
        """Whole turns of plain text, each a question and its reply."""
        messages = [{"role": "system", "content": self.system_prompt()}] if system else []
        for _ in range(turns):
            messages.append({"role": "user", "content": self.question()})
            messages.append({"role": "assistant", "content": self.answer()})
        return messages

    def odd_conversation(self) -> Messages:
        """Three whole turns that are valid, and unlike any example.

        They have an odd text, an empty one, one with space around it, one that is also a role,
        two equal messages, and a message whose keys come in the other order.
        """
        return [
            {"role": "user", "content": self.odd_text()},
            {"role": "assistant", "content": ""},
            {"role": "user", "content": " Go on. "},
            {"content": "user", "role": "assistant"},
            {"role": "user", "content": " Go on. "},
            {"role": "assistant", "content": self.answer()},
        ]
