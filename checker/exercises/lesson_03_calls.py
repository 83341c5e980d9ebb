"""Lesson 03, two bugs in handling a call: one that fails, and one that streams."""

from contextlib import redirect_stdout
from io import StringIO
from typing import Any

from checker.crashes import explain_crash
from checker.draw import Draw
from checker.exercise import Exercise, Mistake
from checker.exercises.lesson_03_turn import expect_turn, judge_turns
from checker.expect import (
    expect_list,
    stored,
    user,
)
from checker.scripted import scripted
from checker.verdict import Wrong, case
from goldfish import LLM
from goldfish.errors import ModelTimeout, ProviderError, SetupError
from goldfish.shape import Messages, snapshot

safe_turn = Exercise(
    "safe_turn",
    starter_fails_with="question-left-behind",
    hints=[
        "When `llm.send` raises, the lines after it never run. Which line has run already?",
        "Change `messages` only after the call has succeeded.",
        "`messages + [question]` is a new list, and leaves `messages` alone. Send that, then "
        "append the question and the reply.",
    ],
    takeaway="Send first and append afterwards, and a failed call leaves no trace in the list.",
    mistakes=[
        Mistake("question-not-appended", "    messages.append(question)\n", ""),
        Mistake(
            "error-swallowed",
            "    reply = llm.send(messages + [question])\n",
            "    try:\n        reply = llm.send(messages + [question])\n"
            "    except Exception:\n        return ''\n",
        ),
    ],
)


@safe_turn.starts_as
def _safe_turn_starter(llm: LLM, messages: Messages, user_text: str) -> str:
    """Take one turn. If the call fails, let the error through and leave the list as it was."""
    question = {"role": "user", "content": user_text}
    messages.append(question)
    reply = llm.send(messages)
    messages.append({"role": "assistant", "content": reply.text})
    return reply.text


@safe_turn.solved_by
def _safe_turn(llm: LLM, messages: Messages, user_text: str) -> str:
    """Take one turn. If the call fails, let the error through and leave the list as it was."""
    question = {"role": "user", "content": user_text}
    reply = llm.send(messages + [question])
    messages.append(question)
    messages.append({"role": "assistant", "content": reply.text})
    return reply.text


@safe_turn.also_solved_by
def _safe_turn_by_undoing(llm: LLM, messages: Messages, user_text: str) -> str:
    messages.append({"role": "user", "content": user_text})
    try:
        text = llm.send(messages).text
    except Exception:
        messages.pop()
        raise
    messages.append({"role": "assistant", "content": text})
    return text


@safe_turn.also_solved_by
def _safe_turn_on_a_draft(llm: LLM, messages: Messages, user_text: str) -> Any:
    draft = [*messages, {"role": "user", "content": user_text}]
    draft.append({"role": "assistant", "content": llm.send(draft).text})
    messages[:] = draft
    return draft[-1]["content"]


@safe_turn.judged_by
def _judge_safe_turn(answer: Any, draw: Draw) -> None:
    judge_turns(answer, draw)
    for messages, error in [
        (draw.conversation(1), ModelTimeout("The model took too long.")),
        ([], SetupError("Ollama is not running.")),
        ([user("Go on."), stored(draw.answer())], ProviderError("The network is down.")),
    ]:
        kind = type(error).__name__
        with case(f"a call that raises `{kind}`, on a list of length {len(messages)}"):
            _expect_clean_failure(answer, draw, messages, error)
        with case("the same question again, after a call that failed"):
            expect_turn(answer, draw, messages, "Go on.")


def _expect_clean_failure(answer: Any, draw: Draw, messages: Messages, error: Exception) -> None:
    before = snapshot(messages)
    llm = scripted(draw, lambda request: error)
    try:
        answer(llm, messages, "Go on.")
    except Exception as raised:
        if error not in (raised, raised.__cause__):
            needed = "The error that `llm.send` raised. A bare `raise` passes it on."
            raise Wrong("error-replaced", explain_crash(raised).did, needed) from None
    else:
        raise Wrong(
            "error-swallowed",
            "The call failed, but your function returned as if it had not.",
            "Let the error reach the caller. If you catch it, end with `raise`.",
            "The caller would never learn that there was no reply.",
        )
    if messages == [*before, user("Go on.")]:
        raise Wrong(
            "question-left-behind",
            "The call failed, and its question is still in the list.",
            "The list exactly as it was before the turn.",
            "When the user tries again, the model gets the same question twice in a row.",
            messages=messages,
            index=len(before),
        )
    expect_list(messages, before, "After the failure, the list", len(before))


stream_turn = Exercise(
    "stream_turn",
    starter_fails_with="stream-chunks-appended",
    hints=[
        "How many times does the last `messages.append` run for one reply?",
        "The loop should only print and collect. Append once, when the reply is complete.",
        "Move that line out of the loop, and store `text` in place of `piece`.",
    ],
    takeaway="Streaming changes how a reply arrives. It is still one message.",
    mistakes=[
        Mistake("reply-incomplete", '"content": text', '"content": piece'),
        Mistake("returned-a-piece", "return text", "return piece"),
        Mistake("not-printed", '        print(piece, end="")\n', ""),
        Mistake("not-streamed", "in llm.stream(messages)", "in [llm.send(messages).text]"),
    ],
)


@stream_turn.starts_as
def _stream_turn_starter(llm: LLM, messages: Messages, user_text: str) -> str:
    """Take one turn, printing the reply as it arrives. Return its whole text."""
    messages.append({"role": "user", "content": user_text})
    text = ""
    for piece in llm.stream(messages):
        print(piece, end="")
        text += piece
        messages.append({"role": "assistant", "content": piece})
    return text


@stream_turn.solved_by
def _stream_turn(llm: LLM, messages: Messages, user_text: str) -> str:
    """Take one turn, printing the reply as it arrives. Return its whole text."""
    messages.append({"role": "user", "content": user_text})
    text = ""
    for piece in llm.stream(messages):
        print(piece, end="")
        text += piece
    messages.append({"role": "assistant", "content": text})
    return text


@stream_turn.also_solved_by
def _stream_turn_from_the_reply(llm: LLM, messages: Messages, user_text: str) -> str:
    question = {"role": "user", "content": user_text}
    stream = llm.stream([*messages, question])
    print(*stream, sep="")
    messages += [question, {"role": "assistant", "content": stream.reply.text}]
    return stream.reply.text


@stream_turn.also_solved_by
def _stream_turn_growing_one_message(llm: LLM, messages: Messages, user_text: str) -> str:
    messages.append({"role": "user", "content": user_text})
    reply = {"role": "assistant", "content": ""}
    for piece in llm.stream(messages):
        reply["content"] += piece
        print(piece, end="", flush=True)
    messages.append(reply)
    return reply["content"]


@stream_turn.judged_by
def _judge_stream_turn(answer: Any, draw: Draw) -> None:
    judge_turns(answer, draw)
    reply = draw.answer()
    llm = scripted(draw, [reply])
    with redirect_stdout(StringIO()) as printed:
        answer(llm, [], draw.question())
    if not llm.log[0].streamed:
        raise Wrong(
            "not-streamed",
            "Your list is right, but your function no longer streams.",
            "Keep the loop over `llm.stream(messages)`.",
            "The user would see nothing until the whole reply was ready.",
        )
    letters = iter(printed.getvalue())  # anything may stand between the pieces
    if not all(letter in letters for letter in reply.replace(" ", "")):
        did = "Your list is right, but your function no longer prints the whole reply."
        raise Wrong("not-printed", did, 'Keep `print(piece, end="")` inside the loop.')
