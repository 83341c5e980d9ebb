"""As ../llm.py, but the solutions use the recordings and leave your progress alone."""

import os

from goldfish import *  # noqa: F403

os.environ["GOLDFISH_MODEL"] = os.environ.get("GOLDFISH_MODEL") or "recorded"
os.environ["GOLDFISH_PROGRESS"] = "off"
