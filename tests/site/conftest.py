import shutil
import subprocess
import tarfile
from urllib.parse import quote

import pytest
from jupyterlite_pyodide_kernel.constants import PYODIDE_VERSION

from classroom import cli
from goldfish.support import paths
from tests.authoring.conftest import built_once  # noqa: F401 (a fixture)
from tests.browser.conftest import browser  # noqa: F401 (a fixture)
from tests.live.conftest import live_ollama  # noqa: F401 (a fixture)
from tests.site.page import new_learner, web_host

SUB_PATH = "classes/first year"


def local_runtime(folder):
    """Pyodide without its packages, as npm has it."""
    packed = paths.ROOT / ".cache" / f"pyodide-{PYODIDE_VERSION}.tgz"
    if not packed.exists():
        assert shutil.which("npm"), "This needs npm on PATH, to fetch Pyodide."
        packed.parent.mkdir(exist_ok=True)
        pack = [shutil.which("npm"), "pack", "--silent", f"pyodide@{PYODIDE_VERSION}"]
        subprocess.run(pack, cwd=folder, check=True)
        shutil.move(folder / packed.name, packed)
    with tarfile.open(packed) as archive:
        archive.extractall(folder, filter="data")
    return folder / "package"


def write_site(folder, runtime, *flags):
    return cli.main(["site", str(folder), "--pyodide", str(runtime), *map(str, flags)])


@pytest.fixture(scope="session")
def runtime(tmp_path_factory):
    return local_runtime(tmp_path_factory.mktemp("runtime"))


@pytest.fixture(scope="session")
def site(tmp_path_factory, runtime):
    folder = tmp_path_factory.mktemp("site")
    assert write_site(folder, runtime, "--lessons", "00-04,12,16,17") == 0
    return folder


@pytest.fixture
def tab(browser, site, tmp_path):  # noqa: F811
    """On a copy of the site, under a sub-path."""
    folder = shutil.copytree(site, tmp_path / "host" / SUB_PATH)
    with (
        web_host(tmp_path / "host") as host,
        new_learner(browser, f"{host.url}/{quote(SUB_PATH)}", folder) as tab,
    ):
        tab.fetched = host.sent
        yield tab
