# %% [markdown]
# # 11 Capstone
#
# Your turn function needs two more things before a chat can go on for months. The conversation must
# survive when the program stops. And the list must stay within a budget, without losing what
# matters. This lesson is a *capstone*: a project that uses what you have learned so far. You build
# both things, and then chat with what you built. Allow about 45 minutes.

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
# Now choose **Kernel → Restart Kernel** from the menu. That starts Python again, so every variable
# is lost, including `messages` and `llm`. Do not run the cells above again: carry on from here.

# %%
from checker import check
from goldfish import GoldfishError, load, save
from goldfish.views.conversation import show
from llm import connect

llm = connect()

# %%
predict(
    "The kernel is new, and so is `llm`. We load the list from the file, and ask for the name. "
    "What information does the model have?",
    [
        "Everything that it would have had with no restart",
        "The list, but not what it learned before the restart",
        "Nothing, until we give it the old conversation id",
    ],
    answer=0,
    explanation="Before the restart, too, the model was given the list and nothing else.",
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
# The first time that a program runs, there is no file to load, and `load` would raise an error. So
# the program first asks whether the file exists.
#
# <details><summary>New Python: does a file exist?</summary>
#
# `Path("notes.txt")` makes an object that stands for the file with that name. Its `.exists()`
# returns `True` if there is such a file, and `False` if there is not. `Path` comes from `pathlib`,
# which is part of Python.
#
# </details>

# %%
from pathlib import Path

print(Path("lesson_11_example.json").exists())
print(Path("no_such_file.json").exists())

# %% [markdown]
# ### Exercise: a turn that lives in a file
#
# Write `resume(llm, path, user_text)`, which takes one turn in the conversation saved in the file
# `path`.
#
# 1. Load the list with `load(path)`. If the file does not exist yet, start with an empty list.
# 2. Append `user_text` as a user message, send the list, and append the reply.
# 3. Save the list with `save(messages, path)`, and return the text of the reply.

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
        with case("a saved list with tool calls and odd texts, and a question that is asked again"):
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
        needed = "An empty list for a first turn. Use `load` only if the file exists."
        raise Wrong("no-file-yet", did, needed) from None
    (call,) = expect_calls(llm, 1)
    expect_no_strangers(call.sent, sent, "A list made each time, from only the file at `path`.")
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
# ## Six ways to handle a long conversation
#
# A *memory policy* is a program's rule for what stays in the list. Before you write your own, see
# how well six policies work with a real model: the small model that made the recordings.
#
# Each policy gets the same conversation: 40 turns about a cycling holiday. Six of the turns have a
# tool result. The budget is 700 tokens for each model call, and we say that the list is *full* when
# it goes over the budget.
#
# | policy | what it does |
# |:-|:-|
# | keep all | sends everything, and ignores the budget |
# | silent overflow | sends everything to a context window of 700 tokens, so Ollama drops messages |
# | trim | drops the oldest turns until the list fits |
# | clear | clears old tool results, and ignores the budget |
# | summarise | when the list is full, asks the model to summarise the old turns |
# | combination | when the list is full, clears tool results and replaces old turns with *notes* |
#
# The notes are like a summary, but ordinary code makes them, with no model. The code copies each of
# the user's sentences that is not a question. It also copies each reply that follows a tool result.
#
# To test the policies, we put twelve facts into the conversation, such as a name or a time. After
# the last turn, the model is asked for each fact. If its answer has the fact, we say that the model
# *recalled* it.

# %%
predict(
    "Keeping everything costs the most. How many of the 12 facts will this small model recall?",
    ["All 12, since all are in the list", "Some of them", "None"],
    answer=1,
    explanation="A fact must be in the list to be recalled, but being there is not enough. A small "
    "model overlooks things in a long list.",
)

# %% [markdown]
# `measure` runs the 40 turns with one policy, using recorded replies. (With a live model, the six
# policies took over half an hour on two processor cores.) We keep what `measure` returns in the
# dict `outcomes`, under the policy's name.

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
# Each small chart shows one policy's input tokens at every turn. The dashed line is the budget, 700
# in all six. It looks lower in the top two charts only because their scale goes much higher.
#
# - **Keep all** never stops climbing, and jumps at each tool result. **Clear** climbs more slowly,
#   but it still climbs.
# - **Silent overflow** and **trim** stay just under the line. Once the list is full, they drop its
#   oldest messages at most turns, and each drop loses the cache.
# - **Summarise** and the **combination** climb to the budget, fall a long way, and climb again. The
#   combination falls less each time, because its notes keep growing.
#
# Next, see how many facts the model recalled with each policy, and how many tokens that cost.

# %%
show_chart(recall_chart(outcomes), f"Facts recalled against total tokens: {outcomes}.")

# %%
facts_table(outcomes)

# %% [markdown]
# The table has a row for each fact, and says how the fact came up. A "stated" fact was the point of
# a user's message. A fact "in passing" was a detail in a message about something else. A "tool"
# fact was in a tool result, and either answered the user's question ("asked for") or was an extra
# detail ("not asked for").
#
# - **Keep all** recalled 9 facts, although all 12 were in the list.
# - **Trim** and **silent overflow** recalled none. Every fact was in a turn that they had dropped.
# - **Clear** recalled 7. It saved few tokens, because most of this list is questions and replies.
# - **Summarise** recalled only 3, with the summaries that this small model wrote.
# - The **combination** recalled 8, with about a quarter of the tokens of "keep all". But it lost
#   both of the "not asked for" facts when it cleared the tool results.
#
# These results are for one conversation and one small model. A larger model may summarise far
# better, and overlook less in a long list. Further down, you can measure with your own model.
#
# ### Exercise: your memory policy
#
# Write `memory_policy(llm, messages, budget)`, which returns the list to send. It runs before every
# model call. At that point `messages` ends with a new question, or with a tool result that the
# model has not read yet. The conversation goes on from the list that you return, so anything that
# you drop is gone for ever.
#
# The check runs a different conversation of 40 turns, with a budget of 650. Some of its facts are
# in what the user says, and some are in tool results. In this conversation, the reply after a tool
# result always repeats the fact from that result. Each list that you return must:
#
# - be valid, start with the system prompt, and end with the newest turn, unchanged;
# - fit the budget: `count_tokens(your_list) <= budget`;
# - still hold every fact so far, either in a message of the conversation or in a summary.
#
# There is also a limit on the total. Your 40 lists and your calls to the summariser may cost at
# most 25,000 tokens together.
#
# In the check, `llm` is a scripted summariser: ordinary code, and not a model. Unlike a real
# summariser, it keeps every fact that it is shown. The check also tries a smaller budget, and so
# does the chat at the end of this lesson. So use the `budget` parameter, and not the number 650.
#
# You may use any of these three functions from the library. Each returns a new list.
#
# | edit | what it does |
# |:-|:-|
# | `clear_results(messages, keep=1)` | clears all but the newest `keep` `tool_results` messages |
# | `summarise(llm, messages, keep_turns=2)` | summarises all but the newest `keep_turns` turns |
# | `trim(messages, budget)` | drops the oldest turns until the list fits |
#
# Try `return messages` first, and then `return trim(messages, budget)`, to see how each one fails.
# Many different policies pass. When yours does, the check shows what it cost beside our own
# solution, "the reference". You can then try to make yours cheaper.

# %%
from checker.judges.short_game import judge_policy

memory_policy = Exercise(
    "memory_policy",
    imports="from goldfish import clear_results, count_tokens, summarise, trim",
    hints=[
        "If `count_tokens(messages) <= budget`, there is nothing to do: return the list.",
        "When the list is over the budget, try `clear_results` first, since it needs no model "
        "call. Old tool results are long, and the replies already repeat their facts.",
        "If the list is still over the budget after `clear_results`, use `summarise`. Each returns "
        "a new list, so write `messages = ...`. Trimming before you summarise throws facts away.",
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
# `measure` also takes a function in place of a policy's name. So you can run your own policy on the
# cycling holiday, and compare it with the combination. Pass `memory_policy` with no brackets after
# it, as you passed `count_tokens` in lesson 09.
#
# We recorded the model's replies for the six policies, but not for yours. When your policy sends a
# list that has no recording, the stand-in writes the reply or the summary. That changes two things:
#
# - The numbers of tokens are estimates.
# - There is no model to ask for the facts. So the table shows which facts are still *in the list*,
#   where a model could find them.
#
# Take the table as a rough guide. With a real model writing the replies and summaries, different
# facts would stay in the list.

# %%
beside = {"combination": outcomes["combination"]}
try:
    beside["yours"] = measure(memory_policy)
    show_chart(input_chart(beside, BUDGET), f"Input tokens at each of 40 turns. {beside}.")
except GoldfishError as error:
    print(error)

facts_table(beside)

# %% [markdown]
# Optional: with a live model on Ollama, you can see what the model really recalls. In the cell
# above, change `measure(memory_policy)` to `measure(memory_policy, llm.name)`. That makes over 50
# model calls, so allow several minutes or more.
#
# You can measure the six policies on your model too, as in `measure("summarise", llm.name)`.
# "Silent overflow" may not work as it did here, because some models do not accept a context window
# as small as 700 tokens.
#
# ## Talk to it
#
# This chat uses your policy, with a budget so small that the list is full after a few turns. Tell
# the chat something about yourself, in any words. Keep chatting until the curve of tokens drops,
# which shows that your policy has shortened the list. Then ask about what you said at the start.
# Whatever the answer is, look at the list beside the chat to see why.
#
# You do not need a live model for this. Without one, the stand-in answers by quoting your own
# messages from the list. Its summaries are made of such quotations too. So the stand-in can quote
# only what your policy has kept.
#
# The chat gives a policy only one argument, the list. Your `memory_policy` needs three, so
# `my_policy` adds the other two.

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
# You now have every part of a chat. When a chat that you wrote goes wrong, print the list that was
# sent. Or pass that list to `lint` (`from goldfish import lint`), which looks for mistakes in a
# list.
#
# The remaining lessons lead to a program of your own. The next one shows how to work without this
# library.
