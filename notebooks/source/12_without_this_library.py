# %% [markdown]
# # 12 Without this library
#
# `llm.send` belongs to this course. In a program of your own you will use a provider's Python
# package, which is called its *SDK* (software development kit). In this lesson you write the same
# tool loop for three well-known packages. You finish with a small chat program that needs nothing
# from this course. You need no account and no API key. Allow about 65 minutes. The end of any
# exercise is a good place for a break.

# %%
import json

import anthropic
import ollama
import openai

from checker import check
from goldfish.sdk_packages import sdk_settings
from llm import connect, lint, ollama_settings, to_provider

llm = connect()
print(llm)

# %% [markdown]
# ## Describe the tool
#
# A model never sees your function. It sees a *schema*: a description that gives the tool's name,
# what it does, and which arguments it takes. Until now `llm.send` wrote the schema for you. Here we
# write it by hand.
#
# `PARAMETERS` describes the arguments. It says that they come as an `"object"`, which is JSON's
# word for a dict. That dict has one key, `city`, which is required and must hold a string.

# %%
WEATHER = {"Oslo": "2 C and snowing", "Cairo": "31 C and sunny"}


def get_weather(city):
    return WEATHER.get(city, "No report.")


tools = {"get_weather": get_weather}

DESCRIPTION = "Get the current weather in a city."
PARAMETERS = {"type": "object", "properties": {"city": {"type": "string"}}, "required": ["city"]}
function = {"name": "get_weather", "description": DESCRIPTION, "parameters": PARAMETERS}
schemas = [{"type": "function", "function": function}]

# %% [markdown]
# ## The `ollama` package
#
# This is your `tool_loop` from lesson 05, written for the `ollama` package of lesson 03. Read it
# closely, since you will adapt it to three other formats. Three things are new:
#
# - `client` is the package's object that sends the requests. It takes the place of `llm`.
# - The reply, `response.message`, is an object and not a dict. The package lets you append that
#   object as it is, which stores both its text and its tool calls.
# - There is no `tool_results` message. Each result is a message of its own, with the role `"tool"`.


# %%
def ollama_turn(client, model, messages, schemas, tools):
    for _ in range(5):  # at most five rounds. The number is not needed, so it is called _
        response = client.chat(model=model, messages=messages, tools=schemas)
        message = response.message
        messages.append(message)
        if not message.tool_calls:
            return message.content
        for call in message.tool_calls:
            arguments = call.function.arguments
            text = tools[call.function.name](**arguments)
            messages.append({"role": "tool", "tool_name": call.function.name, "content": text})
    return "Out of rounds."


# %% [markdown]
# You do not need to study `try_turn`. It runs a tool loop, such as `ollama_turn`, on one question,
# and prints the answer. If you have a live model, you can put in your own question. Otherwise keep
# this one: any other question goes to the stand-in, which never makes a tool call.

# %%
question = {"role": "user", "content": "What is the weather in Oslo and in Cairo?"}


def try_turn(turn, client, schemas):
    messages = [question]
    try:
        answer = turn(client, MODEL, messages, schemas, tools)
    except Exception as error:  # a bug in the loop, or a tool call that makes no sense
        print(f"{turn.__name__} stopped with {type(error).__name__}: {error}")
        return
    if answer is None:
        print(f"{turn.__name__} returned nothing. Finish it above, then run this cell again.")
    else:
        print(answer)


MODEL, settings = ollama_settings(llm)
try_turn(ollama_turn, ollama.Client(**settings), schemas)

# %% [markdown]
# ## The `openai` package
#
# All that a provider's package does is send JSON to a web address, and read what comes back. Ollama
# can accept requests in OpenAI's format and in Anthropic's. So the packages of those two companies
# can talk to the model on your own computer, or to the recordings.
#
# The next cell makes an OpenAI client, with three settings:
#
# - `base_url` is the address that the requests go to.
# - `api_key` is a dummy. Ollama needs no key, but the package insists on one. Never leave the dummy
#   out: the package would look for your real OpenAI key, and send that key to `base_url`.
# - `http_client=wire` is only for this course. `wire` carries the requests, and keeps each one in
#   `wire.sent` for us to read.
#
# `wire` also adds `temperature=0` to this package's requests. As in lesson 03, that makes the model
# take the likeliest token each time. Without it, Ollama leaves more to chance, and a small model
# mixes up the weather.

# %%
MODEL, URL, wire = sdk_settings(llm)

openai_client = openai.OpenAI(base_url=URL + "/v1", api_key="ollama", http_client=wire)

# %% [markdown]
# In a program of your own, the line that makes the client is what chooses the provider:
#
# | to reach | write |
# |:-|:-|
# | your Ollama | `openai.OpenAI(base_url="http://localhost:11434/v1", api_key="ollama")` |
# | OpenAI, which charges | `openai.OpenAI()`, with your key in `OPENAI_API_KEY` |
#
# `MODEL` must then be the name of one of that provider's models. We have not run this lesson
# against OpenAI's or Anthropic's own servers.
#
# OpenAI has two formats for a chat. The older one is *Chat Completions*, and many other servers
# accept it too. Here is one request in that format.

# %%
response = openai_client.chat.completions.create(model=MODEL, messages=[question], tools=schemas)
message = response.choices[0].message

print("content:", repr(message.content))
for call in message.tool_calls or []:  # tool_calls is None if the model made none
    print(call.id, call.function.name, repr(call.function.arguments))

# %% [markdown]
# Look at the quotes around the arguments of each tool call. In this format the arguments are not a
# dict. They are a string of JSON, which your program must turn into a dict with `json.loads`.
#
# <details><summary>New Python: from JSON back to a dict</summary>
#
# In lesson 07, `json.dumps` turned lists and dicts into a string of JSON. `json.loads` does the
# opposite: it reads a string of JSON, and returns the lists and dicts that the string describes.
#
# </details>

# %%
as_text = '{"city": "Oslo"}'
as_dict = json.loads(as_text)
print(as_dict["city"])

# %% [markdown]
# ### Exercise: Chat Completions
#
# `openai_turn` is a copy of `ollama_turn`. So far, only the two lines that send the request and
# read the reply have been changed. Fix the rest for Chat Completions, and keep the limit of five
# rounds.
#
# The arguments of a tool call come as a string of JSON. As in lesson 07, each result is a message
# like the one below. Append the results in the same order as their tool calls.
#
# ```python
# {"role": "tool", "tool_call_id": "the id of its call", "content": "2 C and snowing"}
# ```
#
# The check gives your function a real `openai` client, and reads the requests that the client
# sends.

# %%
from functools import partial

from checker.judges.sdk_requests import as_requests, expect_requests, turns
from goldfish.recorded.compatible import COMPLETIONS

UNMATCHED = "The provider matches each result to its tool call by that id, and by nothing else."
NO_CALL = "The results would answer tool calls that are not in the list."

openai_turn = Exercise(
    "openai_turn",
    imports="import json",
    starter_fails_with="arguments-not-parsed",
    hints=[
        "Two lines must change, both inside `for call in message.tool_calls`.",
        "`call.function.arguments` is a string here. `json.loads` makes a dict of it.",
        'A result is `{"role": "tool", "tool_call_id": call.id, "content": text}`.',
    ],
    takeaway="The loop is the same. Only the format of a tool call and its result has changed.",
    mistakes=[
        Mistake(
            "arguments-not-parsed",
            "json.loads(call.function.arguments)",
            "call.function.arguments",
            "In this format a tool call's arguments are a string of JSON, and `**` needs a dict.",
        ),
        Mistake(
            "wrong-id",
            "call.id",
            "call.function.name",
            "It labels each result with its tool's name, and not with its tool call's `id`.",
            UNMATCHED,
        ),
        Mistake(
            "result-without-id",
            '"tool_call_id": call.id',
            '"tool_name": call.function.name',
            "It labels each result with its tool's name, as the `ollama` package does.",
            UNMATCHED,
        ),
        Mistake(
            "calls-not-stored",
            "messages.append(message)",
            'messages.append({"role": "assistant", "content": message.content})',
            "It stores the reply's text and leaves out its tool calls.",
            NO_CALL,
        ),
    ],
)


@openai_turn.starts_as
def starter(client, model, messages, schemas, tools):
    for _ in range(5):
        response = client.chat.completions.create(model=model, messages=messages, tools=schemas)
        message = response.choices[0].message
        messages.append(message)
        if not message.tool_calls:
            return message.content
        for call in message.tool_calls:
            arguments = call.function.arguments
            text = tools[call.function.name](**arguments)
            messages.append({"role": "tool", "tool_name": call.function.name, "content": text})
    return "Out of rounds."


@openai_turn.solved_by
def solution(client, model, messages, schemas, tools):
    for _ in range(5):
        response = client.chat.completions.create(model=model, messages=messages, tools=schemas)
        message = response.choices[0].message
        messages.append(message)
        if not message.tool_calls:
            return message.content
        for call in message.tool_calls:
            arguments = json.loads(call.function.arguments)
            text = tools[call.function.name](**arguments)
            messages.append({"role": "tool", "tool_call_id": call.id, "content": text})
    return "Out of rounds."


openai_turn.tried_on(partial(turns, path=COMPLETIONS))
openai_turn.leaves_free(as_requests)
openai_turn.differs_by(expect_requests)

# %%
predict(
    "For our weather question, a correct `openai_turn` makes two requests. What is in the second?",
    [
        "Only the two results",
        "The results, and a number that names the conversation",
        "The question, the tool calls and the results",
    ],
    answer=2,
    explanation="Neither the package nor this server keeps the conversation. Run the next cell.",
)

# %% [markdown]
# This cell runs your loop, and then prints the list from the last request that was really sent.
# Until your loop passes its check, that list may hold only the question.
#
# Ollama accepts some wrong lists that a cloud provider would reject. So a good answer from the
# model does not prove that your loop is right. Only the check can tell you that.

# %%
try_turn(openai_turn, openai_client, schemas)
print()
for entry in wire.sent[-1].get("messages", []):
    print(entry)

# %% [markdown]
# ## OpenAI's newer way: Responses
#
# The same package has a second format, *Responses*, which OpenAI now recommends. The next cell
# shows three differences:
#
# - You pass the list as `input`, and not as `messages`.
# - A schema has no inner `"function"` dict. The name, description and parameters sit beside
#   `"type"`.
# - The reply, `response.output`, is a list of *items*: one for the text, one for each tool call,
#   and sometimes items of other types. `response.output_text` gives just the text.

# %%
flat_schemas = [
    {
        "type": "function",
        "name": "get_weather",
        "description": DESCRIPTION,
        "parameters": PARAMETERS,
    }
]
response = openai_client.responses.create(model=MODEL, input=[question], tools=flat_schemas)

print("output_text:", repr(response.output_text))
for item in response.output:
    print(item.type)
    if item.type == "function_call":
        print("   ", item.name, item.arguments)
        print("    id:", item.id, "call_id:", item.call_id)

# %% [markdown]
# A reply is now a list of items, and each item must go into your own list separately. The next cell
# shows two ways to add to a list.
#
# <details><summary>New Python: append and extend</summary>
#
# If you give a list to `append`, it adds that whole list as one item, so you get a list inside a
# list. If you give a list to `extend`, it adds each of that list's items in turn.
#
# </details>

# %%
appended = ["a"]
appended.append(["b", "c"])
print(appended)

extended = ["a"]
extended.extend(["b", "c"])
print(extended)

# %% [markdown]
# ### Exercise: Responses
#
# This loop raises no error, but it has two bugs. Fix them, and keep the limit of five rounds. The
# loop must follow these rules:
#
# 1. Every item of `response.output` goes into `messages`, unchanged, whatever its type.
# 2. A tool call has two ids. `id` names the item itself. `call_id` is the id that the result of the
#    tool call must carry.

# %%
from functools import partial

from checker.judges.sdk_requests import as_requests, expect_requests, turns
from goldfish.recorded.compatible import RESPONSES

responses_turn = Exercise(
    "responses_turn",
    imports="import json",
    starter_fails_with="wrong-item",
    hints=[
        "What does this loop store when a reply has tool calls and no text? And which of a tool "
        "call's two ids does its result need?",
        "`response.output` is a list, and every item of it belongs in `messages`. `extend` adds "
        "each item of a list, where `append` would add the list itself.",
        "Store the reply with `messages.extend(response.output)`, and use `item.call_id`.",
    ],
    takeaway="Store every item of a reply, and give each result the `call_id` of its tool call.",
    mistakes=[
        Mistake(
            "calls-not-stored",
            "messages.extend(response.output)",
            'messages.append({"role": "assistant", "content": response.output_text})',
            "It stores the reply's text and leaves out its other items.",
            NO_CALL,
        ),
        Mistake(
            "wrong-id",
            "item.call_id",
            "item.id",
            "It labels each result with the item's own `id`, and not with its `call_id`.",
            UNMATCHED,
        ),
        Mistake(
            "list-in-the-list",
            "extend(response.output)",
            'append({"role": "assistant", "content": response.output})',
            "It wraps the reply's items in a message. Here each item goes into the list by itself.",
        ),
        Mistake(
            "reasoning-dropped",
            "extend(response.output)",
            'extend(i for i in response.output if i.type != "reasoning")',
            "It keeps the text and the tool calls, and leaves out the items of other kinds.",
        ),
    ],
)


@responses_turn.starts_as
def starter(client, model, messages, schemas, tools):
    for _ in range(5):
        response = client.responses.create(model=model, input=messages, tools=schemas)
        messages.append({"role": "assistant", "content": response.output_text})
        results = []
        for item in response.output:
            if item.type == "function_call":
                text = tools[item.name](**json.loads(item.arguments))
                result = {"type": "function_call_output", "call_id": item.id, "output": text}
                results.append(result)
        if not results:
            return response.output_text
        messages.extend(results)
    return "Out of rounds."


@responses_turn.solved_by
def solution(client, model, messages, schemas, tools):
    for _ in range(5):
        response = client.responses.create(model=model, input=messages, tools=schemas)
        messages.extend(response.output)
        results = []
        for item in response.output:
            if item.type == "function_call":
                text = tools[item.name](**json.loads(item.arguments))
                result = {"type": "function_call_output", "call_id": item.call_id, "output": text}
                results.append(result)
        if not results:
            return response.output_text
        messages.extend(results)
    return "Out of rounds."


responses_turn.tried_on(partial(turns, path=RESPONSES))
responses_turn.leaves_free(as_requests)
responses_turn.differs_by(expect_requests)

# %% [markdown]
# Try your loop on the weather question.

# %%
try_turn(responses_turn, openai_client, flat_schemas)

# %% [markdown]
# ## The `anthropic` package
#
# Again, the line that makes the client chooses the provider. To reach Anthropic itself, you would
# write `anthropic.Anthropic()`, with your key in `ANTHROPIC_API_KEY`.
#
# Every request must have `max_tokens`, the most tokens that the reply may use. The reply,
# `response.content`, is a list of *blocks*. Text comes in `"text"` blocks, and each tool call is a
# `"tool_use"` block. Its arguments are in `block.input`, and are already a dict.

# %%
anthropic_client = anthropic.Anthropic(base_url=URL, api_key="ollama", http_client=wire)

anthropic_schemas = [
    {"name": "get_weather", "description": DESCRIPTION, "input_schema": PARAMETERS}
]
response = anthropic_client.messages.create(
    model=MODEL, max_tokens=1000, messages=[question], tools=anthropic_schemas
)

for block in response.content:
    if block.type == "text":
        print("text:", block.text)
    elif block.type == "tool_use":
        print("tool_use:", block.id, block.name, block.input)

# %% [markdown]
# ### Exercise: Anthropic
#
# Write `anthropic_turn` yourself. You may start from a copy of `responses_turn`. Like the other
# loops, it appends to `messages`, and returns `"Out of rounds."` if five rounds bring no answer. In
# each round:
#
# 1. Send a request as in the cell above, but use your function's own `client`, `model`, `messages`
#    and `schemas`. Any `max_tokens` that leaves room for the reply will do.
# 2. Append the reply with all its blocks: `{"role": "assistant", "content": response.content}`.
# 3. If the reply has no `"tool_use"` block, it is the answer. Join the text of all its `"text"`
#    blocks into one string, and return that. A reply can have several text blocks, and blocks of
#    other types too.
# 4. Otherwise run the tool calls, and append **one** user message. It holds a block for each
#    result, in the same order as the tool calls:
#
# ```python
# {
#     "role": "user",
#     "content": [{"type": "tool_result", "tool_use_id": "its call's id", "content": "2 C"}],
# }
# ```

# %%
from functools import partial

from checker.judges.sdk_requests import as_requests, expect_requests, turns
from goldfish.recorded.compatible import MESSAGES

ONE_MESSAGE = 'messages.append({"role": "user", "content": results})'

anthropic_turn = Exercise(
    "anthropic_turn",
    hints=[
        "Start from your `responses_turn`. It has the same steps, with blocks in place of items.",
        'Store the reply with `{"role": "assistant", "content": response.content}`. Then loop over '
        'its blocks: add the text of a `"text"` block to the answer, and run a `"tool_use"` block '
        "with `tools[block.name](**block.input)`.",
        'Collect `{"type": "tool_result", "tool_use_id": block.id, "content": text}` for each '
        f"tool call. If there are none, return the answer. Otherwise `{ONE_MESSAGE}`.",
    ],
    takeaway="Four formats, one loop: send the list, store the reply, store the results.",
    mistakes=[
        Mistake(
            "results-split",
            ONE_MESSAGE,
            'messages += [{"role": "user", "content": [r]} for r in results]',
            "It makes a separate message for each result, and not one message for them all.",
        ),
        Mistake(
            "results-bare",
            ONE_MESSAGE,
            "messages.extend(results)",
            "It puts the results straight into the list, with no `user` message around them.",
        ),
        Mistake(
            "blocks-bare",
            'append({"role": "assistant", "content": response.content})',
            "extend(response.content)",
            "It puts the blocks straight into the list, with no `assistant` message around them.",
        ),
        Mistake(
            "no-cap",
            "max_tokens=1000, ",
            "",
            "This package insists on all three of `model`, `messages` and `max_tokens`.",
        ),
        Mistake(
            "stopped-early",
            "answer += block.text",
            "return block.text",
            "It returns at the first text, and a reply can have text and tool calls together.",
        ),
        Mistake(
            "wrong-id",
            "block.id",
            "block.call_id",
            "In this format a tool call has only one id, and that is `.id`.",
        ),
        Mistake(
            "no-output-text",
            "return answer",
            "return response.output_text",
            'Only Responses has `output_text`. Here the text is in blocks of the type `"text"`.',
        ),
        Mistake(
            "wrong-role",
            '"role": "user"',
            '"role": "tool"',
            "It gives the results the role `tool`, which this format does not have.",
        ),
        Mistake(
            "blocks-dropped",
            '"content": response.content',
            '"content": [b for b in response.content if b.type in ("text", "tool_use")]',
            "It keeps the text and the tool calls, and leaves out the blocks of other kinds.",
        ),
        Mistake(
            "first-block-only",
            "return answer",
            "return response.content[0].text",
            "It assumes that the first block is the text, but another kind can come first.",
        ),
    ],
)


@anthropic_turn.starts_as
def starter(client, model, messages, schemas, tools):
    """Send the list and run the tools, until a reply has no calls. Return that reply's text."""
    ...


@anthropic_turn.solved_by
def solution(client, model, messages, schemas, tools):
    """Send the list and run the tools, until a reply has no calls. Return that reply's text."""
    for _ in range(5):
        response = client.messages.create(
            model=model, max_tokens=1000, messages=messages, tools=schemas
        )
        messages.append({"role": "assistant", "content": response.content})
        answer = ""
        results = []
        for block in response.content:
            if block.type == "text":
                answer += block.text
            elif block.type == "tool_use":
                text = tools[block.name](**block.input)
                results.append({"type": "tool_result", "tool_use_id": block.id, "content": text})
        if not results:
            return answer
        messages.append({"role": "user", "content": results})
    return "Out of rounds."


anthropic_turn.tried_on(partial(turns, path=MESSAGES))
anthropic_turn.leaves_free(as_requests)
anthropic_turn.differs_by(expect_requests)

# %% [markdown]
# Try this loop on the weather question too.

# %%
try_turn(anthropic_turn, anthropic_client, anthropic_schemas)

# %% [markdown]
# You have now seen one loop in four formats. This table shows how their lists differ.
#
# | | `ollama` | Chat Completions | Responses | Anthropic |
# |:-|:-|:-|:-|:-|
# | store a reply as | one message | one message | separate items | one message with its blocks |
# | arguments are | a dict | a string of JSON | a string of JSON | a dict |
# | a result is | a `tool` message | a `tool` message | an item | a block in a `user` message |
# | a result is labelled by | `tool_name` | `tool_call_id` | `call_id` | `tool_use_id` |
#
# ## Trim a provider's list
#
# Your program now holds its list in a provider's format, and that list will grow too long. Here is
# the ferry conversation of lesson 09, in Anthropic's format. Anthropic takes the system prompt
# separately from the list. So `fields` is a dict with two keys, `"system"` and `"messages"`.

# %%
from goldfish.samples import sample

fields = to_provider(sample("ferry"), "anthropic")

print("system:", fields["system"])
for index, entry in enumerate(fields["messages"]):
    print(index, entry["role"], str(entry["content"])[:60])

# %%
predict(
    "In lesson 09, it was always safe to cut just before a `user` message. Is it safe here?",
    ["Yes: each `user` message begins a turn", "No: some are in the middle of a turn"],
    answer=1,
    explanation="In this format, tool results are sent in `user` messages too.",
)

# %% [markdown]
# We cut before the `user` message at index 8. `lint` reads a list in any provider's format, and
# says what is wrong with it.

# %%
lint(fields["messages"][8:], "anthropic")

# %% [markdown]
# The cut made an orphan: a result whose tool call is missing. "Cut before a `user` message" is a
# safe rule for this course's shape of list, but not for Anthropic's format.
#
# You could write a new trim for each format. Or you can translate the list into our shape, and use
# the trim that you already have. `from_provider` does that translation: it is the opposite of
# `to_provider`. It also reads lists that hold a package's own reply objects.

# %%
from goldfish import from_provider

for index, entry in enumerate(from_provider(fields, "anthropic")):
    print(index, entry["role"])

# %% [markdown]
# The system prompt is back in the list, and the results are no longer `user` messages. So it is
# safe again to cut before any `user` message.
#
# ### Exercise: trim for Anthropic
#
# Write `trim_anthropic(fields, budget)`. It takes a dict in Anthropic's format, like `fields`
# above. Return a new dict in the same format, with the system prompt and as many of the newest
# turns as fit the budget.
#
# Let the library's `trim(messages, budget)` do the cutting. `trim` works only on a list in our
# shape, so you must translate before you trim, and again afterwards.

# %%
from checker.judges.long_lists import tool_turn
from checker.judges.new_list import returns_a_new_one
from checker.verdict import brief
from goldfish import count_tokens
from goldfish.messages.shape import turn_starts
from goldfish.support.text import plural

trim_anthropic = Exercise(
    "trim_anthropic",
    imports="from goldfish import from_provider, to_provider, trim",
    hints=[
        "There are three steps: translate into our shape, trim, and translate back.",
        "Give `from_provider` the whole of `fields`, so that the system prompt is counted too. "
        '`to_provider(..., "anthropic")` gives a dict of that same kind.',
    ],
    takeaway="Translate, edit, translate back: one trim then works for every format.",
    mistakes=[
        Mistake(
            "not-translated-back",
            'return to_provider(kept, "anthropic")',
            "return kept",
            "That is the trimmed list, still in this course's shape.",
        ),
        Mistake(
            "system-lost",
            "from_provider(fields,",
            'from_provider(fields["messages"],',
            'The system prompt, `fields["system"]`, is neither counted nor kept.',
        ),
        Mistake(
            "not-translated",
            'from_provider(fields, "anthropic")',
            'fields["messages"]',
            "That list is in Anthropic's format, and `from_provider` turns it into our shape.",
        ),
    ],
)


@trim_anthropic.starts_as
def starter(fields, budget):
    """Return new fields in Anthropic's format, with as many of the newest turns as fit."""
    ...


@trim_anthropic.solved_by
def solution(fields, budget):
    """Return new fields in Anthropic's format, with as many of the newest turns as fit."""
    messages = from_provider(fields, "anthropic")
    kept = trim(messages, budget)
    return to_provider(kept, "anthropic")


@trim_anthropic.tried_on
def cases(draw):
    system = draw.conversation(0, system=True)
    body = tool_turn(draw) + tool_turn(draw, 2) + draw.conversation(1)[:1]
    body[6]["results"][1]["is_error"] = True
    whole, last_two = (count_tokens(system + body[cut:]) for cut in turn_starts(body)[:2])
    for budget in (last_two, last_two - 1, whole - 1, whole):
        about = f"a system prompt and three turns, two of them with tools, and a budget of {budget}"
        yield Case(about, to_provider(system + body, "anthropic"), budget)


trim_anthropic.judged_by(returns_a_new_one(trim_anthropic))


@trim_anthropic.differs_by
def expect_fields(got, want):
    if isinstance(got.value, list):
        did = f"Your function returned a list: {brief(got.value)}."
        raise Wrong("not-fields", did, 'A dict like `fields`, with `"system"` and `"messages"`.')
    kept = got.value.get("messages") if isinstance(got.value, dict) else None
    given, wanted = want.given["fields"]["messages"], want.value["messages"]
    if isinstance(kept, list) and kept == given[-len(kept) :] != wanted:
        did = f"Your function kept the last {plural(len(kept), 'message')} of {len(given)}."
        raise Wrong("wrong-cut", did, f"The last {len(wanted)}: the newest whole turns that fit.")


# %% [markdown]
# Try it with a budget of 150. The list must be valid, and it must also fit.

# %%
from goldfish import GoldfishError, count_tokens

shorter = trim_anthropic(fields, 150)
if not isinstance(shorter, dict):
    print("trim_anthropic returned no dict. Finish it above, then run this cell again.")
else:
    print(lint(shorter, "anthropic"))
    try:
        size = count_tokens(from_provider(shorter, "anthropic"))
        print(f"About {size} tokens. Within the budget:", size <= 150)
        print("The system prompt is kept:", shorter.get("system") == fields["system"])
    except GoldfishError as error:
        print(error)

# %% [markdown]
# ## Can the server keep the list?
#
# Providers offer to do some of this work on their servers. Here are two ways. This section is from
# their documentation, as of December 2026. **We have not tried either of them.**
#
# **`previous_response_id`**
# ([OpenAI](https://developers.openai.com/api/docs/guides/conversation-state)). You send only the
# new message, with the id of the last response. The server has stored the earlier messages, and
# builds the whole list again. So your request is smaller, but the model still reads the whole list,
# and **all the earlier tokens are billed as input again**. By default OpenAI stores each response
# for 30 days. `store=False` turns the storing off, and then you must send the list yourself.
#
# **Compaction on the server**
# ([Anthropic](https://platform.claude.com/docs/en/build-with-claude/compaction); OpenAI has its own
# version). When the list passes a size that you set, the server summarises the older part, as you
# did in lesson 10. The summary comes back as a block in the reply, and you store it like any other
# block. In later calls the model reads the summary and what follows it, and not the messages before
# it. **Writing the summary is billed too.** Anthropic reports the summary's tokens separately from
# the reply's tokens.
#
# Either way there is still a list, and the model still remembers nothing.
#
# ## A program to keep
#
# Here is a whole chat program, held in a string so that we can save it as a file. It imports
# nothing from this course. As you read it, look for four things that you have learned:
#
# - the tool loop;
# - a tool's error, sent back to the model as a result;
# - a trim that keeps whole turns;
# - a failed turn that leaves the conversation as it was.
#
# The program has no schemas. The `ollama` package can write a tool's schema for you, from the
# function's type hints and docstring. `think=False` tells the model not to think before it answers.
# Thinking is the subject of the next lesson.

# %%
PROGRAM = '''"""Chat with a model on Ollama: python chat.py MODEL. Ctrl+C ends it."""
import sys
from datetime import datetime

import ollama

MODEL = "llama3.2"
if len(sys.argv) > 1:  # sys.argv lists the words that were typed after `python`
    MODEL = sys.argv[1]
SYSTEM = {"role": "system", "content": "You are a friendly assistant. Keep your answers short."}

def get_time() -> str:
    """Get the current date and time."""
    return datetime.now().strftime("%A %d %B %Y, %H:%M")

TOOLS = {"get_time": get_time}

def take_turn(earlier, text):
    turn = [{"role": "user", "content": text}]
    for _ in range(5):
        reply = ollama.chat(MODEL, earlier + turn, tools=list(TOOLS.values()), think=False).message
        turn.append(reply)
        if not reply.tool_calls:
            return turn
        for call in reply.tool_calls:
            try:
                result = str(TOOLS[call.function.name](**call.function.arguments))
            except Exception as error:
                result = repr(error)
            turn.append({"role": "tool", "tool_name": call.function.name, "content": result})
    return turn + [{"role": "assistant", "content": "Out of rounds."}]

turns = []  # each is a list of messages
while True:
    try:
        text = input("You: ")
    except (KeyboardInterrupt, EOFError, OSError, RuntimeError):  # Ctrl+C, or no more input
        break
    earlier = [SYSTEM]
    for turn in turns[-10:]:
        earlier.extend(turn)
    try:
        turns.append(take_turn(earlier, text))
    except KeyboardInterrupt:
        break
    except Exception as error:
        print("That turn failed, and was not kept:", error)
        continue
    print("Model:", turns[-1][-1]["content"])
'''

# %% [markdown]
# This cell saves the program beside the notebook, as `chat.py`. If you already have a file with
# that name, the cell does not change it.

# %%
import subprocess
import sys
from pathlib import Path

path = Path("chat.py")
if not path.exists():
    path.write_text(PROGRAM, encoding="utf-8")

if path.read_text(encoding="utf-8", errors="replace") != PROGRAM:
    print(f"Your own {path} was kept. To save this program, change the file name in this cell.")
elif sys.platform == "emscripten":  # Python in a browser tab
    print(f"{path} is saved. Download it, to run it on a computer with Python and Ollama.")
elif llm.name.startswith("ollama:"):
    # Full paths, because a terminal may start in another folder, or find another Python.
    print(f"{path} is ready. In a terminal, run:")
    print(subprocess.list2cmdline([sys.executable, path.resolve(), MODEL]))
else:
    print(f"{path} is saved. To run it, you need a live model on Ollama.")

# %% [markdown]
# The program cannot use our recordings, so it needs a live model on Ollama. To run it:
#
# 1. If you have no live model yet, choose **File → Shut Down**. Start the course again with
#    `./run lab --live`. Then run this notebook again, as far as the cell above.
# 2. With a live model, the cell above prints a command. Copy it.
# 3. Choose **File → New → Terminal**, and paste the command there.
#
# On another computer, the program needs only Python, Ollama, a model and `pip install ollama`.
#
# The file is yours. Open it, change the system prompt, and give it a tool of your own.
#
# **Takeaway:** every package sends the whole list, and no package keeps the list for you. Store
# each reply as it came, and answer each tool call in the way that the format requires. Then the
# same loop works with any of them.
