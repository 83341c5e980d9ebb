"""Lesson 03, first half: the loop with the plain `ollama` package, then the turn function."""

import re
from collections.abc import Callable
from typing import Any

from checker.draw import Draw
from checker.exercise import Exercise, Mistake
from checker.expect import (
    expect_calls,
    expect_list,
    expect_no_strangers,
    expect_returned,
    expect_well_formed,
    stored,
    user,
)
from checker.really_sent import as_dicts, expect_questions, expect_really_sent
from checker.scripted import scripted
from checker.verdict import Wrong, brief, case
from goldfish import LLM
from goldfish.shape import Messages, snapshot, turn_starts

Chat = Callable[..., Any]

_BOTH_QUESTIONS = "The two questions of the starter, in their order."
_STORE_RESPONSE = (
    '    messages.append({"role": "assistant", "content": response.message.content})\n'
)

teal = Exercise(
    "teal",
    variable="messages",
    starter_fails_with="history-rebuilt",
    hints=[
        "Print `len(messages)` just before the call to `chat`. What should it be the second time?",
        "`messages = []` makes a new, empty list each time that it runs. How often does it run?",
        "Move that line above the loop.",
    ],
    takeaway="Make the list once, outside the loop. This is the same in every library.",
    mistakes=[
        Mistake("reply-not-appended", _STORE_RESPONSE, ""),
        Mistake("history-rebuilt", "messages=messages", "messages=messages[-1:]"),
        Mistake("too-few-turns", "in questions", "in questions[:1]"),
        Mistake("turn-repeated", "in questions", "in questions + questions"),
        Mistake("colour-not-given", "is teal", "is a secret"),
        Mistake("colour-not-asked", "What is my favourite colour?", "Goodbye."),
    ],
)


@teal.starts_as
def _teal_starter(chat: Chat, MODEL: str) -> Messages:
    questions = ["My favourite colour is teal.", "What is my favourite colour?"]

    for question in questions:
        messages = []
        messages.append({"role": "user", "content": question})
        response = chat(model=MODEL, messages=messages, options={"temperature": 0})
        messages.append({"role": "assistant", "content": response.message.content})

    print(response.message.content)
    return messages


@teal.solved_by
def _teal(chat: Chat, MODEL: str) -> Messages:
    questions = ["My favourite colour is teal.", "What is my favourite colour?"]

    messages = []
    for question in questions:
        messages.append({"role": "user", "content": question})
        response = chat(model=MODEL, messages=messages, options={"temperature": 0})
        messages.append({"role": "assistant", "content": response.message.content})

    print(response.message.content)
    return messages


@teal.also_solved_by
def _teal_with_message_objects(chat: Chat, MODEL: str) -> Messages:
    messages: Messages = []
    for question in ["My favourite colour is teal.", "What is my favourite colour?"]:
        messages += [{"role": "user", "content": question}]
        messages += [chat(model=MODEL, messages=messages, options={"temperature": 0}).message]
    return messages


@teal.judged_by
def _judge_teal(answer: Any, draw: Draw) -> None:
    messages = as_dicts(answer)
    expect_questions(messages, 2, "one that gives the colour and one that asks for it")
    expect_really_sent(messages)
    *earlier, last = turn_starts(messages)
    if not any("teal" in messages[index]["content"].lower() for index in earlier):
        raise Wrong(
            "colour-not-given",
            "Your list is in good order, but no turn before the last says teal.",
            _BOTH_QUESTIONS,
            messages=messages,
            index=last,
        )
    if not re.search(r"colou?r|\?", messages[last]["content"], re.IGNORECASE):
        did = "Your list is in good order, but its last turn does not ask for the colour."
        raise Wrong("colour-not-asked", did, _BOTH_QUESTIONS, messages=messages, index=last)


_APPEND_QUESTION = '    messages.append({"role": "user", "content": user_text})\n'
_APPEND_REPLY = '    messages.append({"role": "assistant", "content": reply.text})\n'

turn = Exercise(
    "turn",
    hints=[
        "These are the three steps of lesson 02, and then a `return`.",
        "Change the list that you were given, with `messages.append(...)`. After "
        "`messages = messages + [...]` the name means a new list, which the caller never sees.",
        'Append `{"role": "user", "content": user_text}`, call `llm.send(messages)`, append '
        "`reply.text` as the assistant, and return `reply.text`.",
    ],
    takeaway="One turn adds two messages to the caller's list: the question and the reply.",
    mistakes=[
        Mistake("reply-not-appended", _APPEND_REPLY, ""),
        Mistake("history-rebuilt", "send(messages)", "send(messages[-1:])"),
        Mistake(
            "callers-list-unchanged",
            _APPEND_QUESTION,
            "    messages = messages[:]\n" + _APPEND_QUESTION,
        ),
        Mistake("wrong-role", '"assistant"', '"user"'),
        Mistake("returned-wrong-type", "return reply.text", "return reply"),
        Mistake("returned-nothing", "return reply.text", "print(reply.text)"),
        Mistake("returned-the-question", "return reply.text", "return user_text"),
        Mistake("text-of-another", '"content": reply.text', '"content": user_text'),
        Mistake("kept-oldest", "send(messages)", "send(messages[:-1][:4] + messages[-1:])"),
        Mistake(
            "shared-list",
            "    reply = llm.send(messages)\n",
            '    kept = vars(turn).setdefault("kept", [])\n'
            "    reply = llm.send(kept + messages)\n"
            '    kept += [messages[-1], {"role": "assistant", "content": reply.text}]\n',
        ),
        Mistake("too-many-calls", "return reply.text", "return llm.send(messages[:-1]).text"),
        Mistake(
            "system-prompt-lost",
            "send(messages)",
            'send([m for m in messages if m["role"] != "system"])',
        ),
        Mistake("earlier-messages-lost", "send(messages)", "send(messages[-3:])"),
    ],
)


@turn.starts_as
def _turn_starter(llm: LLM, messages: Messages, user_text: str) -> str:
    """Take one turn on the caller's list, and return the text of the reply."""
    ...


@turn.solved_by
def _turn(llm: LLM, messages: Messages, user_text: str) -> str:
    """Take one turn on the caller's list, and return the text of the reply."""
    messages.append({"role": "user", "content": user_text})
    reply = llm.send(messages)
    messages.append({"role": "assistant", "content": reply.text})
    return reply.text


@turn.also_solved_by
def _turn_sending_first(llm: LLM, messages: Messages, user_text: str) -> str:
    question = {"role": "user", "content": user_text}
    reply = llm.send([*messages, question])
    messages.extend(
        [question, {"role": "assistant", "content": reply.text, "tool_calls": reply.tool_calls}]
    )
    return reply.text


@turn.also_solved_by
def _turn_with_plus_equals(llm: LLM, messages: Messages, user_text: str) -> Any:
    messages += [{"content": user_text, "role": "user"}]
    messages += [{"role": "assistant", "content": llm.send(messages.copy()).text}]
    print(len(messages))
    return messages[-1]["content"]


@turn.judged_by
def judge_turns(answer: Any, draw: Draw) -> None:
    """Shared by every exercise whose function takes a turn on the caller's list."""
    starts = {
        "an empty list": [],
        "a list with one earlier turn": draw.conversation(1),
        "a list with three earlier turns": draw.conversation(3),
        "a list that starts with a system prompt": draw.conversation(1, system=True),
        "a list with 60 earlier turns": draw.conversation(60),
    }
    for description, messages in starts.items():
        with case(f"one turn on {description}"):
            expect_turn(answer, draw, messages, draw.question())
    with case("a user who says the same thing twice"):
        messages = [user("Go on."), stored(draw.answer())]
        expect_turn(answer, draw, messages, "Go on.")
    with case("a question and a reply of many lines"):
        question = "\n".join(draw.question() for _ in range(40))
        expect_turn(answer, draw, [], question, reply_lines=40)


def expect_turn(
    answer: Any, draw: Draw, messages: Messages, question: str, reply_lines: int = 1
) -> None:
    reply, before = "\n".join(draw.answer() for _ in range(reply_lines)), snapshot(messages)
    llm = scripted(draw, [reply])
    returned = answer(llm, messages, question)
    (call,) = expect_calls(llm, 1)
    asked = [*before, user(question)]
    expect_well_formed(call.sent, "The list that you sent")
    expect_no_strangers(call.sent, asked, "Only the `messages` that your function is given.")
    expect_list(call.sent, asked, "The list that you sent", len(before))
    if messages == before:
        raise Wrong(
            "callers-list-unchanged",
            "You sent the right messages, but the caller's list is as it was before the turn.",
            "Append the question and the reply to that very list. `messages = ...` inside a "
            "function only points the name at another list.",
            "The next turn would start with no memory of this one.",
        )
    expect_list(messages, [*asked, stored(reply)], "After the turn, the list", len(before))
    if returned == question:
        did = "Your function returned the user's own words."
        raise Wrong("returned-the-question", did, "The text of the model's reply.")
    expect_reply_text(returned, reply)


def expect_reply_text(returned: Any, reply: str) -> None:
    expect_returned(returned, str, "the text of the reply, `reply.text`")
    if returned.strip() != reply:
        raise Wrong(
            "returned-a-piece" if returned.strip() in reply else "returned-other-text",
            f"Your function returned {brief(returned)}.",
            f"The whole text of the model's reply: {brief(reply)}.",
        )
