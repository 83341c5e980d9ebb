# %% [markdown]
# # 15 Recall
#
# Trimming, clearing and summarising are all ways to forget, and each must guess what will matter
# later. There is another way: keep everything, wait for the question, and send only what bears on
# it. In this lesson you write that search, and then take on the last capstone.
# Allow about 45 minutes, and more if you chase its score.

# %%
from checker import check
from goldfish import count_tokens, trim
from llm import connect

llm = connect()
print(llm)

# %% [markdown]
# ## Two lists
#
# Until now, one list has had two jobs: it was what you kept, and it was what you sent. But keeping
# text costs next to nothing. Only sending it costs tokens. So we part the two. The *archive* is the
# whole conversation, and is never edited. The list to send is made from it.
#
# Our archive is the cycling holiday of lesson 11, with its recorded replies, and one new question.

# %%
from goldfish.comparison import measure

holiday = measure("keep all").messages
question = "What am I allergic to?"
archive = holiday + [{"role": "user", "content": question}]

print(len(archive), "messages, about", count_tokens(archive), "tokens")
print("Trimmed to 300:", llm.send(trim(archive, 300)).text)

# %% [markdown]
# The allergy came up once, at turn 3 of 40, so the trimmed list does not have it. But the archive
# does. How can plain code find that message?
#
# ## Words in common
#
# A question and its answer tend to use some of the same words. `keywords` gives the words that say
# what a text is about. It leaves out those that go with any subject, such as "what" and "am".

# %%
from goldfish.ranking import keywords

print(keywords(question))

# %% [markdown]
# The curly brackets, with no colons, mean a *set*: each item is there once, and in no order. For
# two sets, `&` gives the set of what is in both. `len` works as it does on a list.

# %%
mine = {"tent", "map", "stove"}
yours = {"map", "kettle"}
print(mine & yours, len(mine & yours))

# %% [markdown]
# ### Exercise: overlap
#
# Write `overlap(question, text)`. Both are strings. Return how many keywords they share.

# %%
from checker.draw import THINGS

overlap = Exercise(
    "overlap",
    symmetric=True,
    imports="from goldfish.ranking import keywords",
    hints=[
        "`keywords(question)` is a set, and so is `keywords(text)`.",
        "`&` gives the set of words that are in both, and `len` counts them.",
    ],
    takeaway="Shared words are a rough sign that a text bears on a question, and need no model.",
    mistakes=[
        Mistake(
            "every-word",
            "keywords(question) & keywords(text)",
            "set(question.split()) & set(text.split())",
            'It compares the words as written, so "my" counts, and "Kites" is not "kites".',
        ),
    ],
)


@overlap.starts_as
def starter(question, text):
    """Return how many keywords the two strings share."""
    ...


@overlap.solved_by
def solution(question, text):
    """Return how many keywords the two strings share."""
    return len(keywords(question) & keywords(text))


@overlap.tried_on
def cases(draw):
    (one, two, three), (city,) = draw.sample(THINGS, 3), draw.cities(1)
    question = f"Where are my {one} and my {two}?"
    yield Case("", question, f"{one.title()}, {two} and {three} are in my {city} flat.")
    yield Case("", question, f"Where are my {three}?")
    yield Case("", question, f"I have old {one} and new {one} in {city}.")
    yield Case("", question, f"We have no mini{two} here.")
    yield Case("", f"Are {one} from {city} the best {one}?", f"{city} has {one} and {three}.")
    yield Case("", f"Has {city} any {one}, {two} or {three}?", f"{three}, {two}, {one}")
    yield Case("", f"{one.title()} for sale", f"{one} on sale")
    yield Case("", "Why is that?", f"I like {one}.")
    yield Case("", question, "")
    yield Case("", question, question)
    yield Case("", "Where is my car?", "I have a carpet.")
    yield Case("", "Where is my carpet?", "I have a car.")
    yield Case("", f"Any {one}?", f"{two} and {three}")


# %% [markdown]
# ## The best few
#
# Now every old message can have a score. To pick the best, we need `sorted`, which returns a new
# list in order. `reverse=True` puts the largest first. It can sort pairs too: it goes by their
# first items, and where those are equal, by their second.

# %%
scored = [[1, 4], [2, 7], [1, 30]]  # each is [score, index]
print(sorted(scored, reverse=True))

# %%
predict(
    'The best match is "Sorry, my locker is really 47". The next best is older: "My locker is 12". '
    "In which order should we send them?",
    ["The best first", "The oldest first", "It makes no difference"],
    answer=1,
    explanation="The model has only the list to tell it what came later. With the best first, the "
    "stale 12 would look like the last word.",
)

# %% [markdown]
# ### Exercise: the best matches
#
# Write `best_matches(question, messages, n)`. Each message has a `"content"`, and its score is the
# overlap of that with the question. `n` is 1 or more. You may use your `overlap`.
#
# 1. Leave out the messages that score 0.
# 2. Choose the `n` with the highest scores, or all if there are fewer. Of two with the same score,
#    choose the newer. Sorting `[score, index]` pairs, as above, does both.
# 3. Return a list of the chosen messages, **oldest first**.

# %%
from checker.draw import THINGS
from checker.expect import stored, user
from checker.verdict import brief

best_matches = Exercise(
    "best_matches",
    imports="from goldfish.ranking import keywords",
    hints=[
        "Loop with `enumerate(messages)`. For each message whose score is above 0, append "
        "`[score, index]` to a list.",
        "`sorted(scored, reverse=True)[:n]` is the best `n` pairs. Of two equal scores, the higher "
        "index comes first, which is the newer message.",
        "Collect the indexes of those pairs, sort them, and return the message at each.",
    ],
    takeaway="Choose by score, and then quote in order, so that a correction comes last.",
    mistakes=[
        Mistake(
            "best-first",
            "sorted(indexes)",
            "indexes",
            "It returns the right messages, but with the best first.",
            "A correction could then come before what it corrects.",
        ),
        Mistake(
            "older-preferred",
            "sorted(scored, reverse=True)",
            "sorted(scored, key=lambda pair: -pair[0])",
            "Of two messages with the same score, it keeps the older.",
            "The newer one may be a correction.",
        ),
    ],
)


@best_matches.starts_as
def starter(question, messages, n):
    """Return the n messages that share most keywords with the question, oldest first."""
    ...


@best_matches.solved_by
def solution(question, messages, n):
    """Return the n messages that share most keywords with the question, oldest first."""
    scored = []
    for index, message in enumerate(messages):
        score = len(keywords(question) & keywords(message["content"]))
        if score > 0:
            scored.append([score, index])
    indexes = []
    for pair in sorted(scored, reverse=True)[:n]:
        indexes.append(pair[1])
    return [messages[index] for index in sorted(indexes)]


@best_matches.tried_on
def cases(draw):
    things = draw.sample(THINGS, 3)
    question = "Where are my {}, {} and {}?".format(*things)
    for scores, n in [
        ([1, 0, 2], 2),
        ([2, 3, 1], 1),
        ([1, 1], 1),
        ([0, 1, 0], 3),
        ([2, 0, 1, 3, 1, 2, 0], 4),
        ([3, 1, 2, 2, 2, 1], 3),
        ([0, 0], 2),
    ]:
        texts = [
            f"{city} has my {' and '.join(things[:score]) or 'hat'}."
            for score, city in zip(scores, draw.cities(len(scores)), strict=True)
        ]
        messages = [(user, stored)[index % 2](text) for index, text in enumerate(texts)]
        yield Case(f"messages that score {scores}, and `n={n}`", question, messages, n)
    same, other = f"I lost my {things[0]}.", f"I found my {things[0]}."
    yield Case("the same message twice", question, [user(same), stored(other), user(same)], 2)
    yield Case("a question with a role in it", "Who is the user?", [user(same)], 1)
    yield Case(
        "the question itself among the messages", question, [user(question), stored(same)], 1
    )
    one, two, _ = things
    texts = [f"{two.upper()}, {one.title()}!", f"{one}, {one} and {one}", "", f"mini{two}"]
    messages = [user(texts[0]), *map(stored, texts[1:])]
    for n in (1, 3):
        about = f"messages with capitals, a repeated word and no text, and `n={n}`"
        yield Case(about, question, messages, n)
    messages = [user(f"{one} {number}") for number in range(12)]
    yield Case("12 messages with the same score, and `n=3`", question, messages, 3)
    yield Case("no messages", question, [], 2)


@best_matches.differs_by
def which_messages(got, want):
    """The result is a choice of messages, and need not be a list that could be sent."""
    messages = got.given["messages"]
    if got.after != got.given or not isinstance(got.value, list):
        return
    for item in got.value:
        if item not in messages:
            did = f"Your list holds {brief(item)}, which is not one of the messages."
            raise Wrong("not-a-message", did, "The chosen messages themselves: whole dicts.")
    has, wanted = (brief([m["content"] for m in value], 240) for value in (got.value, want.value))
    if sorted(got.value, key=messages.index) == sorted(want.value, key=messages.index):
        raise Wrong("wrong-order", f"You returned {has}.", f"The same, oldest first: {wanted}.")
    raise Wrong("wrong-value", f"You chose the messages that say {has}.", f"{wanted}.")


# %% [markdown]
# ## Quote them
#
# The matches cannot go back in the list as they are: they might be two replies in a row, or a
# question with no answer. So we quote them. `quote` makes a pair of messages, like a summary's. For
# an empty list it returns an empty list.
#
# Try it with your search. (The loop leaves out tool calls and results, which have no text in
# `"content"`.) Then change the question to one of your own about the holiday.

# %%
from goldfish.recalling import quote

my_question = "Who is my emergency contact?"

talk = []
for message in holiday[1:]:
    if message.get("content"):
        talk.append(message)

found = best_matches(my_question, talk, 2)
if found is None:
    print("best_matches returned nothing. Finish it above, then run this cell again.")
elif found == []:
    print("No message has any of these exact words:", sorted(keywords(my_question)))
else:
    to_send = holiday[:1] + quote(found) + [{"role": "user", "content": my_question}]
    print(to_send[1]["content"])
    print()
    print(f"From about {count_tokens(to_send)} tokens:", llm.send(to_send).text)

# %% [markdown]
# The quotation is marked as data, and it never goes in the system prompt. Old text may have come
# from a web page or a tool, and the system prompt is where a model looks for its orders. The mark
# is no guarantee, though: a model can still obey an instruction that it finds in a quotation.
#
# ## The library's recall
#
# `recall(archive, budget)` does all of this in one call, and adds the newest turns. Its search goes
# further than yours. A rare word counts for more than a common one, "bought" matches "buy", tool
# results are searched too, and the messages around a match come with it. So expect some lines that
# have nothing to do with the question.

# %%
from goldfish import recall

archive = holiday + [{"role": "user", "content": "Who is my emergency contact?"}]
to_send = recall(archive, 300)
print(to_send[1]["content"])
print()
print("Recalled in 300:", llm.send(to_send).text)

# %% [markdown]
# The odd `<tool_call>` line is something that the small model really wrote in that chat. A
# quotation keeps everything word for word.
#
# Append the reply to `archive`, and never to `to_send`. At the next turn, call `recall` again.
#
# A search can only put the fact in the list. The model must still read it. Back to our first
# question:

# %%
to_send = recall(holiday + [{"role": "user", "content": question}], 300)
print("Are the walnuts in the list?", "walnuts" in str(to_send))
print(llm.send(to_send).text)

# %% [markdown]
# The small recorded model was sent the answer, and did not use it. When a reply is wrong, look in
# the list first, to learn whether the search failed or the model did.

# %%
predict(
    'At turn 16 the user said "I work nights as a baker". Now we ask "What is my job?" Does '
    "`recall` send that turn?",
    ["Yes: it is about a job", "No"],
    answer=1,
    explanation='It compares words, and knows nothing of meaning. "Job" is not in that turn.',
)

# %%
for asked in ["What is my job?", "What do I work as?"]:
    to_send = recall(holiday + [{"role": "user", "content": asked}], 300)
    print(asked, "Is the baker in the list?", "baker" in str(to_send))

# %% [markdown]
# That is the weakness of a search by words. Yet the fact is not lost, as it would be from a
# summary. It is still in the archive, and other words find it.
#
# Here is `recall` on lesson 11's test, with the same small model and the same budget of 700.

# %%
for name in ["keep all", "trim", "summarise", "combination", "recall"]:
    print(f"{name:12}", measure(name))

# %% [markdown]
# `recall` got as many facts as keeping everything, on a third of the tokens. Of the three that it
# missed, one was the baker. The other two were in the list, and the model did not use them. This is
# one run of one conversation, so a difference of a fact or two means little.
#
# ## The last capstone
#
# Those totals count every token alike, and a bill does not. As you saw in lessons 04 and 10, the
# start that a list shares with the one before is read from the cache. These are the prices of
# `claude-sonnet-5-5`, in dollars for a million tokens.
#
# | tokens | price |
# |:-|-:|
# | read from the cache | 0.10 |
# | read afresh, and stored in the cache | 2.50 |
# | read by a summariser | 2.00 |
# | written by a summariser | 10.00 |

# %%
predict(
    "Which call is cheaper at those prices?",
    [
        "900 tokens that were sent last time, and 50 new ones at the end",
        "200 tokens, with a new quotation at the start",
    ],
    answer=0,
    explanation="In millionths of a dollar, 900 × 0.10 + 50 × 2.50 is 215, and 200 × 2.50 is 500. "
    "`recall` puts a new quotation near the start at each turn, so it loses the cache each time.",
)

# %% [markdown]
# ### Exercise: a memory for 200 turns
#
# Write `long_memory(llm, messages, archive, budget)`, which is called before every send. Return the
# list to send. You get two lists, and both end with the user's new message:
#
# - `archive` is the whole conversation. Do not change it.
# - `messages` is what you returned last time, then the reply, then the new message.
#
# The check draws a new story of 200 turns, with no tools. The user tells you over a hundred facts,
# such as "My cousin's boat is called Balaxen", and later corrects some. 24 times they ask for one:
# "What is my cousin's boat called?" Each list that you return must:
#
# - start with the system prompt, and then have the user and the assistant take turns;
# - fit the budget, which is 1,000 tokens;
# - hold the last three turns and the new message, which are `archive[-7:]`. They must be in order,
#   with the new message last, but other messages may come between them;
# - hold the answer, if a fact is asked for. The last thing that your list says about it counts;
# - keep its start as it was, except when you cut.
#
# The whole story may cost at most **7 cents**. The bill is for your lists and summaries, at the
# prices above. It takes any shared start as cached, though a real cache has a minimum length. The
# check's `llm` is a summariser that loses things, as real ones do.
#
# `recall` alone will not do: it keeps too few recent turns, and loses the cache. So build your own
# in steps, and run the check after each.
#
# 1. `return trim(messages, budget)`. See what it misses, and what it costs.
# 2. Return `messages` while it fits. When it does not, cut a lot at once. See the cost fall.
# 3. When the new message ends with `"?"`, search the archive, and quote what you find. Where can
#    the quotation go, so that the start of the list stays as it was? It takes room too, and a cut
#    must not throw it away.
#
# You may use your `best_matches`. Once every list is valid, the check shows your score beside the
# reference's, which can be beaten.

# %%
from checker.judges.long_verdict import judge_long_memory

long_memory = Exercise(
    "long_memory",
    imports="from goldfish import count_tokens, recall, summarise, trim\n"
    "from goldfish.ranking import keywords\nfrom goldfish.recalling import quote",
    hints=[
        "While `messages` fits, leave its start alone: all of that is cached. When it is over the "
        "budget, cut a lot at once. `archive[:1] + archive[-7:]` is the least that you may send.",
        'Search only when the new message ends with "?". Search `archive[1:-1]`, which leaves out '
        "the question itself. Two or three matches are enough. Call that list `found`.",
        "`messages[:-1] + quote(found) + messages[-1:]` adds the quotation without changing the "
        "start. Measure that list. If it is too long, put the quotation in the short one.",
    ],
    takeaway="Keep everything, send what bears on the question, and leave the start alone.",
)


@long_memory.starts_as
def starter(llm, messages, archive, budget):
    """Return the list to send now. The next turn's `messages` goes on from it."""
    ...


@long_memory.solved_by
def solution(llm, messages, archive, budget):
    """Return the list to send now. The next turn's `messages` goes on from it."""
    new = archive[-1]
    found = []
    if new["content"].endswith("?"):
        for message in archive[1:-1]:
            if len(keywords(new["content"]) & keywords(message["content"])) >= 2:
                found.append(message)
    ending = quote(found) + [new]
    if count_tokens(messages[:-1] + ending) > budget:
        return archive[:1] + archive[-7:-1] + ending
    return messages[:-1] + ending


@long_memory.judged_by
def judge(answer, draw):
    return judge_long_memory(answer, draw, reference=solution)


# %% [markdown]
# **Takeaway:** keep everything, and choose what to send. Quote old text in order and as data, and
# leave the start of the list alone for as long as you can.
#
# When a chat of your own misbehaves, print the list that was sent, or pass it to `lint`
# (`from goldfish import lint`), which looks for mistakes in a list.
