# %% [markdown]
# # 04 What it costs
#
# Every call sends the whole list, and the list only grows. In this lesson you measure what that
# does to tokens, time and money over 20 turns. It takes about 25 minutes.

# %%
import matplotlib.pyplot as plt

from checker import check
from goldfish.views.charts import curves_chart, show_chart, token_chart, use_course_style
from goldfish.views.cost import cost_sliders
from goldfish.views.notebook import progress
from goldfish.views.predict import predict
from llm import connect

use_course_style()
llm = connect()
print(llm)

# %%
predict(
    "All the turns of a conversation are about the same size. Compared with its first 10 turns, "
    "how many input tokens do all 20 take?",
    ["About the same", "About twice as many", "About four times as many"],
    answer=2,
    explanation="There are twice as many calls, and on average each is twice as long. "
    "You will measure it below.",
)

# %% [markdown]
# ## Twenty turns
#
# Here are 20 short questions, asked in one conversation. We keep each reply for its numbers.
# A live model may need a few minutes. `progress` shows how long is left.

# %%
topics = [
    *["soil", "seeds", "water", "sunlight", "compost", "weeds", "slugs", "frost", "tomatoes"],
    *["beans", "carrots", "herbs", "pots", "bees", "pruning", "mulch", "tools", "harvest"],
    *["storage", "winter"],
]

messages = [{"role": "system", "content": "You help a new gardener. Answer in one short sentence."}]
replies = []
lengths = []

for topic in progress(topics, "Turns"):
    messages.append({"role": "user", "content": f"Give me one tip about {topic}."})
    lengths.append(len(messages))
    reply = llm.send(messages)
    messages.append({"role": "assistant", "content": reply.text})
    replies.append(reply)

usages = [reply.usage for reply in replies]
for number in [1, 2, 3, 10, 20]:
    print(f"turn {number}: sent {lengths[number - 1]} messages; {usages[number - 1]}")

# %% [markdown]
# The last question is no longer than the first, yet it takes many times the input. A `usage` has
# the two counts as numbers: `usage.input_tokens` and `usage.output_tokens`.
#
# ### Exercise: how much is resent?
#
# A call's input has two parts. The *resent* part is all that the call before it read and wrote.
# The rest is *new*.
#
# Write `resent_tokens`, which returns a list with the resent part of each call. For these calls,
# it returns `[0, 50, 85]`:
#
# | call | input | output | resent |
# |-:|-:|-:|:-|
# | 1 | 30 | 20 | 0 |
# | 2 | 60 | 25 | 30 + 20 = 50 |
# | 3 | 95 | 15 | 60 + 25 = 85 |

# %%
# exercise: resent_tokens

# %% [markdown]
# ### Exercise: plot it
#
# matplotlib draws on an *axes*, usually called `ax`. These are all the methods that you need:
#
# | method | what it does |
# |:-|:-|
# | `ax.bar(positions, heights, label="name")` | draws a bar at each position |
# | `ax.bar(positions, heights, bottom=starts, label="name")` | draws bars that start above 0 |
# | `ax.set_xlabel("text")`, `ax.set_ylabel("text")` | label the two axes |
# | `ax.legend()` | shows which colour has which label |
#
# Write `plot_tokens`. `resent` and `new` are lists with a number for each turn. Draw the resent
# tokens as bars at the positions 1, 2, 3 and so on, and stack the new tokens on top of them. Label
# both axes, and add a legend.

# %%
# exercise: plot_tokens

# %% [markdown]
# Now draw the real conversation with your two functions. The plot is empty until both are written.

# %%
resent = resent_tokens(usages) or []
new = [usage.input_tokens - old for usage, old in zip(usages, resent, strict=False)]

fig, ax = plt.subplots()
plot_tokens(ax, resent, new)
show_chart(fig, f"Your stacked bars. Resent tokens: {resent}. New tokens: {new}.")

# %% [markdown]
# Here is ours, beside the length of the list. The new part stays small. The resent part climbs
# with `len(messages)`.

# %%
inputs = [usage.input_tokens for usage in usages]
show_chart(
    token_chart(usages, lengths),
    f"Input tokens climb from {inputs[0]} at turn 1 to {inputs[-1]} at turn 20, "
    f"while the list grows from {lengths[0]} to {lengths[-1]} messages.",
)

# %% [markdown]
# ## The running total
#
# Each bar is a call, and every call is paid for. So what counts is the sum of all the bars.
#
# ### Exercise: add them up
#
# Write `running_total`. For each call, it gives the input tokens of that call and all those before
# it. For inputs of 30, 60 and 95, it returns `[30, 90, 185]`.

# %%
# exercise: running_total

# %% [markdown]
# The chart compares that total with what it would be if only the first call's tokens were sent
# each time.

# %%
totals = [sum(inputs[:turns]) for turns in range(1, 21)]
flat = [inputs[0] * turns for turns in range(1, 21)]

show_chart(
    curves_chart(
        {"resending the list": totals, "if calls did not grow": flat}, "input tokens so far"
    ),
    f"The running total bends upwards to {totals[-1]:,} tokens. Without growth: {flat[-1]:,}.",
)
print(f"10 turns: {totals[9]:,} tokens. 20 turns: {totals[19]:,} tokens.")
print(f"That is {totals[19] / totals[9]:.1f} times as many.")

# %% [markdown]
# Twice the turns take close to four times the tokens. The total grows with the *square* of the
# number of turns.
#
# ## Money
#
# A model on your own computer is free. A provider charges for each token, with one price for input
# and a higher one for output. These are list prices from the `genai-prices` package. They change
# often, so note the date.

# %%
from goldfish.prices import PRICE_DATE, price_of

print(f"US dollars for a million tokens, on {PRICE_DATE:%Y-%m-%d}")
for name in ["claude-haiku-5-5", "gemini-3.8-flash", "claude-sonnet-5-5", "gpt-6.3-astra"]:
    print(f"{name:<18} {price_of(name)}")

# %% [markdown]
# ### Exercise: the bill
#
# Write `cost`, which returns what a list of calls costs in dollars, without rounding. Both prices
# are for a million tokens. One call with 1,000 tokens in and 100 out, at prices of 2 and 10, costs
# 0.002 + 0.001 = 0.003 dollars.

# %%
# exercise: cost

# %%
price = price_of("claude-sonnet-5-5")
print("Our 20 turns at those prices, in dollars:", cost(usages, price.input, price.output))

# %% [markdown]
# That is small change, and only a rough figure, since each model cuts text into tokens in its own
# way. But our messages were tiny. Move the sliders to see a longer conversation with longer
# messages. Double the turns, and watch the total.

# %%
cost_sliders(price.input)

# %% [markdown]
# ## Seconds, and the cache
#
# The input grew many times over. Did the waiting grow with it? Times depend on the computer and on
# the model, so the rest of this lesson uses the recorded run, made on two processor cores.

# %%
recorded = connect("recorded")
past = messages[:1]
timed = []
for topic in topics:
    past.append({"role": "user", "content": f"Give me one tip about {topic}."})
    timed.append(recorded.send(past))
    past.append({"role": "assistant", "content": timed[-1].text})

seconds = {
    "the whole call": [round(reply.seconds, 1) for reply in timed],
    "reading the input": [round(reply.reading_seconds, 1) for reply in timed],
}
show_chart(curves_chart(seconds, "seconds"), f"Seconds for each turn: {seconds}.")

# %% [markdown]
# The time for reading hardly rises. The reason is a *cache*: Ollama keeps the work that it did on
# the last prompt. If the next prompt starts with the same text, a shared *prefix*, it only has to
# work through the rest.
#
# So what happens when the start is not the same? We ask a 21st question twice: first as usual, and
# then with one word changed in the very first message.

# %%
question = {"role": "user", "content": "Give me one tip about hedges."}
changed = {"role": "system", "content": past[0]["content"].replace("new", "keen")}

appended = recorded.send(past + [question])
edited = recorded.send([changed] + past[1:] + [question])

for label, reply in [("only appended", appended), ("one word edited", edited)]:
    print(f"{label}: {reply.usage.input_tokens} tokens in, read in {reply.reading_seconds:.1f} s")

# %% [markdown]
# One early word forfeits the cache for everything after it. And look at the tokens: the cache does
# not make the input any shorter. It is no memory either, since you must still send the whole list
# for it to match.
#
# Providers have such caches too, and sell cached input at a lower price: that is `cached_input` in
# the prices above. They usually apply it only to prompts beyond some minimum length.
#
# Optional: time the same edit on your live model.

# %%
if llm.kind == "live":
    for first in [messages[0], changed]:
        reply = llm.send([first] + messages[1:] + [question])
        print(f"{reply.usage}, in {reply.seconds:.1f} s")

# %% [markdown]
# ### Exercise: what can the cache keep?
#
# Write `shared_prefix`. It takes the lists of two calls, and returns how many messages at their
# start are equal. It stops counting at the first difference, or where either list ends.

# %%
# exercise: shared_prefix

# %% [markdown]
# **Takeaway:** each turn costs more than the last, so the total grows with the square of the
# turns. A cache makes the resent part faster and cheaper, but no shorter.
