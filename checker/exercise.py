"""An exercise, declared once: its judge, starter, solution, hints and known mistakes."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, NamedTuple, TypeVar

from checker.draw import Draw

Code = TypeVar("Code", bound=Callable[..., Any])
Judge = Callable[[Any, Draw], None]


class Mistake(NamedTuple):
    """The solution's cell with `old` replaced by `new` must be diagnosed as `code`."""

    code: str
    old: str
    new: str


@dataclass
class Exercise:
    """The decorators below attach real functions, which `cells.py` turns into notebook cells.

    The answer is a function called `name`, unless `variable` is set. Then it is that variable,
    the cell is the decorated function's body, and its parameters are what the lesson provides.
    """

    name: str
    hints: list[str]
    takeaway: str
    mistakes: list[Mistake]
    variable: str = ""
    imports: str = ""  # put at the top of each cell
    starter_fails_with: str = ""  # the code of the planted bug, in a find-the-bug exercise

    judge: Judge = field(init=False)
    starter: Callable[..., Any] = field(init=False)
    solution: Callable[..., Any] = field(init=False)
    alternatives: list[Callable[..., Any]] = field(init=False, default_factory=list)

    @property
    def answer_name(self) -> str:
        return self.variable or self.name

    @property
    def check_call(self) -> str:
        return f'check("{self.name}", {self.answer_name})'

    def judged_by(self, judge: Judge) -> Judge:
        """A judge returns if the answer is right, and raises Wrong or Unattempted otherwise."""
        self.judge = judge
        return judge

    def starts_as(self, code: Code) -> Code:
        self.starter = code
        return code

    def solved_by(self, code: Code) -> Code:
        self.solution = code
        return code

    def also_solved_by(self, code: Code) -> Code:
        self.alternatives.append(code)
        return code
