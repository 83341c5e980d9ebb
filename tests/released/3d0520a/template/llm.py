"""Lets a lesson say `from llm import connect`. It lies beside the notebooks, uninstalled."""

from goldfish import *  # noqa: F403
