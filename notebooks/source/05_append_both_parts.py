# %% [markdown]
# # 05 Append both parts
#
# A model cannot look out of the window. To tell you today's weather it needs a *tool*: a Python
# function that you offer to the model along with the list. In this lesson you give the model a
# tool, and meet a bug that shows up far from its cause. Then you write a loop that works with any
# number of tools. Allow about 45 minutes.
#
# Models differ in when they use a tool. So that we all see the same thing, `llm` is the recorded
# model in this lesson. An optional cell at the end tries your live model. Until then, keep the
# questions and the tool as they are. If you change their words, the stand-in answers, and the
# stand-in never uses a tool.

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
# Our tool, `get_weather`, looks up some made-up weather. The model will be told three things about
# it: its name, its parameters, and its *docstring* (the description in triple quotes).
#
# <details><summary>New Python: <code>.get</code> and type hints</summary>
#
# `WEATHER.get(city, "no report")` is like `WEATHER[city]`, but gives `"no report"` for a city that
# is not in the dict.
#
# `city: str` is a *type hint*. It says that `city` should be a string.
#
# </details>

# %%
WEATHER = {"Oslo": "2 C and snowing", "Cairo": "31 C and sunny"}


def get_weather(city: str):
    """Get the current weather in a city."""
    return WEATHER.get(city, "no report")


print(get_weather("Oslo"))

# %% [markdown]
# We keep our tools in a dict, so that we can look each one up by its name.
#
# <details><summary>New Python: a function in a dict</summary>
#
# With brackets after its name, a function runs: `get_weather("Oslo")`. Without brackets,
# `get_weather` is a value like any other. You can store it in a dict or a variable, and run it
# later.
#
# </details>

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
    "It writes a request for us to run the function, and stops.",
)

# %%
question = {"role": "user", "content": "What is the weather in Oslo?"}

reply = llm.send([question], tools=tools)
stop_unless(reply.tool_calls, "No tool call came back. Undo your changes, and run from the top.")

print("text:", repr(reply.text))  # repr adds quotes, so that empty text shows
print("tool_calls:", reply.tool_calls)

# %% [markdown]
# A reply has **two parts**: `reply.text` and `reply.tool_calls`. Here the text is empty. All that
# the recorded model said is in the second part, which is a list of tool calls.
#
# A *tool call* is the model's request that your program run a tool. Some providers use the name
# *function calling* for the same idea. Do not confuse a tool call with a call to the model, which
# is one use of `llm.send`. Where the two could be mixed up, we say "model call" for the second.
#
# A tool call is a dict. It has an `id` that labels it, the `name` of a tool, and the `arguments` to
# give that tool. When a tool call comes from a reply, you can write `call.name` as a short form of
# `call["name"]`. The same goes for `call.id` and `call.arguments`.

# %%
call = reply.tool_calls[0]
print("id:", call.id)
print("name:", call.name)
print("arguments:", call.arguments)

# %% [markdown]
# Running the tool is your job. The next cell looks the function up by its name, and gives it the
# arguments that the model chose. These lines work for any tool call, whichever tool it names and
# whichever arguments it has.
#
# <details><summary>New Python: two stars before a dict</summary>
#
# The arguments come as a dict, but the function wants a city. Two stars turn each key and value of
# a dict into a named argument. So these two lines do the same thing:
#
# ```python
# get_weather(city="Cairo")
# get_weather(**{"city": "Cairo"})
# ```
#
# </details>

# %%
tool = tools[call.name]
weather = tool(**call.arguments)
print(weather)

# %% [markdown]
# ### Exercise: run one tool call
#
# What goes back to the model is a *result*. It is a dict that holds the id of the tool call, and
# the text that the tool returned.
#
# ```python
# {"id": "call_123", "content": "2 C and snowing"}
# ```
#
# Write `run_call`, which runs one tool call and returns its result. The check has tools of its own,
# so use the `tools` dict that your function is given. All of those tools return text, and none of
# them fails.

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
            "It runs `get_weather`, whichever tool the model asked for.",
        ),
        Mistake(
            "result-mismatch",
            "call.id",
            "call.name",
            "It labels the result with the tool's name.",
            "The id is all that says which tool call a result answers.",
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
# The model has not seen the weather yet. As always, the only way to tell the model something is to
# put it in the list. Results go in a message with a new role, `"tool_results"`.
#
# So we store the reply as we did in lesson 03, add the result, and send the list. This first try
# will fail. The cell catches the error, so that the notebook can carry on. `GoldfishError` is the
# kind of error that this course raises.
#
# <details><summary>New Python: catching an error</summary>
#
# To *catch* an error is to deal with it yourself, so that it does not stop the program. Python runs
# the lines under `try`. If one of them raises the kind of error that `except` names, Python skips
# the rest of those lines and runs the lines under `except`. `as error` puts the error in a
# variable.
#
# ```python
# try:
#     print(WEATHER["Atlantis"])
#     print("That worked.")
# except KeyError as error:
#     print("No such key:", error)
# print("On we go.")
# ```
#
# This prints `No such key: 'Atlantis'` and then `On we go.` To try it, copy it into a new cell.
# Then change `"Atlantis"` to `"Oslo"`, and see which lines are printed.
#
# </details>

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
    explanation="`append` accepts anything, so a bad message stays in the list unnoticed "
    "until something reads it. We follow the error back to its cause below.",
)

# %% [markdown]
# When `llm.send` fails, look at the list before you look at the line that failed.

# %%
show(broken)

# %% [markdown]
# Read the picture from the bottom up. The messages are numbered from 0, as in any list. Message 2
# holds the result of a tool call. That tool call should be in the message just above, but message 1
# is empty. Step 2 kept the reply's text and threw away its tool calls.
#
# A list has to follow some rules, and one of them is that every result comes after its tool call. A
# list that follows the rules is *valid*. `llm.send` checks that the list is valid before it sends
# anything. Its error names the same cause that we found:

# %%
print(complaint)

# %% [markdown]
# ## The bug can hide
#
# That check is part of this course's `llm.send`, and not part of Ollama. `validate=False` turns the
# check off, so we can see what Ollama itself does with the broken list.

# %%
print(llm.send(broken, tools=tools, validate=False).text)

# %% [markdown]
# No error. Ollama does not check that a result has its tool call, and the recorded model even gave
# the right weather. So the bug can go unnoticed on your own computer. Another model may do worse: a
# result that has no tool call may be left out of its prompt, so that it never sees the weather.
#
# Cloud providers are stricter. Three big ones are OpenAI, Anthropic and Google's Gemini. All three
# are reported to reject such a list, with an error and no reply. We have not tried that for this
# course.
#
# ### Exercise: store the whole reply
#
# An assistant message holds the reply's text under the key `"content"`, and the reply's tool calls
# under the key `"tool_calls"`. Fix `reply_message`, so that it works for a reply with text, tool
# calls, or both.
#
# Store the tool calls exactly as they came. Some providers put extra data in a tool call, such as a
# record of the model's thinking, and they need that data back in the next model call.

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
    takeaway="Always store both the text and the tool calls, exactly as they came.",
    mistakes=[
        Mistake(
            "tool-calls-changed",
            "reply.tool_calls",
            "[dict(id=c.id, name=c.name, arguments=c.arguments) for c in reply.tool_calls]",
            "It keeps only the id, the name and the arguments of each tool call.",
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
    yield Case("a reply with one tool call and no text", Reply("", weather_calls(draw, 1)))
    yield Case(
        "a reply with text and two tool calls", Reply("I will look.", weather_calls(draw, 2))
    )
    yield Case("a reply with text and no tool calls", Reply(draw.answer()))
    yield Case("a reply whose first tool call carries extra data", Reply("", mixed_calls(draw)))
    twice = calls_to(draw, ("get_time", {}), ("get_time", {}))
    yield Case("a reply that asks for one thing twice", Reply(draw.odd_text(), twice))
    yield Case("a reply with no text and no tool calls", Reply(""))


@reply_message.differs_by
def expect_a_whole_reply(got, want):
    if isinstance(got.value, dict):
        question = user("Look this up for me.")
        expect_list([question, got.value], [question, want.value], "With your message, the list", 1)


# %% [markdown]
# Here is the list with both parts stored. The picture now joins the result to its tool call.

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
# That one question took two model calls and four messages. It could take more. A reply may hold
# several tool calls, and after reading the results, a model may ask for another tool. So programs
# use a loop, which goes on until the model answers without asking for a tool.
#
# A program that runs a model and its tools in such a loop is called an *agent*. The model chooses
# each next step, and the program carries it out. An agent that searches the web or edits code has
# different tools, but the same kind of loop.
#
# ### Exercise: the tool loop
#
# Each *round* of a tool loop has four steps.
#
# 1. Send the list with `tools=tools`. The model does not remember the tools, so offer them each
#    time.
# 2. Append the reply, with both its parts.
# 3. If the reply has no tool calls, it is the answer. Return its text.
# 4. If it has tool calls, run them all. Append **one** `tool_results` message with all the results.
#
# A model may keep asking for tools for ever, and you pay for every round. So the loop needs a
# limit.
#
# Write `tool_loop`. Send with the `llm` that your function is given. `messages` already ends with
# the user's question. Append to that same list, and not to a copy. You may use your `run_call` and
# `reply_message`.
#
# Take at most `max_rounds` rounds. If the reply in the last round still has tool calls, do step 4
# as usual, so that every tool call has a result. Then return exactly `"Out of rounds."`
#
# <details><summary>New Python: a loop in a loop</summary>
#
# The inner loop runs all the way through for each step of the outer loop. How far a line is
# indented says which loop it belongs to, and so how often it runs.
#
# ```python
# for basket in [["apple", "pear"], ["plum"]]:
#     labels = []  # once for each basket
#     for fruit in basket:
#         labels.append(fruit.upper())  # once for each fruit
#     print(labels)  # once for each basket, when all its fruit is done
# ```
#
# This prints `['APPLE', 'PEAR']` and then `['PLUM']`.
#
# </details>
#
# <details><summary>New Python: leaving a loop early</summary>
#
# `return` ends a function at once, even in the middle of a loop. So a line after the loop runs only
# if the loop got to its end.
#
# An empty list counts as false, so `if not basket` means "if the basket is empty".
#
# ```python
# def first_empty(baskets, limit):
#     for number in range(limit):  # 0, 1, 2 and so on, `limit` times
#         basket = baskets[number]
#         if not basket:
#             return f"Basket {number} is empty."
#     return "Gave up."
#
#
# print(first_empty([["apple"], ["plum"], []], 3))  # Basket 2 is empty.
# print(first_empty([["apple"], ["plum"], []], 2))  # Gave up.
# ```
#
# </details>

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
        'tool call. After that inner loop, append `{"role": "tool_results", "results": results}`.',
    ],
    takeaway="Each round appends the reply and then its results, so the list stays valid.",
    mistakes=[
        Mistake(
            "stopped-early",
            "if not reply.tool_calls",
            "if reply.text",
            "It treats any reply with text as the answer, even one that has tool calls too.",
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
            "The last reply, the one with no tool calls, does not end up in the list.",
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
        "makes one tool call and then answers": (5, [asks(1)]),
        "answers with no tool call": (1, []),
        "makes several tool calls a round, some with text": (3, [asks(2), chatty]),
        "makes the same tool call twice, so that the tool must run twice": (
            2,
            [Reply("", twice), Reply("")],
        ),
        "still makes tool calls in the last round": (2, [asks(1), asks(2), asks(1)]),
        "makes a tool call, with text, in the only round": (
            1,
            [Reply("Wait.", weather_calls(draw, 1))],
        ),
        "calls a tool that returns no text": (3, [Reply("", odd_calls(draw)[:1])]),
        "makes the same tool call in each of six rounds, and then answers": (7, again),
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
    did = f"Your function sent the list {plural(made, 'time')}."
    needed = plural(due, "model call")
    if 0 < made < due:
        raise Wrong("stopped-early", did, f"{needed}, for this model.")
    if made > due and want.value == "Out of rounds.":
        why = "A model may keep calling tools for ever, and you pay for each round."
        raise Wrong("limit-passed", did, f"At most {needed}.", why)


# %% [markdown]
# Try your loop on a question that needs the tool twice.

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
# Optional: run your loop with a live model, on this question or one of your own. The model may make
# other tool calls, or none. It may even ask for a tool that does not exist, which the next lesson
# deals with. Two other things may surprise you:
#
# - Some models are reported to make a tool call whenever a tool is offered, even if you only say
#   "Hello".
# - Some chat templates leave the tools out of the prompt when the list ends with a result. The
#   recorded model's template does this. Do not expect a second round of tool calls from such a
#   model.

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
# **Takeaway:** a reply is its text and its tool calls. Append both, and then append the results.
# When `llm.send` fails, the cause is often an earlier `append`.
