# %% [markdown]
# # 06 Match by id
#
# In lesson 05 every tool answered at once, and none of them failed. Real tools are slow, they
# break, and people interrupt them. In this lesson you keep the list right through all three. Allow
# about 50 minutes. The end of any exercise is a good place for a break.
#
# As in lesson 05, `llm` is the recorded model, because another might make other calls. The text
# describes its replies to these exact words. Others go to the stand-in, which never uses a tool.

# %%
from checker import check
from checker.short_errors import stop_unless
from goldfish.views.conversation import show
from llm import GoldfishError, connect

llm = connect("recorded")
print(llm)

# %% [markdown]
# ## Two calls at once
#
# Here is the weather tool again, with one change. `raise` makes an error of your own, which ends
# the function at that line. So now the tool fails for a city that it does not know.

# %%
WEATHER = {"Oslo": "2 C and snowing", "Cairo": "31 C and sunny"}


def get_weather(city: str):
    """Get the current weather in a city."""
    if city not in WEATHER:
        raise ValueError(f"There is no weather station in {city}.")
    return WEATHER[city]


tools = {"get_weather": get_weather}

# %%
question = {"role": "user", "content": "What is the weather in Oslo and in Cairo?"}

reply = llm.send([question], tools=tools)
calls = reply.tool_calls
stop_unless(len(calls) == 2, "We need two tool calls. Undo your changes, and run from the top.")

asked = [question, {"role": "assistant", "content": reply.text, "tool_calls": calls}]
show(asked)

# %% [markdown]
# One reply holds two calls. They have the same name, so a name cannot say which call a result
# answers. Each has its own id.
#
# To save time, programs often start all the calls together, and collect each answer as it arrives.
# We act that out here. Oslo's station is slow today, so Cairo's answer comes first.

# %%
finish_order = [calls[1], calls[0]]  # Cairo, then Oslo

texts = []
for call in finish_order:
    texts.append(get_weather(**call.arguments))
print(texts)

# %% [markdown]
# Now each text needs an id. This code gives the first text to the first call, and the second text
# to the second.

# %%
by_position = [
    {"id": calls[0].id, "content": texts[0]},
    {"id": calls[1].id, "content": texts[1]},
]
swapped = asked + [{"role": "tool_results", "results": by_position}]

# %%
predict(
    "We send that list to the recorded model. What happens?",
    [
        "The model gives each city the other's weather",
        "The model points out that the results look odd",
        "`send` refuses it, as it did in lesson 05",
    ],
    answer=0,
    explanation="Each call has one result, so the list breaks no rule. And the model has no "
    "other source for today's weather.",
)

# %%
print(llm.send(swapped, tools=tools).text)
show(swapped)

# %% [markdown]
# The recorded model's answer is fluent, confident and wrong. Follow the call for Oslo to its
# result, and you find Cairo's weather. No check of the list can catch that, because only your code
# knew which text came from which call.
#
# Optional: see whether a live model notices.

# %%
live = connect()
if live.kind == "live":
    attempt = live.send(swapped, tools=tools)
    print("text:", attempt.text)
    print("tool_calls:", attempt.tool_calls)

# %% [markdown]
# The cure is to attach the id at the moment when you run the call. Then the results can arrive in
# any order.

# %%
by_id = []
for call in finish_order:
    by_id.append({"id": call.id, "content": get_weather(**call.arguments)})

matched = asked + [{"role": "tool_results", "results": by_id}]
print(llm.send(matched, tools=tools).text)
show(matched)

# %% [markdown]
# Cairo's result is still first in that list, yet the recorded answer is right. That took one more
# step. Some models, this one among them, read results by position alone. So before the list goes
# out, `send` uses the ids to put the results back in the order of the calls.
#
# ### Python step: finding a match
#
# To pair up two lists, put one loop inside another. For each ticket, the inner loop looks through
# all the coats. The pairs come out in the order of the **outer** loop: swap the two `for` lines and
# see.

# %%
tickets = [7, 3]
coats = [{"ticket": 3, "colour": "red"}, {"ticket": 7, "colour": "blue"}]

for ticket in tickets:
    for coat in coats:
        if coat["ticket"] == ticket:
            print(ticket, coat["colour"])

# %% [markdown]
# ### Exercise: back in order
#
# Write the step that `send` takes. `in_call_order` returns a **new** list of the same result dicts:
# the one for the first call, then the one for the second, and so on. Every call has exactly one
# result.

# %%
from checker.judges.new_list import returns_a_new_one
from checker.judges.toolbox import mixed_calls, results_of, weather_calls
from checker.verdict import brief

in_call_order = Exercise(
    "in_call_order",
    hints=[
        "The calls have the order that you want, so loop over the calls.",
        'For each call, look through the results for the one where `result["id"] == call.id`.',
        "Start with `ordered = []`. Use one loop inside another, append each match, and return "
        "`ordered` at the end.",
    ],
    takeaway="With ids you can always restore the order. With only the order, a swap is invisible.",
    mistakes=[
        Mistake(
            "not-in-call-order",
            "return ordered",
            "return results",
            "It keeps the results in the order in which they arrived.",
            "A model that pairs by position would give a call another call's answer.",
        ),
        Mistake(
            "result-lost",
            "in results:",
            "in [results[calls.index(call)]]:",
            "It keeps a result only if that is already at the same position as its call.",
        ),
    ],
)


@in_call_order.starts_as
def starter(calls, results):
    """Return a new list of the results, in the order of the calls that they answer."""
    ...


@in_call_order.solved_by
def solution(calls, results):
    """Return a new list of the results, in the order of the calls that they answer."""
    ordered = []
    for call in calls:
        for result in results:
            if result["id"] == call.id:
                ordered.append(result)
    return ordered


@in_call_order.tried_on
def cases(draw):
    arrivals = {
        "two results that arrive in reverse": [1, 0],
        "three results that arrive in reverse": [2, 1, 0],
        "four results that arrive in a jumble": [2, 0, 3, 1],
        "three results that are in order already": [0, 1, 2],
        "one result": [0],
        "no calls and no results": [],
    }
    for about, order in arrivals.items():
        calls = weather_calls(draw, len(order))
        if len(calls) > 1:
            about += f", for the ids {brief([call.id for call in calls])}"
        yield Case(about, calls, [results_of(calls)[place] for place in order])
    calls = mixed_calls(draw)
    results = results_of(calls)
    results[1]["content"], results[2]["content"] = "", f"See {calls[0].id}."
    yield Case("four results, one empty and one that mentions an id", calls, results[::-1])
    calls = weather_calls(draw, 3)
    alike = [{"id": calls[place].id, "content": "No news."} for place in (1, 2, 0)]
    alike[0]["is_error"] = True
    yield Case("three results with the same text, one of them an error", calls, alike)


in_call_order.judged_by(returns_a_new_one(in_call_order))


@in_call_order.differs_by
def expect_each_result_in_place(got, want):
    if not isinstance(got.value, list) or got.value == want.value:
        return
    if strangers := [item for item in got.value if item not in want.value]:
        code, did = "not-the-results", f"holds {brief(strangers[0])}, unlike any of the results"
        if lost := lost_keys(strangers[0], want.value):
            did = f"holds {brief(strangers[0])}, a result that has lost its key {brief(lost[0])}"
    elif miscounted := [result for result in want.value if got.value.count(result) != 1]:
        times = got.value.count(miscounted[0])
        code = "result-repeated" if times else "result-lost"
        did = f"holds the result {brief(miscounted[0])} {times} times"
    else:
        ids = [result["id"] for result in got.value]
        code, did = "not-in-call-order", f"has its ids in the order {brief(ids)}"
    ids = [result["id"] for result in want.value]
    needed = f"Each result dict once, with all its keys, in the order of the calls: {brief(ids)}."
    if code == "result-repeated" and is_matched_loosely(got.value, want.value):
        needed += " One of these ids starts with another, and only an equal one is a match."
    raise Wrong(code, f"Your list {did}.", needed)


def lost_keys(item, results):
    if not isinstance(item, dict):
        return []
    original = next((each for each in results if each["id"] == item.get("id")), {})
    return [key for key in original if key not in item]


def is_matched_loosely(found, wanted):
    """True if each result is there as often as its id holds, or is held by, the id of a call."""
    ids = [result["id"] for result in wanted]
    times = [found.count(result) for result in wanted]
    holding = [sum(other in own for other in ids) for own in ids]
    held = [sum(own in other for other in ids) for own in ids]
    return times in (holding, held)


# %% [markdown]
# ## When a tool fails
#
# The model chooses the name and the arguments, so any call can go wrong. A type hint does not stop
# that: llama3.2 is reported to send `"3"`, a string, where a tool asks for a number.
#
# `except Exception` catches any ordinary error, and `repr(error)` gives its kind and its message as
# text.

# %%
lost = {"role": "user", "content": "What is the weather in Oslo and in Atlantis?"}
lost_reply = llm.send([lost], tools=tools)
stop_unless(lost_reply.tool_calls, "No call came back. Undo your changes, and run from the top.")

try:
    for call in lost_reply.tool_calls:
        print(call.arguments, get_weather(**call.arguments))
except Exception as error:
    print("The loop ended with", repr(error))

# %% [markdown]
# ### Python step: an error that does not end the loop
#
# Up there the `try` is round the whole loop, so the first error ends it. Put the `try` **inside**
# the loop, and an error ends only that one step. Here the third division still happens.
#
# `str` turns any value into text, so that all three outcomes are strings.

# %%
outcomes = []
for divisor in [4, 0, 5]:
    try:
        outcomes.append(str(20 / divisor))
    except Exception as error:
        outcomes.append(repr(error))
print(outcomes)

# %% [markdown]
# ### Exercise: answer every call
#
# In your `tool_loop`, a tool's error would end the turn with the calls in the list and no results
# after them. Skipping the failed call is no better, since **every call needs a result**. So report
# the failure as its result, and let the model decide what to say:
#
# ```python
# {"id": call.id, "content": "what went wrong", "is_error": True}
# ```
#
# Write `answer_calls`. It runs each of the `calls` once, and returns one message:
# `{"role": "tool_results", "results": [...]}`. As before, `tools` maps a name to a function.
#
# | if the tool | its result holds |
# |:-|:-|
# | returns text | that text |
# | returns something else, such as a dict | that value as text: `str(value)` will do |
# | raises an error | `"is_error": True`, and any words that say what went wrong |
# | is not in `tools` | the same: a model can make a name up |

# %%
from threading import get_ident

from checker.behaviour import Stop, Toolbox
from checker.expect import user
from checker.judges.tool_results import expect_results, free_error_wording, free_json
from checker.judges.toolbox import (
    ALL_TOOLS,
    calling,
    calls_to,
    mixed_calls,
    odd_calls,
    weather_calls,
)

REPORT = 'results.append({"id": call.id, "content": repr(error), "is_error": True})'
NONE_ANSWERED = "None of the calls would get a result, and the list could not be sent again."

answer_calls = Exercise(
    "answer_calls",
    hints=[
        "Start with `results = []`, and loop over the calls. `tools[call.name](**call.arguments)` "
        "runs one. Append one result for each, and after the loop return the one message.",
        "Put `try:` and `except Exception as error:` inside the loop, so that one failure does "
        "not stop the other calls. With `tools[call.name]` inside the `try`, a missing tool is "
        "just one more error.",
        'In the `try`, append `{"id": call.id, "content": str(value)}`. In the `except`, append '
        '`{"id": call.id, "content": repr(error), "is_error": True}`.',
    ],
    takeaway="Every call gets exactly one result with its id, even when the tool fails.",
    mistakes=[
        Mistake("result-missing", REPORT, "continue", "A call that fails gets no result."),
        Mistake(
            "error-escaped",
            "except Exception",
            "except ()",
            "The error of any call that fails comes out of it, so it returns no message.",
            NONE_ANSWERED,
        ),
    ],
)


@answer_calls.starts_as
def starter(calls, tools):
    """Run the calls, and return the one tool_results message that answers them all."""
    ...


@answer_calls.solved_by
def solution(calls, tools):
    """Run the calls, and return the one tool_results message that answers them all."""
    results = []
    for call in calls:
        try:
            value = tools[call.name](**call.arguments)
            results.append({"id": call.id, "content": str(value)})
        except Exception as error:
            results.append({"id": call.id, "content": repr(error), "is_error": True})
    return {"role": "tool_results", "results": results}


IN_A_THREAD = "Stop reaches only the thread that runs the cell."


@answer_calls.tried_on
def cases(draw):
    first, second = (("get_weather", {"city": city}) for city in draw.cities(2))

    def reads(*names):
        return calls_to(draw, *(("read_record", {"name": name}) for name in names))

    def between_good_calls(name, **arguments):
        return calls_to(draw, first, (name, arguments), second)

    batches = {
        "one call": weather_calls(draw, 1),
        "two calls to one tool": weather_calls(draw, 2),
        "four calls to three tools": mixed_calls(draw),
        "the same request twice, with two ids": calls_to(draw, first, first),
        "a tool that returns a dict": reads("forecast"),
        'tools that return `0`, `[]`, `""` and `None`': reads(
            "rainy days", "warnings", "remark", "last storm"
        ),
        "a tool that returns many lines": reads("diary"),
        "a tool that raises, between two that work": between_good_calls(
            "ring_station", city=draw.cities(1)[0]
        ),
        "a call to a tool that does not exist": between_good_calls("get_tides"),
        "a made-up name that starts like a tool's": between_good_calls("get_time_now"),
        "a made-up name that is the start of a tool's": between_good_calls("get_ti"),
        "arguments that are `0` and `False`": odd_calls(draw),
        "a call with an argument that its tool lacks": between_good_calls("get_time", zone="UTC"),
        "two calls that fail": calls_to(
            draw, ("get_tides", {}), ("ring_station", {"city": "Oslo"})
        ),
        "a tool that fails, and then works": reads("tides", "accuracy"),
    }
    for about, calls in batches.items():
        yield Case(about, calls, Toolbox(ALL_TOOLS))
    this_thread = get_ident()

    def slow_weather(city):
        if get_ident() == this_thread:
            raise Stop
        return IN_A_THREAD

    pressed = calls_to(draw, ("slow_weather", {"city": "Oslo"}))
    tools = Toolbox(ALL_TOOLS, slow_weather=slow_weather)
    yield Case("a slow tool, during which Stop is pressed", pressed, tools)


@answer_calls.leaves_free
def wording_json_and_threads(did):
    results = did.value["results"]
    if results[0]["content"] == IN_A_THREAD:
        did.value, did.error = None, Stop()
    free_error_wording(results)
    free_json(results, did.given["calls"], ALL_TOOLS)


@answer_calls.differs_by
def expect_every_call_answered(got, want):
    ran_as_asked = all(run in want.runs for run in got.runs)
    kept_the_calls = got.after["calls"] == want.after["calls"]
    if isinstance(got.value, dict) and want.value and ran_as_asked and kept_the_calls:
        asked = [user("Look these up for me."), calling(want.given["calls"])]
        expect_results([*asked, got.value], [*asked, want.value], ran=bool(got.runs))


# %% [markdown]
# Once your function passes, this cell sends the list with its error result. The recorded model was
# sent `repr(error)`. If your wording differs, the stand-in answers, and your function is no less
# right.

# %%
calling = {"role": "assistant", "content": lost_reply.text, "tool_calls": lost_reply.tool_calls}
messages = [lost, calling]

answers = answer_calls(lost_reply.tool_calls, tools)
if answers is None:
    print("answer_calls returned nothing. Finish it above, then run this cell again.")
else:
    messages.append(answers)
    messages.append({"role": "assistant", "content": llm.send(messages, tools=tools).text})
show(messages)

# %% [markdown]
# ## When someone presses Stop
#
# The stop button of a notebook raises `KeyboardInterrupt` in whatever code is running. It passes
# straight through `except Exception`, and it should: the user wants to stop. Here we act out a
# stop in the middle of a slow tool, after which the user says something else.


# %%
def slow_weather(city):
    raise KeyboardInterrupt  # as if Stop were pressed here


stopped = asked.copy()
try:
    results = []
    for call in calls:
        results.append({"id": call.id, "content": slow_weather(**call.arguments)})
    stopped.append({"role": "tool_results", "results": results})
except KeyboardInterrupt:
    print("Stopped.")

stopped.append({"role": "user", "content": "Never mind. Say goodbye."})
show(stopped)

# %%
predict(
    "Two calls are left with no result. The user chats on, with this same list. What happens?",
    [
        "The calls are ignored, and all is well",
        "Every send fails from now on",
        "One send fails, and the next one works",
    ],
    answer=1,
    explanation="Every turn sends the whole list, and the unanswered calls stay in it.",
)

# %%
try:
    llm.send(stopped, tools=tools)
except GoldfishError as error:
    print(error)

# %% [markdown]
# OpenAI, Anthropic and Gemini are reported to reject such a list too, though we have not tried it.
# One press of Stop has spoilt the conversation, until you mend the list.
#
# ### Python step: a key that may be missing
#
# Only some messages have calls, and `message["tool_calls"]` raises an error for the others. `.get`
# gives `None` instead. To an `if`, both `None` and an empty list count as false.

# %%
for entry in stopped:
    if entry.get("tool_calls"):
        print(entry["role"], "has calls")
    else:
        print(entry["role"], "has none")

# %% [markdown]
# ### Python step: looking at the next item
#
# To see what comes after an item, loop over the positions and add 1. The last item has nothing
# after it, so test for that first, or you get an `IndexError`.

# %%
days = ["Monday", "Tuesday", "Wednesday"]
for position in range(len(days)):
    if position + 1 < len(days):
        print(days[position], "is followed by", days[position + 1])
    else:
        print(days[position], "is the last")

# %% [markdown]
# ### Exercise: repair the list
#
# Write `repair`. It returns a **new** list with all the same messages. Wherever a message has calls
# and no `tool_results` message comes straight after it, add one there. It holds an error result
# for each of those calls, with a text such as `"Interrupted."`
#
# The gap may be in the middle of the list or at its end, and there may be several. A `tool_results`
# message that is already there is complete.

# %%
from checker.expect import user
from checker.judges.long_lists import tool_turn
from checker.judges.new_list import returns_a_new_one
from checker.judges.tool_results import expect_results, free_error_wording
from checker.judges.toolbox import answering, calling, mixed_calls, results_of, weather_calls

repair = Exercise(
    "repair",
    hints=[
        "Copy the messages into a new list one by one. After each, ask: does it have calls, and "
        "is the next message something other than their results?",
        "`for index, message in enumerate(messages):` gives you the index too. "
        '`message.get("tool_calls")` is safe on any message. The last message has no next one, '
        "so test `index + 1 < len(messages)` before you read `messages[index + 1]`.",
        'For each call that is left waiting, make `{"id": call["id"], "content": "Interrupted.", '
        '"is_error": True}`. Append them all in one `tool_results` message.',
    ],
    takeaway="A call that never finished still needs a result, straight after it, that says so.",
    mistakes=[
        Mistake(
            "result-missing",
            "if calls and not answered:",
            "if calls and index + 1 == len(messages):",
            "It mends a gap only at the end of the list.",
        ),
        Mistake(
            "calls-removed",
            'repaired.append({"role": "tool_results", "results": results})',
            "repaired.pop()",
            "It takes the unanswered calls out.",
            "A stopped tool may have done part of its work. The model should know that it asked.",
        ),
    ],
)


@repair.starts_as
def starter(messages):
    """Return a new list, with error results after every reply whose calls have none."""
    ...


@repair.solved_by
def solution(messages):
    """Return a new list, with error results after every reply whose calls have none."""
    repaired = []
    for index, message in enumerate(messages):
        repaired.append(message)
        calls = message.get("tool_calls")
        answered = index + 1 < len(messages) and messages[index + 1]["role"] == "tool_results"
        if calls and not answered:
            results = []
            for call in calls:
                results.append({"id": call["id"], "content": "Interrupted.", "is_error": True})
            repaired.append({"role": "tool_results", "results": results})
    return repaired


@repair.tried_on
def cases(draw):
    def cut_short(calls):
        return [user(draw.question()), calling(weather_calls(draw, calls))]

    plain_turn = [user(draw.question()), calling([], draw.answer())]
    failed = tool_turn(draw, 2)
    failed[2]["results"][0] |= {"content": "No signal.", "is_error": True}
    longer, shorter = weather_calls(draw, 2)  # the one id starts with the other
    alike = [user("Go on."), calling([shorter]), user("Go on."), calling([longer])]
    lists = {
        "a list that ends with one unanswered call": cut_short(1),
        "two unanswered calls, and then a new question": [*cut_short(2), user(draw.question())],
        "an unanswered call, and then a reply": [*cut_short(1), calling([], draw.answer())],
        "a list with nothing to repair": [*tool_turn(draw, 2), *draw.conversation(1)],
        "a list that ends with its results": tool_turn(draw)[:3],
        "a reply whose `tool_calls` is an empty list": [*plain_turn, user(draw.question())],
        "two replies in a row with unanswered calls": [*cut_short(1), cut_short(1)[1]],
        "an earlier result that is an error, and an unanswered call": [*failed, *cut_short(1)],
        "an unanswered call whose id is the start of an answered one's": [
            *alike,
            answering(results_of([longer])),
        ],
        "odd texts, and then an unanswered call": [*draw.odd_conversation(), *cut_short(1)],
        "a long list with two interrupts": [
            *draw.conversation(1, system=True),
            *cut_short(3),
            *tool_turn(draw)[:3],
            calling(mixed_calls(draw), "I need to look up more."),
        ],
        "an empty list": [],
    }
    for about, messages in lists.items():
        yield Case(about, messages)


repair.judged_by(returns_a_new_one(repair))


@repair.leaves_free
def wording_of_the_new_errors(did):
    earlier = [each["id"] for m in did.given["messages"] for each in m.get("results", [])]
    for message in did.value:
        free_error_wording([r for r in message.get("results", []) if r["id"] not in earlier])


@repair.differs_by
def expect_errors_added(got, want):
    if not isinstance(got.value, list) or len(got.value) != len(want.value):
        return
    if all(message in got.value for message in want.given["messages"]):
        expect_results(got.value, want.value)


# %% [markdown]
# Once your `repair` passes, this cell sends the mended list. The recordings have a reply if your
# text is exactly `"Interrupted."`, and the stand-in answers any other.

# %%
repaired = repair(stopped)
if repaired is None:
    print("repair returned nothing. Finish it above, then run this cell again.")
    repaired = stopped
else:
    print(llm.send(repaired, tools=tools).text)
show(repaired)

# %% [markdown]
# **Takeaway:** every call gets exactly one result, labelled with that call's id, whether the tool
# worked, failed or never finished.
