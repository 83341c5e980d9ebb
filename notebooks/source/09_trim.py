# %% [markdown]
# # 09 Trim
#
# When the list is too long, the simplest cure is to *trim* it: send the newest messages and leave
# out the oldest. It looks like one line of Python. In this lesson you see that line fail in two
# ways, and then write a trim that avoids both. Allow about 45 minutes. The last exercise is one of
# the hardest in the course.

# %%
from checker import check
from goldfish import GoldfishError, count_tokens
from goldfish.samples import sample
from goldfish.views.conversation import show
from llm import connect

llm = connect()
print(llm)

# %% [markdown]
# Here is a short conversation with two tool calls, written for this lesson. It ends with a question
# whose answer is only in the system prompt.

# %%
messages = sample("ferry")
show(messages)

# %% [markdown]
# ## The one-line trim
#
# A slice will do it: `messages[-5:]` is a new list of the last five messages.

# %%
predict(
    "We send `messages[-5:]`. Is the model told which company it works for?",
    ["Yes: a system prompt is always sent", "Yes: it was told at the start", "No"],
    answer=2,
    explanation="The system prompt is just message 0, and a slice gives it no special treatment.",
)

# %%
print("Whole list:", llm.send(messages).text)
print("Last five: ", llm.send(messages[-5:]).text)

# %% [markdown]
# The company's name is in the whole list and nowhere in the slice, so whatever the second reply
# says about it is a guess. The system prompt is the oldest message, and so it is the first to go.
# The model loses its instructions just when a conversation is getting long.
#
# That is easy to fix: put the system prompt back in front of the slice. This time we also keep
# fewer messages, only the last three.
#
# <details><summary>New Python: joining slices</summary>
#
# `+` joins two lists, so we need `messages[:1]`, a list of just message 0. `messages[0]` would not
# work: it is the dict itself, and a dict cannot be joined to a list.
#
# </details>

# %%
shorter = messages[:1] + messages[-3:]
try:
    llm.send(shorter)
except GoldfishError as error:
    print(error)

show(shorter)

# %% [markdown]
# The cut fell between a tool call and its result. A result whose tool call is missing is an
# *orphan*. You met one in lesson 05, and `llm.send` refuses this one too.
#
# The last five messages could be sent, and the last three cannot. In a real program the cut lands
# somewhere new at each turn, so the bug seems to come and go.
#
# This cell shows the role of the first message in each of the three shortest slices.
#
# <details><summary>New Python: a variable in a slice</summary>
#
# The number in a slice can be a variable. `messages[-n:]` is the last `n` messages, and
# `messages[-n]`, with no colon, is the first of them.
#
# </details>

# %%
for n in range(1, 4):
    print(f"messages[-{n}:] begins with the role", messages[-n]["role"])

# %% [markdown]
# ### Exercise: find the n that breaks it
#
# For which values of `n`, from 1 to 12, does `messages[-n:]` hold an orphan? You have just seen
# that 3 is one of them. Set `orphaning` to a list of all such values. You can count messages in the
# first picture, or you can write a loop.

# %%
from checker.verdict import brief

orphaning = Exercise(
    "orphaning",
    variable="orphaning",
    imports="from goldfish.samples import sample",
    hints=[
        "A slice keeps the end of the list, so a result loses its tool call only if the cut falls "
        "exactly between the two.",
        "Then the slice begins with a `tool_results` message. Its first message is `messages[-n]`.",
        "Count up from the bottom of the picture, where the last message is 1. Or try every `n` "
        "in `range(1, len(messages) + 1)`.",
    ],
    takeaway="Most values of n work, which is why this bug gets through testing.",
)


@orphaning.starts_as
def starter():
    messages = sample("ferry")  # noqa: F841

    orphaning = ...  # a list of numbers
    return orphaning


@orphaning.solved_by
def solution():
    messages = sample("ferry")

    orphaning = []
    for n in range(1, len(messages) + 1):
        if messages[-n]["role"] == "tool_results":
            orphaning.append(n)
    return orphaning


@orphaning.judged_by
def judge_orphaning(answer, draw):
    if not isinstance(answer, list | tuple | set) or any(type(n) is not int for n in answer):
        needed = "A list of whole numbers, such as `[1, 2]`."
        raise Wrong("not-numbers", f"`orphaning` is {brief(answer)}.", needed)
    messages, right = sample("ferry"), set(solution())
    indexes = {len(messages) - n for n in right}
    if set(answer) in (indexes, {index + 1 for index in indexes}):
        raise Wrong(
            "indexes-not-lengths",
            "Those are the positions of the results, counted down from the top of the list.",
            "`n` counts up from the bottom: `messages[-1:]` is the last message alone.",
        )
    for n in sorted(set(answer) - right):
        needed = "Only values of `n` whose slice has a result without its tool call."
        if not 1 <= n <= len(messages):
            raise Wrong("no-orphan", f"Your list has `{n}`.", "Values of `n` from 1 to 12.")
        if n - 1 in right:
            did = f"`messages[-{n}:]` begins with a tool call, so its result is not an orphan."
            raise Wrong("call-is-kept", did, needed, messages=messages[-n:], index=0)
        raise Wrong(
            "no-orphan", f"With `n = {n}`, there is no orphan.", needed, messages=messages[-n:]
        )
    if missed := right - set(answer):
        did = f"You found {len(right) - len(missed)} of the {len(right)} values."
        needed = "One for each `tool_results` message."
        raise Wrong(
            "orphan-missed", did, needed, messages=messages, index=len(messages) - min(missed)
        )


# %% [markdown]
# ## Where it is safe to cut
#
# With tools, a turn can have more than two messages. A turn starts at a user message, and ends just
# before the next user message. A tool call and its result are always in the same turn. So if you
# cut only just before a user message, you never separate a tool call from its result, and no reply
# loses its question. We call such a place a *safe cut*.
#
# To find the safe cuts, you need each message together with its index.
#
# <details><summary>New Python: enumerate</summary>
#
# `enumerate` gives you each item of a list together with its index, so its loop has two variables.
#
# </details>

# %%
for index, message in enumerate(messages):
    print(index, message["role"])

# %% [markdown]
# ### Exercise: the safe cuts
#
# Write `safe_cuts(messages)`. Return a list of the indexes at which a turn begins, oldest first.
# For the ferry conversation that is `[1, 3, 7, 11]`.

# %%
from checker.expect import stored, user
from checker.judges.long_lists import tool_turn
from checker.verdict import brief

FERRY_CUTS = [1, 3, 7, 11]

safe_cuts = Exercise(
    "safe_cuts",
    hints=[
        "A turn begins at a message whose role is `user`, and at no other.",
        "`for index, message in enumerate(messages)` gives you each message with its index.",
        "Start with an empty list, append the index of each user message, and return that list "
        "after the loop.",
    ],
    takeaway="Cut where a turn begins, and a tool call always stays with its result.",
    mistakes=[
        Mistake(
            "cut-inside-a-turn",
            '== "user"',
            '!= "tool_results"',
            "It gives the index of every message except the tool results. A turn begins only at a "
            "user message.",
        ),
    ],
)


@safe_cuts.starts_as
def starter(messages):
    """Return the index at which each turn begins, oldest first."""
    ...


@safe_cuts.solved_by
def solution(messages):
    """Return the index at which each turn begins, oldest first."""
    cuts = []
    for index, message in enumerate(messages):
        if message["role"] == "user":
            cuts.append(index)
    return cuts


@safe_cuts.tried_on
def cases(draw):
    again = [user("Go on."), stored("Yes."), user("Go on.")]
    for about, messages in [
        ("a list", draw.conversation(2, system=True)[:-1]),
        ("a list with tool calls", draw.conversation(1, system=True) + tool_turn(draw)),
        ("a list with no system prompt", tool_turn(draw, 2) + draw.conversation(2)[:-1]),
        ("a user who says the same thing twice", again),
        ("a user who does not wait for a reply", [*tool_turn(draw)[:3], *again[::2]]),
        ("a system prompt alone", draw.conversation(0, system=True)),
        ("a list in which the model speaks first", draw.conversation(2)[1:]),
        ("a list with an empty reply, and one that says `user`", draw.odd_conversation()),
    ]:
        roles = ", ".join(message["role"] for message in messages)
        yield Case(f"{about} (the roles are {roles})", messages)
    yield Case("an empty list", [])


@safe_cuts.leaves_free
def a_tuple_will_do(did):
    if isinstance(did.value, tuple):
        did.value = list(did.value)


@safe_cuts.differs_by
def which_cuts(got, want):
    if got.after == got.given and isinstance(got.value, list):
        did = f"Your function returned {brief(got.value)}."
        needed = f"{brief(want.value)}: the index of each user message, oldest first."
        if got.value == FERRY_CUTS:
            did += " Those are the fixed cuts of the lesson's example, the ferry conversation."
        raise Wrong("wrong-value", did, needed, messages=got.given["messages"])


# %% [markdown]
# ## How much to keep
#
# The context window is measured in tokens, not in messages, and one tool result can have more
# tokens than ten questions. So we trim to a *budget*: the most tokens that we will send. To choose
# a budget, start with the window and subtract the room that the reply needs. Then subtract a little
# more, because `count_tokens` is only an estimate.
#
# Each safe cut gives one list that we could send: the system prompt, and then everything from the
# cut to the end. These are the sizes of those lists.

# %%
for cut in [1, 3, 7, 11]:
    kept = messages[:1] + messages[cut:]
    print(f"cut at {cut:2}: {len(kept):2} messages, about {count_tokens(kept)} tokens")

# %%
predict(
    "The budget is 10 tokens, so even the shortest of those lists is too big. What should a trim "
    "never do?",
    [
        "Drop the last turn, to fit the budget",
        "Keep the last turn, and go over the budget",
        "Raise an error",
    ],
    answer=0,
    explanation="The last turn holds the question. Without it, there is nothing to answer.",
)

# %% [markdown]
# ## Before you write it
#
# Models count tokens in different ways, so your trim will be given the function to count with, as
# an argument named `count`. The next cell shows how that works, with a small function called
# `print_size`.
#
# <details><summary>New Python: a function as an argument</summary>
#
# A function can be an argument. Pass its name with no brackets: `count_tokens`, not
# `count_tokens()`. Inside `print_size`, `count(some_messages)` then runs whichever function was
# passed.
#
# </details>


# %%
def print_size(some_messages, count):
    print("The size is", count(some_messages))


print_size(messages, count_tokens)  # here `count` is count_tokens
print_size(messages, len)  # and here it is len

# %% [markdown]
# Your trim must also cope with an empty list. This cell tests whether a list starts with a system
# prompt, in a way that works even if the list is empty.
#
# <details><summary>New Python: testing a list that may be empty</summary>
#
# An empty list has no item 0, so `empty[0]` raises an `IndexError`. Test the length first: `and`
# does not look at its right side when its left side is false.
#
# </details>

# %%
empty = []
print(len(empty) > 0 and empty[0]["role"] == "system")
print(len(messages) > 0 and messages[0]["role"] == "system")

# %% [markdown]
# ### Exercise: trim
#
# Write `trim(messages, budget, count)`. `count` is a function, such as `count_tokens`, that takes a
# list of messages and returns its size. Return a list made of:
#
# 1. the system prompt, if message 0 is one;
# 2. then as many of the newest **whole turns** as fit, in their original order. They fit if
#    `count(your_list) <= budget`, where `your_list` includes the system prompt.
#
# Always keep the last turn, even if it is over the budget. Do not change `messages`. If the list
# has no turns (it is empty, or holds only a system prompt), return the same messages. You may use
# your `safe_cuts`.
#
# For example, take the ferry conversation with `count_tokens` and a budget of 150. The cuts at 1
# and 3 give 278 and 242 tokens, which are too many. The cut at 7 gives 139, so you return
# `messages[:1] + messages[7:]`.
#
# Build it in steps, and run the check after each:
#
# 1. Loop over the safe cuts of `messages`, oldest first. Make the list for each cut, as in "How
#    much to keep", and return the first list that fits.
# 2. Handle a budget so small that no list fits.
# 3. Handle a list that has no system prompt.
# 4. Handle a list that has no turns.

# %%
from checker.expect import stored, user
from checker.judges.long_lists import expect_messages, expect_system_prompt, tool_turn
from checker.verdict import brief
from goldfish import history
from goldfish.messages.shape import turn_starts
from goldfish.support.text import plural

NO_QUESTION = "The last turn holds the question which the model is to answer."

trim = Exercise(
    "trim",
    hints=[
        "First set the system prompt aside, in a list of its own: `messages[:1]` if there is one, "
        "and `[]` if not. Every possible answer is then `system + messages[cut:]`, for a safe cut.",
        "Try the safe cuts from the oldest to the newest. The first that fits keeps the most.",
        "For each cut, make `kept = system + messages[cut:]`, and stop if `count(kept) <= budget`. "
        "If none fits, the loop ends with the system prompt and the last turn in `kept`, which "
        "is the right answer.",
    ],
    ready_made=history.trim,
    takeaway="Keep the system prompt, keep the newest turn, and drop whole turns, oldest first.",
    mistakes=[
        Mistake(
            "first-is-not-system",
            ' and messages[0]["role"] == "system"',
            "",
            "It keeps message 0 even when that is not a system prompt.",
        ),
        Mistake(
            "system-not-counted",
            "count(kept)",
            "count(messages[index:])",
            "It leaves the system prompt out of the count.",
        ),
        Mistake(
            "kept-oldest",
            "system + messages[index:]",
            "messages[: len(messages) - index + len(system)]",
            "It drops from the end of the list, and keeps the oldest messages.",
            NO_QUESTION,
        ),
        Mistake(
            "counts-added-up",
            "count(kept)",
            "count(system) + count(messages[index:])",
            "It counts the parts of the list separately and adds them up. That can give more than "
            "counting the whole list at once.",
        ),
        Mistake(
            "newest-turn-lost",
            "return kept",
            "return kept if count(kept) <= budget else system",
            "When nothing fits, it drops the last turn too.",
            NO_QUESTION,
        ),
    ],
)


@trim.starts_as
def starter(messages, budget, count):
    """Return the system prompt, if any, and as many of the newest whole turns as fit."""
    ...


@trim.solved_by
def solution(messages, budget, count):
    """Return the system prompt, if any, and as many of the newest whole turns as fit."""
    system = []
    if messages and messages[0]["role"] == "system":
        system = [messages[0]]

    kept = system
    for index, message in enumerate(messages):
        if message["role"] == "user":
            kept = system + messages[index:]
            if count(kept) <= budget:
                break
    return kept


def _count(messages):
    """Unlike `count_tokens`, so that an answer must use the counter it is given."""
    if not isinstance(messages, list | tuple):
        needed = "A list of messages: `count` takes nothing else."
        raise Wrong("count-needs-a-list", f"You gave `count` {brief(messages)}.", needed)
    expect_messages(list(messages), "the list that you gave `count`")
    return sum(4 + len(str(message.get("content", "a result")).split()) for message in messages)


def count_plus_one(messages):
    return _count(messages) + 1


class NotingCount:
    """A `count` that notes the lists that it measures. Each run of a case gets a fresh one."""

    __name__ = "count"

    def __init__(self):
        self.measured = []

    def __call__(self, messages):
        size = _count(messages)
        self.measured.append(list(messages))
        return size


@trim.tried_on
def cases(draw):
    """The smallest case is the empty list, and that is the last step of the task."""
    for place, case in enumerate(budgets(draw)):
        case.size = place
        yield case


def budgets(draw):
    """The words are drawn, but not their number, so every draw meets the same boundaries."""
    long_turn = [user(draw.question() + " And why?" * 30), stored(draw.answer())]
    again = [user("Go on."), stored(draw.answer()), user("Go on."), stored("Yes."), user("Go on.")]
    prompt = draw.conversation(0, system=True)
    reminded = draw.conversation(1) + draw.conversation(2, system=True)
    for system, body, detail in [
        (prompt, draw.conversation(3)[:-1], ""),
        (prompt, tool_turn(draw) + tool_turn(draw, 2) + tool_turn(draw)[:-1], " with tool calls"),
        (prompt, draw.conversation(1) + long_turn + draw.conversation(1), ", one of them long"),
        (prompt, again, ", in which the user repeats a message"),
        ([], draw.conversation(3), ""),
        (prompt, again[:2] * 3, ", all alike"),
        (prompt, [user(draw.question()), *draw.conversation(2)], ", the first with no reply"),
        ([], draw.odd_conversation(), ", with an empty reply"),
        ([], reminded, ", with a system message in the first"),
    ]:
        sizes = [_count(system + body[cut:]) for cut in turn_starts(body)]
        start = f"{'a' if system else 'no'} system prompt and 3 turns{detail}"
        choices = "Keeping 3, 2 or 1 turns counts {}, {} or {}".format(*sizes)
        for budget in (sizes[1] + 3, *sizes[:2], *(size - 1 for size in sizes), 999):
            about = f"{start}, and a budget of {budget}. {choices}"
            yield Case(about, system + body, budget, NotingCount())
    for budget in (500, 0):
        for system in (prompt, []):
            yield Case(
                f"one turn, and a budget of {budget}", system + draw.conversation(1), budget, _count
            )
        yield Case("a system prompt alone", prompt, budget, _count)
        yield Case("an empty list", [], budget, _count)
    yield Case("no system prompt, a new question, and a budget of 0", again[:3], 0, _count)
    many = draw.conversation(30, system=True)
    budget = _count(many) * 4 // 5
    yield Case(f"a system prompt and 30 turns, and a budget of {budget}", many, budget, _count)
    about = "a `count` that adds 1 for the list itself, and a budget of"
    budget = count_plus_one(many[:1] + many[3:9])
    yield Case(f"{about} {budget}", many[:9], budget, count_plus_one)


def expect_this_lists_cuts(messages, measured):
    """The lists that an answer measured show whether it took its cuts from the ferry."""
    if messages[0]["role"] != "system":
        return
    ferry = [messages[:1] + messages[cut:] for cut in FERRY_CUTS]
    safe = [messages[:1] + messages[cut:] for cut in turn_starts(messages)]
    tried = [each for place, each in enumerate(measured) if each not in measured[:place]]
    if len(tried) > 2 and tried == ferry[: len(tried)] != safe[: len(tried)]:
        raise Wrong(
            "cuts-of-the-example",
            "The lists that your function gave `count` match cuts at the fixed indexes "
            f"`{FERRY_CUTS}`. Turns begin there in the ferry conversation, but not in this list.",
            f"The cuts of this list, `{turn_starts(messages)}`. Your `safe_cuts` finds them.",
            messages=messages,
        )


@trim.differs_by
def what_was_kept(got, want):
    kept, (messages, budget, count) = got.value, got.given.values()
    if got.after["messages"] != messages or not turn_starts(messages):
        return
    if isinstance(count, NotingCount):
        expect_this_lists_cuts(messages, got.after["count"].measured)
        count = _count  # the case's own must stay fresh
    first = int(messages[0]["role"] == "system")
    turns = len(turn_starts(want.value))
    needed = "The system prompt and the " if first else "The "
    needed += f"last {turns} turns: " if turns > 1 else "last turn: "
    needed += f"{plural(len(want.value), 'message')}, for a count of {count(want.value)}."
    if count(want.value) > budget:
        needed += " Nothing fits this budget, and the last turn is kept even so."
    if kept is None:
        raise Wrong("returned-nothing", "Your function returned `None`.", needed)
    expect_messages(kept)
    expect_system_prompt(messages, kept)
    rest = kept[first:]
    needed += f" In the list that was given, turns begin at {brief(turn_starts(messages), 60)}."
    if any(message not in messages for message in rest):
        return
    if not rest and first:
        code, did = "newest-turn-lost", "is the system prompt alone"
    elif rest[-1:] != messages[-1:]:
        code, did = "newest-turn-lost", "does not end with the newest message"
    elif rest != messages[-len(rest) :]:
        code, did = "turn-skipped", "is not the newest messages in their order, with none left out"
    elif rest[0]["role"] != "user":
        code, did = "turn-split", f"keeps part of a turn, from its `{rest[0]['role']}` message on"
        did += f". That is a cut at index {len(messages) - len(rest)}"
    elif len(kept) == len(want.value):
        return
    elif len(kept) > len(want.value):
        code, did = "over-budget", f"counts {count(kept)}, which is over the budget of {budget}"
    else:
        code, did = "dropped-too-much", f"counts only {count(kept)}, and more would fit"
    raise Wrong(code, f"Your list {did}.", needed, messages=kept)


# %% [markdown]
# ## What trimming loses
#
# The course's library has a `trim` too. We write it as `goldfish.trim`, so that the plain name
# `trim` still means your function. These are the main differences from yours:
#
# - It always counts with `count_tokens`.
# - If even the last turn does not fit, it raises an error. Yours goes over the budget.
# - It also keeps a system message that comes later in the list. Yours drops such a message when it
#   drops that turn, and in a program of your own that could lose an important instruction.
#
# Here we change the last question to "What is my name?", and trim to a budget of 150. The picture
# crosses out the messages that `goldfish.trim` drops.

# %%
import goldfish

asking = sample("ferry")[:-1] + [{"role": "user", "content": "What is my name?"}]
trimmed = goldfish.trim(asking, 150)

dropped = []
for index, message in enumerate(asking):
    if message not in trimmed:
        dropped.append(index)
show(asking, dropped=dropped)

# %%
print("Whole list:", llm.send(asking).text)
print("Trimmed:   ", llm.send(trimmed).text)

# %% [markdown]
# The trimmed list is valid and within its budget, but Sam's name is not in it. Trimming looks only
# at the age of a message, and an old message can matter as much as a new one.
#
# **Takeaway:** keep the system prompt, keep the newest turn, and drop whole turns, oldest first.
# That keeps the list valid, but everything in the dropped turns is lost. The next lesson shows ways
# to lose less.
