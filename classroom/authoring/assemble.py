"""One lesson source makes two notebooks: the learner's, and the solved one."""

import re
from collections.abc import Sequence
from typing import Any

from nbformat import NotebookNode, v4

from checker.cells import cell_source
from checker.course import Course, Lesson
from checker.exercise import Exercise
from classroom.authoring.declarations import declare_all
from classroom.authoring.source import Cell, read_cells, source_path
from goldfish.views.predict import predict

NAVIGATION = "navigation"
_IMPORTS_CHECK = re.compile(r"^from checker import .*\bcheck\b", re.MULTILINE)
_OWN_PREDICT = re.compile(r"""\bdef predict\(|\bExercise\(\s*["']predict["']""")
_METADATA = {
    "kernelspec": {"name": "python3", "display_name": "Python 3 (ipykernel)", "language": "python"},
    "language_info": {"name": "python"},
}


def assemble(lesson: Lesson, course: Course, *, solved: bool) -> NotebookNode:
    """Make the notebook, not yet run. Cell ids are fixed, so that a rebuild changes nothing."""
    return assemble_with_origins(lesson, course, solved=solved)[0]


def assemble_with_origins(
    lesson: Lesson, course: Course, *, solved: bool
) -> tuple[NotebookNode, dict[str, Cell]]:
    """Also gives the cell of the source that each came from, by id."""
    written = read_cells(source_path(lesson, course))
    exercises = declare_all(written)
    draws = not any(_OWN_PREDICT.search(cell.text) for cell in written)
    cells: list[NotebookNode] = []
    origins: dict[str, Cell] = {}
    for position, cell in enumerate(written):
        if exercise := exercises.get(cell.line):
            has_check = any(_IMPORTS_CHECK.search(c.source) for c in cells if "outputs" in c)
            made = _exercise_cells(exercise, solved, has_check)
        elif draws and not cell.is_markdown and cell.text.startswith("predict("):
            made = [_prediction_cell(cell, f"predict-{position}")]
        else:
            new: Any = v4.new_markdown_cell if cell.is_markdown else v4.new_code_cell
            tags = {"tags": cell.tags} if cell.tags else {}
            made = [new(cell.text, id=f"cell-{position}", metadata=tags)]
        cells += made
        origins |= {each.id: cell for each in made}
    cells.append(v4.new_markdown_cell(navigation(lesson, course.lessons), id=NAVIGATION))
    metadata = _METADATA | {"goldfish": {"version": 1, "lesson": lesson.label}}
    return v4.new_notebook(cells=cells, metadata=metadata), origins


def _prediction_cell(cell: Cell, cell_id: str) -> NotebookNode:
    """Drawn now and locked, because its source would show the learner its answer."""
    try:
        html = eval(cell.text, {"predict": predict}).html
    except Exception as error:
        alone = "Such a cell holds only `predict(question, choices, answer, explanation)`."
        raise cell.fault(f"{type(error).__name__}: {error}\n{alone}") from None
    made: NotebookNode = v4.new_markdown_cell(html, id=cell_id, metadata={"editable": False})
    return made


def _exercise_cells(exercise: Exercise, solved: bool, has_check: bool) -> list[NotebookNode]:
    answer = cell_source(exercise, exercise.solution if solved else exercise.starter)
    check = ("" if has_check else "from checker import check\n\n") + exercise.check_call
    return [
        v4.new_code_cell(answer, id=exercise.cell_id),
        v4.new_code_cell(check, id=exercise.cell_id.replace("answer-", "check-", 1)),
    ]


def navigation(lesson: Lesson, lessons: Sequence[Lesson]) -> str:
    def link(other: Lesson) -> str:
        return f"[{other.number} {other.title}]({other.notebook})"

    place = lessons.index(lesson)
    links = [f"Previous: {link(other)}" for other in lessons[:place][-1:]]
    links += [f"**Next: {link(other)}**" for other in lessons[place + 1 :][:1]]
    return "---\n\n" + " · ".join(links)
