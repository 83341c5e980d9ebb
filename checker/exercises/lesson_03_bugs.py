"""Lesson 03, second half: four functions that run without an error, and spoil the list."""

from contextlib import redirect_stdout
from inspect import signature
from io import StringIO
from typing import Any

from checker.crashes import explain_crash
from checker.draw import Draw
from checker.exercise import Exercise, Mistake
from checker.exercises.lesson_03_turn import expect_reply_text, expect_turn, judge_turns
from checker.expect import (
    expect_calls,
    expect_list,
    expect_no_strangers,
    expect_one_conversation,
    expect_returned,
    expect_unchanged,
    stored,
    user,
)
from checker.scripted import scripted
from checker.verdict import Wrong, case
from goldfish import LLM
from goldfish.errors import ModelTimeout, ProviderError, SetupError
from goldfish.shape import Messages, snapshot

_SYSTEM = '{"role": "system", "content": instructions}'
_LOOP = "    for question in questions:\n"

interview = Exercise(
    "interview",
    starter_fails_with="reply-not-appended",
    hints=[
        "There are two bugs. Write out by hand the list that the second call sends.",
        "One line runs too often, and one line is missing.",
        "Add the system message once, before the loop. Append each reply as the assistant.",
    ],
    takeaway="The system message goes in once, at the top. Every reply goes in too.",
    mistakes=[
        Mistake("system-prompt-repeated", _LOOP, f"{_LOOP}        messages.append({_SYSTEM})\n"),
        Mistake("system-prompt-lost", _SYSTEM, ""),
        Mistake("history-rebuilt", _LOOP, f"{_LOOP}        messages = messages[:1]\n"),
        Mistake("too-few-calls", "    return", "        return"),
    ],
)


@interview.starts_as
def _interview_starter(llm: LLM, instructions: str, questions: list[str]) -> Messages:
    """Ask the questions in one conversation, and return the whole list."""
    messages = []
    for question in questions:
        messages.append({"role": "system", "content": instructions})
        messages.append({"role": "user", "content": question})
        reply = llm.send(messages)
        print(reply.text)
    return messages


@interview.solved_by
def _interview(llm: LLM, instructions: str, questions: list[str]) -> Messages:
    """Ask the questions in one conversation, and return the whole list."""
    messages = [{"role": "system", "content": instructions}]
    for question in questions:
        messages.append({"role": "user", "content": question})
        reply = llm.send(messages)
        messages.append({"role": "assistant", "content": reply.text})
    return messages


@interview.also_solved_by
def _interview_adding_the_system_message_late(
    llm: LLM, instructions: str, questions: list[str]
) -> Messages:
    messages: Messages = []
    for question in questions:
        if not messages:
            messages.append({"role": "system", "content": instructions})
        messages += [{"role": "user", "content": question}]
        messages += [{"role": "assistant", "content": llm.send(messages).text}]
    return messages


@interview.also_solved_by
def _interview_with_the_system_message_apart(
    llm: LLM, instructions: str, questions: list[str]
) -> Messages:
    top, turns = [{"role": "system", "content": instructions}], []
    for question in questions:
        turns.append({"role": "user", "content": question})
        turns.append({"role": "assistant", "content": llm.send(top + turns).text})
    return top + turns


@interview.judged_by
def _judge_interview(answer: Any, draw: Draw) -> None:
    for turns in (3, 1):
        whole = draw.conversation(turns, system=True)
        texts = [message["content"] for message in whole]
        llm = scripted(draw, texts[2::2])
        with case("three questions" if turns > 1 else "one question"):
            questions = texts[1::2]
            returned = answer(llm, texts[0], questions)
            expect_unchanged(questions, texts[1::2], "questions")
            calls = expect_calls(llm, turns)
            expect_no_strangers(calls[0].sent, whole, "A list made afresh for each interview.")
            expect_list(calls[0].sent, whole[:2], "The list of call 1", old=1)
            expect_one_conversation(calls)
            expect_list(calls[-1].sent, whole[:-1], f"The list of call {turns}")
            expect_returned(returned, list, "the whole list")
            expect_list(returned, whole, "What you returned")


_FRESH = "    if messages is None:\n        messages = []\n"

ask = Exercise(
    "ask",
    starter_fails_with="shared-list",
    hints=[
        "Python makes a default value once, when the `def` runs, and not at each call.",
        "So every call without a list shares that one `[]`. Use `None` as the default instead.",
        "Start the function with `if messages is None:` and make the new list there.",
    ],
    takeaway="A default of `[]` is one list for everybody. Default to `None`, and make it inside.",
    mistakes=[
        Mistake("callers-list-unchanged", "messages is None", "not messages"),
        Mistake("callers-list-unchanged", _FRESH, "    messages = []\n"),
        Mistake("list-required", "messages=None", "messages"),
    ],
)


@ask.starts_as
def _ask_starter(llm: LLM, user_text: str, messages: Messages = []) -> str:  # noqa: B006
    """Take a turn on `messages`. With no list given, start a new conversation."""
    messages.append({"role": "user", "content": user_text})
    reply = llm.send(messages)
    messages.append({"role": "assistant", "content": reply.text})
    return reply.text


@ask.solved_by
def _ask(llm: LLM, user_text: str, messages: Messages | None = None) -> str:
    """Take a turn on `messages`. With no list given, start a new conversation."""
    if messages is None:
        messages = []
    messages.append({"role": "user", "content": user_text})
    reply = llm.send(messages)
    messages.append({"role": "assistant", "content": reply.text})
    return reply.text


@ask.also_solved_by
def _ask_with_two_paths(llm: LLM, user_text: str, messages: Messages | None = None) -> str:
    question = {"role": "user", "content": user_text}
    text = llm.send([*(messages or []), question]).text
    if messages is not None:
        messages += [question, {"role": "assistant", "content": text}]
    return text


@ask.also_solved_by
def _ask_with_an_empty_tuple(llm: LLM, user_text: str, messages: Any = ()) -> Any:
    history = messages if isinstance(messages, list) else []
    history.append({"role": "user", "content": user_text})
    history.append({"role": "assistant", "content": llm.send(history).text})
    return history[-1]["content"]


@ask.judged_by
def _judge_ask(answer: Any, draw: Draw) -> None:
    try:
        signature(answer).bind("llm", "user_text")
    except TypeError:
        raise Wrong(
            "list-required",
            "Your function can no longer be called without a list.",
            "Keep a default for `messages`, but one that cannot be changed, such as `None`.",
        ) from None
    with case("two strangers, each of whom calls `ask` without a list"):
        for _ in range(2):
            question, reply = draw.question(), draw.answer()
            llm = scripted(draw, [reply])
            returned = answer(llm, question)
            (call,) = expect_calls(llm, 1)
            needed = "A new, empty list at each call that gives none."
            expect_no_strangers(call.sent, [user(question)], needed)
            expect_list(call.sent, [user(question)], "The list that you sent")
            expect_reply_text(returned, reply)
    judge_turns(lambda llm, messages, text: answer(llm, text, messages), draw)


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
