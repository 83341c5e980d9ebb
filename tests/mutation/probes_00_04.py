"""What the tasks of lessons 00 to 04 fix."""

import re
from contextlib import redirect_stdout
from io import StringIO
from itertools import combinations, product

from goldfish import Usage
from goldfish.client.log import ALL_CALLS
from goldfish.errors import ProviderError
from tests.mutation.observing import (
    Model,
    called,
    called_for_a_new_one,
    called_with,
    chat,
    outcome,
    probe,
)
from tests.mutation.variants import OTHER_WORDS

PLAIN_CHATS = [chat(roles) for roles in ("u", "ua", "su", "uau", "suaua", "suauauau")]
BEFORE_A_TURN = [chat(roles) for roles in ("", "s", "ua", "suaua", "uauauauaua")]
USAGES = [
    [Usage(*pair) for pair in pairs]
    for pairs in (
        [(7, 3)],
        [(30, 20), (60, 25)],
        [(30, 20), (60, 25), (95, 15)],
        [(900_001, 40), (950_000, 7), (960_003, 1), (990_000, 80_000), (2_000_000, 11)],
    )
]


@probe()
def first_message(message):
    yield message


@probe()
def last_text(answer):
    for messages in PLAIN_CHATS:
        yield called(answer, messages)


@probe()
def can_see(answer):
    for messages, word in product([[], *PLAIN_CHATS], ["Line 0", "1", "4", "7", "snow", "user"]):
        yield called(answer, messages, word)


def _conversation(messages):
    """Each list that was sent, and the list that was kept, with or without its last reply."""
    sent = [call.sent for call in ALL_CALLS]
    last = [{"role": "assistant", "content": c.reply.text} for c in ALL_CALLS[-1:] if c.reply]
    return sent, messages[:-1] if messages[-1:] == last else messages


@probe("What is printed, and whether the reply is stored: the task asks for a call, not a turn.")
def one_call(messages):
    yield _conversation(messages)


def _in_any_words(messages, *given):
    """The same, where a learner's own sentence may stand for one that is `given`."""
    replies = {call.reply.text: n for n, call in enumerate(ALL_CALLS) if call.reply}
    asked = [call.sent[-1]["content"] for call in ALL_CALLS if call.reply]
    own = {text: words for text, words in zip(asked, given, strict=False) if text == OTHER_WORDS}
    meanings = {"user": own, "assistant": replies}
    sent, kept = _conversation(messages)
    return [
        [m | {"content": meanings.get(m["role"], {}).get(m["content"], m["content"])} for m in each]
        for each in (*sent, kept)
    ]


@probe("What is printed, and the learner's own words.")
def two_calls(messages):
    yield messages[-1]["role"]
    yield _in_any_words(messages, "Hi, my name is Priya.", "What is my name?")


@probe("What is printed, the learner's own words, and the temperature.")
def teal(messages):
    yield messages[-1]["role"]
    yield _in_any_words(messages, "My favourite colour is teal.", "What is my favourite colour?")


@probe()
def rename(answer):
    for messages, (old, new) in product([[], *PLAIN_CHATS], [("i", "ee"), ("user", "Ann")]):
        yield called_for_a_new_one(answer, messages, old, new)


@probe()
def render(answer):
    for messages in PLAIN_CHATS:
        yield called(answer, messages)


@probe()
def turn(answer):
    for messages in BEFORE_A_TURN:
        yield called_with(Model(), answer, messages, "And tomorrow?")


@probe()
def interview(answer):
    for questions in (["Why?"], ["Why?", "How?"], ["Who?", "When?", "Who?", "Where?"]):
        yield called_with(Model(), answer, "Be kind.", questions)


@probe()
def ask(answer):
    for text in ("My secret is 4.", "What is the secret?"):
        yield called_with(Model(), answer, text)
    for messages in BEFORE_A_TURN:
        yield called_with(Model(), answer, "And tomorrow?", messages)


@probe()
def safe_turn(answer):
    yield from turn(answer)
    for messages in BEFORE_A_TURN:
        yield called_with(Model(ProviderError("Down.")), answer, messages, "And tomorrow?")


class _Watched(Model):
    """It notes what has been printed when its last piece goes out."""

    def __init__(self):
        super().__init__()
        self.screen, self.seen_early = StringIO(), ""

    def stream(self, request):
        reply = self.send(request)
        yield from (reply.text[:5], reply.text[5:10])
        self.seen_early = self.screen.getvalue()
        yield reply.text[10:]
        return reply


@probe("What is printed between the pieces: the task asks only that they are shown.")
def stream_turn(answer):
    yield from turn(answer)
    model = _Watched()
    with redirect_stdout(model.screen) as printed:
        outcome(answer, model.llm, [], "Well?")
    yield "Sen" in model.seen_early
    yield [call.streamed for call in model.llm.log]
    yield re.search(".*".join("Sentence 1 of mine"), printed.getvalue(), re.DOTALL) is not None
    yield printed.getvalue().count("Sen") > 3


@probe()
def resent_tokens(answer):
    for usages in USAGES:
        yield called(answer, usages)


@probe()
def running_total(answer):
    yield from resent_tokens(answer)


@probe()
def cost(answer):
    for usages, prices in product([[], *USAGES], [(2, 10), (0.25, 1.5)]):
        yield called(answer, usages, *prices)


@probe(
    "The words on the axes and in the legend, and which part is drawn first: the task sets none."
)
def plot_tokens(answer):
    from matplotlib.figure import Figure

    ax = Figure().add_subplot()
    result, inputs = called(lambda *lists: answer(ax, *lists), [0, 9, 21, 40], [5, 7, 8, 6])
    spans = [
        (round(b.get_center()[0], 6), b.get_y(), b.get_y() + b.get_height()) for b in ax.patches
    ]
    tops = {(x, top) for x, _, top in spans}
    # A part may stand on the other, or rise from the ground behind it.
    bars = sorted((x, top, (x, low) in {(x, 0), *tops - {(x, top)}}) for x, low, top in spans)
    yield any(a[:2] == b[:2] and a[1] < a[2] < b[2] for a, b in combinations(spans, 2))  # hidden
    legend = ax.get_legend()
    yield isinstance(result, tuple) and result, inputs, bars
    yield bool(ax.get_xlabel()), bool(ax.get_ylabel()), legend and len(legend.get_texts())
    yield len({bar.get_facecolor() for bar in ax.patches if bar.get_height()})
    labels = [text.get_text().lower() for text in legend.get_texts()] if legend else []
    keys = dict(zip(labels, legend.legend_handles, strict=True)) if legend else {}
    yield len(keys), len({key.get_facecolor() for key in keys.values()})
    only_new = [bar.get_facecolor() for bar in ax.patches if bar.get_height() == 5]  # at turn 1
    yield "new" not in keys or keys["new"].get_facecolor() in only_new


@probe()
def shared_prefix(answer):
    lists = [[], *PLAIN_CHATS, chat("suuua"), chat("uaau")]
    for before, after in product(lists, lists):
        yield called(answer, before, [dict(message) for message in after])
