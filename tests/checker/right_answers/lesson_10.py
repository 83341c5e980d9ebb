from goldfish.history import summary_pair, transcript
from tests.answers import right_answer


@right_answer("clear_old")
def _clear_old_from_the_end(messages):
    edited = []
    seen = False
    for message in reversed(messages):
        if "results" in message:
            if seen:
                results = [{**result, "content": "[cleared]"} for result in message["results"]]
                message = {"role": "tool_results", "results": results[::-1]}
            seen = True
        edited.insert(0, message)
    return edited


@right_answer("clear_old")
def _clear_old_by_index(messages):
    edited = messages[:]
    for i in [i for i, message in enumerate(messages) if message["role"] == "tool_results"][:-1]:
        edited[i] = {"role": "tool_results", "results": []}
        for result in messages[i]["results"]:
            flag = result.get("is_error", False)
            edited[i]["results"] += [{"id": result["id"], "content": "[cleared]", "is_error": flag}]
    return edited


@right_answer("calls_to_repay")
def _repay_by_counting(usage, before, after):
    if after >= before:
        return None
    calls = saved = 0
    while saved < usage.total_tokens:
        calls += 1
        saved += before - after
    return calls


@right_answer("calls_to_repay")
def _repay_by_remainder(usage, before, after):
    if before > after:
        whole, left = divmod(usage.total_tokens, before - after)
        return whole + (left > 0)
    return None


@right_answer("summarise_before")
def _with_a_system_prompt(llm, messages, cut):
    request = [
        {"role": "system", "content": "Summarise what the user sends."},
        {"role": "user", "content": transcript(messages[1:cut])},
    ]
    edited = list(messages)
    edited[1:cut] = summary_pair(llm.send(request).text.strip())
    return edited


@right_answer("summarise_before")
def _with_the_instruction_first(llm, messages, cut):
    request = {"role": "user", "content": f"Summarise our talk:\n{transcript(messages[1:cut])}"}
    reply = llm.send([messages[0], request], max_tokens=300)
    edited = [messages[0]]
    edited.extend(summary_pair(reply.text))
    edited += messages[cut:]
    return edited


@right_answer("summarise_before")
def _with_an_indented_transcript(llm, messages, cut):
    from textwrap import indent

    request = "Sum up these lines:\n" + indent(transcript(messages[1:cut]), "    ")
    reply = llm.send([{"role": "user", "content": request}])
    return [messages[0], *summary_pair(reply.text), *messages[cut:]]
