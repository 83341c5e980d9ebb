# %% [markdown]
# # 05 Append both parts
#
# A model cannot look out of the window. To tell you today's weather it needs a *tool*: a Python
# function that you offer it along with the list. In this lesson you give it one, meet a bug that
# shows up far from its cause, and write a loop that copes with any number of tools. It takes about
# 25 minutes.

# %%
from checker import check
from goldfish.views.conversation import show
from llm import GoldfishError, connect

llm = connect()
print(llm)

# %% [markdown]
# Models differ in when they use a tool. So the demonstrations here use the recorded model, and an
# optional cell at the end tries your live one.
#
# ## A tool is a function
#
# This one looks up some made-up weather. The model is told the function's name, its *docstring*
# (the text in triple quotes), and its parameters. `city: str` is a *type hint*, which says that
# `city` should be a string.
#
# We keep our tools in a dict, each under its name. There are no brackets after `get_weather`
# there, because we store the function and do not run it yet. `tools=tools` offers them to a model.

# %%
WEATHER = {"Oslo": "2 C and snowing", "Cairo": "31 C and sunny"}


def get_weather(city: str):
    """Get the current weather in a city."""
    return WEATHER.get(city, "no report")


tools = {"get_weather": get_weather}

# %%
predict(
    "We ask about the weather in Oslo, and offer the model this tool. What comes back?",
    [
        "The weather in Oslo, once the model has run `get_weather`",
        "A guess at the weather",
        "A request that we run `get_weather`",
    ],
    answer=2,
    explanation="A model can only write. It never sees the function's code, and cannot run it. "
    "It writes down what it wants run, and stops.",
)

# %%
recorded = connect("recorded")
question = {"role": "user", "content": "What is the weather in Oslo?"}

reply = recorded.send([question], tools=tools)
print("text:", repr(reply.text))  # repr puts quotes round it
print("tool_calls:", reply.tool_calls)

# %% [markdown]
# A reply has **two parts**. Here the text is empty, and all that the model said is in
# `reply.tool_calls`. That is a list of *tool calls*. This lesson and the next two say *call* for a
# tool call, and *send* for a call to the model.
#
# A call is a dict. It has an `id` that labels it, the `name` of a tool, and the `arguments` for
# it. For the calls in a reply, `call.name` is short for `call["name"]`, and so on.
#
# Running it is your job. `tools[call.name]` finds the function. Two stars spread a dict out into
# named arguments, so `tool(**{"city": "Oslo"})` means `tool(city="Oslo")`.

# %%
call = reply.tool_calls[0]
tool = tools[call.name]
weather = tool(**call.arguments)
print(weather)

# %% [markdown]
# ### Exercise: run one call
#
# What goes back to the model is a *result*: a dict with the id of the call, and the text that the
# tool returned.
#
# ```python
# {"id": "call_123", "content": "2 C and snowing"}
# ```
#
# Write `run_call`, which runs one call and returns its result. The check has tools of its own, so
# use the `tools` that your function is given. They all return text, and none of them fails.

# %%
# exercise: run_call

# %% [markdown]
# ## Send the result back
#
# The model has not seen the weather yet. As ever, the only way to tell it something is to put it
# in the list. Results go in a message with a new role, `"tool_results"`.
#
# So we store the reply as we did in lesson 03, add the result, and send. This goes wrong, so we
# *catch* the error. Python runs the lines under `try`. If one of them raises a `GoldfishError`, the
# kind that this course uses, it jumps to the lines under `except` and carries on from there.

# %%
result = {"id": call.id, "content": weather}

broken = [question]  # step 1
broken.append({"role": "assistant", "content": reply.text})  # step 2
broken.append({"role": "tool_results", "results": [result]})  # step 3
try:
    recorded.send(broken, tools=tools)  # step 4
except GoldfishError as error:
    print("Step 4 raised an error.")
    complaint = str(error)

# %%
predict(
    "Step 4 raised the error. Which step has the bug?",
    ["Step 1", "Step 2", "Step 3", "Step 4"],
    answer=1,
    explanation="`append` accepts anything, so a bad message lies in the list until something "
    "reads it. Trace it back below.",
)

# %% [markdown]
# When a send fails, look at the list before you look at the line that failed.

# %%
show(broken)

# %% [markdown]
# Read it from the bottom up. The messages are numbered from 0, like any list. Message 2 answers a
# call. That call should be just above it, but message 1 is empty. Step 2 kept the reply's text and
# threw its calls away.
#
# A list that keeps the rules is *valid*. `send` makes sure of that before anything goes out, and
# its error says the same:

# %%
print(complaint)

# %% [markdown]
# ## The bug can hide
#
# That test belongs to this course. `validate=False` turns it off, which shows what Ollama itself
# makes of the broken list.

# %%
print(recorded.send(broken, tools=tools, validate=False).text)

# %% [markdown]
# No error, and a right answer. Ollama does not check that a result has its call, and this model
# managed without. So the bug can go unnoticed on your own computer.
#
# Cloud providers are stricter. Three big ones, OpenAI, Anthropic and Google's Gemini, are all
# reported to reject a result whose call is missing, with an error and no reply. We have not tried
# that for this course.
#
# ### Exercise: store the whole reply
#
# An assistant message holds the reply's calls under the key `"tool_calls"`, beside its
# `"content"`. Fix `reply_message`, so that it works for a reply with text, calls, or both.
#
# Store the calls just as they came. Some providers put extra data in a call, such as the model's
# private reasoning, and need it back.

# %%
# exercise: reply_message

# %% [markdown]
# Here is the list with both parts stored. The picture now joins the result to its call.

# %%
whole = [
    question,
    {"role": "assistant", "content": reply.text, "tool_calls": reply.tool_calls},
    {"role": "tool_results", "results": [result]},
]
answer = recorded.send(whole, tools=tools)
whole.append({"role": "assistant", "content": answer.text, "tool_calls": answer.tool_calls})
show(whole)

# %% [markdown]
# ## The loop
#
# That one question took two sends and four messages. It could take more: a reply may hold several
# calls, and after reading their results a model may ask for another tool. So programs use a loop.
# Each *round* of it has four steps.
#
# 1. Send the list with `tools=tools`. The model does not remember the tools either.
# 2. Append the reply, with both its parts.
# 3. If the reply has no calls, it is the answer. Return its text.
# 4. If it has calls, run them all, and append **one** `tool_results` message with all the results.
#
# Nothing makes a model stop asking, and every round is paid for. So the loop needs a limit.
#
# ### Exercise: the tool loop
#
# Write `tool_loop`. `messages` already ends with the user's question, and you append to that very
# list. You may use your `run_call` and `reply_message`.
#
# Take at most `max_rounds` rounds. If the last one still has calls, finish its step 4, so that no
# call is left without a result. Then return exactly `"Out of rounds."`

# %%
# exercise: tool_loop

# %% [markdown]
# Try it on a question that needs the tool twice. This prints `None` until your loop is written.

# %%
two_cities = {"role": "user", "content": "What is the weather in Oslo and in Cairo?"}

messages = [two_cities]
print(tool_loop(recorded, messages, tools, 5))
show(messages)

# %% [markdown]
# Optional: run your loop with a live model. It may make other calls, or none. It may even ask for
# something that does not exist, which the next lesson deals with.

# %%
if llm.kind == "live":
    try:
        print(tool_loop(llm, [two_cities], tools, 3))
    except (KeyError, TypeError) as error:
        print("A call could not be run:", repr(error))

# %% [markdown]
# **Takeaway:** a reply is its text and its calls. Append both, and then append the results. When a
# send fails, the cause is often an earlier `append`.
