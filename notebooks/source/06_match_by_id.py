# %% [markdown]
# # 06 Match by id
#
# In lesson 05 every tool answered at once, and none of them failed. Real tools are slow, they
# break, and people interrupt them. In this lesson you keep the list correct in all three cases.
# Allow about 50 minutes. The end of any exercise is a good place for a break.
#
# As in lesson 05, `llm` is the recorded model, because another model might make other tool calls.
# Keep the questions and the tool as they are. If you change their words, the stand-in answers, and
# the stand-in never uses a tool.

# %%
from checker import check
from checker.short_errors import stop_unless
from goldfish.views.conversation import show
from llm import GoldfishError, connect

llm = connect("recorded")
print(llm)

# %% [markdown]
# ## Two tool calls at once
#
# Here is the weather tool again, with one change: it now fails for a city that it does not know.
#
# <details><summary>New Python: raising an error</summary>
#
# `raise` makes an error of your own, which ends the function at that line. `ValueError` is the kind
# of error, and the text in its brackets is the error's message.
#
# </details>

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
# One reply holds two tool calls. Both name the same tool, so the name cannot tell us which of them
# a result answers. That is why each tool call has its own id.
#
# To save time, programs often start all the tools together, and collect each answer as it arrives.
# The next cell imitates that. Suppose that Oslo's weather station is slow today, so Cairo's answer
# comes first.

# %%
finish_order = [calls[1], calls[0]]  # Cairo, then Oslo

texts = []
for call in finish_order:
    texts.append(get_weather(**call.arguments))
print(texts)

# %% [markdown]
# Now each text needs an id. This code pairs them by position. The first text gets the id of the
# first tool call, and the second text gets the id of the second.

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
        "`llm.send` refuses the list, as it did in lesson 05",
    ],
    answer=0,
    explanation="Each tool call has one result, so the list breaks no rule. And the model has "
    "no other source for today's weather.",
)

# %%
print(llm.send(swapped, tools=tools).text)
show(swapped)

# %% [markdown]
# The recorded model's answer is fluent, confident and wrong. In the picture, follow the tool call
# for Oslo to its result, and you find Cairo's weather. No check of the list can catch that mistake,
# because only your code knew which text came from which tool call.
#
# Optional: see whether a live model notices.

# %%
live = connect()
if live.kind == "live":
    attempt = live.send(swapped, tools=tools)
    print("text:", attempt.text)
    print("tool_calls:", attempt.tool_calls)

# %% [markdown]
# The fix is to attach the id to the text at the moment when you run the tool. Then the results can
# arrive in any order.

# %%
by_id = []
for call in finish_order:
    by_id.append({"id": call.id, "content": get_weather(**call.arguments)})

matched = asked + [{"role": "tool_results", "results": by_id}]
print(llm.send(matched, tools=tools).text)
show(matched)

# %% [markdown]
# Cairo's result is still first in that list, yet the recorded answer is right. That is because
# `llm.send` took one more step. Some models, including the recorded one, never see the ids, and can
# only match results to tool calls by position. So before `llm.send` sends the list, it uses the ids
# to put the results back in the order of the tool calls.
#
# ### Exercise: back in order
#
# Now write that reordering yourself. `in_call_order` is given a list of tool calls and a list of
# their results. It returns a **new** list of the same result dicts: first the result of the first
# tool call, then the result of the second, and so on. Every tool call has exactly one result.
#
# <details><summary>New Python: finding a match</summary>
#
# To pair up the items of two lists, put one loop inside another. Here, for each ticket, the inner
# loop looks through all the coats.
#
# ```python
# tickets = [7, 3]
# coats = [{"ticket": 3, "colour": "red"}, {"ticket": 7, "colour": "blue"}]
#
# for ticket in tickets:
#     for coat in coats:
#         if coat["ticket"] == ticket:
#             print(ticket, coat["colour"])
# ```
#
# This prints `7 blue` and then `3 red`. The pairs come out in the order of the **outer** loop. With
# the coats in the outer loop, `3 red` would come first.
#
# </details>

# %%
from checker.judges.new_list import returns_a_new_one
from checker.judges.toolbox import mixed_calls, results_of, weather_calls
from checker.verdict import brief

in_call_order = Exercise(
    "in_call_order",
    hints=[
        "The tool calls have the order that you want, so loop over `calls`.",
        'For each tool call, look through the results for the one where `result["id"] == call.id`.',
        "Start with `ordered = []`. Use one loop inside another, append each match, and return "
        "`ordered` at the end.",
    ],
    takeaway="With ids you can always restore the order. Without ids, a swap goes unnoticed.",
    mistakes=[
        Mistake(
            "not-in-call-order",
            "return ordered",
            "return results",
            "It keeps the results in the order in which they arrived.",
            "A model that pairs by position would match a result to the wrong tool call.",
        ),
        Mistake(
            "result-lost",
            "in results:",
            "in [results[calls.index(call)]]:",
            "It keeps a result only if that is already at the same position as its tool call.",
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
        "no tool calls and no results": [],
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
    needed = (
        f"Each result dict once, with all its keys, in the order of the tool calls: {brief(ids)}."
    )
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
# The model chooses the tool's name and its arguments, so any tool call can go wrong. A type hint
# does not prevent that. Some models are reported to send the string `"3"` where a tool asks for a
# number. Here the model asks about a city that our tool does not know.
#
# <details><summary>New Python: catching any error</summary>
#
# `except Exception` catches any ordinary error, whatever its kind. `repr(error)` gives the error's
# kind and its message as text.
#
# </details>

# %%
lost = {"role": "user", "content": "What is the weather in Oslo and in Atlantis?"}
lost_reply = llm.send([lost], tools=tools)
stop_unless(
    lost_reply.tool_calls, "No tool call came back. Undo your changes, and run from the top."
)

try:
    for call in lost_reply.tool_calls:
        print(call.arguments, get_weather(**call.arguments))
except Exception as error:
    print("The loop ended with", repr(error))

# %% [markdown]
# ### Exercise: answer every tool call
#
# In your `tool_loop` from lesson 05, a tool's error would end the turn. The tool calls would stay
# in the list, with no results after them. Skipping the tool call that failed is no better, since
# **every tool call needs a result**. So give it a result that reports the failure, and let the
# model decide what to say:
#
# ```python
# {"id": call.id, "content": "what went wrong", "is_error": True}
# ```
#
# Write `answer_calls`. It runs each tool call in `calls` once, and returns one message:
# `{"role": "tool_results", "results": [...]}`. As before, `tools` is a dict of functions, each
# under its name.
#
# | if the tool | its result holds |
# |:-|:-|
# | returns text | that text |
# | returns something else, such as a dict | that value turned into text, with `str(value)` |
# | raises an error | `"is_error": True`, and any words that say what went wrong |
# | is not in `tools` (a model can make up a name) | the same as for an error |
#
# <details><summary>New Python: an error that does not end the loop</summary>
#
# In the cell above, the whole loop is inside the `try`, so the first error ends the loop. Put the
# `try` **inside** the loop, and an error ends only that one step.
#
# ```python
# for divisor in [4, 0, 5]:
#     try:
#         print(20 / divisor)
#     except Exception as error:
#         print(repr(error))
# ```
#
# This prints `5.0`, then `ZeroDivisionError('division by zero')`, and then `4.0`. The second
# division fails, and the third still happens.
#
# </details>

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
NONE_ANSWERED = "None of the tool calls would get a result, and the list could not be sent again."

answer_calls = Exercise(
    "answer_calls",
    hints=[
        "Start with `results = []`, and loop over `calls`. `tools[call.name](**call.arguments)` "
        "runs one tool call. Append one result for each. After the loop, return the one message.",
        "Put `try:` and `except Exception as error:` inside the loop, so that one failure does "
        "not stop the other tool calls. With `tools[call.name]` inside the `try`, a missing tool "
        "is just one more error.",
        'In the `try`, append `{"id": call.id, "content": str(value)}`. In the `except`, append '
        '`{"id": call.id, "content": repr(error), "is_error": True}`.',
    ],
    takeaway="Every tool call gets exactly one result with its id, even when the tool fails.",
    mistakes=[
        Mistake("result-missing", REPORT, "continue", "A tool call that fails gets no result."),
        Mistake(
            "error-escaped",
            "except Exception",
            "except ()",
            "When a tool call fails, the error ends the function, so it returns no message.",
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
        "one tool call": weather_calls(draw, 1),
        "two tool calls to one tool": weather_calls(draw, 2),
        "four tool calls to three tools": mixed_calls(draw),
        "the same request twice, with two ids": calls_to(draw, first, first),
        "a tool that returns a dict": reads("forecast"),
        'tools that return `0`, `[]`, `""` and `None`': reads(
            "rainy days", "warnings", "remark", "last storm"
        ),
        "a tool that returns many lines": reads("diary"),
        "a tool that raises, between two that work": between_good_calls(
            "ring_station", city=draw.cities(1)[0]
        ),
        "a tool call that names a missing tool": between_good_calls("get_tides"),
        "a made-up name that starts like a tool's": between_good_calls("get_time_now"),
        "a made-up name that is the start of a tool's": between_good_calls("get_ti"),
        "arguments that are `0` and `False`": odd_calls(draw),
        "a tool call with an argument that its tool lacks": between_good_calls(
            "get_time", zone="UTC"
        ),
        "two tool calls that fail": calls_to(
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
# Once your function passes, this cell sends the list with its error result. The recordings have a
# reply only if the error's text is `repr(error)`. If you chose other words, the stand-in answers.
# Your function is still right.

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
# The stop button of a notebook raises an error called `KeyboardInterrupt` in whatever code is
# running. `except Exception` does not catch that error, and that is right: the user wants to stop.
# The next cell imitates a user who presses Stop during a slow tool, and then says something else.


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
    "Two tool calls have no result. The user keeps chatting, with this same list. What happens?",
    [
        "The tool calls are ignored, and all is well",
        "Every model call fails from now on",
        "One model call fails, and the next one works",
    ],
    answer=1,
    explanation="Every turn sends the whole list, and the unanswered tool calls stay in it.",
)

# %%
try:
    llm.send(stopped, tools=tools)
except GoldfishError as error:
    print(error)

# %% [markdown]
# OpenAI, Anthropic and Gemini are reported to reject such a list too, though we have not tried it.
# After one press of Stop, the conversation cannot go on until you repair the list.
#
# ### Exercise: repair the list
#
# Write `repair`. It returns a **new** list that has all the same messages, and fills each gap.
# There is a gap wherever a message has tool calls and no `tool_results` message comes straight
# after it. Add a `tool_results` message there. It holds an error result for each of those tool
# calls, with a text such as `"Interrupted."`
#
# A gap may be in the middle of the list or at its end, and there may be several. Only some messages
# have the key `"tool_calls"`, and its value may be an empty list. You can assume that a
# `tool_results` message that is already in the list has all its results.
#
# <details><summary>New Python: a key that may be missing</summary>
#
# `message["tool_calls"]` raises an error if the message has no such key.
# `message.get("tool_calls")` gives `None` instead. In an `if`, both `None` and an empty list count
# as false.
#
# ```python
# for message in stopped:
#     if message.get("tool_calls"):
#         print(message["role"], "has tool calls")
# ```
#
# Of the three messages in `stopped`, this prints a line for only one: `assistant has tool calls`.
#
# </details>
#
# <details><summary>New Python: looking at the next item</summary>
#
# To see what comes after an item, loop over the positions and add 1. The last item has nothing
# after it, so test for that first, or you get an `IndexError`.
#
# ```python
# days = ["Monday", "Tuesday"]
# for position in range(len(days)):
#     if position + 1 < len(days):
#         print(days[position], "is followed by", days[position + 1])
#     else:
#         print(days[position], "is the last")
# ```
#
# This prints `Monday is followed by Tuesday` and then `Tuesday is the last`.
#
# </details>

# %%
from checker.expect import user
from checker.judges.long_lists import tool_turn
from checker.judges.new_list import returns_a_new_one
from checker.judges.tool_results import expect_results, free_error_wording
from checker.judges.toolbox import answering, calling, mixed_calls, results_of, weather_calls

repair = Exercise(
    "repair",
    hints=[
        "Copy the messages into a new list one by one. After each, ask: does it have tool calls, "
        "and is the next message something other than their results?",
        "`for index, message in enumerate(messages):` gives you the index too. "
        '`message.get("tool_calls")` is safe on any message. The last message has no next one, '
        "so test `index + 1 < len(messages)` before you read `messages[index + 1]`.",
        'For each unanswered tool call, make `{"id": call["id"], "content": "Interrupted.", '
        '"is_error": True}`. Append them all in one `tool_results` message.',
    ],
    takeaway="A tool call that never finished still needs a result straight after it, to say so.",
    mistakes=[
        Mistake(
            "result-missing",
            "if calls and not answered:",
            "if calls and index + 1 == len(messages):",
            "It fills a gap only at the end of the list.",
        ),
        Mistake(
            "calls-removed",
            'repaired.append({"role": "tool_results", "results": results})',
            "repaired.pop()",
            "It takes the unanswered tool calls out.",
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
        "a list that ends with one unanswered tool call": cut_short(1),
        "two unanswered tool calls, and then a new question": [
            *cut_short(2),
            user(draw.question()),
        ],
        "an unanswered tool call, and then a reply": [*cut_short(1), calling([], draw.answer())],
        "a list with nothing to repair": [*tool_turn(draw, 2), *draw.conversation(1)],
        "a list that ends with its results": tool_turn(draw)[:3],
        "a reply whose `tool_calls` is an empty list": [*plain_turn, user(draw.question())],
        "two replies in a row with unanswered tool calls": [*cut_short(1), cut_short(1)[1]],
        "an earlier result that is an error, and an unanswered tool call": [*failed, *cut_short(1)],
        "an unanswered tool call whose id is the start of an answered one's": [
            *alike,
            answering(results_of([longer])),
        ],
        "odd texts, and then an unanswered tool call": [*draw.odd_conversation(), *cut_short(1)],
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
# Once your `repair` passes, this cell sends the repaired list. The recordings have a reply only if
# your text is exactly `"Interrupted."` If you chose other words, the stand-in answers.

# %%
repaired = repair(stopped)
if repaired is None:
    print("repair returned nothing. Finish it above, then run this cell again.")
    repaired = stopped
else:
    print(llm.send(repaired, tools=tools).text)
show(repaired)

# %% [markdown]
# **Takeaway:** every tool call gets exactly one result, labelled with that tool call's id, whether
# the tool worked, failed or never finished.
