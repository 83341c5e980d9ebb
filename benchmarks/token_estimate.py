"""The error of `count_tokens`, against the input tokens that a real server reports.

The lists of the lessons and the comparison are replayed. The samples need a live model, and none of
them was used to tune the estimate.
"""

import contextlib
import io
import json
import os
import statistics
import sys
from unittest import mock

from goldfish import connect, count_tokens
from goldfish.client.log import ALL_CALLS
from goldfish.comparison import METHODS, measure
from goldfish.support.paths import NOTEBOOKS
from tests.lessons import LESSONS

PROSE = [
    "We left before it was light, because the forecast promised rain by noon. The path climbed "
    "through a wood and came out on a bare ridge, where the wind was so strong that we had to "
    "shout. Nobody wanted to be the first to suggest turning back, so we all carried on.",
    "Inflation reduces the purchasing power of savings. Central banks usually respond by raising "
    "interest rates, which discourages borrowing and slows investment, although the full effect "
    "may not be apparent for more than a year.",
    "ok so i tried that and it didn't work lol. Any other ideas?? I need it done by Friday 14th, "
    "otherwise Mrs Okonkwo will NOT be happy with me, and I've already asked twice for more time.",
]
CODE = [
    "def median(values):\n    ordered = sorted(values)\n    middle = len(ordered) // 2\n"
    "    if len(ordered) % 2:\n        return ordered[middle]\n"
    "    return (ordered[middle - 1] + ordered[middle]) / 2\n",
    "const total = items.filter((item) => item.inStock).reduce((sum, item) => {\n"
    "  return sum + item.price * item.quantity;\n}, 0);\nconsole.log(`Total: ${total}`);\n",
    "SELECT c.name, COUNT(*) AS orders\nFROM customers c\nJOIN orders o ON o.customer_id = c.id\n"
    "WHERE o.placed_at >= '2025-01-01'\nGROUP BY c.name\nORDER BY orders DESC\nLIMIT 10;\n",
]
STOCK = [{"sku": f"AB-{n * 137}", "price": n * 2.75, "in_stock": n % 2 == 0} for n in range(1, 6)]
BOOK = {"title": "A Short History of Bridges", "tags": ["travel", "engineering"], "lent": None}
JSON_RESULTS = [json.dumps(STOCK), json.dumps(STOCK[:3], indent=2), json.dumps([BOOK] * 3)]
OTHER_LANGUAGES = {
    "German": "Am Wochenende besuchen wir meine Großeltern auf dem Land. Wenn das Wetter schön "
    "ist, gehen wir zusammen spazieren, und danach gibt es Kaffee und Kuchen im Garten.",
    "French": "Ce week-end, nous allons voir mes grands-parents à la campagne. S'il fait beau, "
    "nous irons nous promener, puis nous prendrons le café et un gâteau dans le jardin.",
    "Indonesian": "Akhir pekan ini kami mengunjungi kakek dan nenek di desa. Kalau cuacanya "
    "cerah, kami akan berjalan-jalan bersama, lalu minum kopi dan makan kue di kebun.",
    "Russian": "В выходные мы поедем к бабушке и дедушке в деревню. Если будет хорошая погода, "
    "мы пойдём гулять, а потом будем пить чай с пирогом в саду.",
    "Chinese": "这个周末我们要去乡下看望爷爷奶奶。如果天气好，我们会一起散步，"
    "然后在花园里喝茶、吃蛋糕。",
}


def as_question(text):
    return [{"role": "user", "content": text}]


def as_result(text):
    call = {"id": "call_1", "name": "look_up", "arguments": {}}
    return [
        *as_question("Look it up."),
        {"role": "assistant", "content": "", "tool_calls": [call]},
        {"role": "tool_results", "results": [{"id": "call_1", "content": text}]},
    ]


def report(kind, calls):
    errors = [count_tokens(call.sent) / call.reply.usage.input_tokens - 1 for call in calls]
    within = sum(abs(error) <= 0.15 for error in errors)
    print(
        f"{kind}: median {statistics.median(errors):+.0%}, from {min(errors):+.0%} to "
        f"{max(errors):+.0%}; {within} of {len(errors)} within 15%, "
        f"{sum(error < 0 for error in errors)} too low"
    )


def replay_lessons():
    """Up to 10, without 08, whose server drops messages. Lesson 11 is the comparison."""
    solutions = NOTEBOOKS / "solutions"
    sys.path.append(str(solutions))
    with mock.patch.dict(os.environ, MPLBACKEND="agg"), contextlib.redirect_stdout(io.StringIO()):
        for lesson in LESSONS:
            if lesson.number < "11" and lesson.number != "08":
                cells = json.loads((solutions / lesson.notebook).read_bytes())["cells"]
                code = ["".join(cell["source"]) for cell in cells if cell["cell_type"] == "code"]
                exec("\n".join(code), {"display": print})


def take_calls():
    """Each list sent so far, once. The estimate does not claim to count tool descriptions."""
    calls = {repr(call.sent): call for call in ALL_CALLS if call.reply and not call.tools}
    ALL_CALLS.clear()
    return calls.values()


def main():
    replay_lessons()
    report("the lessons' lists", take_calls())
    for method in METHODS:
        if method != "silent overflow":  # there the server counts only what it did not drop
            measure(method)
    report("the comparison's lists", take_calls())

    llm = connect()
    print(llm)
    if llm.kind != "live":
        return
    samples = {
        "prose": map(as_question, PROSE),
        "code": map(as_question, CODE),
        "JSON results": map(as_result, JSON_RESULTS),
        **{language: [as_question(text)] for language, text in OTHER_LANGUAGES.items()},
    }
    for kind, lists in samples.items():
        llm.log.clear()
        for messages in lists:
            llm.send(messages, max_tokens=1)
        report(kind, llm.log)


if __name__ == "__main__":
    main()
