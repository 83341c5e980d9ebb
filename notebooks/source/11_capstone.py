# %% [markdown]
# # 11 Capstone
#
# Two things stand between your turn function and a chat that can go on for months. It must outlive
# the program, and it must stay within a budget without losing what matters. In this lesson you
# build both, and then talk to the result. Allow about 45 minutes.

# %%
from goldfish import save
from llm import connect

llm = connect()
print(llm)

# %% [markdown]
# ## Save, restart, resume
#
# A conversation is only a list, so it can go in a file. `save` writes it as JSON. This cell
# makes a file beside the notebook, and prints it.

# %%
from pathlib import Path

messages = [{"role": "user", "content": "Hi, my name is Priya."}]
reply = llm.send(messages)
messages.append({"role": "assistant", "content": reply.text})

save(messages, "lesson_11_example.json")
print(Path("lesson_11_example.json").read_text(encoding="utf-8"))

# %% [markdown]
# Now choose **Kernel → Restart Kernel** from the menu. Every variable is lost, `messages` and `llm`
# among them. Do not run the cells above again: carry on from here.

# %%
from checker import check
from goldfish import GoldfishError, load, save
from goldfish.views.conversation import show
from llm import connect

llm = connect()

# %%
predict(
    "The kernel is new, and so is `llm`. We load the list, and ask for the name. What does "
    "the model have to go on?",
    [
        "All that it would have had with no restart",
        "The list, but not what it picked up before the restart",
        "Nothing, until we give it the old conversation id",
    ],
    answer=0,
    explanation="The old `llm` gave the model nothing more. The list is all there ever was.",
)

# %%
messages = load("lesson_11_example.json")
messages.append({"role": "user", "content": "What is my name?"})
reply = llm.send(messages)
messages.append({"role": "assistant", "content": reply.text})
show(messages)

# %% [markdown]
# The model cannot tell that you were away. It was sent the same list as if you had never stopped.
#
# The first time that a program runs, there is no file to load. `Path(...).exists()` lets you ask
# before you try.

# %%
from pathlib import Path

print(Path("lesson_11_example.json").exists())
print(Path("no_such_file.json").exists())

# %% [markdown]
# ### Exercise: a turn that lives in a file
#
# Write `resume(llm, path, user_text)`, which takes one turn on the conversation saved at `path`.
#
# 1. Load the list. With no file yet, start with an empty list.
# 2. Append the question, send the list, and append the reply.
# 3. Save the list at `path`, and return the text of the reply.

# %%
import json
from tempfile import TemporaryDirectory

from checker.expect import (
    expect_calls,
    expect_list,
    expect_no_strangers,
    expect_returned,
    stored,
    user,
)
from checker.judges.long_lists import tool_turn
from checker.scripted import scripted
from checker.verdict import brief, case
from goldfish.errors import UnreadableFile
from goldfish.files.storage import as_document
from goldfish.messages.shape import snapshot

resume = Exercise(
    "resume",
    imports="from pathlib import Path\n\nfrom goldfish import load, save",
    hints=[
        "This is the turn of lesson 03, with one step before it and one after.",
        "Begin with `messages = []`. If `Path(path).exists()`, use `load(path)` instead.",
        "Append the question, send, append the reply, `save(messages, path)`, and return "
        "`reply.text`.",
    ],
    takeaway="The file is the whole conversation. Nothing else has to survive a restart.",
)


@resume.starts_as
def starter(llm, path, user_text):
    """Take one turn on the conversation saved at path, and return the text of the reply."""
    ...


@resume.solved_by
def solution(llm, path, user_text):
    """Take one turn on the conversation saved at path, and return the text of the reply."""
    messages = []
    if Path(path).exists():
        messages = load(path)
    messages.append({"role": "user", "content": user_text})
    reply = llm.send(messages)
    messages.append({"role": "assistant", "content": reply.text})
    save(messages, path)
    return reply.text


@resume.judged_by
def judge_resume(answer, draw):
    with TemporaryDirectory() as folder:
        old, new, other = (Path(folder, f"{name}.json") for name in draw.names(3))
        history = draw.conversation(1, system=True)
        old.write_text(json.dumps(as_document(history)), encoding="utf-8")
        with case("a conversation that was saved earlier"):
            expect_turn(answer, draw, old, history)
        with case("a path with no file yet"):
            expect_turn(answer, draw, new, [])
        with case("a second new conversation, at another path"):
            expect_turn(answer, draw, other, [])
        with case("the first path again, after another program has saved a new list there"):
            history = draw.conversation(40)
            old.write_text(json.dumps(as_document(history)), encoding="utf-8")
            expect_turn(answer, draw, old, history)
        with case("a saved list with tool calls and odd texts, and a question that it has already"):
            history = tool_turn(draw) + draw.odd_conversation()
            old.write_text(json.dumps(as_document(history)), encoding="utf-8")
            expect_turn(answer, draw, old, history, (history[0]["content"], draw.odd_text()))
        with case("a path with no file yet, and a reply that is empty"):
            expect_turn(answer, draw, Path(folder, "empty.json"), [], (draw.odd_text(), ""))


def expect_turn(answer, draw, path, history, texts=None):
    question, reply = texts or (draw.question(), draw.answer())
    llm, sent = scripted(draw, [reply]), [*snapshot(history), user(question)]
    try:
        returned = answer(llm, str(path), question)
    except UnreadableFile:
        if history:
            raise
        did = "No conversation was saved at `path` yet, and `load` raised an error."
        needed = "An empty list for a first turn. `load` only if the file exists."
        raise Wrong("no-file-yet", did, needed) from None
    (call,) = expect_calls(llm, 1)
    expect_no_strangers(call.sent, sent, "A list made at each call, from the file at `path` alone.")
    expect_list(call.sent, sent, "The list that you sent", len(history))
    after = [*sent, stored(reply)]
    expect_list(read_saved(path, history), after, "The list that you saved", len(history))
    expect_returned(returned, str, "a string: the `.text` of the reply")
    if returned.strip() != reply:
        did = f"Your function returned {brief(returned)}."
        raise Wrong("returned-other-text", did, f"The text of the reply: {brief(reply)}.")


def read_saved(path, history):
    needed = "A file at `path` from which `load` gets the list, with this turn in it."
    try:
        saved = load(path) if path.exists() else history
    except UnreadableFile:
        raise Wrong("not-a-save-file", "`load` cannot read the file at `path`.", needed) from None
    if saved == history:
        why = "The next call would start from before this turn."
        raise Wrong("not-saved", "Nothing new was saved at `path`.", needed, why)
    return saved


# %% [markdown]
# ## Six ways to carry a long conversation
#
# A *memory policy* is a program's rule for what stays in the list. Before you write one, see how
# six of them do with a real model, the small one of the recordings. Each gets the same 40 turns
# about a cycling holiday, six of them with a tool result. The budget is 700 tokens a call.
#
# | policy | what it does |
# |:-|:-|
# | keep all | sends everything, and ignores the budget |
# | silent overflow | sends everything to a window of 700, and lets Ollama drop messages |
# | trim | drops the oldest turns to fit |
# | clear | clears old results, and ignores the budget |
# | summarise | when the list is full, has the model summarise the old turns |
# | combination | when it is full, clears results and swaps old turns for *notes* |
#
# The notes are made by plain code, with no model. They quote each of the user's sentences that is
# not a question, and each reply to a tool result. Twelve facts are planted along the way, and at
# the end the model is asked for each one.

# %%
predict(
    "Keeping everything costs the most. How many of the 12 facts will this small model recall?",
    ["All 12, since all are in the list", "Some of them", "None"],
    answer=1,
    explanation="A fact must be in the list to be recalled, but being there is not enough. A small "
    "model overlooks things in a long list.",
)

# %% [markdown]
# `measure` plays the 40 turns under one policy, on recorded replies. (Live, the six took over half
# an hour on two processor cores.) We keep each outcome in a dict, under the policy's name.

# %%
from goldfish.comparison import BUDGET, METHODS, measure
from goldfish.comparison.views import facts_table, input_chart, recall_chart
from goldfish.views.charts import curves_chart, show_chart

outcomes = {}
curves = {}
peaks = {}
for name in METHODS:
    outcomes[name] = measure(name)
    curves[name] = outcomes[name].input_tokens
    peaks[name] = max(curves[name])

figure = input_chart(outcomes, BUDGET)
show_chart(figure, f"Input tokens at each of 40 turns. The highest for each policy: {peaks}.")

# %% [markdown]
# The dashed line is the same budget in every panel: the top two have a much taller scale.
#
# - **Keep all** climbs without end, with a step at each tool result. **Clear** climbs more slowly,
#   but it still climbs.
# - **Silent overflow** and **trim** stay just under the line. Once full, they drop a little at most
#   turns, which loses the cache each time.
# - **Summarise** and the **combination** fill up, drop a long way, and fill up again. The
#   combination's drops get smaller as its notes grow.
#
# Now for what each one remembers.

# %%
show_chart(recall_chart(outcomes), f"Facts recalled against total tokens: {outcomes}.")

# %%
facts_table(outcomes)

# %% [markdown]
# Keeping everything did not recall everything. Trimming and silent overflow recalled nothing, since
# every fact was older than what they kept. Clearing recalled 7, but saved few tokens, since most
# of this list is talk. This model's summaries saved only 3 facts. The combination recalled 8,
# against 9 for keeping everything, on about a quarter of the tokens. But it recalled neither fact
# that a tool returned unasked.
#
# That is one conversation and one small model. A larger one may summarise far better, and overlook
# less in a long list. You can measure with your own further down.
#
# ### Exercise: your memory policy
#
# Write `memory_policy(llm, messages, budget)`. It is called before every send, when `messages` ends
# with a new question, or with a tool result that the model has not read yet. Return the list to
# send. The conversation then goes on from that list, so what you drop is gone.
#
# The check plays a new 40-turn conversation with a budget of 650. Facts are planted in what the
# user says, and in tool results. Here a reply always repeats what mattered in a result. Each list
# that you return must:
#
# - be valid, start with the system prompt, and end with the newest turn, unchanged;
# - fit: `count_tokens(your_list) <= budget`;
# - still hold every fact so far, as it was said or in a summary.
#
# All your lists and summaries together may cost at most 25,000 tokens. The check's `llm` is a
# scripted summariser that, unlike a real one, keeps every fact that it is shown. Afterwards the
# check tries one list with a smaller `budget`, as this lesson will.
#
# Use any of the library's edits. Each returns a new list.
#
# | edit | what it does |
# |:-|:-|
# | `clear_results(messages, keep=1)` | clears all but the newest `keep` `tool_results` messages |
# | `summarise(llm, messages, keep_turns=2)` | summarises all but the newest `keep_turns` turns |
# | `trim(messages, budget)` | drops the oldest turns until the list fits |
#
# Try `return messages` first, and then `return trim(messages, budget)`, to see how each one fails.
# Many policies pass. A pass shows what yours cost, so you can go on to make it cheaper.

# %%
from checker.judges.short_game import judge_policy

memory_policy = Exercise(
    "memory_policy",
    imports="from goldfish import clear_results, count_tokens, summarise, trim",
    hints=[
        "While `count_tokens(messages) <= budget`, there is nothing to do: return the list.",
        "When it is over, try the cheap edit first. Old results are bulky, and the replies "
        "already say what mattered in them.",
        "If it is still over after `clear_results`, use `summarise`. Each returns a new list, so "
        "write `messages = ...`. Trimming before you summarise throws the facts away.",
    ],
    takeaway="Forty turns, every list valid and within the budget, and no fact lost.",
)


@memory_policy.starts_as
def starter(llm, messages, budget):
    """Return the list to send now. It is also the list that the conversation goes on from."""
    ...


@memory_policy.solved_by
def solution(llm, messages, budget):
    """Return the list to send now. It is also the list that the conversation goes on from."""
    if count_tokens(messages) > budget:
        messages = clear_results(messages, keep=1)
    if count_tokens(messages) > budget:
        messages = summarise(llm, messages, keep_turns=2)
    return messages


@memory_policy.judged_by
def judge(answer, draw):
    return judge_policy(answer, draw, reference=solution)


# %% [markdown]
# ## Measure yours
#
# `measure` also takes a function, so your policy can play the cycling holiday beside the others.
# Pass its name with no brackets, as you passed `count_tokens` in lesson 09.
#
# Only the six were recorded. Once your lists differ from theirs, the stand-in writes the replies
# and the summaries. The tokens are then estimates. There is no model to recall anything, so you are
# told which facts are still *in the list*, where a model could find them. Take that as a rough
# guide, since a model's replies and summaries would keep other facts than the stand-in's do.

# %%
beside = {"combination": outcomes["combination"]}
try:
    beside["yours"] = measure(memory_policy)
    show_chart(input_chart(beside, BUDGET), f"Input tokens at each of 40 turns. {beside}.")
except GoldfishError as error:
    print(error)

facts_table(beside)

# %% [markdown]
# With a live model on Ollama, write `measure(memory_policy, llm.name)` in that cell, to see what
# the model really recalls. That makes over 50 calls, so allow several minutes or more. A name works
# too, as in `measure("summarise", llm.name)`. Only "silent overflow" may not: as you saw in lesson
# 08, some models do not take so small a window.
#
# ## Talk to it
#
# This chat runs on your policy, with a budget small enough to fill in a few turns. Tell it
# something about yourself, in any words. Chat until the curve drops, and then ask about it.
# Whatever it answers, the list will show you why.
#
# You need no model for this. Without one, the stand-in answers by quoting what you said in the
# list, and a summary is made of such quotations too. So it can quote only what your policy keeps.
#
# The chat calls a policy with the list alone, so `my_policy` fills in your other two arguments.

# %%
from goldfish.views.chat import chat_widget

CHAT_BUDGET = 300


def my_policy(messages):
    return memory_policy(llm, messages, CHAT_BUDGET)


start = [{"role": "system", "content": "Answer in one or two sentences."}]
chat = chat_widget(llm, my_policy, messages=start, budget=CHAT_BUDGET)
chat

# %% [markdown]
# To keep this chat, run `save(chat.messages, "my_chat.json")`.
#
# **Takeaway:** a model remembers nothing. Its memory is a list that you keep, and you decide what
# is in it.
#
# You now have every part of a chat. When one of your own misbehaves, print the list that was sent,
# or pass it to `lint` (`from goldfish import lint`), which looks for mistakes in a list. The next
# four lessons take you on to a program of your own, starting with one that does without this
# library.
