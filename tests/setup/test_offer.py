"""The first `lab`, on a real pseudo-terminal."""

import os
import signal
import sys
import threading
from contextlib import ExitStack

import httpx
import psutil
import pytest

from classroom.setup import model_offer
from classroom.setup.ollama_process import free_port
from goldfish import connect
from goldfish.providers.ollama.going_live import NEWS_VARIABLE, announce, go_live
from goldfish.support import paths
from tests.setup.fake_ollama import NO_NETWORK, PULL_EVENTS, lines

pexpect = pytest.importorskip("pexpect")
pytestmark = [
    pytest.mark.skipif(os.name == "nt", reason="Windows has no such terminal"),
    pytest.mark.filterwarnings("ignore:.*forkpty"),  # the child does nothing before its exec
]

QUESTION, OPEN = "[y/N", "The lessons are open."
HALF = (200, lines(PULL_EVENTS[:3]))
# In place of JupyterLab and its kernel: evaluates each line that is typed.
LAB = f"""
import sys
from classroom import cli
from classroom.commands import lab
from classroom.setup import terminal
from goldfish import connect
from goldfish.providers.ollama.going_live import go_live

def kernel(flags):
    print({OPEN!r}, flush=True)
    for line in sys.stdin:
        # In one write, or the download's own output could land in the middle of it.
        print("Out: %s\\n" % (eval(line),), end="", flush=True)

lab.run_jupyterlab, terminal.ANSWER_SECONDS = kernel, float(sys.argv[1])
sys.exit(cli.main(["lab"]))
"""


@pytest.fixture
def on_a_terminal(monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(paths.ROOT))
    with ExitStack() as terminals:

        def start(*words):
            terminal = pexpect.spawn(words[0], list(words[1:]), encoding="utf-8", timeout=120)
            terminals.enter_context(terminal)
            terminals.callback(terminal.expect, pexpect.EOF)
            terminals.callback(terminal.kill, signal.SIGTERM)
            return terminal

        yield start


@pytest.fixture
def lab(on_a_terminal):
    def start(answer=None, patience=120):
        """Expects the question if there is an answer to give, and otherwise expects none."""
        terminal = on_a_terminal(sys.executable, "-c", LAB, str(patience))
        if answer is not None:
            terminal.expect_exact(QUESTION)
            assert "llama3.2, 2.0 GB" in terminal.before
            terminal.send(answer)
        assert terminal.expect_exact([OPEN, QUESTION]) == 0
        return terminal

    return start


@pytest.fixture
def held(ollama):
    """The pull gets half-way, and goes on when this is set."""
    event = threading.Event()
    ollama.pulls, ollama.before_success = [HALF], event.wait
    yield event
    event.set()


def evaluate(terminal, expression):
    terminal.sendline(expression)
    terminal.expect(r"Out: ([^\r]*)\r")
    return terminal.match[1]


def await_answer(terminal, expression, wanted):
    assert any(wanted in evaluate(terminal, expression) for _ in range(200))


def stop(terminal):
    terminal.sendeof()
    terminal.expect(pexpect.EOF)
    assert terminal.wait() == 0


def pulls(ollama):
    return sum(request.path == "/api/pull" for request in ollama.requests)


@pytest.mark.parametrize("answer", ["n\n", "\n", "\x04", "yesterday\n"])
def test_anything_but_yes_downloads_nothing_and_is_not_asked_again(lab, ollama, answer):
    stop(lab(answer))
    stop(lab())
    assert pulls(ollama) == 0


def test_a_question_that_nobody_saw_downloads_nothing_and_comes_again(lab, ollama_program):
    stop(lab("", patience=0.1))
    stop(lab("n\n"))
    assert ollama_program() == []


@pytest.mark.parametrize("shell", ["echo '\"y\"' | {}", "{} </dev/null | cat", "set -m; {} & wait"])
def test_no_question_without_the_terminal(on_a_terminal, ollama, shell):
    terminal = on_a_terminal("sh", "-c", shell.format('"$0" -c "$1" 120'), sys.executable, LAB)
    assert terminal.expect_exact([OPEN, QUESTION]) == 0 and pulls(ollama) == 0


def test_no_question_if_a_model_is_there_or_named(monkeypatch, lab, ollama):
    monkeypatch.setenv("GOLDFISH_MODEL", "ollama:qwen3")
    stop(lab())
    monkeypatch.delenv("GOLDFISH_MODEL")
    ollama.add("qwen3")
    assert "qwen3 is ready" in evaluate(lab(), "go_live()")


def test_yes_starts_ollama_and_goes_live(lab, ollama_program):
    terminal = lab("Y\n")
    await_answer(terminal, "go_live()", "llama3.2 is ready")
    assert evaluate(terminal, "connect().kind") == "live"
    stop(terminal)
    [server] = ollama_program()
    assert not psutil.pid_exists(server["pid"])


def test_stopping_ends_the_download_and_starting_resumes_it(lab, ollama, held):
    terminal = lab("y\n")
    await_answer(terminal, "go_live()", "50% downloaded")
    assert "on its way" in evaluate(terminal, "repr(str(connect()))")
    [download] = psutil.Process(terminal.pid).children()
    stop(terminal)
    assert not download.is_running()

    before, ollama.before_success = pulls(ollama), lambda: None
    terminal = lab()
    await_answer(terminal, "go_live()", "is ready")
    stop(terminal)
    assert pulls(ollama) > before

    ollama.models.clear()  # the learner removes it
    assert "lab --live" in evaluate(lab(), "go_live()")


def test_closing_the_terminal_leaves_nothing_running(lab, held):
    terminal = lab("y\n")
    children = psutil.Process(terminal.pid).children()
    terminal.kill(signal.SIGHUP)
    terminal.expect(pexpect.EOF)
    assert children and not any(child.is_running() for child in children)


def test_ctrl_c_at_the_question_is_no_answer(on_a_terminal, lab, ollama):
    terminal = on_a_terminal(sys.executable, "-c", LAB, "120")
    terminal.expect_exact(QUESTION)
    terminal.sendintr()
    terminal.expect_exact("Interrupted.")
    stop(lab("n\n"))
    assert pulls(ollama) == 0


@pytest.mark.parametrize("damage", [b"", b"[]", b'{"fetch": "no"}', b"\xff"])
def test_a_damaged_answer_is_never_a_yes(tmp_path, ollama, damage):
    (tmp_path / ".goldfish").mkdir()
    (tmp_path / model_offer.ANSWER).write_bytes(damage)
    assert not model_offer.wanted(tmp_path, ollama.url)


def test_a_download_that_breaks_half_way_says_so_and_fetches_no_other_model(lab, ollama):
    ollama.pulls = [HALF, NO_NETWORK, NO_NETWORK]
    terminal = lab("y\n")
    terminal.expect_exact("download failed")
    terminal.expect_exact("no such host")
    await_answer(terminal, "go_live()", "failed")


def test_a_download_that_is_killed_has_failed(lab, held):
    terminal = lab("y\n")
    [download] = psutil.Process(terminal.pid).children()
    download.kill()
    await_answer(terminal, "go_live()", "failed")


def test_real_jupyterlab_is_open_during_the_download_and_its_kernel_hears_of_the_end(
    monkeypatch, tmp_path, on_a_terminal, held
):
    from jupyter_client.blocking import BlockingKernelClient

    for name in ("CONFIG", "DATA", "RUNTIME"):
        monkeypatch.setenv(f"JUPYTER_{name}_DIR", str(tmp_path / "jupyter"))
    monkeypatch.setenv("JUPYTER_TOKEN", token := os.urandom(16).hex())
    monkeypatch.delenv("GOLDFISH_REQUIRE_RECORDINGS")
    port = free_port()
    flags = ["--no-browser", "--ip=127.0.0.1", f"--port={port}"]
    terminal = on_a_terminal(sys.executable, "-m", "classroom", "lab", *flags)
    terminal.expect_exact(QUESTION)
    terminal.sendline("y")
    waiting_for = ["is running at", "50% of 2.0 GB"]
    while waiting_for:
        del waiting_for[terminal.expect_exact(waiting_for)]

    url = f"http://127.0.0.1:{port}/api/kernels?token={token}"
    # JupyterLab says that it is running a moment before it listens.
    with httpx.Client(transport=httpx.HTTPTransport(retries=6), trust_env=False) as client:
        kernel_id = client.post(url, timeout=120).json()["id"]
    kernel = BlockingKernelClient()
    kernel.load_connection_file(str(tmp_path / "jupyter" / f"kernel-{kernel_id}.json"))

    def value(expression):
        code = "import goldfish; llm = globals().get('llm') or goldfish.connect()"
        reply = kernel.execute(code, user_expressions={"it": expression}, reply=True, timeout=120)
        return reply["content"]["user_expressions"]["it"]["data"]["text/plain"]

    def shown_beside_a_reply():
        code = "reply = llm.send([{'role': 'user', 'content': 'Do otters hold hands?'}])"
        sent = []
        kernel.execute_interactive(code, output_hook=sent.append, timeout=120)
        return "".join(m["content"]["data"]["text/plain"] for m in sent if "data" in m["content"])

    kernel.start_channels()
    try:
        assert value("llm.kind") == "'recorded'"
        kernel.wait_for_ready(120)  # until the kernel's outputs reach us too
        assert "50% downloaded" in shown_beside_a_reply()
        assert shown_beside_a_reply() == ""
        held.set()
        terminal.expect_exact("llama3.2 is ready")
        assert "run `llm = connect()` again" in shown_beside_a_reply()
        assert value("goldfish.connect().kind") == "'live'"
    finally:
        kernel.stop_channels()


@pytest.mark.parametrize("news", [("downloading", 40), ("ready", "gemma4"), ("failed",)])
def test_the_sentence_is_constant_where_outputs_are_compared(monkeypatch, tmp_path, news):
    monkeypatch.setenv("GOLDFISH_MODEL", "recorded")
    constant = go_live()
    monkeypatch.setenv("GOLDFISH_COMMAND", "./run")
    monkeypatch.setenv(NEWS_VARIABLE, str(tmp_path / "news"))
    announce(*news)
    assert go_live() == constant and connect().kind == "recorded"
