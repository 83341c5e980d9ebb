"""JupyterLab in Chromium, worked with the mouse and keys as a learner works it."""

import json
import re
import shutil
import sys
from contextlib import contextmanager

import nbformat
from playwright.sync_api import expect, sync_playwright

from tests.lessons import BY_NUMBER, LESSONS, assemble
from tests.running_lab import running_lab

PATIENCE_MS = 90_000  # spent only when something is wrong, or the machine is very busy
WINDOW = {"width": 1280, "height": 900}
BROWSERS = ["chromium", "chromium-browser", "google-chrome"]
LOOPBACK_ONLY = [
    "--disable-background-networking",
    "--disable-component-update",
    "--no-proxy-server",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
]
_TRACEBACK_OR_WARNING = (
    '[data-mime-type="application/vnd.jupyter.error"],'
    '[data-mime-type="application/vnd.jupyter.stderr"]'
)
_HAS_RUN = re.compile(r"\[\d+\]")

expect.set_options(timeout=PATIENCE_MS)


@contextmanager
def chromium():
    program = next(filter(None, map(shutil.which, BROWSERS)), None)
    assert program, f"This needs one of {', '.join(BROWSERS)} on PATH. Install Chromium."
    with (
        sync_playwright() as playwright,
        playwright.chromium.launch(executable_path=program, args=LOOPBACK_ONLY) as browser,
    ):
        yield browser


@contextmanager
def open_lab(browser, folder):
    """Starts `goldfish lab` on `folder`, and goes to the address that it gives a learner."""
    with (
        running_lab([sys.executable, "-m", "classroom"], folder) as (_, web),
        browser.new_context(viewport=WINDOW) as tabs,
    ):
        tabs.set_default_timeout(PATIENCE_MS)
        page = tabs.new_page()
        token = web.headers["Authorization"].split()[1]
        page.goto(f"{web.base_url}/?token={token}")
        yield Lab(page, web, folder)


def notebook_name(number):
    return BY_NUMBER[int(number)].notebook


class Lab:
    def __init__(self, page, web, folder):
        self.page, self.web, self.folder = page, web, folder

    def menu(self, name, item):
        self.page.get_by_role("menuitem", name=name, exact=True).click()
        self.page.locator(".lm-Menu-itemLabel").get_by_text(item, exact=True).click()

    def choose_settings(self, plugin, settings):
        """What the Settings editor does. It shows after the page is loaded again."""
        raw = {"raw": json.dumps(settings)}
        self.web.put(f"/lab/api/settings/{plugin}", json=raw).raise_for_status()

    def open(self, name):
        self.page.get_by_role("button", name="Refresh the file browser").click()
        item = self.page.locator(".jp-DirListing-item", has_text=name)
        item.locator(".jp-DirListing-itemIcon").dblclick()  # a slow one on the name would rename
        return self.showing(name)

    def open_new(self, name, *sources):
        """Opens a new notebook of code cells, whose ids are "0", "1" and so on."""
        notebook = assemble(LESSONS[0], solved=False)
        notebook.cells = [nbformat.v4.new_code_cell(s, id=str(n)) for n, s in enumerate(sources)]
        nbformat.write(notebook, self.folder / name)
        return self.open(name)

    def showing(self, name):
        """The notebook `name`, once it is in front and its kernel is ready."""
        expect(self.page.locator("#jp-main-dock-panel .lm-TabBar-tab.jp-mod-current")).to_have_text(
            name
        )
        notebook = Notebook(self, name)
        notebook.wait_until_idle()
        return notebook


class Notebook:
    def __init__(self, lab, name):
        self.lab, self.page, self.path = lab, lab.page, lab.folder / name
        self.panel = self.page.locator(".jp-NotebookPanel:not(.lm-mod-hidden)")
        self.errors = self.panel.locator(_TRACEBACK_OR_WARNING)
        self.maths = self.panel.locator("mjx-container")
        self._cells = json.loads(self.path.read_text(encoding="utf-8"))["cells"]
        self.code = {c["id"]: "".join(c["source"]) for c in self._cells if c["cell_type"] == "code"}

    def place(self, key):
        """Of the cell with this id, or else of the first cell with these words in it."""
        ids = [cell["id"] for cell in self._cells]
        texts = ["".join(cell["source"]) for cell in self._cells]
        places = [ids.index(key)] if key in ids else [n for n, c in enumerate(texts) if key in c]
        assert places, f"{self.path.name} has no cell with {key!r}"
        return places[0]

    def cell(self, key):
        return Cell(self.panel.locator(".jp-Cell").nth(self.place(key)))

    def outputs(self):
        """The text of each cell's output."""
        text = "cells => cells.map(cell => cell.querySelector('.jp-OutputArea')?.textContent)"
        return self.panel.locator(".jp-Cell").evaluate_all(text)

    def wait_until_idle(self):
        expect(self.panel.locator(".jp-Toolbar-kernelName")).to_contain_text("Python")
        expect(self.page.locator("#jp-main-statusbar")).to_contain_text("| Idle")

    def run_all(self):
        self.lab.menu("Run", "Run All Cells")
        last = list(self.code)[-1]
        expect(
            self.cell(last).prompt.filter(has_text=_HAS_RUN).or_(self.errors).first
        ).to_be_attached()
        self.wait_until_idle()

    def restart_kernel(self):
        self.lab.menu("Kernel", "Restart Kernel…")
        with self.page.expect_response(re.compile(r"/api/kernels/.*/restart")):
            self.page.locator(".jp-Dialog .jp-mod-accept").click()
        self.wait_until_idle()

    def save_and_shut_down(self):
        def is_the_save(response):
            return response.request.method == "PUT" and self.path.name in response.url

        with self.page.expect_response(is_the_save):
            self.lab.menu("File", "Save Notebook")
        expect(self.page.locator(".jp-mod-current.jp-mod-dirty")).to_have_count(0)
        self.lab.menu("File", "Close and Shut Down Notebook…")
        with self.page.expect_response(lambda response: response.request.method == "DELETE"):
            self.page.locator(".jp-Dialog .jp-mod-accept").click()
        expect(self.page.get_by_role("tab", name=self.path.name)).to_have_count(0)


class Cell:
    def __init__(self, node):
        self.node, self.keys = node, node.page.keyboard
        self.prompt = node.locator(".jp-InputPrompt").first
        self.output = node.locator(".jp-Cell-outputArea")

    def write(self, source):
        self.node.scroll_into_view_if_needed()
        self.node.locator(".cm-content").click()
        self.keys.press("ControlOrMeta+a")
        self.keys.insert_text(source)
        return self

    def start(self):
        self.prompt.click()
        self.keys.press("ControlOrMeta+Enter")

    def run(self):
        """Runs the cell, and gives its output once it has finished."""
        self.node.scroll_into_view_if_needed()
        before = self.prompt.text_content()
        self.start()
        expect(self.prompt).to_have_text(
            re.compile(rf"^(?!{re.escape(before)}$){_HAS_RUN.pattern}")
        )
        return self.output
