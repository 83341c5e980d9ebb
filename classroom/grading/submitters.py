"""Gradescope's export, in which the folders have numbers and a file says whose each is."""

from pathlib import Path

import yaml

from classroom.grading.limits import LARGEST_NOTEBOOK, MB
from classroom.grading.names import Owner, tidy
from goldfish.errors import UnreadableFile
from goldfish.files.reading import decode, read_bytes

METADATA = "submission_metadata.yml"
_AS_TEXT = getattr(yaml, "CBaseLoader", yaml.BaseLoader)  # builds no objects, and keeps 0071 whole


def is_gradescopes_export(folder: Path) -> bool:
    numbered = (path for path in folder.glob("submission_[0-9]*") if path.is_dir())
    return (folder / METADATA).is_file() and any(numbered)


def submitters_in(folder: Path) -> dict[str, list[Owner]]:
    """Return those who share each submission, by the name of its folder."""
    too_large = f"It is over {LARGEST_NOTEBOOK // MB} MB."
    try:
        text = decode(read_bytes(folder / METADATA, LARGEST_NOTEBOOK, too_large))
        return {
            name: [_owner(person) for person in submission.get(":submitters", [])]
            for name, submission in yaml.load(text, _AS_TEXT).items()
        }
    except (UnreadableFile, yaml.YAMLError, AttributeError, TypeError, RecursionError) as error:
        why = error if isinstance(error, UnreadableFile) else "It is damaged."
        raise UnreadableFile(
            f"Cannot read {METADATA}, which says whose each submission is. {why} Export the "
            "submissions from Gradescope again."
        ) from None


def _owner(person: dict[str, str]) -> Owner:
    name, sid, email = (tidy(person.get(key, "")) for key in (":name", ":sid", ":email"))
    return Owner(name or email or sid, sid or email, "Gradescope", email=email)
