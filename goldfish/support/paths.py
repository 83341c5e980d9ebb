"""Where the lessons and their data are: in the checkout, or inside the installed package."""

import os
from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent.parent

IN_CHECKOUT = not (_PACKAGE / "bundled").is_dir()
ROOT = _PACKAGE.parent if IN_CHECKOUT else _PACKAGE / "bundled"
NOTEBOOKS = ROOT / "notebooks"
DATA = ROOT / "data"


def command(words: str) -> str:
    """A command as this learner types it: `goldfish` is not on the PATH of one who uses ./run."""
    return f"{os.environ.get('GOLDFISH_COMMAND', 'goldfish')} {words}"
