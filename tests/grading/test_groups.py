"""A group's mark goes to its members, and to nobody whose id happens to be the group's."""

import pytest

from tests.grading.classes import RIGHT, WRONG, notebook, write_files, zipped

WORKSHEET = """Identifier,"Full name",Status,Group,Grade,"Maximum grade"
"Participant 11","Odile Varga",Submitted,"Team: Alpha_1",,100.00
"Participant 12","Al Okoro",Submitted,"Team Beta",,100.00
"Participant 13","Rosa Lind",Submitted,"Default group",,100.00
"Participant 14","Sami Roux",Submitted,"Team: Alpha_1",,100.00
"""
BY_GROUP = {
    "in/Team Alpha 1_12_assignsubmission_file/a.ipynb": notebook(RIGHT),
    "in/Team Beta_13_assignsubmission_file/a.ipynb": notebook(WRONG),
    "in/Default group_assignsubmission_file/a.ipynb": notebook(RIGHT),
}
SUBMITTERS = """---
submission_101:
  :submitters:
  - :name: Odile Varga
    :sid: '0091'
    :email: ov@example.edu
  - :name: P. Okoro
    :sid:
    :email: PO@example.edu
  :created_at: 2026-10-05 23:59:01.000000000 Z
  :results: !ruby/hash:ActiveSupport::HashWithIndifferentAccess {}
submission_102:
  :submitters:
  - :name: Sami Roux
    :sid: '94'
    :email: sr@example.edu
"""
CLASS_LIST = "Name,SID,Email\nOdile Varga,0091,\nPiet Okoro,92,po@example.edu\nSami Roux,94,\n"


def export(tmp_path, submitters=SUBMITTERS):
    files = {
        "submission_metadata.yml": submitters,
        "submission_101/a.ipynb": notebook(RIGHT),
        "submission_102/a.ipynb": notebook(WRONG),
    }
    zipped(tmp_path / "in.zip", {f"assignment_5_export/{n}": data for n, data in files.items()})


def test_moodles_group_column_shares_the_mark(quickly, tmp_path):
    write_files(tmp_path, BY_GROUP | {"sheet.csv": WORKSHEET})
    reports = quickly("--roster", "sheet.csv")
    assert list(reports.uploaded("Full name", "Grade").values()) == [
        "50.00",
        "0.00",
        *["50.00"] * 2,
    ]
    assert not any(row["review"] for row in reports.rows.values())


def test_without_that_column_a_groups_mark_goes_to_nobody(quickly, tmp_path):
    write_files(tmp_path, BY_GROUP | {"sheet.csv": WORKSHEET.replace(",Group,", ",Other,")})
    assert set(quickly("--roster", "sheet.csv").uploaded("Full name", "Grade").values()) == {""}


@pytest.mark.parametrize(
    ("flags", "partner"), [([], "P. Okoro"), (["--roster", "list.csv"], "Piet Okoro")]
)
def test_gradescopes_export_says_who_shares_each_submission(quickly, tmp_path, flags, partner):
    export(write_files(tmp_path, {"list.csv": CLASS_LIST}))
    rows = quickly(*flags, source="in.zip").rows
    assert {name: (row["score"], row["review"]) for name, row in rows.items()} == {
        "Odile Varga": ("1", ""),
        partner: ("1", ""),
        "Sami Roux": ("0", ""),
    }


@pytest.mark.parametrize("damaged", ["", "a: [", "- a", "submission_101: {':submitters': [[]]}"])
def test_a_damaged_list_of_submitters_stops_the_run(quickly, tmp_path, damaged):
    export(tmp_path, damaged)
    assert "Cannot read submission_metadata.yml" in quickly(source="in.zip", status=2).printed
