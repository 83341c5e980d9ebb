"""What is worked out once for a class is what each notebook would have got."""

import subprocess
import sys

PROGRAM = """
from goldfish.comparison import measure as afresh
import classroom.grading.preload_comparison, classroom.grading.preload_sdks
from goldfish.comparison import measure
from goldfish.log import ALL_CALLS

assert measure is not afresh and not ALL_CALLS
measure("trim").messages.clear()
assert not ALL_CALLS
assert measure("trim") == afresh("trim")
assert measure("keep all", budget=9000) == afresh("keep all", budget=9000)
"""


def test_a_comparison_played_once_is_the_same_and_leaves_no_calls():
    done = subprocess.run([sys.executable, "-c", PROGRAM], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr


def test_lessons_without_charts_do_not_wait_for_matplotlib():
    program = "import sys, classroom.grading.preload; print(*sys.modules)"
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert {"ollama", "matplotlib", "anthropic"}.intersection(done.stdout.split()) == {"ollama"}
