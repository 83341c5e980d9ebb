"""From the first visit to the marks."""

import csv
import json
import shutil
import time
from contextlib import ExitStack

from playwright.sync_api import expect

from classroom import cli
from tests.authoring.conftest import SECRETS
from tests.authoring.test_handing_out import contents
from tests.browser.lab import notebook_name
from tests.site.conftest import write_site
from tests.site.page import new_learner, web_host

FIRST = notebook_name("00")
MESSAGE = 'message = {"role": "user", "content": "Hello!"}'
WRONG = 'def last_text(messages):\n    return messages[0]["content"]'


def attempt(lesson, name, answer):
    lesson.cell(f"answer-{name}").write(answer).run()
    return lesson.cell(f"check-{name}").run()


def wait_until_stored(tab, name, words):
    for _ in range(300):
        if words in tab.stored(name):
            return
        time.sleep(0.1)
    raise AssertionError(f"{name} was not saved")


def test_work_outlives_the_page_and_the_site_and_gets_its_marks(tab, runtime, tmp_path):
    tab.page.goto(tab.url)
    lesson = tab.showing(FIRST)
    expect(lesson.cell("import check").run()).to_contain_text("Recordings answer")
    wrong = attempt(lesson, "first_message", MESSAGE.replace("user", "assistant"))
    expect(wrong).to_contain_text("✗ Not yet: first_message")
    wrong.locator("summary", has_text="Hint 1").click()
    expect(wrong.locator("details[open]")).to_have_count(1)
    expect(attempt(lesson, "first_message", MESSAGE)).to_contain_text("✓ Passed: first_message")
    assert sum(path.stat().st_size for path in set(tab.fetched)) < 33e6  # the wheels' sizes drift
    expect(attempt(lesson, "last_text", WRONG)).to_contain_text("✗ Not yet: last_text")
    wait_until_stored(tab, FIRST, "Not yet: last_text")

    # The next version has another lesson. It comes while the page is open, which goes on working.
    assert write_site(tab.folder.parent, runtime, "--lessons", "00-05") == 0
    tab.menu("Kernel", "Restart Kernel and Clear Outputs of All Cells…")
    tab.page.locator(".jp-Dialog .jp-mod-accept").click()
    expect(lesson.cell("import check").prompt).to_have_text("[ ]:")
    expect(lesson.cell("import check").run()).to_contain_text("Recordings answer")

    tab.page.reload()
    lesson = tab.showing(FIRST)
    expect(lesson.cell("answer-last_text").node).to_contain_text("messages[0]")
    progress = lesson.cell("course_map()").run()
    for words in ("✓ first_message", "✗ last_text", "05 Append both parts"):
        expect(progress).to_contain_text(words)

    tab.download(FIRST, tmp_path / "class" / "ada")
    assert cli.main(["grade", str(tmp_path / "class"), "--out", str(tmp_path / "marks")]) == 0
    with (tmp_path / "marks" / "grades.csv").open(encoding="utf-8-sig", newline="") as file:
        (marks,) = csv.DictReader(file)
    assert (float(marks["first_message"]), float(marks["last_text"])) == (1, 0)


def test_an_instructors_lessons_run_and_keep_their_secrets(browser, built_once, runtime, tmp_path):
    runtime, site = shutil.copytree(runtime, tmp_path / "runtime"), tmp_path / "site"
    lock = json.loads((runtime / "pyodide-lock.json").read_bytes())
    del lock["packages"]["tqdm"]  # npm's runtime lists it, but does not have it
    (runtime / "pyodide-lock.json").write_text(json.dumps(lock))
    with ExitStack() as running:
        elsewhere = running.enter_context(web_host(runtime))  # as the default site links to one
        assert write_site(site, elsewhere.url, "--course", built_once) == 0
        published = b"".join(contents(site))
        assert b"def middle(values):" in published and b"def find_exercise(" in published
        assert [secret for secret in SECRETS[:3] if secret.encode() in published] == []
        first = (site / "files" / "01_questions.ipynb").read_text("utf-8")
        assert "Shift+Enter" in first and "File → Download" in first  # there is no lesson 00

        elsewhere.sent.clear()
        host = running.enter_context(web_host(site))
        tab = running.enter_context(new_learner(browser, host.url, site))
        lesson = tab.visit("02_weather.ipynb")
        assert runtime / "pyodide.asm.wasm" in elsewhere.sent
        expect(lesson.cell("rain.txt").run()).to_contain_text("[3, 4, 5]")
        answer = "import tqdm  # from requirements.txt\n\ntotal = sum(rain)"
        expect(attempt(lesson, "total", answer)).to_contain_text("✓ Passed: total")
        private = attempt(lesson, "middle", "def middle(values):\n    return values[0]")
        expect(private).to_contain_text("◇ Marked later: middle")
