"""Importing this does the slow part of any lesson's start. A fork server does it once for all."""

from importlib import import_module
from itertools import chain
from pkgutil import walk_packages

import checker
import goldfish
from checker.cells import cell_source
from checker.exercises import exercises_by_lesson
from classroom.grading.job import PRELOADS
from classroom.grading.shell import idle_shell
from goldfish.course import Course
from goldfish.prices import price_of

_MODULES = (
    *(module.name for module in walk_packages(goldfish.__path__, "goldfish.")),
    *(module.name for module in walk_packages(checker.__path__, "checker.")),
    "bdb",
    "classroom.grading.runner",
    "IPython.core.logger",
    "IPython.core.oinspect",
    "ollama",
    "unittest.mock",
)

for _module in _MODULES:
    if _module not in PRELOADS:
        import_module(_module)
for _exercise in chain(*exercises_by_lesson(Course()).values()):
    cell_source(_exercise, _exercise.solution)
    cell_source(_exercise, _exercise.starter)
goldfish.connect("recorded")
price_of("claude-sonnet-5-5")
idle_shell()
