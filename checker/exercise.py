"""An exercise, declared once: its starter, solution, cases, hints and known mistakes."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from traceback import walk_tb
from typing import Any, NamedTuple, TypeVar

from checker.behaviour import Behaviour, Case
from checker.draw import Draw
from checker.verdict import Wrong
from goldfish.views.markup import View

Code = TypeVar("Code", bound=Callable[..., Any])
Cases = Callable[[Draw], Iterable[Case]]
Freedom = Callable[[Behaviour], None]
Difference = Callable[[Behaviour, Behaviour], None]
Judge = Callable[[Any, Draw], View | None]
_NOT_AS_ASKED, _AS_ASKED = "Your answer did not pass the check.", "What the task above asks for."


class Mistake(NamedTuple):
    """The solution's cell with `old` replaced by `new`, which must be diagnosed as `code`.

    An answer that behaves like it on every case is told `says`. That answer may be written quite
    otherwise, so say what the function does, and never how its code looks.
    """

    code: str
    old: str
    new: str
    says: str = ""
    leads_to: str = ""


@dataclass
class Exercise:
    """The decorators below attach real functions, which `cells.py` turns into notebook cells.

    The answer is a function called `name`, unless `variable` is set. Then it is that variable,
    the cell is the decorated function's body, and its parameters are what the lesson provides.
    """

    name: str
    hints: list[str] = field(default_factory=list)
    takeaway: str = ""
    mistakes: list[Mistake] = field(default_factory=list)
    variable: str = ""
    imports: str = ""  # put at the top of each cell
    starter_fails_with: str = ""  # the code of the planted bug, in a find-the-bug exercise
    ready_made: Callable[..., Any] | None = None  # the library's version, which is no answer
    private: bool = False  # learners are given its starter, and nothing else of it
    symmetric: bool = False  # the order of the parameters makes no difference to the result

    starter: Callable[..., Any] = field(init=False)
    solution: Callable[..., Any] = field(init=False)
    cases: Cases | None = field(init=False, default=None)
    freedom: Freedom | None = field(init=False, default=None)
    difference: Difference | None = field(init=False, default=None)
    judge: Judge | None = field(init=False, default=None)
    alternatives: list[Callable[..., Any]] = field(init=False, default_factory=list)

    @property
    def answer_name(self) -> str:
        return self.variable or self.name

    @property
    def is_withheld(self) -> bool:
        """True of a learner's copy of a private exercise, which knows only the answer's shape."""
        return self.private and not (self.cases or self.judge)

    @property
    def cell_id(self) -> str:
        """The id of the answer's cell. An id must be ASCII, and at most 64 characters long."""
        name = self.name.encode("ascii", "backslashreplace").decode().replace("\\", "-")
        return f"answer-{name[:56]}"

    @property
    def check_call(self) -> str:
        return f'check("{self.name}", {self.answer_name})'

    def starts_as(self, code: Code) -> Code:
        self.starter = code
        return code

    def solved_by(self, code: Code) -> Code:
        self.solution = code
        return code

    def also_solved_by(self, code: Code) -> Code:
        self.alternatives.append(code)
        return code

    def tried_on(self, cases: Cases) -> Cases:
        """An answer must do what the solution does, on each of these."""
        self.cases = cases
        return cases

    def leaves_free(self, freedom: Freedom) -> Freedom:
        """`freedom` edits a behaviour, so that all the ways which the task allows look alike."""
        self.freedom = freedom
        return freedom

    def differs_by(self, difference: Difference) -> Difference:
        """`difference(got, wanted)` may raise Wrong, to put a failure in the lesson's own terms."""
        self.difference = difference
        return difference

    def judged_by(self, judge: Judge) -> Judge:
        """For what no comparison shows. A judge raises Wrong or Unattempted, or else passes.

        It runs after any cases. A view that it returns is shown with the pass. As in a test, it
        may also fail by `assert`, or by returning False.
        """

        def verdict(answer: Any, draw: Draw) -> View | None:
            try:
                found: object = judge(answer, draw)
            except AssertionError as error:
                *_, (frame, _) = walk_tb(error.__traceback__)
                if frame.f_globals is not judge.__globals__:
                    raise  # it is the answer's own
                raise Wrong("wrong-value", _NOT_AS_ASKED, str(error) or _AS_ASKED) from None
            if found is not None and not found:
                raise Wrong("wrong-value", _NOT_AS_ASKED, _AS_ASKED)
            return found if isinstance(found, View) else None

        self.judge = verdict
        return judge
