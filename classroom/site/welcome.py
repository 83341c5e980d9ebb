"""What a learner must know to use a site, for one whose first lesson does not say it."""

import nbformat

_SAID_IN_LESSON_00 = "If you opened this course as a web site"
WELCOME = """\
**New here?** This page is a *notebook*: text with cells of code between.

- **To run a cell,** click it and press **Shift+Enter**. Run the cells in order, from the top. The
  first one waits while Python starts.
- **An exercise has two cells.** Write your answer in the first and run it. Then run the second,
  which checks it.
- **Your work is saved in this browser only.** Clearing its data erases it, and so does closing a
  private window. **File → Download** gives you a copy of a lesson, to keep or to hand in.
- **If a lesson gets into a muddle,** choose **Kernel → Restart Kernel and Run All Cells**. Your
  answers stay. The stop button does nothing here: a loop that never ends is stopped for you."""


def with_welcome(stored: bytes) -> bytes:
    """Put the welcome at the top of a notebook, unless that explains the site already."""
    notebook = nbformat.reads(stored.decode(), as_version=4)
    if any(_SAID_IN_LESSON_00 in cell.source for cell in notebook.cells):
        return stored
    notebook.cells.insert(0, nbformat.v4.new_markdown_cell(WELCOME, id="site-welcome"))
    return f"{nbformat.writes(notebook)}\n".encode()
