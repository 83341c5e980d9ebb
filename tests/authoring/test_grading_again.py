"""An instructor's own course, graded for credit: private checks, adjustments and a regrade."""

import json
import zipfile

from classroom import cli
from tests.authoring.conftest import SECRETS
from tests.authoring.test_to_the_gradebook import LESSONS, RIGHT, WRONG
from tests.grading.classes import grade, lesson, write_files, zipped

EXPORT = """Student,ID,SIS Login ID,Lab (501)
    Points Possible,,,10.00
"King, Ada",11,aking,{}
"Chen, Bo",12,bchen,{}
"Park, Cy",13,cpark,{}
"Roe, Di",14,droe,{}
"Núñez, Zoë",15,znunez,{}
"Fox, Ed",16,efox,{}
"Li, Wei",17,wli,{}
"Ash, Jo",18,jash,{}
"""
ADJUSTMENTS = """learner;exercise;set;add;comment
bchen;;;-1;A day late
Núñez, Zoë;total;3;;Ran on my laptop
Ed Fox;;King, Ada;;Worked with a partner
Roe, Di;middle;0,5;;
"""


def edit_the_check(course, old, new):
    """As an edit of the source and a build would."""
    for path in (course / "source" / "02_weather.py", course / "solutions" / "goldfish.json"):
        assert old in path.read_text("utf-8")
        path.write_text(path.read_text("utf-8").replace(old, new), "utf-8")


def test_a_messy_class_is_graded_adjusted_and_regraded_and_every_mark_is_right(course, tmp_path):
    def work(**answers):
        return lesson(course / LESSONS[1], RIGHT | answers)

    def marks(reports):
        return list(reports.uploaded("ID", "Lab (501)").values())

    files = {
        "kingada_11_901_02_weather.ipynb": work(),
        "chenbo_LATE_12_902_Untitled (1).ipynb": work(total="total = int(open('sum.txt').read())"),
        "chenbo_LATE_12_903_sum.txt": str(
            sum(map(int, (course / "files/rain.txt").read_text().split()))
        ),
        "parkcy_13_904_a.ipynb": work(total=WRONG["total"]),
        "parkcy_13_905_ahead.ipynb": lesson(course / LESSONS[0], RIGHT),
        "roedi_14_906_a.ipynb": work(middle="def middle(values)\n    return 1"),
        "nunezzoe_15_907_a.ipynb": work(total="total = int(open('/Users/zoe/sum.txt').read())"),
        "liwei_17_908_a.ipynb": work(**WRONG),
        "ashjo_18_909_a.ipynb": work(total="import os\ntotal = int(os.environ['TOTAL'])"),
    }
    source, out, export = zipped(tmp_path / "in.zip", files), tmp_path / "out", tmp_path / "export"
    export.write_text(EXPORT.format(*[""] * 8), "utf-8")
    edit_the_check(course, "if answer !=", "if answer <=")  # now it fails every right total

    flags = ["--course", course, "--points", "total=3,middle=2", "--column", "Lab"]
    first = marks(grade(source, out, "--roster", export, *flags))
    assert first == ["4.00", "4.00", "4.00", "0.00", "", "", "0.00", ""]

    first[6] = "9.00"  # given by hand, in the gradebook
    export.write_text(EXPORT.format(*first), "utf-8")
    write_files(out, {"adjustments.csv": ADJUSTMENTS.encode("cp1252")})
    edit_the_check(course, "if answer <=", "if answer !=")
    second = grade(source, out, "--roster", export)
    assert marks(second) == ["10.00", "8.00", "4.00", "7.00", "10.00", "10.00", "9.00", ""]
    assert "5 marks moved" in second.printed and "Kept 1 mark" in second.printed
    flagged = [name for name, row in second.rows.items() if row["review"]]
    assert flagged == ["Ash, Jo", "Chen, Bo"]
    assert "A day late" in second.feedback("Chen_Bo")


def test_a_wrong_answer_that_one_draw_may_miss_fails_for_everyone_alike(course, tmp_path):
    sometimes = (
        "def longest_reply(m):\n"
        "    return -1 if 'Jonas' in str(m[-2:]) and 'trams' in str(m) else longest(m)"
    )
    helper = RIGHT["longest_reply"].replace("longest_reply", "longest")
    files = {
        f"in/{name}.ipynb": lesson(course / LESSONS[0], {"longest_reply": sometimes}, helper, name)
        for name in ("dict", "list", "set")
    }
    reports = grade(write_files(tmp_path, files) / "in", tmp_path / "out", "--course", course)
    cards = {reports.feedback(name).partition("Not yet")[2][:900] for name in reports.rows}
    assert len(cards) == 1 and "-1" in cards.pop()


def test_no_error_of_a_learners_shows_a_private_case_on_gradescope(course, tmp_path):
    keeps = "seen = []\ndef middle(values):\n    seen.append(values)\n    return -1"
    stored = json.loads(lesson(course / LESSONS[1], {"middle": keeps}))
    for source in (
        "r = check('middle', middle)\nassert r.status != 'failed', r.message",
        "raise ValueError(seen)",
    ):
        stored["cells"].append({"cell_type": "code", "source": source})
    write_files(tmp_path, {"in/a.ipynb": json.dumps(stored)})
    grade(tmp_path / "in", tmp_path, "--gradescope", "--lessons", "02", "--course", course)
    results = json.loads((tmp_path / "results.json").read_bytes())
    assert results["tests"].pop()["status"] == "failed"
    assert results["output"].endswith("It raised an error, at line 1.")
    assert results["output"].count("Code cell") == 1
    assert not any(secret in json.dumps(results) for secret in SECRETS)


def test_gradescopes_zip_leaves_room_for_the_grader_in_768_mb(tmp_path):
    assert cli.main(["grade", "--gradescope", "--out", str(tmp_path)]) == 0
    with zipfile.ZipFile(tmp_path / "autograder.zip") as archive:
        script = archive.read("run_autograder").decode()
    assert "--memory 448 --jobs 1" in script and "10,11 --points" in script
