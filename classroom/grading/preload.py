"""Importing this does the slow part of a lesson's start. A fork server does it once for all."""

import gc
from importlib import import_module

from checker.exercises import all_exercises
from goldfish import connect
from goldfish.prices import price_of
from goldfish.views import charts

_MODULES = (
    "classroom.grading.runner",
    "checker.course_map",
    "goldfish.views.calls",
    "goldfish.views.chat",
    "goldfish.views.conversation",
    "goldfish.views.cost",
    "goldfish.views.formats",
    "goldfish.views.predict",
    "goldfish.views.window",
    "matplotlib.pyplot",
    "matplotlib_inline.backend_inline",
    "ollama",
)

for _module in _MODULES:
    import_module(_module)
all_exercises()
connect("recorded")
price_of("claude-sonnet-5-5")
charts.curves_chart({"a": [1, 2]}, "b")
gc.freeze()  # or each fork would copy every page that the collector looks at
