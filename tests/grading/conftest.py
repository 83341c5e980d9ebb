import pytest

from checker import Result
from classroom import cli
from classroom.grading import batch
from classroom.grading.outcome import Outcome
from tests.grading.classes import RIGHT, Reports


@pytest.fixture
def quickly(tmp_path, monkeypatch, capsys):
    """Grade `in` into `out`. No notebook is run: one that holds RIGHT passes last_text."""

    def run_jobs(jobs, *_):
        for key, job in jobs:
            status = "passed" if RIGHT in job.cells else "failed"
            yield key, Outcome({"last_text": Result("last_text", status)}, set(), [])

    def quickly(*flags, source="in", status=0):
        assert cli.main(["grade", source, "--out", "out", *flags]) == status
        printed = capsys.readouterr()
        return Reports(tmp_path / "out", printed.out + printed.err)

    monkeypatch.setattr(batch, "run_jobs", run_jobs)
    monkeypatch.chdir(tmp_path)
    return quickly
