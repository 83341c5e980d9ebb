# %% [markdown]
# # 07 One shape, four wire formats
#
# No provider has a role called `tool_results`. This course made it up. The keys and roles that we
# have used so far are our own *shape* for a conversation, and `llm.send` translates that shape for
# each provider. In this lesson you see what is really sent, write part of the translation, and find
# out why a program should keep a shape of its own.
#
# You need no account with any provider. Allow about 50 minutes. The heading "Why keep a shape of
# our own?" is a good place for a break.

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
# We typed this conversation ourselves, with short ids. It has a system prompt, two tool calls, and
# two results. The results came back out of order, and one of them is an error.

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
# must have. Those rules are the provider's *wire format*. ("The wire" is programmers' slang for the
# network.)
#
# `json.dumps` turns Python's lists and dicts into JSON. Here is one of our messages, not yet
# translated:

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
# The table has a row for each of our messages. Pick a message's number to see it in every format.
# Three of the messages are worth a look:
#
# - **Message 0:** Anthropic and Gemini take the system prompt outside the list.
# - **Message 2:** OpenAI wants the arguments of a tool call as a string of JSON, while the others
#   want a dict. Gemini's name for the assistant role is `model`. Gemini also adds a *signature*, a
#   kind of stamp, when it makes tool calls, and expects to get that signature back. These tool
#   calls did not come from Gemini, so the translation puts a placeholder where the signature goes.
# - **Message 3:** The results differ most. You will now translate this message for three providers.
#
# ## Translate the results
#
# Each function below takes one `tool_results` message, such as `messages[3]`, and must not change
# that message. In each result, `"is_error"` may be `True`, `False` or missing, so read it with
# `result.get("is_error")`.
#
# In the table, the results have been put back in the order of their tool calls. OpenAI and
# Anthropic match a result to its tool call by id, so for those two providers you may leave the
# results in the order that they came.
#
# <details><summary>New Python: dicts inside lists inside dicts</summary>
#
# Read a row of square brackets from the left. Each pair of brackets goes one level further in.
#
# ```python
# messages[3]["results"]  # a list
# messages[3]["results"][1]  # a dict in that list
# messages[3]["results"][1]["content"]  # a string in that dict: "-7 C and snowing"
# messages[3]["results"][1].get("is_error")  # None, since that dict has no such key
# ```
#
# </details>
#
# ### Exercise: OpenAI
#
# Write `openai_results`. It returns a **list** of messages, one for each result. OpenAI's format
# has no key that marks an error, so put `"Error: "` in front of an error's text. For `messages[3]`,
# your function should return:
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
            "It does not mark an error's text as an error.",
            "The model would mistake the error for the tool's answer.",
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
# ### Exercise: Anthropic
#
# Write `anthropic_results`. It returns **one** message, with the role `"user"`. The content of that
# message is a list of dicts called *blocks*, one for each result. The block for an error has
# `"is_error": True`. Leave that key out of the other blocks. For `messages[3]`, your function
# should return:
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
#
# <details><summary>New Python: a key for some dicts only</summary>
#
# Make the dict with the keys that it always has. Then add the extra key under an `if`.
#
# ```python
# for degrees in [31, -7]:
#     forecast = {"degrees": degrees}
#     if degrees < 0:
#         forecast["icy"] = True
#     print(forecast)
# ```
#
# This prints `{'degrees': 31}` and then `{'degrees': -7, 'icy': True}`.
#
# </details>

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
# ### Exercise: Gemini
#
# Write `gemini_results`. It also returns one `"user"` message. That message has a list of dicts
# called *parts*, one for each result. The parts must be **in the order of the tool calls**, and
# each part needs the name of its tool.
#
# Our results do not hold the tool's name, so this function is also given the tool calls, as
# `calls`. They are plain dicts that we typed, so `call.id` does not work: write `call["id"]` and
# `call["name"]`. Find the result of each tool call by its id, as you did in lesson 06.
#
# A result's text goes under the key `"output"`, or under `"error"` if the result is an error. For
# `calls` and `messages[3]`, your function should return:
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
#
# <details><summary>New Python: building from the inside out</summary>
#
# A dict with other dicts inside it is easier to write in stages. Make the innermost dict first, and
# give it a name. Then put it in the next dict.
#
# ```python
# address = {"street": "Storgata", "city": "Oslo"}
# person = {"name": "Priya", "address": address}
# letter = {"to": person}
# ```
#
# Now `letter["to"]["address"]["city"]` is `"Oslo"`.
#
# </details>

# %%
from checker.judges.toolbox import answering, mixed_calls, results_of
from checker.judges.wire import expect_format, rounds

gemini_results = Exercise(
    "gemini_results",
    hints=[
        "Loop over the tool calls, not the results. That gives you the order and the name.",
        'For each tool call, look through `message["results"]` for the result with its id. '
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
            'A result has no `"name"`. Only a tool call has one.',
        ),
        Mistake(
            "wrong-response",
            'by_id[call["id"]]',
            'message["results"][len(parts)]',
            "It pairs results with tool calls by position, and not by id.",
            "The model would get a result under the wrong tool call.",
        ),
        Mistake(
            "not-in-call-order",
            "for call in calls:",
            'for call in sorted(calls, key=lambda call: list(by_id).index(call["id"])):',
            "Its parts are in the order of the results, and not of the tool calls.",
            "Gemini's documentation asks for results in the order of their tool calls.",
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
    about = "four results that are not in the order of their tool calls"
    yield Case(about, as_typed(calls), jumbled)


def as_typed(calls):
    """Plain dicts, as the task says. With dots, an answer would fail on the lesson's own calls."""
    return [dict(call) for call in calls]


# %% [markdown]
# ## Why keep a shape of our own?
#
# Look at the error result again. The weather service has put our *API key* in it: `SECRET-42`, the
# password for our account with that service. The API key would go to the provider in every later
# model call, so we want to hide it.
#
# Suppose that the program kept its list in a provider's format. To hide the API key, we would first
# have to find the error's text. The next cell does that in three formats. It uses `to_provider`,
# which does the translation for `llm.send`.

# %%
openai = to_provider(messages, "openai")["messages"]
anthropic = to_provider(messages, "anthropic")["messages"]
gemini = to_provider(messages, "gemini")["contents"]

print(openai[4]["content"])
print(anthropic[2]["content"][1]["content"])
print(gemini[2]["parts"][1]["function_response"]["response"]["error"])

# %% [markdown]
# The text is in a different place in each format, so the code that hides the API key would need
# three versions. So would your `repair` from lesson 06, and every other function that works on the
# list. With one shape of your own, you write each function once.
#
# ### Exercise: one edit for all
#
# Write `redact`. It is given a list of messages and a string, `secret`, and returns a **new** list.
# Wherever `secret` appears in the content of a tool result, the new list has `"[hidden]"` in its
# place. Everything else stays the same, and the list that your function was given must not change.
#
# <details><summary>New Python: a deep copy</summary>
#
# `.copy()` makes a new list, but the dicts in it are still the same dicts. Change one of those
# dicts, and it changes in both lists. `copy.deepcopy` also copies everything inside the list,
# however deep.
#
# ```python
# import copy
#
# pets = [{"name": "Heron"}]
# shallow_pets = pets.copy()
# deep_pets = copy.deepcopy(pets)
#
# pets[0]["name"] = "Bubbles"
# print(shallow_pets)  # [{'name': 'Bubbles'}]
# print(deep_pets)  # [{'name': 'Heron'}]
# ```
#
# </details>

# %%
from checker.expect import user
from checker.judges.long_lists import tool_turn
from checker.judges.new_list import returns_a_new_one
from checker.judges.toolbox import answering, calling, mixed_calls, results_of

redact = Exercise(
    "redact",
    imports="import copy",
    hints=[
        "Start with `copy.deepcopy(messages)`. Then change that copy, and return it.",
        'Only a message whose role is `"tool_results"` has `"results"`. Loop over its results.',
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
        "in a tool call's arguments, and in its result": asked,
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
                "It would go to the provider again with every model call.",
                messages=edited,
                index=index,
            )


# %% [markdown]
# The next cell turns each translation into JSON, and searches that text for the API key. Once
# `redact` passes, all four lines say `False`.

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
# A model keeps nothing between calls, so nothing ties a conversation to the model that began it.
# The list is the whole conversation, and any model can take the next turn. The recorded model wrote
# none of this conversation, yet the next cell asks it to carry on. The cell sends the list only if
# your `redact` has hidden the API key.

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
# answer with a tool call and no text, because the cell offers it a tool.
#
# | `MODEL` | needs |
# |:-|:-|
# | `"ollama:NAME"` | Ollama, and a model in it that can use tools |
# | `"openai:NAME"` | your API key in `OPENAI_API_KEY` |
# | `"anthropic:NAME"` | your API key in `ANTHROPIC_API_KEY` |
# | `"gemini:NAME"` | your API key in `GEMINI_API_KEY` |
#
# Replace `NAME` with a name from the provider's list of models. **A provider may charge you for
# each run of the cell.** `OPENAI_API_KEY` and the two names below it are *environment variables*:
# settings that you make in the terminal before you start the course. Never type an API key into a
# notebook. If an API key or a package is missing, the error says what to do.
#
# Our translations for the three cloud providers were checked against each provider's own Python
# package. We have not sent them to the live services.
#
# **Takeaway:** keep the conversation in one shape, and translate it only as you send. Then each
# edit is written once, and you can change provider in the middle of a conversation.
