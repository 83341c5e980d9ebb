"""Lesson 02, last exercise: the one string that a model reads."""

from typing import Any

from checker.draw import Draw
from checker.exercise import Exercise, Mistake
from checker.expect import expect_returned, expect_unchanged, user
from checker.verdict import Wrong, brief, case
from goldfish.shape import Messages, snapshot

render = Exercise(
    "render",
    hints=[
        "Start with an empty string, and add one piece for each message.",
        'A piece is `"<|im_start|>"`, the role, `"\\n"`, the content, then `"<|im_end|>\\n"`.',
        'After the loop, add `"<|im_start|>assistant\\n"` once. It opens the reply.',
    ],
    takeaway="A model reads one string and continues it. The list is how you build that string.",
    mistakes=[
        Mistake("reply-not-opened", ' + "<|im_start|>assistant\\n"', ""),
        Mistake("message-left-out", "text +=", "text ="),
        Mistake("piece-missing", "<|im_end|>\\n", "<|im_end|>"),
        Mistake("piece-missing", 'message["role"] + ', ""),
        Mistake("wrong-order", "in messages", "in reversed(messages)"),
        Mistake("wrong-string", "<|im_end|>", "<im_end>"),
    ],
)


@render.starts_as
def _render_starter(messages: Messages) -> str:
    """Return the one string that the model reads."""
    ...


@render.solved_by
def _render(messages: Messages) -> str:
    """Return the one string that the model reads."""
    text = ""
    for message in messages:
        text += "<|im_start|>" + message["role"] + "\n" + message["content"] + "<|im_end|>\n"
    return text + "<|im_start|>assistant\n"


@render.also_solved_by
def _render_by_joining(messages: Messages) -> str:
    pieces = [f"<|im_start|>{m['role']}\n{m['content']}<|im_end|>" for m in messages]
    return "\n".join([*pieces, "<|im_start|>assistant", ""])


@render.also_solved_by
def _render_by_recursion(messages: Messages) -> str:
    def rest(index: int) -> str:
        if index == len(messages):
            return "<|im_start|>assistant\n"
        piece = "<|im_start|>{role}\n{content}<|im_end|>\n".format(**messages[index])
        return piece + rest(index + 1)

    return rest(0)


@render.judged_by
def _judge_render(answer: Any, draw: Draw) -> None:
    for messages in (
        draw.conversation(2, system=True)[:-1],
        draw.conversation(2)[:-1],
        [user(draw.question())],
    ):
        before = snapshot(messages)
        with case(f"a list of length {len(messages)}"):
            text = answer(messages)
            expect_unchanged(messages, before)
            expect_returned(text, str, "one string")
            if text != _render(messages):
                _expect_every_message(text, messages)
                raise _first_wrong_piece(text, messages)


def _expect_every_message(text: str, messages: Messages) -> None:
    places = [text.find(message["content"]) for message in messages]
    if -1 in places:
        raise Wrong(
            "message-left-out",
            f"Your string lacks the text of the message at index {places.index(-1)}.",
            "Every message, each added on to the string so far.",
            "The model would never read it.",
            messages=messages,
            index=places.index(-1),
        )
    if places != sorted(places):
        did = "Your string has the messages in another order than the list."
        raise Wrong("wrong-order", did, "Each piece added to the end of the string so far.")
    if text.rstrip().endswith("<|im_end|>") and _render(messages).startswith(text):
        raise Wrong(
            "reply-not-opened",
            "Your string ends where the last message does.",
            "`<|im_start|>assistant` and a new line after it.",
            "That opening is what tells the model that it is its turn to write.",
        )


def _first_wrong_piece(text: str, messages: Messages) -> Wrong:
    pieces: list[str] = []
    for m in messages:
        pieces += ["<|im_start|>", m["role"], "\n", m["content"], "<|im_end|>", "\n"]
    pieces += ["<|im_start|>", "assistant", "\n"]
    right = 0
    while pieces and text.startswith(pieces[0], right):
        right += len(pieces.pop(0))
    near = slice(max(right - 25, 0), right + 20)
    code, did = "wrong-string", "goes astray"
    if pieces and (right == len(text) or text.startswith(tuple(pieces[1:4]), right)):
        code, did = "piece-missing", f"is missing {brief(pieces[0])}"
    return Wrong(
        code,
        f"Your string {did} here: {brief(text[near])}.",
        f"{brief(_render(messages)[near])}, where `\\n` is a new line.",
        "A model is trained on one exact layout, and answers less well with any other.",
    )
