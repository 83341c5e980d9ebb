# %% [markdown]
# # 03 A turn function
#
# Nobody wants to write the three steps of a turn by hand each time. In this lesson you put them in
# a function, and then hunt the bugs that such functions often have. None of these bugs raises an
# error, which is why they are worth meeting here. Allow about 35 minutes.

# %%
from checker import check
from goldfish.views.conversation import show
from llm import connect, ollama_settings

llm = connect()
print(llm)

# %% [markdown]
# ## The same list in another library
#
# `llm.send` belongs to this course, but the list does not. Here is Ollama's own Python package.
# You can skim the two lines of set-up, which point its `chat` function at your Ollama model or at
# the recordings. In a program of your own you would write `from ollama import chat`, and set
# `MODEL` to a name such as `"llama3.2"`.

# %%
import ollama

MODEL, settings = ollama_settings(llm)
chat = ollama.Client(**settings).chat

hello = [{"role": "user", "content": "Say hello in five words or fewer."}]
response = chat(model=MODEL, messages=hello, options={"temperature": 0})
print(response.message.content)

# %% [markdown]
# The reply's text is `response.message.content` here. *Temperature* is how much chance goes into
# the choice of each token. At 0, the model takes the likeliest one.
#
# ### Exercise: the forgotten colour
#
# This loop tells the model a favourite colour, and then asks for it. Run it as it is: the reply can
# only be a guess, or say that it does not know. Find the bug and fix it. Then put in your own
# colour, in your own words if you like, and see it come back.

# %%
from checker.judges.own_words import expect_fact_and_question
from checker.judges.really_sent import expect_conversation

teal = Exercise(
    "teal",
    variable="messages",
    starter_fails_with="history-rebuilt",
    hints=[
        "Print `len(messages)` just before the call to `chat`. What should it be the second time?",
        "`messages = []` makes a new, empty list each time that it runs. How often does it run?",
        "Move that line above the loop.",
    ],
    takeaway="Make the list once, outside the loop. This is the same in every library.",
)


@teal.starts_as
def starter(chat, MODEL):
    questions = ["My favourite colour is teal.", "What is my favourite colour?"]

    for question in questions:
        messages = []
        messages.append({"role": "user", "content": question})
        response = chat(model=MODEL, messages=messages, options={"temperature": 0})
        messages.append({"role": "assistant", "content": response.message.content})

    print(response.message.content)
    return messages


@teal.solved_by
def solution(chat, MODEL):
    questions = ["My favourite colour is teal.", "What is my favourite colour?"]

    messages = []
    for question in questions:
        messages.append({"role": "user", "content": question})
        response = chat(model=MODEL, messages=messages, options={"temperature": 0})
        messages.append({"role": "assistant", "content": response.message.content})

    print(response.message.content)
    return messages


@teal.judged_by
def judge_teal(answer, draw):
    expect_fact_and_question(expect_conversation(answer, turns=2), "colour")


# %% [markdown]
# ## Why store the reply?
#
# The last step of a turn, appending the reply, is easy to leave out. Would anyone notice?

# %%
predict(
    "The user gives a favourite colour, and the model makes up a name for a robot. We store none "
    "of the replies. Which fact is lost?",
    ["A name that the model made up", "The user's favourite colour", "Both", "Neither"],
    answer=0,
    explanation="The colour is in a user message, so it survives. That is how this bug gets past a "
    "quick test.",
)

# %% [markdown]
# `ask_twice` sends two messages in one conversation, and stores the first reply only if
# `keep_reply` is `True`. Models guess differently, so we pass it the recorded model as its `llm`.


# %%
def ask_twice(llm, first, second, keep_reply):
    history = [{"role": "user", "content": first}]
    reply = llm.send(history)
    print("First reply: ", reply.text)
    if keep_reply:
        history.append({"role": "assistant", "content": reply.text})
    history.append({"role": "user", "content": second})
    print("Second reply:", llm.send(history).text)


recorded = connect("recorded")
tell = "My favourite colour is teal."
ask_twice(recorded, tell, "What is my favourite colour?", keep_reply=False)

# %% [markdown]
# The colour is still in the list with no reply stored, because the user said it. Now for something
# that only the model said:

# %%
invent = "Invent a name for a pet robot. Reply with the name only."
recall = "Which name did you choose?"

print("With the reply stored")
ask_twice(recorded, invent, recall, keep_reply=True)
print()
print("Without it")
ask_twice(recorded, invent, recall, keep_reply=False)

# %% [markdown]
# Asked in these words, the recorded model chose RoboPaws. Without its own reply, it did not say "I
# don't know". It invented RoboBuddy, and handed that over as if it remembered.
#
# Optional: try your live model. It may invent the same name twice, which looks like memory and is
# only habit.

# %%
if llm.kind == "live":
    ask_twice(llm, invent, recall, keep_reply=False)

# %% [markdown]
# ### Exercise: the turn function
#
# Write `turn`. It appends `user_text` to `messages` as a user message, sends the list with
# `llm.send`, appends the reply, and returns the reply's text. It appends to the list that it was
# given, and not to a copy, so that the caller can pass that list again for the next turn.
#
# The check calls your function with an `llm` of its own, which notes what it is sent.

# %%
from checker.behaviour import Script
from checker.expect import stored, user

turn = Exercise(
    "turn",
    hints=[
        "These are the three steps of lesson 02, and then a `return`.",
        "Change the list that you were given, with `messages.append(...)`. After "
        "`messages = messages + [...]` the name means a new list, which the caller never sees.",
        'Append `{"role": "user", "content": user_text}`, call `llm.send(messages)`, append '
        "`reply.text` as the assistant, and return `reply.text`.",
    ],
    takeaway="One turn adds two messages to the caller's list: the question and the reply.",
    mistakes=[
        Mistake(
            "earlier-messages-lost",
            "send(messages)",
            "send(messages[-3:])",
            "It sends only the newest three messages.",
        ),
    ],
)


@turn.starts_as
def starter(llm, messages, user_text):
    """Take one turn on the caller's list, and return the text of the reply."""
    ...


@turn.solved_by
def solution(llm, messages, user_text):
    """Take one turn on the caller's list, and return the text of the reply."""
    messages.append({"role": "user", "content": user_text})
    reply = llm.send(messages)
    messages.append({"role": "assistant", "content": reply.text})
    return reply.text


@turn.tried_on
def one_turn_cases(draw):
    starts = {
        "an empty list": [],
        "a list with one earlier turn": draw.conversation(1),
        "a list with three earlier turns": draw.conversation(3),
        "a list that starts with a system prompt": draw.conversation(1, system=True),
        "a list with 60 earlier turns": draw.conversation(60),
    }
    for about, messages in starts.items():
        yield Case(f"one turn on {about}", Script([draw.answer()]), messages, draw.question())
    again = [user("Go on."), stored(draw.answer())]
    yield Case("a user who says the same thing twice", Script([draw.answer()]), again, "Go on.")
    yield Case(
        "a model that says the same thing twice", Script([again[1]["content"]]), again, "Eh?"
    )
    question, reply = ("\n".join(say() for _ in range(40)) for say in (draw.question, draw.answer))
    yield Case("a question and a reply of many lines", Script([reply]), again, question)
    yield Case("a model whose reply is empty", Script([""]), again, draw.question())
    yield Case("a model that repeats the question", Script(["Hello!"]), again, "Hello!")
    odd = draw.odd_conversation()
    yield Case("odd texts, and an empty one", Script([draw.odd_text()]), odd, draw.odd_text())


# %% [markdown]
# With `turn` written, each question takes one line. This list starts with a system prompt of our
# own. Try your own colour, or any other fact and a question about it.

# %%
talk = [{"role": "system", "content": "Answer in one short sentence."}]
if turn(llm, talk, "My favourite colour is teal.") is None:
    print("turn returned nothing. Finish it above, then run this cell again.")
else:
    print(turn(llm, talk, "What is my favourite colour?"))
show(talk)

# %% [markdown]
# ## A bug that only notebooks have
#
# The list is made in one cell here, and filled in the next.

# %%
notes = []

# %% [markdown]
# **Run the next cell three times.** It is the one cell in this course that is not safe to run
# twice, on purpose.

# %%
notes.append({"role": "user", "content": "My boat is called Heron."})
show(notes)

# %% [markdown]
# The code on the page shows one message, but the list in the kernel has gained one at each run. The
# fix is to make a list in the same cell that fills it.
#
# ## Four functions to fix
#
# Each function below seems to work. Read it and guess what is wrong. Then run it and its check,
# which shows you the damage, and fix it.
#
# ### Exercise: the interview
#
# `interview` should hold one conversation: the instructions as its system prompt, then each
# question followed by its reply. It has two bugs.

# %%
from checker.behaviour import Script

interview = Exercise(
    "interview",
    starter_fails_with="reply-not-appended",
    hints=[
        "There are two bugs. Write out by hand the list that the second call sends.",
        "One line runs too often, and one line is missing.",
        "Add the system prompt once, before the loop. Append each reply as the assistant.",
    ],
    takeaway="The system prompt goes in once, at the top. Every reply goes in too.",
)


@interview.starts_as
def starter(llm, instructions, questions):
    """Ask the questions in one conversation, and return the whole list."""
    messages = []
    for question in questions:
        messages.append({"role": "system", "content": instructions})
        messages.append({"role": "user", "content": question})
        reply = llm.send(messages)
        print(reply.text)
    return messages


@interview.solved_by
def solution(llm, instructions, questions):
    """Ask the questions in one conversation, and return the whole list."""
    messages = [{"role": "system", "content": instructions}]
    for question in questions:
        messages.append({"role": "user", "content": question})
        reply = llm.send(messages)
        messages.append({"role": "assistant", "content": reply.text})
    return messages


@interview.tried_on
def cases(draw):
    for turns in (1, 2, 3):
        texts = [message["content"] for message in draw.conversation(turns, system=True)]
        yield Case(
            f"a list of {turns} questions" * (turns > 1), Script(texts[2::2]), texts[0], texts[1::2]
        )
    yield Case("the same question twice", Script(texts[2::2]), texts[0], [texts[1]] * 2)
    yield Case("the same reply three times", Script(["Yes."] * 3), texts[0], texts[1::2])
    replies = Script(["", draw.odd_text(), texts[2]])
    yield Case("a model whose first reply is empty", replies, draw.odd_text(), texts[1::2])
    texts = [message["content"] for message in draw.conversation(12, system=True)]
    yield Case("a list of 12 questions", Script(texts[2::2]), texts[0], texts[1::2])


# %% [markdown]
# ### Exercise: strangers
#
# `ask` continues the list that you give it, even an empty one. With no list, it should start a new
# conversation. Yet two people who each call `ask(llm, "...")` can learn each other's secrets.
#
# <details><summary>New Python: default values</summary>
#
# In the first line of `ask`, `messages=[]` gives a *default*: the value to use when the caller
# gives none.
#
# </details>

# %%
from checker.behaviour import Script

ask = Exercise(
    "ask",
    starter_fails_with="shared-list",
    hints=[
        "Python makes a default value once, when the `def` runs, and not at each call.",
        "So every call without a list shares that one `[]`. Use `None` as the default instead.",
        "Start the function with `if messages is None:` and make the new list there.",
    ],
    takeaway="A default of `[]` is one list for everybody. Default to `None`, and make it inside.",
)


@ask.starts_as
def starter(llm, user_text, messages=[]):
    """Take a turn on `messages`. With no list given, start a new conversation."""
    messages.append({"role": "user", "content": user_text})
    reply = llm.send(messages)
    messages.append({"role": "assistant", "content": reply.text})
    return reply.text


@ask.solved_by
def solution(llm, user_text, messages=None):
    """Take a turn on `messages`. With no list given, start a new conversation."""
    if messages is None:
        messages = []
    messages.append({"role": "user", "content": user_text})
    reply = llm.send(messages)
    messages.append({"role": "assistant", "content": reply.text})
    return reply.text


@ask.tried_on
def cases(draw):
    for who in ("one person who gives no list", "a second person who gives no list"):
        yield Case(who, Script([draw.answer()]), draw.question())
    for case in one_turn_cases(draw):
        script, messages, question = case.arguments
        yield Case(case.about, script, question, messages)


# %% [markdown]
# ### Exercise: the call that fails
#
# A call can fail: a model may be too slow, or the network may be down. `llm.send` then raises an
# error, which ends the function at that line, and the user tries again. When that happens,
# `safe_turn` should leave the list exactly as it was before the turn. It must not hide the error.
#
# <details><summary>New Python: joining lists</summary>
#
# You may find `+` useful. `[1, 2] + [3]` makes a new list, `[1, 2, 3]`, and changes neither part.
#
# </details>

# %%
from checker.behaviour import Script
from checker.expect import stored, user
from goldfish.errors import ModelTimeout, ProviderError, SetupError

safe_turn = Exercise(
    "safe_turn",
    starter_fails_with="question-left-behind",
    hints=[
        "When `llm.send` raises, the lines after it never run. Which line has run already?",
        "The model must get the question, but `messages` must not have it yet. So send a second "
        "list, made of all that is in `messages` and then the question.",
        "`messages + [question]` is such a list. Send that, and only then append the question "
        "and the reply to `messages`.",
    ],
    takeaway="Send first and append afterwards, and a failed call leaves no trace in the list.",
    mistakes=[
        Mistake(
            "question-left-behind",
            "    reply = llm.send(messages + [question])\n    messages.append(question)\n",
            "    messages.append(question)\n    reply = llm.send(messages)\n",
            "When the call fails, its question stays in the list.",
            "When the user tries again, the model gets the same question twice in a row.",
        ),
    ],
)


@safe_turn.starts_as
def starter(llm, messages, user_text):
    """Take one turn. If the call fails, let the error through and leave the list as it was."""
    question = {"role": "user", "content": user_text}
    messages.append(question)
    reply = llm.send(messages)
    messages.append({"role": "assistant", "content": reply.text})
    return reply.text


@safe_turn.solved_by
def solution(llm, messages, user_text):
    """Take one turn. If the call fails, let the error through and leave the list as it was."""
    question = {"role": "user", "content": user_text}
    reply = llm.send(messages + [question])
    messages.append(question)
    messages.append({"role": "assistant", "content": reply.text})
    return reply.text


@safe_turn.tried_on
def cases(draw):
    yield from one_turn_cases(draw)
    for messages, error in [
        (draw.conversation(1), ModelTimeout("The model took too long.")),
        ([], SetupError("Ollama is not running.")),
        ([user("Go on."), stored(draw.answer())], ProviderError("The network is down.")),
        ([*draw.conversation(1, system=True), user("Go on.")], ModelTimeout("Still too slow.")),
    ]:
        about = f"a call that raises `{type(error).__name__}`"
        yield Case(about, Script([error] * 9), messages, "Go on.")


@safe_turn.leaves_free
def trying_again(did):
    if did.error:
        del did.sent[1:]


# %% [markdown]
# ### Exercise: a reply in pieces
#
# Chat apps show a reply while it is still being written. This is called *streaming*. `llm.stream`
# takes a list as `llm.send` does, and gives you the text piece by piece. We print a `|` after each:

# %%
for piece in llm.stream([{"role": "user", "content": "Name three colours."}]):
    print(piece, end="|")

# %% [markdown]
# `stream_turn` prints the pieces properly, but spoils the list. Fix it, and keep the streaming:
# each piece is printed as soon as it arrives.

# %%
from checker.judges.streaming import judge_streaming

stream_turn = Exercise(
    "stream_turn",
    starter_fails_with="stream-chunks-appended",
    hints=[
        "How many times does the last `messages.append` run for one reply?",
        "The loop should only print and collect. Append once, when the reply is complete.",
        "Move that line out of the loop, and store `text` in place of `piece`.",
    ],
    takeaway="Streaming changes how a reply arrives. It is still one message.",
)


@stream_turn.starts_as
def starter(llm, messages, user_text):
    """Take one turn, printing the reply as it arrives. Return its whole text."""
    messages.append({"role": "user", "content": user_text})
    text = ""
    for piece in llm.stream(messages):
        print(piece, end="")
        text += piece
        messages.append({"role": "assistant", "content": piece})
    return text


@stream_turn.solved_by
def solution(llm, messages, user_text):
    """Take one turn, printing the reply as it arrives. Return its whole text."""
    messages.append({"role": "user", "content": user_text})
    text = ""
    for piece in llm.stream(messages):
        print(piece, end="")
        text += piece
    messages.append({"role": "assistant", "content": text})
    return text


stream_turn.tried_on(one_turn_cases)
stream_turn.judged_by(judge_streaming)

# %% [markdown]
# The check of `stream_turn` never makes a stream fail, so an answer can pass and still have the bug
# that you fixed in `safe_turn`. Our own solution has that bug. It appends the question before the
# call, so if the stream fails halfway, the question stays in the list with no reply.
#
# In a real program, use the same fix as in `safe_turn`: send first, and append afterwards. Once
# your check passes, change these lines of your function. The check accepts this version too.
#
# ```python
# question = {"role": "user", "content": user_text}  # do not append it yet
# for piece in llm.stream(messages + [question]):
#     ...  # print and collect the pieces, as before
# messages.append(question)  # just before you append the reply
# ```
#
# **Takeaway:** after every turn, the list should have gained exactly one question and one reply.
# A good answer from the model does not prove that it has, so look at the list.
