# %% [markdown]
# # 07 One shape, four wire formats
#
# No provider has a role called `tool_results`. This course made it up. In this lesson you see what
# is really sent, write part of the translation, and find out why a program should keep a shape of
# its own. You need no account with any provider. Allow about 50 minutes. The heading "Why keep a
# shape of our own?" is a good place for a break.

# %%
import json

from checker import check
from goldfish.views.conversation import show
from goldfish.views.formats import wire_formats
from llm import connect, to_provider

llm = connect()
print(llm)

# %% [markdown]
# ## One conversation
#
# We typed this one ourselves, with short ids. It has a system prompt, two calls, and two results.
# The results came back out of order, and one of them is an error.

# %%
calls = [
    {"id": "a1", "name": "get_weather", "arguments": {"city": "Oslo"}},
    {"id": "b2", "name": "get_weather", "arguments": {"city": "Atlantis"}},
]
results = [
    {"id": "b2", "content": "No such city (key: SECRET-42)", "is_error": True},
    {"id": "a1", "content": "-7 C and snowing"},
]
messages = [
    {"role": "system", "content": "Answer in one short sentence."},
    {"role": "user", "content": "What is the weather in Oslo and in Atlantis?"},
    {"role": "assistant", "content": "", "tool_calls": calls},
    {"role": "tool_results", "results": results},
    {"role": "assistant", "content": "It is snowing in Oslo, and I could not find Atlantis."},
]
show(messages)

# %% [markdown]
# A list travels to a provider as *JSON*: text that looks much like Python's lists and dicts, but
# with `true` for `True` and `null` for `None`. Each provider decides which keys and roles that text
# must have. That is its *wire format*. `json.dumps` turns Python's lists and dicts into JSON:

# %%
print(json.dumps(messages[3]))

# %%
predict(
    "Our list has five messages. How many are in the list that a provider gets?",
    ["Five, for every provider", "Six, for every provider", "Four for some, and six for others"],
    answer=2,
    explanation="Some formats give each result a message of its own. Others keep the system "
    "prompt outside the list. Count them below.",
)

# %%
wire_formats(messages)

# %% [markdown]
# The table has a row for each of our messages. Pick a number to see that message in every format.
#
# - **0:** Anthropic and Gemini take the system prompt outside the list.
# - **2:** OpenAI wants a call's arguments as a string of JSON, where the others want a dict. Gemini
#   calls the assistant `model`. It also puts a *signature*, a kind of stamp, on the calls that it
#   makes, and expects it back. It did not make ours, so we put in a placeholder.
# - **3:** The results differ most. You will now write this row for three providers.
#
# ## Translate the results
#
# Each function below takes one `tool_results` message, such as `messages[3]`, and must not change
# it. In the table, the results are back in the order of their calls. OpenAI and Anthropic match by
# id, so for those two you may keep them in the order that they came.
#
# ### Python step: dicts inside lists inside dicts
#
# Read a row of square brackets from the left. Each pair goes one level further in. A result's
# `"is_error"` may be `True`, `False` or absent, so read that with `.get`, as in lesson 06.

# %%
print(messages[3]["results"])  # a list
print(messages[3]["results"][1])  # a dict in that list
print(messages[3]["results"][1]["content"])  # a string in that dict
print(messages[3]["results"][1].get("is_error"))  # this result has no such key

# %% [markdown]
# ### Exercise: OpenAI
#
# `openai_results` returns a **list** of messages, one for each result. This format has no place
# for an error mark, so put `"Error: "` in front of an error's text. For `messages[3]`:
#
# ```python
# [
#     {"role": "tool", "tool_call_id": "b2", "content": "Error: No such city (key: SECRET-42)"},
#     {"role": "tool", "tool_call_id": "a1", "content": "-7 C and snowing"},
# ]
# ```

# %%
from checker.judges.wire import expect_format, put_in_order, results_alone

openai_results = Exercise(
    "openai_results",
    hints=[
        'Loop over `message["results"]`, and make one new dict for each result.',
        'Work out the text first. Start from `result["content"]`, and put `"Error: "` in front '
        'if `result.get("is_error")`.',
        'Append `{"role": "tool", "tool_call_id": result["id"], "content": text}` to a list, '
        "and return the list after the loop.",
    ],
    takeaway="For OpenAI, one message of ours becomes one message for each result.",
    mistakes=[
        Mistake(
            "wrong-text",
            '"Error: " + text',
            "text",
            "It gives an error's text unmarked.",
            "The model would take the error for the tool's answer.",
        ),
    ],
)


@openai_results.starts_as
def starter(message):
    """Return the list of OpenAI messages for one tool_results message."""
    ...


@openai_results.solved_by
def solution(message):
    """Return the list of OpenAI messages for one tool_results message."""
    wire = []
    for result in message["results"]:
        text = result["content"]
        if result.get("is_error"):
            text = "Error: " + text
        wire.append({"role": "tool", "tool_call_id": result["id"], "content": text})
    return wire


openai_results.tried_on(results_alone)
openai_results.differs_by(expect_format)


@openai_results.leaves_free
def order_of_the_messages(did):
    put_in_order(did.value, "tool_call_id", did.given["message"])


# %% [markdown]
# ### Python step: a key for some dicts only
#
# Make the dict with the keys that it always has. Then add the other one under an `if`.

# %%
for degrees in [31, -7]:
    forecast = {"degrees": degrees}
    if degrees < 0:
        forecast["icy"] = True
    print(forecast)

# %% [markdown]
# ### Exercise: Anthropic
#
# `anthropic_results` returns **one** message, with the role `"user"`. Its content is a list of
# dicts called *blocks*, one for each result. The block of an error has `"is_error": True`.
# Leave that key out of the others. For `messages[3]`:
#
# ```python
# {
#     "role": "user",
#     "content": [
#         {
#             "type": "tool_result",
#             "tool_use_id": "b2",
#             "content": "No such city (key: SECRET-42)",
#             "is_error": True,
#         },
#         {"type": "tool_result", "tool_use_id": "a1", "content": "-7 C and snowing"},
#     ],
# }
# ```

# %%
from checker.judges.wire import expect_format, put_in_order, results_alone

anthropic_results = Exercise(
    "anthropic_results",
    hints=[
        "Build the list of blocks first, with one dict for each result. Then wrap it in a message.",
        'A block is `{"type": "tool_result", "tool_use_id": result["id"], "content": '
        'result["content"]}`. If `result.get("is_error")`, set `block["is_error"] = True`.',
        'After the loop, return `{"role": "user", "content": blocks}`.',
    ],
    takeaway="For Anthropic, all the results are blocks in one user message.",
)


@anthropic_results.starts_as
def starter(message):
    """Return the one Anthropic message for a tool_results message."""
    ...


@anthropic_results.solved_by
def solution(message):
    """Return the one Anthropic message for a tool_results message."""
    blocks = []
    for result in message["results"]:
        block = {"type": "tool_result", "tool_use_id": result["id"], "content": result["content"]}
        if result.get("is_error"):
            block["is_error"] = True
        blocks.append(block)
    return {"role": "user", "content": blocks}


anthropic_results.tried_on(results_alone)
anthropic_results.differs_by(expect_format)


@anthropic_results.leaves_free
def order_of_the_blocks(did):
    put_in_order(did.value["content"], "tool_use_id", did.given["message"])


# %% [markdown]
# ### Python step: building from the inside out
#
# A deep dict is easier to write in stages. Make the innermost part first, give it a name, and put
# it in the next.

# %%
address = {"street": "Storgata", "city": "Oslo"}
person = {"name": "Priya", "address": address}
letter = {"to": person}
print(letter)

# %% [markdown]
# ### Exercise: Gemini
#
# `gemini_results` returns one `"user"` message too, with a *part* for each result. The parts must
# be **in the order of the calls**, and each needs the name of its tool. Our results have no name,
# so this function also takes the calls. We typed them as plain dicts, so read `call["id"]` and
# `call["name"]`, with no dots. Find each call's result by its id, as you did in lesson 06.
#
# The text goes under `"output"`, or under `"error"` for an error. For `calls` and `messages[3]`:
#
# ```python
# {
#     "role": "user",
#     "parts": [
#         {
#             "function_response": {
#                 "id": "a1",
#                 "name": "get_weather",
#                 "response": {"output": "-7 C and snowing"},
#             }
#         },
#         {
#             "function_response": {
#                 "id": "b2",
#                 "name": "get_weather",
#                 "response": {"error": "No such city (key: SECRET-42)"},
#             }
#         },
#     ],
# }
# ```

# %%
from checker.judges.toolbox import answering, mixed_calls, results_of
from checker.judges.wire import expect_format, rounds

gemini_results = Exercise(
    "gemini_results",
    hints=[
        "Loop over the calls, and not over the results. That gives you the order and the name.",
        'For each call, loop over `message["results"]` to find the result with the same id. '
        'The key for its text is `"error"` if `result.get("is_error")`, and `"output"` if not.',
        'Each part is `{"function_response": {"id": call["id"], "name": call["name"], "response": '
        '{key: result["content"]}}}`. Return `{"role": "user", "parts": parts}`.',
    ],
    takeaway="Gemini needs each tool's name, and the id is how you find it.",
    mistakes=[
        Mistake(
            "key-absent",
            'call["name"]',
            'result["name"]',
            'Of all that it is given, only a call has a `"name"`.',
        ),
        Mistake(
            "wrong-response",
            'by_id[call["id"]]',
            'message["results"][len(parts)]',
            "It pairs results with calls by position, and not by id.",
            "The model would get one call's answer as another's.",
        ),
        Mistake(
            "not-in-call-order",
            "for call in calls:",
            'for call in sorted(calls, key=lambda call: list(by_id).index(call["id"])):',
            "Its parts are in the order of the results, and not of the calls.",
            "Gemini's documentation asks for results in the order of their calls.",
        ),
    ],
)


@gemini_results.starts_as
def starter(calls, message):
    """Return the one Gemini message for the tool_results message that answers these calls."""
    ...


@gemini_results.solved_by
def solution(calls, message):
    """Return the one Gemini message for the tool_results message that answers these calls."""
    by_id = {}
    for result in message["results"]:
        by_id[result["id"]] = result
    parts = []
    for call in calls:
        result = by_id[call["id"]]
        key = "error" if result.get("is_error") else "output"
        answer = {"id": call["id"], "name": call["name"], "response": {key: result["content"]}}
        parts.append({"function_response": answer})
    return {"role": "user", "parts": parts}


gemini_results.differs_by(expect_format)


@gemini_results.tried_on
def cases(draw):
    for about, calls, results in rounds(draw):
        yield Case(about, as_typed(calls), answering(results))
    calls = mixed_calls(draw)
    results = results_of(calls)
    results[1] |= {"content": "No such route.", "is_error": True}
    jumbled = answering([results[place] for place in (2, 0, 3, 1)])
    yield Case("four results that are not in the order of their calls", as_typed(calls), jumbled)


def as_typed(calls):
    """Plain dicts, as the task says. With dots, an answer would fail on the lesson's own calls."""
    return [dict(call) for call in calls]


# %% [markdown]
# ## Why keep a shape of our own?
#
# Look at the error again. The weather service has put our *API key* in it, the password for our
# account. That would go out with every later send, so we want to hide it.
#
# Suppose that the program kept its list in a provider's format. `to_provider` is the translation
# that `send` uses. Here is where that one text lies in each of three formats:

# %%
openai = to_provider(messages, "openai")["messages"]
anthropic = to_provider(messages, "anthropic")["messages"]
gemini = to_provider(messages, "gemini")["contents"]

print(openai[4]["content"])
print(anthropic[2]["content"][1]["content"])
print(gemini[2]["parts"][1]["function_response"]["response"]["error"])

# %% [markdown]
# Three paths lead to it, so the edit would need three versions. So would your `repair`, and every
# other function that works on the list. With one shape, you write each of them once.
#
# ### Python step: a deep copy
#
# `.copy()` makes a new list, but the dicts in it are still the same dicts. Change one, and it
# changes in both lists. `copy.deepcopy` also copies everything inside, however deep.

# %%
import copy

pets = [{"name": "Heron"}]
shallow_pets = pets.copy()
deep_pets = copy.deepcopy(pets)

pets[0]["name"] = "Bubbles"
print("copy:    ", shallow_pets)
print("deepcopy:", deep_pets)

# %% [markdown]
# ### Exercise: one edit for all
#
# Write `redact`. It returns a **new** list in which every `secret` in the content of every tool
# result has become `"[hidden]"`. All else stays the same, and the list that it was given must not
# change.

# %%
from checker.expect import user
from checker.judges.long_lists import tool_turn
from checker.judges.new_list import returns_a_new_one
from checker.judges.toolbox import answering, calling, mixed_calls, results_of

redact = Exercise(
    "redact",
    imports="import copy",
    hints=[
        "Make a deep copy first. Then you can change anything in the copy, and return it.",
        'Only a message whose role is `"tool_results"` has `"results"`. Loop over those.',
        'For each result: `result["content"] = result["content"].replace(secret, "[hidden]")`.',
    ],
    takeaway="Edit the one shape that you keep, and every provider gets the edit.",
)


@redact.starts_as
def starter(messages, secret):
    """Return a new list, with the secret hidden in every tool result."""
    ...


@redact.solved_by
def solution(messages, secret):
    """Return a new list, with the secret hidden in every tool result."""
    edited = copy.deepcopy(messages)
    for message in edited:
        if message["role"] == "tool_results":
            for result in message["results"]:
                result["content"] = result["content"].replace(secret, "[hidden]")
    return edited


@redact.tried_on
def cases(draw):
    secret, calls = f"Key+{draw.randint(1000, 9999)}", mixed_calls(draw)
    short, earlier, results = tool_turn(draw), tool_turn(draw, 2), results_of(calls)
    short[2]["results"][0]["content"] = f"Signed in with {secret}."
    earlier[2]["results"][1]["content"] = secret
    results[0]["content"] = f"Used {secret}.\nDone."
    results[3] |= {"content": f"Bad key {secret}. Is {secret} too old?", "is_error": True}
    asked, glued = tool_turn(draw), tool_turn(draw, 2)
    asked[1]["tool_calls"][0]["arguments"]["key"] = secret
    asked[2]["results"][0]["content"] = f"Signed in with {secret}"
    glued[2]["results"][0]["content"] = f" url?a={secret}x{secret}{secret}\n"
    glued[2]["results"][1]["content"] = f"Not {secret.lower()}, nor {secret[:-1]}."
    long = [*draw.conversation(1, system=True), *earlier, user(draw.question())]
    lists = {
        "in one result": short,
        "in several results, and twice in one": [
            *long,
            calling(calls, "I will look."),
            answering(results),
        ],
        "in a call's arguments, and in its result": asked,
        "three times inside a word, and then only nearly": glued,
        "nowhere in the list": [*draw.odd_conversation(), *tool_turn(draw, 2)],
        "said only by the user and the model, outside any result": [
            user(f"My key is {secret}."),
            *tool_turn(draw)[1:3],
            calling([], f"I have noted {secret}."),
            *draw.conversation(1),
        ],
    }
    for where, messages in lists.items():
        yield Case(f"the secret `{secret}`, {where}", messages, secret)
    quoted = tool_turn(draw)
    quoted[2]["results"][0]["content"] = 'The password is a"b\\c.'
    yield Case("a secret with a quote mark and a backslash in it", quoted, 'a"b\\c')
    yield Case("", [], secret)


redact.judged_by(returns_a_new_one(redact))


@redact.differs_by
def expect_no_secret(got, want):
    secret, edited = want.given["secret"], got.value if isinstance(got.value, list) else []
    for index, message in enumerate(edited):
        results = message.get("results") if isinstance(message, dict) else None
        if secret in repr(results):
            raise Wrong(
                "secret-left",
                f"The secret is still in the message at index {index} of what you returned.",
                '`"[hidden]"` in place of every copy of it, in every result.',
                "It would go to the provider again with every call.",
                messages=edited,
                index=index,
            )


# %% [markdown]
# We turn each translation into JSON, and search that text for the key. Once `redact` passes, all
# four lines say `False`.

# %%
safe = messages  # until redact gives us a list to use in its place
redacted = redact(messages, "SECRET-42")
if isinstance(redacted, list):  # is it a list?
    safe = redacted
else:
    print("redact returned no list. Finish it above, then run this cell again.")

for provider in ["ollama", "openai", "anthropic", "gemini"]:
    sent = json.dumps(to_provider(safe, provider))
    print(f"The key goes to {provider}:", "SECRET-42" in sent)

# %% [markdown]
# ## Carry on somewhere else
#
# A model keeps nothing between sends, so nothing ties a conversation to the model that began it.
# The list is the whole conversation, and any model can take the next turn. The recorded model had
# no part in this one, and here we ask it to carry on, once your `redact` has hidden the key.

# %%
MODEL = "recorded"


def get_weather(city: str):
    """Get the current weather in a city."""
    return "no report"


question = {"role": "user", "content": "Which city could you not find?"}
if "SECRET-42" in str(safe):
    print("Not sent: the key is still in the list. Finish redact, and run the cell above again.")
else:
    other = connect(MODEL)
    reply = other.send(safe + [question], tools=[get_weather])
    print(other)
    print("text:", reply.text)
    print("tool_calls:", reply.tool_calls)

# %% [markdown]
# Optional: change `MODEL` and run that cell again. Nothing else needs to change. Another model may
# answer with a call and no text. llama3.2 is reported to lean that way whenever it is offered a
# tool.
#
# | `MODEL` | needs |
# |:-|:-|
# | `"ollama:gemma4"`, or another that you have | Ollama; gemma4 needs a newer one of your own |
# | `"openai:NAME"` | your key in `OPENAI_API_KEY` |
# | `"anthropic:NAME"` | your key in `ANTHROPIC_API_KEY` |
# | `"gemini:NAME"` | your key in `GEMINI_API_KEY` |
#
# Take `NAME` from the provider's list of models. **A provider may charge you for each run of the
# cell.** The names in the last column are *environment variables*: settings that you make in the
# terminal before you start the course. Never type a key into a notebook. If a key or a package is
# missing, the error says what to do.
#
# Our three cloud formats were checked against each provider's own Python package. We have not sent
# them to the live services.
#
# **Takeaway:** keep the conversation in one shape, and translate it only as you send. Then each
# edit is written once, and you can change provider in the middle of a conversation.
