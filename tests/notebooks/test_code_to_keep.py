"""The code that lessons 12 and 14 offer for keeping, as a real program would use it."""

import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from checker.cells import cell_source
from checker.draw import Draw
from checker.engine import judge
from checker.exercises import find_exercise
from checker.expect import user
from checker.scripted import scripted
from tests.answers import run_cell
from tests.lessons import LESSONS, assemble
from tests.stub_server import StubServer

SECRET = "My locker code is 4821."


def names_from(lesson, *telling_words):
    cells = assemble(LESSONS[lesson], solved=True).cells
    chosen = [cell.source for cell in cells if any(word in cell.source for word in telling_words)]
    return run_cell("\n".join(chosen))


@pytest.fixture
def store():
    functions = ("open_database", "add", "serve_stored", "forget")
    names = names_from(14, *(f"def {name}(" for name in functions))
    with names["folder"]:
        yield names


@pytest.mark.parametrize("mode", ["DELETE", "WAL"])
def test_no_request_of_ten_threads_fails(store, mode):
    first, path = store["new_database"]()
    first.execute(f"PRAGMA journal_mode = {mode}")

    def request(number):
        with closing(store["open_database"](path)) as db:
            store["serve_stored"](scripted(Draw(0)), db, f"user {number % 10}", "Hello?")

    with closing(first), ThreadPoolExecutor(10) as pool:
        list(pool.map(request, range(200)))
        assert [len(store["read"](first, f"user {number}")) for number in range(10)] == [40] * 10


def with_a_secret(store, mode):
    db, path = store["new_database"]()
    db.executescript(f"PRAGMA journal_mode = {mode}; PRAGMA secure_delete = OFF")
    with db:
        store["add"](db, "ana", user(SECRET))
        store["add"](db, "ben", user("Hello."))
    return db, path


@pytest.mark.parametrize("mode", ["DELETE", "TRUNCATE", "WAL"])
def test_forget_leaves_the_secret_in_no_file(store, mode):
    db, path = with_a_secret(store, mode)
    with closing(db), closing(store["open_database"](path)) as other:
        store["forget"](db, "ana")
        assert not any(SECRET.encode() in file.read_bytes() for file in path.parent.iterdir())
        assert store["read"](other, "ben") == [user("Hello.")]


def test_forget_says_so_if_a_reader_keeps_the_secret_on_disk(store):
    db, path = with_a_secret(store, "WAL")
    with closing(db), closing(store["open_database"](path)) as reader:
        db.execute("PRAGMA busy_timeout = 0")
        reader.execute("BEGIN")
        store["read"](reader, "ben")
        with pytest.raises(TimeoutError, match="still on disk"):
            store["forget"](db, "ana")


def test_a_forget_that_only_vacuums_passes_and_is_told_of_wal_mode():
    forget = find_exercise("forget")
    whole = cell_source(forget, forget.solution)
    results = [judge(forget, run_cell(code)["forget"]) for code in (whole, whole.split("busy")[0])]
    assert all(results)
    assert ["WAL mode" in result.message for result in results] == [False, True]


@pytest.mark.parametrize(
    "ending",
    ["pass", "sys.stdin = None", "os.close(0)"],
    ids=["at its end", "closed at the start", "closed meanwhile"],
)
def test_chat_py_ends_when_its_input_does(ending):
    program = f"import os, sys\n{ending}\n" + names_from(12, "PROGRAM = ")["PROGRAM"]
    with StubServer(lambda _: (500, {"error": "busy"})) as server:
        variables = os.environ | {"OLLAMA_HOST": server.url, "no_proxy": "127.0.0.1"}
        done = subprocess.run(
            [sys.executable, "-c", program],
            input="Hello\n",
            env=variables,
            capture_output=True,
            text=True,
            timeout=60,
        )
    assert (done.returncode, done.stderr) == (0, "")
    assert done.stdout.count("That turn failed") == len(server.requests) == (ending == "pass")
