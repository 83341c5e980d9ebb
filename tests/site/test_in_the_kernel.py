"""What a tab lacks, and what makes up for it. A kernel is slow to start, so these share one."""

import pytest
from playwright.sync_api import expect

from checker.cells import cell_source
from checker.exercises import all_exercises
from classroom.setup.ollama_process import free_url
from tests.browser.lab import notebook_name
from tests.browser.test_learning import make_a_prediction
from tests.lessons import BY_NUMBER, assemble
from tests.site.page import new_learner, web_host

HELLO = '[{"role": "user", "content": "What is the capital of France?"}]'


@pytest.fixture(scope="module")
def lesson(browser, site):
    with web_host(site) as host, new_learner(browser, host.url, site) as tab:
        # These tests flood the page, which can delay a save. Its dialog must not block them all.
        overwrite = tab.page.get_by_role("dialog").get_by_text("Overwrite", exact=True)
        tab.page.add_locator_handler(overwrite, lambda button: button.click())
        lesson = tab.visit(notebook_name("04"))
        lesson.run_all()
        assert lesson.errors.all_text_contents() == []
        yield lesson


@pytest.fixture
def run(lesson):
    return lambda code: lesson.cell("answer-cost").write(code).run()


def solved(name):
    exercise = all_exercises()[name]
    return f"{cell_source(exercise, exercise.solution)}\n\n{exercise.check_call}"


def test_without_matplotlib_a_lesson_goes_on_in_words(lesson, run):
    chart = lesson.cell("token_chart(").output
    expect(chart).to_contain_text("In words: Input tokens climb")
    expect(chart).to_contain_text("no matplotlib")
    progress = "from checker.course_map import course_map\ncourse_map()"
    expect(lesson.cell("check-plot_tokens").output).to_contain_text("Not attempted")
    expect(lesson.cell("Your stacked bars").output).to_contain_text("drew nothing")
    expect(run(progress)).to_contain_text("○ plot_tokens")
    expect(run(solved("plot_tokens"))).to_contain_text("◇ Marked later: plot_tokens")
    expect(lesson.cell("Your stacked bars").run()).to_contain_text("In words: Your stacked bars")
    expect(run(progress)).to_contain_text("◇ plot_tokens")
    guessed = "from goldfish import Usage\nfigure = token_chart([Usage(9, 9, estimated=True)])"
    expect(run(f"{guessed}\nshow_chart(figure, 'Bars.')")).to_contain_text("Bars. Tokens are estim")


def test_lesson_16_runs_whole_from_the_recordings(run):
    cells = assemble(BY_NUMBER[16], solved=True).cells
    code = "\n".join(cell.source for cell in cells if cell.cell_type == "code")
    passes = "all(check(name, globals()[name]) for name in ['count_input', 'write_reply'])"
    output = run(f"{code}\nprint('Passes:', {passes})\nshow_tokens(greeting)")
    for words in (
        "Your count: 29, and the server's: 29",
        "In words: After the whole story: ' Pri' 0.90",
        "Your loop: Your name is Priya.",
        "894 tokens in, 6 of them shared",
        "Passes: True",
        "21 from the chat template",
    ):
        expect(output).to_contain_text(words)


def test_predictions_and_sliders_answer(lesson):
    make_a_prediction(lesson)
    sliders = lesson.cell("cost_sliders(").output
    sliders.scroll_into_view_if_needed()
    sliders.locator(".noUi-handle").first.press("ArrowRight")
    expect(sliders).to_contain_text("for 21 turns")


def test_the_stand_in_answers_in_the_chat(run):
    chat = run("from goldfish.views.chat import chat_widget\nchat_widget(llm, list)")
    for words in ("My cat is called Biscuit.", "What is my cat called?"):
        chat.locator("input").fill(words)
        chat.get_by_role("button", name="Send").click()
        expect(chat.locator("input")).to_have_value("")
    expect(chat).to_contain_text("[No recording]")
    expect(chat).to_contain_text("Input tokens a turn")
    assert "lab --live" not in chat.inner_text()


@pytest.mark.parametrize(
    ("body", "said"),
    [
        ("while True: pass", "kept running"),
        ("while True: messages = messages + messages", "kept taking more memory"),
        ("return last_text(messages)", "RecursionError"),
        (
            "import time; time.sleep(0 if pauses.pop() else 3.2)\n    return text(messages)",
            "Passed",
        ),
    ],
)
def test_a_check_stops_what_has_no_end_and_nothing_else(run, body, said):
    helpers = "pauses, text = [1] * 999 + [0], lambda messages: messages[-1]['content']"
    answer = f"def last_text(messages):\n    {body}"
    expect(run(f"{helpers}\n{answer}\ncheck('last_text', last_text)")).to_contain_text(said)
    expect(run("len(usages)")).to_contain_text("20")


@pytest.mark.parametrize(
    ("body", "said"),
    [
        ("pass", "Stopped: a loop was still running"),
        ("print('Again')", "The rest is left out"),
        ("print('Again' * 99_999)", "The rest is left out"),
        ("display('Again')", "Show more outputs"),  # JupyterLab folds the rest away
        ("time.sleep(0.6)", "Stopped: with this pause"),
        ("time.sleep(9999)", "Stopped: with this pause"),
        ("await asyncio.sleep(0.6)", "Stopped: with this pause"),
    ],
)
def test_an_endless_loop_outside_a_check_is_stopped(run, body, said):
    sooner = "import asyncio, time\nfrom classroom.site import limits\nlimits.CELL_SECONDS = 1"
    expect(run(f"{sooner}\nwhile True: {body}")).to_contain_text(said)
    expect(run("limits.CELL_SECONDS = 20\nprint(len(usages))")).to_have_text("20")


@pytest.mark.parametrize(
    ("code", "said"),
    [
        ("import google.genai", "no package called google"),
        ("import threading\nthreading.Thread(target=print).start()", "no threads"),
        ("import subprocess\nsubprocess.run(['python'])", "cannot start a program"),
        ("!python --version", "cannot start a program"),
        ("files = !ls", "cannot start a program"),
        ("pip install cowsay", "cannot start a program"),
        ("%conda install cowsay", "cannot start a program"),
        ("%pip install cowsay", "could not install that"),
    ],
)
def test_what_cannot_run_says_so_in_a_line(lesson, run, code, said):
    output = run(code)
    expect(output).to_contain_text(said)
    assert len(output.inner_text().strip().splitlines()) == 1 and not lesson.errors.count()


def test_the_openai_package_and_sqlite_are_there(run):
    expect(run(solved("openai_turn"))).to_contain_text("✓ Passed")
    expect(run("import sqlite3\nsqlite3.connect(':memory:')")).to_contain_text("Connection")


def test_an_ollama_that_cannot_be_reached_is_explained(run):
    output = run(f"import os\nos.environ['OLLAMA_HOST'] = '{free_url()}'\nconnect('ollama:tiny')")
    expect(output).to_contain_text("OLLAMA_ORIGINS=http://127.0.0.1:")


def test_a_real_ollama_answers_only_when_it_is_named(run, live_ollama):
    here = f"import os\nos.environ['OLLAMA_HOST'] = '{live_ollama.url}'"
    expect(run(f"{here}\nprint(connect())")).to_contain_text("Recordings answer")
    expect(run("connect('ollama:absent')")).to_contain_text("Get it in Ollama.")
    reply = run(f"live = connect('ollama:{live_ollama.model}')\nprint(live.send({HELLO}).text)")
    expect(reply).to_contain_text("Paris")
    assert "No recording" not in reply.inner_text()
    expect(run("live.next_tokens('The capital of France is')[0]")).to_contain_text("' Paris'")


def test_a_file_is_read_in_its_own_encoding(run):
    code = """from pathlib import Path
from goldfish import lint
Path("list.json").write_text('[{"role": "élève", "content": "Hi"}]', "cp1252")
print("Read as", "élève" in lint(Path("list.json")).findings[0].message)"""
    expect(run(code)).to_contain_text("Read as True")


def test_a_whole_program_is_marked_later(run):
    start = 'from checker.judges.program_text import with_functions\nSTART = "main()"'
    expect(run(f"{start}\n{solved('chat_remembers')}")).to_contain_text("◇ Marked later")
