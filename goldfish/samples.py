"""Short conversations for the lessons to edit. Both sides were written as examples."""

from goldfish.errors import GoldfishError
from goldfish.files.storage import load
from goldfish.messages.shape import Messages
from goldfish.support.paths import DATA

_FOLDER = DATA / "samples"


def sample(name: str) -> Messages:
    """A fresh copy of the conversation called `name`."""
    names = sorted(path.stem for path in _FOLDER.glob("*.json"))
    if name not in names:
        raise GoldfishError(f"There is no sample called {name!r}. Choose from {names}.")
    return load(_FOLDER / f"{name}.json")
