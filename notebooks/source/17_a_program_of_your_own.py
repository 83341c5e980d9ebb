# %% [markdown]
# # 17 A program of your own
#
# So far you have written single functions. In this lesson you write a whole chat program, on the
# `openai` package, in four steps. It will remember, stream, survive a failed call and keep to a
# budget. You need no account and no key. Allow about 75 minutes. The end of any step is a good
# place for a break.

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
# A program is a text file. Here is the start of yours, as a string. It imports nothing from this
# course. Read it, since your functions will use its names.
#
# `os.environ` holds the *environment variables*: settings that a program is given when it starts.
# One of them can say where the model is. Otherwise the program looks for Ollama on this computer.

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
# The last line calls `main`, which is not there yet. You write your functions in cells, as usual,
# and `with_functions` copies their text into the program. Here it is on a very small one:


# %%
def greet():
    print("Hello!")


print(with_functions("greet()", greet))

# %% [markdown]
# Your functions run in the program, and not in this notebook. So they can use the names in `START`,
# such as `client`, and nothing from your other cells. If you write a helper function, give that to
# `with_functions` too.
#
# ## Step 1: it remembers
#
# `input("You: ")` shows a prompt, waits for a line, and returns it. When no more lines can come, it
# raises `EOFError`, for *end of file*. Ctrl+C raises `KeyboardInterrupt`. So a program that reads
# line after line has this loop:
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
# And this is one call with the `openai` package, as in lesson 12. We ask for temperature 0, since
# a small model rambles at Ollama's default here.
#
# ```python
# response = client.chat.completions.create(model=MODEL, messages=messages, temperature=0)
# reply = response.choices[0].message.content
# ```
#
# ### Exercise: a chat that remembers
#
# Write two functions. `take_turn` appends the question to `messages`, sends the list, prints the
# reply and appends it. `main` makes a list that starts with `SYSTEM`, and takes a turn for each
# line that is typed.
#
# The check is a *rehearsal*. It starts your real program, types lines into it, and plays the model
# too. So it knows every word that should come back in each request. It takes a few seconds.

# %%
from checker.judges import own_program
from checker.judges.program_text import with_functions

# The notebook has the real ones. These are enough for the build to try each starter.
START = chat_remembers = chat_streams = chat_recovers = "main()"

step_1 = Exercise(
    "chat_remembers",
    variable="chat_remembers",
    hints=[
        "`take_turn` is your `turn` of lesson 03, with the two lines above in place of `llm.send`.",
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
# With `stream=True`, the call returns a *stream*. You loop over it, and get the reply in *chunks*
# as it is written. Each has a *delta*: what is new since the last chunk.
#
# ```python
# for chunk in stream:
#     delta = chunk.choices[0].delta
#     if delta.content:  # a piece of text. It is None or "" in a chunk that has none
#         print(delta.content, end="", flush=True)  # no new line, and show it now
# ```
#
# Tool calls are streamed too, in *fragments*. The list `delta.tool_calls` holds them, or is `None`.
# Two tool calls may arrive like this:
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
# So keep a dict, with the index as its key. Start an entry when an index is new, and add each piece
# to its entry. Here is the idea, on the arguments alone:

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
# Write `read_stream`. It prints the text as it comes, and returns the whole assistant message as a
# dict. The message has the key `"tool_calls"` only if there were any, each joined into this shape:
#
# ```python
# {
#     "id": "call_a",
#     "type": "function",
#     "function": {"name": "get_weather", "arguments": '{"city": "Oslo"}'},
# }
# ```
#
# Then write `take_turn` again, as a tool loop. Add `stream=True` and `tools=TOOLS` to the call.
# Append the message from `read_stream`, and `run_tool(call)` for each of its tool calls. Go round
# again until a message has none, for at most five rounds.

# %%
step_2 = Exercise(
    "chat_streams",
    variable="chat_streams",
    hints=[
        'In `read_stream`, start with `text = ""` and `calls = {}`, and add to both as the chunks '
        "come. `for fragment in delta.tool_calls or []:` loops over nothing when that is `None`.",
        "When `fragment.index` is not in `calls`, put a new dict there, with the fragment's id and "
        'name, and `""` as its arguments. Then, for every fragment, add its piece with `+=`.',
        'After the loop, make `{"role": "assistant", "content": text}`. If it has calls, set '
        'its `"tool_calls"` to `list(calls.values())`.',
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
# Servers fail. The package tries twice more by itself, and then raises `openai.APIError`, which
# ends your program and loses the conversation. Catching the error is half of the cure.

# %%
predict(
    "A call fails. main catches the error, prints it, and asks for the next line. What does the "
    "next request end with?",
    ["The new question alone", "The failed question, and then the new one", "The error"],
    answer=1,
    explanation="take_turn had appended the question before the call failed. It is still there, "
    "with no reply.",
)

# %% [markdown]
# One `pop()` would not always do, since a turn can fail in its second round, when it has added
# several messages. Note how long the list was, and cut it back to that. `del` removes a slice from
# the very list that it is given:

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
    takeaway="A turn is stored whole, or not at all. An error is for the person, not for the list.",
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
# Your list still grows without end. The cure is lesson 09's: keep the system prompt, and drop the
# oldest turns. A turn runs from one user message up to the next, so it is not always two messages.
#
# ### Exercise: a chat that fits
#
# Write `trim`. While `size(messages)` is over `BUDGET`, it deletes the oldest whole turn from the
# list that it was given. It stops as soon as the list fits, or only the system prompt is left.
#
# Then copy your `main` from step 3, and have it call `trim` after each turn.

# %%
step_4 = Exercise(
    "chat_fits",
    variable="chat_fits",
    hints=[
        "`messages[0]` is the system prompt, so the oldest turn starts at `messages[1]`.",
        "Inside `while size(messages) > BUDGET and len(messages) > 1:`, first `del messages[1]`, "
        "which is the question.",
        'Then go on deleting `messages[1]` while there is one, and its role is not `"user"`.',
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
# This cell saves your program beside the notebook. It never replaces a file: if `my_chat.py` is
# there and holds something else, it takes the next free number.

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
# If you have no live model yet, start the course with `./run lab --live`, and run this lesson
# again: the cell then prints a command. Choose **File → New → Terminal**, and paste it there. Ask
# for the weather in Oslo and Cairo, and then ask which of those two cities is warmer.
#
# Expect slips from a small model. SmolLM2 remembered both temperatures, and still called Oslo the
# warmer. Told only "My name is Priya.", it looked up the weather in Pune. The list was right both
# times, which is why the checks look at the list and not at the replies.
#
# ## Rehearse any program
#
# The checks used a command, `goldfish rehearse`, which works on a chat program in any language.
# Here is somebody else's, on the `ollama` package. Its author tried it for a few turns, and it
# remembered perfectly.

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
    ["The list outgrows the window", "The model is no longer told to be a pirate", "Nothing"],
    answer=1,
    explanation="The slice keeps the newest nine messages, and the system prompt is the oldest. "
    "From the fifth call on, it is gone.",
)

# %% [markdown]
# The next cell runs the command, much as a terminal would. You need not read its code. In the
# report, each line is one call. Below them are the fault and some notes.

# %%
if sys.platform == "emscripten":
    print("A browser cannot start a program. Try this on a computer with the course installed.")
else:
    rehearse = [sys.executable, "-m", "classroom", "rehearse", "--seed", "1"]
    words = [*rehearse, "--", sys.executable, "-c", PIRATE]
    done = subprocess.run(words, capture_output=True, text=True, errors="replace")
    print(done.stdout.split("The program's last output")[0].strip() or done.stderr)

# %% [markdown]
# Mend the pirate, and rehearse it again. Then try a program of your own, in a terminal. After the
# `--` comes whatever you would type to start it:
#
# ```sh
# goldfish rehearse -- python my_chat.py
# goldfish rehearse --call get_weather -- python my_chat.py
# goldfish rehearse --by-hand -- streamlit run app.py
# ```
#
# If you start the course with `./run`, write that for `goldfish`.
#
# - The program must take the model's address from `OPENAI_BASE_URL`, `ANTHROPIC_BASE_URL` or
#   `OLLAMA_HOST`. The three packages do so unless you give them an address yourself.
# - No tool is called unless you name it with `--call`, because the tool really runs.
# - `--by-hand` is for a program with a web page. You do the typing, and it judges each request.
#
# **Takeaway:** a good reply does not show that a program is right. Its requests do.
#
# That is the end of the course. A model remembers nothing: its memory is a list that you keep. When
# a chat of your own misbehaves, look at the list that was sent.
