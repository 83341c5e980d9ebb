"""Lesson 02, Keeping the conversation: the list is the memory."""

import re
from typing import Any

from checker.draw import Draw
from checker.exercise import Exercise, Mistake
from checker.exercises.lesson_01 import asks_for_a_name, gives_a_name
from checker.exercises.lesson_02_render import render
from checker.expect import expect_list, expect_returned, expect_unchanged, stored, user
from checker.really_sent import as_dicts, expect_questions, expect_really_sent
from checker.verdict import Wrong, brief, case
from goldfish import LLM
from goldfish.shape import Messages, turn_starts

_TELL = 'Priya."})\nreply = llm.send(messages)\n'
_STORE = 'messages.append({"role": "assistant", "content": reply.text})\n'
_REPORT = 'print(len(messages), "messages;", reply.usage)\n'
_ASK = 'messages.append({"role": "user", "content": "What is my name?"})\n'

two_calls = Exercise(
    "two_calls",
    variable="messages",
    hints=[
        "Use the one list, `messages`, for both calls. It only ever grows.",
        "Each turn has three steps: append the user's message, send the list, append the reply.",
        'A reply goes in as `{"role": "assistant", "content": reply.text}`. The second call should '
        "send three messages: user, assistant, user.",
    ],
    takeaway="The list is the memory: append the question, send it all, append the reply.",
    mistakes=[
        Mistake("reply-not-appended", _TELL + _STORE, _TELL),
        Mistake("reply-typed-in", _TELL + _STORE, _TELL + _STORE.replace("reply.text", '"Hi!"')),
        Mistake("wrong-role", _TELL + _STORE, _TELL + _STORE.replace('"assistant"', '"user"')),
        Mistake("history-rebuilt", _ASK, "messages = []\n" + _ASK),
        Mistake(
            "history-rebuilt",
            _ASK + "reply = llm.send(messages",
            _ASK + "reply = llm.send(messages[-1:]",
        ),
        Mistake("never-sent", _ASK + "reply = llm.send(messages)\n", _ASK),
        Mistake("name-not-asked", "What is my name?", "How are you?"),
        Mistake("name-not-asked", "What is my name?", "I am Priya. What is my name?"),
        Mistake("sent-together", _TELL + _STORE + _REPORT, 'Priya."})\n'),
        Mistake("name-not-given", "Hi, my name is Priya.", "Hello."),
    ],
)


@two_calls.starts_as
def _two_calls_starter(llm: LLM) -> Messages:
    messages: Messages = []

    # Turn 1: append "Hi, my name is Priya.", send the list, append the reply.

    # Turn 2: append "What is my name?", send the list, append the reply.
    return messages


@two_calls.solved_by
def _two_calls(llm: LLM) -> Messages:
    messages = []

    messages.append({"role": "user", "content": "Hi, my name is Priya."})
    reply = llm.send(messages)
    messages.append({"role": "assistant", "content": reply.text})
    print(len(messages), "messages;", reply.usage)

    messages.append({"role": "user", "content": "What is my name?"})
    reply = llm.send(messages)
    messages.append({"role": "assistant", "content": reply.text})
    print(len(messages), "messages;", reply.usage)

    print(reply.text)
    return messages


@two_calls.also_solved_by
def _two_calls_in_a_loop(llm: LLM) -> Messages:
    messages: Messages = [{"role": "system", "content": "Be brief."}]
    for text in ["I am Sam.", "Who am I?"]:
        question = {"role": "user", "content": text}
        reply = llm.send([*messages, question])
        answer = {"role": "assistant", "content": reply.text, "tool_calls": reply.tool_calls}
        messages += [question, answer]
    return messages


@two_calls.also_solved_by
def _two_calls_without_the_last_reply(llm: LLM) -> Messages:
    messages = [{"role": "user", "content": "Hi, my name is Priya."}]
    messages.append({"role": "assistant", "content": "".join(llm.stream(messages)).strip()})
    messages.append({"role": "user", "content": "What is my name?"})
    print(llm.send(messages).text)
    return messages


@two_calls.judged_by
def _judge_two_calls(answer: Any, draw: Draw) -> None:
    messages = as_dicts(answer)
    expect_questions(messages, 2, "one that gives the name and one that asks for it")
    expect_really_sent(messages)
    later = turn_starts(messages)[1:]
    asking = [index for index in later if _only_asks(messages[index]["content"])]
    if not asking:
        raise Wrong(
            "name-not-asked",
            "Your list is in good order, but it does not give the name first and ask for it later.",
            "`Hi, my name is Priya.` in the first turn, and `What is my name?` in the second.",
            "Only then does the answer show that the list did the remembering.",
            messages=messages,
            index=later[-1],
        )
    if not any(
        m["role"] != "assistant" and gives_a_name(m["content"]) for m in messages[: asking[-1]]
    ):
        raise Wrong(
            "name-not-given",
            "Your list is in good order, but it asks for a name that no earlier message gives.",
            "`Hi, my name is Priya.` in the first turn.",
            "What is not in the list, the model does not know.",
            messages=messages,
            index=turn_starts(messages)[0],
        )


def _only_asks(text: str) -> bool:
    """A question that brings its own answer shows no memory."""
    return asks_for_a_name(text) and not re.search(r"(name is|I am|I'm) ([A-Z]|priya)", text)


rename = Exercise(
    "rename",
    hints=[
        "Start with an empty list, and add one new dict for each message.",
        "`text.replace(old, new)` returns the text with every `old` replaced.",
        "`messages.copy()` is not enough: the copy holds the very same dicts. Make each dict "
        'anew: `{"role": ..., "content": ...}`.',
    ],
    takeaway="The model cannot tell an edited past from a real one. The list is all it has.",
    mistakes=[
        Mistake("name-left-behind", "(old, new)", "(old, new, 1)"),
        Mistake("name-left-behind", "(old, new)", "(new, old)"),
        Mistake("input-changed", "text = message", 'text = message["content"] = message'),
        Mistake("wrong-role", 'message["role"]', '"user"'),
    ],
)


@rename.starts_as
def _rename_starter(messages: Messages, old: str, new: str) -> Messages:
    """Return a new list in which every `old` has become `new`."""
    ...


@rename.solved_by
def _rename(messages: Messages, old: str, new: str) -> Messages:
    """Return a new list in which every `old` has become `new`."""
    edited = []
    for message in messages:
        text = message["content"].replace(old, new)
        edited.append({"role": message["role"], "content": text})
    return edited


@rename.also_solved_by
def _rename_by_comprehension(messages: Messages, old: str, new: str) -> Messages:
    return [{**m, "content": new.join(m["content"].split(old))} for m in messages]


@rename.also_solved_by
def _rename_a_deep_copy(messages: Messages, old: str, new: str) -> Messages:
    import copy

    messages = copy.deepcopy(messages)
    for message in messages:
        message["content"] = message["content"].replace(old, new)
    return messages


@rename.judged_by
def _judge_rename(answer: Any, draw: Draw) -> None:
    old, new = draw.names(2)

    def conversation(name: str) -> Messages:
        return [
            {"role": "system", "content": f"You are talking to {name}."},
            user(f"Hi, my name is {name}."),
            stored(f"Hello {name}! {name} is a fine name."),
            user("What is my name?"),
        ]

    messages = conversation(old)
    with case(f"renaming {brief(old)} to {brief(new)} in four messages"):
        edited = answer(messages, old, new)
        expect_unchanged(messages, conversation(old))
        expect_returned(edited, list, "the new list")
        for index, message in enumerate(edited):
            if old in str(message):
                raise Wrong(
                    "name-left-behind",
                    f"The message at index {index} still has {brief(old)}.",
                    f"{brief(new)} in its place, everywhere and in the model's replies too.",
                    "The model would see both names, and could answer with either.",
                    messages=edited,
                    index=index,
                )
        expect_list(edited, conversation(new), "The list that you returned")
    with case('renaming `"user"`, which is also a role, to `"guest"`'):
        edited = answer([user("I am a user.")], "user", "guest")
        expect_list(edited, [user("I am a guest.")], "The list that you returned")
    with case("an empty list"):
        expect_list(answer([], old, new), [], "The list that you returned")


EXERCISES = [two_calls, rename, render]
