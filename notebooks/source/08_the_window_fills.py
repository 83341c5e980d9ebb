# %% [markdown]
# # 08 The window fills
#
# Every turn makes the list longer, and the whole list is sent every time. That cannot go on for
# ever. A model can handle only so many tokens in one call, and that limit is its
# *context window*. In this lesson you fill a window, and see what happens next.
# It takes about 20 minutes.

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
    "Sam chats with a model on Ollama, until the list is bigger than the window. Left to itself, "
    "what does Ollama do?",
    ["It raises an error", "It replies as if nothing were wrong", "It replies, and adds a warning"],
    answer=1,
    explanation="With the recorded model, nothing in the reply says that the list did not fit. "
    "Run on and see.",
)

# %% [markdown]
# ## A very small window
#
# Real windows hold thousands of tokens, or far more, and take a while to fill. Ollama has a
# setting for the size, `num_ctx`, so we can make one that fills in a few turns.
#
# `overflow="drop"` leaves Ollama to deal with a full window in its usual way. What happens next
# depends on the model, so these experiments use the recordings. There is a live one at the end.

# %%
WINDOW = 200
small = connect("recorded", num_ctx=WINDOW, overflow="drop")

# %% [markdown]
# Here is the loop that you know, with `max_tokens` to limit the length of each reply. At each turn
# it notes two sizes. One is `count_tokens(messages)`, the *estimate* that you have seen in the
# pictures, made without asking any model. The other is the usage: what the model really read.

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
figure = curves_chart(curves, "tokens", limit=WINDOW, limit_label="the window")
show_chart(figure, f"Our list grows: {sizes}. What the model read levels off: {read}.")

# %% [markdown]
# ## What the model really read
#
# Our list kept growing, but what the model read went flat under the window. The *server*, the
# program that runs the model, cut the list before the model saw it. Here is the prompt for the last
# question. (`messages[:-1]` is all but the last message, which is the reply.)

# %%
print(small.prompt(messages[:-1]))

# %% [markdown]
# Sam's hello is gone. Ollama keeps the system prompt and the newest message, and drops the oldest
# of the others, one by one, until the rest fits. The model did not forget the name: it never got
# to read it.
#
# Move the slider. How big must the window be to keep the name? The slider uses estimates, so it may
# cut a message or two away from where the server did.

# %%
window_slider(messages[:-1], WINDOW)

# %% [markdown]
# ### Exercise: catch the loss
#
# The usage gives the loss away. As you saw in lesson 04, each call resends all that the call before
# it read and wrote, and adds a question. So a call that reads **less than the call before
# read and wrote** has lost something.

# %%
print("call  read  wrote")
for index in range(len(usages)):
    usage = usages[index]
    print(f"{index:4} {usage.input_tokens:5} {usage.output_tokens:6}")  # 4, 5 and 6 are widths

# %% [markdown]
# Write `first_loss(usages)`. It takes a list like `usages`, in which each item has `.input_tokens`
# and `.output_tokens`. Return the index of the first call whose input is less than the input plus
# the output of the call before it. If there is no such call, return `None`.

# %%
# exercise: first_loss

# %% [markdown]
# Try yours on the real numbers, and compare with the table. (It gives `None` until you write it.)

# %%
print("The first loss was at call", first_loss(usages))

# %% [markdown]
# The rule suits a plain chat, and is not perfect. A very small loss can hide behind a long
# question. And some models *think* before they answer, writing tokens that count as output and are
# not resent.
#
# ## An error is better
#
# Not every server drops messages. Cloud providers refuse a list that is too long, and so do some
# of Ollama's newer back ends, the engines that run its models. Without `overflow="drop"`,
# `connect` asks Ollama to refuse too.

# %%
from goldfish.errors import ContextOverflow

strict = connect("recorded", num_ctx=WINDOW)
try:
    strict.send(messages[:-1])
except ContextOverflow as error:
    print("Refused:", error)

# %% [markdown]
# ## Nearly full

# %%
predict(
    "A list takes about 180 tokens of a 200-token window, and asks for a story. What comes back?",
    ["About 20 tokens of the story", "The whole story, however long", "An error"],
    answer=0,
    explanation="The window holds the list and the reply together.",
)

# %%
nearly_full = messages[:9] + [{"role": "user", "content": "Tell me a long story about one."}]
reply = strict.send(nearly_full)
print(reply.text)
print(reply.usage, "| finish:", reply.finish)

# %% [markdown]
# The reply needs room too. The list fitted, but the story broke off when the two together came to
# about 200 tokens. `reply.finish` says why a reply ended: `"stop"` if the model was done, and
# `"length"` if it was cut off.
#
# ### Exercise: leave room
#
# Write `careful_send(llm, messages, window, reserve)`. The *room* is what the list leaves of the
# window, going by `count_tokens(messages)`. `reserve` is the least room that you will accept.
#
# - If the room is less than `reserve`, send nothing and return `None`.
# - Otherwise send the list with `max_tokens` set to the room, and return the reply itself, not
#   just its text.

# %%
# exercise: careful_send

# %% [markdown]
# ## Optional: your own model
#
# This repeats the first experiment if you have a live model on Ollama. Yours may drop messages,
# or refuse. If it gets the name right, look for "Sam" in its other replies: the name may still be
# in the window there.

# %%
if llm.name.startswith("ollama:"):
    live = connect(llm.name, num_ctx=WINDOW, overflow="drop")
    talk = [messages[0]]
    try:
        for question in questions:
            talk.append({"role": "user", "content": question})
            reply = live.send(talk, max_tokens=40)
            talk.append({"role": "assistant", "content": reply.text})
            print(reply.usage.input_tokens, "tokens in:", reply.text)
    except ContextOverflow as error:
        print("Refused:", error)
else:
    print("This cell needs a live model on Ollama.")

# %% [markdown]
# **Takeaway:** when the list and its reply outgrow the window, something has to go. If you do not
# choose what, the server may choose for you, and not tell you. In the next lesson, you choose.
