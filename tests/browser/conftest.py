import pytest

from tests.browser.lab import chromium, open_lab
from tests.client.conftest import server  # noqa: F401 (a fixture)


@pytest.fixture(scope="session")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture
def lab(browser, tmp_path, monkeypatch):
    """A newcomer's JupyterLab, on the recordings."""
    monkeypatch.delenv("GOLDFISH_PROGRESS")
    with open_lab(browser, tmp_path / "work") as lab:
        yield lab


@pytest.fixture
def live_lab(server, monkeypatch, request):  # noqa: F811
    """The same, with `server` as its Ollama."""
    monkeypatch.setenv("GOLDFISH_MODEL", "ollama:tiny")
    return request.getfixturevalue("lab")
