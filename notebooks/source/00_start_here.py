# %% [markdown]
# # 00 Start here
#
# A chat with a language model feels like talking to someone who listens and remembers. In this
# course you find out where that memory really is, and then you build it yourself.
#
# You need basic Python: lists, dicts, loops and functions. This first lesson checks your set-up
# and shows how the exercises work. Allow about 15 minutes. The times in this course are estimates
# for a beginner, so take as long as you need.
#
# ## Who answers?
#
# This page is a *notebook*: text with cells of code between. Click the cell below and press
# **Shift+Enter** to run it. Run the cells of a lesson in order, from the top.

# %%
from checker import check
from llm import connect

llm = connect()
print(llm)

# %% [markdown]
# `llm` is short for *large language model*, and `connect()` has found one for you. The line above
# says whether it is live or recorded. In this course, a reply can come from three places:
#
# - **A live model** writes a reply to whatever you send. It usually runs on your own computer,
#   inside a free program called Ollama.
# - **Recordings** are replies that a real, small model gave to the exact words in these lessons.
#   They are instant and need no download.
# - **The stand-in** answers in place of the recordings when you send words that were not recorded.
#   It is plain code, not a model, and understands nothing. It quotes what you sent, to show what a
#   model could have known. Its replies begin `[No recording]`, and their numbers are marked as
#   estimates.
#
# Now send something. Run the next cell as it is. Then change the words that it sends, run it
# again, and see who answers.

# %%
reply = llm.send([{"role": "user", "content": "Say hello in five words or fewer."}])
print(reply.text)

# %% [markdown]
# If you see a reply, your set-up works. If you see an error, its last lines say what to do, and
# `./run doctor` in a terminal says more.
#
# You can finish the whole course without a live model, but it is more fun with one. When you first
# opened the course, it offered to download one, of about 2 GB, while you work. If you said yes, a
# note beside the stand-in's reply tells you when the model is ready. Then run `llm = connect()`
# again. If you said no, there is nothing more to do. The same note says how to get the model later.
# To choose a model that you already have in Ollama, name it: `connect("ollama:llama3.2")`.
#
# ## How the exercises work
#
# What you just sent was a list with one *message* in it. A message is a dict with two keys:
#
# | key | what it holds |
# |:-|:-|
# | `"role"` | who is speaking: `"user"` is you, and `"assistant"` is the model |
# | `"content"` | what they say, as a string |
#
# Each exercise has two cells. You write your answer in the first and run it. Then you run the
# second, which checks it.
#
# ### Exercise: your first message
#
# Set `message` to a message in which the user says `Hello!`
#
# Once it passes, get it wrong on purpose: change the role to `"assistant"`, and run both cells
# again. The check tells you what happened and what is needed. Then put it right. You can try as
# often as you like.

# %%
from checker.expect import expect_list, user
from checker.verdict import brief

first_message = Exercise(
    "first_message",
    variable="message",
    hints=[
        "A message is a dict with two keys. One says who speaks, and the other what they say.",
        'The keys are `"role"` and `"content"`. When you speak, the role is `"user"`.',
    ],
    takeaway="A message is a plain dict: a role and some content.",
)


@first_message.starts_as
def starter():
    message = ...  # replace the three dots with your dict
    return message


@first_message.solved_by
def solution():
    message = {"role": "user", "content": "Hello!"}
    return message


@first_message.judged_by
def judge_first_message(message, draw):
    if not isinstance(message, dict):
        raise Wrong(
            "not-a-message",
            f"`message` is {brief(message)}, which is not a dict.",
            'One dict, with the keys `"role"` and `"content"`.',
            "The model needs to know who is speaking, as well as what they say.",
        )
    expect_list([message], [user("Hello!")], "A list of just your message")


# %% [markdown]
# ### Exercise: the last thing said
#
# Most exercises ask for a function, which the check then calls with lists of its own. Replace the
# `...` so that `last_text` returns the text of the last message in a list. For this list, it
# should return `"Hi!"`:
#
# ```python
# [{"role": "user", "content": "Hello!"}, {"role": "assistant", "content": "Hi!"}]
# ```

# %%
last_text = Exercise(
    "last_text",
    hints=[
        "There are two steps: pick one message from the list, then one value from that dict.",
        "`messages[-1]` is the last item of a list, however long the list is.",
        'The text of a message is under its `"content"` key. Remember to `return` it.',
    ],
    takeaway="A conversation is a plain list of those dicts, with the newest at the end.",
)


@last_text.starts_as
def starter(messages):
    """Return the text of the last message."""
    ...


@last_text.solved_by
def solution(messages):
    """Return the text of the last message."""
    return messages[-1]["content"]


@last_text.tried_on
def cases(draw):
    for length in (1, 2, 3, 4, 9):
        yield Case(f"a list of length {length}", draw.conversation(5)[:length])
    odd = draw.odd_conversation()
    for length in range(1, len(odd)):
        yield Case(f"a list of length {length}", odd[:length])


# %% [markdown]
# ## When you are stuck
#
# Until an exercise passes, the result of its check offers hints. Click one to open it. Each gives
# away more than the one before, so try again after each.
#
# You can also ask for them in a cell, at any time:

# %%
check.hint("last_text")

# %% [markdown]
# If the hints are not enough, `check.solution("last_text")` shows an answer. Yours need not look
# like it: any code that does the right thing passes.
#
# ## The course
#
# **Lessons 00 to 04 are the whole idea**, and take under three hours. The other parts of the course
# are there to choose from: take the ones that you need.
#
# In later lessons, some cells have a line above them that starts with "New Python". Click that line
# to open a short explanation, or skip it if you know that piece of Python.
#
# Your progress is saved beside the notebooks. Come back and run this cell whenever you want to see
# it.

# %%
from checker.course_map import course_map

course_map()

# %% [markdown]
# Two things to know before you go on:
#
# - The *kernel* is the Python that runs your cells. If a lesson gets into a muddle, choose
#   **Kernel → Restart Kernel and Run All Cells**. Your answers stay.
# - To start this lesson afresh, close it and run `./run reset 00` in a terminal. That works with
#   any lesson's number, and keeps your old notebook as a backup.
#
# **If you opened this course as a web site,** your work lives in this browser only, and clearing
# its data erases it. **File → Download** gives you a copy of a lesson, to keep or to hand in. To
# start one afresh, close it and delete it in the list on the left. You cannot use the `./run`
# commands or the stop button there. A loop that never ends is stopped for you.
#
# **Takeaway:** a conversation is a list of dicts, each with a role and some content.
