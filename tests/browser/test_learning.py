"""A learner on the recordings."""

import shutil

from playwright.sync_api import expect

from classroom.authoring.assemble import notebook_path
from goldfish.course import LESSONS
from tests.browser.lab import notebook_name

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


def test_from_the_first_lesson_to_a_pass_that_is_kept(lab):
    start = lab.showing(notebook_name("00"))
    start.cell("navigation").node.get_by_role("link", name=LESSONS[1].title).click()
    lesson = lab.showing(notebook_name("01"))
    expect(lab.page.locator(".jp-Notification-Status")).to_have_text("0")

    lesson.cell("import check").run()
    make_a_prediction(lesson)

    answer, check = lesson.cell("answer-can_see"), lesson.cell("check-can_see")
    answer.write(WRONG).run()
    expect(check.run().get_by_text("✗ Not yet: can_see")).to_have_count(1)
    expect(check.output).to_contain_text("What happened:")
    check.write('result = check("can_see", can_see)\ncheck.hint("can_see")').run()
    expect(check.output.get_by_text("Hint 1 of")).to_have_count(1)
    expect(check.output.get_by_text("✗ Not yet: can_see")).to_have_count(1)
    assert "Hint 2" not in check.output.inner_text()
    expect(check.run()).to_contain_text("Hint 2 of")

    answer.write(RIGHT).run()
    expect(check.write('check("can_see", can_see)').run()).to_contain_text("✓ Passed: can_see")

    lesson.restart_kernel()
    expect(check.run()).to_contain_text("NameError")
    lesson.cell("navigation").node.get_by_role("link", name=LESSONS[0].title).click()
    course = lab.showing(notebook_name("00")).cell("course_map()").run()
    expect(course).to_contain_text("✓ can_see")
    expect(course).to_contain_text("○ one_call")
    course.get_by_role("link", name=LESSONS[2].title).click()
    lab.showing(notebook_name("02"))


def test_an_untouched_lesson_runs_and_can_be_reopened(lab):
    lesson = lab.open(notebook_name("04"))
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

    lesson.save_and_shut_down()
    reopened = lab.open(notebook_name("04"))
    make_a_prediction(reopened)
    sliders.scroll_into_view_if_needed()
    expect(sliders).to_contain_text("for 21 turns")
    notice = "node => getComputedStyle(node, '::before').content"
    assert "run the lesson" in sliders.locator(".goldfish.jupyter-widgets-disconnected").evaluate(
        notice
    )


def test_a_solution_notebook_reads_well_without_being_run(lab):
    shutil.copy(notebook_path(LESSONS[4], solved=True), lab.folder / "solved.ipynb")
    solved = lab.open("solved.ipynb")
    make_a_prediction(solved)
    expect(solved.cell("cost_sliders(").output).to_contain_text("input tokens in all")
    expect(solved.cell("token_chart(").output.locator("img")).to_be_attached()
    assert solved.maths.count() == 0
