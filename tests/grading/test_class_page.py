"""The class page's list of mistakes."""

from checker import Result
from classroom.grading import batch
from classroom.grading.outcome import Outcome
from tests.grading.classes import CHECK, notebook, write_files


def test_no_mistake_is_left_out_and_many_rare_ones_make_an_exercise_the_commonest(
    quickly, tmp_path, monkeypatch
):
    def run_jobs(jobs, *_):
        for number, (key, _job) in enumerate(jobs):
            results = {"last_text": Result("last_text", "failed", f"slip-{number}")}
            if number < 3:
                results["first_message"] = Result("first_message", "failed", "shared")
            yield key, Outcome(results, set(), [])

    monkeypatch.setattr(batch, "run_jobs", run_jobs)
    write_files(tmp_path, {f"in/{n}/a.ipynb": notebook(f"x = {n}", CHECK) for n in range(100, 115)})
    page = (quickly().out / "class.html").read_text("utf-8").partition("What to teach again")[2]
    assert all(f"Slip {number}." in page for number in range(15))
    assert page.index("Slip 14.") < page.index("<h3>first_message")
