"""What a release stored opens whole."""

import json

from checker import progress
from classroom.cli import main
from classroom.grading.notebook_file import read_notebook
from classroom.grading.outcome import load_outcome
from classroom.setup import workspace
from goldfish import connect, lint, load, save
from tests.grading.classes import RIGHT, Reports, grade, notebook, write_files


def test_progress_is_shown(release, capsys):
    assert main(["progress", str(release / "work")]) == 0
    assert "✗ first_message  ✓ last_text" in capsys.readouterr().out
    assert progress.status_of(release / "work", "turn") == "unattempted"


def test_a_saved_conversation_loads_and_saves_unchanged(release):
    path = release / "work" / "conversation.json"
    messages = load(path)
    assert messages == json.loads(path.read_bytes())["messages"]
    assert messages[2]["tool_calls"][0].arguments["city"] == "Zürich"
    assert lint(path).findings == []
    save(messages, release / "again.json")
    assert load(release / "again.json") == messages


def test_ones_own_recordings_are_played(release, monkeypatch):
    path = release / "work" / "recordings.jsonl"
    monkeypatch.setenv("GOLDFISH_RECORDINGS", str(path))
    for recording in map(json.loads, path.read_bytes().splitlines()):
        reply = connect("recorded").send([{"role": "user", "content": recording["asked"]}])
        (response,) = recording["response"]
        assert reply.text == response["message"]["content"]
        assert reply.usage.input_tokens == response["prompt_eval_count"]


def test_a_notebooks_metadata_names_its_lesson(release, pinned):
    paths = sorted((release / "work").glob("*.ipynb"))
    lessons = sorted({exercise["lesson"] for exercise in pinned["exercises"].values()})
    assert [read_notebook(path).lesson for path in paths] == lessons


def test_lessons_keep_their_fingerprints(release):
    delivered = json.loads((release / "work" / workspace.MANIFEST).read_bytes())["files"]
    assert delivered == {
        name: [workspace.fingerprint(release / "work" / name)] for name in delivered
    }


def test_an_upgrade_renews_untouched_lessons_and_keeps_an_edited_one(release):
    folder = release / "work"
    before = json.loads((folder / workspace.MANIFEST).read_bytes())["files"]
    edited = folder / "03_a_turn_function.ipynb"
    work = edited.read_bytes().replace(b"def turn(", b"# mine\\ndef turn(")
    edited.write_bytes(work)
    workspace.update(folder)
    assert edited.read_bytes() == work
    for lesson in workspace.course_lessons():
        is_current = workspace.fingerprint(folder / lesson.name) == workspace.fingerprint(lesson)
        assert is_current == (lesson.name != edited.name)
    after = json.loads((folder / workspace.MANIFEST).read_bytes())["files"]
    assert all(after[name][:1] == versions for name, versions in before.items())


def test_grading_into_an_old_folder_runs_afresh_and_renews_its_pages(first_release):
    out = first_release / "graded"
    assert [load_outcome(path) for path in (out / ".cache").iterdir()] == [None]
    reports = grade(write_files(first_release / "class", {"bo.ipynb": notebook(RIGHT)}), out)
    assert reports.passed("bo") == {"last_text"}
    assert [page.name for page in (out / "feedback").iterdir()] == ["bo.html"]


def test_grading_into_a_marks_folder_again_gives_the_marks_that_it_holds(second_release):
    out = second_release / "graded"
    before, upload = Reports(out, "").rows, (out / "upload.csv").read_bytes()
    pages = sorted(page.name for page in (out / "feedback").iterdir())
    gradebook = ["--roster", second_release / "gradebook.csv", "--column", "Lab 1"]
    after = grade(second_release / "class", out, "--lessons", "00", *gradebook).rows
    assert {name: {key: after[name][key] for key in row} for name, row in before.items()} == before
    assert (out / "upload.csv").read_bytes() == upload
    assert sorted(page.name for page in (out / "feedback").iterdir()) == pages


def test_nothing_that_a_person_put_in_an_old_marks_folder_is_lost(release):
    out = release / "graded"
    for path in (out / "grades.csv", next((out / "feedback").iterdir())):
        path.write_bytes(path.read_bytes() + b"By hand")
    write_files(out, {"notes.txt": "Mine", "feedback/bo.html": "Mine too"})

    def contents():
        files = (path for path in out.rglob("*") if path.is_file() and ".cache" not in path.parts)
        return {path.read_bytes() for path in files}

    before = contents()
    reports = grade(write_files(release / "other", {"bo.ipynb": notebook(RIGHT)}), out)
    assert before <= contents() and "adjustments.csv" in reports.printed
