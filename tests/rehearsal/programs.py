"""The programs of programs.txt, and running the command on one."""

import json
import re
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

SOUND = "sound"


class Program(NamedTuple):
    name: str
    file: str
    tool: str
    source: str
    fault: str = SOUND


def _read():
    text = Path(__file__).with_name("programs.txt").read_text("utf-8")
    for section in re.split(r"(?m)^=== ", text)[1:]:
        whole, *variants = re.split(r"(?m)^--- ", section)
        heading, source = whole.split("\n", 1)
        name, file, tool = [*heading.split(), ""][:3]
        yield Program(name, file, tool, source)
        for variant in variants:
            heading, *lines = variant.splitlines()
            old, new = ("\n".join(x[1:] for x in lines if x.startswith(sign)) for sign in "-+")
            assert source.count(old) == 1, heading
            name, fault = heading.split()
            yield Program(name, file, tool, source.replace(old, new), fault)


PROGRAMS = {program.name: program for program in _read()}


def command_for(program, folder):
    """Save the program in `folder`, and give the words that follow `goldfish rehearse`."""
    path = Path(folder, program.file)
    path.write_text(program.source, encoding="utf-8")
    runner = "node" if path.suffix == ".mjs" else sys.executable
    return [*(["--call", program.tool] if program.tool else []), "--", runner, str(path)]


def rehearse(*words, **options):
    command = [sys.executable, "-m", "classroom", "rehearse", *map(str, words)]
    return subprocess.run(command, capture_output=True, text=True, timeout=170, **options)


def report_on(program, folder):
    """Give the exit status and the report."""
    done = rehearse("--json", *command_for(program, folder))
    assert done.stderr == ""
    return done.returncode, json.loads(done.stdout)
