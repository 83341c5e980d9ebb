"""Lesson 03, two bugs in setting up a list: a repeated prompt, and a shared default."""

from inspect import signature
from typing import Any

from checker.draw import Draw
from checker.exercise import Exercise, Mistake
from checker.exercises.lesson_03_turn import expect_reply_text, judge_turns
from checker.expect import (
    expect_calls,
    expect_list,
    expect_no_strangers,
    expect_one_conversation,
    expect_returned,
    expect_unchanged,
    user,
)
from checker.scripted import scripted
from checker.verdict import Wrong, case
from goldfish import LLM
from goldfish.shape import Messages

_SYSTEM = '{"role": "system", "content": instructions}'
_LOOP = "    for question in questions:\n"

interview = Exercise(
    "interview",
    starter_fails_with="reply-not-appended",
    hints=[
        "There are two bugs. Write out by hand the list that the second call sends.",
        "One line runs too often, and one line is missing.",
        "Add the system prompt once, before the loop. Append each reply as the assistant.",
    ],
    takeaway="The system prompt goes in once, at the top. Every reply goes in too.",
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
