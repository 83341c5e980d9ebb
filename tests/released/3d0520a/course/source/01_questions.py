# %% [markdown]
# # 01 Questions
#
# A conversation with a model is a list of messages. In this lesson you measure one.

# %%
messages = [
    {"role": "user", "content": "Which planet is largest?"},
    {"role": "assistant", "content": "Jupiter."},
    {"role": "user", "content": "And smallest?"},
]

# %%
predict(
    "What is `len(messages)`?",
    ["2, one for each question", "3, one for each message"],
    answer=1,
    explanation="A reply is a message too.",
)

# %%
len(messages)

# %% [markdown]
# ### Exercise: count the questions
#
# Write `count_questions`. It returns how many messages have the role `"user"`.

# %%
# A cell like this declares an exercise, and runs by itself, without the cells around it.
# In its place the learner gets the starter, and a cell that checks their answer.
count_questions = Exercise(
    "count_questions",
    hints=["Loop over the messages.", 'Count those whose `message["role"]` is `"user"`.'],
    takeaway="The role says who wrote a message.",
    # An edit of the solution. An answer that behaves like it on every case is told the sentence.
    mistakes=[Mistake("counts-replies", '"user"', '"assistant"', "It counts the replies.")],
)


@count_questions.starts_as
def starter(messages):
    """Return the number of messages from the user."""
    ...


@count_questions.solved_by
def solution(messages):
    """Return the number of messages from the user."""
    return sum(message["role"] == "user" for message in messages)


# An answer passes if it does what the solution does, on each case.
# `draw` is a random.Random, which can also make up a conversation.
@count_questions.tried_on
def cases(draw):
    yield Case("a question with no reply yet", draw.conversation(2)[:-1])
    yield Case("a system prompt first", draw.conversation(draw.randint(3, 6), system=True))
    yield Case("an empty list", [])


# %% [markdown]
# ### Exercise: the longest reply
#
# Write `longest_reply`. It returns the length of the longest `content` that has the role
# `"assistant"`, or 0 if there is none. This one is marked after you hand in.

# %%
# Of a private exercise, only the starter is handed out. `goldfish grade` has the rest.
longest_reply = Exercise("longest_reply", private=True)


@longest_reply.starts_as
def starter(messages):
    """Return the number of characters in the longest reply."""
    ...


@longest_reply.solved_by
def solution(messages):
    replies = [message["content"] for message in messages if message["role"] == "assistant"]
    return max(map(len, replies), default=0)


@longest_reply.tried_on
def cases(draw):
    for index in (1, 3, 5):
        messages = draw.conversation(3)
        messages[0]["content"] *= 9
        messages[index]["content"] *= 3
        yield Case(f"the longest reply at index {index}", messages)
    yield Case("no reply", draw.conversation(1)[:1])
