# %% [markdown]
# # 08 The window fills
#
# Every turn makes the list longer, and the whole list is sent every time. That cannot go on for
# ever. A model can handle only so many tokens in one call, and that limit is its
# *context window*. In this lesson you fill a window, and see what happens next.
# Allow about 30 minutes.

# %%
from checker import check
from goldfish import count_tokens
from goldfish.views.charts import curves_chart, show_chart
from goldfish.views.window import window_slider
from llm import connect

llm = connect()
print(llm)

# %%
predict(
    "Sam chats with a model on Ollama, until the list is bigger than the window. By default, "
    "what does Ollama do?",
    ["It raises an error", "It replies as if nothing were wrong", "It replies, and adds a warning"],
    answer=1,
    explanation="With the recorded model, as with many on Ollama, nothing in the reply says that "
    "the list did not fit. Run the cells and see.",
)

# %% [markdown]
# ## A very small window
#
# Real windows hold thousands of tokens, or far more, and take a while to fill. Ollama has a
# setting for the size, `num_ctx`, so we can make one that fills in a few turns.
#
# `overflow="drop"` lets Ollama deal with a full window in its usual way. Not every model accepts so
# small a window, so this lesson uses the recordings. Leave the questions below as they are, because
# only those words were recorded. You can try your own model at the end.

# %%
WINDOW = 200
small = connect("recorded", num_ctx=WINDOW, overflow="drop")

# %% [markdown]
# Here is the usual loop of turns, with one new argument: `max_tokens=40` cuts off any reply at 40
# tokens. At each turn the loop notes two sizes:
#
# - `count_tokens(messages)` is an *estimate* of the list's size, made without asking any model. You
#   have seen it in the pictures.
# - The usage says how many tokens the model really read.

# %%
questions = [
    "Hello, my name is Sam.",
    "What do goldfish eat?",
    "How long do goldfish live?",
    "How big a tank do they need?",
    "Do they ever sleep?",
    "Why are they orange?",
    "Can they live in a pond?",
    "Do they like company?",
    "What is my name?",
]

messages = [{"role": "system", "content": "Answer in one short sentence."}]
sizes = []
usages = []

for question in questions:
    messages.append({"role": "user", "content": question})
    sizes.append(count_tokens(messages))
    reply = small.send(messages, max_tokens=40)
    messages.append({"role": "assistant", "content": reply.text})
    usages.append(reply.usage)

print("First:", messages[1]["content"])
print("Last: ", messages[-2]["content"])
print("Reply:", messages[-1]["content"])

# %% [markdown]
# There was no error, and the name is still in our list. Yet the model does not know it. The two
# sizes show why.

# %%
read = [usage.input_tokens for usage in usages]
curves = {"our list (estimate)": sizes, "what the model read": read}
figure = curves_chart(curves, "tokens", xlabel="call", limit=WINDOW, limit_label="the window")
show_chart(figure, f"Our list grows: {sizes}. What the model read levels off: {read}.")

# %% [markdown]
# ## What the model really read
#
# Our list kept growing, but the number of tokens that the model read stopped growing, and stayed
# under 200. The *server*, the program that runs the model, cut the list before the model saw it.
# Here is the prompt for the last question. We leave out the last message of the list, which is the
# reply to that question.
#
# <details><summary>New Python: a list without its last item</summary>
#
# The slice `messages[:-1]` is a new list of all the items but the last.
#
# </details>

# %%
print(small.prompt(messages[:-1]))

# %% [markdown]
# The message "Hello, my name is Sam." is gone. Ollama keeps the system prompt and the newest
# message. It drops the other messages one by one, oldest first, until the list fits. It keeps no
# room free for the reply. The model did not forget the name: in this call, it was never given the
# name.
#
# Move the slider. How big must the window be to keep the name? The slider uses estimates, so it may
# drop a message or two more, or fewer, than the server did.

# %%
window_slider(messages[:-1], WINDOW, usages[-1])

# %% [markdown]
# ## The numbers show it
#
# You can detect the loss from the usage. As you saw in lesson 04, each call resends everything that
# the previous call read and wrote, and adds a question. So if a call reads **fewer tokens than the
# previous call read and wrote together**, something was dropped.
#
# For example, call 1 below read 27 tokens and wrote 10, which is 37 together. Call 2 read 53, which
# is more than 37, so it shows no loss. Find the first call in the table that does show a loss.
#
# The calls count from 1, as on the chart. A list's indexes count from 0, so call 1 is `usages[0]`.

# %%
print("call  read  wrote  together")
for index in range(len(usages)):
    usage = usages[index]
    # The number after each colon is the width of the column.
    row = f"{index + 1:4} {usage.input_tokens:5} {usage.output_tokens:6} {usage.total_tokens:9}"
    print(f"{row}   usages[{index}]")

# %% [markdown]
# For some calls, "together" is more than 200, although the window holds only 200 tokens. That is a
# second kind of loss, and we come back to it below.
#
# The next exercise compares each call with the previous one. This cell does the same with `sizes`.
#
# <details><summary>New Python: comparing neighbours in a list</summary>
#
# To compare each item of a list with the one before it, loop over the indexes.
# `range(1, len(sizes))` starts at 1, because item 0 has nothing before it.
#
# </details>

# %%
for index in range(1, len(sizes)):
    print("Our list went from", sizes[index - 1], "to", sizes[index])

# %% [markdown]
# ### Exercise: catch the loss
#
# Write `first_loss(usages)`. It takes a list like `usages`, in which each item has `.input_tokens`
# and `.output_tokens`. Return the index of the first call whose input is less than the previous
# call's input plus output. If there is no such call, return `None`.
#
# <details><summary>New Python: returning from inside a loop</summary>
#
# A `return` inside a loop ends the whole function at once. That is useful when you want only the
# first match.
#
# </details>

# %%
from checker.verdict import brief
from goldfish import Usage
from goldfish.support.text import plural

first_loss = Exercise(
    "first_loss",
    hints=[
        "Loop over the indexes, so that you can look at `usages[i]` and `usages[i - 1]` together.",
        "`usages[0]` has no call before it, so start at 1: `for i in range(1, len(usages))`.",
        "Inside the loop, `return i` if the input of `usages[i]` is less than the input plus the "
        "output of `usages[i - 1]`. After the loop, `return None`.",
    ],
    takeaway="The reply never says that something was dropped, but the usage can show it.",
    mistakes=[
        Mistake(
            "output-ignored",
            " + before.output_tokens",
            "",
            "It finds a loss only where the input got smaller. It does not count the previous "
            "call's output.",
        ),
    ],
)


@first_loss.starts_as
def starter(usages):
    """The index of the first call that read less than the call before it read and wrote."""
    ...


@first_loss.solved_by
def solution(usages):
    """The index of the first call that read less than the call before it read and wrote."""
    for i in range(1, len(usages)):
        before = usages[i - 1]
        if usages[i].input_tokens < before.input_tokens + before.output_tokens:
            return i
    return None


@first_loss.tried_on
def cases(draw):
    # How much more each call reads than the one before it read and wrote. A reply is over 20.
    for growth in (
        [12],
        [-50],
        [-1],
        [0],
        [1],
        [9, -70],
        [12, 9, 15],
        [10, -8, 11],
        [9, 13, -1],
        [10, -45, 12, -50],
        [9, 8, 11, 0, -40],
    ):
        outputs = iter([30, 38, 22, 35, 26, 33])
        usages = [Usage(draw.randint(100, 140), next(outputs))]
        for step in growth:
            usages.append(Usage(usages[-1].total_tokens + step, next(outputs)))
        yield Case(f"the usages of {plural(len(usages), 'call')}", usages)
    first = Usage(draw.randint(100, 140), 30)
    more = Usage(first.total_tokens + 9, 22)
    yield Case("a last call with the same counts as the first", [first, more, first])
    yield Case("two calls with the same counts", [first, first])
    silent = Usage(first.total_tokens, 0)
    yield Case("a call that wrote nothing", [first, silent, Usage(silent.input_tokens, 22)])
    cached = Usage(more.input_tokens, 22, cached_tokens=first.input_tokens)
    yield Case("a call that read most of its input from a cache", [first, cached])
    many = [Usage(100 + 40 * call, 30) for call in range(30)]
    yield Case("31 calls, of which only the last has lost something", [*many, many[-2]])
    yield Case("the usage of one call", [Usage(draw.randint(100, 140), 30)])
    yield Case("no calls at all", [])


@first_loss.differs_by
def which_call(got, want):
    if got.after == got.given:
        usages, index = got.given["usages"], want.value
        needed = "`None`: no call read less than the one before it read and wrote."
        if index is not None:
            needed = (
                f"`{index}`: `usages[{index}]` read {usages[index].input_tokens}, and the call "
            )
            needed += f"before it read and wrote {usages[index - 1].total_tokens}."
        raise Wrong("wrong-value", f"Your function returned {brief(got.value)}.", needed)


# %% [markdown]
# Try your function on the real numbers, and find the index that it returns in the table's last
# column. (Until you have written the function, it returns `None`.)

# %%
print("The first loss is at index", first_loss(usages), "of usages.")

# %% [markdown]
# This rule works for a plain chat, but it can be wrong in two ways:
#
# - It can miss a small loss. If the new question adds more tokens than were dropped, the input
#   still looks big enough.
# - It can report a loss where there is none. Some models *think* before they answer. Their thinking
#   counts as output but is not resent, so the next input looks too small.
#
# ## An error is better
#
# Not every server drops messages. Cloud providers refuse a list that is too long, and so does
# Ollama with some models. An error is better than a silent loss, because your program can see it
# and decide what to do.
#
# If you leave out `overflow="drop"`, `connect` asks Ollama to drop nothing, so you get an error
# from Ollama too. `strict` below is connected in that way.

# %%
from goldfish.errors import ContextOverflow

strict = connect("recorded", num_ctx=WINDOW)
try:
    strict.send(messages[:-1])
except ContextOverflow as error:
    print("Refused:", error)

# %% [markdown]
# ## The reply needs room too

# %%
predict(
    "A list fills about 180 tokens of a 200-token window, and asks for a long story. We send it "
    "with `strict`, so nothing may be dropped. What comes back?",
    ["About 20 tokens of the story", "The whole story, however long", "An error"],
    answer=0,
    explanation="The model reads its own reply as it writes, so the reply goes in the window too.",
)

# %%
nearly_full = messages[:9] + [{"role": "user", "content": "Tell me a long story about one."}]
reply = strict.send(nearly_full)
print(reply.text)
print(reply.usage, "| finish:", reply.finish)

# %% [markdown]
# The list fitted, but the story stopped when the list and the story together reached about 200
# tokens. `reply.finish` says why a reply ended: `"stop"` if the model was done, and `"length"` if
# the reply was cut off.
#
# So how did some calls in the table reach 224 tokens? They were sent with `small`, which lets
# Ollama drop tokens. Here is the same request for a story, sent with `small`, and with the reply
# limited to 80 tokens.

# %%
reply = small.send(nearly_full, max_tokens=80)
print(reply.text)
print(reply.usage, "| together:", reply.usage.total_tokens)

# %% [markdown]
# The window did not grow. When the window filled up in the middle of the reply, Ollama threw away
# about half of the tokens in it, oldest first, and let the model continue. The usage counts
# everything that was read and written, including the tokens that were then thrown away.
#
# This second kind of loss removes tokens, not whole messages, and it does not protect the system
# prompt. So the model wrote the end of the story without its instructions, and without Sam's first
# message.
#
# When there is no room for the reply, you lose something either way. With `strict` you lose the end
# of the reply. With `small` you lose the start of the list.
#
# ### Exercise: leave room
#
# Write `careful_send(llm, messages, window, reserve)`. `window` is the size of the context window,
# in tokens. The *room* is the part of the window that is left for the reply: `window` minus
# `count_tokens(messages)`. `reserve` is the smallest room that you will accept.
#
# - If the room is less than `reserve`, send nothing and return `None`.
# - Otherwise send the list with `max_tokens` set to the room, and return the reply itself, not
#   just its text.
#
# For example, a list of 150 tokens in a window of 200 leaves room for 50 tokens. With `reserve=40`,
# you send it with `max_tokens=50`. With `reserve=60`, you do not send it.

# %%
from checker.behaviour import Script
from checker.expect import expect_calls
from checker.scripted import scripted
from checker.verdict import brief, case

CUT_SHORT = "The reply would be cut short, or the start of the list dropped to make room for it."

careful_send = Exercise(
    "careful_send",
    imports="from goldfish import count_tokens",
    hints=[
        "The room for the reply is the window minus the size of the list: "
        "`room = window - count_tokens(messages)`.",
        "Decide before you send: `if room < reserve: return None`.",
        "Otherwise `return llm.send(messages, max_tokens=room)`.",
    ],
    takeaway="The list and the reply share one window, so the list must leave room for the reply.",
    mistakes=[
        Mistake(
            "no-room-for-the-reply",
            "room < reserve",
            "room < 0",
            "It sends whenever the list itself fits, however little room that leaves.",
            CUT_SHORT,
        ),
        Mistake(
            "messages-not-tokens",
            "count_tokens(messages)",
            "len(messages)",
            "It counts the messages, and not their tokens.",
        ),
        Mistake(
            "sent-anyway",
            "return None",
            "llm.send(messages)\n        return None",
            "It returns `None` when there is too little room, but it has already sent the list.",
            "That call is paid for, and its reply is thrown away.",
        ),
    ],
)


@careful_send.starts_as
def starter(llm, messages, window, reserve):
    """Send only if at least `reserve` tokens of the window are left for the reply."""
    ...


@careful_send.solved_by
def solution(llm, messages, window, reserve):
    """Send only if at least `reserve` tokens of the window are left for the reply."""
    room = window - count_tokens(messages)
    if room < reserve:
        return None
    return llm.send(messages, max_tokens=room)


@careful_send.tried_on
def cases(draw):
    messages, reserve = draw.conversation(3, system=True)[:-1], draw.randint(20, 30)
    tokens = count_tokens(messages)
    rooms = [
        70,
        reserve - 10,
        reserve,
        reserve - 1,
        reserve + 1,
        2 * reserve,
        2 * reserve - 1,
        1,
        0,
        -15,
    ]
    # Only an answer that counts messages tells these two apart.
    rooms += [len(messages) + reserve - tokens - short for short in (0, 1)]
    for room in rooms:
        about = sizes(tokens, tokens + room, reserve)
        yield Case(about, Script([draw.answer()]), messages, tokens + room, reserve)
    odd = draw.odd_conversation()[:-1]
    tokens = count_tokens(odd)
    for window in (tokens + reserve, tokens + reserve - 1):
        about = f"no system prompt, {sizes(tokens, window, reserve)}"
        yield Case(about, Script([""]), odd, window, reserve)


def sizes(tokens, window, reserve):
    room = window - tokens
    return (
        f"a list of {tokens} tokens, `window={window}` and `reserve={reserve}`: the room is {room}"
    )


@careful_send.judged_by
def judge_the_cap(answer, draw):
    caps = []

    def note(request):
        caps.append(request.max_tokens)
        return draw.answer()

    for turns, room, reserve in [(2, 95, 30), (4, 1500, 400), (1, 25, 25), (1, 200_000, 50)]:
        messages = draw.conversation(turns, system=True)[:-1]
        tokens = count_tokens(messages)
        others = [
            (reserve, "`reserve`"),
            (room - reserve, "the room minus `reserve`"),
            (tokens + room, "the whole window"),
        ]
        caps.clear()
        with case(sizes(tokens, tokens + room, reserve)):
            llm = scripted(draw, note)
            answer(llm, messages, tokens + room, reserve)
            expect_calls(llm, 1)
            needed = f"`max_tokens={room}`: the whole room, which is the window minus the list."
            if caps == [None]:
                raise Wrong("reply-not-capped", "You sent the list with no `max_tokens`.", needed)
            if caps != [room]:
                equal = next((f" That equals {v}." for n, v in others if caps == [n]), "")
                did = f"You set `max_tokens` to {brief(caps[0])}.{equal}"
                raise Wrong("wrong-cap", did, needed)


# %% [markdown]
# One warning about `max_tokens`: if a model thinks before it answers, its thinking counts towards
# that limit too. With a limit of 40, the model can be cut off before its answer begins, and then
# `reply.text` is empty. Such a model needs a reserve of hundreds of tokens, or more.
#
# ## Optional: your own model
#
# If you have a live model on Ollama, this cell repeats the first experiment on it. The result may
# differ from the one above, because Ollama does not give every model the window that you ask for:
#
# - A model that can read pictures gets a window of at least 2,048 tokens, which nine short turns do
#   not fill.
# - With some models, Ollama ignores `num_ctx` and uses the model's own, much larger window. It then
#   drops nothing, and refuses a list that is too long for that window.

# %%
if llm.name.startswith("ollama:"):
    live = connect(llm.name, num_ctx=WINDOW, overflow="drop")
    talk = [messages[0]]
    most = 0
    try:
        for question in questions:
            talk.append({"role": "user", "content": question})
            reply = live.send(talk)
            talk.append({"role": "assistant", "content": reply.text})
            most = max(most, reply.usage.input_tokens)
            print(reply.usage.input_tokens, "tokens in:", reply.text)
    except ContextOverflow as error:
        print("Refused:", error)

    print(f"\nThe list grew to about {count_tokens(talk)} tokens. The most read was {most}.")
    if most > WINDOW:
        print(f"So this model's window is bigger than the {WINDOW} that we asked for.")
else:
    print("This cell needs a live model on Ollama.")

# %% [markdown]
# Your model may read fewer than 200 tokens and still get the name right. If so, look for "Sam" in
# its later replies. The first message was dropped, but a reply that repeats the name may still be
# in the window.

# %% [markdown]
# **Takeaway:** when the list and its reply outgrow the window, something has to go. If you do not
# choose what, the server may choose for you, and not tell you. In the next lesson, you choose.
