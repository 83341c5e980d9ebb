"""Running a lesson against a live model, so that each list which it sends has a recording."""

from pathlib import Path
from tempfile import TemporaryDirectory

from nbformat import NotebookNode

from checker.course import Course, Lesson
from checker.exercises import exercises_by_lesson
from classroom.authoring.assemble import assemble
from classroom.authoring.execute import execute
from classroom.authoring.solving import beside_the_solutions
from classroom.authoring.source import PRIVATE_RECORDINGS
from goldfish.files.writing import write_files
from goldfish.recorded.file import COURSE_RECORDINGS, read_recordings, write_recordings


def record_lesson(lesson: Lesson, course: Course, into: Path, variables: dict[str, str]) -> None:
    """Add the replies that are missing to the file `into`. `variables` name the model.

    That file is handed out, so what only a private solution sends is kept in another.
    """
    print(f"Recording {lesson.stem} from {variables['GOLDFISH_RECORD']}", flush=True)
    unsolved, solved = (assemble(lesson, course, solved=each) for each in (False, True))
    private = {e.cell_id for e in exercises_by_lesson(course)[lesson.number] if e.private}
    in_public = assemble(lesson, course, solved=True)
    for place, cell in enumerate(in_public.cells):
        if cell.id in private:
            in_public.cells[place] = unsolved.cells[place]

    # A starter with a planted bug sends lists of its own. A cell may need an answer to run.
    _run(unsolved, lesson, course, into, variables, allow_errors=True)
    if private:
        _run(in_public, lesson, course, into, variables, allow_errors=True)
        into = course.folder / PRIVATE_RECORDINGS
    _run(solved, lesson, course, into, variables, allow_errors=False)


def _run(
    notebook: NotebookNode,
    lesson: Lesson,
    course: Course,
    into: Path,
    variables: dict[str, str],
    *,
    allow_errors: bool,
) -> None:
    _end_on_a_whole_line(into)
    files = beside_the_solutions(course)
    if into != course.folder / PRIVATE_RECORDINGS:
        # A reply that is so far only private must not be taken for one that learners have.
        files.pop(COURSE_RECORDINGS.as_posix(), None)
    with TemporaryDirectory(prefix="goldfish-", ignore_cleanup_errors=True) as scratch:
        write_files(Path(scratch), files)
        variables = variables | {"GOLDFISH_RECORD_INTO": str(into.resolve())}
        execute(notebook, lesson.notebook, variables, Path(scratch), allow_errors=allow_errors)


def _end_on_a_whole_line(path: Path) -> None:
    """Drop the half of a line that a killed run left, or it would spoil the next line too."""
    if path.exists() and not path.read_bytes().endswith(b"\n"):
        write_recordings(path, read_recordings(path).values())
