# %% [markdown]
# # 16 Inside a call
#
# You know that a model forgets everything between calls. In this lesson you look inside one call
# and see why. You cut a list into tokens, write a reply one token at a time, and find out what the
# cache really holds. The lesson builds on lessons 02 and 04, and needs none of the later ones.
# Allow about 50 minutes.
#
# Models differ in their tokens and in their replies. So that we all see the same results, this
# lesson uses the recordings of one small model, SmolLM2. An optional cell lets you try a live
# model.

# %%
from checker import check
from goldfish import tokenize
from goldfish.views.probabilities import show_probabilities
from goldfish.views.tokens import show_tokens
from llm import connect

llm = connect()
recorded = connect("recorded")
print(llm)

# %% [markdown]
# ## The list becomes tokens
#
# A model reads text as tokens: short pieces from a fixed list, called its *vocabulary*. SmolLM2's
# vocabulary has 49,152 tokens, and each has an id number. A program called the *tokenizer* cuts
# text into tokens, and the model receives only their id numbers.
#
# `tokenize` cuts text as SmolLM2's tokenizer does. It needs no model and no recording, so it works
# on any text.

# %%
print(tokenize("Hi, my name is Priya."))

# %% [markdown]
# A common word is one token, together with the space before it. A rarer word, such as Priya, is
# made of several tokens.

# %%
predict(
    "`My name is Priya.` takes 6 tokens. The same sentence in Hindi has about as many characters. "
    "How many tokens does it take?",
    ["About 6", "About 10", "About 20"],
    answer=2,
    explanation="It takes 21. This vocabulary has few pieces of Hindi, so the tokenizer has to use "
    "single characters, and even parts of characters.",
)

# %%
sentences = {
    "English": "My name is Priya.",
    "Chinese": "我的名字是普丽雅。",
    "Hindi": "मेरा नाम प्रिया है।",
    "digits": "5550123456",
}
for kind, sentence in sentences.items():
    print(f"{kind}: {len(sentence)} characters, {len(tokenize(sentence))} tokens")

# %% [markdown]
# You pay for tokens, so with this tokenizer the same sentence costs over three times as much in
# Hindi as in English. This tokenizer also makes every digit a token of its own. Other models have
# other vocabularies, and their counts differ.
#
# `show_tokens` draws each token in a box. Run the cell, and then try a text of your own, in any
# language. Two things in the picture may surprise you:
#
# - `Priya` is now three tokens, and not two. Here it has no space before it, and that changes how
#   it is cut.
# - Some boxes hold codes such as `\xe0\xa4`. A computer stores a character as one to four *bytes*,
#   and such a token holds only some of a character's bytes.

# %%
my_text = "Priya paid 1250 rupees for strawberries. धन्यवाद!"
show_tokens(my_text)

# %% [markdown]
# ### The whole prompt
#
# In lesson 02 you saw the chat template turn a list into one string, the prompt. The tokenizer cuts
# up that whole string. Give `show_tokens` a list of messages, and it shows which tokens come from
# your messages and which the template adds. You can change the words here too.

# %%
my_messages = [{"role": "user", "content": "Hi, my name is Priya."}]
show_tokens(my_messages)

# %% [markdown]
# In lesson 02, the model read 29 tokens for `Hi, my name is Priya.` Here they are, and only 8 of
# them come from the message. Each of the marks `<|im_start|>` and `<|im_end|>` is a single *special
# token*. These tokens tell the model where one message ends and the next begins.
#
# The chat template and the tokenizer are run by the *server*: the program that runs the model, such
# as Ollama. The server also counts the tokens for `reply.usage`.
#
# ### Exercise: count as the server does
#
# Write `count_input`. It takes a list of messages, builds the prompt, and returns the number of
# tokens in the whole prompt. Build the prompt in three steps:
#
# 1. If the first message is not a system message, start as if the list began with
#    `{"role": "system", "content": "You are a helpful AI assistant."}`.
# 2. For each message add `"<|im_start|>"`, the role, `"\n"`, the content, and `"<|im_end|>\n"`.
# 3. Add `"<|im_start|>assistant\n"`, which opens the reply.
#
# Steps 2 and 3 are what your `render` did in lesson 02. Then count the tokens with `tokenize`. The
# list always has at least one message, and you must not change it. For a list with the one user
# message `Hi, my name is Priya.`, the answer is 29.

# %%
from checker.expect import stored, user
from checker.verdict import brief
from goldfish import tokenize
from goldfish.recorded.chat_template import prompt_text

count_input = Exercise(
    "count_input",
    imports="from goldfish import tokenize",
    hints=[
        "Build the whole prompt as one string first. Then cut it up once, and count the pieces.",
        'Look at `messages[0]["role"]`. If it is not `"system"`, start your string with the '
        "default system message, between the same marks as any other message.",
        "`tokenize(text)` returns a list, so the count is `len(tokenize(text))`.",
    ],
    takeaway="The input on your bill is the number of tokens in the prompt, template and all.",
    mistakes=[
        Mistake(
            "default-system-prompt-left-out",
            'messages[0]["role"] != "system"',
            "False",
            "It leaves out the default system message.",
            "The template adds that message to a list that has none, and its tokens count too.",
        ),
        Mistake(
            "default-system-prompt-always-added",
            'messages[0]["role"] != "system"',
            "True",
            "It adds the default system message even to a list that has its own.",
        ),
        Mistake(
            "characters-counted",
            "len(tokenize(text))",
            "len(text)",
            "It counts the prompt's characters, and not its tokens.",
        ),
    ],
)


@count_input.starts_as
def starter(messages):
    """Return how many tokens the recorded model reads for this list."""
    ...


@count_input.solved_by
def solution(messages):
    """Return how many tokens the recorded model reads for this list."""
    if messages[0]["role"] != "system":
        messages = [{"role": "system", "content": "You are a helpful AI assistant."}] + messages
    text = ""
    for message in messages:
        text += "<|im_start|>" + message["role"] + "\n" + message["content"] + "<|im_end|>\n"
    text += "<|im_start|>assistant\n"
    return len(tokenize(text))


@count_input.tried_on
def cases(draw):
    yield Case("", [user("Hi, my name is Priya.")])
    yield Case("", [user(draw.question())])
    yield Case("", draw.conversation(1, system=True)[:-1])
    yield Case("three messages", draw.conversation(2)[:-1])
    yield Case("a system message and five more", draw.conversation(3, system=True)[:-1])
    yield Case("a list that ends with a reply", draw.conversation(1))
    yield Case("", [user("system"), stored("Yes?"), user("system")])
    yield Case("", [user("PRIYA: मेरा नाम प्रिया है। 5550123456\n")])
    yield Case("five messages, with odd texts", draw.odd_conversation()[:5])


@count_input.differs_by
def show_the_prompt(got, want):
    """A wrong count says little by itself, so give the string that should have been counted."""
    prompt = prompt_text(want.given["messages"], [])
    if type(got.value) is int and got.value != want.value:
        needed = f"`{want.value}`, as `tokenize` counts this prompt: {brief(prompt, 500)}."
        raise Wrong("wrong-value", f"Your function returned {brief(got.value)}.", needed)


# %% [markdown]
# The next cell takes two lists from lesson 02. For each, it prints your count beside the count that
# the server reported when the call was recorded. (A function that you have not written yet gives
# `None`, here and below.)

# %%
greeting = [{"role": "user", "content": "Hi, my name is Priya."}]
story = [
    {"role": "user", "content": "Hi, my name is Priya."},
    {"role": "assistant", "content": "Nice to meet you."},
    {"role": "user", "content": "What is my name?"},
]

for messages in [greeting, story]:
    usage = recorded.send(messages).usage
    whose = "the stand-in's estimate" if usage.estimated else "the server's"
    print(f"Your count: {count_input(messages)}, and {whose}: {usage.input_tokens}")

# %% [markdown]
# ### Where a tool's description goes
#
# A program can offer a model *tools*: functions that the model may ask the program to run. Lesson
# 05 is about them. The model cannot see your code, so how does it know which tools there are? This
# cell offers one tool, `get_weather`, and draws the prompt.
#
# <details><summary>New Python: type hints and docstrings</summary>
#
# `city: str` is a *type hint*. It says that `city` should be a string.
#
# The text in triple quotes is the function's *docstring*, which says what the function does.
#
# </details>


# %%
def get_weather(city: str):
    """Get the weather in a city."""
    return "sunny"


show_tokens([{"role": "user", "content": "Is it raining in Lima?"}], tools=[get_weather])

# %% [markdown]
# The function's name, description and parameter have become text in the system message, with
# instructions from the template around them. That text takes far more tokens than the question
# does. Tools have no separate route into the model: all that you tell a model must be in the tokens
# of the prompt.
#
# ## The reply is a loop
#
# A model does one thing. It takes some tokens, and gives each token in its vocabulary a
# *probability* of coming next: a number from 0 to 1. Together these numbers add up to 1.
#
# `next_tokens` takes a prompt, as a string, and returns the five likeliest tokens with their
# probabilities. We use the list `story` from above, in which the user gives the name Priya and then
# asks for it. We make its prompt, and add the first three words of the reply ourselves:
# `Your name is`.
#
# <details><summary>New Python: pairs</summary>
#
# `next_tokens` returns a list of pairs, such as `(" Pri", 0.9)`. A pair is a *tuple*: like a list,
# but it cannot be changed. `pair[0]` is its first item.
#
# `for token, probability in with_story` gives a name to each of the two items of every pair.
#
# </details>

# %%
with_story = recorded.next_tokens(recorded.prompt(story) + "Your name is")

for token, probability in with_story:
    print(repr(token), round(probability, 3))  # repr adds quotes, so that you can see the spaces

# %%
predict(
    "Straight after that, we ask the same model again. This time the prompt has only the question "
    "`What is my name?`, and the reply again starts `Your name is`. Where is `' Pri'` now?",
    [
        "Still first, since the model has just seen it",
        "Lower down, but among the five",
        "Not among the five",
    ],
    answer=2,
    explanation="The model works out the probabilities from this prompt alone, and the name is not "
    "in this prompt.",
)

# %%
question_alone = recorded.next_tokens(recorded.prompt([story[2]]) + "Your name is")

show_probabilities(
    {"After the whole story": with_story, "After the question alone": question_alone}
)

# %% [markdown]
# When the earlier messages are in the prompt, `' Pri'` has a probability of 0.90. Without them,
# `' Pri'` is not among the five likeliest tokens. The second call of lesson 01 had the same
# problem: the name was not in its prompt.
#
# One token is not yet a reply. To get a reply, the server runs a loop: pick a token, add it after
# the tokens so far, and ask the model again. The reply ends when the token that is picked is
# `<|im_end|>`.
#
# ### Exercise: write the loop
#
# Write `write_reply`. It returns the reply as one string, without the prompt. Repeat these steps at
# most `max_tokens` times:
#
# 1. Call `llm.next_tokens` with the prompt followed by all of the reply so far. It returns a list
#    of `(token, probability)` pairs, with the likeliest first.
# 2. If that list is empty, stop. `next_tokens` returns an empty list when the likeliest token is
#    the one that ends the reply.
# 3. Otherwise add the likeliest token to the reply. Add no space: a token brings its own.
#
# For example, if the reply so far is `"Your name"` and the likeliest token is `" is"`, the reply
# becomes `"Your name is"`. The next step then asks about `prompt + "Your name is"`.

# %%
from checker.verdict import brief

write_reply = Exercise(
    "write_reply",
    hints=[
        'Start with `text = ""`, and loop with `for step in range(max_tokens):`.',
        "In the loop, `choices = llm.next_tokens(prompt + text)`. If `choices` is empty, `break`.",
        "`choices[0]` is the likeliest pair, and `choices[0][0]` is its token. Add that to `text`. "
        "A token brings its own space, so add nothing between tokens.",
    ],
    takeaway="A reply is written one token at a time, each from all the tokens before it.",
    mistakes=[
        Mistake(
            "reply-not-fed-back",
            "prompt + text",
            "prompt",
            "It asks about the same prompt at every step.",
            "The model does not remember even its own last token, unless you put it in the prompt.",
        ),
        Mistake(
            "prompt-returned",
            "return text",
            "return prompt + text",
            "It returns the prompt as well as the reply.",
        ),
    ],
)


@write_reply.starts_as
def starter(llm, prompt, max_tokens):
    """Return the reply to `prompt`, written one likeliest token at a time."""
    ...


@write_reply.solved_by
def solution(llm, prompt, max_tokens):
    """Return the reply to `prompt`, written one likeliest token at a time."""
    text = ""
    for _ in range(max_tokens):
        choices = llm.next_tokens(prompt + text)
        if not choices:
            break
        text += choices[0][0]
    return text


class ScriptedModel:
    """A model for the check. Its likeliest tokens spell one reply to one prompt."""

    __name__ = "llm"  # what the feedback calls it

    def __init__(self, prompt, tokens):
        self._prompt, self._tokens = prompt, tokens

    def __repr__(self):
        return "llm"

    def next_tokens(self, prompt):
        for place in range(len(self._tokens) + 1):
            if prompt == self._prompt + "".join(self._tokens[:place]):
                if place == len(self._tokens):
                    return []
                return [(self._tokens[place], 0.3), ("zoo", 0.25), (" an", 0.1)]
        raise Wrong(
            "not-the-prompt-so-far",
            f"Your code gave `next_tokens` {brief(prompt)}.",
            f"One string: the prompt, {brief(self._prompt)}, followed by the likeliest tokens "
            "so far.",
            "The model knows only the text that it is given at this step.",
        )

    def send(self, *arguments, **named):
        did = "Your code called `llm.send`, which has the server run the loop."
        raise Wrong("loop-not-written", did, "A loop of your own, which calls `llm.next_tokens`.")


@write_reply.tried_on
def cases(draw):
    def case(tokens, max_tokens):
        prompt = f"{draw.question()}\n"
        about = f"a model whose reply is {tokens}"
        return Case(about, ScriptedModel(prompt, tokens), prompt, max_tokens)

    tokens = ["It", " is", " Pri", "ya", f" {draw.names(1)[0]}"]
    yield case(tokens[:2], 10)
    yield case(tokens, 10)
    for max_tokens in (0, 1, 4, 5):
        yield case(tokens, max_tokens)
    yield case([" No", ".", "\n", "\n", " No", ".", " "], 10)
    yield case([], 10)
    yield case(["ha"] * 60, 55)


# %% [markdown]
# Now run your loop on the recorded model, and compare its reply with the one that `send` gave in
# lesson 02.

# %%
print("Your loop:", write_reply(recorded, recorded.prompt(story), 20))
print("send:     ", recorded.send(story).text)

# %% [markdown]
# Once your loop works, the two replies are the same. (With other prompts they can differ. One
# reason is that your loop passes text, which is cut into tokens again at each step.)
#
# The loop explains why a chat app can show a reply while it is still being written. It also
# explains why a longer reply takes more time: every token needs another step.
#
# `recorded.next_tokens` works only for the prompts above. For any other prompt it raises an error,
# because the stand-in cannot give probabilities. Optional: with a live model on Ollama, try your
# own words.

# %%
if llm.name.startswith("ollama:"):
    my_question = [{"role": "user", "content": "Name one yellow flower."}]
    show_probabilities({"First token": llm.next_tokens(llm.prompt(my_question))})

# %% [markdown]
# ### Why the model cannot remember
#
# The probabilities come from a long calculation with two ingredients: the tokens of the prompt, and
# a fixed set of numbers called the *weights*. Our SmolLM2 has about 1.7 billion weights. When you
# download a model, nearly all of the download is its weights. They hold all that the model has
# learnt about language and the world.
#
# **A call reads the weights, and never changes them.** After you say your name, the model is
# exactly what it was before. That is why it forgets: nothing in it has stored your name.
#
# Weights change only in *training*. That is a separate job, done before you get the model. A
# program shows the model a huge amount of text, and adjusts the weights a little at a time so that
# the real next token becomes more likely. *Fine-tuning* is more training on chosen examples, and it
# makes a new set of weights. A chat model has been fine-tuned on conversations, which is how it
# learnt to reply as an assistant.
#
# So when a chat app seems to remember you from last week, the weights have not learnt about you.
# The app has stored some text and put it into the prompt.
#
# ### Temperature
#
# Your loop always takes the likeliest token. A server can instead pick a token at random, giving
# likelier tokens a better chance. The *temperature* sets how much better:
#
# - At 0, the server always takes the likeliest token. The recordings were made this way.
# - At 1, each token's chance is its probability. (Many servers first leave out the least likely
#   tokens.)
# - Below 1, the likeliest token gets a bigger share of the chances. Above 1, the chances become
#   more equal.
#
# This cell works out the chances at three temperatures, for the five tokens in `question_alone`. It
# raises each probability to the power `1 / temperature`, and scales the results to add up to 1. It
# treats those five tokens as the only ones, so the chances at temperature 1 are a little higher
# than the probabilities in the chart.
#
# <details><summary>New Python: powers</summary>
#
# `**` raises a number to a power: `0.5 ** 2` is `0.25`.
#
# </details>

# %%
print("tokens:", [token for token, probability in question_alone])
for temperature in [0.2, 1, 2]:
    scores = [probability ** (1 / temperature) for token, probability in question_alone]
    chances = [round(score / sum(scores), 2) for score in scores]
    print(f"temperature {temperature}: {chances}")

# %% [markdown]
# This random choice is why a live model may answer the same list differently each time. With a live
# model on Ollama, you can try it: `llm.send(story, temperature=1)`. The temperature changes only
# which token is picked. It gives the model no new knowledge.
#
# ## The cache reuses a shared prefix of tokens
#
# At each step of the loop, the model is given the same tokens as before, plus one more. It would be
# wasteful to repeat the calculation for all the earlier tokens. So for each token, the server keeps
# some results of that calculation. Those results are lists of numbers called *keys* and *values*
# (nothing to do with a Python dict), and the place where they are kept is the *KV cache*.
#
# A token's keys and values depend on that token and on **all the tokens before it**. So the server
# can reuse them only up to the first token that differs. From that token on, it must calculate them
# again.
#
# The server can reuse keys and values from one step to the next, and also from one call to the
# next. Reuse between calls is the prompt caching that you timed in lesson 04.
#
# ### Exercise: what do two prompts share?
#
# Write `shared_tokens`. It takes two prompts, as strings, and returns how many tokens at their
# start are the same. Stop counting at the first difference, or where either prompt ends.
#
# Compare tokens, not characters. `"I like tea"` is cut into `['I', ' like', ' tea']`, and
# `"I like teal"` into `['I', ' like', ' te', 'al']`. So those two prompts share 2 tokens.

# %%
from checker.verdict import brief
from goldfish import tokenize

shared_tokens = Exercise(
    "shared_tokens",
    imports="from goldfish import tokenize",
    symmetric=True,
    hints=[
        "Cut each prompt into tokens first. Then this is `shared_prefix` from lesson 04, with "
        "tokens in place of messages.",
        "`for old, new in zip(tokenize(before), tokenize(after)):` gives you the tokens in pairs.",
        "Count each equal pair, and `break` at the first pair that differs.",
    ],
    takeaway="The cache saves the work on the tokens before the first difference, and no more.",
    mistakes=[
        Mistake(
            "counted-past-an-edit",
            "break",
            "continue",
            "It also counts equal tokens that come after a difference.",
            "Their keys and values depend on the changed token, so they must be calculated again.",
        ),
        Mistake(
            "characters-counted",
            "tokenize(before), tokenize(after)",
            "before, after",
            "It counts shared characters, and not shared tokens.",
        ),
    ],
)


@shared_tokens.starts_as
def starter(before, after):
    """Return how many tokens at the start of the two prompts are the same."""
    ...


@shared_tokens.solved_by
def solution(before, after):
    """Return how many tokens at the start of the two prompts are the same."""
    count = 0
    for old, new in zip(tokenize(before), tokenize(after)):  # noqa: B905
        if old != new:
            break
        count += 1
    return count


@shared_tokens.tried_on
def cases(draw):
    question, answer = draw.question(), draw.answer()
    yield Case("", "I like tea", "I like teal")
    yield Case("", "You help a new gardener.", "You help a keen gardener.")
    yield Case("", "Hi, I am Priya.", "Hi, I am Priti.")
    yield Case("", "Yes, go on.", "yes, go on.")
    yield Case("", "Go on.", " Go on.")
    yield Case("", "Go on now.", "Go\non now.")
    yield Case("", " Go on.\n", " Go on.\n")
    yield Case("", "no no no yes no", "no no yes no no")
    yield Case("", question, f"{question} {answer}")
    yield Case("", f"{question} {answer}", question)
    yield Case("", "", question)
    yield Case(
        "two long prompts", f"{question * 40} Yes. {answer}", f"{question * 40} No. {answer}"
    )


@shared_tokens.differs_by
def show_both_as_tokens(got, want):
    before, after = (tokenize(prompt) for prompt in want.given.values())
    if type(got.value) is int and got.value != want.value:
        needed = f"`{want.value}`. Compare {brief(before)} with {brief(after)}, from the start."
        raise Wrong("wrong-value", f"Your function returned {brief(got.value)}.", needed)


# %% [markdown]
# Lesson 04 played 20 turns about gardening, and then asked a 21st question twice: once as usual,
# and once with one word changed in the system message. Here are those calls again. For each of the
# two calls, `shared_tokens` compares the call's prompt with the prompt of the previous call.

# %%
timed_words = """soil seeds water sunlight compost weeds slugs frost tomatoes beans
carrots herbs pots bees pruning mulch tools harvest storage winter"""

past = [{"role": "system", "content": "You help a new gardener. Answer in one short sentence."}]
for topic in timed_words.split():
    past.append({"role": "user", "content": f"Give me one tip about {topic}."})
    past.append({"role": "assistant", "content": recorded.send(past).text})

twentieth = past[:-1]  # what the 20th call sent: all but the last reply
appended = past + [{"role": "user", "content": "Give me one tip about hedges."}]
edited = [{"role": "system", "content": past[0]["content"].replace("new", "keen")}] + appended[1:]

calls = [("Only appended", twentieth, appended), ("One word edited", appended, edited)]
for name, before, after in calls:
    reply = recorded.send(after)
    if reply.stand_in:
        print(f"{name}: no time, since only the lesson's own words were recorded and timed.")
    else:
        shared = shared_tokens(recorded.prompt(before), recorded.prompt(after))
        print(
            f"{name}: {reply.usage.input_tokens} tokens in, {shared} of them shared.",
            f"Reading took {reply.reading_seconds:.1f} seconds.",
        )

# %% [markdown]
# The two prompts are the same length, yet the times are far apart. The reading time depends mostly
# on how many tokens are **not** shared. The appended prompt has only 45 such tokens (894 - 849),
# and the server could skip some of those too, because its cache also held the 20th reply. The
# edited prompt has 888, so the server had to work through nearly all of it again.
#
# The cache is not a memory of your conversation. It only saves work on tokens that you have sent
# again. Leave your name out of the prompt, and the cache will not bring it back.
#
# **Takeaway:** a model turns the tokens of one prompt into probabilities for the next token. Its
# weights never change in a call, so the prompt is all that it knows about you.
