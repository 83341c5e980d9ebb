"""Gradescope's autograder: the zip that an instructor uploads, and one learner's results.json."""

import io
import json
import shlex
import zipfile

from classroom.grading.limits import Limits
from classroom.grading.marks import Marks
from classroom.grading.outcome import Incident
from classroom.grading.syllabus import Syllabus, figure

AUTOGRADER, RESULTS = "autograder.zip", "results.json"
_PRIVATE = {"visibility": "after_published"}  # its diagnosis shows a case and the value wanted
# Gradescope's container has 768 MB by default, and the grader's own processes need their share.
MEMORY_MB = 448
_IN_DOUBT = (
    "The grader's computer differs from yours, which may have cost you marks. Hand in every file "
    "that your notebook uses, and tell your instructor if that does not help."
)
_START = """#!/usr/bin/env bash
set -euo pipefail
cd "$(dirname "$0")"
[ -d source ] || cd ..  # /autograder, from there or from its source folder
"""
_SETUP = """
# The course needs Python 3.11, and Gradescope's Ubuntu 22.04 has 3.10.
if ! { python3 -c 'import sys; sys.exit(sys.version_info < (3, 11))' && python3 -m venv env; }; then
    apt-get update
    apt-get install -y python3-venv
    python3 -m venv tools
    tools/bin/pip install uv
    rm -rf env
    tools/bin/uv venv --seed --python 3.12 env
fi
env/bin/python -m pip install source/*.whl
[ ! -d source/course ] || env/bin/python -m pip install -r source/course/requirements.txt
"""


def autograder(syllabus: Syllabus, limits: Limits) -> bytes:
    from classroom.authoring.handout import for_a_grader  # nbformat takes seconds to import
    from classroom.grading.pinned_wheel import pinned_wheel

    wheel_name, wheel = pinned_wheel(syllabus.chosen, syllabus.origin)
    words = [
        *("env/bin/goldfish", "grade", "submission", "--gradescope", "--out", "results"),
        *("--lessons", ",".join(lesson.number for lesson in syllabus.chosen)),
        *("--points", ",".join(f"{name}={figure(n)}" for name, n in syllabus.points.items())),
        *("--timeout", str(limits.cell_seconds), "--memory", str(limits.memory_mb), "--jobs", "1"),
    ]
    if not syllabus.origin.is_installed:
        words += ["--course", "source/course"]
    files = {
        "setup.sh": (_START + _SETUP).encode(),
        "run_autograder": f"{_START}\n{shlex.join(words)}\n".encode(),
        wheel_name: wheel,
    }
    if not syllabus.origin.is_installed:
        own = for_a_grader(syllabus.origin, syllabus.chosen)
        files |= {f"course/{name}": data for name, data in own.items()}
    contents = io.BytesIO()
    with zipfile.ZipFile(contents, "w") as archive:
        for name, data in files.items():
            entry = zipfile.ZipInfo(name)
            entry.create_system, entry.external_attr = 3, 0o100755 << 16  # Unix, executable
            archive.writestr(entry, data)
    return contents.getvalue()


def results(marks: Marks, syllabus: Syllabus) -> str:
    """The learner sees the outputs. The reasons for a review are in data that is not shown."""
    tests = [
        {
            "name": f"{lesson.number} {name}",
            "score": marks.earned(name),
            "max_score": syllabus.points[name],
            "status": "passed" if marks.status(name) == "passed" else "failed",
            "output": _diagnosis(marks, name, syllabus),
        }
        | (_PRIVATE if syllabus.exercises[name].private else {})
        for lesson, names in syllabus.graded.items()
        for name in names
    ]
    happened = [_for_the_learner(file, incident) for file, incident in marks.incidents]
    if any(not syllabus.exercises[name].private for name in marks.undecided):
        happened.append(_IN_DOUBT)
    if not marks.submission.notebooks:
        happened.append("No notebook was handed in. Hand in the lessons' .ipynb files.")
    report = {
        "score": marks.score,
        "output": "\n".join(happened),
        "output_format": "text",
        "test_output_format": "text",
        "extra_data": {"review": marks.review},
        "tests": tests,
    }
    return json.dumps(report, indent=1)


def _diagnosis(marks: Marks, name: str, syllabus: Syllabus) -> str:
    if name not in marks.results:
        return "No answer found."
    for file, incident in marks.incidents:
        is_its_error = incident.exercise == name and file == marks.sources[name]
        if is_its_error and incident.may_be_private and not syllabus.exercises[name].private:
            return f"Your answer's cell did not run to its end. {_for_the_learner(file, incident)}"
    return marks.results[name].view.text


def _for_the_learner(file: str, incident: Incident) -> str:
    """An error's own words may hold anything that the code has seen, such as a private case."""
    text = incident.text
    if incident.may_be_private and incident.error:
        text = f"It {incident.kind}, at line {incident.line_number or 1}."
    return f"{', '.join(filter(None, (file, incident.place)))}: {text}"
