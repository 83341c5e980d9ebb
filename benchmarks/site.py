"""From opening the site in a new browser to the first passed check, on loopback. Needs npm.

Name the folders of sites that are built already, to compare them: they are timed in turns.
"""

import gzip
import statistics
import sys
import tempfile
import time
from pathlib import Path

from tests.browser.lab import chromium, notebook_name
from tests.site.conftest import local_runtime, write_site
from tests.site.page import new_learner, web_host
from tests.site.test_a_learner import MESSAGE, attempt

ROUNDS = 3


def first_pass(site: Path) -> tuple[float, list[Path]]:
    with web_host(site) as host, chromium() as browser, new_learner(browser, host.url, site) as tab:
        started = time.perf_counter()
        lesson = tab.visit(notebook_name("00"))
        lesson.cell("import check").run()
        attempt(lesson, "first_message", MESSAGE).get_by_text("✓ Passed").wait_for()
        return time.perf_counter() - started, host.sent


def compare(sites: list[Path]) -> None:
    rounds = [[first_pass(site) for site in sites] for _ in range(ROUNDS)]
    for site, visits in zip(sites, zip(*rounds, strict=True), strict=True):
        seconds, fetched = zip(*visits, strict=True)
        files = [path.read_bytes() for path in fetched[-1]]
        plain = sum(map(len, files)) / 1e6
        packed = sum(len(gzip.compress(file)) for file in files) / 1e6
        print(
            f"{site.name}: {statistics.median(seconds):.0f} s "
            f"({min(seconds):.0f} to {max(seconds):.0f}), {plain:.1f} MB ({packed:.1f} MB gzipped)"
        )


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        sites = [Path(name) for name in sys.argv[1:]]
        if not sites:
            sites = [Path(scratch, "site")]
            assert write_site(sites[0], local_runtime(Path(scratch))) == 0
        compare(sites)


if __name__ == "__main__":
    main()
