"""The grader's pages, on a desk and on a phone."""

import pytest

from goldfish.support.paths import NOTEBOOKS
from tests.grading.classes import HEADER, grade, lesson, write_files

LESSON = NOTEBOOKS / "02_keeping_the_conversation.ipynb"
FILE = "Lab 2_{}_attempt_2026-10-05-23-59-01_02_keeping_the_conversation.ipynb"
# A word is split if its letters are drawn in more than one box. File names and code are long.
SPLIT_WORDS = """() => {
    const split = [], texts = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
    while (texts.nextNode()) {
        if (texts.currentNode.parentElement.closest("code")) continue;
        for (const word of texts.currentNode.data.matchAll(/(?<!\\S)[A-Za-z_]{2,25}(?!\\S)/g)) {
            const range = document.createRange();
            range.setStart(texts.currentNode, word.index);
            range.setEnd(texts.currentNode, word.index + word[0].length);
            if (range.getClientRects().length > 1) split.push(word[0]);
        }
    }
    return split;
}"""


@pytest.fixture(scope="module")
def out(tmp_path_factory):
    top = tmp_path_factory.mktemp("pages")
    answers = {
        "two_calls": "messages = [open('/Users/ada/Documents/courses/goldfish/week2/persona.md')]",
        "rename": "def rename(messages, old, new):\n    return messages[::-1]",
        "render": "def render(messages)\n    pass",
    }
    files = {
        f"in/{FILE.format(name)}": lesson(LESSON, answers, "1 / 0")
        for name in ("featherstonehaugh", "bo")
    }
    write_files(top, files | {"out/adjustments.csv": f"{HEADER}bo,render,0.5,,{'Nearly. ' * 40}"})
    return grade(top / "in", top / "out").out


@pytest.mark.parametrize("width", [1280, 390])
@pytest.mark.parametrize("name", ["class.html", "feedback/bo.html"])
def test_no_page_scrolls_sideways_or_splits_a_word(browser, out, name, width):
    with browser.new_page(viewport={"width": width, "height": 800}) as page:
        page.goto((out / name).as_uri())
        page.evaluate("document.querySelectorAll('details').forEach(each => each.open = true)")
        assert page.evaluate("document.documentElement.scrollWidth") <= width
        assert page.evaluate(SPLIT_WORDS) == []
