"""Reading a class list, and matching submissions to it."""

from pathlib import Path, PurePosixPath

import pytest

from classroom.grading.matching import Directory, apply_roster
from classroom.grading.names import Owner
from classroom.grading.roster import Person, read_roster
from classroom.grading.submissions import HandedIn, Submission
from goldfish import GoldfishError
from tests.grading.classes import CANVAS, MOODLE
from tests.lessons import LESSONS

EXPORT = (
    '"identifier","github_username","github_id","name"\n'
    '"Núñez, Zoë","Zoe-N","11",""\n'
    '"Ann Lee","ann","12","annie"\n'
    '"Bo Chen","","",""\n'
)
PEOPLE = [
    Person(("Núñez, Zoë",), "zoe-n"),
    Person(("Ann Lee", "annie"), "ann"),
    Person(("Bo Chen",)),
]
SEMICOLONS = EXPORT.replace('","', ";").replace('"', "").replace("\n", "\r\n")
CLASSROOM_50 = (
    "username,first_name,last_name,email,section,github_id,role\n"
    "ada-l,Ada,Lovelace,ada@example.edu,A,11,student\n"
    "prof,Pat,Ross,,,12,teacher\n"
    ",,,bo@example.edu,A,,\n"
)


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
    assert list(read(tmp_path, contents).people.values()) == PEOPLE


@pytest.mark.parametrize(
    ("text", "names"),
    [
        (CANVAS, ["Li, Wei", "Li, Wei", "Núñez, Zoë", "Roe, Di"]),
        (
            CANVAS.replace('"', "").replace(",", ";").replace("; ", ", "),
            ["Li, Wei", "Li, Wei", "Núñez, Zoë", "Roe, Di"],
        ),
        (MOODLE, ["Wei Li", "Wei Li", "Zoë Núñez", "Di Roe"]),
        (CLASSROOM_50, ["Ada Lovelace", "bo@example.edu"]),
        ("Last name,First name\nLovelace,Ada\n,Bo\n", ["Ada Lovelace", "Bo"]),
        (
            "Name,Surname\nAda,Lovelace\nBo Chen,Chen\nLiam,Li",
            ["Ada Lovelace", "Bo Chen", "Liam Li"],
        ),
        ("Name,First name\nLovelace,Ada\n", ["Ada Lovelace"]),
        ("Name\nLovelace, Ada\nBo Chen\n", ["Lovelace, Ada", "Bo Chen"]),
        ('name,notes\nAda "Al" King,"two\nlines"\n', ['Ada "Al" King']),
    ],
)
def test_only_learners_are_listed_under_their_whole_names(tmp_path, text, names):
    assert [person.names[0] for person in read(tmp_path, text.encode()).people.values()] == names


@pytest.mark.parametrize(
    ("contents", "cause"),
    [
        (b"", "no column called"),
        (b"Ada,ada\nBo,bo\n", "no column called"),
        (b"identifier,github_username\n", "lists nobody"),
        (b"name,username\nAda,x\nBo,X\n", "2 people the username x"),
        (b"PK\x03\x04", "Save it as CSV"),
        (b'name,username\n"Ada,a\nBo,b\n', "Line 2 opens a quote"),
        (b'name,notes\nAda,"a\nBo,"b"\nCy,c\n', "Line 2 opens a quote"),
        (b'name,notes\nAda,a\nBo,"b', "Line 3 opens a quote"),
        (b'"Class list\nname,notes\nAda,a\n', "Line 1 opens a quote"),
        (b"name,username\nLovelace, Ada,ada\n", "Line 2 has more cells"),
    ],
)
def test_a_bad_roster_gets_its_cause(tmp_path, contents, cause):
    with pytest.raises(GoldfishError, match=cause):
        read(tmp_path, contents)


def work(owner):
    return HandedIn(owner, Path("a.ipynb"), PurePosixPath("a.ipynb"))


IDS = """name,id,username
Ada King,20231001,aking
Bo Chen,V00123456,b.chen
Cy Park,0071,cy
Di Roe,01,start
Ed Fox,9,aking_2
"""


def canvas(name, number):
    return Owner(name, str(number), "Canvas")


@pytest.mark.parametrize(
    ("roster", "expected"),
    [
        (EXPORT, {"week-1-ZOE-N": "Núñez, Zoë", "week-1-mary-ann": None}),
        (EXPORT, {"intro-zoe-n": "Núñez, Zoë", "intro-ann": "Ann Lee", "intro-jo-ann": None}),
        (EXPORT, {"mary-ann": None, "ann": "Ann Lee"}),
        (EXPORT, {"mary-ann": None}),
        (
            EXPORT,
            {"Zoe Nunez": "Núñez, Zoë", canvas("leeann", 2): "Ann Lee", "Chen, Bo": "Bo Chen"},
        ),
        (EXPORT, {canvas("chenbo", 1): None, canvas("chenbo", 2): None}),
        (EXPORT, {canvas("chenbo", 1): None, canvas("bochen", 2): None}),
        (EXPORT, {"ann_lesson1": "Ann Lee", "ann_lesson2": "Ann Lee"}),
        (CLASSROOM_50, {"cs1-intro-ada-l": "Ada Lovelace", "cs1-intro-prof": None}),
        (CANVAS, {canvas("liwei", 11): "Li, Wei (11)", canvas("liwei", 12): "Li, Wei (12)"}),
        (CANVAS, {canvas("roedi", 99): None, "Wei Li": None, "znunez": "Núñez, Zoë"}),
        (MOODLE, {Owner("Participant", "7301", "Moodle"): "Wei Li (7301)"}),
        (MOODLE, {Owner("Team A", "7300", "Moodle"): None, "Wei Li_7301": "Wei Li (7301)"}),
        (MOODLE, {Owner("Di Roe", "7300", "Moodle"): None}),
        (
            "ID,Status,Bewerter/in,Bewertung,Bestwertung,a,b,c\nTeilnehmer/in7,Abgegeben,,,9.00,,,\n",
            {Owner("Teilnehmerin", "7", "Moodle"): "Abgegeben"},
        ),
        (IDS, {"20231001_00_start_here": "Ada King", "memory - v00123456": "Bo Chen"}),
        (IDS, {"lab.b.chen.final": "Bo Chen", "aking-memory": "Ada King", "hw 0071": "Cy Park"}),
        (IDS, {"aking_2_memory": "Ed Fox", "x_01_two_calls": None, "x_00_start_here": None}),
        (IDS, {"120231001_work": None, "making_of": None, "part 9": None, "mary-cy": None}),
        (IDS, {"aking_V00123456": None, "Bo Chen 20231001": None}),
        (IDS, {Owner("Team A", "20231001", "Moodle"): None}),
        (IDS, {Owner("Lab 2 aking", "x", "Blackboard"): "Ada King"}),
        (CANVAS, {"memory_wli2": "Li, Wei (12)", "0074 final": "Roe, Di"}),
        (CANVAS, {canvas("droe", 99): None, canvas("leeann", 74): None}),
        (CANVAS.replace("0074", "20231001"), {canvas("hw", 20231001): "Roe, Di"}),
        (MOODLE, {Owner("Team Di", "7303", "Moodle"): None}),
        ("name\nकमल\n", {"कमला": None}),
        ("id,name\n1,Ada King\n2,Bo Chen\n", {canvas("chenbo", 1): "Bo Chen"}),
        ("identifier\n1\n2\n", {canvas("chenbo", 1): "1"}),
        (
            "username\nmary_ann\nann\n",
            {Owner("ann", "ann", "Blackboard", longer=("mary_ann",)): "mary_ann"},
        ),
    ],
)
def test_work_goes_to_its_owner_or_to_nobody(tmp_path, roster, expected):
    owners = [Owner(each) if isinstance(each, str) else each for each in expected]
    submissions = [Submission(owner.name, owner, notebooks=[work(owner)]) for owner in owners]
    rows = apply_roster(submissions, Directory(read(tmp_path, roster.encode()), LESSONS))
    whose = {
        file.label: row.learner if row.on_roster else None for row in rows for file in row.notebooks
    }
    assert [whose[owner] for owner in owners] == list(expected.values())
    assert all(row.review for row in rows if not row.on_roster)
