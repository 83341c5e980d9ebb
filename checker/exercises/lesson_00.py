"""Lesson 00, Start here: one check of a value and one of a function."""

from typing import Any

from checker.draw import Draw
from checker.exercise import Exercise, Mistake
from checker.expect import expect_list, expect_returned, expect_unchanged, user
from checker.verdict import Wrong, brief, case
from goldfish.shape import Message, Messages, snapshot

first_message = Exercise(
    "first_message",
    variable="message",
    hints=[
        "A message is a dict with two keys. One says who speaks, and the other what they say.",
        'The keys are `"role"` and `"content"`. When you speak, the role is `"user"`.',
    ],
    takeaway="A message is a plain dict: a role and some content.",
    mistakes=[
        Mistake("wrong-role", '"user"', '"assistant"'),
        Mistake("wrong-content", "Hello!", "Goodbye!"),
        Mistake("not-a-message", '{"role": "user", "content": "Hello!"}', '"Hello!"'),
    ],
)


@first_message.starts_as
def _first_message_starter() -> Any:
    message = ...  # replace the three dots with your dict
    return message


@first_message.solved_by
def _first_message() -> Message:
    message = {"role": "user", "content": "Hello!"}
    return message


@first_message.also_solved_by
def _first_message_key_by_key() -> Message:
    message = {"content": "Hello!"}
    message["role"] = "user"
    return message


@first_message.judged_by
def _judge_first_message(message: Any, draw: Draw) -> None:
    if not isinstance(message, dict):
        raise Wrong(
            "not-a-message",
            f"`message` is {brief(message)}, which is not a dict.",
            'One dict, with the keys `"role"` and `"content"`.',
            "The model needs to know who is speaking, as well as what they say.",
        )
    expect_list([message], [user("Hello!")], "A list of just your message")


last_text = Exercise(
    "last_text",
    hints=[
        "There are two steps: pick one message from the list, then one value from that dict.",
        "`messages[-1]` is the last item of a list, however long the list is.",
        'The text of a message is under its `"content"` key. Remember to `return` it.',
    ],
    takeaway="A conversation is a plain list of those dicts, with the newest at the end.",
    mistakes=[
        Mistake("not-the-last", "[-1]", "[0]"),
        Mistake("returned-wrong-type", '["content"]', ""),
        Mistake("not-the-text", '"content"', '"role"'),
        Mistake("input-changed", "[-1]", ".pop()"),
    ],
)


@last_text.starts_as
def _last_text_starter(messages: Messages) -> str:
    """Return the text of the last message."""
    ...


@last_text.solved_by
def _last_text(messages: Messages) -> Any:
    """Return the text of the last message."""
    return messages[-1]["content"]


@last_text.also_solved_by
def _last_text_by_length(messages: Messages) -> Any:
    last = messages[len(messages) - 1]
    print(last)
    return last.get("content")


@last_text.also_solved_by
def _last_text_by_loop(messages: Messages) -> str:
    text = ""
    for message in messages:
        text = message["content"]
    return text


@last_text.judged_by
def _judge_last_text(answer: Any, draw: Draw) -> None:
    for length in (4, 1, 3, 9):
        messages = draw.conversation(5)[:length]
        before = snapshot(messages)
        with case(f"a list of length {length}"):
            text = answer(messages)
            expect_unchanged(messages, before)
            expect_returned(text, str, "the text of the last message")
            texts = [message["content"] for message in messages]
            if text != texts[-1]:
                raise Wrong(
                    "not-the-last" if text in texts else "not-the-text",
                    f"Your function returned {brief(text)}.",
                    f"The `content` of the last message: {brief(texts[-1])}.",
                    messages=messages,
                    index=length - 1,
                )


EXERCISES = [first_message, last_text]
