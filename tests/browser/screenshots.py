"""`python -m tests.browser.screenshots DIR [LESSON...]`: pictures of the course, to look at.

Each lesson is solved, run and pictured whole, in the light and the dark theme. `mistakes` does
the same for one wrong answer to each exercise. `readme` makes the two pictures of docs/images.
"""

import argparse
import base64
import os
import tempfile
from pathlib import Path

import nbformat
from playwright.sync_api import expect

from checker.cells import cell_source
from checker.exercises import all_exercises
from tests.answers import wrong_edits
from tests.browser.lab import WINDOW, chromium, notebook_name, open_lab
from tests.lessons import BY_NUMBER, LESSONS, assemble, notebook_path

_TWO_FRAMES = "new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))"
SUBJECTS = ["readme", *(lesson.number for lesson in LESSONS), "mistakes"]
MADE_AFRESH = 3  # of the wrong edits of two_calls


def wrong_answer(exercise, which=0):
    return cell_source(exercise, exercise.solution).replace(*wrong_edits(exercise)[which])


def mistakes_notebook():
    notebook = assemble(LESSONS[0], solved=False)
    sources = ["from checker import check"] + [
        f"{wrong_answer(exercise)}\n\n\n{exercise.check_call}"
        for exercise in all_exercises().values()
        if not exercise.variable  # those need the cells of their lesson
    ]
    sources += ['check.hint("turn")', 'check.solution("turn")']
    notebook.cells = [nbformat.v4.new_code_cell(source) for source in sources]
    return notebook


def notebook_for(subject):
    if subject == "mistakes":
        return "mistakes.ipynb", mistakes_notebook()
    if subject == "readme":
        return notebook_name("02"), assemble(LESSONS[2], solved=False)
    return f"{subject}_solved.ipynb", assemble(BY_NUMBER[int(subject)], solved=True)


def set_theme(page, theme):
    page.emulate_media(color_scheme=theme)
    expect(page.locator("body")).to_have_attribute(
        "data-jp-theme-light", str(theme == "light").lower()
    )
    expect(page.locator("#jupyterlab-splash")).to_have_count(0)


def picture_whole(notebook, out, width):
    notebook.run_all()
    notebook.panel.locator(".jp-InputPrompt").first.click()  # its toolbar then covers nothing
    page, cells = notebook.page, notebook.panel.locator(".jp-WindowedPanel-viewport")
    page.set_viewport_size(WINDOW | {"width": width})
    # A cell has its true height only once it is in view.
    while (needed := round(cells.bounding_box()["height"]) + 200) > page.viewport_size["height"]:
        page.set_viewport_size({"width": width, "height": needed + 1000})
        page.evaluate(_TWO_FRAMES)
    for theme in ("dark", "light"):
        set_theme(page, theme)
        cells.screenshot(path=out / f"{notebook.path.stem}_{theme}.png")
    page.set_viewport_size(WINDOW)


def picture_a_diagnosis(notebook, out):
    exercise = all_exercises()["two_calls"]
    notebook.page.set_viewport_size(WINDOW | {"height": 1000})
    notebook.cell("import check").run()
    answer, check = notebook.cell("answer-two_calls"), notebook.cell("check-two_calls")
    answer.write(wrong_answer(exercise, MADE_AFRESH)).run()
    expect(check.run()).to_contain_text("look here")
    answer.node.evaluate("node => node.scrollIntoView({block: 'start'})")
    notebook.page.mouse.move(0, 0)
    notebook.page.screenshot(path=out / "lab.png")


def copy_token_chart(out):
    cells = nbformat.read(notebook_path(LESSONS[4], solved=True), as_version=4).cells
    [cell] = [c for c in cells if c.cell_type == "code" and "token_chart(" in c.source]
    (out / "tokens.png").write_bytes(base64.b64decode(cell.outputs[0].data["image/png"]))


def take_pictures(lab, subjects, out, width):
    lab.choose_settings("@jupyterlab/apputils-extension:themes", {"adaptive-theme": True})
    lab.page.reload()
    lab.showing(notebook_name("00")).save_and_shut_down()
    for subject in subjects:
        name, contents = notebook_for(subject)
        nbformat.write(contents, lab.folder / name)
        notebook = lab.open(name)
        if subject == "readme":
            picture_a_diagnosis(notebook, out)
            copy_token_chart(out)
        else:
            picture_whole(notebook, out, width)
        maths = notebook.maths.count()
        print(
            f"{subject}: {notebook.errors.count()} errors, {maths} pieces of text set as maths",
            flush=True,
        )
        notebook.save_and_shut_down()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("out", type=Path, metavar="DIR")
    parser.add_argument("subjects", nargs="*", metavar="LESSON", help=", ".join(SUBJECTS))
    parser.add_argument(
        "--width", type=int, default=WINDOW["width"], help="of the window, in pixels"
    )
    args = parser.parse_args()
    if unknown := set(args.subjects) - set(SUBJECTS):
        parser.error(f"{', '.join(sorted(unknown))}: choose from {', '.join(SUBJECTS)}")
    args.out.mkdir(parents=True, exist_ok=True)
    os.environ["GOLDFISH_MODEL"] = "recorded"
    with (
        tempfile.TemporaryDirectory() as folder,
        chromium() as browser,
        open_lab(browser, Path(folder)) as lab,
    ):
        take_pictures(lab, args.subjects or SUBJECTS, args.out, args.width)


if __name__ == "__main__":
    main()
