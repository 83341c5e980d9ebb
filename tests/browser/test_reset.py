"""`goldfish reset` on a lesson that is open, with its kernel running."""

import json

from playwright.sync_api import expect

from checker import progress
from classroom.cli import main
from tests.browser.lab import notebook_name

RIGHT = 'def last_text(messages):\n    return messages[-1]["content"]'


def pass_the_exercise(lesson):
    lesson.cell("import check").run()
    lesson.cell("answer-last_text").write(RIGHT).run()
    expect(lesson.cell("check-last_text").run()).to_contain_text("Passed")


def test_only_a_new_answer_ticks_the_lesson_and_the_backup_runs(lab):
    lesson = lab.showing(notebook_name("00"))
    pass_the_exercise(lesson)
    with lab.page.expect_response(
        lambda answer: answer.request.method == "PUT" and lesson.path.name in answer.url
    ):
        lab.menu("File", "Save Notebook")
    assert progress.status_of(lab.folder, "last_text") == "passed"

    assert main(["reset", "00", str(lab.folder)]) == 0
    lab.menu("File", "Reload Notebook from Disk")
    expect(lesson.cell("check-last_text").prompt).to_have_text("[ ]:")
    expect(lesson.cell("check-last_text").run()).to_contain_text("Passed")  # the old function
    assert progress.status_of(lab.folder, "last_text") == "unattempted"

    pass_the_exercise(lesson)
    assert progress.status_of(lab.folder, "last_text") == "passed"

    [backup] = (lab.folder / "backups").glob("*.ipynb")
    assert RIGHT in ["".join(cell["source"]) for cell in json.loads(backup.read_bytes())["cells"]]
    lab.page.locator(".jp-DirListing-item", has_text="backups").dblclick()
    lab.folder = backup.parent
    kept = lab.open(backup.name)
    kept.cell("answer-last_text").run()
    expect(kept.cell("import check").run()).to_contain_text("Recordings")
    expect(kept.errors).to_have_count(0)
