"""Run each benchmark in a process of its own, less those that are slow or need a model."""

import subprocess
import sys

QUICK = ("imports", "send", "trim", "recall", "checks", "sliders", "lint", "rehearse", "notebooks")

if __name__ == "__main__":
    sys.exit(max(subprocess.call([sys.executable, "-m", f"benchmarks.{n}"]) for n in QUICK))
