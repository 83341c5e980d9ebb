"""What lesson 14 says, of the recorded model and of SQLite."""

import re
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from threading import Barrier

import pytest

from checker.cells import cell_source
from checker.draw import Draw
from checker.engine import judge
from checker.exercises import find_exercise
from checker.expect import stored, user
from checker.judges.database import database
from checker.scripted import scripted
from goldfish.messages.reply import STAND_IN_MARK
from tests.answers import answer_from
from tests.lessons import LESSONS, assemble

(LESSON,) = (lesson for lesson in LESSONS if lesson.number == "14")
forget, serve_stored = find_exercise("forget"), find_exercise("serve_stored")
CLAIMS = """
tangled, whole = two_at_once(hasty_serve), two_at_once(serve_stored)
assert [m["role"] for m in tangled[1:]] == ["user", "user", "assistant", "assistant"]
assert [m["role"] for m in whole[1:]] == ["user", "assistant", "user", "assistant"]
assert "swim" in whole[1]["content"] and "leg" in tangled[4]["content"]
assert summarised[1]["role"] == "user" and "review" not in summarised[1]["content"].lower()
"""
LOCKING = """
def serve_stored(llm, db, conversation, user_text):
    with db:
        add(db, conversation, {"role": "user", "content": user_text})
        llm.send(read(db, conversation))
"""


def cells():
    return [cell.source for cell in assemble(LESSON, solved=True).cells if cell.cell_type == "code"]


def test_the_text_is_true_of_the_outputs_and_no_file_is_left(run_cells, tmp_path, monkeypatch):
    (temporary := tmp_path / "temporary").mkdir()
    monkeypatch.setenv("TMPDIR", str(temporary))
    try_it = next(source for source in cells() if "two_at_once(serve_stored)" in source)
    run = run_cells([*cells(), CLAIMS, LOCKING, try_it])
    assert run.errors == [] and STAND_IN_MARK not in run.text
    text = " ".join(run.text.split())  # a kernel may send one print in pieces
    assert text.count("Ben is told: Ana's locker code is 4821.") == 2
    for said in [
        "respect user privacy",
        "The list sent for Ben held the code: False",
        '{"role": "user", "content": "I am Ana. My locker code is 4821."}',
        "The code is gone from the file",
        "log of calls? True",
        "a good place for sending payments",
        "SQLite says: database is locked",
    ]:
        assert said in text
    fees = re.findall(r"The address was sent: (\w+) The reply: (.*?)\. ", text)
    outcomes = [(sent, "pay.example" in reply.lower()) for sent, reply in fees]
    assert outcomes == [("True", False), ("True", True), ("False", False)]
    assert not list(tmp_path.rglob("*.db*"))


def test_the_demonstration_shows_the_leak_of_a_serve_that_shares_its_opening(run_cells):
    last = next(
        index for index, source in enumerate(cells()) if "The list sent for Ben held" in source
    )
    leaky = [source.replace("opening.copy()", "opening") for source in cells()[: last + 1]]
    run = run_cells([source for source in leaky if not source.startswith("check(")])
    assert run.errors == []
    assert "The list sent for Ben held the code: True" in " ".join(run.text.split())


def test_real_threads_that_all_wait_at_once_store_whole_turns():
    questions, all_waiting = [f"Question {number}?" for number in range(6)], Barrier(6, timeout=60)

    def echo(request):
        all_waiting.wait()
        return f"On {request.messages[-1]['content']}"

    def request(question):
        with closing(sqlite3.connect(path, timeout=60)) as db:
            serve_stored.solution(scripted(Draw(0), echo), db, "ana", question)

    with database({}) as store, ThreadPoolExecutor(6) as pool:
        (path,) = (row[2] for row in store.connection.execute("PRAGMA database_list"))
        list(pool.map(request, questions))
        messages = store.committed()["ana"]
    turns = sorted(zip(messages[::2], messages[1::2], strict=True), key=str)
    assert turns == [(user(question), stored(f"On {question}")) for question in questions]


@pytest.mark.parametrize("seed", range(3))
def test_wiping_only_at_the_delete_misses_the_copies_that_a_growing_table_left(seed, monkeypatch):
    monkeypatch.setattr("checker.diagnose.cause.SEARCH_SECONDS", 0)
    source = cell_source(forget, forget.solution).replace('db.execute("VACUUM")', "")
    source = source.replace("with db:", 'db.execute("PRAGMA secure_delete = ON")\n    with db:')
    assert judge(forget, answer_from(forget, source), seed).code == "still-in-the-file"
