"""`goldfish test`: the project's own checks. With no flag it needs no model and no key."""

import argparse
import compileall
import os
import subprocess
import sys
import time

from goldfish import GoldfishError
from goldfish.support import paths

TIERS = {
    "live": "a learner's way through, on a real model (downloads 3.4 GB the first time)",
    "claims": "the solved notebooks and the lessons' other claims, on that model",
    "browser": "the course in real JupyterLab, driven in Chromium",
    "site": "the JupyterLite site in Chromium, and a real model from its page",
    "install": "the wheel, a git install and the class template, each in a new environment",
    "thorough": "mutation tests, 12 draws of each check, and the grader beside a real kernel",
}
_RECORDINGS_ONLY = {
    "GOLDFISH_MODEL": "recorded",
    "GOLDFISH_PROGRESS": "off",
    "GOLDFISH_REQUIRE_RECORDINGS": "1",
}
# A notebook's cells must all go to one worker.
_IN_PARALLEL = ["-n", "auto", "--maxprocesses", "4", "--dist", "loadscope"]
_NBVAL = ["pytest", "-q", "--nbval-current-env", "--nbval-cell-timeout", "120", *_IN_PARALLEL]


def configure(parser: argparse.ArgumentParser) -> None:
    for tier, summary in TIERS.items():
        parser.add_argument(f"--{tier}", action="store_true", help=f"instead, test {summary}")


def run(args: argparse.Namespace) -> int:
    if not paths.IN_CHECKOUT:
        raise GoldfishError("The tests come with the repository. Run `./run test` in a clone.")
    # The tests start hundreds of processes, which may have been told to write no bytecode.
    for folder in ("goldfish", "checker", "classroom", "notebooks/judges"):
        compileall.compile_dir(paths.ROOT / folder, quiet=2)
    tiers = {tier: _tier_step(tier) for tier in TIERS if getattr(args, tier)}
    steps = tiers or _default_steps()
    failed = [name for name, words in steps.items() if not _passes(name, words)]
    print(f"\nFailed: {', '.join(failed)}." if failed else f"\nPassed: {', '.join(steps)}.")
    return 1 if failed else 0


def _default_steps() -> dict[str, list[str]]:
    return {
        "lint": ["ruff", "check", "."],
        "format": ["ruff", "format", "--check", "."],
        "types": ["mypy"],
        "unit tests": ["pytest", "-q", *_IN_PARALLEL, "tests"],
        "generated notebooks": ["classroom", "build", "--check"],
        "solution notebooks": [*_NBVAL, "--nbval", "notebooks/solutions"],
        "learner notebooks": [*_NBVAL, "--nbval-lax", "notebooks", "--ignore=notebooks/solutions"],
    }


def _tier_step(tier: str) -> list[str]:
    # A model takes every core for itself, and a browser session is one story.
    parallel = ["-n", "auto", "--maxprocesses", "4"] if tier == "thorough" else []
    live = {"live": ["-m", "not long", "tests/live"], "claims": ["-m", "long", "tests/live"]}
    return ["pytest", "-q", "--durations=5", *parallel, *live.get(tier, [f"tests/{tier}"])]


def _passes(name: str, words: list[str]) -> bool:
    print(f"\n== {name}: {' '.join(words)}", flush=True)
    variables = {k: v for k, v in os.environ.items() if k != "GOLDFISH_STRICT"} | _RECORDINGS_ONLY
    started = time.monotonic()
    status = subprocess.call([sys.executable, "-m", *words], cwd=paths.ROOT, env=variables)
    print(f"== {name}: {time.monotonic() - started:.0f} s", flush=True)
    return status == 0
