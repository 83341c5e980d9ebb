"""What `goldfish rehearse` adds to a program's own time.

The program's own time is that of a run on the same script and server, with every line typed ahead.
"""

import subprocess
import tempfile

from benchmarks.timing import median_seconds, report_time
from classroom.rehearsal.keys import environment_for
from classroom.rehearsal.script import Script
from classroom.rehearsal.server import Stage, serving
from tests.rehearsal.programs import PROGRAMS, command_for, rehearse

CHOSEN = {"urllib": "no prompt", "requests-sse": "a prompt", "openai-async": "a prompt and tools"}


def run_alone(words: list[str], tool: str) -> None:
    script = Script(tool or None, seed=0)
    lines = "".join(f"{script.add_turn(scene).line}\n" for scene in script.scenes())
    with serving(Stage(script.answer)) as url:
        command, variables = words[words.index("--") + 1 :], environment_for(url)
        subprocess.run(command, input=lines.encode(), env=variables, capture_output=True)


def measure(name: str, folder: str) -> None:
    program = PROGRAMS[name]
    words = command_for(program, folder)
    whole, own = median_seconds(
        lambda: rehearse(*words).check_returncode(),
        lambda: run_alone(words, program.tool),
        rounds=5,
    )
    report_time(f"rehearse, added to {own:.1f} s of a program with {CHOSEN[name]}", whole - own, 2)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        for each in CHOSEN:
            measure(each, scratch)
