"""Which hand-ins are one learner's. Where that would be a guess, they stay apart and say so."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path, PurePosixPath

from classroom.grading.layout import HandIn, Layout
from classroom.grading.names import (
    Owner,
    as_uploaded,
    letters,
    owner_in,
    owners_by_system,
    tidy,
    without_copy_marks,
)
from classroom.grading.outcome import Incident
from classroom.grading.submissions import HandedIn, Submission
from goldfish.errors import GoldfishError

_NUMBERED = re.compile(r"\(\d+\)")  # by a browser, which was given two files of one name


def find_submissions(source: Path, layout: Layout) -> list[Submission]:
    items = layout.hand_ins(source)
    if not items:
        raise GoldfishError(
            f"{source} holds no submissions. It needs a folder for each learner, or notebooks "
            "named after their learners."
        )
    found: dict[tuple[str, ...], Submission] = {}
    folders = {(*i.place, i.stem.casefold()): i.stem for i in items if i.folder == i.path}
    for item, owner in _with_each_owner(items, source, layout):
        name = owner.name.casefold()
        name = owner.name if item.folder == item.path else folders.get((*item.place, name), name)
        key = ("/", owner.system, owner.id) if owner.id else (*item.place, name)
        submission = found.setdefault(key, Submission(owner.name, owner))
        if owner.id and owner.name != submission.owner.name:
            item.review.append(f"the id {owner.id} is also on the work of {owner.name}")
        _add(submission, item, owner, layout)
    namesakes = Counter(each.learner for each in found.values())
    bare = {key: letters(owner_in(each.learner, ()).name) for key, each in found.items()}
    alike = Counter(bare.values())
    for key, each in found.items():
        if namesakes[each.learner] > 1 and (detail := each.owner.id or "/".join(key[:-1])):
            each.learner += f" ({detail})"
        if (
            bare[key]
            and alike[bare[key]] > 1
            and not each.owner.id
            and not layout.suggests(each.owner.name)
            and not layout.mentions(each.owner.name)
        ):
            each.review.append("another row has much the same name, and may be the same person's")
    return list(found.values())


def _with_each_owner(
    items: list[HandIn], source: Path, layout: Layout
) -> Iterator[tuple[HandIn, Owner]]:
    """Pair each hand-in with its owner, or with each of the group that shares it."""
    for item, by_its_name in zip(items, _owners(items, source, layout), strict=True):
        for owner in item.submitters or [by_its_name]:
            yield item, owner


def _owners(items: list[HandIn], source: Path, layout: Layout) -> list[Owner]:
    by_system = owners_by_system([item.path.name for item in items])
    owners = []
    for item in items:
        own = owner_in(item.stem, layout.syllabus.course)
        is_folder = item.folder == item.path
        owners.append(by_system.get(item.path.name) or (Owner(item.stem) if is_folder else own))
    loose = [n for n, i in enumerate(items) if not owners[n].id and i.folder != i.path]
    twins = defaultdict(list)
    for n in loose:
        twins[items[n].place, without_copy_marks(items[n].stem).casefold()].append(items[n].stem)
    is_one_learner = not any(owner_in(owner.name, ()).name for owner in owners) and not any(
        _NUMBERED.search(item.stem) or item.folder for item in map(items.__getitem__, loose)
    )
    for n in loose:
        item, owner = items[n], owners[n]
        bare = without_copy_marks(item.stem)
        stems = twins[item.place, bare.casefold()]
        if layout.mentions(item.stem) and not owner.name:
            owners[n] = owner._replace(name=item.stem)
        elif not owner.name:
            item.review.append("the file's name does not say whose it is")
            whole = tidy(source.resolve().stem)
            is_a_lesson = any(bare.lower() == lesson.stem for lesson in layout.syllabus.course)
            owners[n] = owner._replace(name=whole if is_one_learner and is_a_lesson else item.stem)
        elif len(set(stems)) > 1 and (
            any(map(_NUMBERED.search, stems)) or len(set(map(without_copy_marks, stems))) > 1
        ):
            item.review.append(f"several files are called {bare}: one person's, or several?")
            if owner.name == bare:
                owners[n] = owner._replace(name=item.stem)
    return owners


def _add(submission: Submission, item: HandIn, owner: Owner, layout: Layout) -> None:
    label = tidy(item.path.name)
    if owner.is_late:
        submission.review.append("late")
    submission.review += item.review
    if item.damage:
        submission.incidents.append((label, Incident("unreadable file", item.damage)))
    elif item.folder == item.path:
        submission.add_folder(item.path, layout.syllabus, layout.scratch)
    elif item.folder:
        submission.add_folder(item.folder, layout.syllabus, None, f"{label}/")
    else:
        submission.add(HandedIn(label, item.path, PurePosixPath(as_uploaded(item.path.name))))
