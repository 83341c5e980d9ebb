from tests.answers import right_answer


@right_answer("two_calls")
def _two_calls_in_a_loop(llm):
    messages = [{"role": "system", "content": "Be brief."}]
    for text in ["I am Sam.", "Who am I?"]:
        question = {"role": "user", "content": text}
        reply = llm.send([*messages, question])
        answer = {"role": "assistant", "content": reply.text, "tool_calls": reply.tool_calls}
        messages += [question, answer]
    return messages


@right_answer("two_calls")
def _two_calls_with_a_stream(llm):
    messages = [{"role": "user", "content": "Hi, my name is Priya."}]
    messages.append({"role": "assistant", "content": "".join(llm.stream(messages)).strip()})
    messages.append({"role": "user", "content": "What is my name?"})
    messages.append({"role": "assistant", "content": llm.send(messages).text})
    print(messages[-1]["content"])
    return messages


@right_answer("rename")
def _rename_by_comprehension(messages, old, new):
    return [{**m, "content": new.join(m["content"].split(old))} for m in messages]


@right_answer("rename")
def _rename_a_deep_copy(messages, old, new):
    import copy

    messages = copy.deepcopy(messages)
    for message in messages:
        message["content"] = message["content"].replace(old, new)
    return messages


@right_answer("render")
def _render_by_joining(messages):
    pieces = [f"<|im_start|>{m['role']}\n{m['content']}<|im_end|>" for m in messages]
    return "\n".join([*pieces, "<|im_start|>assistant", ""])


@right_answer("render")
def _render_by_recursion(messages):
    def rest(index):
        if index == len(messages):
            return "<|im_start|>assistant\n"
        piece = "<|im_start|>{role}\n{content}<|im_end|>\n".format(**messages[index])
        return piece + rest(index + 1)

    return rest(0)


@right_answer("rename")
def _rename_with_an_escaped_pattern(messages, old, new):
    import re

    return [dict(m, content=re.sub(re.escape(old), new, m["content"])) for m in messages]
