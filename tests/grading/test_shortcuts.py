"""What the grader leaves out to save time can change no mark."""

import ast
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st
from IPython.core.inputtransformer2 import TransformerManager

from classroom.grading.for_show import UndrawnCharts, closing_cells
from classroom.grading.job import Job
from classroom.grading.limits import Limits
from classroom.grading.shell import QuickTransformers
from goldfish.course import LESSONS, Course
from goldfish.paths import NOTEBOOKS
from tests.grading.classes import CHECK, RIGHT, grade, notebook, solved, write_files

CHART = "figure = curves_chart(count(), 'tokens')\nshow_chart(figure, 'a')"


def job(*cells, **options):
    """A cell that starts with ~ is the course's."""
    supplied = tuple(step for step, cell in enumerate(cells) if cell.startswith("~"))
    code = [cell.removeprefix("~") for cell in cells]
    return Job(code, {}, ["last_text"], [], Limits(), supplied, **options)


@pytest.mark.parametrize(
    ("cells", "left_out"),
    [
        (["~a = 1", RIGHT, f"~{CHECK}", "~b = 2", "# a note", "~print(b)", ""], [3, 4, 5, 6]),
        ([RIGHT, f"~{CHECK}", "~b = 2", "  print(1)", "~c = 3"], [4]),
        (["json.dumps", f"~{CHECK}", "~b = 2", "~import json"], []),
        (["helper", f"~{CHECK}", "~def helper(): pass"], []),
        (["1", "~def last_text(messages): ..."], []),
        ([RIGHT, "~%time 1"], []),
    ],
)
def test_closing_cells_are_left_out_unless_an_answer_may_need_them(cells, left_out):
    assert list(closing_cells(job(*cells))) == left_out


def draws(job):
    charts = UndrawnCharts(job)
    charts.step = 0
    code = ast.unparse(charts.visit(ast.parse(job.cells[0])))
    assert "count()" in code
    return "_chart(" in code


def test_only_a_chart_that_nobody_uses_goes_undrawn():
    assert not draws(job(f"~{CHART}", RIGHT))
    assert draws(job(f"~{CHART}", "figure.savefig('a.png')"))
    assert draws(job(CHART))


def test_an_instructors_own_lessons_run_whole():
    own = job(f"~{CHART}", course=Course(own=True))
    assert draws(own) and not closing_cells(own)


PIECES = [*"%!?,;/\\=#'\"()[]: \t\f\r\n", "\n", "\n    ", "a", " = ", "'''", "if a:", "??", "%%"]


@given(st.lists(st.sampled_from(PIECES), max_size=12).map("".join))
def test_a_cell_becomes_the_python_that_ipython_would_make_of_it(cell):
    def outcome(transformers):
        try:
            code = transformers.transform_cell(cell)
            return ast.dump(ast.parse(code))
        except Exception:
            return None

    assert outcome(QuickTransformers()) == outcome(TransformerManager())


def test_a_class_on_light_and_slow_lessons_is_graded_with_real_figures_where_it_uses_them(tmp_path):
    lesson = next(each for each in LESSONS if each.number == "08")
    cells = json.loads((NOTEBOOKS / lesson.notebook).read_bytes())["cells"]
    code = ["".join(cell["source"]) for cell in cells if cell["cell_type"] == "code"]
    uses_the_figure = f"assert len(figure.axes[0].lines) == 3\n{solved('first_loss')}"
    twice_endless = ["import time; time.sleep = None", "while 1: pass", "while 1: pass", RIGHT]
    files = {
        f"ada/{lesson.notebook}": notebook(*code, uses_the_figure),
        f"bo/{lesson.notebook}": notebook(*code, solved("first_loss")),
        "cy/a.ipynb": notebook("import gc; assert gc.isenabled()", *twice_endless),
    }
    reports = grade(write_files(tmp_path / "in", files), tmp_path / "out", "--timeout", 2)
    assert reports.passed("ada") == reports.passed("bo") == {"first_loss"}
    assert "Code cell" not in reports.feedback("ada") + reports.feedback("bo")
    assert reports.passed("cy") == {"last_text"}
    assert reports.feedback("cy").count("Code cell") == 2
    assert reports.feedback("cy").count("was interrupted") == 2
