"""Importing the course, beside importing the `ollama` package. Each in a new interpreter."""

import os
import statistics
import subprocess
import sys
import tempfile

from benchmarks.timing import report_ratio

ROUNDS = 15


def import_seconds(modules: str) -> float:
    code = f"import time; t = time.perf_counter(); import {modules}; print(time.perf_counter() - t)"
    return float(subprocess.check_output([sys.executable, "-c", code]))


def main() -> None:
    contenders = ("goldfish, checker", "ollama")
    with tempfile.TemporaryDirectory() as bytecode:
        # Both are timed from compiled bytecode, as after an install. The first round writes it.
        os.environ.update(PYTHONPYCACHEPREFIX=bytecode, PYTHONDONTWRITEBYTECODE="")
        rounds = [[import_seconds(modules) for modules in contenders] for _ in range(ROUNDS + 1)]
    ours, peer = map(statistics.median, zip(*rounds[1:], strict=True))
    report_ratio("import goldfish, checker", ours, "import ollama", peer, at_most=0.25)


if __name__ == "__main__":
    main()
