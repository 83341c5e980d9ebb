# %% [markdown]
# # 15 Recall
#
# Trimming, clearing and summarising are all ways to forget, and each of them has to guess what will
# matter later. There is another way: keep everything, wait for the question, and then send only the
# old messages that are relevant to it. In this lesson you write the search that finds those
# messages. Then you use it in the last capstone, a chat of 200 turns. Allow about 45 minutes, and
# more if you try to improve your capstone score.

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
# text costs almost nothing. Only sending it costs tokens. So from here on we use two lists.
#
# - The *archive* is the whole conversation. You append to it, and never remove or edit anything.
# - The list to send is a shorter one, which you make from the archive for each call.
#
# Our archive is the conversation about a cycling holiday from lesson 11, with its recorded replies.
# We add one new question, and first see what happens if we just trim the archive to 300 tokens.

# %%
from goldfish.comparison import measure

holiday = measure("keep all").messages
question = "What am I allergic to?"
archive = holiday + [{"role": "user", "content": question}]

print(len(archive), "messages, about", count_tokens(archive), "tokens")
print("Trimmed to 300:", llm.send(trim(archive, 300)).text)

# %% [markdown]
# The user mentioned the allergy (to walnuts) only once, at turn 3 of 40. Trimming drops that
# message, but the archive still has it. Searching stored text for the parts that are relevant to a
# question is called *retrieval*. How can ordinary code do that, with no model?
#
# ## Words in common
#
# A question and its answer tend to use some of the same words. `keywords` returns the words that
# say what a text is about. It leaves out common words that appear with any subject, such as "what"
# and "am".

# %%
from goldfish.ranking import keywords

print(keywords(question))

# %% [markdown]
# `keywords` returns its words as a Python set. The `&` operator gives the items that two sets have
# in common.
#
# <details><summary>New Python: sets</summary>
#
# Curly brackets with no colons inside make a *set*. A set holds each item only once, and its items
# have no order. For two sets, `a & b` is the set of the items that are in both. `len` counts the
# items of a set, as it does for a list.
#
# </details>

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
    takeaway="Shared words are a rough sign of a relevant text. Counting them needs no model.",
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
# Now we can give every old message a score: its overlap with the question. To find the best
# messages, we pair each score with the message's index, and sort the pairs.
#
# <details><summary>New Python: sorting pairs</summary>
#
# `sorted` returns a new list with the items in order, smallest first. `reverse=True` puts the
# largest first. When the items are pairs, `sorted` compares their first values. If the first values
# are equal, it compares the second values.
#
# </details>

# %%
scored = [[1, 4], [2, 7], [1, 30]]  # each is [score, index]
print(sorted(scored, reverse=True))

# %%
predict(
    'The best match is "Sorry, my locker is really 47". The next best is older: "My locker is 12". '
    "In which order should we send them?",
    ["The best first", "The oldest first", "It makes no difference"],
    answer=1,
    explanation="The order of the list is the only way for the model to tell which was said later. "
    "With the best match first, the old number 12 would look like the latest one.",
)

# %% [markdown]
# ### Exercise: the best matches
#
# Write `best_matches(question, messages, n)`. Every message has a `"content"`. A message's score is
# the overlap between its content and the question. `n` is 1 or more. You may use your `overlap`.
#
# 1. Leave out the messages that score 0.
# 2. From the other messages, choose the `n` with the highest scores, or all of them if there are
#    fewer than `n`. If two messages have the same score, prefer the newer one. Sorting
#    `[score, index]` pairs, as above, takes care of both the scores and the ties.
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
        "`sorted(scored, reverse=True)[:n]` is the best `n` pairs. When two scores are equal, the "
        "higher index comes first, and that is the newer message.",
        "Collect the indexes of those pairs, sort them, and return the message at each index.",
    ],
    takeaway="Choose by score, but send the oldest first, so that a correction comes last.",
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
            "When two messages have the same score, it keeps the older one.",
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
# We cannot put the matches straight into the list to send. They might be two replies in a row, or a
# question with no answer. So we quote them instead.
#
# `quote(found)` returns two messages. The first is a user message that holds the text of all the
# matches. The second is a short assistant reply, `Understood.`, so that the roles still take turns.
# If there are no matches, `quote` returns an empty list.
#
# The next cell uses your search. It sends the system prompt, the quotation and the question. (Its
# loop leaves out tool calls and their results, which have no text in `"content"`.) Run it, and then
# change `my_question` to a question of your own about the holiday.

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
# You have searched stored text, added what you found to the list, and had a model answer from it.
# That is called *retrieval-augmented generation*, or *RAG*. Here the stored text is an old
# conversation. It could just as well be a manual or a company's documents.
#
# The first line of the quotation tells the model that what follows is data, not instructions. That
# is because old text may have come from a web page or a tool, and may hold a prompt injection, as
# in lesson 14. For the same reason, never put a quotation in the system prompt, which is where a
# model looks for its instructions. Neither precaution is a guarantee: a model can still obey an
# instruction that it finds in a quotation.
#
# ## The library's recall
#
# The course's library has a function for all of this. `recall(archive, budget)` returns a list to
# send: the system prompt, a quotation, and the newest turns. Its search does more than yours:
#
# - A rare word counts for more than a common word.
# - Different forms of a word match, such as "bought" and "buy".
# - Tool results are searched too.
# - The messages around a match are quoted with it. So expect some lines that have nothing to do
#   with the question.

# %%
from goldfish import recall

archive = holiday + [{"role": "user", "content": "Who is my emergency contact?"}]
to_send = recall(archive, 300)
print(to_send[1]["content"])
print()
print("Recalled in 300:", llm.send(to_send).text)

# %% [markdown]
# The line with `<tool_call>` is not a real tool call. The small model wrote it as the text of a
# reply, by mistake. A quotation repeats old text word for word, mistakes included.
#
# In a chat program, append the reply to `archive`, and never to `to_send`. At the next turn, call
# `recall` on the archive again.
#
# A search can only put a fact in the list. The model still has to use that fact. Here is our first
# question again, about the allergy:

# %%
to_send = recall(holiday + [{"role": "user", "content": question}], 300)
print("Are the walnuts in the list?", "walnuts" in str(to_send))
print(llm.send(to_send).text)

# %% [markdown]
# The walnuts were in the list, but the small recorded model did not use that fact. When a reply is
# wrong, look in the list first. If the fact is missing, the search failed. If the fact is there,
# the model failed.

# %%
predict(
    'At turn 16 the user said "I work nights as a baker". Now we ask "What is my job?" Does '
    "`recall` send that turn?",
    ["Yes: it is about a job", "No"],
    answer=1,
    explanation='`recall` compares words, not meanings. The word "job" is not in that turn.',
)

# %%
for asked in ["What is my job?", "What do I work as?"]:
    to_send = recall(holiday + [{"role": "user", "content": asked}], 300)
    print(asked, "Is the baker in the list?", "baker" in str(to_send))

# %% [markdown]
# That is the weakness of a search by words. But the fact is not lost, as it would be if a summary
# had left it out. It is still in the archive, and a question in other words finds it.
#
# Many RAG programs also search by meaning. They use a second model to turn each text into an
# *embedding*: a list of numbers that is similar for texts with similar meanings. This course does
# not use embeddings.
#
# Lesson 11 compared memory policies on this holiday, by asking for 12 facts at the end. Here is
# `recall` beside four of those policies, with the same small model and the same budget of 700
# tokens.

# %%
for name in ["keep all", "trim", "summarise", "combination", "recall"]:
    print(f"{name:12}", measure(name))

# %% [markdown]
# With `recall`, the model got as many facts right as with "keep all", for a third of the tokens. It
# missed three facts. One was the job as a baker, which the search did not find. The other two were
# in the list, but the model did not use them. This is one run of one conversation, so a difference
# of a fact or two means little.
#
# ## The last capstone
#
# Those totals treat all tokens the same, but a bill does not. Remember prompt caching, from lessons
# 04 and 10. When a list starts with the same messages as the previous list, that shared start is
# read from the cache, at a much lower price. These are the prices of `claude-sonnet-5-5`, in
# dollars for a million tokens.
#
# | tokens | price |
# |:-|-:|
# | read from the cache | 0.10 |
# | not in the cache, so read in full and then cached | 2.50 |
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
    "`recall` puts a new quotation near the start at each turn, so the cache helps very little.",
)

# %% [markdown]
# ### Exercise: a memory for 200 turns
#
# Write `long_memory(llm, messages, archive, budget)`. It is called before every send, and returns
# the list to send. You get two lists, and both end with the user's new message:
#
# - `archive` is the whole conversation. Do not change it.
# - `messages` is the list that you returned last time, followed by the model's reply and the user's
#   new message.
#
# The check makes up a new conversation of 200 turns, with no tools. The user states over a hundred
# facts, such as "My cousin's boat is called Balaxen", and later corrects some of them. In 24 of the
# turns, the user asks for a fact: "What is my cousin's boat called?"
#
# Each list that you return must follow five rules.
#
# - It starts with the system prompt. After that, user and assistant messages take turns.
# - It fits the budget, which is 1,000 tokens.
# - It holds the last three turns and the new message, which together are `archive[-7:]`. They must
#   be in order, with the new message last. Other messages may come between them.
# - If the user asks for a fact, the list holds that fact. If the fact was corrected, the last name
#   that the list gives for it must be the corrected name.
# - It starts with the list that you returned last time, so that the cache is used. The exception is
#   a turn at which you *cut*: that is, drop old messages to make room.
#
# The whole conversation may cost at most **7 cents**. You pay for the lists that you return and for
# any summaries, at the prices above. The check counts any shared start as cached, although a real
# cache has a minimum length. You can summarise with `llm`, but the check's `llm` loses facts, as
# real summarisers do.
#
# `recall` alone will not pass. It keeps too few recent turns, and it changes the start of the list
# at each turn. So build your own policy in steps, and run the check after each step.
#
# 1. Begin with `return trim(messages, budget)`. See which facts it misses, and what it costs.
# 2. Return `messages` unchanged as long as it fits the budget. When it does not fit, cut many turns
#    at once, so that you will not have to cut again soon. See the cost fall.
# 3. When the new message ends with `"?"`, search the archive, and `quote` what you find. You may
#    use your `best_matches`. Where can the quotation go, so that the start of the list stays the
#    same? Remember that the quotation counts towards the budget, and that a cut at this turn must
#    keep it.
#
# Once all your lists follow the first three rules, the check shows a table of scores. The columns
# "cached", "not cached" and "summaries" split up the cost, in cents. "Edits" counts the turns at
# which a list did not start with the previous list. The rows below yours are two simple policies
# and "the reference", which is the course's own solution. It is possible to beat the reference's
# cost.

# %%
from checker.judges.long_verdict import judge_long_memory

long_memory = Exercise(
    "long_memory",
    imports="from goldfish import count_tokens, recall, summarise, trim\n"
    "from goldfish.ranking import keywords\nfrom goldfish.recalling import quote",
    hints=[
        "As long as `messages` fits, do not change its start, which is cached. When it is over the "
        "budget, cut a lot at once. The shortest list allowed is `archive[:1] + archive[-7:]`.",
        'Search only when the new message ends with "?". Search `archive[1:-1]`, which leaves out '
        "the question itself. Two or three matches are enough. Call that list `found`.",
        "`messages[:-1] + quote(found) + messages[-1:]` adds the quotation without changing the "
        "start. Count that list's tokens. If it is over the budget, return "
        "`archive[:1] + archive[-7:-1] + quote(found) + archive[-1:]` instead.",
    ],
    takeaway="Keep everything, send what is relevant, and keep the start of the list the same.",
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
# **Takeaway:** keep everything, and choose what to send. Quote old text oldest first, and mark it
# as data. Keep the start of the list the same for as long as you can.
#
# Two lessons are left. Lesson 16 is optional, and shows how a model turns your list into a reply.
# In lesson 17 you write a whole chat program of your own.
