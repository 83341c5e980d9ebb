"""Stopping the grader half-way, and notebooks that it must give up on."""

import signal
import subprocess
import sys
import time

import psutil
import pytest

from tests.grading.classes import CHECK, GOLDFISH, IMPORT, RIGHT, grade, notebook, write_files


def is_running(process):
    try:
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def eventually(condition):
    ends_at = time.monotonic() + 90
    while not condition() and time.monotonic() < ends_at:
        time.sleep(0.05)
    return condition()


@pytest.mark.skipif(sys.platform == "win32", reason="it has no such signals")
@pytest.mark.parametrize("how", ["SIGINT", "SIGTERM", "SIGKILL"])
def test_a_stopped_run_leaves_no_process_and_resumes(tmp_path, how):
    flag = tmp_path / "waiting"
    waits_once = f"import os\nif not os.path.exists({str(flag)!r}):\n    !touch {flag}; sleep 300"
    files = {"ada/a.ipynb": notebook(RIGHT), "bo/a.ipynb": notebook(waits_once, RIGHT)}
    source, flags = write_files(tmp_path / "in", files), ["--jobs", "1", "--timeout", "200"]
    with subprocess.Popen([*GOLDFISH, "grade", source, "--out", tmp_path / "out", *flags]) as run:
        assert eventually(flag.exists)
        started = psutil.Process(run.pid).children(recursive=True)
        run.send_signal(getattr(signal, how))
    assert run.returncode == (-signal.SIGKILL if how == "SIGKILL" else 130)
    assert eventually(lambda: not any(map(is_running, started)))
    reports = grade(source, tmp_path / "out", *flags)
    assert "Ran 1 of 2 notebooks" in reports.printed
    assert reports.passed("ada") == reports.passed("bo") == {"last_text"}


def test_a_notebook_that_keeps_dying_is_given_up_and_keeps_its_points(tmp_path):
    cells = [IMPORT, RIGHT, CHECK, *["import os; os._exit(1)"] * 30]
    reports = grade(write_files(tmp_path / "in", {"ada.ipynb": notebook(*cells)}), tmp_path / "out")
    assert reports.passed("ada") == {"last_text"}
    assert "restarted 20 times" in reports.feedback("ada")
