"""The few rules for a lesson's prose that a program can check."""

import re

import pytest
from bs4 import BeautifulSoup
from nbconvert.filters import markdown2html

from tests.lessons import BY_NUMBER, LESSONS, assemble


def texts_of(lesson):
    cells = assemble(lesson, solved=False).cells
    return [c.source for c in cells if c.cell_type == "markdown" and c.id.startswith("cell-")]


@pytest.mark.parametrize("lesson", LESSONS, ids=lambda lesson: lesson.number)
def test_each_aside_on_python_is_a_whole_fold_whose_markdown_is_drawn(lesson):
    for text in texts_of(lesson):
        folds = BeautifulSoup(markdown2html(text), "html.parser").find_all("details")
        assert len(folds) == text.count("New Python:") == text.count("</details>")
        for fold in folds:
            assert fold.summary.text.startswith("New Python:")
            prose = [piece for piece in fold.strings if not piece.find_parent(["code", "pre"])]
            assert "`" not in "".join(prose)


@pytest.mark.parametrize(
    ("term", "number"),
    [
        ("chat template", 2),
        ("agent", 5),
        ("context window", 8),
        ("prompt injection", 14),
        ("RAG", 15),
        ("KV cache", 16),
    ],
)
def test_a_term_is_explained_in_one_lesson(term, number):
    in_italics = re.compile(rf"(?<!\*)\*{term}\*")
    explaining = [each for each in LESSONS if any(map(in_italics.search, texts_of(each)))]
    assert explaining == [BY_NUMBER[number]]
