"""A lesson's source: a Python file that `# %%` lines cut into cells, as in many editors."""

import re
from pathlib import Path
from typing import NamedTuple

from checker.course import Course, Lesson
from classroom.authoring.settings import settings_of
from goldfish.errors import GoldfishError, UnreadableFile
from goldfish.files.reading import decode, read_bytes
from goldfish.support.paths import DATA
from goldfish.support.text import shorten

SOURCE, SOLUTIONS, FILES = "source", "solutions", "files"
PRIVATE_RECORDINGS = Path(SOURCE, "private-recordings.jsonl")  # of what private solutions send
STEM = r"[0-9]{2}_([\w-]|[^\x00-\x7f\s])+"  # an accent may be a character of its own
MOST_MB = 4
EXAMPLE = DATA / "example_lesson.txt"
_DIVIDER = re.compile(r"\s*#\s*%%(\s.*|\[.*)?")
_JUPYTEXT_HEADER = re.compile(r"# ---\n.*\n# ---", re.DOTALL)
_QUOTED = re.compile(r"""r?("{3}|'{3})((?:(?!\1).)*+)\1""", re.DOTALL)
_CLUTTER = re.compile(r"/(\.|~\$|__pycache__/|__MACOSX/)")
_COMMENTED_MAGIC = re.compile(r"^# (?=%{1,2}[a-z]|![a-z])", re.MULTILINE)
# Wide on purpose: a piece of a declaration that is taken for an ordinary cell is handed out.
_DECLARES = re.compile(r"=\s*Exercise\(|\.(starts_as|(also_)?solved_by|tried_on|judged_by)\b")


class Cell(NamedTuple):
    path: Path
    line: int  # of its first text
    text: str
    is_markdown: bool
    tags: list[str]

    @property
    def declares(self) -> bool:
        return bool(_DECLARES.search(self.text))

    def fault(self, problem: str, line: int | None = None) -> GoldfishError:
        start = shorten(self.text.partition("\n")[0], 60)
        place = f"{self.path}, line {line or self.line}, in the cell that starts `{start}`"
        return GoldfishError(f"{place}:\n{problem}")


def expect_the_whole_course() -> None:
    if not EXAMPLE.is_file():
        raise GoldfishError("This is a class's copy of Goldfish. Install the whole, to write in.")


def source_path(lesson: Lesson, course: Course) -> Path:
    return course.folder / SOURCE / f"{lesson.stem}.py"


def read_cells(path: Path) -> list[Cell]:
    try:
        text = decode(read_bytes(path, MOST_MB * 2**20, f"It is over {MOST_MB} MB. Split it."))
    except UnreadableFile as error:
        raise UnreadableFile(f"{path}: {error}") from None
    lines = ["# %%", *(line.rstrip() for line in re.split(r"\r\n?|\n", text))]
    starts = [number for number, line in enumerate(lines) if _DIVIDER.fullmatch(line)]
    cells = []
    for start, end in zip(starts, [*starts[1:], len(lines)], strict=True):
        first = next((number for number in range(start + 1, end) if lines[number]), end)
        body = "\n".join(lines[first:end]).rstrip()
        if body and not (start == 0 and _JUPYTEXT_HEADER.fullmatch(body)):
            cells.append(_cell(Cell(path, first, body, False, []), lines[start]))
    return cells


def _cell(written: Cell, divider: str) -> Cell:
    if tags := re.search(r"tags *= *\[(.*?)\]", divider):
        written = written._replace(tags=re.findall(r"[\w-]+", tags[1]))
    if not re.search(r"\[(markdown|md)\]", divider, re.IGNORECASE):
        code = written.text if written.declares else _COMMENTED_MAGIC.sub("", written.text)
        return written._replace(text=code)
    quoted = _QUOTED.fullmatch(written.text)
    for number, line in enumerate(written.text.split("\n"), written.line):
        if not quoted and line[:1] not in ("", "#"):
            raise written.fault(
                "This line does not belong in a text cell. Start each line of text with `# `, "
                "and put a line `# %%` before code.",
                number,
            )
        if _DECLARES.search(line):
            handed_out = "This looks like part of an exercise, and a text cell is handed out whole."
            raise written.fault(f"{handed_out} Move it to a code cell, or reword it.", number)
    text = quoted[2].strip() if quoted else re.sub(r"(?m)^#[ \xa0]?", "", written.text)
    return written._replace(text=text, is_markdown=True)


def lessons_in(folder: Path) -> dict[str, Path]:
    """A course's source files, by the lesson's number."""
    found: dict[str, Path] = {}
    for path in sorted((folder / SOURCE).glob("[!._]*.py")):
        if not re.fullmatch(STEM, path.stem):
            raise GoldfishError(
                f"{path} is not named as a lesson is: two digits, `_`, and a name without spaces, "
                f"such as 01_averages.py. Rename it. Other files for a lesson go in {FILES}/."
            )
        if (twin := found.setdefault(path.stem[:2], path)) != path:
            raise GoldfishError(f"{twin} and {path.name} have one number. Rename or move one.")
    for path in sorted((folder / SOURCE).glob("[0-9][0-9]_*")):
        if path.name[:2] not in found and path.is_file() and not path.name.endswith(("~", ".bak")):
            raise GoldfishError(f"{path} would be left out: a lesson's name ends in .py.")
    return found


def read_course(folder: Path) -> Course:
    """The course as its sources now stand, whatever was last built."""
    return Course(tuple(map(read_lesson, lessons_in(folder).values())), folder)


def read_lesson(path: Path) -> Lesson:
    """Read a lesson's source. Its title is its first heading."""
    cells = read_cells(path)
    prose = "\n".join(cell.text for cell in cells if cell.is_markdown)
    heading = re.search(r"(?m)^# +(?:[0-9]{2} +)?(.+)", prose)
    title = heading[1] if heading else path.stem[3:].replace("_", " ").capitalize()
    number, settings = path.stem[:2], settings_of(path.parent.parent)
    label = number if settings.label_by_number else path.stem
    declarations = tuple(cell.text for cell in cells if cell.declares)
    return Lesson(path.stem, title, label, declarations, settings.part_of(number))


def data_files(folder: Path) -> dict[str, bytes]:
    """What a course's lessons read or show, by its path from the notebooks."""
    found = (path.relative_to(folder) for path in sorted((folder / FILES).rglob("*")))
    return {
        path.as_posix(): (folder / path).read_bytes()
        for path in found
        if (folder / path).is_file() and not _CLUTTER.search(path.as_posix())
    }
