"""A newcomer with no model, who uses their own words."""

from playwright.sync_api import expect

from tests.browser.lab import notebook_name
from tests.lessons import LESSONS
from tests.own_words import edits, walk


def test_own_words_reach_the_climbing_plot_and_the_passes_are_kept(lab):
    opened = []

    def work_through(number):
        if opened:
            links = opened[-1].cell("navigation").node
            links.get_by_role("link", name=LESSONS[int(number)].title).click()
        lesson = lab.showing(notebook_name(number))
        opened.append(lesson)
        for key, source in edits(number, lesson.code).items():
            lesson.cell(key).write(source)
        lesson.run_all()
        assert lesson.errors.all_text_contents() == []
        outputs = lesson.outputs()
        return lambda key: outputs[lesson.place(key)]

    walk(work_through, live=False)
    expect(lab.page.locator(".jp-Notification-Status")).to_have_text("0")
    plot = opened[-1].cell("Your stacked bars").output
    plot.scroll_into_view_if_needed()
    expect(plot.get_by_alt_text("Tokens are estimated")).to_be_visible()

    course = lab.open(notebook_name("00")).cell("course_map()").run()
    expect(course).to_contain_text("✓ plot_tokens")
    expect(course).to_contain_text("○ run_call")
    course.get_by_role("link", name=LESSONS[5].title).first.click()
    lab.showing(notebook_name("05"))
