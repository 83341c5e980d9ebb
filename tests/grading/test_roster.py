import pytest

from classroom.grading.names import Owner
from classroom.grading.roster import Person, apply_roster, read_roster
from classroom.grading.submissions import Submission
from goldfish import GoldfishError

EXPORT = (
    '"identifier","github_username","github_id","name"\n'
    '"Núñez, Zoë","Zoe-N","11",""\n'
    '"Ann Lee","ann","12","annie"\n'
    '"Bo Chen","","",""\n'
)
PEOPLE = [
    Person(("Núñez, Zoë", "Zoe-N"), "zoe-n"),
    Person(("Ann Lee", "annie", "ann"), "ann"),
    Person(("Bo Chen",), ""),
]
SEMICOLONS = EXPORT.replace('","', ";").replace('"', "").replace("\n", "\r\n")


def read(tmp_path, contents):
    (tmp_path / "roster.csv").write_bytes(contents)
    return read_roster(tmp_path / "roster.csv")


@pytest.mark.parametrize(
    "contents",
    [
        EXPORT.encode(),
        EXPORT.encode("utf-8-sig"),
        SEMICOLONS.encode("cp1252"),
        SEMICOLONS.replace(";", "\t").encode("utf-16"),
        f"sep=;\r\nClass list;;;\r\n\r\n{SEMICOLONS};;;\r\n".encode(),
        EXPORT.replace("github_username", " GitHub Username").encode(),
    ],
)
def test_a_roster_reads_however_it_was_saved(tmp_path, contents):
    assert read(tmp_path, contents) == PEOPLE


@pytest.mark.parametrize(
    ("contents", "cause"),
    [
        (b"", "no column called"),
        (b"Ada,ada\nBo,bo\n", "no column called"),
        (b"identifier,github_username\n", "lists nobody"),
        (b"name,username\nAda,x\nBo,X\n", "2 people the username x"),
        (b"PK\x03\x04", "Save it as CSV"),
    ],
)
def test_a_bad_roster_gets_its_cause(tmp_path, contents, cause):
    with pytest.raises(GoldfishError, match=cause):
        read(tmp_path, contents)


def matched(*owners):
    found = apply_roster([Submission(owner.name, owner) for owner in owners], PEOPLE)
    return {each.learner: each.owner and each.owner.name for each in found if each.on_roster}


def test_clones_are_matched_by_their_whole_username():
    assert matched(Owner("week-1-ZOE-N"), Owner("week-1-mary-ann")) == {
        "Núñez, Zoë": "week-1-ZOE-N",
        "Ann Lee": None,
        "Bo Chen": None,
    }


def test_an_lms_spelling_of_a_name_is_matched():
    assert matched(Owner("Zoe Nunez", "1"), Owner("leeann", "2"), Owner("Chen, Bo")) == {
        "Núñez, Zoë": "Zoe Nunez",
        "Ann Lee": "leeann",
        "Bo Chen": "Chen, Bo",
    }


def test_two_learners_of_one_name_are_not_merged():
    assert matched(Owner("chenbo", "1"), Owner("chenbo", "2"))["Bo Chen"] is None
