# %% [markdown]
# # 13 Thinking
#
# Many models can *think* before they answer: they first write out the steps towards an answer, and
# then the answer itself. Those steps are the model's *thinking*, which is also called *reasoning*.
# Thinking is text, so it takes tokens like any other text. In this lesson you see what it costs,
# and decide when it belongs in the list. Allow about 50 minutes.
#
# The recorded model of the other lessons cannot think, and your live model may not be able to
# either. So this lesson uses recordings of a second model, SmolLM3, under the name `thinker`. Keep
# the questions exactly as they are. If you change one, the stand-in answers, and the stand-in does
# not think. You can try a live model at the end.

# %%
from checker import check
from goldfish.views.charts import show_chart, token_chart
from llm import GoldfishError, connect

thinker = connect("recorded:smollm3", think=True)
print(thinker)

# %% [markdown]
# ## One line of answer
#
# First we ask SmolLM3 a question with its thinking turned off.

# %%
question = {"role": "user", "content": "Is 91 prime? Answer in one line."}

quick = connect("recorded:smollm3").send([question])
print(quick.text)
print(quick.usage)

# %%
predict(
    "Now with thinking on. The answer is still one line. How many tokens does the model write?",
    ["About as many as before", "About 100", "Over 400"],
    answer=2,
    explanation='"One line" limits only the answer. The thinking comes first, and can be long.',
)

# %%
reply = thinker.send([question])
print(reply.text)
print(reply.usage)

# %% [markdown]
# The answer took only a few of those output tokens. The rest went on the thinking, which is in
# `reply.thinking`. If a model did not think, `reply.thinking` is the empty string, `""`.

# %%
print(reply.thinking)

# %% [markdown]
# The model wrote 456 tokens with thinking on and 30 with thinking off, and came to the same answer.
# Thinking helps with a hard problem, but you have to wait for it even when the problem is easy. A
# cloud provider also charges for thinking as output tokens, which cost more than input tokens. You
# pay even if the provider hides the thinking from you.
#
# ## A cap that leaves no text
#
# `max_tokens` is a *cap*: the most tokens that the model may write. A one-line answer should easily
# fit in 40 tokens.

# %%
capped = thinker.send([question], max_tokens=40)
print("text:    ", repr(capped.text))
print("finish:  ", capped.finish)
print("thinking:", capped.thinking)

# %% [markdown]
# The cap counts the thinking too, and the thinking comes first. All 40 tokens went on thinking, so
# we got no answer, and no error either. To notice this, look at the reply's `finish`. It is
# `"length"` when the cap cut the reply short.
#
# ### Exercise: the empty reply
#
# `capped_turn` is your `turn` from lesson 03, with a cap. As it is now, it would store that empty
# reply, and send it again with every later turn.
#
# Fix it. If `reply.finish` says that the reply was cut short, do these two things, even if the
# reply has some text:
#
# 1. Leave `messages` exactly as it was before the turn, without the new question or the reply.
# 2. Return `"Out of tokens."`
#
# <details><summary>New Python: removing the last item of a list</summary>
#
# `messages.pop()` takes the last item out of the list `messages`. It changes the list itself, so it
# can undo an `append`.
#
# </details>

# %%
from checker.behaviour import Script
from checker.scripted import scripted
from checker.verdict import brief
from goldfish import Reply, Usage

capped_turn = Exercise(
    "capped_turn",
    starter_fails_with="cut-reply-stored",
    hints=[
        'After the send, test `reply.finish == "length"`, before you store the reply.',
        "By then the question is in the list already. `messages.pop()` takes the last message out "
        "again. Or send `messages + [question]`, and append both only if all went well.",
    ],
    takeaway="A call can give no error and no answer. Read `finish` before you store a reply.",
    mistakes=[
        Mistake(
            "cut-reply-stored",
            'reply.finish == "length"',
            "False",
            "It treats a reply that was cut short like any other.",
        ),
        Mistake(
            "half-a-reply-stored",
            'reply.finish == "length"',
            "not reply.text",
            "It handles a reply with no text, but not a reply whose text was cut short.",
        ),
        Mistake(
            "question-left",
            "messages.pop()",
            "pass",
            "It leaves the unanswered question in the list.",
            "When the user tries again, the question is there twice.",
        ),
    ],
)


@capped_turn.starts_as
def starter(llm, messages, user_text, cap):
    messages.append({"role": "user", "content": user_text})
    reply = llm.send(messages, max_tokens=cap)
    messages.append({"role": "assistant", "content": reply.text})
    return reply.text


@capped_turn.solved_by
def solution(llm, messages, user_text, cap):
    messages.append({"role": "user", "content": user_text})
    reply = llm.send(messages, max_tokens=cap)
    if reply.finish == "length":
        messages.pop()
        return "Out of tokens."
    messages.append({"role": "assistant", "content": reply.text})
    return reply.text


@capped_turn.tried_on
def cases(draw):
    cut = Reply("", finish="length", thinking="Let me see. First I")
    replies = {
        "is all thinking, and was cut short": cut,
        "was cut short in its text": Reply("It is", finish="length", thinking="Easy."),
        "has thinking and text, and is whole": Reply(draw.answer(), thinking="Easy."),
        "has no thinking, and is whole": Reply(draw.answer()),
        "was cut short just after a full stop": Reply("It is.", finish="length"),
        "is whole, and has no full stop": Reply("7"),
        "is whole, and ends exactly at the cap": Reply(draw.answer(), usage=Usage(0, 40)),
        "was cut short by the context window, before the cap": Reply(
            "It is", finish="length", usage=Usage(0, 9)
        ),
        "is whole, and happens to say `Out of tokens.`": Reply("Out of tokens."),
    }
    for about, reply in replies.items():
        past = draw.conversation(1, system=True)
        yield Case(f"a reply that {about}", Script([reply]), past, draw.question(), 40)
    past = draw.conversation(2)
    about = "a question that was asked before, and a reply that was cut short"
    yield Case(about, Script([cut]), past, past[0]["content"], 40)
    yield Case("a first turn, and a reply that was cut short", Script([cut]), [], "Why?", 40)
    about = "a list that ends with a question, and a reply that was cut short"
    yield Case(about, Script([cut]), past[:3], draw.question(), 40)


@capped_turn.differs_by
def expect_nothing_stored(got, want):
    before, now = want.given["messages"], got.after["messages"]
    if want.after["messages"] != before and got.value == "Out of tokens." != want.value:
        did = 'The reply was whole, with `"stop"` as its `finish`, yet you said "Out of tokens."'
        needed = 'Only `reply.finish == "length"` shows that a reply was cut short.'
        raise Wrong("whole-reply-dropped", did, needed)
    if want.after["messages"] != before or now == before:
        return
    code, change = "cut-turn-stored", f"has gained {brief(now[len(before) :], 200)}"
    if now[: len(before)] != before:
        code, change = "wrong-message-removed", "no longer begins with the messages that it had"
    did = f'The reply was cut short, with `"length"` as its `finish`, and the list {change}.'
    raise Wrong(code, did, "The list as it was before the turn.", messages=now)


@capped_turn.judged_by
def expect_the_cap(answer, draw):
    cap = draw.randint(500, 900)

    def reply_within(request):
        if request.max_tokens != cap:
            did = f"With a `cap` of {cap}, your function sent `max_tokens={request.max_tokens}`."
            raise Wrong("cap-not-used", did, "`llm.send(..., max_tokens=cap)`.")
        return draw.answer()

    answer(scripted(draw, reply_within), [], draw.question(), cap)


# %% [markdown]
# ## Should the thinking go back?
#
# An assistant message in the list can hold its thinking, under the key `"thinking"`. The thinking
# is then sent back to the model with the rest of the list. It is easy to store thinking by
# accident: in lesson 12, `messages.append(message)` stored every part of a reply.
#
# To see the difference, we ask a second question twice. One list keeps the thinking of the first
# reply, and the other has only its text.

# %%
follow_up = {"role": "user", "content": "What is its smallest prime factor?"}
text_only = {"role": "assistant", "content": reply.text}
with_thinking = {"role": "assistant", "content": reply.text, "thinking": reply.thinking}

kept = thinker.send([question, with_thinking, follow_up])
dropped = thinker.send([question, text_only, follow_up])

print("Thinking kept:   ", kept.usage)
print(kept.text)
print()
print("Thinking dropped:", dropped.usage)
print(dropped.text)


# %%
def draw(title, second):
    figure = token_chart([reply.usage, second.usage])
    figure.axes[0].set_ylim(0, 1000)  # the same scale for both
    figure.suptitle(title)
    show_chart(figure, f"{title}. Turn 1: {reply.usage}. Turn 2: {second.usage}.")


draw("Thinking kept", kept)
draw("Thinking dropped", dropped)

# %% [markdown]
# Look at the input of turn 2. It is 512 tokens with the old thinking, and 79 tokens without it. The
# answer is 7 both times. Thinking that you keep is sent again with every later turn, and each turn
# adds more thinking.
#
# Some servers remove old thinking from the list, so the model never sees it and it does not count
# as input. Other servers do not, as you have just seen. So do not rely on the server to remove it.
#
# ## Inside a tool loop
#
# There is one place where the thinking is still needed. A model that makes a tool call has not
# finished its turn: it still has to read the result and answer. Here is what the model thinks
# before a tool call.


# %%
def get_weather(city: str):
    """Get the current weather in a city."""
    return "2 C and snowing"


tools = {"get_weather": get_weather}
asking = {"role": "user", "content": "What is the weather in Oslo?"}

calling = thinker.send([asking], tools=tools, max_tokens=1000)
print(calling.thinking)
for call in calling.tool_calls:
    print("tool call:", call.name, call.arguments)

# %% [markdown]
# The thinking holds the model's plan, and the model will not remember that plan at the next model
# call. When the tool's result arrives, the model can follow its plan only if the thinking is in the
# list.
#
# So the rule is: **keep the thinking of the turn in progress, and drop the thinking of finished
# turns.** The turn in progress is everything after the last user message.
#
# To drop a message's thinking, you make a copy of the message without its `"thinking"` key. The
# next cell does the same with a small dict.
#
# <details><summary>New Python: removing a key from a dict</summary>
#
# `pet.pop("age", None)` takes the key `"age"` out of the dict `pet`. Because of the `None`, it
# raises no error if the key is not there. `pop` changes the dict itself, so if you need the
# original, use `pop` on a copy made with `.copy()`.
#
# </details>

# %%
pet = {"name": "Heron", "age": 3}

ageless = pet.copy()
ageless.pop("age", None)
ageless.pop("colour", None)
print(pet, ageless)

# %% [markdown]
# ### Exercise: drop the old thinking
#
# Write `drop_old_thinking(messages)`. Return a **new** list of the same messages, with one
# difference: every message before the last user message loses its `"thinking"` key, if it has one.
# Everything else stays the same. Do not change `messages`, or the dicts in it.

# %%
from checker.judges.long_lists import tool_turn
from checker.judges.new_list import returns_a_new_one
from checker.verdict import brief
from goldfish.support.text import plural

drop_old_thinking = Exercise(
    "drop_old_thinking",
    hints=[
        "Use two loops. The first only finds the index of the last user message.",
        "Start with `last_user = 0`. Go through `enumerate(messages)`, and set `last_user = index` "
        "at every user message. When the loop ends, `last_user` is the index of the last one.",
        "In the second loop, copy each message. If `index < last_user`, use "
        '`.pop("thinking", None)` on the copy. Append every copy to a new list, changed or not.',
    ],
    takeaway="The turn in progress needs its thinking. A finished turn needs only its answer.",
    mistakes=[
        Mistake(
            "thinking-lost",
            "index < last_user",
            "True",
            "It drops all the thinking, even the thinking of the turn in progress.",
            "The model would get its tool's result without the plan that asked for it.",
        ),
    ],
)


@drop_old_thinking.starts_as
def starter(messages):
    """Return a new list, with no thinking before the last user message."""
    ...


@drop_old_thinking.solved_by
def solution(messages):
    """Return a new list, with no thinking before the last user message."""
    last_user = 0
    for index, message in enumerate(messages):
        if message["role"] == "user":
            last_user = index

    lighter = []
    for index, message in enumerate(messages):
        copied = message.copy()
        if index < last_user:
            copied.pop("thinking", None)
        lighter.append(copied)
    return lighter


def thoughtful(draw, messages):
    return [
        message | {"thinking": f"Hmm. {draw.answer()}"}
        if message["role"] == "assistant"
        else message
        for message in messages
    ]


def key_by_key(did):
    """Messages are usually compared by their role, text and calls. Here every key counts."""
    for name, messages in [("given", did.after["messages"]), ("returned", did.value)]:
        did.after[name] = [[[key, m[key]] for key in sorted(m)] for m in messages]


def expect_keys(got, want, why):
    given, value = want.given["messages"], got.value
    if got.after["messages"] != given:
        raise Wrong(
            "input-changed",
            "Your function changed the `messages` that it was given, or a dict in it.",
            "`messages` as it was. Copy a dict before you take a key out of it.",
            "The caller would lose that thinking for ever.",
        )
    if not isinstance(value, list):
        did = f"Your function returned {brief(value)}."
        raise Wrong("not-a-list" if value else "returned-nothing", did, "A list of messages.")
    if len(value) != len(given):
        did = f"Your list has {plural(len(value), 'message')}."
        raise Wrong("wrong-length", did, f"All {len(given)}: only keys are taken out.")
    for index, (message, wanted) in enumerate(zip(value, want.value, strict=True)):
        if message == wanted:
            continue
        keys = set(message) if isinstance(message, dict) else set()
        if kept := sorted(keys & set(given[index]) - set(wanted)):
            code, did = "thinking-kept", f"still has the key {brief(kept[0])}"
        elif keys and (lost := sorted({"thinking", "signature"} & set(wanted) - keys)):
            code, did = "thinking-lost", f"has lost the key {brief(lost[0])}"
        else:
            did = f"Message {index} of your list is {brief(message, 200)}."
            raise Wrong("message-changed", did, f"{brief(wanted, 200)}.")
        did = f"Message {index} of your list {did}."
        raise Wrong(code, did, why(want.value, index), messages=given, index=index)


@drop_old_thinking.tried_on
def cases(draw):
    two_rounds = tool_turn(draw)[:3] + tool_turn(draw, 2)[1:3]
    again = draw.conversation(2)
    lists = {
        "a finished turn, and a new question": draw.conversation(2)[:3],
        "a finished turn, and a tool loop in progress": draw.conversation(1) + tool_turn(draw)[:3],
        "a finished tool loop, and one in its second round": [
            *draw.conversation(0, system=True),
            *tool_turn(draw),
            *two_rounds,
        ],
        "a question that is asked twice": [*again, again[0], *tool_turn(draw)[1:3]],
        "a list that ends with a reply": draw.conversation(3),
    }
    for about, messages in lists.items():
        yield Case(about, thoughtful(draw, messages))
    yield Case("a list in which no reply has thinking", draw.conversation(3)[:-1])
    odd = draw.odd_conversation()
    yield Case("odd texts, and a reply that says `user`", thoughtful(draw, odd[:4]))
    yield Case("a first turn, still in progress", thoughtful(draw, tool_turn(draw)[:3]))
    yield Case("the same turn twice", thoughtful(draw, again[:2]) * 2)
    yield Case("two questions in a row", thoughtful(draw, [*again[:3], again[0], again[3]]))
    yield Case("old thinking that is empty", [again[0], again[1] | {"thinking": ""}, again[2]])
    signed = thoughtful(draw, [again[0], again[1] | {"signature": "c2ln"}, again[2]])
    yield Case("an old reply with another key beside its thinking", signed)


def which_turn(wanted, index):
    if "thinking" in wanted[index]:
        return "Its thinking stays, since it comes after the last user message."
    if "signature" in wanted[index]:
        return "No `thinking` key, and every other key as it was."
    return "No `thinking` key, since it comes before the last user message."


drop_old_thinking.judged_by(returns_a_new_one(drop_old_thinking))
drop_old_thinking.leaves_free(key_by_key)
drop_old_thinking.differs_by(lambda got, want: expect_keys(got, want, which_turn))

# %% [markdown]
# Try your function on a list with one finished turn, and one turn in progress. Messages 1 and 3
# both have a `"thinking"` key. In the list that your function returns, only message 3 should have
# one.

# %%
results = []
for call in calling.tool_calls:
    results.append({"id": call.id, "content": get_weather(**call.arguments)})

in_progress = {
    "role": "assistant",
    "content": calling.text,
    "tool_calls": calling.tool_calls,
    "thinking": calling.thinking,
}
talk = [question, with_thinking, asking, in_progress, {"role": "tool_results", "results": results}]

lighter = drop_old_thinking(talk)
if not isinstance(lighter, list):
    print("drop_old_thinking returned no list. Finish it above, then run this cell again.")
else:
    for index, message in enumerate(lighter):
        print(index, "has thinking:", isinstance(message, dict) and "thinking" in message)

# %% [markdown]
# ## A second copy of the thinking
#
# With the `ollama` package, a reply's thinking is in just one place, `"thinking"`. Your program
# must store it during a tool loop. Once your program removes it, it is not sent again.
#
# This course's `send` also puts a copy of the thinking inside the reply's first tool call. That is
# why the tool loop of lesson 05 keeps the model's plan, although it never stores `"thinking"`. If
# a message has no `"thinking"` key, `send` sends Ollama that copy, even from a finished turn.
#
# So with our `send`, `drop_old_thinking` is not enough for a reply that has tool calls. To stop
# the copy from being sent, set that message's `"thinking"` to the empty string. This cell tries
# both ways on a finished turn. `to_provider` shows the list as Ollama would get it.

# %%
from llm import to_provider

no_key = {"role": "assistant", "content": calling.text, "tool_calls": calling.tool_calls}
emptied = no_key.copy()
emptied["thinking"] = ""


def is_thinking_sent(old_reply):
    finished_turn = [
        asking,
        old_reply,
        {"role": "tool_results", "results": results},
        {"role": "assistant", "content": "It is 2 C and snowing."},
    ]
    sent = to_provider(finished_turn + [question], "ollama")["messages"]
    return "thinking" in sent[1]


print("With no key, the old thinking is sent:", is_thinking_sent(no_key))
print("With an empty string, it is sent:     ", is_thinking_sent(emptied))

# %% [markdown]
# ## Signed thinking
#
# On Ollama, thinking is plain text, and you may change it or drop it as you like. Anthropic and
# Gemini send thinking with a *signature*: a code that only the provider can make. When you send the
# thinking back, the provider checks the signature.
#
# [Anthropic's
# documentation](https://platform.claude.com/docs/en/build-with-claude/preserved-thinking) says that
# on its newer models the signature also covers **everything before the thinking**: the system
# prompt, the tools and the earlier messages. If any of those changes, the signature no longer
# matches. We have not tried that on Anthropic's servers, but we can imitate it here.
#
# Our imitation is the function `sign`. It makes a short code from the roles and texts of a list.
# The same list always gives the same code, and even a tiny change to a text gives a different code.
#
# <details><summary>New Python: hashes</summary>
#
# A *hash* is a short code that is calculated from some data, like a fingerprint of that data.
# Python's `hashlib` makes hashes. The last line of `sign` has four steps:
#
# 1. `text.encode()` turns the text into bytes.
# 2. `hashlib.sha256(...)` calculates the hash of those bytes.
# 3. `.hexdigest()` writes the hash as a string of digits and letters.
# 4. `[:8]` keeps the first eight characters.
#
# </details>

# %%
import hashlib


def sign(messages):
    text = ""
    for message in messages:
        text += f"{message['role']}: {message.get('content')}\n"
    return hashlib.sha256(text.encode()).hexdigest()[:8]


print(sign([{"role": "user", "content": "My name is Priya."}]))
print(sign([{"role": "user", "content": "My name is Priya!"}]))

# %% [markdown]
# The next cell makes up a conversation of three turns. Each reply gets a signature, made from all
# the messages before that reply.
#
# `verify` checks the signatures as the server would. For each signed reply, it runs `sign` again on
# the messages that now come before the reply. If it gets the same code, the signature *holds*. If
# not, the signature is *broken*.

# %%
signed = []
for text, answer in [("Is 7 prime?", "Yes."), ("And 8?", "No."), ("And 9?", "No.")]:
    signed.append({"role": "user", "content": text})
    stamp = sign(signed)
    signed.append({"role": "assistant", "content": answer, "thinking": "Hmm.", "signature": stamp})


def verify(messages):
    for index, message in enumerate(messages):
        if "signature" in message:
            if message["signature"] == sign(messages[:index]):
                print(index, "holds")
            else:
                print(index, "BROKEN")


verify(signed)

# %%
predict(
    "We trim off the first turn, and touch nothing else. How many of the two signatures that are "
    "left still hold?",
    ["Both: their messages have not changed", "Only the newest", "Neither"],
    answer=2,
    explanation="Each signature was made from all the earlier messages, including the first turn.",
)

# %%
verify(signed[2:])

# %% [markdown]
# Trimming, clearing a result and summarising all change earlier messages. So each of these edits
# breaks every signature that comes after it. Anthropic says that it may reject a request with a
# broken signature, unless you ask it to drop that thinking.
#
# You cannot make a new signature, since only the provider can. But you can remove the thinking
# whose signature is broken.
#
# ### Exercise: after an edit
#
# Write `drop_broken(messages, sign)`. Return a **new** list of the same messages, without any
# thinking whose signature is broken. Use the `sign` function that you are given.
#
# - A message's `"signature"` is broken if it differs from what `sign` returns for the list of all
#   the messages before that message.
# - A message with a broken signature stays in the list, but loses two keys: `"signature"`, and
#   `"thinking"` if it has that key.
# - A message whose signature holds, or that has no signature, stays as it is.
#
# Do not change `messages`, or the dicts in it.

# %%
import hashlib

from checker.expect import user
from checker.judges.long_lists import tool_turn
from checker.judges.new_list import returns_a_new_one
from checker.verdict import brief

drop_broken = Exercise(
    "drop_broken",
    hints=[
        "`verify`, above, has the loop and the test that you need.",
        "Copy each message. If it has a signature, and that is not `sign(messages[:index])`, pop "
        "both keys from the copy. Append every copy to a new list, changed or not.",
    ],
    takeaway="An edit breaks every signature after it, and none before it.",
    mistakes=[
        Mistake(
            "thinking-lost",
            ' and message["signature"] != sign(messages[:index])',
            "",
            "It drops every signature, even those that still hold.",
        ),
        Mistake(
            "wrong-length",
            'copied.pop("thinking", None)',
            "continue",
            "It drops the whole message when a signature is broken, so the answer is lost too.",
        ),
        Mistake(
            "thinking-kept",
            'copied.pop("thinking", None)\n            copied.pop("signature", None)',
            'copied["signature"] = sign(messages[:index])',
            "It signs the thinking again. With a real signature, only the provider could do that.",
        ),
    ],
)


@drop_broken.starts_as
def starter(messages, sign):
    """Return a new list, less the thinking and signature wherever that signature is broken."""
    ...


@drop_broken.solved_by
def solution(messages, sign):
    """Return a new list, less the thinking and signature wherever that signature is broken."""
    mended = []
    for index, message in enumerate(messages):
        copied = message.copy()
        if "signature" in message and message["signature"] != sign(messages[:index]):
            copied.pop("thinking", None)
            copied.pop("signature", None)
        mended.append(copied)
    return mended


def _sign(messages):
    """Unlike the lesson's, so that an answer must use the one it is given."""
    if not isinstance(messages, list) or not all(isinstance(m, dict) for m in messages):
        did = f"You gave `sign` {brief(messages)}."
        raise Wrong("sign-needs-a-list", did, "The list of all the messages before the signed one.")
    said = [(message.get("role"), message.get("content")) for message in messages]
    return hashlib.sha256(repr(said).encode()).hexdigest()[:6]


@drop_broken.tried_on
def cases(draw):
    def signed(messages):
        return [
            message | {"signature": _sign(messages[:index])} if "thinking" in message else message
            for index, message in enumerate(thoughtful(draw, messages))
        ]

    changed = signed(draw.conversation(3))
    changed[2] = user(draw.question())
    prompted = signed(draw.conversation(1, system=True) + tool_turn(draw)[:3])
    prompted[0] = draw.conversation(0, system=True)[0]
    unsigned = thoughtful(draw, draw.conversation(1))
    trimmed = signed(draw.conversation(2))[2:]
    went_on = trimmed + signed(trimmed + draw.conversation(1))[2:]
    bare = [trimmed[0], {key: trimmed[1][key] for key in ("role", "content", "signature")}]
    lists = {
        "a broken signature, and then a newer one that holds": went_on,
        "a broken signature, on a message with no thinking": bare,
        "a broken signature, and then thinking that never had one": trimmed + unsigned,
        "the same signed turn twice": signed(draw.conversation(1)) * 2,
        "odd texts, with the first turn trimmed off": signed(
            draw.conversation(1) + draw.odd_conversation()[:4]
        )[2:],
        "two turns, of which the first was trimmed off": signed(draw.conversation(2))[2:],
        "a list that was not edited": signed(draw.conversation(2)),
        "three turns, with the second question changed": changed,
        "a tool loop, with the system prompt changed": prompted,
        "thinking that never had a signature": unsigned + draw.conversation(1),
        "an empty list": [],
    }
    for about, messages in lists.items():
        yield Case(about, messages, _sign)


def whether_it_holds(wanted, index):
    if "signature" in wanted[index]:
        return f"Both keys stay, since its signature is `sign(messages[:{index}])`."
    if "thinking" in wanted[index]:
        return "Its thinking stays, since it has no signature."
    return f"Neither key, since its signature is not `sign(messages[:{index}])`."


drop_broken.judged_by(returns_a_new_one(drop_broken))
drop_broken.leaves_free(key_by_key)
drop_broken.differs_by(lambda got, want: expect_keys(got, want, whether_it_holds))

# %% [markdown]
# Here we change the second question. The first signature should still be there. The two later
# replies should lose their signatures and their thinking.

# %%
edited = signed[:2] + [{"role": "user", "content": "And 10?"}] + signed[3:]

fixed = drop_broken(edited, sign)
if not isinstance(fixed, list):
    print("drop_broken returned no list. Finish it above, then run this cell again.")
else:
    for message in fixed:
        print(message)

# %% [markdown]
# When our `send` sends a list to Anthropic, it leaves out thinking with a broken signature for you.
#
# Anthropic's own advice is simpler: send every reply back exactly as it came, and only ever append
# to the list. You then pay for the old thinking as input. Dropping old thinking is an edit too. So
# when thinking is signed, do not use `drop_old_thinking`, and make other edits as rarely as you
# can.
#
# ## Does your model think?
#
# Optional: set `TRY_LIVE` to `True` to ask your live model the first question. Not every model can
# think. Thinking can take minutes on a small computer, and a cloud provider charges for it.

# %%
TRY_LIVE = False

if TRY_LIVE:
    live = connect()
    if live.kind != "live":
        print("This cell needs a live model.")
    else:
        try:
            mine = connect(think=True).send([question], max_tokens=2000)
        except GoldfishError as error:
            print(error)
            print("So here is its reply with thinking off.")
            mine = live.send([question], max_tokens=2000)
        print("thinking:", repr(mine.thinking))
        print("text:    ", repr(mine.text))
        print(mine.usage)

# %% [markdown]
# **Takeaway:** you pay for thinking as output, and again as input if you send it back. Set
# `max_tokens` high enough for both the thinking and the answer. Keep the thinking until the turn's
# tool loop has finished. After that you may drop it, but take care with signed thinking: a
# signature holds only while everything before it stays the same.
