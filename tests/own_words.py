"""A learner's own name, colour and topic, taken through lessons 00 to 04 by any driver."""

import re
from itertools import pairwise

from checker.cells import cell_source
from checker.exercises import exercises_by_lesson

NAME, COLOUR, TOPICS = "José", "crimson", ["bonsai", "cacti", "orchids", "ferns", "moss", "ivy"]
_OWN_WORDS = {
    r"Hi, my name is Priya\.": f"Hello there, my name is {NAME}",
    r"Priya|Marco": NAME,
    r"\bteal\b": COLOUR,
    r'(?s)words = """.*?"""': f'words = "{" ".join(TOPICS)}"',
}
# Words that find the cells which invite a learner's own, besides the answers.
_INVITATIONS = {"01": ["my_name = "], "02": ["edited = "], "03": ["talk = "], "04": ["words = "]}
_ANSWERS_IN_OWN_WORDS = ["one_call", "two_calls", "teal"]


def _in_own_words(source):
    marker, _, code = source.partition("\n") if source.startswith("#") else ("", "", source)
    for pattern, words in _OWN_WORDS.items():
        code = re.sub(pattern, words, code)
    assert code not in source, f"This cell no longer has the course's words:\n{source}"
    return f"{marker}\n{code}".lstrip()


def edits(number, sources):
    """What the learner types in a lesson, by the id of the cell. `sources` are by id too."""
    typed = {}
    for exercise in exercises_by_lesson()[number]:
        answer = cell_source(exercise, exercise.solution)
        own = exercise.name in _ANSWERS_IN_OWN_WORDS
        typed[f"answer-{exercise.name}"] = _in_own_words(answer) if own else answer
    for words in _INVITATIONS.get(number, []):
        key = next(key for key, source in sources.items() if words in source)
        typed[key] = _in_own_words(sources[key])
    return typed


def walk(work_through, *, live):
    """`work_through(number)` makes the `edits` and runs the lesson. It returns a function that
    gives the text of a cell's output, for the cell's id or some words in it."""
    lessons = {}
    for number in ["00", "01", "02", "03", "04"]:
        output = lessons[number] = work_through(number)
        for exercise in exercises_by_lesson()[number]:
            verdict = output(f"check-{exercise.name}")
            assert f"✓ Passed: {exercise.name}" in verdict, f"{exercise.name}: {verdict}"

    forgotten = lessons["01"]("my_name = ").partition("Second reply:")[2]
    assert forgotten.strip() and NAME not in forgotten
    for number, key, fact in [
        ("01", "answer-one_call", NAME),
        ("02", "answer-two_calls", NAME),
        ("02", "edited = ", NAME),
        ("03", "answer-teal", COLOUR),
    ]:
        reply = lessons[number](key)
        assert fact.lower() in reply.lower()
        assert ("[No recording]" in reply) != live

    bars = lessons["04"]("Your stacked bars")
    resent = [int(n) for n in re.search(r"Resent tokens: \[(.*?)\]", bars)[1].split(",")]
    assert len(resent) == len(TOPICS)
    assert all(earlier < later for earlier, later in pairwise(resent))
    for chart in (bars, lessons["04"]("token_chart(")):
        assert ("Tokens are estimated for every call" in chart) != live
