"""Six ways to carry one long conversation, measured with a real model. Lesson 11 shows it."""

from goldfish.comparison.methods import BUDGET, METHODS, measure
from goldfish.comparison.play import Outcome
from goldfish.comparison.script import load_script

__all__ = ["BUDGET", "METHODS", "Outcome", "load_script", "measure"]
