"""Finding the hand-ins of a class, even in a folder that was named a level too high."""

import os
import re
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from classroom.grading import archives
from classroom.grading.limits import DEEPEST_FOLDER
from classroom.grading.names import Owner, is_clutter, owner_by_system, owner_in, stem_of, tidy
from classroom.grading.notebook_file import read_notebook
from classroom.grading.recognise import lessons_in
from classroom.grading.roster import Person
from classroom.grading.submissions import files_in, is_work, unzipped
from classroom.grading.submitters import METADATA, is_gradescopes_export, submitters_in
from classroom.grading.syllabus import Syllabus
from goldfish.errors import GoldfishError, UnreadableFile

_IN_PLACE_OF_A_NOTEBOOK = (".py", ".pdf", ".html", ".doc", ".docx", ".rar", ".7z", ".tar", ".gz")
_NO_HAND_IN = ("llm.py", "index.html")
_NUMBER = re.compile(r"(submission.?)?\d+", re.IGNORECASE)  # Gradescope's export has the word


@dataclass
class HandIn:
    """A file, a folder or a zip that is taken for one learner's."""

    path: Path
    place: tuple[str, ...]  # the folders above it that hold a class
    folder: Path | None = None  # itself, or what it was unzipped to
    damage: str = ""
    review: list[str] = field(default_factory=list)
    submitters: list[Owner] = field(default_factory=list)  # where the export lists them

    @property
    def stem(self) -> str:
        return tidy(self.path.name) if self.folder == self.path else stem_of(self.path.name)


@dataclass
class Layout:
    out: Path  # passed over, should it lie among the submissions
    scratch: Path  # for what is unzipped
    syllabus: Syllabus
    suggests: Callable[[str], set[Person]] = lambda _: set()  # who on the roster a name may be
    mentions: Callable[[str], set[Person]] = lambda _: set()  # whose id or login is a part of it
    passed_over: list[str] = field(default_factory=list)  # files beside the hand-ins

    def hand_ins(self, source: Path) -> list[HandIn]:
        if source.is_dir():
            return list(self._in_class(source, ()))
        if not source.is_file() or archives.is_notebook(source.name):
            raise GoldfishError(
                f"{source} is not a folder or a zip. Name the one with the class in it."
            )
        try:
            top = unzipped(source, self.scratch, archives.LARGEST_CLASS)
        except UnreadableFile as error:
            raise UnreadableFile(f"Cannot read {source}. {error}") from None
        return list(self._in_class(top, (), is_zip=True))

    def _in_class(
        self, top: Path, place: tuple[str, ...], is_zip: bool = False
    ) -> Iterator[HandIn]:
        items = [self._opened(path, place) for path in sorted(top.iterdir()) if self._counts(path)]
        if is_gradescopes_export(top):
            submitters = submitters_in(top)
            for item in items:
                item.submitters = submitters.get(item.path.name, [])
                yield item
            return
        work = [self._work_in(item) for item in items]
        names = [self._names_in(paths) for paths in work]
        # A name that several folders hold is part of the assignment, and nobody's.
        uses = Counter(name for each in names for name in each)
        own = [{name: each[name] for name in each if uses[name] == 1} for each in names]
        crowds = [self._crowd(each) for each in own]
        workers = sum(bool(w) or not item.folder for item, w in zip(items, work, strict=True))
        is_usual = 2 * sum(crowd > 2 for crowd in crowds) > workers
        may_be_sections = workers in (1, sum(crowd > 1 for crowd in crowds))
        for item, paths, named, crowd in zip(items, work, names, crowds, strict=True):
            # Zipping a class's folder puts it one level down.
            is_sure = self._is_a_class(item, paths, named) or (
                is_zip and len(items) == 1 and len(named) > 1
            )
            if (
                item.folder
                and len(place) < DEEPEST_FOLDER
                and (is_sure or (is_usual and crowd > 2))
            ):
                for inner in self._in_class(item.folder, (*place, item.stem)):
                    if not is_sure:
                        inner.review = [f"{item.stem} was taken for a class, not for one learner"]
                    yield inner
                continue
            repeats = max(Counter(path.name for path in paths).values(), default=0)
            if crowd > 2 or repeats > 3 or (len(named) > 1 and (may_be_sections or repeats > 1)):
                item.review.append(f"{item.stem} may hold the work of several people")
            yield item

    def _counts(self, path: Path) -> bool:
        if is_clutter(path.name):
            return False
        if path.is_dir():
            return not self._is_for_output(path)
        name = path.name.lower()
        is_meant = name.endswith(_IN_PLACE_OF_A_NOTEBOOK) and name not in _NO_HAND_IN
        has_an_owner = owner_by_system(path.name) or self.mentions(stem_of(path.name))
        if path.is_file() and (is_work(name) or is_meant or has_an_owner):
            return True
        if name not in (*_NO_HAND_IN, METADATA) and not name.endswith((".csv", ".xlsx")):
            self.passed_over.append(tidy(path.name))
        return False

    def _is_for_output(self, folder: Path) -> bool:
        """Of this run, or of an earlier one."""
        out = self.out.resolve()
        is_above = folder.resolve() in out.parents
        holds_only_out = is_above and not any(is_work(p.name) for p in folder.rglob("*"))
        is_earlier = all(os.path.exists(folder / name) for name in ("class.html", ".cache"))
        return folder.resolve() == out or holds_only_out or is_earlier

    def _opened(self, path: Path, place: tuple[str, ...]) -> HandIn:
        item = HandIn(path, place, path if path.is_dir() else None)
        if not item.folder and archives.is_zip(path.name):
            try:
                item.folder = unzipped(path, self.scratch)
            except UnreadableFile as error:
                item.damage = str(error)
        return item

    def _work_in(self, item: HandIn) -> list[Path]:
        """Where the LMS or the roster says that this is one learner, it counts as one file."""
        if not item.folder:
            return []
        files = (path for path in files_in(item.folder, self.syllabus) if is_work(path.name))
        is_one = owner_by_system(item.path.name) or self.suggests(item.stem)
        return [item.folder / "_"] if is_one else list(files)

    def _names_in(self, work: list[Path]) -> dict[str, Path]:
        """The files and folders that may be called after a person, where the paths part ways."""
        if not work:
            return {}
        fork = Path(os.path.commonpath([path.parent for path in work]))
        children = {fork / path.relative_to(fork).parts[0] for path in work}
        names = {self._name_of(child): child for child in sorted(children)}
        if len({path.name for path in work}) < len(work):
            names |= {f"#{c.name}": c for c in children if _NUMBER.fullmatch(c.name)}
        return {name: child for name, child in names.items() if len(name) > 1}

    def _name_of(self, path: Path) -> str:
        stem = stem_of(path.name) if is_work(path.name) else tidy(path.name)
        name = owner_in(stem, self.syllabus.course).name.casefold()
        return "" if name.isdigit() and len(name) < 3 else name

    def _is_a_class(self, item: HandIn, work: list[Path], named: dict[str, Path]) -> bool:
        top = item.folder or Path()
        parts = {Path(part) for path in work for part in path.relative_to(top).parts}
        if any(is_gradescopes_export(above) for above in _folders_above(work, top)):
            return True
        ids = {owner.id for part in parts if (owner := owner_by_system(part.name))}
        names = [self._name_of(part) for part in parts]
        people = {frozenset(self.suggests(name) or self.mentions(name)) for name in names}
        people.discard(frozenset())
        is_nobody = not (owner_in(item.stem, self.syllabus.course).name or self.mentions(item.stem))
        holds_somebody = bool(named) or any(self._name_of(p) for p in parts if not is_work(p.name))
        return len(ids) > 1 or len(people) > 1 or (is_nobody and holds_somebody)

    def _crowd(self, named: dict[str, Path]) -> int:
        """How much this looks like a class. One learner may well have two files on a lesson."""
        if sum(not archives.is_notebook(path.name) for path in named.values()) > 1:
            return 3
        lessons = Counter[str]()
        for path in named.values() if len(named) > 1 else ():
            with suppress(UnreadableFile):
                lessons.update(lessons_in(read_notebook(path), path.name, self.syllabus))
        return max(lessons.values(), default=0)


def _folders_above(paths: list[Path], top: Path) -> set[Path]:
    """Return the folders that hold any of `paths`, up to `top` itself."""
    return {top / folder for path in paths for folder in path.relative_to(top).parents[1:]}
