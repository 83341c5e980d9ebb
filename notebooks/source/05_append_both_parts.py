# %% [markdown]
# # 05 Append both parts
#
# A model cannot look out of the window. To tell you today's weather it needs a *tool*: a Python
# function that you offer it along with the list. In this lesson you give it one, meet a bug that
# shows up far from its cause, and write a loop that copes with any number of tools. Allow about 45
# minutes. Each new piece of Python has a short *Python step*, which you can skim if you know it.
#
# Models differ in when they use a tool. So that we all see the same thing, `llm` is the recorded
# model in this lesson, and an optional cell at the end tries your live one. Keep the questions and
# the tool as they are until then: other words go to the stand-in, which never uses a tool.

# %%
from checker import check
from checker.short_errors import stop_unless
from goldfish.views.conversation import show
from llm import GoldfishError, connect

llm = connect("recorded")
print(llm)

# %% [markdown]
# ## A tool is a function
#
# This one looks up some made-up weather. `WEATHER.get(city, "no report")` is like `WEATHER[city]`,
# but gives `"no report"` for a city that is not in the dict.
#
# A model is told the function's name, its *docstring* (the text in triple quotes), and its
# parameters. `city: str` is a *type hint*, which says that `city` should be a string.

# %%
WEATHER = {"Oslo": "2 C and snowing", "Cairo": "31 C and sunny"}


def get_weather(city: str):
    """Get the current weather in a city."""
    return WEATHER.get(city, "no report")


print(get_weather("Oslo"))

# %% [markdown]
# ### Python step: a function in a dict
#
# With brackets after its name, a function runs. Without them it is a value like any other, which
# you can store and run later. We keep our tools in a dict, each under its name.

# %%
tools = {"get_weather": get_weather}  # no brackets, so nothing runs yet

tool = tools["get_weather"]  # look the function up
print(tool("Cairo"))  # now run it

# %% [markdown]
# ## Offer it to the model
#
# `llm.send(messages, tools=tools)` sends a list and offers those tools with it.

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
question = {"role": "user", "content": "What is the weather in Oslo?"}

reply = llm.send([question], tools=tools)
stop_unless(reply.tool_calls, "No tool call came back. Undo your changes, and run from the top.")

print("text:", repr(reply.text))  # repr puts quotes round it
print("tool_calls:", reply.tool_calls)

# %% [markdown]
# A reply has **two parts**. The recorded model's text is empty, and all that it said is in
# `reply.tool_calls`. That is a list of *tool calls*. This lesson and the next two say *call* for a
# tool call, and *send* for a call to the model.
#
# A call is a dict. It has an `id` that labels it, the `name` of a tool, and the `arguments` for
# it. For the calls in a reply, `call.name` is short for `call["name"]`, and so on.

# %%
call = reply.tool_calls[0]
print("id:", call.id)
print("name:", call.name)
print("arguments:", call.arguments)

# %% [markdown]
# ### Python step: two stars
#
# Running the tool is your job. The arguments come as a dict, but the function wants a city. Two
# stars spread a dict out into named arguments, so these two lines do the same:

# %%
print(get_weather(city="Cairo"))
print(get_weather(**{"city": "Cairo"}))

# %% [markdown]
# With both steps, you can run whatever a call asks for, without knowing beforehand which tool it
# names or which arguments it has.

# %%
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
from checker.behaviour import Toolbox
from checker.judges.toolbox import TEXT_TOOLS, mixed_calls, odd_calls

run_call = Exercise(
    "run_call",
    hints=[
        "There are three steps: find the function, run it, and put its text in a dict.",
        "`tools[call.name]` is the function. Run it with `**call.arguments` in its brackets.",
        'With the text in a variable `text`, return `{"id": call.id, "content": text}`.',
    ],
    takeaway="The model only asks. Your code runs the tool, and labels the result with the id.",
    mistakes=[
        Mistake(
            "wrong-arguments",
            "**call.arguments",
            "*call.arguments.values()",
            "It passes the arguments by position, and a model may write them in any order.",
        ),
        Mistake(
            "wrong-tool",
            "[call.name]",
            '["get_weather"]',
            "It runs `get_weather`, whichever tool the call names.",
        ),
        Mistake(
            "result-mismatch",
            "call.id",
            "call.name",
            "It labels the result with the tool's name.",
            "The id is all that says which call a result answers.",
        ),
    ],
)


@run_call.starts_as
def starter(call, tools):
    """Run the tool that the call asks for, and return its result."""
    ...


@run_call.solved_by
def solution(call, tools):
    """Run the tool that the call asks for, and return its result."""
    tool = tools[call.name]
    text = tool(**call.arguments)
    return {"id": call.id, "content": text}


@run_call.tried_on
def cases(draw):
    for call in mixed_calls(draw) + odd_calls(draw, lines=300):
        yield Case("", call, Toolbox(TEXT_TOOLS))


# %% [markdown]
# ## Send the result back
#
# The model has not seen the weather yet. As ever, the only way to tell it something is to put it
# in the list. Results go in a message with a new role, `"tool_results"`.
#
# ### Python step: catching an error
#
# Our first try will fail, and we want the notebook to carry on. So we will *catch* the error.
# Python runs the lines under `try`. If one of them raises the kind of error that `except` names, it
# skips the rest and runs the lines under `except`. `as error` gives the error a name.
#
# Run this. Then change `"Atlantis"` to `"Oslo"`, and see which lines are printed now.

# %%
try:
    print(WEATHER["Atlantis"])
    print("That worked.")
except KeyError as error:
    print("No such key:", error)
print("On we go.")

# %% [markdown]
# Back to the weather. We store the reply as we did in lesson 03, add the result, and send.
# `GoldfishError` is the kind of error that this course raises.

# %%
result = {"id": call.id, "content": weather}

broken = [question]  # step 1
broken.append({"role": "assistant", "content": reply.text})  # step 2
broken.append({"role": "tool_results", "results": [result]})  # step 3
complaint = "No error."
try:
    llm.send(broken, tools=tools)  # step 4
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
print(llm.send(broken, tools=tools, validate=False).text)

# %% [markdown]
# No error. Ollama does not check that a result has its call, and the recorded model even gave the
# right weather. So the bug can go unnoticed on your own computer. Another model may do worse: going
# by a newer Ollama's source code, gemma4 is never shown a result whose call is missing.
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
from checker.expect import expect_list, user
from checker.judges.toolbox import calls_to, mixed_calls, weather_calls
from goldfish import Reply

reply_message = Exercise(
    "reply_message",
    starter_fails_with="tool-calls-dropped",
    hints=[
        "A reply has two parts. Which of them does the message hold so far?",
        'Add the key `"tool_calls"`, with `reply.tool_calls` as it is. An empty list is fine.',
    ],
    takeaway="Store the text and the calls, always, and store the calls as they came.",
    mistakes=[
        Mistake(
            "tool-calls-changed",
            "reply.tool_calls",
            "[dict(id=c.id, name=c.name, arguments=c.arguments) for c in reply.tool_calls]",
            "Of each call it keeps only the id, the name and the arguments.",
        ),
    ],
)


@reply_message.starts_as
def starter(reply):
    """Return the message that stores this reply in the list."""
    return {"role": "assistant", "content": reply.text}


@reply_message.solved_by
def solution(reply):
    """Return the message that stores this reply in the list."""
    return {"role": "assistant", "content": reply.text, "tool_calls": reply.tool_calls}


@reply_message.tried_on
def cases(draw):
    yield Case("a reply with one call and no text", Reply("", weather_calls(draw, 1)))
    yield Case("a reply with text and two calls", Reply("I will look.", weather_calls(draw, 2)))
    yield Case("a reply with text and no calls", Reply(draw.answer()))
    yield Case("a reply whose first call carries extra data", Reply("", mixed_calls(draw)))
    twice = calls_to(draw, ("get_time", {}), ("get_time", {}))
    yield Case("a reply that asks for one thing twice", Reply(draw.odd_text(), twice))
    yield Case("a reply with no text and no calls", Reply(""))


@reply_message.differs_by
def expect_a_whole_reply(got, want):
    if isinstance(got.value, dict):
        question = user("Look this up for me.")
        expect_list([question, got.value], [question, want.value], "With your message, the list", 1)


# %% [markdown]
# Here is the list with both parts stored. The picture now joins the result to its call.

# %%
whole = [
    question,
    {"role": "assistant", "content": reply.text, "tool_calls": reply.tool_calls},
    {"role": "tool_results", "results": [result]},
]
answer = llm.send(whole, tools=tools)
whole.append({"role": "assistant", "content": answer.text, "tool_calls": answer.tool_calls})
show(whole)

# %% [markdown]
# ## The loop
#
# That one question took two sends and four messages. It could take more: a reply may hold several
# calls, and after reading their results some models ask for another tool. So programs use a loop.
# You need two more pieces of Python for it.
#
# ### Python step: a loop in a loop
#
# The inner loop runs all the way through for each step of the outer one. How far a line is indented
# says which loop it belongs to, and so how often it runs.

# %%
for basket in [["apple", "pear"], ["plum"]]:
    labels = []  # once for each basket
    for fruit in basket:
        labels.append(fruit.upper())  # once for each fruit
    print(labels)  # once for each basket, when all its fruit is done

# %% [markdown]
# ### Python step: leaving a loop early
#
# `return` ends a function at once, even in the middle of a loop. So a line after the loop runs only
# if the loop got to its end. Also, `not` is true of an empty list: `if not basket` means "if the
# basket is empty".


# %%
def first_empty(baskets, limit):
    for number in range(limit):  # 0, 1, 2 and so on, `limit` times
        basket = baskets[number]
        if not basket:
            return f"Basket {number} is empty."
    return "Gave up."


print(first_empty([["apple"], ["plum"], []], 3))
print(first_empty([["apple"], ["plum"], []], 2))

# %% [markdown]
# ### Exercise: the tool loop
#
# Each *round* of a tool loop has four steps.
#
# 1. Send the list with `tools=tools`. The model does not remember the tools either.
# 2. Append the reply, with both its parts.
# 3. If the reply has no calls, it is the answer. Return its text.
# 4. If it has calls, run them all, and append **one** `tool_results` message with all the results.
#
# Nothing makes a model stop asking, and every round is paid for. So the loop needs a limit.
#
# Write `tool_loop`. Send with the `llm` that it is given. `messages` already ends with the user's
# question, and you append to that very list. You may use your `run_call` and `reply_message`.
#
# Take at most `max_rounds` rounds. If the last one still has calls, finish its step 4, so that no
# call is left without a result. Then return exactly `"Out of rounds."`

# %%
from checker.behaviour import Script, Toolbox
from checker.expect import user
from checker.judges.long_lists import tool_turn
from checker.judges.toolbox import TEXT_TOOLS, calls_to, mixed_calls, odd_calls, weather_calls
from goldfish import Reply
from goldfish.support.text import plural

APPEND_RESULTS = 'messages.append({"role": "tool_results", "results": results})'

tool_loop = Exercise(
    "tool_loop",
    hints=[
        "`for i in range(max_rounds):` gives you the rounds. The four steps go inside it, and "
        '`return "Out of rounds."` goes after it.',
        "Append the reply straight after `llm.send(messages, tools=tools)`, before you look at it. "
        "Then `if not reply.tool_calls: return reply.text`.",
        "Start each round's results with `results = []`. Add `run_call(call, tools)` for every "
        'call. After that inner loop, append `{"role": "tool_results", "results": results}`.',
    ],
    takeaway="Each round appends the reply and then its results, so the list is always whole.",
    mistakes=[
        Mistake(
            "stopped-early",
            "if not reply.tool_calls",
            "if reply.text",
            "It takes any reply with text for the answer, even one that has calls too.",
        ),
        Mistake(
            "results-carried-over",
            "results = []",
            "results = results if _ else []",
            "The results of all the rounds pile up in one list, which each round's message holds.",
        ),
        Mistake(
            "results-split",
            APPEND_RESULTS,
            'messages += [{"role": "tool_results", "results": [r]} for r in results]',
            "The list gains a message for each result, and not one for the round.",
        ),
        Mistake(
            "reply-not-appended",
            "return reply.text",
            'return messages.pop()["content"]',
            "The last reply, the one with no calls, does not end up in the list.",
        ),
        Mistake(
            "calls-pending",
            APPEND_RESULTS,
            "pass",
            "It runs the tools, but their results do not reach the list.",
        ),
    ],
)


@tool_loop.starts_as
def starter(llm, messages, tools, max_rounds):
    """Send the list and run the tools, until the model answers or the rounds run out."""
    ...


@tool_loop.solved_by
def solution(llm, messages, tools, max_rounds):
    """Send the list and run the tools, until the model answers or the rounds run out."""
    for _ in range(max_rounds):
        reply = llm.send(messages, tools=tools)
        message = {"role": "assistant", "content": reply.text, "tool_calls": reply.tool_calls}
        messages.append(message)
        if not reply.tool_calls:
            return reply.text
        results = []
        for call in reply.tool_calls:
            text = tools[call.name](**call.arguments)
            results.append({"id": call.id, "content": text})
        messages.append({"role": "tool_results", "results": results})
    return "Out of rounds."


@tool_loop.tried_on
def cases(draw):
    def asks(calls):
        return Reply("", weather_calls(draw, calls))

    twice = calls_to(draw, ("get_time", {}), ("get_time", {}))
    again = [Reply("", calls_to(draw, ("get_time", {}))) for _ in range(6)]
    chatty = Reply("I will look those up.", mixed_calls(draw))
    scripts = {
        "makes one call and then answers": (5, [asks(1)]),
        "answers with no call": (1, []),
        "makes several calls a round, some with text": (3, [asks(2), chatty]),
        "makes the same call twice, so that the tool must run twice": (
            2,
            [Reply("", twice), Reply("")],
        ),
        "still makes calls in the last round": (2, [asks(1), asks(2), asks(1)]),
        "makes a call, with text, in the only round": (1, [Reply("Wait.", weather_calls(draw, 1))]),
        "calls a tool that returns no text": (3, [Reply("", odd_calls(draw)[:1])]),
        "makes the same call in each of six rounds, and then answers": (7, again),
    }
    for does, (max_rounds, replies) in scripts.items():
        past = draw.conversation(2, system=True) if replies else []
        past += tool_turn(draw) if len(replies) > 1 else []
        messages = [*past, user(draw.question())]
        about = f"`max_rounds={max_rounds}` and a model that {does}"
        yield Case(
            about, Script([*replies, draw.answer()]), messages, Toolbox(TEXT_TOOLS), max_rounds
        )


@tool_loop.leaves_free
def space_round_the_answer(did):
    did.value = did.value.strip()


@tool_loop.differs_by
def expect_the_right_rounds(got, want):
    made, due = len(got.sent), len(want.sent)
    did, needed = f"Your function sent the list {plural(made, 'time')}.", plural(due, "send")
    if 0 < made < due:
        raise Wrong("stopped-early", did, f"{needed}, for this model.")
    if made > due and want.value == "Out of rounds.":
        why = "A model may keep calling tools for ever, and you pay for each round."
        raise Wrong("limit-passed", did, f"At most {needed}.", why)


# %% [markdown]
# Try it on a question that needs the tool twice.

# %%
two_cities = {"role": "user", "content": "What is the weather in Oslo and in Cairo?"}

messages = [two_cities]
outcome = tool_loop(llm, messages, tools, 5)
if outcome is None:
    print("tool_loop returned nothing. Finish it above, then run this cell again.")
else:
    print(outcome)
show(messages)

# %% [markdown]
# Optional: run your loop with a live model, on this question or one of your own. It may make other
# calls, or none. It may even ask for something that does not exist, which the next lesson deals
# with. Models have their habits, too:
#
# - llama3.2's prompt reportedly urges it to call a tool whenever one is offered with a question, so
#   it may do so even for "Hello".
# - The recorded model is not shown the tools again after a result, and reportedly nor is llama3.2.
#   Do not expect a second round of calls from them.

# %%
live = connect()
live_talk = [{"role": "user", "content": "What is the weather in Oslo and in Cairo?"}]

if live.kind != "live":
    print("This cell needs a live model.")
else:
    try:
        if tool_loop(live, live_talk, tools, 3) is None:
            print("tool_loop returned nothing. Finish it above, then run this cell again.")
    except Exception as error:  # any ordinary kind of error
        print("The loop ended with", repr(error))
show(live_talk)

# %% [markdown]
# **Takeaway:** a reply is its text and its calls. Append both, and then append the results. When a
# send fails, the cause is often an earlier `append`.
