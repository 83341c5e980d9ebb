"""What shows only in a real kernel: the console, and the runs of cells."""

import pytest
from jupyter_client.manager import run_kernel

from goldfish.support.paths import NOTEBOOKS, ROOT

TELL = '{"role": "user", "content": "Me llamo Zoë"}'
ASK = '{"role": "user", "content": "como me llamo"}'
FIRST_TURN = (
    f"messages = [{TELL}]\n"
    'messages.append({"role": "assistant", "content": llm.send(messages).text})\n'
)


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    with run_kernel(cwd=tmp_path_factory.mktemp("kernel")) as kernel:

        def run(code):
            """What the cell shows, as text. Its number is left in `run.number`."""
            shown = []

            def keep(message):
                content = message["content"]
                shown.append(content.get("text") or content.get("data", {}).get("text/plain", ""))

            def refuse(message):
                pytest.fail("The kernel asked for input.")

            options = {"output_hook": keep, "stdin_hook": refuse, "allow_stdin": True}
            reply = kernel.execute_interactive(code, timeout=120, **options)["content"]
            assert reply["status"] == "ok", reply
            assert not reply["payload"]
            run.number = reply["execution_count"]
            return "".join(shown)

        run(
            f"import os, sys; sys.path[:0] = {[str(ROOT), str(NOTEBOOKS)]!r}\n"
            "[os.environ.pop(name) for name in list(os.environ) if name.startswith('GOLDFISH_')]\n"
            "from checker import check; from llm import connect; llm = connect('recorded')\n"
            "from getpass import getpass as taken; import getpass, psutil"
        )
        yield run


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("exit()", "in place of `exit()`"),
        ("quit(1)", "in place of `exit()`"),
        ("input('?')", "nobody to type"),
        ("getpass.getpass()", "nobody to type"),
        ("taken()", "nobody to type"),
    ],
)
def test_the_kernel_neither_ends_nor_waits(run, line, words):
    run(f"def last_text(messages):\n    {line}")
    assert words in run('check("last_text", last_text)')
    assert run("1 + 1") == "2"


@pytest.mark.parametrize(
    "line", ["messages += messages", "messages = messages * 2", "text += text"]
)
def test_a_value_that_doubles_is_stopped_while_it_is_small(run, line):
    run(f"def last_text(messages):\n    text = 'x'\n    while True:\n        {line}")
    run(
        "import threading, time; peak, done = [0], threading.Event()\n"
        "def weigh():\n"
        "    while not done.wait(0.001): peak.append(psutil.Process().memory_info().rss)\n"
        "threading.Thread(target=weigh).start()"
    )
    for _ in range(3):
        assert "kept taking more memory" in run('check("last_text", last_text)')
    assert int(run("done.set(); max(peak)")) < 600 * 2**20


@pytest.mark.parametrize(
    ("name", "variable", "wrong", "right"),
    [
        (
            "last_text",
            "last_text",
            "def last_text(m): 1 / 0",
            "def last_text(m): return m[-1]['content']",
        ),
        (
            "first_message",
            "message",
            "message = 1",
            "message = dict(role='user', content='Hello!')",
        ),
    ],
)
def test_a_run_is_mentioned_only_when_it_has_been_judged_before(run, name, variable, wrong, right):
    def checked_after(cell):
        run(cell)
        run(f"def elsewhere():\n    {variable} = 2")
        return run(f"check({name!r}, {variable})")

    assert " run" not in checked_after(wrong)
    assert "run its cell first" in run(f"check({name!r}, {variable})")
    assert " run" not in checked_after(wrong)
    assert "Passed" in checked_after(right)


@pytest.mark.parametrize(
    "cell",
    [
        f"{FIRST_TURN}llm.send([{ASK}])",
        f"{FIRST_TURN}messages2 = [{ASK}]\nllm.send(messages2)",
        f"{FIRST_TURN}messages = [{ASK}]\nllm.send(messages)",
        f"messages = []\nllm.send([{TELL}])\nllm.send([{ASK}])",
    ],
)
def test_a_list_made_afresh_is_named_however_it_was_made(run, cell):
    run(cell)
    run(f"{FIRST_TURN}llm.send(messages + [{ASK}])".replace("messages", "a_later_cell"))
    assert "Call 2 sent a list that was made afresh" in run('check("two_calls", messages)')


def test_the_calls_of_other_cells_are_not_held_against_a_starter(run):
    run(f"llm.send([{TELL}])\nllm.send([{ASK}])")
    run("messages = []")
    assert "Not attempted" in run('check("two_calls", messages)')
