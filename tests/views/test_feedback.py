import pytest

from checker import check
from checker.course_map import course_map
from checker.engine import judge
from checker.exercise import Exercise
from checker.verdict import Wrong
from tests.views.samples import HOSTILE, assert_stays_text, small_talk


@pytest.mark.parametrize(("index", "marked"), [(1, True), (-1, True), (None, False), (4, False)])
def test_look_here_is_said_only_of_a_message(index, marked):
    exercise = Exercise("odd", [HOSTILE], "", variable="odd")

    @exercise.judged_by
    def _(answer, draw):
        raise Wrong("code", HOSTILE, "Less.", messages=small_talk(4), index=index)

    view = judge(exercise, 1).view
    assert ("look here" in view.text) == ("look here" in view.html) == marked
    assert_stays_text(view.html)


def test_the_map_points_at_the_first_exercise_not_passed(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("GOLDFISH_PROGRESS")
    check("first_message", {"role": "user", "content": "Hello!"})
    assert course_map().text.endswith("Next: last_text, in 00 Start here")
    monkeypatch.setattr("checker.progress.status_of", lambda folder, name: "passed")
    assert course_map().text.endswith("You have finished the course.")


def test_the_map_says_which_lessons_are_the_whole_idea(tmp_path):
    view = course_map(tmp_path)
    lines = view.text.splitlines()
    assert lines[1] == "The whole idea, in under three hours"
    assert [line[:2] for line in lines[2:7]] == ["00", "01", "02", "03", "04"]
    assert lines[7] == "To choose from: tools"
    assert lines[1] in view.html
