"""A learner on the recordings."""

import shutil

from playwright.sync_api import expect

from checker.exercises import all_exercises
from tests.browser.lab import notebook_name
from tests.lessons import LESSONS, notebook_path

RIGHT = 'def can_see(messages, word):\n    return any(word in m["content"] for m in messages)'
WRONG = RIGHT.replace("in messages)", "in messages[-1:])")


def make_a_prediction(lesson):
    output = lesson.cell("Click one.").node
    output.scroll_into_view_if_needed()
    explanation = output.get_by_text("The answer is").locator("visible=true")
    wrong = output.locator("details", has_text="The answer is").first
    right = output.locator("details", has_text="✓ Right.")
    expect(wrong).to_be_visible()
    assert "✓" not in output.inner_text() and explanation.count() == 0
    wrong.locator("summary").click()
    expect(explanation).to_have_count(1)
    right.locator("summary").click()
    expect(right.get_by_text("✓ Right.")).to_be_visible()


def test_hints_open_with_a_click_each_and_the_fix_passes(shared_lab):
    lesson = shared_lab.open(notebook_name("01"))
    lesson.cell("import check").run()
    answer, check = lesson.cell("answer-can_see"), lesson.cell("check-can_see")
    answer.write(WRONG).run()
    expect(check.run().get_by_text("✗ Not yet: can_see")).to_have_count(1)

    for number, hint in enumerate(all_exercises()["can_see"].hints, 1):
        words = hint.replace("`", "").splitlines()[0]
        assert words not in check.output.inner_text()
        check.output.locator("summary", has_text=f"Hint {number}").click()
        expect(check.output).to_contain_text(words, use_inner_text=True)

    assert "in place of" not in check.output.inner_text()
    check.output.locator("summary", has_text="Show a fix").click()
    expect(check.output).to_contain_text("write messages in place of", use_inner_text=True)

    answer.write(RIGHT.replace("word):", "word)")).run()
    assert "IPython" not in answer.output.inner_text()
    expect(check.run()).to_contain_text("did not run to its end")

    answer.write(
        RIGHT.replace("can_see", "cansee")
    ).run()  # only the cell's id ties it to the check
    expect(check.run()).to_contain_text("no longer defines")

    answer.write(RIGHT).run()
    expect(check.run()).to_contain_text("✓ Passed: can_see")
    lesson.restart_kernel()
    expect(check.run()).to_contain_text("NameError")


def test_an_untouched_lesson_runs(shared_lab):
    lesson = shared_lab.open(notebook_name("04"))
    lesson.run_all()
    assert lesson.errors.all_text_contents() == []
    expect(lesson.cell("check-cost").output).to_contain_text("Not attempted yet")
    expect(lesson.cell("token_chart(").output.locator("img[alt*='turn 20']")).to_be_attached()

    sliders = lesson.cell("cost_sliders(").output
    expect(sliders).to_contain_text("for 20 turns")
    sliders.scroll_into_view_if_needed()
    sliders.locator(".noUi-handle").first.press("ArrowRight")
    expect(sliders).to_contain_text("for 21 turns")
    assert "for 21 turns" in sliders.locator("img").get_attribute("alt")
    assert lesson.maths.count() == 0


def test_a_solution_notebook_reads_well_without_being_run(shared_lab):
    shutil.copy(notebook_path(LESSONS[4], solved=True), shared_lab.folder / "solved.ipynb")
    solved = shared_lab.open("solved.ipynb")
    make_a_prediction(solved)
    expect(solved.cell("cost_sliders(").output).to_contain_text("input tokens in all")
    expect(solved.cell("token_chart(").output.locator("img")).to_be_attached()
    assert solved.maths.count() == 0
