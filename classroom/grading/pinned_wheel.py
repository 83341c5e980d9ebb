"""The running course as a wheel for a class to install, with nothing solved or private in it.

It is zipped here because an installed course has no sources for a build tool to work from.
"""

import base64
import csv
import hashlib
import io
import re
import zipfile
from importlib import metadata
from pathlib import Path

import goldfish
from checker import judges
from checker.course import Course, Lesson, installed_course
from classroom.authoring.handout import handout
from classroom.authoring.source import EXAMPLE
from goldfish.errors import SetupError
from goldfish.support import paths

_PACKAGES = ("goldfish", "checker", "classroom")
_WHEEL = b"Wheel-Version: 1.0\nGenerator: goldfish\nRoot-Is-Purelib: true\nTag: py3-none-any\n"


def pinned_wheel(lessons: list[Lesson], course: Course | None = None) -> tuple[str, bytes]:
    """Its file name and contents. The version ends in a hash, so pip tells two pins apart."""
    files = {name: path.read_bytes() for name, path in sorted(_package_files().items())}
    for name, data in handout(course or installed_course(), lessons).items():
        files[f"goldfish/bundled/notebooks/{name}"] = data
    digest = hashlib.sha256(_record(files).encode()).hexdigest()
    version = f"{goldfish.__version__}+g{digest[:10]}"
    stem = f"goldfish_course-{version}"
    files |= {f"{stem}.dist-info/{name}": data for name, data in _dist_info(version).items()}
    record = f"{stem}.dist-info/RECORD"
    files[record] = f"{_record(files)}{record},,\n".encode()
    wheel = io.BytesIO()
    with zipfile.ZipFile(wheel, "w") as archive:
        for name, data in files.items():
            entry = zipfile.ZipInfo(name)  # with no date, the same course gives the same bytes
            entry.external_attr = 0o100644 << 16
            archive.writestr(entry, data, zipfile.ZIP_DEFLATED)
    return f"{stem}-py3-none-any.whl", wheel.getvalue()


def _package_files() -> dict[str, Path]:
    top = Path(goldfish.__file__).resolve().parent.parent
    code = [path for package in _PACKAGES for path in (top / package).rglob("*.py")]
    pages = (top / "classroom" / "grading" / "templates").glob("*.html")
    files = {
        path.relative_to(top).as_posix(): path
        for path in [*code, *pages, top / "goldfish" / "py.typed"]
        if not path.is_relative_to(paths.NOTEBOOKS)
    }
    data = {path for path in paths.DATA.rglob("[!.]*") if path.is_file() and path.suffix != ".pyc"}
    data.discard(EXAMPLE)  # an instructor may have kept the example's private exercise
    for path in [*data, *judges.FOLDER.glob("*.py")]:
        files[f"goldfish/bundled/{path.relative_to(paths.ROOT).as_posix()}"] = path
    return files


def _dist_info(version: str) -> dict[str, bytes]:
    try:
        installed = metadata.distribution("goldfish-course")
    except metadata.PackageNotFoundError:
        raise SetupError("The course is not installed. Run `./run template` in a clone.") from None
    names = ("METADATA", "entry_points.txt", "licenses/LICENSE")
    texts = {name: text for name in names if (text := installed.read_text(name))}
    texts["METADATA"] = re.sub(
        r"(?m)^Version: .*", f"Version: {version}", texts["METADATA"], count=1
    )
    return {name: text.encode() for name, text in texts.items()} | {"WHEEL": _WHEEL}


def _record(files: dict[str, bytes]) -> str:
    text = io.StringIO()
    for name, data in files.items():
        digest = base64.urlsafe_b64encode(hashlib.sha256(data).digest()).decode().rstrip("=")
        csv.writer(text, lineterminator="\n").writerow([name, f"sha256={digest}", len(data)])
    return text.getvalue()
