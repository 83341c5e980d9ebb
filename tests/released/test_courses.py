"""An instructor's course and a class template, as a release wrote them, work on today's code."""

import json
import os
import shutil
import subprocess
import sys

from classroom.cli import main
from goldfish.support.paths import ROOT
from tests.grading.classes import grade

EXERCISES = {"count_questions", "longest_reply", "total", "distance", "wet_days", "forecast"}
EXERCISES |= {"middle"}
AS_A_LEARNER = """
import json
from checker import check

def squared(a, b):
    return (a[0] - b[0]) ** 2 + (a[1] - b[1]) ** 2

results = {
    "right": check("distance", lambda a, b: squared(a, b) ** 0.5),
    "declared mistake": check("distance", squared),
    "judged": check("total", 11),
    "left free": check("wet_days", lambda days: [d for d in reversed(days) if days[d]]),
    "own terms": check("wet_days", lambda days: list(days)),
    "private": check("middle", lambda values: values[0]),
}
print(json.dumps({name: [result.status, result.code] for name, result in results.items()}))
"""


def output_of(program, folder):
    variables = os.environ | {"PYTHONPATH": str(ROOT), "PYTHONIOENCODING": "utf-8"}
    command = [sys.executable, "-c", program]
    done = subprocess.run(command, cwd=folder, env=variables, capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stderr
    return done.stdout


def test_a_courses_checks_work_for_its_learners(second_release):
    results = json.loads(output_of(AS_A_LEARNER, second_release / "course").splitlines()[-1])
    assert results["declared mistake"] == ["failed", "no-root"]
    assert results["judged"] == ["failed", "wrong-total"]
    assert results["own terms"] == ["failed", "dry-day"]
    assert results["right"][0] == results["left free"][0] == "passed"
    assert results["private"][0] == "later"


def test_a_course_is_graded_with_no_new_build(second_release, tmp_path):
    course = second_release / "course"
    for learner, folder in [("finished", course / "solutions"), ("untouched", course)]:
        (tmp_path / "class" / learner).mkdir(parents=True)
        for path in folder.glob("*.ipynb"):
            shutil.copy(path, tmp_path / "class" / learner)
    reports = grade(tmp_path / "class", tmp_path / "out", "--course", course)
    assert reports.passed("finished") == EXERCISES
    assert reports.passed("untouched") == set()


def test_a_courses_sources_still_build_and_keep_their_secrets(second_release):
    course = second_release / "course"
    assert main(["build", str(course), "--lessons", "02"]) == 0
    assert "77113" in (course / "solutions" / "goldfish.json").read_text("utf-8")
    assert "77113" not in (course / "goldfish.json").read_text("utf-8")


def test_a_template_keeps_its_choice_of_lessons(second_release):
    program = """
from checker import check
from checker.course_map import course_map

print(check("last_text", lambda messages: messages[-1]["content"]).status, course_map())
"""
    said = output_of(program, second_release / "template")
    assert "passed" in said and "Start here" in said and "Keeping the conversation" in said
    assert "Two calls" not in said
