"""Importing the course, beside importing the `ollama` package. Each in a new interpreter."""

import statistics
import subprocess
import sys

from benchmarks.timing import report_ratio

ROUNDS = 15


def import_seconds(modules: str) -> float:
    code = f"import time; t = time.perf_counter(); import {modules}; print(time.perf_counter() - t)"
    return float(subprocess.check_output([sys.executable, "-c", code]))


def main() -> None:
    pairs = [(import_seconds("goldfish, checker"), import_seconds("ollama")) for _ in range(ROUNDS)]
    ours, peer = map(statistics.median, zip(*pairs, strict=True))
    report_ratio("import goldfish, checker", ours, "import ollama", peer, at_most=0.25)


if __name__ == "__main__":
    main()
