"""What goes wrong with a view only in a browser."""

import nbformat
import pytest
from playwright.sync_api import expect

from tests.lessons import LESSONS, assemble

SET_UP = """
from goldfish import Usage, connect
from goldfish.views import charts, chat, conversation, cost, formats, window

llm = connect()
call = {"id": "call_1", "name": "get_weather", "arguments": {"city": "Oslo"}}
prose = "Nevertheless, extraordinarily changeable weather characterises Scandinavia. " * 3
messages = [
    {"role": "system", "content": prose},
    {"role": "user", "content": prose},
    {"role": "assistant", "content": "", "tool_calls": [call]},
    {"role": "tool_results", "results": [{"id": "call_1", "content": prose}]},
]
"""
WIDGETS = {
    "cost.cost_sliders(3)": "Run this cell to get sliders",
    "window.window_slider(messages)": "Run this cell to get a slider",
    "formats.wire_formats(messages)": "Run this cell to pick another",
    "chat.chat_widget(llm, list)": "Run this cell to chat",
}
PICTURES = [
    "print(prose)",
    "conversation.side_by_side(conversation.show(messages), conversation.show(messages, resent=2))",
    'charts.show_chart(charts.token_chart([Usage(9, 9)] * 20, range(20)), "Bars.")',
    'charts.show_chart(charts.curves_chart(dict.fromkeys("abcdef", [1, 2]), "tokens"), "Lines.")',
]

# The words under a node whose letters are on more than one line.
BROKEN_WORDS = """node => {
  const broken = [], texts = document.createTreeWalker(node, NodeFilter.SHOW_TEXT);
  while (texts.nextNode()) {
    for (const word of texts.currentNode.data.matchAll(/\\w+/g)) {
      const range = new Range();
      range.setStart(texts.currentNode, word.index);
      range.setEnd(texts.currentNode, word.index + word[0].length);
      if (new Set([...range.getClientRects()].map(box => box.top)).size > 1) broken.push(word[0]);
    }
  }
  return broken;
}"""


def test_a_widget_whose_kernel_is_gone_shows_its_still_view(shared_lab):
    def reopen_to_the_stills():
        notebook.save_and_shut_down()
        shared_lab.open("widgets.ipynb")
        for source, still in WIDGETS.items():
            notebook.cell(source).node.scroll_into_view_if_needed()
            expect(notebook.cell(source).output).to_contain_text(still)

    notebook = shared_lab.open_new("widgets.ipynb", SET_UP, *WIDGETS)
    notebook.run_all()
    notebook.restart_kernel()
    reopen_to_the_stills()

    notebook.cell("0").start()
    notebook.cell("cost_sliders").start()
    sliders = notebook.cell("cost_sliders").output
    expect(sliders.locator(".noUi-handle")).to_have_count(2)
    notebook.save_and_shut_down()
    shared_lab.open("widgets.ipynb")
    left = sliders.locator(".goldfish.jupyter-widgets-disconnected")
    assert "run the lesson" in left.evaluate("node => getComputedStyle(node, '::before').content")
    reopen_to_the_stills()


def test_a_prediction_shows_one_verdict_and_never_its_source(shared_lab):
    nbformat.write(assemble(LESSONS[1], solved=False), shared_lab.folder / "untrusted.ipynb")
    prediction = shared_lab.open("untrusted.ipynb").cell("Click one.").node
    prediction.scroll_into_view_if_needed()
    assert "✓" not in prediction.inner_text()
    for choice in prediction.locator("details").all():
        choice.locator("summary").click()
        expect(choice).to_have_attribute("open", "")
        expect(prediction.locator("details[open]")).to_have_count(1)

    prediction.get_by_text("Predict.", exact=True).dblclick()
    shared_lab.page.keyboard.press("Enter")
    prediction.locator("summary").first.click()  # which an editor would have replaced
    assert "<details" not in prediction.inner_text()


@pytest.fixture(scope="module")
def gallery(one_lab):
    notebook = one_lab.open_new("gallery.ipynb", SET_UP, *WIDGETS, *PICTURES)
    notebook.run_all()
    return notebook


def test_a_typed_number_may_have_a_separator(gallery):
    sliders = gallery.cell("cost_sliders").output
    sliders.scroll_into_view_if_needed()
    box = sliders.locator("input, [contenteditable]").locator("visible=true").last
    box.fill("1,000")
    box.press("Enter")
    expect(sliders).to_contain_text("With 1,000 tokens a message")


@pytest.mark.parametrize("width", [1280, 768])
def test_words_stay_whole_and_charts_stay_large(shared_lab, gallery, width):
    shared_lab.page.set_viewport_size({"width": width, "height": 900})
    for source in [*WIDGETS, *PICTURES]:
        gallery.cell(source).node.scroll_into_view_if_needed()
        output = gallery.cell(source).output
        expect(output.locator("img, table, pre, input").first).to_be_visible()
        assert output.evaluate(BROKEN_WORDS) == [], source
        for chart in output.locator("img").all():
            # A chart's letters are 16 pixels high at full size.
            assert 16 * chart.bounding_box()["width"] / int(chart.get_attribute("width")) >= 10
