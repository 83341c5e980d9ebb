import hashlib
from pathlib import Path

import huggingface_hub
import psutil
import pytest
from filelock import FileLock

from classroom.setup import model_import, model_offer, model_pull, terminal
from goldfish.providers.ollama import advice
from goldfish.support import paths
from tests.setup.fake_ollama import CHAT, GB, NO_NETWORK, PULL_EVENTS, lines, write_program
from tests.stub_server import StubServer

WEIGHTS = bytes(range(256)) * 8


@pytest.fixture(autouse=True)
def no_pauses(monkeypatch):
    monkeypatch.setattr(model_pull, "PAUSE_SECONDS", 0)


@pytest.fixture(autouse=True)
def hub(monkeypatch):
    """Hugging Face, on loopback. Every file has the same contents."""

    def answer(request):
        headers = {"ETag": f'"{hashlib.sha256(WEIGHTS).hexdigest()}"', "X-Repo-Commit": "0" * 40}
        start = int(request.headers.get("range", "bytes=0-").removeprefix("bytes=").rstrip("-"))
        return 206 if start else 200, WEIGHTS[start:], headers

    with StubServer(answer) as server:
        monkeypatch.setattr(huggingface_hub, "hf_hub_url", lambda _, name: f"{server.url}/{name}")
        monkeypatch.setattr(huggingface_hub.constants, "HF_HUB_DISABLE_IMPLICIT_TOKEN", True)
        monkeypatch.setattr(huggingface_hub.constants, "HF_HUB_DISABLE_TELEMETRY", True)
        monkeypatch.setattr(model_import, "DISK_NEEDED", 0)
        yield server


@pytest.fixture
def partial(tmp_path):
    (tmp_path / "goldfish-download").mkdir()
    return tmp_path / "goldfish-download" / "model.safetensors.partial"


def pulled(ollama):
    return [request.json["model"] for request in ollama.requests if request.path == "/api/pull"]


def test_the_default_is_pulled_with_a_progress_bar(goldfish, ollama):
    result = goldfish("model")
    assert (result.status, pulled(ollama)) == (0, ["llama3.2"])
    assert "2.00G/2.00G" in result.said and "connect() will choose it" in result.said


def test_a_model_that_connect_would_pass_over_is_flagged(goldfish, ollama):
    ollama.add("gemma4")
    assert 'connect("ollama:qwen3")' in goldfish("model", "ollama:qwen3").said
    ollama.add("gemma2", CHAT)
    ollama.pulls = [(200, lines(PULL_EVENTS))]
    assert "cannot call tools" in goldfish("model", "gemma2").said


@pytest.mark.parametrize(
    "broken",
    [
        (200, lines(PULL_EVENTS[:3]), {"Content-Length": 9999}),
        (200, lines(PULL_EVENTS[:3])),
        (200, lines(PULL_EVENTS[:3]) + '{"status": "pul'),
        (200, lines([*PULL_EVENTS[:3], {"error": "max retries exceeded: unexpected EOF"}])),
    ],
)
def test_a_broken_download_is_taken_up_again(goldfish, ollama, broken):
    ollama.pulls = [broken, broken]
    assert goldfish("model").status == 0
    assert len(pulled(ollama)) == 3 and "llama3.2:latest" in ollama.models


def test_a_failed_pull_offers_the_import_and_downloads_nothing(goldfish, ollama, hub):
    ollama.pulls = [NO_NETWORK] * 3
    result = goldfish("model")
    assert result.status == 2 and hub.requests == []
    assert "no such host" in result.said and "`goldfish model smollm2`" in result.said


@pytest.mark.parametrize(("answer", "imported"), [(True, True), (False, False), (None, False)])
def test_a_terminal_is_asked(monkeypatch, goldfish, ollama, ollama_program, hub, answer, imported):
    monkeypatch.setattr(terminal, "ask", lambda _: answer)
    ollama.pulls = [NO_NETWORK] * 3
    assert (goldfish("model").status == 0) == bool(hub.requests) == imported


@pytest.mark.parametrize(
    ("said", "explained"),
    [
        ("pull model manifest: file does not exist", "no model called lama"),
        ("412: The model requires a newer version of Ollama", "too old"),
        ("write blobs: no space left on device", "disk is too full"),
    ],
)
def test_a_hopeless_pull_is_not_repeated(goldfish, ollama, said, explained):
    ollama.pulls = [(500, {"error": said})]
    result = goldfish("model", "lama")
    assert result.status == 2 and explained in result.said and len(pulled(ollama)) == 1


def test_a_server_is_started_for_the_while(goldfish, ollama_program):
    assert goldfish("model").status == 0
    [server] = ollama_program()
    assert server["OLLAMA_HOST"].startswith("http://127.0.0.1:") and server["OLLAMA_NOPRUNE"]
    assert not psutil.pid_exists(server["pid"])


def test_a_server_that_will_not_start_is_quoted(monkeypatch, goldfish, ollama_program):
    monkeypatch.setenv("FAKE_OLLAMA_FAILS", "serve: mkdir /models: permission denied")
    result = goldfish("model")
    assert result.status == 2 and "permission denied" in result.said


def test_without_ollama_the_installer_is_linked(goldfish):
    result = goldfish("model")
    assert result.status == 2 and "https://ollama.com/download" in result.said


def test_the_import_resumes_converts_and_tidies_up(
    goldfish, ollama, ollama_program, hub, partial, tmp_path
):
    partial.write_bytes(WEIGHTS[:100])
    assert goldfish("model", "smollm2").status == 0
    assert hub.requests[-1].headers["range"] == "bytes=100-"
    created = tmp_path / "converted"
    assert (created / "model.safetensors").read_bytes() == WEIGHTS
    assert (created / "Modelfile").read_bytes() == (paths.DATA / "Modelfile").read_bytes()
    assert (tmp_path / "created" / "Modelfile").read_text().strip() == "FROM converted.gguf"
    assert "goldfish-smollm2:latest" in ollama.models
    [converter] = ollama_program()
    assert not partial.parent.exists() and not Path(converter["OLLAMA_MODELS"]).exists()


def test_a_damaged_download_is_thrown_away(goldfish, ollama, ollama_program, partial):
    partial.write_bytes(b"not the weights")
    assert "arrived damaged" in goldfish("model", "smollm2").said
    assert goldfish("model", "smollm2").status == 0


def test_a_failed_conversion_keeps_the_download(
    monkeypatch, goldfish, ollama, ollama_program, partial
):
    monkeypatch.setenv("FAKE_OLLAMA_FAILS", "create: unsupported architecture")
    assert "unsupported architecture" in goldfish("model", "smollm2").said
    assert partial.with_suffix("").read_bytes() == WEIGHTS


def test_nothing_is_downloaded_in_vain(monkeypatch, goldfish, ollama, ollama_program, hub):
    newer = str(write_program(Path("usr").resolve(), "--version=0.34.1"))
    monkeypatch.setattr(advice, "ollama_programs", lambda: [newer])
    assert "cannot convert" in goldfish("model", "smollm2").said
    with FileLock("goldfish-download.lock"):
        assert "already being imported" in goldfish("model", "smollm2").said
    monkeypatch.setattr(model_import, "DISK_NEEDED", 10**18)
    assert "of disk" in goldfish("model", "smollm2").said
    ollama.add("goldfish-smollm2")
    assert goldfish("model", "smollm2").status == 0
    assert hub.requests == []


def test_the_courses_ollama_converts_for_a_newer_one(monkeypatch, goldfish, ollama, ollama_program):
    programs = [str(write_program(Path("usr").resolve(), "--version=0.40.0"))]
    programs += advice.ollama_programs()
    monkeypatch.setattr(advice, "ollama_programs", lambda: programs)
    ollama.version = "0.40.0"
    assert goldfish("model", "smollm2").status == 0 and "goldfish-smollm2:latest" in ollama.models


def test_the_background_download_imports_if_the_library_is_out_of_reach(ollama, ollama_program):
    ollama.pulls = [NO_NETWORK] * 3
    assert model_offer.fetch(ollama.url) == "goldfish-smollm2"
    assert list(ollama.models) == ["goldfish-smollm2:latest"]


@pytest.mark.parametrize("name", ["gemma4", "ollama:gemma4:e2b"])
def test_the_bundled_server_is_asked_for_gemma4(goldfish, ollama, name):
    assert goldfish("model", name).status == 0
    assert pulled(ollama) == [name.removeprefix("ollama:")]


NEEDS_NEWER = "pull model manifest: 412: \nThe model requires a newer version of Ollama.\n"


@pytest.mark.parametrize(
    "answer",
    [
        (200, lines([{"status": "pulling manifest"}, {"error": NEEDS_NEWER}])),
        (500, {"error": NEEDS_NEWER}),
        (500, {"error": "pull model manifest: 412: in words that nobody has seen yet"}),
        (412, ""),
    ],
)
def test_a_412_is_explained_and_not_tried_again(goldfish, ollama, answer):
    ollama.pulls = [answer] * 3
    result = goldfish("model", "gemma4")
    assert result.status == 2 and pulled(ollama) == ["gemma4"]
    for words in ("too old for gemma4", "0.24.0", "412", advice.DOWNLOAD_PAGE, "llama3.2"):
        assert words in result.said
    assert "connection" not in result.said


def test_too_little_memory_is_a_warning_that_comes_first(goldfish, ollama):
    ollama.version = "0.40.0"
    result = goldfish("model", "gemma4")
    assert result.status == 0 and result.said.startswith("Warning: gemma4")
    assert "connect() will choose it" in result.said


def test_a_model_of_unknown_size_is_warned_of_as_its_pull_begins(goldfish, ollama):
    begins = {"digest": "sha256:a", "total": 40 * GB}
    ollama.pulls = [
        (200, lines([begins, begins | {"digest": "sha256:b"}, {"error": "no space left"}]))
    ]
    assert goldfish("model", "huge").said.count("Warning: huge") == 1
