from tests.answers import right_answer


@right_answer("safe_turn")
def _safe_turn_by_undoing(llm, messages, user_text):
    messages.append({"role": "user", "content": user_text})
    try:
        text = llm.send(messages).text
    except Exception:
        messages.pop()
        raise
    messages.append({"role": "assistant", "content": text})
    return text


@right_answer("safe_turn")
def _safe_turn_on_a_draft(llm, messages, user_text):
    draft = [*messages, {"role": "user", "content": user_text}]
    draft.append({"role": "assistant", "content": llm.send(draft).text})
    messages[:] = draft
    return draft[-1]["content"]


@right_answer("stream_turn")
def _stream_turn_from_the_reply(llm, messages, user_text):
    question = {"role": "user", "content": user_text}
    stream = llm.stream([*messages, question])
    for piece in stream:
        print(piece, end="")
    messages += [question, {"role": "assistant", "content": stream.reply.text}]
    return stream.reply.text


@right_answer("stream_turn")
def _stream_turn_growing_one_message(llm, messages, user_text):
    messages.append({"role": "user", "content": user_text})
    reply = {"role": "assistant", "content": ""}
    for piece in llm.stream(messages):
        reply["content"] += piece
        print(piece, end="", flush=True)
    messages.append(reply)
    return reply["content"]


@right_answer("interview")
def _interview_adding_the_system_message_late(llm, instructions, questions):
    messages = []
    for question in questions:
        if not messages:
            messages.append({"role": "system", "content": instructions})
        messages += [{"role": "user", "content": question}]
        messages += [{"role": "assistant", "content": llm.send(messages).text}]
    return messages


@right_answer("interview")
def _interview_with_the_system_message_apart(llm, instructions, questions):
    top, turns = [{"role": "system", "content": instructions}], []
    for question in questions:
        turns.append({"role": "user", "content": question})
        turns.append({"role": "assistant", "content": llm.send(top + turns).text})
    return top + turns


@right_answer("ask")
def _ask_with_two_paths(llm, user_text, messages=None):
    question = {"role": "user", "content": user_text}
    text = llm.send([*(messages or []), question]).text
    if messages is not None:
        messages += [question, {"role": "assistant", "content": text}]
    return text


@right_answer("ask")
def _ask_with_an_empty_tuple(llm, user_text, messages=()):
    history = messages if isinstance(messages, list) else []
    history.append({"role": "user", "content": user_text})
    history.append({"role": "assistant", "content": llm.send(history).text})
    return history[-1]["content"]


@right_answer("teal")
def _teal_with_message_objects(chat, MODEL):
    messages = []
    for question in ["My favourite colour is teal.", "What is my favourite colour?"]:
        messages += [{"role": "user", "content": question}]
        messages += [chat(model=MODEL, messages=messages, options={"temperature": 0}).message]
    return messages


@right_answer("turn")
def _turn_sending_first(llm, messages, user_text):
    question = {"role": "user", "content": user_text}
    reply = llm.send([*messages, question])
    messages.extend(
        [question, {"role": "assistant", "content": reply.text, "tool_calls": reply.tool_calls}]
    )
    return reply.text


@right_answer("turn")
def _turn_with_plus_equals(llm, messages, user_text):
    messages += [{"content": user_text, "role": "user"}]
    messages += [{"role": "assistant", "content": llm.send(messages.copy()).text}]
    print(len(messages))
    return messages[-1]["content"]


@right_answer("stream_turn")
def _stream_turn_through_a_generator(llm, messages, user_text):
    import sys

    def shown(pieces):
        for piece in pieces:
            yield piece
            sys.stdout.write(piece)

    messages.append({"role": "user", "content": user_text})
    text = "".join(shown(llm.stream(messages)))
    messages.append({"role": "assistant", "content": text})
    return text


@right_answer("stream_turn")
def _stream_turn_appending_afterwards(llm, messages, user_text):
    """The version that the lesson recommends after the exercise."""
    question = {"role": "user", "content": user_text}
    text = ""
    for piece in llm.stream(messages + [question]):
        print(piece, end="")
        text += piece
    messages.append(question)
    messages.append({"role": "assistant", "content": text})
    return text
