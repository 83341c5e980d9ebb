"""On a site with no matplotlib, a cell that draws still runs, and its chart is put in words."""

import sys
from collections.abc import Iterable, Iterator
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any

from goldfish import Usage

NO_CHARTS = "This site has no matplotlib, so it cannot draw charts."
# The methods that put data on a chart, as against those that label or arrange it.
_DRAWING = (
    *("bar", "barh", "plot", "step", "stairs", "stem", "scatter", "stackplot", "hist", "pie"),
    *("fill", "fill_between", "errorbar", "boxplot", "imshow", "hlines", "vlines", "add_patch"),
)


class Blank(ModuleType):
    """Stands for matplotlib and all that it makes, so that a cell which draws runs to its end."""

    was_used = False  # in this cell or check
    has_drawn = False
    note = ""

    @staticmethod
    def start_afresh(_cell: object = None) -> None:
        Blank.was_used = Blank.has_drawn = False

    def __getattr__(self, name: str) -> "Blank":
        if name.startswith("_"):
            raise AttributeError(name)
        Blank.has_drawn |= name in _DRAWING
        return self

    def __call__(self, *_: Any, **__: Any) -> "Blank":
        Blank.was_used = True
        return Blank("matplotlib")

    __getitem__ = __setitem__ = __enter__ = __call__
    __lt__ = __le__ = __gt__ = __ge__ = __add__ = __sub__ = __mul__ = __truediv__ = __call__

    def __exit__(self, *_: object) -> None:
        pass

    def __iter__(self) -> Iterator["Blank"]:
        return iter((self(), self()))  # fig, ax = plt.subplots()

    def __mro_entries__(self, _: object) -> tuple[type]:
        return (object,)

    def __instancecheck__(self, _: object) -> bool:
        return False

    def __repr__(self) -> str:
        return "<no chart>"

    def has_data(self) -> bool:
        return Blank.has_drawn

    def supxlabel(self, note: str, **_: Any) -> None:
        self.note = note  # that some of the numbers are estimates


class _BlankImporter:
    def find_spec(self, name: str, *_: Any) -> ModuleSpec | None:
        is_ours = name.partition(".")[0] == "matplotlib"
        return ModuleSpec(name, self, is_package=True) if is_ours else None  # type: ignore[arg-type]

    def create_module(self, spec: ModuleSpec) -> Blank:
        return Blank(spec.name)

    def exec_module(self, _: Blank) -> None:
        pass


def put_charts_in_words(shell: Any) -> None:
    sys.meta_path.append(_BlankImporter())
    from goldfish.views import charts, markup

    def words(figure: Any, alt: str, usages: Iterable[Usage] = ()) -> str:
        charts.mark_estimates(figure, usages)
        return f"In words: {alt} {figure.note}".strip()

    def say_so(_: object) -> None:
        if Blank.was_used:
            print(NO_CHARTS)

    vars(charts)["show_chart"] = lambda *args, **named: print(words(*args, **named))
    vars(charts)["live_image"] = lambda figure, alt: markup.muted(words(figure, alt))
    shell.events.register("pre_run_cell", Blank.start_afresh)
    shell.events.register("post_run_cell", say_so)
