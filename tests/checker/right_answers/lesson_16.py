from goldfish import tokenize
from tests.answers import right_answer


@right_answer("count_input")
def _count_input_with_a_longer_list(messages):
    if messages[0]["role"] != "system":
        messages = [{"role": "system", "content": "You are a helpful AI assistant."}, *messages]
    pieces = [f"<|im_start|>{each['role']}\n{each['content']}<|im_end|>\n" for each in messages]
    return len(tokenize("".join(pieces) + "<|im_start|>assistant\n"))


@right_answer("write_reply")
def _write_reply_asking_ahead(llm, prompt, max_tokens):
    tokens = []
    choices = llm.next_tokens(prompt)
    while choices and len(tokens) < max_tokens:
        tokens.append(max(choices, key=lambda pair: pair[1])[0])
        choices = llm.next_tokens(prompt + "".join(tokens))
    return "".join(tokens)


@right_answer("write_reply")
def _write_reply_growing_the_prompt(llm, prompt, max_tokens):
    start = len(prompt)
    for _ in range(max_tokens):
        if llm.next_tokens(prompt=prompt) == []:
            break
        prompt += llm.next_tokens(prompt)[0][0]
    return prompt[start:]


@right_answer("shared_tokens")
def _shared_tokens_by_index(before, after):
    old, new = tokenize(before), tokenize(after)
    i = 0
    while i < len(old) and i < len(new) and old[i] == new[i]:
        i += 1
    return i


@right_answer("write_reply")
def _write_reply_by_a_dict(llm, prompt, max_tokens):
    reply = ""
    while max_tokens > 0 and (chances := dict(llm.next_tokens(prompt + reply))):
        reply += max(chances, key=chances.get)
        max_tokens -= 1
    return reply
