# %% [markdown]
# # 02 Keeping the conversation
#
# In lesson 01 your name was lost, because the second call did not contain it. Now you fix
# that program, and find out what a model's "memory" is made of. Allow about 35 minutes.

# %%
from checker import check
from goldfish.views.calls import show_calls
from goldfish.views.conversation import show
from llm import connect

llm = connect()
print(llm)

# %% [markdown]
# ## One list that grows
#
# The model will not keep the conversation, so your program must. It holds one list, and takes
# three steps for each question. Together they are a *turn*.
#
# 1. Append the user's message to the list.
# 2. Send the **whole** list.
# 3. Append the reply, with the role `"assistant"`.
#
# Here is one turn. `reply.usage` is the call's tokens in and out, and `show` draws a list.

# %%
garden = []

garden.append({"role": "user", "content": "Name one yellow flower."})
reply = llm.send(garden)
garden.append({"role": "assistant", "content": reply.text})

print(len(garden), "messages;", reply.usage)
show(garden)

# %% [markdown]
# The usage counts the call that was made, when the list had one message. The picture estimates the
# list as it is now, with two. Its "overheads" are explained further down.

# %%
predict(
    "You take a second turn on that list, with a question of the same length. "
    "How many tokens does the model read this time?",
    ["More", "About the same number", "Fewer, because it has read the start before"],
    answer=0,
    explanation="It reads the first question, its own reply and the new question. "
    "You will see the numbers in the exercise below.",
)

# %% [markdown]
# ### Exercise: fix the two calls
#
# Take two turns on the one list `messages`, first to give a name and then to ask for it:
#
# 1. `Hi, my name is Priya.`
# 2. `What is my name?`
#
# Those words have recordings, but you are welcome to use your own name and your own words.
#
# After each turn, print `len(messages)` and `reply.usage`, so that you can compare the two. At the
# end, print the text of the last reply. The prints are for you: the check reads only the list, and
# the log of what you sent.
#
# Keep `messages = []` at the top of the cell, so that each run of the cell starts afresh.

# %%
from checker.judges.own_words import expect_fact_and_question
from checker.judges.really_sent import expect_conversation

two_calls = Exercise(
    "two_calls",
    variable="messages",
    hints=[
        "Use the one list, `messages`, for both calls. It only ever grows.",
        "Each turn has three steps: append the user's message, send the list, append the reply.",
        'A reply goes in as `{"role": "assistant", "content": reply.text}`. The second call should '
        "send three messages: user, assistant, user.",
    ],
    takeaway="The list is the memory: append the question, send it all, append the reply.",
)


@two_calls.starts_as
def starter(llm):
    messages = []

    # Turn 1: append "Hi, my name is ...", send the list, append the reply.

    # Turn 2: append "What is my name?", send the list, append the reply.
    return messages


@two_calls.solved_by
def solution(llm):
    messages = []

    messages.append({"role": "user", "content": "Hi, my name is Priya."})
    reply = llm.send(messages)
    messages.append({"role": "assistant", "content": reply.text})
    print(len(messages), "messages;", reply.usage)

    messages.append({"role": "user", "content": "What is my name?"})
    reply = llm.send(messages)
    messages.append({"role": "assistant", "content": reply.text})
    print(len(messages), "messages;", reply.usage)

    print(reply.text)
    return messages


@two_calls.judged_by
def judge_two_calls(answer, draw):
    expect_fact_and_question(expect_conversation(answer, turns=2), "name")


# %% [markdown]
# As the list gets longer, the tokens in rise with it. Once the check passes, this picture of your
# last two calls shows why: the first turn is *resent*, sent again, in the second call.

# %%
show_calls(llm.log[-2:])

# %% [markdown]
# ## Edit the past
#
# The list is ordinary data, and nothing stops you from changing it. Here is a conversation that
# never took place: we have typed both sides of it ourselves.

# %%
story = [
    {"role": "user", "content": "Hi, my name is Priya."},
    {"role": "assistant", "content": "Nice to meet you."},
    {"role": "user", "content": "What is my name?"},
]
print(llm.send(story).text)

# %%
predict(
    "We change Priya to Marco in the first message, and send the list again. "
    "Which name does the model know?",
    ["Priya, which it heard first", "Both, so it will notice the change", "Marco, and no other"],
    answer=2,
    explanation="The call that said Priya left no trace. There is only the list.",
)

# %%
edited = [{"role": "user", "content": "Hi, my name is Marco."}, story[1], story[2]]
print(llm.send(edited).text)

# %% [markdown]
# Put your own name in place of Marco, and run that cell again. What is "remembered" is whatever the
# list says now. And if you drop the earlier messages, it is lesson 01 again:

# %%
print(llm.send([story[2]]).text)

# %% [markdown]
# ### Exercise: rewrite history
#
# Write `rename`. `old` and `new` are strings, such as `"Priya"` and `"Marco"`. Return a **new**
# list in which every `old` in the content of every message has become `new`. The roles stay the
# same. The list that you were given, and the dicts in it, must not change.
#
# <details><summary>New Python: replacing part of a string</summary>
#
# A string can make an edited copy of itself: `"Hi, Priya".replace("Priya", "Marco")` returns
# `"Hi, Marco"`.
#
# </details>

# %%
from checker.expect import stored, user
from checker.judges.new_list import returns_a_new_one

rename = Exercise(
    "rename",
    hints=[
        "Start with an empty list, and add one new dict for each message.",
        "`text.replace(old, new)` returns the text with every `old` replaced.",
        "`messages.copy()` is not enough: the copy holds the very same dicts. Make each dict "
        'anew: `{"role": ..., "content": ...}`.',
    ],
    takeaway="The model cannot tell an edited past from a real one. The list is all it has.",
    mistakes=[
        Mistake(
            "name-left-behind",
            "(old, new)",
            '(old, new if message["role"] == "user" else old)',
            "It changes only what the user said.",
            "The model would see both names, and could answer with either.",
        ),
    ],
)


@rename.starts_as
def starter(messages, old, new):
    """Return a new list in which every `old` has become `new`."""
    ...


@rename.solved_by
def solution(messages, old, new):
    """Return a new list in which every `old` has become `new`."""
    edited = []
    for message in messages:
        text = message["content"].replace(old, new)
        edited.append({"role": message["role"], "content": text})
    return edited


@rename.tried_on
def cases(draw):
    old, new = draw.names(2)
    messages = [
        {"role": "system", "content": f"You are talking to {old}."},
        user(f"Hi, my name is {old}."),
        stored(f"Hello {old}! {old} is a fine name."),
        user("What is my name?"),
    ]
    yield Case("", messages[1:2], old, new)
    yield Case(f"renaming {old} to {new} in four messages", messages, old, new)
    again = user(f"{old} here.\nGo  on.")
    yield Case("", [again, stored("Yes."), again], old, new)
    yield Case("", [user("I am a user.")], "user", "guest")
    yield Case("", [user(f"I am {new}")], new, old)
    yield Case("", [user(f"{old}, {old}, {old} and {old}")], old, new)
    yield Case(
        "`old` inside a word, and in capitals", [user("Ann met Anna and ANN.")], "Ann", "Bea"
    )
    yield Case("an `old` whose dots are no pattern", [user("J.R. is not JaRa.")], "J.R.", "Bea")
    yield Case("", [user(f"I am {old}."), stored(old)], old, "O'Neil")
    yield Case("", [user("Hello.")], old, new)
    yield Case("odd texts, none of which has `old` in it", draw.odd_conversation(), "Priya", new)
    yield Case("", [], old, new)


rename.judged_by(returns_a_new_one(rename))


# %% [markdown]
# ## What the model really reads
#
# A model does not read lists or dicts. Before each call, the list is turned into one string, the
# *prompt*. `llm.prompt` shows that string.
#
# Each family of models has its own layout for the prompt, called its *chat template*. So that we
# all see the same template, this cell asks for the recordings with `connect("recorded")`, even if
# you have a live model. If you changed `story`, the stand-in copies the recorded model's layout for
# you.

# %%
print(connect("recorded").prompt(story))

# %% [markdown]
# There are three things to notice in the recorded model's prompt.
#
# - `<|im_start|>` and `<|im_end|>` mark where each message starts and ends.
# - There is a message that we did not write, with a third role: `system`. This is the
#   *system prompt*, or system message. It comes first and holds standing instructions. This model
#   gets a default one when the list has none.
# - The string ends by opening an `assistant` message. All that the model does is write what comes
#   next.
#
# All of these *overheads* are tokens too. That is why this model read 29 tokens for the five words
# `Hi, my name is Priya.` Lesson 16, "Inside a call", shows how a prompt is cut into tokens and how
# the reply is written. You can take it straight after lesson 04.
#
# Optional: with a live model on Ollama, see what its own chat template makes of the list. It may
# have other marks, and a longer default system prompt or none.

# %%
if llm.name.startswith("ollama:"):
    print(llm.prompt(story))

# %% [markdown]
# ### Exercise: build the string
#
# Write `render`, which turns a list into the recorded model's layout: each message between its
# marks, and then the opening of the reply. Do not add a default system prompt. For a list in which
# the user says `Hi`, it returns this string, where `\n` is a new line:
#
# ```python
# "<|im_start|>user\nHi<|im_end|>\n<|im_start|>assistant\n"
# ```

# %%
from checker.expect import stored, user

render = Exercise(
    "render",
    hints=[
        "Start with an empty string, and add one piece for each message.",
        'A piece is `"<|im_start|>"`, the role, `"\\n"`, the content, then `"<|im_end|>\\n"`.',
        'After the loop, add `"<|im_start|>assistant\\n"` once. It opens the reply.',
    ],
    takeaway="A model reads one string and continues it. The list is how you build that string.",
    mistakes=[
        Mistake(
            "reply-not-opened",
            ' + "<|im_start|>assistant\\n"',
            "",
            "It ends with the last message, and does not open the reply.",
            "That opening is what tells the model that it is its turn to write.",
        ),
    ],
)


@render.starts_as
def starter(messages):
    """Return the one string that the model reads."""
    ...


@render.solved_by
def solution(messages):
    """Return the one string that the model reads."""
    text = ""
    for message in messages:
        text += "<|im_start|>" + message["role"] + "\n" + message["content"] + "<|im_end|>\n"
    return text + "<|im_start|>assistant\n"


@render.tried_on
def cases(draw):
    yield Case("", [user(draw.question())])
    yield Case("three messages", draw.conversation(2)[:-1])
    yield Case("", [user("Go on."), stored("Yes."), user("Go on.")])
    yield Case("a system prompt and three messages", draw.conversation(2, system=True)[:-1])
    yield Case("a list that ends with a reply", draw.conversation(1))
    odd = draw.odd_conversation()
    yield Case("", odd[:1])
    yield Case("an empty reply, and a text with space around it", odd[:3])
    yield Case("five messages, two of which are equal", odd[:5])


@render.differs_by
def how_often_the_reply_is_opened(got, want):
    opening, messages = "<|im_start|>assistant\n", want.given["messages"]
    if len(messages) > 1 and got.value == "".join(solution([each]) for each in messages):
        did = "Your string opens the reply after every message."
        raise Wrong("reply-opened-again", did, f"`{opening!r}` once, after the last message.")


# %% [markdown]
# **Takeaway:** the list is the memory. Append the question, send everything, append the reply.
