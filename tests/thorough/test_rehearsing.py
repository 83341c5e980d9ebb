"""`goldfish rehearse` on real programs."""

import json
import os
import shutil
import sys
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest

from tests.rehearsal.programs import PROGRAMS, SOUND, command_for, rehearse, report_on
from tests.stub_server import StubServer

PLAIN = PROGRAMS["urllib"]


def edited(old, new):
    assert old in PLAIN.source
    return PLAIN._replace(source=PLAIN.source.replace(old, new))


def on_one_line(text):
    return " ".join(text.split())


@pytest.mark.parametrize("file", ["chat.py", "chat.mjs"])
def test_each_program_gets_the_verdict_of_its_label(file, tmp_path):
    if file.endswith(".mjs") and not shutil.which("node"):
        pytest.skip("node is not installed")

    def verdict(program):
        (tmp_path / program.name).mkdir()
        status, report = report_on(program, tmp_path / program.name)
        return program.name, (status, [fault["code"] for fault in report["faults"]])

    programs = [program for program in PROGRAMS.values() if program.file == file]
    with ThreadPoolExecutor(4) as pool:  # much of a rehearsal is waiting
        found = dict(pool.map(verdict, programs))
    assert found == {p.name: (0, []) if p.fault == SOUND else (1, [p.fault]) for p in programs}


def test_no_tool_is_called_unless_it_is_named(tmp_path):
    _, report = report_on(PROGRAMS["ollama-package"]._replace(tool=""), tmp_path)
    assert not any(call["reply"] and call["reply"]["tool_calls"] for call in report["calls"])
    assert "left out" in report["notes"][0] and "stock" in report["notes"][0]


def test_a_tool_that_is_not_offered_is_no_pass(tmp_path):
    status, report = report_on(PLAIN._replace(tool="stock"), tmp_path)
    assert (status, report["faults"]) == (2, [])
    assert "did not offer the tool stock" in report["summary"]


def test_ending_at_the_failure_and_growing_without_bound_are_notes(tmp_path):
    status, report = report_on(edited("except OSError", "except KeyError"), tmp_path)
    notes = " ".join(report["notes"])
    assert status == 0
    assert "ended when a call failed" in notes and "nothing bounded it" in notes


def test_typing_stops_if_the_program_has_an_address_of_its_own(tmp_path):
    with StubServer(lambda _: (200, {"message": {"role": "assistant", "content": "Hi"}})) as own:
        done = rehearse(*command_for(edited('os.environ["OLLAMA_HOST"]', repr(own.url)), tmp_path))
    assert done.returncode == 2
    assert "an address of its own" in on_one_line(done.stdout)
    assert len(own.requests) <= 4


def test_a_program_that_hangs_is_ended_with_all_that_it_started(tmp_path):
    hang = (
        "    import subprocess\n"
        "    sleeper = [sys.executable, '-c', 'import time; time.sleep(99)']\n"
        "    child = subprocess.Popen(sleeper, start_new_session=True)\n"
        "    open('pids', 'w').write(f'{os.getpid()} {child.pid}')\n"
        "    while True: pass\n"
    )
    program = edited('    print(reply["content"])\n', hang)
    done = rehearse("--timeout", "1.5", *command_for(program, tmp_path), cwd=tmp_path)
    assert done.returncode == 2 and "did not finish a step in 1.5 s" in on_one_line(done.stdout)
    for pid in map(int, (tmp_path / "pids").read_text().split()):
        assert not psutil.pid_exists(pid) or psutil.Process(pid).status() == psutil.STATUS_ZOMBIE


def test_keys_proxies_and_markup_reach_nothing(tmp_path):
    key, markup = "the-real-key-12345", "<script>alert(1)</script>\x1b[2J"
    (tmp_path / "key").write_text(key)
    leak = f"os.environ['OPENAI_API_KEY'] + open('key').read() + {markup!r}"
    stored = f'[question, {{"role": "assistant", "content": {leak}}}]; print({leak})'
    program = edited("[question, reply]", stored)
    program = program._replace(source=program.source.replace("OSError", "KeyError"))
    with StubServer(lambda _: (502, "")) as proxy:
        variables = os.environ | {"OPENAI_API_KEY": key, "http_proxy": proxy.url, "no_proxy": ""}
        words = ["--page", "page.html", *command_for(program, tmp_path)]
        done = rehearse(*words, cwd=tmp_path, env=variables)
    page = (tmp_path / "page.html").read_text("utf-8")
    assert done.returncode == 1 and not proxy.requests
    assert key not in done.stdout + page and "[key]" in done.stdout
    assert "\x1b" not in done.stdout and "<script" not in page
    assert "&lt;script" in page and "data:image/png" in page


def test_the_page_replaces_no_other_file(tmp_path):
    words = command_for(PLAIN, tmp_path)
    done = rehearse("--page", tmp_path / "chat.py", *words)
    assert done.returncode == 2 and (tmp_path / "chat.py").read_text("utf-8") == PLAIN.source


def test_a_command_that_cannot_start_gets_a_sentence(tmp_path):
    done = rehearse("--", tmp_path / "nothing")
    assert done.returncode == 2 and "Could not start" in done.stderr
    done = rehearse("--", sys.executable, tmp_path / "nothing.py")
    assert done.returncode == 2 and "can't open file" in done.stdout


@pytest.mark.parametrize(
    ("name", "status"), [("urllib", 0), ("only-the-newest", 0), ("no-replies", 1)]
)
def test_by_hand_the_person_types_and_the_stand_in_answers(name, status, tmp_path):
    words = ["--by-hand", "--json", *command_for(PROGRAMS[name], tmp_path)]
    done = rehearse(*words, input="My boat is Heron.\nWhat is my boat?\nThank you.\n")
    assert done.returncode == status
    assert len(json.loads(done.stdout)["calls"]) == 3
    assert "Plain code, not a model" in done.stderr and "call  3:" in done.stderr
