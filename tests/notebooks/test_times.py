"""The times that the lessons state follow the method in docs/teaching.md."""

import re

import pytest

from goldfish.support.paths import ROOT
from tests.lessons import LESSONS, assemble

MINUTES_OF_CHAT = {"11": 10}


def minutes_for(cell, solved):
    if cell.id.startswith("check-"):
        return 0
    if cell.id.startswith("answer-"):
        given = {line.strip() for line in cell.source.splitlines()} | {""}
        return 2 + 0.75 * sum(line.strip() not in given for line in solved.source.splitlines())
    if cell.cell_type == "code" or cell.id.startswith("predict-"):
        return 1
    return len(cell.source.split()) / 150


@pytest.mark.parametrize("lesson", LESSONS, ids=lambda lesson: lesson.number)
def test_a_lesson_and_the_teaching_guide_state_the_estimated_time(lesson):
    cells, solved = (assemble(lesson, solved=solved).cells for solved in (False, True))
    stated = int(re.search(r"(\d+)\s+minutes", cells[0].source)[1])
    estimate = sum(map(minutes_for, cells, solved)) + MINUTES_OF_CHAT.get(lesson.number, 0)
    assert stated == pytest.approx(estimate, rel=0.2)
    guide = (ROOT / "docs" / "teaching.md").read_text("utf-8")
    assert f"| {lesson.number} {lesson.title} | {stated} |" in guide


def test_the_whole_idea_takes_under_three_hours():
    openings = [assemble(lesson, solved=False).cells[0].source for lesson in LESSONS[:5]]
    assert sum(int(re.search(r"(\d+)\s+minutes", text)[1]) for text in openings) < 180
