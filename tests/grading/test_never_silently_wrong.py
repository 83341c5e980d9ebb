"""One Canvas class on lesson 02: each mark is right, or is flagged and left out of the upload."""

import json
import re

import pytest

from classroom.grading import review
from classroom.grading.keys import Keys
from classroom.grading.notebook_file import read_notebook
from goldfish.support.paths import NOTEBOOKS
from tests.grading.classes import grade, lesson, notebook, solved, write_files, zipped

LESSON = NOTEBOOKS / "02_keeping_the_conversation.ipynb"
SOLVED = {name: solved(name) for name in ("two_calls", "rename", "render")}
WRONG = "def render(messages):\n    return str(messages)"
KEY = "sk-proj-Zq7Lm2Xw9Rt4Vb8Nc1Yd6Ke3"


def starting_with(line, path=LESSON):
    return lesson(path, SOLVED | {"two_calls": f"{line}\n{SOLVED['two_calls']}"})


def answering(*first_cells, **answers):
    return lesson(LESSON, SOLVED | answers, *first_cells)


def as_it_ran_for_the_learner(text):
    stored = json.loads(text)
    for cell in stored["cells"]:
        cell.update(execution_count=1, outputs=[{"output_type": "stream", "text": "fine"}])
    return json.dumps(stored)


def in_a_cell_of(kind):
    stored = json.loads(answering())
    next(cell for cell in stored["cells"] if cell["id"] == "answer-render")["cell_type"] = kind
    return json.dumps(stored)


IN_RENDER = "def render(messages):\n    return {}"
CAME_WITH_ITS_FILES = {
    "flat": {
        "a.ipynb": starting_with("import my_tools; open('persona.md'); open('data/names.txt')"),
        **dict.fromkeys(["persona-1.md", "names.txt", "my_tools.py"], "x = 1"),
    },
    "runs": {"a.ipynb": starting_with("%run helpers.ipynb\nx"), "helpers.ipynb": notebook("x = 1")},
    "zipped": {
        "work.zip": {
            "week/a.ipynb": starting_with("open('../' + 'shared/a.db'); open('.env')"),
            **dict.fromkeys(["shared/a.db", "week/.env"], "x"),
        }
    },
}
IN_DOUBT = {
    "nofile": starting_with("open('persona.md')"),
    "norun": starting_with("%run helpers.ipynb"),
    "environ": starting_with("import os; os.environ['OPENAI_API_KEY']"),
    "getenv": answering("import os\nkey = os.getenv('MY_KEY')", two_calls="key[:3]\nmessages = []"),
    "module": starting_with("import not_installed; not_installed.start()"),
    "colours": starting_with("raise OSError(chr(27) + '[2J')"),
    "typed": starting_with("input()"),
    "incheck": answering(render=IN_RENDER.format("open('template.txt').read()")),
    "varincheck": answering("import os", render=IN_RENDER.format("os.environ['TEMPLATE']")),
    "savedpass": lesson(NOTEBOOKS / "solutions" / LESSON.name, {"render": WRONG}),
    "ranthere": as_it_ran_for_the_learner(starting_with("assert 'mac' in llm.name")),
}
PLAINLY_WRONG = {
    "wrong": answering(render=WRONG),
    "crashes": answering("import os\nos.getenv('A')", render=IN_RENDER.format("messages['a']")),
    "colon": answering(render="\ndef render(messages)\n    return ''"),
    "colontoo": answering("x = 1", render="def render(messages)\n    return 'a'"),
    "apend": answering(two_calls="messages = []\nmessages.apend(1)"),
    "misnamed": answering(render=WRONG.replace("render", "rendr")),
    "triedout": answering(render=f"{WRONG}\nrender()"),
    "keyed": answering(f"key = {KEY!r}; 1 / 0", render=IN_RENDER.format(f"int({KEY!r})")),
    "markdown": in_a_cell_of("markdown"),
    "raw": in_a_cell_of("raw"),
}
UNHARMED = {"stray": answering("open('notes.txt')")}


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    top = tmp_path_factory.mktemp("class")
    work = {name: {"a.ipynb": text} for name, text in (IN_DOUBT | PLAINLY_WRONG | UNHARMED).items()}
    export, files = "Student,ID,SIS Login ID,Lab (1)\nPoints Possible,,,3.00\n", {}
    for number, (learner, uploads) in enumerate((work | CAME_WITH_ITS_FILES).items(), 100):
        export += f"{learner},{number},,\n"
        for name, contents in uploads.items():
            if isinstance(contents, dict):
                contents = zipped(top / name, contents).read_bytes()
            files[f"{learner}_{number}_{9000 + len(files)}_{name}"] = contents
    write_files(top, {"export.csv": export})
    flags = ["--roster", top / "export.csv", "--column", "Lab"]
    reports = grade(zipped(top / "in.zip", files), top / "out", *flags, OPENAI_API_KEY="ours")
    reports.marks = reports.uploaded("Student", "Lab (1)")
    reports.class_page = (reports.out / "class.html").read_text("utf-8")
    return reports


@pytest.mark.parametrize("learner", CAME_WITH_ITS_FILES | UNHARMED)
def test_a_solved_lesson_gets_its_files_and_its_mark(graded, learner):
    assert graded.marks[learner] == "3.00"
    assert "may have cost" not in graded.review(learner)


@pytest.mark.parametrize("learner", IN_DOUBT)
def test_a_mark_that_this_computer_may_have_cost_is_flagged_and_left_out(graded, learner):
    assert (graded.rows[learner]["score"], graded.marks[learner]) == ("2", "")
    assert re.match(r"not uploaded .* \(may have cost (two_calls|render)\)", graded.review(learner))
    assert "This mark is not final" in graded.feedback(learner)


@pytest.mark.parametrize("learner", PLAINLY_WRONG)
def test_a_plain_wrong_answer_is_uploaded(graded, learner):
    assert graded.marks[learner] == "2.00"
    assert "may have cost" not in graded.review(learner)


@pytest.mark.parametrize("learner", ["markdown", "raw"])
def test_an_answer_outside_a_code_cell_is_flagged_and_the_learner_is_told(graded, learner):
    assert "Markdown or raw cell, and was not run: render" in graded.review(learner)
    assert "Your answer is in a Markdown or raw cell" in graded.feedback(learner)
    assert "NameError" not in graded.feedback(learner)


@pytest.mark.parametrize(
    ("learner", "exercise", "words"),
    [
        ("colon", "render", ["SyntaxError: expected ':'", "Line 2: def render(messages)"]),
        ("apend", "two_calls", ["AttributeError", "Line 2: messages.apend(1)"]),
        ("misnamed", "render", ["nothing is called render"]),
    ],
)
def test_an_answer_that_does_not_run_is_an_attempt(graded, learner, exercise, words):
    page = graded.feedback(learner)
    under_it = re.sub("<.*?>", "", page.partition(f'id="{exercise}"')[2])
    assert f"✗ {exercise}" in page and all(each in under_it for each in words)
    assert "What happened when your notebooks ran" not in page


def test_a_whole_function_is_judged_though_its_cell_then_raises(graded):
    page = graded.feedback("triedout")
    assert "did not run to its end" not in page and "TypeError" in page


def test_the_class_page_groups_every_mistake_by_exercise_the_commonest_first(graded):
    text = " ".join(re.sub("<.*?>", " ", graded.class_page).split())
    assert re.findall(r"(\w+) in lesson 02: (\d+)", text) == [("render", "9"), ("two_calls", "1")]
    assert "2 Does not run: SyntaxError" in text


def test_an_errors_words_stay_text_in_the_terminal(graded):
    assert "[2J" in graded.printed and "\x1b" not in graded.printed + graded.review("colours")


def test_a_learners_key_is_in_nothing_that_is_written(graded):
    assert "[key hidden]" in graded.class_page
    for path in graded.out.rglob("*.*"):
        assert path.is_dir() or KEY[8:16] not in path.read_text("utf-8")


@pytest.mark.parametrize(
    "line",
    [
        'client = Anthropic(api_key="sk-ant-api03-{}")',
        'os.environ["AZURE_OPENAI_KEY"] = "{}"',
        'headers = {{"Authorization": "Bearer {}"}}',
        "%env MISTRAL_API_KEY={}",
        'connect("gemini", "AIza{}")',
    ],
)
def test_a_key_is_hidden_even_where_it_is_cut_short(line):
    line = line.format("9f8e7d6c5b4a39281706f5e4d3c2b1a0")
    for quoted in (line, line[:-18] + "…"):
        assert "9f8e" not in Keys([line]).hide(quoted)


def test_ordinary_code_holds_no_key():
    code = (
        "tokens = count_tokens(messages_of_turn_2)\nsorted(xs, key=by_length)\ntask-list-of-today"
    )
    assert Keys([code]).hide(code) == code


def test_a_lessons_own_line_is_not_flagged_in_a_cell_that_was_edited():
    given = tuple(read_notebook(NOTEBOOKS / "14_many_users.ipynb").code)
    edited = f"# Ada's notes\n{given[0]}  # fine"
    assert review.reaches([edited], ()) and not review.reaches([edited], given)
    assert review.reaches([f"{edited}\nimport checker.engine"], given)
