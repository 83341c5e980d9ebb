"""Fresh names, ids and conversations for each check, so that no answer can be memorised."""

import random
import string
from itertools import count

from goldfish.shape import Messages

NAMES = ("Amara", "Bruno", "Chen", "Dagny", "Emeka", "Farah", "Goran", "Hana", "Imani", "Jonas")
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
    """A source of chance. No text that it makes comes up twice in one check."""

    def __init__(self, seed: int | None = None) -> None:
        super().__init__(seed)
        self._serial = count(self.randint(1, 40))

    def names(self, how_many: int) -> list[str]:
        return self.sample(NAMES, how_many)

    def cities(self, how_many: int) -> list[str]:
        return self.sample(CITIES, how_many)

    def call_id(self) -> str:
        return "call_" + "".join(self.choices(string.ascii_lowercase + string.digits, k=8))

    def system_prompt(self) -> str:
        return f"Answer in at most {next(self._serial) + 10} words."

    def question(self) -> str:
        return f"What is fact {next(self._serial)} about {self.choice(THINGS)}?"

    def answer(self) -> str:
        return f"{self.choice(NAMES)} has counted {next(self._serial) + 1} {self.choice(THINGS)}."

    def conversation(self, turns: int, *, system: bool = False) -> Messages:
        """Whole turns of plain text, each a question and its reply."""
        messages = [{"role": "system", "content": self.system_prompt()}] if system else []
        for _ in range(turns):
            messages.append({"role": "user", "content": self.question()})
            messages.append({"role": "assistant", "content": self.answer()})
        return messages
