# %% [markdown]
# # 17 A program of your own
#
# So far you have written single functions. In this lesson you write a whole chat program, using the
# `openai` package, in four steps. The program will remember the conversation, stream its replies,
# survive a failed call and keep to a budget. You need no account and no key. Allow about 75
# minutes. The end of any step is a good place for a break.

# %%
import subprocess
import sys
from pathlib import Path

from checker import check
from checker.judges.program_text import blank_functions, with_functions
from llm import connect, ollama_settings

llm = connect()
print(llm)

# %% [markdown]
# ## The part that is written for you
#
# A program is a text file. The string `START` below holds the beginning of yours. It imports
# nothing from this course. Read it, because your functions will use the names that it defines, such
# as `client`, `SYSTEM` and `run_tool`.
#
# When you start the program, you can type two things after its file name: the name of a model, and
# the address of that model's server. If you type no address, the program uses the environment
# variable `OPENAI_BASE_URL`. If that is not set either, it looks for Ollama on this computer.
#
# <details><summary>New Python: environment variables and arguments</summary>
#
# *Environment variables* are named settings that a program is given when it starts. `os.environ`
# holds them, and works like a dict.
#
# `sys.argv` is the list of the words that were typed after `python`. For `python my_chat.py abc`,
# it is `["my_chat.py", "abc"]`.
#
# </details>

# %%
START = '''"""A chat program. To use it: python my_chat.py MODEL URL. Ctrl+C ends it."""
import json
import os
import sys

import openai

MODEL = "llama3.2"
URL = os.environ.get("OPENAI_BASE_URL", "http://localhost:11434/v1")
if len(sys.argv) > 1:  # sys.argv lists the words that were typed after `python`
    MODEL = sys.argv[1]
if len(sys.argv) > 2:
    URL = sys.argv[2]
client = openai.OpenAI(base_url=URL, api_key="ollama")  # Ollama takes any key

SYSTEM = {"role": "system", "content": "You are a friendly assistant. Keep your answers short."}
BUDGET = 1000  # tokens

WEATHER = {"Oslo": "2 C and snowing", "Cairo": "31 C and sunny"}
PARAMETERS = {"type": "object", "properties": {"city": {"type": "string"}}, "required": ["city"]}
ABOUT = "Get the current weather in a city."
FUNCTION = {"name": "get_weather", "description": ABOUT, "parameters": PARAMETERS}
TOOLS = [{"type": "function", "function": FUNCTION}]

def get_weather(city):
    return city + ": " + WEATHER.get(city, "no report")

def run_tool(call):
    """Run one tool call, which is a dict, and return the message that holds its result."""
    try:
        result = get_weather(**json.loads(call["function"]["arguments"]))
    except Exception as error:
        result = repr(error)
    return {"role": "tool", "tool_call_id": call["id"], "content": result}

def size(messages):
    """Estimate the tokens of a list, at four characters to a token."""
    return len(json.dumps(messages)) // 4

main()
'''

# %% [markdown]
# The last line calls `main`, which does not exist yet. You will write `main` and your other
# functions in cells, as usual.
#
# `with_functions` takes the text of a program and some functions. It returns the program's text
# with the code of those functions copied in. If the program already has a function of the same
# name, the new function replaces it. Here is an example, on a program whose only line is `greet()`:


# %%
def greet():
    print("Hello!")


print(with_functions("greet()", greet))

# %% [markdown]
# Your functions will run in the program, and not in this notebook. So they can use the names in
# `START`, such as `client`, but nothing from your other cells. If you write a helper function, pass
# it to `with_functions` too.
#
# ## Step 1: it remembers
#
# A chat program reads one line after another, until the person ends it.
#
# <details><summary>New Python: reading typed lines</summary>
#
# `input("You: ")` prints `You: `, waits for the person to type a line, and returns that line. When
# no more lines can come, it raises `EOFError`, which stands for *end of file*. Pressing Ctrl+C
# raises `KeyboardInterrupt`.
#
# `while True:` repeats its block until a `break` ends the loop. An `except` with two errors in
# brackets catches either of them.
#
# </details>
#
# Here is the loop that your program needs:
#
# ```python
# while True:
#     try:
#         text = input("You: ")
#     except (EOFError, KeyboardInterrupt):
#         break
#     ...  # do something with text
# ```
#
# And here is one call to the model with the `openai` package, as in lesson 12. We ask for
# temperature 0, as in lesson 03, so that the model always takes the likeliest token. Without that,
# Ollama leaves more to chance, and a small model's replies tend to wander.
#
# ```python
# response = client.chat.completions.create(model=MODEL, messages=messages, temperature=0)
# reply = response.choices[0].message.content
# ```
#
# ### Exercise: a chat that remembers
#
# Write two functions.
#
# - `take_turn(messages, text)` appends `text` to `messages` as a user message, and sends the list.
#   Then it prints the reply, and appends the reply to the list.
# - `main()` makes a list that starts with `SYSTEM`. Then it calls `take_turn` for each line that is
#   typed.
#
# The check is a *rehearsal*. It starts your real program and types lines into it, as a user would.
# It also takes the place of the model, and answers each *request* that your program sends. Because
# the check wrote both sides of the conversation, it knows every word that should be in the next
# request. A rehearsal takes a few seconds.

# %%
from checker.judges import own_program
from checker.judges.program_text import with_functions

# The notebook has the real ones. These are enough for the build to try each starter.
START = chat_remembers = chat_streams = chat_recovers = "main()"

step_1 = Exercise(
    "chat_remembers",
    variable="chat_remembers",
    hints=[
        "`take_turn` is like your `turn` of lesson 03. In place of `llm.send`, use the two lines "
        "above that set `response` and `reply`.",
        "In `main`, make `messages = [SYSTEM]` once, above the loop. Then copy the loop above, and "
        "put `take_turn(messages, text)` in place of its last line.",
    ],
    takeaway="A chat program is one list, made once, and a loop that adds a turn to it.",
)
step_1.judged_by(own_program.expect_memory)


@step_1.starts_as
def starter():
    def take_turn(messages, text):
        """Append the question, send the list, and print and append the reply."""
        ...

    def main():
        """Make the list, and take a turn for each line that is typed."""
        ...

    chat_remembers = with_functions(START, take_turn, main)
    return chat_remembers


@step_1.solved_by
def solution():
    def take_turn(messages, text):
        """Append the question, send the list, and print and append the reply."""
        messages.append({"role": "user", "content": text})
        response = client.chat.completions.create(model=MODEL, messages=messages, temperature=0)
        reply = response.choices[0].message.content
        print(reply)
        messages.append({"role": "assistant", "content": reply})

    def main():
        """Make the list, and take a turn for each line that is typed."""
        messages = [SYSTEM]
        while True:
            try:
                text = input("You: ")
            except (EOFError, KeyboardInterrupt):
                break
            take_turn(messages, text)

    chat_remembers = with_functions(START, take_turn, main)
    return chat_remembers


# %% [markdown]
# To read the whole program, run `print(chat_remembers)` in a new cell. Each step builds on the one
# before. If you go back and change a step, run the cells of the later steps again.
#
# ## Step 2: it streams
#
# With `stream=True`, `client.chat.completions.create` returns a *stream*. You loop over the stream,
# and get the reply in *chunks* while the model is still writing it. Each chunk has a *delta*: the
# part of the reply that is new since the previous chunk.
#
# ```python
# for chunk in stream:
#     delta = chunk.choices[0].delta
#     if delta.content:  # a piece of text. It is None or "" in a chunk that has none
#         print(delta.content, end="", flush=True)  # no new line, and show it now
# ```
#
# Tool calls are streamed too, in pieces that we call *fragments*. `delta.tool_calls` is the list of
# the fragments in a chunk, or `None` if the chunk has none. For example, two tool calls may arrive
# as these five fragments:
#
# | `fragment.index` | `fragment.id` | `fragment.function.name` | `fragment.function.arguments` |
# |-|-|-|-|
# | `0` | `'call_a'` | `'get_weather'` | `''` |
# | `0` | `None` | `None` | `'{"city": "Os'` |
# | `0` | `None` | `None` | `'lo"}'` |
# | `1` | `'call_b'` | `'get_weather'` | `''` |
# | `1` | `None` | `None` | `'{"city": "Cairo"}'` |

# %%
predict(
    "A fragment has a piece of the arguments. What tells you which tool call it is part of?",
    ["Its id", "Its name", "Its index"],
    answer=2,
    explanation="Only the first fragment of a tool call has the id and the name. Every fragment "
    "has the index.",
)

# %% [markdown]
# So collect the tool calls in a dict, with the index as the key. When a fragment has an index that
# you have not seen, start a new entry. Then add the fragment's piece of the arguments to the entry
# for its index. Here is the idea, with only the indexes and the arguments from the table:

# %%
pieces = [(0, ""), (0, '{"city": "Os'), (0, 'lo"}'), (1, ""), (1, '{"city": "Cairo"}')]

joined = {}
for index, piece in pieces:
    if index not in joined:
        joined[index] = ""
    joined[index] += piece
list(joined.values())

# %% [markdown]
# ### Exercise: a chat that streams
#
# Write `read_stream(stream)`. It prints each piece of text as it arrives. At the end it returns the
# whole assistant message: a dict with a `"role"`, and all the text as its `"content"`.
#
# If the reply has tool calls, the message also has the key `"tool_calls"`, with a list of them. If
# there are none, leave that key out. Join the fragments of each tool call into a dict of this
# shape:
#
# ```python
# {
#     "id": "call_a",
#     "type": "function",
#     "function": {"name": "get_weather", "arguments": '{"city": "Oslo"}'},
# }
# ```
#
# Then write `take_turn` again, as a tool loop like the one in lesson 05. It appends the question
# once, and then takes at most five rounds. Each round has four steps.
#
# 1. Call the model as before, but add `stream=True` and `tools=TOOLS`.
# 2. Pass the stream to `read_stream`, and append the message that it returns.
# 3. If that message has no tool calls, the turn is over, so return.
# 4. Otherwise, for each tool call in the message, append `run_tool(call)`. That function is in
#    `START`. It runs the tool, and returns the message that holds the result.

# %%
step_2 = Exercise(
    "chat_streams",
    variable="chat_streams",
    hints=[
        'In `read_stream`, start with `text = ""` and `calls = {}`, and add to both as the chunks '
        "come. Loop with `for fragment in delta.tool_calls or []:`, which does nothing when "
        "`delta.tool_calls` is `None`.",
        "When `fragment.index` is not in `calls`, put a new dict there, with the fragment's id and "
        'name, and `""` as its arguments. Then, for every fragment, add its piece of the arguments '
        "to that dict's arguments, with `+=`.",
        'After the loop, make `{"role": "assistant", "content": text}`. If `calls` is not empty, '
        'set the key `"tool_calls"` to `list(calls.values())`.',
        'In `take_turn`, append the question once, above the loop. Return when `"tool_calls" not '
        "in message`.",
    ],
    takeaway="A stream is only how the reply travels. What you store is one whole message.",
)
step_2.judged_by(own_program.expect_streaming)


@step_2.starts_as
def starter():
    def read_stream(stream):
        """Print the text as it comes, and return the whole assistant message."""
        ...

    def take_turn(messages, text):
        """Append the question, and then each reply and result, until the model has answered."""
        ...

    chat_streams = with_functions(chat_remembers, read_stream, take_turn)
    return chat_streams


@step_2.solved_by
def solution():
    def read_stream(stream):
        """Print the text as it comes, and return the whole assistant message."""
        text = ""
        calls = {}
        for chunk in stream:
            delta = chunk.choices[0].delta
            if delta.content:
                print(delta.content, end="", flush=True)
                text += delta.content
            for fragment in delta.tool_calls or []:
                if fragment.index not in calls:
                    function = {"name": fragment.function.name, "arguments": ""}
                    call = {"id": fragment.id, "type": "function", "function": function}
                    calls[fragment.index] = call
                calls[fragment.index]["function"]["arguments"] += fragment.function.arguments or ""
        print()
        message = {"role": "assistant", "content": text}
        if calls:
            message["tool_calls"] = list(calls.values())
        return message

    def take_turn(messages, text):
        """Append the question, and then each reply and result, until the model has answered."""
        messages.append({"role": "user", "content": text})
        for _ in range(5):
            stream = client.chat.completions.create(
                model=MODEL, messages=messages, temperature=0, tools=TOOLS, stream=True
            )
            message = read_stream(stream)
            messages.append(message)
            if "tool_calls" not in message:
                return
            for call in message["tool_calls"]:
                messages.append(run_tool(call))

    chat_streams = with_functions(chat_remembers, read_stream, take_turn)
    return chat_streams


# %% [markdown]
# ## Step 3: a failed turn leaves no trace
#
# Servers sometimes fail. The `openai` package then tries the call twice more by itself. If those
# tries fail too, it raises `openai.APIError`, which ends your program and loses the conversation.
# So your program must catch the error. But that is only half of the fix.

# %%
predict(
    "A call to the model fails. `main` catches the error, prints it, and asks for the next line. "
    "What does the list in the next request end with?",
    ["The new question alone", "The failed question, and then the new one", "The error"],
    answer=1,
    explanation="`take_turn` appended the question before the call failed. That question is still "
    "in the list, with no reply.",
)

# %% [markdown]
# Removing the last message with `pop()` is not always enough. A turn can fail in its second round,
# and by then it has added the question, a reply with tool calls, and their results. So note the
# length of the list before the turn. If the turn fails, cut the list back to that length, as this
# example does.
#
# <details><summary>New Python: deleting from a list</summary>
#
# `del letters[2]` removes the item at index 2. `del letters[2:]` removes every item from index 2 to
# the end. `del` changes the list itself, and does not make a new list.
#
# </details>

# %%
letters = ["a", "b"]
before = len(letters)
letters.extend(["c", "d", "e"])
del letters[before:]
letters

# %% [markdown]
# ### Exercise: a chat that recovers
#
# Copy your `main` from step 1, and change it. If `take_turn` raises `openai.APIError`, put the list
# back as it was before that turn, print the error, and go on to the next line.

# %%
step_3 = Exercise(
    "chat_recovers",
    variable="chat_recovers",
    hints=[
        "Put a second `try` around `take_turn(...)`, with `except openai.APIError as error:`.",
        "Set `before = len(messages)` just above that `try`. In the `except`, write "
        "`del messages[before:]`.",
    ],
    takeaway="Store a whole turn or none of it. Show errors to the person, and never store them.",
)
step_3.judged_by(own_program.expect_recovery)


@step_3.starts_as
def starter():
    def main():
        """As before, but a turn that fails leaves the list as it was."""
        ...

    chat_recovers = with_functions(chat_streams, main)
    return chat_recovers


@step_3.solved_by
def solution():
    def main():
        """As before, but a turn that fails leaves the list as it was."""
        messages = [SYSTEM]
        while True:
            try:
                text = input("You: ")
            except (EOFError, KeyboardInterrupt):
                break
            before = len(messages)
            try:
                take_turn(messages, text)
            except openai.APIError as error:
                del messages[before:]
                print("That turn failed, and was not kept:", error)

    chat_recovers = with_functions(chat_streams, main)
    return chat_recovers


# %% [markdown]
# ## Step 4: it keeps to a budget
#
# Your list still grows without a limit. Trim it as in lesson 09: keep the system prompt, and drop
# the oldest turns. A turn runs from one user message up to the next user message. So a turn with
# tool calls has more than two messages.
#
# ### Exercise: a chat that fits
#
# Write `trim(messages)`. As long as `size(messages)` is over `BUDGET`, it deletes the oldest whole
# turn. It stops as soon as the list fits, or when only the system prompt is left. Unlike your
# `trim` in lesson 09, it changes the list that it is given, and returns nothing. `size` and
# `BUDGET` are both in `START`.
#
# Then copy your `main` from step 3, and have it call `trim` after each turn. By then the question
# has been answered, so even the newest turn may be deleted.

# %%
step_4 = Exercise(
    "chat_fits",
    variable="chat_fits",
    hints=[
        "`messages[0]` is the system prompt, so the oldest turn starts at `messages[1]`.",
        "Inside `while size(messages) > BUDGET and len(messages) > 1:`, first `del messages[1]`, "
        "which is the question.",
        "Then delete the rest of that turn: keep deleting `messages[1]` as long as it exists and "
        'its role is not `"user"`.',
    ],
    takeaway="That is a whole chat program: it remembers, streams, recovers and keeps to a budget.",
)
step_4.judged_by(own_program.expect_budget)


@step_4.starts_as
def starter():
    def trim(messages):
        """Delete the oldest whole turns, until the list fits BUDGET."""
        ...

    def main():
        """As before, but the list is trimmed after each turn."""
        ...

    chat_fits = with_functions(chat_recovers, trim, main)
    return chat_fits


@step_4.solved_by
def solution():
    def trim(messages):
        """Delete the oldest whole turns, until the list fits BUDGET."""
        while size(messages) > BUDGET and len(messages) > 1:
            del messages[1]
            while len(messages) > 1 and messages[1]["role"] != "user":
                del messages[1]

    def main():
        """As before, but the list is trimmed after each turn."""
        messages = [SYSTEM]
        while True:
            try:
                text = input("You: ")
            except (EOFError, KeyboardInterrupt):
                break
            before = len(messages)
            try:
                take_turn(messages, text)
            except openai.APIError as error:
                del messages[before:]
                print("That turn failed, and was not kept:", error)
            trim(messages)

    chat_fits = with_functions(chat_recovers, trim, main)
    return chat_fits


# %% [markdown]
# ## Run it on a real model
#
# This cell saves your program as `my_chat.py`, in the same folder as the notebook. It never
# overwrites other work. If a different `my_chat.py` is already there, the cell uses `my_chat_2.py`,
# then `my_chat_3.py`, and so on.

# %%
path = Path("my_chat.py")
number = 1
while path.exists() and path.read_text(encoding="utf-8", errors="replace") != chat_fits:
    number += 1
    path = Path(f"my_chat_{number}.py")

if blank_functions(chat_fits):
    print("Finish the four steps above, then run this cell again.")
else:
    path.write_text(chat_fits, encoding="utf-8")
    if sys.platform == "emscripten":  # Python in a browser tab
        print(f"{path} is saved. Download it, to run it on a computer with Python and Ollama.")
    elif llm.name.startswith("ollama:"):
        model, settings = ollama_settings(llm)
        print(f"{path} is ready. In a terminal, run:")
        words = [sys.executable, path.resolve(), model, settings["host"] + "/v1"]
        print(subprocess.list2cmdline(words))
    else:
        print(f"{path} is saved. To run it, you need a live model on Ollama.")

# %% [markdown]
# If you have a live model on Ollama, the cell prints the command that starts your program. If you
# have none yet, start the course with `./run lab --live`, and run this lesson again.
#
# Choose **File → New → Terminal**, and paste the command there. Ask for the weather in Oslo and
# Cairo, and then ask which of those two cities is warmer.
#
# Expect mistakes from a small model. We tried this program on SmolLM2, the model that made the
# recordings. It remembered both temperatures, and still said that Oslo was warmer. When it was told
# only "My name is Priya.", it looked up the weather in Pune. The program sent the right list both
# times. That is why the checks look at the list, and not at the replies.
#
# ## Rehearse any program
#
# The checks in this lesson use the command `goldfish rehearse`, which works on a chat program in
# any programming language. Here is another chat program, written with the `ollama` package. If you
# try it for only a few turns, it seems to work perfectly.

# %%
PIRATE = """
import ollama

messages = [{"role": "system", "content": "You are a pirate. Never step out of the part."}]
while True:
    messages.append({"role": "user", "content": input("You: ")})
    messages = messages[-9:]  # so that it never grows too long
    reply = ollama.chat("llama3.2", messages).message
    messages.append(reply)
    print(reply.content)
"""

# %%
predict(
    "What goes wrong with this program in a longer chat?",
    [
        "The list outgrows the context window",
        "The model is no longer told to be a pirate",
        "Nothing",
    ],
    answer=1,
    explanation="The slice keeps the newest nine messages, and the system prompt is the oldest. "
    "From the fifth call on, the system prompt is gone.",
)

# %% [markdown]
# The next cell runs `goldfish rehearse` on the pirate program. You do not need to read the cell's
# code. The report starts with one line for each call to the model. Below those lines are the fault
# that the rehearsal found, and some notes. One call is "made to fail" on purpose, to see what the
# program does.

# %%
if sys.platform == "emscripten":
    print("A browser cannot start a program. Try this on a computer with the course installed.")
else:
    rehearse = [sys.executable, "-m", "classroom", "rehearse", "--seed", "1"]
    words = [*rehearse, "--", sys.executable, "-c", PIRATE]
    done = subprocess.run(words, capture_output=True, text=True, errors="replace")
    print(done.stdout.split("The program's last output")[0].strip() or done.stderr)

# %% [markdown]
# Fix the program in `PIRATE`, and run both cells again. Then rehearse a program of your own, in a
# terminal. After the `--`, write the command that you would normally type to start the program:
#
# ```sh
# goldfish rehearse -- python my_chat.py
# goldfish rehearse --call get_weather -- python my_chat.py
# goldfish rehearse --by-hand -- streamlit run app.py
# ```
#
# If you start the course with `./run`, write `./run rehearse` in place of `goldfish rehearse`.
#
# - The program must take the model's address from one of the environment variables
#   `OPENAI_BASE_URL`, `ANTHROPIC_BASE_URL` and `OLLAMA_HOST`. The `openai`, `anthropic` and
#   `ollama` packages do that by themselves, unless your code gives them an address.
# - The rehearsal's replies have tool calls only if you name a tool with `--call`. Your program will
#   really run that tool, so choose one that is safe to run.
# - `--by-hand` is for a program with a web page. You do the typing, and the rehearsal checks each
#   request.
#
# **Takeaway:** a good reply does not show that a program is right. To know that, look at the
# requests that the program sends.
#
# That is the end of the course. A model remembers nothing: its memory is a list that you keep. When
# a chat of your own misbehaves, print the list that was sent. Or pass that list to `lint`
# (`from goldfish import lint`), which looks for mistakes in it.
