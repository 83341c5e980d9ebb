# %% [markdown]
# # 04 What it costs
#
# Every call sends the whole list, and the list only grows. In this lesson you measure what that
# does to tokens, time and money over 20 turns. Allow about 55 minutes. The heading "Money"
# is a good place for a break.
#
# From here on we use the words that you would find on a bill. A call's tokens in are its *input*,
# and its tokens out are its *output*.

# %%
import matplotlib.pyplot as plt

from checker import check
from goldfish.views.charts import (
    curves_chart,
    show_chart,
    split_resent,
    token_chart,
    use_course_style,
)
from goldfish.views.cost import cost_sliders
from goldfish.views.notebook import progress
from llm import connect

use_course_style()
llm = connect()
print(llm)

# %%
predict(
    "A conversation has 20 turns, all about the same size. Add up the input of the first 10 "
    "calls, and then of all 20. How much bigger is the second sum?",
    ["About twice as big", "About four times as big", "About ten times as big"],
    answer=1,
    explanation="There are twice as many calls, and on average each is twice as long. "
    "You will measure it below.",
)

# %% [markdown]
# ## Twenty turns
#
# Here are 20 short questions, asked in one conversation. For each call, we keep its usage and the
# length of the list that it sent. A live model may need a few minutes, and `progress` then shows
# how much time is left.

# %%
words = """soil seeds water sunlight compost weeds slugs frost tomatoes beans
carrots herbs pots bees pruning mulch tools harvest storage winter"""
topics = words.split()

messages = [{"role": "system", "content": "You help a new gardener. Answer in one short sentence."}]
usages = []
lengths = []

for topic in progress(topics, "Turns"):
    messages.append({"role": "user", "content": f"Give me one tip about {topic}."})
    lengths.append(len(messages))
    reply = llm.send(messages)
    messages.append({"role": "assistant", "content": reply.text})
    usages.append(reply.usage)

for number in [1, 2, 3, 10, 20]:
    index = number - 1  # turns count from 1, and lists from 0
    if index < len(usages):
        print(f"turn {number}: sent {lengths[index]} messages; {usages[index]}")

# %% [markdown]
# The last question is as short as the first, yet the last call has many times as much input.
#
# Make the conversation your own: change a word in `words`, or all of them, and run the cell again.
# With no live model, the stand-in answers from the first changed turn on. The stand-in's token
# counts are estimates, and the charts below say so, but the list grows in just the same way.
#
# Several exercises below take a list like `usages`, with one usage for each call. A usage has the
# two counts as numbers: `usage.input_tokens` and `usage.output_tokens`.
#
# ### Exercise: how much is resent?
#
# A call's input has two parts. The *resent* part is everything that the previous call read and
# wrote: its input plus its output. The rest is *new*. (Some models *think* before they answer: they
# write notes that count as output but are not in `reply.text`. This lesson leaves such models
# aside.)
#
# Write `resent_tokens`. It takes a list of usages, and returns a list with the number of resent
# tokens in each call. For these three calls, it returns `[0, 50, 85]`:
#
# | call | input | output | resent |
# |-:|-:|-:|:-|
# | 1 | 30 | 20 | 0 |
# | 2 | 60 | 25 | 30 + 20 = 50 |
# | 3 | 95 | 15 | 60 + 25 = 85 |

# %%
from checker.verdict import brief
from goldfish import Usage

resent_tokens = Exercise(
    "resent_tokens",
    hints=[
        "The first call resends nothing. Each later call resends the input and the output of the "
        "previous call.",
        "Keep a variable `before`, which starts at 0. In the loop, append it, then update it.",
        "The update is `before = usage.input_tokens + usage.output_tokens`.",
    ],
    takeaway="Each call reads again everything that the previous call read and wrote.",
    mistakes=[
        Mistake(
            "reply-not-counted", " + usage.output_tokens", "", "It leaves out the earlier reply."
        ),
        Mistake(
            "input-not-counted", "usage.input_tokens + ", "", "It counts only the earlier reply."
        ),
        Mistake(
            "counted-twice",
            "before = usage",
            "before += usage",
            "It adds up all the earlier calls, but the previous call's input already includes the "
            "calls before it.",
        ),
        Mistake(
            "first-call-resends",
            "append(before)",
            "append(usage.total_tokens)",
            "It gives each call its own input and output, not those of the call before.",
        ),
    ],
)


@resent_tokens.starts_as
def starter(usages):
    """Return a list with, for each call, how many of its input tokens were resent."""
    ...


@resent_tokens.solved_by
def solution(usages):
    """Return a list with, for each call, how many of its input tokens were resent."""
    resent = []
    before = 0
    for usage in usages:
        resent.append(before)
        before = usage.input_tokens + usage.output_tokens
    return resent


def growing_calls(draw):
    """No two counts are equal, so no mix-up goes unseen."""
    usages, before = [], 0
    for turn in range(5):
        new, reply = draw.randint(10, 19) + 10 * turn, draw.randint(100, 109) + 10 * turn
        usages.append(Usage(before + new, reply))
        before = usages[-1].total_tokens
    for calls in (1, 2, 5):
        yield Case("", usages[:calls])
    yield Case("two calls with the same counts, among others", [*usages, *usages[2:4]])
    yield Case("two calls in a row with the same counts", [usages[0], usages[0], usages[1]])
    yield Case("a call that wrote nothing", [usages[0], Usage(before, 0), Usage(before + 9, 7)])
    cached = [Usage(each.input_tokens, each.output_tokens, cached_tokens=8) for each in usages]
    yield Case("calls that read some of their input from a cache", cached[:3])
    yield Case("25 calls", [Usage(before * call, 40 + call) for call in range(1, 26)])


def expect_a_number_for_each(got, want):
    if isinstance(got.value, list) and len(got.value) != len(want.value):
        amount = "many" if len(got.value) > len(want.value) else "few"
        did = f"Your function returned {brief(got.value)}, which has too {amount} numbers."
        raise Wrong("wrong-count", did, f"One for each call, from the first: {brief(want.value)}.")


resent_tokens.tried_on(growing_calls)
resent_tokens.differs_by(expect_a_number_for_each)

# %% [markdown]
# ### Exercise: plot it
#
# *matplotlib* is a package for drawing charts. It gives you an empty chart, usually called `ax`,
# and you draw on it. These are all the methods that you need:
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
# both axes, give each set of bars a label, and add a legend. Draw on the `ax` that you are given:
# there is nothing to return.

# %%
from checker.judges.stacked_bars import judge_stacked_bars

plot_tokens = Exercise(
    "plot_tokens",
    hints=[
        "Call `ax.bar` twice with the same positions: once for each part.",
        "The positions are the turns: `range(1, len(new) + 1)`.",
        "`bottom=resent` makes the second set of bars start where the first ends. Then label "
        "both axes, and call `ax.legend()`.",
    ],
    takeaway="Late in a conversation, almost all of a call's input has been sent before.",
)


@plot_tokens.starts_as
def starter(ax, resent, new):
    """Draw a bar for each turn on `ax`: the resent tokens, with the new ones on top."""
    ...


@plot_tokens.solved_by
def solution(ax, resent, new):
    """Draw a bar for each turn on `ax`: the resent tokens, with the new ones on top."""
    turns = range(1, len(new) + 1)
    ax.bar(turns, resent, label="resent")
    ax.bar(turns, new, bottom=resent, label="new")
    ax.set_xlabel("turn")
    ax.set_ylabel("input tokens")
    ax.legend()


plot_tokens.judged_by(judge_stacked_bars)

# %% [markdown]
# This cell draws the conversation with your function. `split_resent` works out the resent tokens as
# you did, and the new ones too. The text given to `show_chart` describes the chart for anyone who
# cannot see it.

# %%
resent, new = split_resent(usages)

fig, ax = plt.subplots()
ax.locator_params(axis="x", integer=True, min_n_ticks=1)  # number whole turns only
plot_tokens(ax, resent, new)
if ax.has_data():
    show_chart(fig, f"Your stacked bars. Resent tokens: {resent}. New tokens: {new}.", usages)
else:
    plt.close(fig)
    print("plot_tokens drew nothing on ax. Finish it above, then run this cell again.")

# %% [markdown]
# Here is our version of that chart, beside the length of the list. The new part stays small. The
# resent part climbs with `len(messages)`.
#
# <details><summary>New Python: list comprehensions</summary>
#
# The first line below is a *list comprehension*, a short way to write a loop that fills a list.
# This one collects the `input_tokens` of each usage.
#
# </details>

# %%
inputs = [usage.input_tokens for usage in usages]
show_chart(
    token_chart(usages, lengths),
    f"Input tokens climb from {inputs[0]} at turn 1 to {inputs[-1]} at turn {len(inputs)}, "
    f"while the list grows from {lengths[0]} to {lengths[-1]} messages.",
)

# %% [markdown]
# ## The running total
#
# Each bar is a call, and every call is paid for. So what counts is the sum of all the bars.
#
# ### Exercise: add them up
#
# Write `running_total`. It takes a list of usages, and returns a list with a number for each call:
# the input tokens of that call and all those before it. For usages whose `input_tokens` are 30, 60
# and 95, it returns `[30, 90, 185]`.

# %%
running_total = Exercise(
    "running_total",
    hints=[
        "For inputs of 10, 20 and 30 tokens, the answer is `[10, 30, 60]`.",
        "Keep a variable `total`. In the loop, add `usage.input_tokens` to it, then append it.",
    ],
    takeaway="Each call is longer than the last, so the total grows faster and faster.",
)


@running_total.starts_as
def starter(usages):
    """Return a list with, for each call, the input tokens of all calls up to and including it."""
    ...


@running_total.solved_by
def solution(usages):
    """Return a list with, for each call, the input tokens of all calls up to and including it."""
    totals = []
    total = 0
    for usage in usages:
        total += usage.input_tokens
        totals.append(total)
    return totals


running_total.tried_on(growing_calls)
running_total.differs_by(expect_a_number_for_each)

# %% [markdown]
# Here is the running total of our turns, beside what it would be if every call were as small as the
# first.
#
# <details><summary>New Python: the start of a list, and dividing whole numbers</summary>
#
# The slice `inputs[:3]` is a new list of the first three items.
#
# `//` divides and rounds down: `21 // 2` is `10`.
#
# </details>

# %%
totals = []
flat = []
for turns in range(1, len(inputs) + 1):
    totals.append(sum(inputs[:turns]))
    flat.append(inputs[0] * turns)

curves = {"resending the list": totals, "if calls did not grow": flat}
show_chart(
    curves_chart(curves, "input tokens so far"),
    f"The running total bends upwards to {totals[-1]:,} tokens. Without growth: {flat[-1]:,}.",
    usages,
)
half = (len(totals) + 1) // 2
print(f"{half} turns: {totals[half - 1]:,} tokens. {len(totals)} turns: {totals[-1]:,} tokens.")
print("That is", round(totals[-1] / totals[half - 1], 1), "times as many.")

# %% [markdown]
# When the turns are of a similar size, twice the turns take about four times the tokens, and three
# times the turns about nine times. The total grows with the *square* of the number of turns.
#
# ## Money
#
# A model on your own computer sends no bill. A cloud provider charges for each token, with one
# price for input and a higher one for output. (We come to `cached_input` below.) These are the
# published prices of four models, from the `genai-prices` package. They change often, so note the
# date.

# %%
from goldfish.prices import PRICE_DATE, cache_write_price, price_of

cloud_models = ["claude-haiku-5-5", "gemini-3.8-flash", "claude-sonnet-5-5", "gpt-6.3-astra"]

print("US dollars for a million tokens, on", PRICE_DATE.date())
for name in cloud_models:
    print(name.ljust(18), price_of(name))

# %% [markdown]
# ### Exercise: the bill
#
# Write `cost`. It takes a list of usages, and returns one number: what all those calls cost in
# dollars, without rounding. Both prices are for a million tokens. One call with 1,000 tokens in and
# 100 out, at prices of 2 and 10, costs 0.002 + 0.001 = 0.003 dollars.

# %%
from math import isclose

from checker.verdict import brief
from goldfish import Usage

cost = Exercise(
    "cost",
    hints=[
        "Each call has two parts, input and output, and each part has its own price.",
        "One call adds `usage.input_tokens * input_price + usage.output_tokens * output_price`.",
        "The prices are for a million tokens, so divide the sum by `1_000_000`.",
    ],
    takeaway="You pay for a reply once as output, and again as input in every later call.",
    mistakes=[
        Mistake(
            "output-not-counted",
            " + usage.output_tokens * output_price",
            "",
            "That is the cost of the input alone.",
        ),
        Mistake(
            "one-price-for-both", "* output_", "* input_", "It prices output as if it were input."
        ),
    ],
)


@cost.starts_as
def starter(usages, input_price, output_price):
    """Return the dollars that the calls cost. Each price is for a million tokens."""
    ...


@cost.solved_by
def solution(usages, input_price, output_price):
    """Return the dollars that the calls cost. Each price is for a million tokens."""
    total = 0
    for usage in usages:
        total += usage.input_tokens * input_price + usage.output_tokens * output_price
    return total / 1_000_000


@cost.tried_on
def cases(draw):
    scale = draw.choice([1, 3, 7, 9])  # both prices alike, so no two slips ever give the same sum
    usages = [Usage(2003, 1170), Usage(21_011, 940), Usage(43_007, 1520)]
    for calls in (0, 1, 3):
        yield Case("", usages[:calls], 1.25 * scale, 11 * scale)
    yield Case("two calls with the same counts", usages[:1] * 2, 1.25 * scale, 11 * scale)
    yield Case("a call that wrote nothing", [usages[0], Usage(3301, 0)], 1.25 * scale, 11 * scale)
    yield Case("a very cheap model", [Usage(7, 3), Usage(22, 5)], 0.01875, 0.075)
    yield Case("a model whose input is free", usages[:2], 0, 11 * scale)


@cost.differs_by
def expect_the_right_scale(got, want):
    for power in range(1, 13) if isinstance(got.value, float) else ():
        for word, factor in (("much", 10**power), ("little", 10**-power)):
            if isclose(got.value, want.value * factor):
                did = f"Your function returned `{got.value:.10g}`, {10**power:,} times too {word}."
                needed = f"{brief(want.value)}. Each price is for a million tokens, `1_000_000`."
                raise Wrong("price-is-per-million", did, needed)


# %% [markdown]
# Here is the bill for our conversation at one model's ordinary prices, with no cache.

# %%
price = price_of("claude-sonnet-5-5")
bill = cost(usages, price.input, price.output)
if bill is None:
    print("cost returned nothing. Finish it above, then run this cell again.")
elif usages[-1].estimated:
    print("In dollars, from estimated tokens:", bill)
else:
    print("In dollars:", bill)

# %% [markdown]
# That is very little money. It is also only a rough figure, since each model cuts text into tokens
# in its own way. But our messages were tiny. Move the sliders to see a longer conversation with
# longer messages. Double the turns, and watch the total.

# %%
cost_sliders(price.input)

# %% [markdown]
# ## Seconds, and the cache
#
# The input grew many times over. Did the wait for each reply grow with it? A call spends some of
# its time reading the input, and the rest writing the reply.
#
# Times depend on the computer and on the model, and the stand-in has no times to give. So whatever
# you asked above, this cell plays back the 20 gardening turns from the recordings. They were timed
# on two processor cores.
#
# <details><summary>New Python: leaving a loop early</summary>
#
# `break` leaves a loop early. Here it does so at the first turn that has no recording.
#
# </details>

# %%
timed_words = """soil seeds water sunlight compost weeds slugs frost tomatoes beans
carrots herbs pots bees pruning mulch tools harvest storage winter"""

recorded = connect("recorded")
past = [{"role": "system", "content": "You help a new gardener. Answer in one short sentence."}]
whole = []
reading = []

for topic in timed_words.split():
    past.append({"role": "user", "content": f"Give me one tip about {topic}."})
    reply = recorded.send(past)
    if reply.stand_in:
        print(f"No times from {topic} on: only the lesson's own words were recorded and timed.")
        break
    past.append({"role": "assistant", "content": reply.text})
    whole.append(round(reply.seconds, 1))
    reading.append(round(reply.reading_seconds, 1))

seconds = {"the whole call": whole, "reading the input": reading}
if whole:
    show_chart(curves_chart(seconds, "seconds"), f"Seconds for each turn: {seconds}.")

# %% [markdown]
# The 20th recorded call has about 25 times the input of the first, yet took no longer to read. The
# reason is a *cache*: Ollama keeps the work that it did on the last prompt. If the next prompt
# starts with the same text, a shared *prefix*, Ollama only has to work through the text that comes
# after it. This is called *prompt caching*.
#
# So what happens when the start is not the same? We ask a 21st question twice: first as usual, and
# then with one word changed in the very first message.
#
# <details><summary>New Python: a list without its first item</summary>
#
# The slice `past[1:]` is a new list of all the items but the first.
#
# </details>

# %%
question = {"role": "user", "content": "Give me one tip about hedges."}
changed = {"role": "system", "content": past[0]["content"].replace("new", "keen")}

appended = recorded.send(past + [question])
edited = recorded.send([changed] + past[1:] + [question])

if appended.stand_in or edited.stand_in:
    print("No times: only the lesson's own words were recorded and timed.")
else:
    print(f"Only appended:   {appended.usage} | {appended.reading_seconds:.1f} seconds to read")
    print(f"One word edited: {edited.usage} | {edited.reading_seconds:.1f} seconds to read")

# %% [markdown]
# Change one early word, and everything after that word must be read again. Notice that the recorded
# model counted the same input both times: the cache does not make the input any shorter. Nor is the
# cache a memory. You must still send the whole list, because the cache helps only with text that
# you send again.
#
# Optional: time the same two calls on your live model. Only the first run of this cell is a fair
# test, because it changes what the cache holds.

# %%
if llm.kind == "live":
    for first in [messages[0], changed]:
        reply = llm.send([first] + messages[1:] + [question])
        print(reply.usage, "| seconds:", round(reply.seconds, 1))

# %% [markdown]
# Cloud providers offer prompt caching too, for prompts above some minimum length. OpenAI and Gemini
# use their caches without being asked. Anthropic uses its cache only if the request asks for it,
# and `llm.send` does ask.
#
# Input that is read from a cache is cheap: that is `cached_input` in the prices above. But the call
# that first stores the input in the cache can cost *more* than a call with no cache.

# %%
print("US dollars for a million input tokens")
for name in cloud_models:
    print(
        name.ljust(18),
        f"no cache: {price_of(name).input},",
        f"storing: {cache_write_price(name)},",
        f"reading back: {price_of(name).cached_input}",
    )

# %% [markdown]
# Where storing costs extra, the cache saves money only if the same prefix is sent again soon. A
# program that edits its first message at every turn pays the extra each time, and never gets the
# saving.
#
# ### Exercise: what can the cache keep?
#
# Write `shared_prefix`. `before` and `after` are the lists that two calls sent. Return how many
# messages at the start of the two lists are equal. Stop counting at the first difference, or where
# either list ends. You can compare two messages with `==`.

# %%
from checker.expect import stored, user

shared_prefix = Exercise(
    "shared_prefix",
    symmetric=True,
    hints=[
        "Walk along both lists together, from the start. `for old, new in zip(before, after):` "
        "gives you their messages in pairs, and stops at the end of the shorter.",
        "Two dicts are `==` when they have the same keys and values.",
        "Count each equal pair, and `break` at the first that differs. What matches later "
        "does not count.",
    ],
    takeaway="Appending keeps the cache. After an edit, everything from there on is read again.",
    mistakes=[
        Mistake(
            "counted-past-an-edit",
            "break",
            "continue",
            "It also counts equal messages that come after a difference.",
            "A cache is of no use past the first difference.",
        ),
        Mistake(
            "counted-past-an-edit",
            "old != new",
            'old["content"] != new["content"]',
            "It takes two messages with different roles to be equal.",
        ),
    ],
)


@shared_prefix.starts_as
def starter(before, after):
    """Return how many messages at the start of the two lists are the same."""
    ...


@shared_prefix.solved_by
def solution(before, after):
    """Return how many messages at the start of the two lists are the same."""
    count = 0
    for old, new in zip(before, after):  # noqa: B905
        if old != new:
            break
        count += 1
    return count


@shared_prefix.tried_on
def cases(draw):
    past, other = draw.conversation(3), stored(draw.answer())

    def edited(index, text):
        return [*past[:index], user(text), *past[index + 1 :]]

    afters = {
        "the same six and one more": [*past, user(draw.question())],
        "the same six": past,
        "those six with message 0 edited": [user(draw.question()), *past[1:]],
        "those six with message 3 edited": [*past[:3], other, *past[4:]],
        "those six with the last one edited": [*past[:5], other],
        "those six with another role in message 1": [past[0], user(past[1]["content"]), *past[2:]],
        "those six with two swapped": [*past[:2], past[4], past[3], past[2], past[5]],
        "the last four of them": past[2:],
        "the first four of them": past[:4],
        "those six with words added to message 2": edited(2, past[2]["content"] + " And why?"),
        "those six with the end of message 2 cut off": edited(2, past[2]["content"][:-1]),
        "those six with message 2 in capitals": edited(2, past[2]["content"].upper()),
        "those six with two letters of message 2 swapped": edited(
            2, past[2]["content"].replace("fact", "fcat")
        ),
        "the same six with their keys in the other order": [
            dict(reversed(message.items())) for message in past
        ],
    }
    for about, after in afters.items():
        yield Case(f"six messages as `before`, and as `after` {about}", past, after)
    yield Case("a question that comes twice", [*past[:2], past[0]], past[:3])
    yield Case("", past[:1], past[:1])
    yield Case("", past[:1], past[2:3])
    odd = draw.odd_conversation()
    yield Case("six messages, one empty and two equal, and the first five of them", odd, odd[:5])
    yield Case("six messages as `before`, and an empty list as `after`", past, [])
    yield Case("an empty list as `before`, and six messages as `after`", [], past)


# %% [markdown]
# **Takeaway:** each turn costs more than the last, so the total grows with the square of the number
# of turns. Prompt caching can make the resent part faster and cheaper, but no shorter.
#
# ## Where to go from here
#
# Lessons 00 to 04 are the whole idea: a model keeps nothing between calls, so your program keeps
# the conversation in a list, sends all of it each time, and pays for all of it each time.
#
# The remaining parts of the course are there to choose from, and lesson 00 lists them. Lesson 05
# starts on tools. Or lesson 16, "Inside a call", can come next, if you want to see what the model
# does with the list, and what the cache holds.
