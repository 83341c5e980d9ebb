# %% [markdown]
# # 01 Two calls
#
# In this lesson you tell a model your name, and then ask for it back. Allow about 20 minutes.

# %%
from checker import check
from goldfish.views.calls import show_calls
from llm import connect

llm = connect()
print(llm)

# %% [markdown]
# ## Predict
#
# Each use of `llm.send` is one *call*: a list of messages goes to the model, and one reply comes
# back. Here is a program with two calls.
#
# ```python
# llm.send([{"role": "user", "content": "Hi, my name is Priya."}])
# llm.send([{"role": "user", "content": "What is my name?"}])
# ```
#
# Choose an answer before you read on. Predictions are not scored, so feel free to guess.

# %%
predict(
    "What can the model know when it answers the second call?",
    [
        "The name, because it was told a moment ago",
        "The name, as long as both calls use the same `llm`",
        "Nothing about the name",
    ],
    answer=2,
    explanation="Nothing is carried from one call to the next. Run the two calls and see.",
)

# %% [markdown]
# ## Run it
#
# Run this as it is. Then put your own name in the first line, and run it again.
#
# <details><summary>New Python: f-strings</summary>
#
# In a string with an `f` before it, Python replaces `{my_name}` with the value of that variable.
#
# </details>

# %%
my_name = "Priya"

first = llm.send([{"role": "user", "content": f"Hi, my name is {my_name}."}])
second = llm.send([{"role": "user", "content": "What is my name?"}])

print("First reply: ", first.text)
print("Second reply:", second.text)

# %% [markdown]
# The second call does not know the name. A model may say so, or talk about privacy, or make one
# up. Yet you sent the name only a moment ago. Where did it go?
#
# ## Look at what was sent
#
# To help you learn, `llm.log` keeps a copy of each call on your side. The model never sees this
# log. Here are the last two calls.
#
# <details><summary>New Python: slices</summary>
#
# `llm.log[-2:]` is a *slice*: a new list of the last two items of `llm.log`.
#
# </details>

# %%
show_calls(llm.log[-2:])

# %% [markdown]
# Read the list of the second call. It has one message, and the name is not in it. That list is all
# that a model is given.
#
# A model is *stateless*: it keeps nothing from one call to the next. Think of it as a function.
# Messages go in, a reply comes out, and the call leaves the model unchanged. It has learnt a great
# deal in its training, but all that it knows about *this conversation* is in the list.
#
# The picture also counts *tokens*, the pieces that a model cuts text into. A token is a short word
# or part of a longer one. The number beside a message is an estimate for that message alone. The
# *usage* is for the whole call: the tokens read (*in*) and written (*out*). It is the model's own
# count, unless it says that it is an estimate. A model reads a little more than your messages, and
# the next lesson shows you what.
#
# ### Exercise: what can the model see?
#
# So when a model seems to forget, there is one question to ask first: was the fact in the list?
#
# Write `can_see`. It returns `True` if `word` occurs anywhere in the `content` of any message,
# whatever its role, and `False` if not.
#
# <details><summary>New Python: looking inside a string</summary>
#
# `in` looks inside a string: `"fish" in "goldfish"` is `True`.
#
# </details>

# %%
from checker.expect import stored, user

can_see = Exercise(
    "can_see",
    hints=[
        "The model reads every message of the list, whoever said it. So must your function.",
        '`word in message["content"]` tells you whether one message has the word.',
        "Loop over the messages and return `True` at the first that has it. Return `False` only "
        "after the loop, when none did.",
    ],
    takeaway="To learn what a model knows about a conversation, read the list that was sent.",
    mistakes=[
        Mistake(
            "missed-a-message", "messages:", "messages[-1:]:", "It reads only the last message."
        ),
        Mistake(
            "missed-a-message",
            "if word",
            'if message["role"] == "user" and word',
            "It reads only what the user said, but the model reads every role.",
        ),
    ],
)


@can_see.starts_as
def starter(messages, word):
    """Return True if the word is in the text of any message, and False if not."""
    ...


@can_see.solved_by
def solution(messages, word):
    """Return True if the word is in the text of any message, and False if not."""
    for message in messages:  # noqa: SIM110
        if word in message["content"]:
            return True
    return False


@can_see.tried_on
def cases(draw):
    word = draw.cities(1)[0]
    for turns in (1, 2):
        for index in range(2 * turns + 1):
            messages = draw.conversation(turns, system=True)
            messages[index]["content"] = f"We met in {word} last May."
            yield Case(f"a list with the word in the message at index {index}", messages, word)
    yield Case("", [user(f"I like {word} best.")], word)
    yield Case("a word at the very start of a text", [user(f"{word} is my home.")], word)
    yield Case("", [user(f"I live in {word}.")], word)
    yield Case("a word at the very end of a text", [user(f"I live in {word}")], word)
    yield Case("", [user(word)], word)
    yield Case("", [user(f"{word}? I love {word}!")], word)
    yield Case("", [user(f"Dear Sam,\nI am in {word}.")], word)
    yield Case("", [user("Hi."), stored(""), user(f"I am in {word}.")], word)
    yield Case("", [user("I am Mary Ann.")], "Mary Ann")
    yield Case("", [user("I am Mary.")], "Mary Ann")
    yield Case("a word with a character that is special in a regex", [user("It is $5.")], "$5")
    yield Case("a word whose dot is no regex pattern", [user("My arm hurts.")], "a.m")
    yield Case("a word inside a longer one", [user("I have a goldfish.")], "fish")
    yield Case("", [user("I have a fish.")], "goldfish")
    yield Case("", [user(f"I like {word}."), stored(f"So {word} it is.")], word)
    yield Case("", [user("It is gold"), stored("fish are not")], "goldfish")
    yield Case("a list without the word", draw.conversation(2), word)
    yield Case("odd texts and an empty one, without the word", draw.odd_conversation(), word)
    long = [user(f"{'Hm. ' * 300}I am in {word}."), stored("I see."), *draw.conversation(30)]
    yield Case("62 messages, with the word at the end of a long first one", long, word)
    for not_content in ("role", "user"):
        yield Case("", [user("Hello."), stored("Hi.")], not_content)
    yield Case("", [], word)


@can_see.differs_by
def where_the_word_is(got, want):
    messages, word = want.given.values()
    if got.after != want.after or not isinstance(got.value, bool):
        return
    did = f"Your function returned `{got.value}`."
    for index, message in enumerate(messages):
        if word in message["content"]:
            needed = f"`True`: the word is in the `content` of the message at index {index}."
            raise Wrong("wrong-value", did, needed)
        if word == message["role"] or word in message:
            needed = "`False`. Only the `content` counts, and not a message's role or its keys."
            raise Wrong("wrong-value", did, needed)


# %% [markdown]
# Try it on your last two calls. `call.sent` is the list that a call sent.

# %%
for call in llm.log[-2:]:
    verdict = can_see(call.sent, my_name)
    if verdict is None:
        print("can_see returned nothing. Finish it above, then run this cell again.")
    else:
        print(verdict, call.sent)

# %% [markdown]
# ### Exercise: one call that works
#
# Get your name back with a single call.
#
# 1. Put one user message in `messages` that gives a name and asks for it, such as
#    `My name is Priya. What is my name?`
# 2. Send the list with `llm.send`, and print the text of the reply.
#
# Use your own name, and any language that you like. With no live model, the example has a
# recording, and the stand-in answers other words. The check does not judge the reply. It reads the
# log, to see what you really sent.

# %%
from checker.judges.own_words import expect_fact_and_question
from checker.judges.really_sent import expect_conversation

one_call = Exercise(
    "one_call",
    variable="messages",
    hints=[
        "The model can use only what is in this one list. What must be in it?",
        'Make a list of one dict, with the role `"user"` and both sentences as its content.',
        "Then send it: `reply = llm.send(messages)`, and `print(reply.text)`.",
    ],
    takeaway="The model can use a fact only when the fact travels in the same call.",
)


@one_call.starts_as
def starter(llm):
    messages = []  # put your message in this list

    # Then send the list, and print the text of the reply.
    return messages


@one_call.solved_by
def solution(llm):
    messages = [{"role": "user", "content": "My name is Priya. What is my name?"}]

    reply = llm.send(messages)
    print(reply.text)
    return messages


@one_call.judged_by
def judge_one_call(answer, draw):
    messages = expect_conversation(answer, turns=1)
    expect_fact_and_question(messages, "name", one_turn=True)
    roles = [message["role"] for message in messages]
    if "assistant" in roles[:-1]:
        raise Wrong(
            "two-calls",
            "Your list has a reply in the middle, so it is the list of more than one call.",
            "A single call, with one user message that gives the name and asks for it.",
            messages=messages,
            index=roles.index("assistant"),
        )


# %% [markdown]
# ## But chat apps do remember
#
# They keep the messages for you, and send the earlier ones again with each new question.
#
# A *provider* is whoever runs the model for you: Ollama on your own computer, or a company in the
# cloud, which charges for it. Some cloud providers offer a conversation id, so that you send only
# the id and your new message. That moves the list to their computer, but the model still reads it
# at every call, and you are still billed for it.
#
# **Takeaway:** a model keeps nothing between calls. If a fact is not in the list that you send,
# the model does not have it.
