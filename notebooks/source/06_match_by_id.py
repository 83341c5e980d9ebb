# %% [markdown]
# # 06 Match by id
#
# In lesson 05 every tool answered at once, and none of them failed. Real tools are slow, they
# break, and people interrupt them. In this lesson you keep the list right through all three. It
# takes about 25 minutes.

# %%
from checker import check
from goldfish.views.conversation import show
from llm import GoldfishError, connect

llm = connect()
print(llm)

# %% [markdown]
# ## Two calls at once
#
# Here is the weather tool again. Now it uses `raise` to fail with an error, for a city that it does
# not know. As before, the demonstrations use the recorded model, because another might make other
# calls.

# %%
WEATHER = {"Oslo": "2 C and snowing", "Cairo": "31 C and sunny"}


def get_weather(city: str):
    """Get the current weather in a city."""
    if city not in WEATHER:
        raise ValueError(f"There is no weather station in {city}.")
    return WEATHER[city]


tools = {"get_weather": get_weather}

# %%
recorded = connect("recorded")
question = {"role": "user", "content": "What is the weather in Oslo and in Cairo?"}

reply = recorded.send([question], tools=tools)
calls = reply.tool_calls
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
    "We send that list. What happens?",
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
print(recorded.send(swapped, tools=tools).text)
show(swapped)

# %% [markdown]
# The answer is fluent, confident and wrong. Follow the call for Oslo to its result, and you find
# Cairo's weather. No check of the list can catch that, because only your code knew which text came
# from which call.
#
# Optional: see whether a live model notices.

# %%
if llm.kind == "live":
    attempt = llm.send(swapped, tools=tools)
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
print(recorded.send(matched, tools=tools).text)
show(matched)

# %% [markdown]
# ### Exercise: back in order
#
# Cairo's result is still first in that list, yet the answer is right. That took one more step. Some
# models, this one among them, read results by position alone. So before the list
# goes out, `send` uses the ids to put the results back in the order of the calls.
#
# Write that step. `in_call_order` returns a **new** list of the same result dicts: the one for the
# first call, then the one for the second, and so on. Every call has exactly one result.

# %%
# exercise: in_call_order

# %% [markdown]
# ## When a tool fails
#
# The model chooses the name and the arguments, so any call can go wrong.

# %%
lost = {"role": "user", "content": "What is the weather in Oslo and in Atlantis?"}
lost_reply = recorded.send([lost], tools=tools)

try:
    for call in lost_reply.tool_calls:
        print(call.arguments, get_weather(**call.arguments))
except Exception as error:
    print("The loop ended with", repr(error))

# %% [markdown]
# `except Exception` catches any ordinary error, and `repr(error)` gives its kind and its message
# as text.
#
# In your `tool_loop`, that error would end the turn with the calls in the list and no results
# after them. Skipping the failed call is no better, since **every call needs a result**. So report
# the failure as its result, and let the model decide what to say:
#
# ```python
# {"id": call.id, "content": "what went wrong", "is_error": True}
# ```
#
# ### Exercise: answer every call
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
# exercise: answer_calls

# %% [markdown]
# Once your function is written, this cell shows the list with its error result, and what the
# recorded model made of it. We wrote the error with `repr(error)`. If your wording differs, the
# last message is a `[No recording]` note, and your answer is no less right.

# %%
calling = {"role": "assistant", "content": lost_reply.text, "tool_calls": lost_reply.tool_calls}
messages = [lost, calling]

answers = answer_calls(lost_reply.tool_calls, tools)
if answers:
    messages.append(answers)
    messages.append({"role": "assistant", "content": recorded.send(messages, tools=tools).text})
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
    recorded.send(stopped, tools=tools)
except GoldfishError as error:
    print(error)

# %% [markdown]
# OpenAI, Anthropic and Gemini are reported to reject such a list too, though we have not tried it.
# One press of Stop has spoilt the conversation, until you mend the list.
#
# ### Exercise: repair the list
#
# Write `repair`. It returns a **new** list with all the same messages. Wherever a message has calls
# and no `tool_results` message comes straight after it, add one there. It holds an error result
# for each of those calls, with a text such as `"Interrupted."`
#
# The gap may be in the middle of the list or at its end, and there may be several. A `tool_results`
# message that is already there is complete. `message.get("tool_calls")` gives a message's calls, or
# `None` if it has no such key.

# %%
# exercise: repair

# %% [markdown]
# Once your `repair` is written, this cell sends the mended list. The recordings have a reply only
# if your text is exactly `"Interrupted."`

# %%
repaired = repair(stopped)
if repaired is None:  # not written yet
    repaired = stopped
else:
    print(recorded.send(repaired, tools=tools).text)
show(repaired)

# %% [markdown]
# **Takeaway:** every call gets exactly one result, labelled with that call's id, whether the tool
# worked, failed or never finished.
