# %% [markdown]
# # 10 Clear and summarise
#
# Trimming throws away whole turns. Here are two gentler ways to shorten a list: empty the old tool
# results, or replace the old turns with a summary. You will write both, and count what they cost.
# Allow about 40 minutes.

# %%
from checker import check
from goldfish import clear_results, count_tokens, summarise
from goldfish.samples import sample
from goldfish.views.conversation import show
from llm import connect

llm = connect()
print(llm)

# %% [markdown]
# This conversation was written for the lesson. The picture gives each message's size in tokens.
# Which messages are the biggest?

# %%
messages = sample("party")
show(messages)

# %% [markdown]
# ## Clear old results
#
# The three biggest messages are the tool results. The model has already read the two older results
# and answered from them, yet we send them again at every turn.
#
# We cannot delete a result, because every tool call needs a result with its id. But we can *clear*
# a result: keep it and its id, and replace its content with the text `[cleared]`.
#
# The library's `clear_results` does this. With `keep=1` it leaves the newest `tool_results` message
# as it is. We want that, because the model has not read the newest result yet.

# %%
predict(
    "The tool result about the hall gives a price of 85 and the door code 4471. After clearing, "
    "which of the two is still somewhere in the list?",
    ["Both", "Only the price", "Only the door code", "Neither"],
    answer=1,
    explanation="The model's reply repeated the price. The door code was only in the result.",
)

# %%
cleared = clear_results(messages, keep=1)
print("About", count_tokens(messages), "tokens before, and", count_tokens(cleared), "after.")
show(cleared[3:7], title="The hall, after clearing")

# %% [markdown]
# What did clearing lose? A model can know about this conversation only what is in the list. So we
# do not need to ask a model: we can search the list. `lost_from` looks for eight facts from the
# conversation, and returns the facts that are missing.

# %%
FACTS = ["Priya", "9 May", "85", "4471", "Leeds", "Meera", "gluten", "almond"]


def lost_from(edited):
    lost = []
    for fact in FACTS:
        if fact not in str(edited):
            lost.append(fact)
    return lost


print("Lost by clearing:", lost_from(cleared))

# %% [markdown]
# Only the door code is lost, and that is a small loss. If the model needs the code later, it can
# make the tool call again.
#
# Next you will clear results yourself. That means changing dicts inside a list, which needs care.
# In the cell below, we change a dict in `chosen`, and `pets` changes too.
#
# <details><summary>New Python: one dict in two lists</summary>
#
# Putting a dict in a second list does not copy the dict: both lists hold **the same dict**. So you
# can collect the dicts that you want in a second list, and change them there. The first list then
# has the change too.
#
# For the same reason, a slice or `messages.copy()` does not protect `messages` from your changes.
# Each makes a new list, but that list holds the same dicts. `copy.deepcopy`, from lesson 07, copies
# the dicts too.
#
# </details>

# %%
pets = [{"kind": "cat"}, {"kind": "fish"}]
chosen = [pets[1]]
chosen[0]["kind"] = "goldfish"
print(pets)

# %% [markdown]
# ### Exercise: clear
#
# Write `clear_old(messages)`. Return a new list in which every tool result has the content
# `"[cleared]"`, except for the results in the newest `tool_results` message. Everything else stays
# as it is. Remember that one `tool_results` message can hold several results:
#
# ```python
# {"role": "tool_results", "results": [{"id": "call_1", "content": "..."}, ...]}
# ```
#
# Do not change `messages`, or anything inside it.

# %%
from checker.expect import expect_well_formed
from checker.judges.long_lists import tool_turn
from checker.judges.new_list import returns_a_new_one
from checker.verdict import brief, case
from goldfish.history import CLEARED, clear_results
from goldfish.messages.shape import snapshot

clear_old = Exercise(
    "clear_old",
    imports="import copy",
    ready_made=clear_results,
    hints=[
        "`edited = copy.deepcopy(messages)` copies the list and everything inside it. You can "
        "change `edited` freely, and return it.",
        "Collect the `tool_results` messages of `edited` in a second list. The slice `[:-1]` of "
        "that list has all of them except the newest.",
        'For each message in that slice, loop over `message["results"]` and set '
        '`result["content"] = "[cleared]"`.',
    ],
    takeaway="Clearing keeps every message and every id. Only the content of old results goes.",
    mistakes=[
        Mistake(
            "newest-cleared",
            "in edited if",
            "in edited[:-1] + [{'role': 'tool_results'}] if",
            "It keeps the newest results only when no other message comes after them.",
        ),
    ],
)


@clear_old.starts_as
def starter(messages):
    """Return a copy in which only the newest tool_results message keeps its contents."""
    ...


@clear_old.solved_by
def solution(messages):
    """Return a copy in which only the newest tool_results message keeps its contents."""
    edited = copy.deepcopy(messages)
    holders = [message for message in edited if message["role"] == "tool_results"]
    for message in holders[:-1]:
        for result in message["results"]:
            result["content"] = "[cleared]"
    return edited


@clear_old.tried_on
def cases(draw):
    failed, start = tool_turn(draw, 3), draw.conversation(1, system=True)
    failed[2]["results"][1]["is_error"] = True
    four = tool_turn(draw, 2) + failed + tool_turn(draw) + tool_turn(draw, 2)[:-1]
    yield Case("a list with two tool turns", start + tool_turn(draw) + tool_turn(draw))
    yield Case("four tool turns, some with several tool calls, one of which failed", four)
    rounds = tool_turn(draw)[:3] + tool_turn(draw)[1:]
    rounds[4]["results"][0]["content"] = rounds[2]["results"][0]["content"]
    yield Case("one turn with two rounds, whose results say the same", start + rounds)
    yield Case("a tool turn, then a turn with no tools", tool_turn(draw) + draw.conversation(1))
    short = tool_turn(draw, 2)
    short[1]["tool_calls"][0]["opaque"] = {"provider": "gemini", "thought_signature": "c2ln"}
    short[1]["content"] = "I will look."
    short[2]["results"][0]["content"], short[2]["results"][1]["content"] = "", "2 C"
    short[3]["content"] = "It is 2 C."
    yield Case("old results that are short or empty", short + tool_turn(draw)[:3])
    again = tool_turn(draw)
    again[2]["results"][0]["content"] = CLEARED
    yield Case("a list whose first result is cleared already", again + failed + tool_turn(draw))
    six = [tool_turn(draw) for _ in range(6)]
    for turn, call_id in zip(six, draw.call_ids(6), strict=True):
        turn[1]["tool_calls"][0]["id"] = turn[2]["results"][0]["id"] = call_id
    about = "six tool turns, where each id is the start of the next"
    yield Case(about, [message for turn in six for message in turn])
    yield Case("a list whose newest results include an error", tool_turn(draw) + failed)
    yield Case("a list with no tool results", draw.odd_conversation())
    yield Case("an empty list", [])


@clear_old.differs_by
def which_result(got, want):
    if got.after != got.given or not isinstance(got.value, list):
        return
    if len(got.value) < len(want.value):
        did = f"Your list has {len(got.value)} of the {len(want.value)} messages."
        needed = "Every message, in its place. Only the `content` of old results changes."
        raise Wrong("message-removed", did, needed, messages=got.value)
    expect_well_formed(got.value, "The list that you returned", like=want.value)
    found, before = results(got.value), results(got.given["messages"])
    for call_id, (index, right) in results(want.value).items():
        result = found.get(call_id, (index, right))[1]
        if result["content"] == right["content"]:
            if bool(result.get("is_error")) == bool(right.get("is_error")):
                continue
            code, did = "flag-lost", f"whose `is_error` is {brief(result.get('is_error'))}"
        elif right["content"] != CLEARED:
            code, did = "newest-cleared", "that is changed, though it is one of the newest"
        elif result["content"] == before[call_id][1]["content"]:
            code, did = "old-result-kept", "that is old, and still there in full"
        else:
            code, did = "wrong-placeholder", f"whose content is {brief(result['content'])}"
        did = f"Message {index} of your list has a result {did}."
        raise Wrong(code, did, f"{brief(right)}.", messages=got.value, index=index)


def results(messages):
    return {
        r["id"]: (i, r) for i, message in enumerate(messages) for r in message.get("results", ())
    }


@clear_old.judged_by
def judge_the_keys_and_the_copy(answer, draw):
    """The comparison overlooks a key that is never sent, but the task says to add none."""
    with case("a list with two tool turns"):
        given = tool_turn(draw) + tool_turn(draw)
        edited = answer(snapshot(given))
        for index, (message, before) in enumerate(zip(edited, given, strict=False)):
            for key in message.keys() - before.keys():
                did = f"Message {index} has a new key, {brief(key)}."
                needed = f"Only the keys that it had: {brief(list(before))}."
                raise Wrong("key-added", did, needed, messages=edited, index=index)
    returns_a_new_one(clear_old)(answer, draw)


# %% [markdown]
# ## Summarise old turns
#
# Clearing does not shorten the questions and replies, and there are more of those at every turn. To
# shorten them, we can ask a model for a *summary* of the old turns, and send the summary in their
# place. Shortening a list in this way is often called *compaction*. We call the model that writes
# the summary the *summariser*.
#
# The library's `summarise` does this. With `keep_turns=1` it leaves the newest turn as it is.
#
# Every model summarises differently. So that we all see the same summary, this cell uses the
# recordings.

# %%
recorded = connect("recorded")
summarised = summarise(recorded, messages, keep_turns=1)
show(summarised)

# %% [markdown]
# The summary comes after the system prompt, as a user message. It begins with a label,
# `[Summary of the earlier conversation]`, which tells the model what it is. A short assistant
# message follows, so that user and assistant still take turns. We call these two messages the
# *summary pair*.
#
# Later, the list will be too long again. The summariser then reads the summary pair and the turns
# after it, except the newest. It writes one new summary of them all.
#
# Here is the whole of our summary, and the facts that it lost.

# %%
print(summarised[1]["content"])
print()
print("Lost by summarising:", lost_from(summarised))

# %% [markdown]
# This small model kept the hall's furniture, and left out the aunt who cannot eat gluten. A larger
# model may do better. But any summariser has to guess what will matter later, and what it leaves
# out is gone from the list for ever. You cannot tell from a summary that something is missing. So
# before you trust a summariser, compare a few of its summaries with the turns that they replace.
#
# Optional: see what your live model's summary loses. `lost_from` looks for the exact words, so
# "May 9" counts as a loss of "9 May". Read the summary too.

# %%
if llm.kind == "live":
    yours = summarise(llm, messages, keep_turns=1)
    print(yours[1]["content"])
    print("Lost:", lost_from(yours))
else:
    print("This cell needs a live model.")

# %% [markdown]
# To write your own function for summarising, you get two helpers. The first is `transcript`. It
# turns a list of messages into one string, for the summariser to read.

# %%
from goldfish.history import summary_pair, transcript

print(transcript(messages[1:4]))

# %% [markdown]
# The second is `summary_pair`. It takes the text of a summary, and returns a list of the two
# messages that you saw above. You can join that list to other lists with `+`.

# %%
summary_pair("Priya is planning a party.")

# %% [markdown]
# ### Exercise: summarise
#
# Write `summarise_before(llm, messages, cut)`, which replaces the old messages with a summary.
# Message 0 is a system prompt. `cut` is the index at which the recent turns begin, so the old
# messages are `messages[1:cut]`.
#
# 1. Turn the old messages into one string with `transcript`. Add an instruction of your own to that
#    string, such as "List the facts above."
# 2. Make a new list with just one user message, whose content is that string. Send it with `llm`.
# 3. Give the text of the reply to `summary_pair`.
# 4. Return a new list: the system prompt, then the summary pair, then the messages from `cut` on.

# %%
from dataclasses import replace

from checker.behaviour import Script
from checker.expect import expect_calls
from checker.judges.long_lists import tool_turn
from checker.scripted import scripted
from checker.verdict import brief, case
from goldfish.history import summarise

summarise_before = Exercise(
    "summarise_before",
    imports="from goldfish.history import summary_pair, transcript",
    ready_made=summarise,
    hints=[
        "The list has three parts: `messages[:1]`, the old messages `messages[1:cut]`, and the "
        "recent ones `messages[cut:]`.",
        "The request is a new list with one user message. Its content is "
        '`transcript(messages[1:cut]) + "\\n\\nList the facts above."`.',
        "Return `messages[:1] + summary_pair(reply.text) + messages[cut:]`.",
    ],
    takeaway="A summary costs one more call, and is all that the model will see of the old turns.",
    mistakes=[
        Mistake(
            "summary-missing",
            "summary_pair(reply.text)",
            "summary_pair(request)",
            "The pair holds the request for a summary, and not the model's reply.",
        ),
        Mistake(
            "summary-missing",
            "summary_pair(reply.text)",
            "summary_pair(transcript(messages[1:cut]))",
            "The pair holds the whole transcript, and not the model's reply.",
        ),
        Mistake(
            "summary-misplaced",
            "summary_pair(reply.text) + messages[cut:]",
            "messages[cut:] + summary_pair(reply.text)",
            "It puts the summary last. The summary replaces the oldest turns, so it comes earlier.",
        ),
        Mistake(
            "old-message-kept",
            "+ messages[cut:]",
            "+ messages[1:]",
            "It adds the summary, but keeps the old messages too.",
        ),
    ],
)


@summarise_before.starts_as
def starter(llm, messages, cut):
    """Return a new list, with a summary in place of messages[1:cut]."""
    ...


@summarise_before.solved_by
def solution(llm, messages, cut):
    """Return a new list, with a summary in place of messages[1:cut]."""
    request = transcript(messages[1:cut]) + "\n\nList the facts above."
    reply = llm.send([{"role": "user", "content": request}])
    return messages[:1] + summary_pair(reply.text) + messages[cut:]


def conversations(draw):
    earlier = summary_pair(draw.answer())
    for about, old, recent in [
        ("one old turn and a question", draw.conversation(1), draw.conversation(1)[:-1]),
        ("two old turns and two recent ones", draw.conversation(2), draw.conversation(2)),
        ("an earlier summary", earlier + draw.conversation(1), draw.conversation(3)[:-1]),
        ("old turns with tool calls", tool_turn(draw, 2) + tool_turn(draw), tool_turn(draw)[:-1]),
        ("odd texts in its old turns", draw.odd_conversation(), draw.conversation(1)),
        ("20 old turns", draw.conversation(20), draw.conversation(1)[:-1]),
    ]:
        cut = 1 + len(old)
        yield (
            f"a list with {about}, and `cut={cut}`",
            draw.conversation(0, system=True) + old + recent,
            cut,
        )


@summarise_before.tried_on
def cases(draw):
    for about, messages, cut in conversations(draw):
        yield Case(about, Script([draw.answer()]), messages, cut)
    summary = "\n".join(draw.odd_text() for _ in range(30))
    yield Case(f"a summary of many lines, for {about}", Script([summary]), messages, cut)
    messages = draw.conversation(2, system=True)
    messages[3] = messages[1]
    yield Case("a question that is both old and recent", Script([draw.answer()]), messages, 3)


@summarise_before.leaves_free
def any_request(did):
    did.sent = [replace(call, sent=[], tools=[]) for call in did.sent]


@summarise_before.judged_by
def judge_the_request(answer, draw):
    for about, messages, cut in conversations(draw):
        with case(about):
            llm = scripted(draw)
            answer(llm, list(messages), cut)
            (call,) = expect_calls(llm, 1)
            expect_request(call.sent, messages[:1], messages[1:cut], messages[cut:])


def texts(messages):
    holders = [holder for message in messages for holder in message.get("results", [message])]
    return [in_one_line(holder["content"]) for holder in holders if holder["content"]]


def in_one_line(text):
    """A request may indent the transcript, or wrap it."""
    return " ".join(text.split())


def expect_request(sent, system, old, recent):
    def wrong(code, did, why):
        needed = "The text of every old message and of no other, and an instruction."
        return Wrong(code, f"Your request for a summary {did}", needed, why, messages=sent)

    request = " ".join(texts([message for message in sent if message not in system]))
    for text in texts(old):
        if text not in request:
            why = "What the summariser is not shown is lost for ever."
            raise wrong("old-message-not-shown", f"leaves out {brief(text)}.", why)
    if any(text in request for text in texts(recent)):
        why = "Recent messages stay in the list, so they would be paid for twice."
        raise wrong("recent-message-shown", "includes recent messages.", why)
    if system[0]["content"] in request:
        why = "The system prompt stays in the list, so it needs no summary."
        raise wrong("system-prompt-shown", "quotes the system prompt.", why)
    roles = [message["role"] for message in sent if message["role"] != "system"]
    if roles != ["user"]:
        raise Wrong(
            "not-one-message",
            f"Your request for a summary has messages with the roles {brief(roles)}.",
            "One user message, which holds the transcript and your instruction.",
            "If the old turns are sent as messages, a model may continue the conversation instead.",
            messages=sent,
        )
    if request.strip() in in_one_line(transcript(old)):
        why = "The model would not know what to do with it."
        raise wrong("no-instruction", "is the transcript alone.", why)


# %% [markdown]
# ## A summary is not free
#
# The summariser read the old turns and wrote a reply. That is a model call like any other, so its
# tokens are in the log.

# %%
usage = recorded.log[0].reply.usage
before = count_tokens(messages)
after = count_tokens(summarised)
print("The summariser took", usage)
print(f"The list went from about {before} tokens to about {after}.")

# %% [markdown]
# The *cost* of the summary is the summariser's input tokens plus its output tokens. You pay that
# once. After that, every call is shorter by `before - after` tokens, which is the *saving*. How
# many calls does it take until the savings add up to the cost?
#
# You cannot make half a call, so you will need to round up, with `math.ceil`.
#
# <details><summary>New Python: rounding up</summary>
#
# `math.ceil` rounds a number up to a whole number, so 2.1 and 2.9 both become 3. A number that is
# already whole stays the same. Write `import math` before you use it.
#
# </details>

# %%
import math

print(math.ceil(2.1), math.ceil(2.9), math.ceil(3.0))

# %% [markdown]
# ### Exercise: when does it pay?
#
# Write `calls_to_repay(usage, before, after)`. `usage` has the summariser's `usage.input_tokens`
# and `usage.output_tokens`. `before` and `after` are the sizes of the list, in tokens, before and
# after summarising.
#
# Return the smallest whole number of calls that together save at least the cost. For a cost of 250
# and a saving of 100 at each call, that is 3. If the list did not get shorter, return `None`.

# %%
from goldfish import Usage

calls_to_repay = Exercise(
    "calls_to_repay",
    imports="import math",
    hints=[
        "The cost is the summariser's input tokens plus its output tokens. The saving at each "
        "later call is `before - after`.",
        "Deal with a saving of 0 or less first, before you divide by it.",
        "Return `math.ceil(cost / saving)`, which rounds up.",
    ],
    takeaway="You pay for a summary straight away. It saves tokens only if the chat goes on.",
    mistakes=[
        Mistake(
            "output-not-counted",
            " + usage.output_tokens",
            "",
            "It leaves the summariser's output out of the cost.",
        ),
        Mistake(
            "input-not-counted",
            "usage.input_tokens + ",
            "",
            "It leaves the summariser's input out of the cost.",
        ),
    ],
)


@calls_to_repay.starts_as
def starter(usage, before, after):
    """Return how many later calls it takes to save at least what the summary cost."""
    ...


@calls_to_repay.solved_by
def solution(usage, before, after):
    """Return how many later calls it takes to save at least what the summary cost."""
    cost = usage.input_tokens + usage.output_tokens
    saving = before - after
    if saving <= 0:
        return None
    return math.ceil(cost / saving)


@calls_to_repay.tried_on
def cases(draw):
    scale = draw.randint(2, 9)  # every figure is scaled alike, so each boundary stays one
    figures = [(50, 22, 10), (45, 15, 20), (50, 37, 10), (30, 10, 90), (40, 9, 0), (40, 9, -5)]
    scaled = [[scale * figure for figure in three] for three in figures]
    for read, wrote, saving in [
        *scaled,
        (200, 41, 1),
        (900, 101, 500),
        (30, 10, 40),
        (9_000, 500, 3),
    ]:
        after = draw.randint(200, 400)
        about = f"a cost of {read + wrote}, and a saving of {saving}"
        yield Case(about, Usage(read, wrote), after + saving, after)
    yield Case("a cost just over twice the saving", Usage(19_000, 1_001), 10_300, 300)
    yield Case("a summariser that read from a cache", Usage(200, 50, cached_tokens=150), 400, 300)


# %% [markdown]
# Try it on our summary. (This cell prints `None` until you write the function.)

# %%
print("Calls until our summary has paid for itself:", calls_to_repay(usage, before, after))

# %% [markdown]
# ## Edits and the cache
#
# Trimming, clearing and summarising all *edit* the list, and an edit has one more cost. You met
# prompt caching in lesson 04: a server keeps the work that it did on the last prompt, in a cache.
# Any part of the next prompt that is not in the cache must be read again. That takes longer and, in
# the cloud, costs more.

# %%
predict(
    "You clear one result near the start of a list, and send the list. What must be read again?",
    ["Only that result", "Nothing, since the list got shorter", "That result and all after it"],
    answer=2,
    explanation="The cache matches from the start of the list, and stops at the first difference.",
)

# %% [markdown]
# Suppose that the server has just read the party conversation, as far as Priya's last question.
# Those messages are `seen`, and they are in the cache. Next we send the whole conversation, which
# adds the tool call for the forecast and its result.
#
# This cell compares four lists that we could send: one with no edit, and one for each kind of edit.
# `same` counts the messages at the start that have not changed, which lesson 04 called the shared
# prefix. The numbers of tokens are estimates.

# %%
from goldfish import trim

seen = messages[:-2]
edits = {"no edit": messages, "trim": trim(messages, 300), "clear": cleared, "summary": summarised}

for name in edits:
    edited = edits[name]
    same = 0
    while same < len(seen) and edited[same] == seen[same]:
        same += 1
    total = count_tokens(edited)
    cached = count_tokens(edited[:same])
    print(f"{name:8} about {total} tokens: {cached:3} cached, {total - cached:3} not cached")

# %% [markdown]
# The list with no edit is the longest, yet it has the fewest tokens that are not cached. We say
# that an edit *loses the cache*: everything from the first changed message on must be read again.
# So an edit makes more work for the next call. The shorter list saves work in later turns, as long
# as you only append to it. If you trim a little at every turn, you lose the cache at every turn.
#
# Those numbers are for a cache like Ollama's, which is automatic and saves only time. In the cloud,
# prompt caching saves money too, but it has conditions:
#
# - A prompt is cached only if it is long enough. The minimum is between about 500 and 4,000 tokens,
#   depending on the model. Our party conversation is too short for most models.
# - Anthropic caches only when the request asks for it. This course's `send` does ask.
# - Storing a prompt in the cache can cost extra. Anthropic charges a quarter more for that than for
#   ordinary input. A list that is edited at every turn then costs more than it would with no cache.
#
# **Takeaway:** clearing loses any fact that was only in a tool result. A summary loses whatever the
# summariser leaves out, and costs a model call. Every edit loses the cache from the first changed
# message on. So edit rarely, and make the list much shorter each time.
