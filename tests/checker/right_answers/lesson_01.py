from tests.answers import right_answer


@right_answer("can_see")
def _can_see_with_any(messages, word):
    return any(word.lower() in message["content"].lower() for message in messages)


@right_answer("can_see")
def _can_see_in_one_string(messages, word):
    return word in "\n".join(message["content"] for message in messages)


@right_answer("one_call")
def _one_call_in_two_messages(llm):
    messages = [{"role": "user", "content": "My name is Priya."}]
    messages.append({"role": "user", "content": "What is my name?"})
    messages.append({"role": "assistant", "content": llm.send(messages).text})
    return messages


@right_answer("can_see")
def _can_see_with_an_escaped_pattern(messages, word):
    import re

    return any(re.search(re.escape(word), message["content"]) for message in messages)
