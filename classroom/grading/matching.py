"""Who on the roster handed in what. In doubt, nobody: a wrong match gives away another's marks."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection
from typing import NamedTuple

from checker.course import Lesson
from classroom.grading.names import (
    Owner,
    letters,
    owner_in,
    spellings,
    stem_of,
    without_copy_marks,
    without_leading_zeros,
    words_of,
)
from classroom.grading.roster import Person, Roster
from classroom.grading.submissions import Submission

_NAME_AND_ID = re.compile(r"(\D+?)[-_ ](\d+)([-_ ]|$)")
_PART = re.compile(r"[^\W_]+")
_NUMBERED_COPY = re.compile(r"\(\d+\)")
_LONG_ID = re.compile(r"[^\W\d_]*\d{7,}[^\W_]*")
_SHORTEST_PART = 3  # a 1 or a 12 in a name may count anything


class _Match(NamedTuple):
    people: set[Person]
    how: str  # by "id", "username", "name" or "group"; or else it is a "guess"


class Directory:
    def __init__(self, roster: Roster, lessons: Collection[Lesson] = ()) -> None:
        self.system, self._lessons = roster.system, lessons
        self.people = Counter(roster.people.values())  # with the number of rows that list each
        self._by: dict[str, dict[str, set[Person]]] = defaultdict(lambda: defaultdict(set))
        for person in self.people:
            keys = {
                "id": person.ids[:1] if self.system else [*person.ids, *person.names],
                "username": [person.username],
                "login": [without_leading_zeros(login) for login in person.logins],
                "name": spellings([*person.names, person.username]),
                "group": [person.group.replace("_", " ").casefold()],  # as Moodle names a folder
                "group's letters": [letters(person.group)],
            }
            for kind, words in keys.items():
                for word in filter(None, words):
                    self._by[kind][word].add(person)

    def _with(self, kind: str, word: str) -> set[Person]:
        return self._by[kind].get(word, set())

    def _with_login(self, word: str) -> set[Person]:
        word = word.casefold()
        return self._with("username", word) or self._with("login", without_leading_zeros(word))

    def _members(self, group: str) -> set[Person]:
        """Moodle takes out of a group's name what a file's name cannot hold."""
        members = self._with("group", group.casefold())
        members = members or self._with("group's letters", letters(group))
        return members if len({person.group for person in members}) == 1 else set()

    def mentions(self, name: str) -> set[Person]:
        """Return those whose id or login is surely a whole part of a name."""
        match = self._by_a_part(name)
        return set() if match.how == "guess" else match.people

    def _by_a_part(self, name: str) -> _Match:
        for lesson in self._lessons:  # its number and its words are nobody's login
            name = re.sub(re.escape(lesson.stem), " ", name, flags=re.IGNORECASE)
        parts = list(_PART.finditer(name))
        spans = [(first.start(), last.end()) for n, first in enumerate(parts) for last in parts[n:]]
        logins = [span for span in spans if self._with_login(name[slice(*span)])]
        # ada_k is not ada, if the roster has both.
        whole = [
            a for a in logins if not any(b != a and b[0] <= a[0] <= a[1] <= b[1] for b in logins)
        ]
        short = [(start, end) for start, end in whole if _may_count_anything(name[start:end])]
        telling = [span for span in whole if span not in short]
        people = set[Person]().union(*(self._with_login(name[a:b]) for a, b in telling or short))
        named = [
            self._with("name", letters(name[a:b]))
            for a, b in spans
            if " " in name[a:b] or "_" in name[a:b]
        ]
        others = set[Person]().union(*(each for each in named if each.isdisjoint(people)))
        if len(people) != 1 or others or not telling:
            return _Match(people | others, "guess")
        own_words = words_of(" ".join(each for each in min(people).names if " " in each))
        if any(letters(name[a:b]) not in own_words for a, b in telling):
            return _Match(people, "username")
        # The login is only a first name or a surname, and mary-ann is not ann.
        is_half = any("-" in (name[a - 1 : a], name[b : b + 1]) for a, b in telling)
        return _Match(people, "guess" if is_half else "name")

    def _clones(self, name: str) -> dict[str, set[Person]]:
        """By its start. A clone is called ASSIGNMENT-USERNAME, and both parts may hold hyphens."""
        cuts = (hyphen.end() for hyphen in re.finditer("-", name))
        return {name[:n].casefold(): who for n in cuts if (who := self._with_login(name[n:]))}

    def suggests(self, name: str) -> set[Person]:
        named = self._with_login(name) or self._with("name", letters(name))
        return named.union(*self._clones(name).values())

    def match(self, submissions: list[Submission]) -> list[_Match]:
        owners = [submission.owner for submission in submissions]
        names = {owner.name.casefold() for owner in owners if not owner.id}
        starts = Counter(start for name in names for start in self._clones(name))
        starts[""] = sum(bool(self._with_login(name)) for name in names)
        shared = {s for s in starts if len(names) > 1 and all(n.startswith(s) for n in names)}
        matches = []
        for submission in submissions:
            match = self._match(submission.owner, starts, shared)
            if match.how == "guess" or not match.people:
                match = self._by_any_part(submission, match)
            matches.append(match)
        return matches

    def _by_any_part(self, submission: Submission, guess: _Match) -> _Match:
        """Look for an id or a login in the owner's name, and then in those of the notebooks."""
        owner = submission.owner
        is_numbered = bool(_NUMBERED_COPY.search(owner.name))  # ada (1) may be another Ada
        files = " / ".join(stem_of(str(file.place)) for file in submission.notebooks[:5])
        text = owner.name
        if owner.system in ("Canvas", "Moodle", "Brightspace"):
            # These write a name, which is no login, and numbers of their own. But a name that a
            # learner chose may only look like Canvas's, and a long number is no coincidence.
            own_id = owner.id if owner.system == "Canvas" else ""
            text = " ".join(_LONG_ID.findall(f"{owner.name} {own_id}"))
        for match in (self._by_a_part(text), self._by_a_part(files)):
            is_weak = match.how == "guess" or (is_numbered and match.how == "name")
            if is_weak or (guess.people and not match.people <= guess.people):
                guess = _Match(guess.people | match.people, "guess")
            else:
                return match
        return guess

    def _match(self, owner: Owner, starts: Counter[str], shared: set[str]) -> _Match:
        named = self._with("name", letters(owner.name))
        numbered = self._with("id", owner.id) if owner.system != "Blackboard" else set()
        if owner.system == "Gradescope":
            people = self._with_login(owner.id) | self._with_login(owner.email)
            return _Match(people, "id") if people else _Match(named, "name")
        if owner.system == "Moodle":
            if members := self._members(owner.name):
                return _Match(members, "group")
            if not all(_is_called(owner.name, person) for person in numbered):
                # It is a group's id, another assignment's, or no id of this roster's.
                return (
                    _Match(named | numbered, "guess")
                    if self.system or not named
                    else _Match(named, "name")
                )
        if self.system and owner.system == self.system:
            # One with another id is a namesake, unless the roster gives them none.
            unnumbered = {person for person in named if not any(person.ids[:1])}
            if numbered or not unnumbered:
                return _Match(numbered, "id") if numbered else _Match(named, "guess")
            return _Match(unnumbered, "name")
        if not self.system and numbered and (numbered & named or not named):
            return _Match(numbered & named or numbered, "id")
        for word in (*owner.longer, owner.name):
            # Canvas's liwei is a name, even if one Li Wei logs in with it.
            if (people := self._with_login(word)) and owner.system in ("", "Blackboard"):
                return _Match(people, "username")
        if named:
            return _Match(named, "name")
        if (found := _NAME_AND_ID.match(owner.name)) and (
            both := self._with("name", letters(found[1])) & self._with("id", found[2])
        ):
            return _Match(both, "id")
        if clones := self._clones(owner.name):
            start = max(clones, key=lambda start: starts[start])
            # Among week1-…, week1-mary-ann is not ann's, even if the roster has no mary-ann.
            rivals = max(starts[start[:n]] for n in range(len(start)))
            is_usual = starts[start] > rivals and (starts[start] > 1 or start in shared)
            is_sure = not owner.id and (is_usual or start[-2:-1].isdigit())
            return _Match(clones[start], "username" if is_sure else "guess")
        bare = _bare(owner)
        is_a_copy = without_copy_marks(owner.name) != owner.name  # ada (1) may be another Ada
        people = self._with_login(bare) or self._with("name", letters(bare))
        return _Match(people, "guess" if is_a_copy else "name")


def _may_count_anything(part: str) -> bool:
    return len(part) == 1 or (part.isdigit() and len(part) < _SHORTEST_PART)


def _is_called(name: str, person: Person) -> bool:
    """Say whether a Moodle folder's name is this person's, with a word more or less."""
    words = set(words_of(name))
    for own in (set(words_of(each)) for each in person.names):
        if words <= own or (len(own) > 1 and own <= words):
            return True
    return any(each.startswith(letters(name)) for each in spellings(person.names))


def _bare(owner: Owner) -> str:
    """Bob, for a folder called bob_lesson1."""
    return owner_in(owner.name, ()).name


def apply_roster(submissions: list[Submission], directory: Directory) -> list[Submission]:
    """One submission for each person, empty if need be, then those that match nobody."""
    theirs = {p: Submission(name, person=p) for p, name in _shown(directory.people).items()}
    for person, rows in directory.people.items():
        if rows > 1 and not person.logins:
            theirs[person].review.append(f"the roster has this name {rows} times, and no id")
    matches = directory.match(submissions)
    claims: dict[Person, list[tuple[Owner, str]]] = defaultdict(list)
    for submission, (people, how) in zip(submissions, matches, strict=True):
        if len(people) == 1 and how != "guess":
            claims[min(people)].append((submission.owner, how))
    strangers = []
    for submission, (people, how) in zip(submissions, matches, strict=True):
        owner = submission.owner
        if how == "group":
            for person in people:
                theirs[person].take(submission)
            continue
        if len(people) == 1 and how != "guess" and _prevails(owner, how, claims[min(people)]):
            row = theirs[min(people)]
            row.take(submission)
            if how == "id" and not _resembles(owner.name, min(people)):
                row.review.append(f"matched by the id {owner.id}, but handed in as {owner.name}")
            continue
        submission.on_roster = False
        maybe = " or ".join(sorted(theirs[person].learner for person in people))
        submission.review.append("not on the roster" + f": may be {maybe}" * bool(people))
        strangers.append(submission)
        for person in people:
            theirs[person].review.append(f"the row {submission.learner} may be theirs")
    return [*theirs.values(), *strangers]


def _prevails(owner: Owner, how: str, claims: list[tuple[Owner, str]]) -> bool:
    """Whether one of the submissions that point to a person is surely that person's."""
    rivals = [(other, way) for other, way in claims if other != owner]
    if how == "id":
        return True
    if any(owner.id and other.id and other.id != owner.id for other, _ in rivals):
        return how == "username" and all(way == "name" for _, way in rivals)
    return how == "username" or all(
        way == "name" and letters(_bare(other)) == letters(_bare(owner)) for other, way in rivals
    )


def _resembles(name: str, person: Person) -> bool:
    words = [letters(word) for each in person.names for word in re.split(r"[\s,-]+", each)]
    is_hidden = name.startswith("anon_") or any(map(str.isdigit, person.names[0]))
    is_start = any(letters(each).startswith(letters(name)) for each in person.names)  # Participant
    return is_hidden or is_start or any(word and word in letters(name) for word in words)


def _shown(people: Collection[Person]) -> dict[Person, str]:
    namesakes = Counter(person.names[0] for person in people)
    shown = {}
    for person in people:
        name, *more = person.names
        detail = next(filter(None, [*person.ids[:1], person.username, person.email, *more]), "")
        shown[person] = f"{name} ({detail})" if namesakes[name] > 1 and detail else name
    return shown
