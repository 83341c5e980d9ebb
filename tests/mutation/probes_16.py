"""What the tasks of lesson 16 fix."""

from itertools import product

from tests.mutation.observing import called, chat, outcome, probe


@probe()
def count_input(answer):
    for roles in ("u", "su", "ua", "uau", "suau", "uauauau"):
        yield called(answer, chat(roles))


class Speller:
    """Its likeliest token is the next of `tokens`, and "?" after any text that it did not write."""

    def __init__(self, prompt, tokens):
        self.after = {prompt + "".join(tokens[:n]): tokens[n:] for n in range(len(tokens) + 1)}

    def next_tokens(self, prompt):
        rest = self.after.get(prompt, ["?"])
        return [(rest[0], 0.5), ("~", 0.2)] if rest else []


@probe("How often it asks about one prompt.")
def write_reply(answer):
    for tokens, most in product([[], ["A"], ["So", " so", " so", ".", "\n"]], range(7)):
        yield outcome(answer, Speller("Go on: ", tokens), "Go on: ", most)


@probe()
def shared_tokens(answer):
    texts = ["", "A cat", "A cat sat.", "A catkin sat.", "The cat sat.", "A dog sat. A cat"]
    for before, after in product(texts, repeat=2):
        yield called(answer, before, after)
