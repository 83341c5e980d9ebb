# %% [markdown]
# # 12 Without this library
#
# `llm.send` belongs to this course. In a program of your own you will use a provider's Python
# package, its *SDK*. In this lesson you write the same tool loop for the three best-known packages,
# and leave with a small chat program that needs nothing of ours. You need no account and no key.
# Allow about 65 minutes. The end of any exercise is a good place for a break.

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
# A model never sees your function. It sees a *schema*: the tool's name, what it does, and which
# arguments it takes. Until now `llm.send` wrote that for you. Here it is by hand. `"object"` is
# JSON's word for a dict: this one holds the arguments.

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
# This is your `tool_loop` from lesson 05, in the package that you met in lesson 03. Read it
# closely, since you will change it three times. Three things are new:
#
# - `client` is the package's object that sends the requests. It takes the place of `llm`.
# - The reply is an object, and the package lets you append it as it is. That stores both parts.
# - There is no `tool_results` message. Each result is a message of its own.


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
# You can skim `try_turn`: it runs such a loop on one question, and prints the answer. Put in your
# own question if you have a live model. The recordings have only this one, and the stand-in never
# calls a tool.

# %%
question = {"role": "user", "content": "What is the weather in Oslo and in Cairo?"}


def try_turn(turn, client, schemas):
    messages = [question]
    try:
        answer = turn(client, MODEL, messages, schemas, tools)
    except Exception as error:  # a bug in the loop, or a call that makes no sense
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
# A provider's package only sends JSON to a web address. Ollama imitates OpenAI's server and
# Anthropic's, so their packages can talk to the model on your own computer, or to its recordings.
#
# `base_url` says where to send. Ollama needs no key, but the package insists on one, so we give it
# a dummy. Never leave that out: the package would look for your real key, and send that.
#
# `wire` is the one part that belongs to this course. It carries the requests, and keeps each one in
# `wire.sent` for us to read. It also adds `temperature=0` to this package's requests. Without that,
# Ollama picks the words more at random, and a small model garbles the weather.

# %%
MODEL, URL, wire = sdk_settings(llm)

openai_client = openai.OpenAI(base_url=URL + "/v1", api_key="ollama", http_client=wire)

# %% [markdown]
# In a program of your own, that last line is what chooses the provider:
#
# | to reach | write |
# |:-|:-|
# | your Ollama | `openai.OpenAI(base_url="http://localhost:11434/v1", api_key="ollama")` |
# | OpenAI, which charges | `openai.OpenAI()`, with your key in `OPENAI_API_KEY` |
#
# `MODEL` must then be one of that provider's models. We have not run this lesson against OpenAI or
# Anthropic themselves.
#
# OpenAI has two ways to chat. The older, which many other servers copy, is *Chat Completions*.

# %%
response = openai_client.chat.completions.create(model=MODEL, messages=[question], tools=schemas)
message = response.choices[0].message

print("content:", repr(message.content))
for call in message.tool_calls or []:  # tool_calls is None if there are no calls
    print(call.id, call.function.name, repr(call.function.arguments))

# %% [markdown]
# ### Python step: from JSON back to a dict
#
# Look at the quotes round a call's arguments. They are not a dict, but a string of JSON.
# `json.loads` is the opposite of `json.dumps`: it reads such a string.

# %%
as_text = '{"city": "Oslo"}'
as_dict = json.loads(as_text)
print(as_dict["city"])

# %% [markdown]
# ### Exercise: Chat Completions
#
# Someone copied `ollama_turn` and changed only the lines that send. Finish the job, and keep its
# limit of five rounds. As in lesson 07, each result is a message like this, and they go in the
# order of the calls:
#
# ```python
# {"role": "tool", "tool_call_id": "the id of its call", "content": "2 C and snowing"}
# ```
#
# The check gives your function a real `openai` client, and reads the requests that come out of it.

# %%
from functools import partial

from checker.judges.sdk_requests import as_requests, expect_requests, turns
from goldfish.recorded.compatible import COMPLETIONS

UNMATCHED = (
    "The provider matches each result to its call by that id, and has nothing else to go by."
)
NO_CALL = "The results would answer calls that are not in the list."

openai_turn = Exercise(
    "openai_turn",
    imports="import json",
    starter_fails_with="arguments-not-parsed",
    hints=[
        "Two lines must change, both inside `for call in message.tool_calls`.",
        "`call.function.arguments` is a string here. `json.loads` makes a dict of it.",
        'A result is `{"role": "tool", "tool_call_id": call.id, "content": text}`.',
    ],
    takeaway="The loop is the same. Only the spelling of a call and its result has changed.",
    mistakes=[
        Mistake(
            "arguments-not-parsed",
            "json.loads(call.function.arguments)",
            "call.function.arguments",
            "In this format a call's arguments are a string of JSON, and `**` needs a dict.",
        ),
        Mistake(
            "wrong-id",
            "call.id",
            "call.function.name",
            "It labels each result with its tool's name, and not with its call's `id`.",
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
            "It stores the reply's text and leaves out its calls.",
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
    "Once it works, that turn makes two requests. What does the second one hold?",
    [
        "Only the two results",
        "The results, and a number that names the conversation",
        "The question, the calls and the results",
    ],
    answer=2,
    explanation="The package keeps no conversation, and nor does this server. See below.",
)

# %% [markdown]
# This runs your loop, and then prints the list in the last request that really went out. Until
# your loop passes its check, that may be only the question. Ollama is more forgiving than a
# provider, so you may get an answer here from a wrong list. Go by the check.

# %%
try_turn(openai_turn, openai_client, schemas)
print()
for entry in wire.sent[-1].get("messages", []):
    print(entry)

# %% [markdown]
# ## OpenAI's newer way: Responses
#
# The same package has a second format, *Responses*, which OpenAI now recommends. The list is called
# `input`, and a schema is one level flatter. The reply, `response.output`, is a list of *items*:
# one for the text, one for each call, and sometimes others.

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
# ### Python step: `append` and `extend`
#
# Given a list, `append` adds that list as one item. `extend` adds each of its items.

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
# This loop raises no error, and has two bugs. Mend it so that it keeps its limit of five rounds,
# and these rules:
#
# 1. Every item of a reply goes into the list, as it came, whatever its type.
# 2. A call has two ids. `id` names the item, and `call_id` is the one that its result must carry.

# %%
from functools import partial

from checker.judges.sdk_requests import as_requests, expect_requests, turns
from goldfish.recorded.compatible import RESPONSES

responses_turn = Exercise(
    "responses_turn",
    imports="import json",
    starter_fails_with="wrong-item",
    hints=[
        "What does the list gain from a reply that has calls and no text? And which of a call's "
        "two ids does its result need?",
        "`response.output` is a list, and every item of it belongs in `messages`. `extend` adds "
        "each item of a list, where `append` would add the list itself.",
        "Store the reply with `messages.extend(response.output)`, and use `item.call_id`.",
    ],
    takeaway="Store a reply whole, as it came, and answer each call under its `call_id`.",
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
            "It wraps the reply's items in a message. In this format each goes in by itself.",
        ),
        Mistake(
            "reasoning-dropped",
            "extend(response.output)",
            'extend(i for i in response.output if i.type != "reasoning")',
            "It keeps the text and the calls, and leaves out the items of other kinds.",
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
# Try it. Here too, an answer does not prove that the list was right.

# %%
try_turn(responses_turn, openai_client, flat_schemas)

# %% [markdown]
# ## The `anthropic` package
#
# Again one line chooses the provider. For Anthropic itself, it is `anthropic.Anthropic()`, with
# your key in `ANTHROPIC_API_KEY`.
#
# Every request must have `max_tokens`, the cap on the reply. The reply, `response.content`, is a
# list of *blocks*. A call's arguments are a dict again, and are called `input`.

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
# Write this loop yourself, so that it gives up after five rounds, as the others do. You may start
# from a copy of `responses_turn`. In each round:
#
# 1. Send, as in the cell above, but with your function's own parameters.
# 2. Append the reply with all its blocks: `{"role": "assistant", "content": response.content}`.
# 3. If no block is a `"tool_use"`, return the text of all the `"text"` blocks, joined. There can be
#    more than one, and blocks of other types too.
# 4. Otherwise run the calls, and append **one** message with a block for each result, in order:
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
        f"call. If there are none, return the answer. Otherwise `{ONE_MESSAGE}`.",
    ],
    takeaway="Four formats, one loop: send the list, store the reply, store the results.",
    mistakes=[
        Mistake(
            "results-split",
            ONE_MESSAGE,
            'messages += [{"role": "user", "content": [r]} for r in results]',
            "It makes a message of each result, and not one for them all.",
        ),
        Mistake(
            "results-bare",
            ONE_MESSAGE,
            "messages.extend(results)",
            "It puts the results straight into the list, with no `user` message round them.",
        ),
        Mistake(
            "blocks-bare",
            'append({"role": "assistant", "content": response.content})',
            "extend(response.content)",
            "It puts the blocks straight into the list, with no `assistant` message round them.",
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
            "It returns at the first text, and a reply can have text and calls together.",
        ),
        Mistake(
            "wrong-id",
            "block.id",
            "block.call_id",
            "In this format a call has only one id, and that is `.id`.",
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
            "It keeps the text and the calls, and leaves out the blocks of other kinds.",
        ),
        Mistake(
            "first-block-only",
            "return answer",
            "return response.content[0].text",
            "It takes the first block for the text, and a block of another kind can come first.",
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
# Try it, and again go by the check. Any `max_tokens` that leaves room for the reply will do.

# %%
try_turn(anthropic_turn, anthropic_client, anthropic_schemas)

# %% [markdown]
# You have now seen one loop in four formats. Here is all that changed in the list.
#
# | | `ollama` | Chat Completions | Responses | Anthropic |
# |:-|:-|:-|:-|:-|
# | you store | the message | the message | each item | one message, with all the blocks |
# | arguments are | a dict | a string of JSON | a string of JSON | a dict |
# | a result is | a `tool` message | a `tool` message | an item | a block in a `user` message |
# | it is labelled by | `tool_name` | `tool_call_id` | `call_id` | `tool_use_id` |
#
# ## Trim a provider's list
#
# Your program now holds its list in a provider's format, and that list will grow too long. Here is
# the ferry conversation of lesson 09, as Anthropic takes it. `fields` is a dict, because the system
# prompt goes beside the list.

# %%
from goldfish.samples import sample

fields = to_provider(sample("ferry"), "anthropic")

print("system:", fields["system"])
for index, entry in enumerate(fields["messages"]):
    print(index, entry["role"], str(entry["content"])[:60])

# %%
predict(
    "In lesson 09, it was always safe to cut just before a `user` message. Is it safe here?",
    ["Yes: a turn still begins with one", "No: some of them are in the middle of a turn"],
    answer=1,
    explanation="In this format, tool results travel in a `user` message too.",
)

# %% [markdown]
# We cut before the `user` message at index 8. `lint` reads a list in any provider's format, and
# says what is wrong with it.

# %%
lint(fields["messages"][8:], "anthropic")

# %% [markdown]
# An orphan, from a rule that was right for our shape. You could write a new trim for each format.
# Or you can use the one that you have: `from_provider` is the opposite of `to_provider`. It reads
# the packages' own objects too.

# %%
from goldfish import from_provider

for index, entry in enumerate(from_provider(fields, "anthropic")):
    print(index, entry["role"])

# %% [markdown]
# The system prompt is back in the list, and the results are no longer `user` messages. So our rule
# for where to cut holds again.
#
# ### Exercise: trim for Anthropic
#
# Write `trim_anthropic`. It takes a dict like `fields`, and returns a new dict of the same kind
# that holds only as much as fits the budget. Let the library's `trim(messages, budget)` do the
# cutting. It works only on our shape.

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
        "Three steps: into our shape, trim, and back again.",
        "Give `from_provider` the whole of `fields`, so that the system prompt is counted too. "
        '`to_provider(..., "anthropic")` gives a dict of that same kind.',
    ],
    takeaway="Translate, edit, translate back: one trim then serves every format.",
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
            "That list is in Anthropic's format, and `from_provider` makes our shape of it.",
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
# Providers offer to take some of this work over. This section is from their documentation, as of
# December 2026. **We have not run it.**
#
# **`previous_response_id`**
# ([OpenAI](https://developers.openai.com/api/docs/guides/conversation-state)). You send only the
# new message, with the id of the last response. The server has stored the rest, and puts the list
# together again. So your request is smaller, but the model still reads it all, and **all the
# earlier tokens are billed as input again**. By default the provider keeps each response for 30
# days. `store=False` turns that off, and then you must send the list yourself.
#
# **Compaction** ([Anthropic](https://platform.claude.com/docs/en/build-with-claude/compaction), and
# OpenAI has its own). When the list passes a size that you set, the server summarises the older
# part, as you did in lesson 10. The summary comes back as a block. You append it like any other,
# and the model then reads from there on. **Writing the summary is billed too**, and Anthropic
# reports those tokens apart from the reply's own.
#
# Either way there is still a list, and the model still remembers nothing.
#
# ## A program to keep
#
# Here is a whole chat program, as text. It imports nothing from this course. Find what you know in
# it: the tool loop, an error as a result, a trim by whole turns, and a failed turn that leaves the
# list as it was. The `ollama` package can write a tool's schema from its type hints and docstring.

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
# This cell saves it beside the notebook. If you already have a file of that name, it is left alone.

# %%
import subprocess
import sys
from pathlib import Path

path = Path("chat.py")
if not path.exists():
    path.write_text(PROGRAM, encoding="utf-8")

if path.read_text(encoding="utf-8", errors="replace") != PROGRAM:
    print(f"Your own {path} was kept. To save this one, change the name above.")
elif sys.platform == "emscripten":  # Python in a browser tab
    print(f"{path} is saved. Download it, to run it on a computer with Python and Ollama.")
elif llm.name.startswith("ollama:"):
    # With whole paths, since a terminal may start in another folder, or find another Python.
    print(f"{path} is ready. In a terminal, run:")
    print(subprocess.list2cmdline([sys.executable, path.resolve(), MODEL]))
else:
    print(f"{path} is saved. To run it, you need a live model on Ollama.")

# %% [markdown]
# The program knows nothing of our recordings, so it needs a live model. If you have none yet,
# choose **File → Shut Down**, and open the lessons with `--live` added: `./run lab --live`. With
# one, the cell prints a command. Choose **File → New → Terminal**, and paste it there. On another
# computer, the program needs only Ollama, a model and `pip install ollama`.
#
# The file is yours. Open it, change the system prompt, and give it a tool of your own.
#
# **Takeaway:** every package sends the whole list, and none keeps it for you. Store each reply as
# it came, answer each call in that format's own way, and your loop works with any of them.
