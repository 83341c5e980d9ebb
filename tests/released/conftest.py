"""Each folder here holds what one release wrote and promised. capture.py makes one.

0.1.0 is commit 6c8d050. A later one is named for its commit.
"""

import json
import shutil
from pathlib import Path

import pytest

RELEASES = sorted(path.parent for path in Path(__file__).parent.glob("*/interface.json"))
collect_ignore = [path.name for path in RELEASES]  # or `pytest --nbval` would run them in place


@pytest.fixture(params=RELEASES, ids=lambda path: path.name)
def release(request, tmp_path):
    """A copy, since lessons and commands write beside their files."""
    return shutil.copytree(request.param, tmp_path / "release")


@pytest.fixture
def pinned(release):
    return json.loads((release / "interface.json").read_bytes())


@pytest.fixture
def first_release(tmp_path):
    return shutil.copytree(Path(__file__).with_name("0.1.0"), tmp_path / "release")


@pytest.fixture
def second_release(tmp_path):
    """The first that had instructors' courses, goldfish.json and gradebooks."""
    return shutil.copytree(Path(__file__).with_name("3d0520a"), tmp_path / "release")
