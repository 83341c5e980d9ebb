"""Starts matplotlib for the lessons that use it, and keeps their charts from becoming pixels."""

from importlib import import_module

from classroom.grading.job import PRELOADS
from goldfish.views import charts

_USERS = [module for module, preload in PRELOADS.items() if preload == __name__]

for _module in (*_USERS, "matplotlib.pyplot", "matplotlib_inline.backend_inline"):
    import_module(_module)
charts.curves_chart({"a": [1, 2]}, "b")
vars(charts)["png_base64"] = lambda *_, **__: ""  # most of a lesson's time, and never seen
