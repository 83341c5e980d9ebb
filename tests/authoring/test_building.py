import re

import nbformat
import pytest

from checker.cells import cell_source
from checker.engine import judge
from checker.exercise import Exercise
from classroom import cli
from classroom.authoring.declarations import declare_all, prove
from classroom.authoring.source import read_cells, read_lesson
from goldfish import GoldfishError
from tests.authoring.conftest import WEATHER
from tests.grading.classes import write_files

SOLUTION = "    return sorted(values)[len(values) // 2]"
CASE = 'yield Case("an odd crowd", [77113, 1, 5, 2, draw.randint(6, 99)])'
STARTER = "def starter(values): ..."

# The edit, what is said, and text of the line that is named, if that is not the cell's first.
SLIPS = {
    "syntax": (SOLUTION, SOLUTION + "]", "SyntaxError", SOLUTION),
    "no import": (SOLUTION, "    return statistics.median(values)", "imports=", "statistics"),
    "a crash": (SOLUTION, "    return values[9]", "tried on an odd crowd", "values[9]"),
    "endless": (SOLUTION, "    while values: values = [1]", "endless loop", ""),
    "it prints": (SOLUTION, "    print(values)", "any answer would pass", ""),
    "by chance": (SOLUTION, "    import os; return os.urandom(9)", "its own check", ""),
    "no about": (CASE, "yield Case([1, 2, 3])", 'Case("what it is about", values)', ""),
    "bare values": (CASE, "yield [1, 2, 3]", "yield Case(", ""),
    "no case": (CASE, "pass", "yield Case(", ""),
    "no check": ("@middle.tried_on\n", "", "Nothing checks middle", ""),
    "no starter": ("@middle.starts_as\n", "", "@middle.starts_as", ""),
    "its own name": (STARTER, "def middle(values): ...", "give it another", "@middle.solved_by"),
    "parameters": (STARTER, "def starter(numbers): ...", "Make them agree", ""),
    "right already": (STARTER, f"def starter(values):\n{SOLUTION}", "The starter passes", ""),
    "a name in use": ('("middle"', '("count_questions"', "01_questions.py has a", ""),
    "one hint": ('["Halve the count first"]', '"Halve it"', "must be a list", ""),
    "no such edit": ("private=True", 'mistakes=[Mistake("m", "x", "y")]', "not 0 times", ""),
    "no mistake": ("private=True", 'mistakes=[Mistake("m", "2", "2")]', "'m' passes", ""),
    "a bare mistake": ("private=True", 'mistakes=[("m", "x", "y")]', "mistakes=[Mistake(", ""),
    "a class": (STARTER, "class Starter: ...", "A class is an answer that is a value", ""),
    "a function": (SOLUTION, "    return lambda: values", "cannot be compared", ""),
    "an iterator": (SOLUTION, "    return reversed(values)", "cannot be compared", ""),
    "a key": (SOLUTION, "    return {'id': 1, 'content': '', 'n': 5}", "`'n'` would go", ""),
    "no verdict": ("raise Wrong(", "print(", "passes anything", "import Path"),
    "a picture": ("# # Weather", "# ![](sun.png)", "not get the picture sun.png", "sun.png"),
    "commented": ("# # Weather", "# x = Exercise('x')", "handed out whole", "# x ="),
    "two cells": ("@middle.tried_on", "# %%\n@middle.tried_on", "Nothing checks", ""),
    "as text": ("# %%\nmiddle", "# %% [markdown]\nmiddle", "a line `# %%` before code", ""),
}


def snapshot(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def proved(path):
    cells = read_cells(path)
    exercises = declare_all(cells)
    for cell in cells:
        if cell.declares:
            prove(exercises[cell.line], cell)
    return list(exercises.values())


def failed_build(course, capsys, text):
    (course / "source" / "02_weather.py").write_text(text, "utf-8")
    before = snapshot(course)
    assert cli.main(["build", str(course), "--lessons", "02"]) == 2
    assert snapshot(course) == before
    said = capsys.readouterr().err
    assert "Traceback" not in said and "in the cell that starts" in said
    return said, text.splitlines()[int(re.search(r"02_weather.py, line (\d+)", said)[1]) - 1]


@pytest.mark.parametrize("slip", SLIPS)
def test_a_slip_in_an_exercise_is_told_at_its_line(course, capsys, slip):
    old, new, advice, place = SLIPS[slip]
    assert WEATHER.count(old) == 1
    said, line = failed_build(course, capsys, WEATHER.replace(old, new))
    assert advice in said
    assert (place or "middle = Exercise(") in line


def test_a_cell_that_raises_is_told_at_its_line(course, capsys):
    said, line = failed_build(course, capsys, WEATHER.replace("rain.txt", "snow.txt"))
    assert "FileNotFoundError" in said and "snow.txt" in line


def test_a_starter_that_is_right_in_its_lesson_is_refused(course, capsys):
    text = WEATHER.replace("starter():\n    total = ...", "starter(rain):\n    total = rain[0] * 4")
    said, line = failed_build(course, capsys, text)
    assert "The starter passes" in said and "import Path" in line


def test_a_changed_check_is_proved_though_its_lesson_was_not_chosen(course, capsys):
    (course / "source" / "02_weather.py").write_text(WEATHER.replace("sum(map", "max(map"), "utf-8")
    assert cli.main(["build", str(course), "--lessons", "01"]) == 2
    assert "In the solved notebook" in capsys.readouterr().err


def test_a_notebook_of_the_authors_own_is_not_replaced(course, capsys):
    (course / "02_weather.ipynb").write_text('{"cells": []}')
    before = snapshot(course)
    assert cli.main(["build", str(course), "--lessons", "02"]) == 2
    assert "No build made" in capsys.readouterr().err and snapshot(course) == before


def test_a_lesson_may_quote_its_text_import_from_files_and_have_its_own_predict(tmp_path):
    lesson = (
        '# %% [markdown]\n"""\n# Lines\n![a](<files/a b.png>) `![b](b.png)`\n"""\n'
        "# %%\n"
        'line = Exercise("predict", imports="from files.fitted import SLOPE")\n'
        "@line.starts_as\ndef starter(x): ...\n"
        "@line.solved_by\ndef solution(x): return SLOPE * x\n"
        'line.tried_on(lambda draw: [Case("", 2)])\n'
        "# %%\npredict(7)\n"
    )
    files = {"source/01_a.py": lesson, "files/fitted.py": "SLOPE = 3", "files/a b.png": ""}
    assert cli.main(["build", str(write_files(tmp_path, files))]) == 0
    cells = nbformat.read(tmp_path / "solutions" / "01_a.ipynb", as_version=4).cells
    assert cells[0].source.startswith("# Lines\n")
    assert cells[-2].outputs[0].data["text/plain"] == "21"


def test_new_adds_a_lesson_that_clashes_with_none(course):
    assert cli.main(["new", str(course), "Crème & brûlée?"]) == 0
    path = course / "source" / "03_crème_brûlée.py"
    assert read_lesson(path).title == "Crème & brûlée?"
    names = [exercise.name for exercise in proved(path)]
    assert names == ["count_questions_03", "longest_reply_03"]


@pytest.mark.parametrize("name", ["3_a.py", "03 a.py", "03_a.py.txt", "02_weather (1).py"])
def test_a_misnamed_source_is_not_passed_over(course, capsys, name):
    (course / "source" / name).write_text("x = 1")
    assert cli.main(["build", str(course)]) == 2
    assert name in capsys.readouterr().err


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_source_reads_alike_however_it_was_saved(tmp_path, encoding):
    text, path = WEATHER.replace("Weather", "Météo à Orléans"), tmp_path / "01_a.py"
    path.write_text(text, "utf-8")
    clean = read_cells(path)
    path.write_text(text.replace("# %%", "#%%"), encoding, newline="\r\n")
    assert read_cells(path) == clean


def test_an_exercise_may_recurse_and_use_tuples_and_sets(tmp_path):
    path = tmp_path / "01_a.py"
    path.write_text(
        'ends = Exercise("ends")\n'
        "@ends.starts_as\n"
        "def starter(pairs):  # a list of tuples\n"
        "    ...\n"
        "@ends.solved_by\n"
        "def solution(pairs): return {pairs[0]} | solution(pairs[1:]) if pairs else set()\n"
        'ends.tried_on(lambda draw: [Case("", [(n, 0.1 * 3) for n in range(40)])])\n'
    )
    (exercise,) = proved(path)
    assert "| ends(pairs[1:])" in cell_source(exercise, exercise.solution)
    assert judge(exercise, lambda pairs: {(float(n), 0.3) for n, _ in reversed(pairs)})
    assert not judge(exercise, lambda pairs: set(pairs[1:]))


def test_a_judge_may_be_written_as_a_test_is():
    exercise = Exercise("count", variable="count")

    @exercise.judged_by
    def _(answer, draw):
        assert answer > 0, "A count is above 0."
        return answer == 2

    assert judge(exercise, 2) and judge(exercise, 3).code == "wrong-value"
    assert judge(exercise, 0).expected.startswith("A count is above 0.")


def doubling(name, options="", solution="2 * x", above=""):
    return (
        f'# %%\n{above}\n{name} = Exercise("{name}"{options})\n'
        f"@{name}.starts_as\ndef starter(x): ...\n"
        f"@{name}.solved_by\ndef solution(x): return {solution}\n"
        f"{name}.tried_on(lambda draw: [Case('', NUMBER)])\n"
    )


def test_an_exercise_may_use_the_names_of_a_public_one_above_it(tmp_path):
    path = tmp_path / "01_a.py"
    path.write_text(
        doubling("round", above="NUMBER = 3")
        + doubling("second", solution="round(x / 2)")
        + doubling("third", ", private=True")
        + doubling("fourth", above="NUMBER = 5")
    )
    numbers = [exercise.cases(None)[0].arguments for exercise in proved(path)]
    assert numbers == [(3,), (3,), (3,), (5,)]


def test_no_exercise_may_use_the_names_of_a_private_one(tmp_path):
    path = tmp_path / "01_a.py"
    path.write_text(doubling("first", ", private=True", above="NUMBER = 3") + doubling("second"))
    with pytest.raises(GoldfishError, match="only the cells of the public exercises"):
        proved(path)
