"""Lesson 01, Two calls: a model knows only what is in the list of this call."""

import re
from typing import Any

from checker.draw import Draw
from checker.exercise import Exercise, Mistake
from checker.expect import expect_returned, expect_unchanged, stored, user
from checker.really_sent import as_dicts, expect_really_sent
from checker.verdict import Wrong, brief, case
from goldfish import LLM
from goldfish.shape import Messages, snapshot

_ASKS_FOR_A_NAME = re.compile(
    r"\b(whats?|which|tell|say|remember|recall|remind|know|repeat)\b.*\b(name|called)\b"
    r"|\bwho (am i|i am)\b|\b(name|call me)\b[^.!]*\?|\bname is\W*$",
    re.IGNORECASE | re.DOTALL,
)
# Any capital letter inside a sentence may begin a name.
_GIVES_A_NAME = re.compile(
    r"(?i:\b(name is|name\W?s|name\W|call me|called|i am|i\W?m|it\W?s|this is|go by)\s+\w)"
    r"|(?i:\bpriya\b|\bis my name\b(?!\s*\?)[.!]|\w (here|speaking)\b)|[\w,:] (?!I\b)[A-Z]"
)


def asks_for_a_name(text: str) -> bool:
    return bool(_ASKS_FOR_A_NAME.search(text))


def gives_a_name(text: str) -> bool:
    return bool(_GIVES_A_NAME.search(text))


can_see = Exercise(
    "can_see",
    hints=[
        "The model reads every message of the list, whoever said it. So must your function.",
        '`word in message["content"]` tells you whether one message has the word.',
        "Loop over the messages and return `True` at the first that has it. Return `False` only "
        "after the loop, when none did.",
    ],
    takeaway="To learn what a model knows about a conversation, read the list that was sent.",
    mistakes=[
        Mistake("missed-a-message", "in messages:", "in messages[-1:]:"),
        Mistake("missed-a-message", "    return False", "        return False"),
        Mistake("whole-words-only", 'message["content"]', 'message["content"].split()'),
        Mistake("saw-too-much", 'message["content"]', "str(message)"),
        Mistake("returned-nothing", "\n    return False", ""),
    ],
)


@can_see.starts_as
def _can_see_starter(messages: Messages, word: str) -> bool:
    """Return True if the word is in the text of any message, and False if not."""
    ...


@can_see.solved_by
def _can_see(messages: Messages, word: str) -> bool:
    """Return True if the word is in the text of any message, and False if not."""
    for message in messages:  # noqa: SIM110
        if word in message["content"]:
            return True
    return False


@can_see.also_solved_by
def _can_see_with_any(messages: Messages, word: str) -> bool:
    return any(word.lower() in message["content"].lower() for message in messages)


@can_see.also_solved_by
def _can_see_in_one_string(messages: Messages, word: str) -> bool:
    return word in "\n".join(message["content"] for message in messages)


@can_see.judged_by
def _judge_can_see(answer: Any, draw: Draw) -> None:
    word = draw.cities(1)[0]
    for index in (1, 0, 2, 3, 4):
        messages = draw.conversation(2, system=True)
        messages[index]["content"] = f"We met in {word} last May."
        _expect_sight(answer, messages, word, index)
    _expect_sight(answer, [user(f"I like {word} best.")], word, 0)
    with case(f"the word {brief(word)}, with a full stop straight after it"):
        if not answer([user(f"I live in {word}.")], word):
            did = "Your function finds the word only where it has a space on each side."
            raise Wrong("whole-words-only", did, "`word in text`, with no `split`.")
    _expect_sight(answer, draw.conversation(2), word, None)
    _expect_sight(answer, [user("Hello."), stored("Hi.")], "role", None)
    _expect_sight(answer, [], word, None)


def _expect_sight(answer: Any, messages: Messages, word: str, index: int | None) -> None:
    before = snapshot(messages)
    with case(f"the word {brief(word)} and a list of length {len(messages)}"):
        seen = answer(messages, word)
        expect_unchanged(messages, before)
        expect_returned(seen, bool, "`True` or `False`, for every list")
        if index is not None and not seen:
            raise Wrong(
                "missed-a-message",
                f"Your function returned `False`, but the word is in the message at index {index}.",
                "`True`. Look inside the `content` of every message before you answer `False`.",
                "The model reads them all, whatever their role.",
                messages=messages,
                index=index,
            )
        if index is None and seen:
            raise Wrong(
                "saw-too-much",
                "Your function returned `True`, but no message has that word in its text.",
                "`False`. Only the `content` of a message counts.",
                messages=messages,
            )


one_call = Exercise(
    "one_call",
    variable="messages",
    hints=[
        "The model can use only what is in this one list. What must be in it?",
        'Make a list of one dict, with the role `"user"` and both sentences as its content.',
        "Then send it: `reply = llm.send(messages)`, and `print(reply.text)`.",
    ],
    takeaway="The model can use a fact only when the fact travels in the same call.",
    mistakes=[
        Mistake("name-not-in-list", "My name is Priya. ", ""),
        Mistake("name-not-asked", " What is my name?", ""),
        Mistake("never-sent", "reply = llm.send(messages)\nprint(reply.text)", ""),
    ],
)


@one_call.starts_as
def _one_call_starter(llm: LLM) -> Messages:
    messages: Messages = []  # put your message in this list

    # Then send the list, and print the text of the reply.
    return messages


@one_call.solved_by
def _one_call(llm: LLM) -> Messages:
    messages = [{"role": "user", "content": "My name is Priya. What is my name?"}]

    reply = llm.send(messages)
    print(reply.text)
    return messages


@one_call.also_solved_by
def _one_call_in_two_messages(llm: LLM) -> Messages:
    messages = [{"role": "user", "content": "My name is Priya."}]
    messages.append({"role": "user", "content": "What is my name?"})
    messages.append({"role": "assistant", "content": llm.send(messages).text})
    return messages


@one_call.judged_by
def _judge_one_call(answer: Any, draw: Draw) -> None:
    messages = as_dicts(answer)
    texts = [message["content"] for message in messages if message["role"] != "assistant"]
    if not any("priya" in text.lower() for text in texts):
        raise Wrong(
            "name-not-in-list",
            "You do not say the name Priya anywhere in your list.",
            "`My name is Priya. What is my name?` as a user message.",
            "The earlier calls are gone. This list is all that the model has.",
            messages=messages,
        )
    if not any(m["role"] == "user" and asks_for_a_name(m["content"]) for m in messages):
        raise Wrong(
            "name-not-asked",
            "No user message in your list asks for the name.",
            "`My name is Priya. What is my name?` as a user message.",
            messages=messages,
        )
    expect_really_sent(messages, together=True)


EXERCISES = [can_see, one_call]
