import json

from goldfish import from_provider, to_provider, trim
from tests.answers import right_answer


@right_answer("openai_turn")
def _openai_turn_with_dicts(client, model, messages, schemas, tools):
    for _ in range(5):
        response = client.chat.completions.create(model=model, messages=messages, tools=schemas)
        message = response.choices[0].message.model_dump(exclude_none=True)
        messages += [message]
        if "tool_calls" not in message:
            return message["content"]
        for call in message["tool_calls"]:
            text = tools[call["function"]["name"]](**json.loads(call["function"]["arguments"]))
            messages += [{"role": "tool", "tool_call_id": call["id"], "content": text}]


@right_answer("responses_turn")
def _responses_turn_calls_first(client, model, messages, schemas, tools):
    for _ in range(5):
        response = client.responses.create(model=model, input=messages, tools=schemas)
        messages += response.output
        calls = [item for item in response.output if item.type == "function_call"]
        if not calls:
            return response.output_text
        for call in calls:
            text = tools[call.name](**json.loads(call.arguments))
            messages += [{"type": "function_call_output", "call_id": call.call_id, "output": text}]


@right_answer("anthropic_turn")
def _anthropic_turn_by_stop_reason(client, model, messages, schemas, tools):
    for _ in range(5):
        reply = client.messages.create(model=model, max_tokens=99, messages=messages, tools=schemas)
        messages.append({"role": "assistant", "content": reply.content})
        if reply.stop_reason != "tool_use":
            return "".join(block.text for block in reply.content if block.type == "text")
        results = [
            {"type": "tool_result", "tool_use_id": b.id, "content": tools[b.name](**b.input)}
            for b in reply.content
            if b.type == "tool_use"
        ]
        messages.append({"role": "user", "content": results})


@right_answer("trim_anthropic")
def _trim_anthropic_in_one_line(fields, budget):
    return to_provider(trim(from_provider(fields), budget), "anthropic")


@right_answer("anthropic_turn")
def _anthropic_turn_that_gives_up_with_an_error(client, model, messages, schemas, tools):
    rounds = 0
    while rounds < 5:
        rounds += 1
        reply = client.messages.create(model=model, max_tokens=64, messages=messages, tools=schemas)
        blocks = [block.model_dump(exclude_none=True) for block in reply.content]
        messages.append({"role": "assistant", "content": blocks})
        calls = [block for block in blocks if block["type"] == "tool_use"]
        if not calls:
            return "".join(block.get("text", "") for block in blocks)
        messages.append({"role": "user", "content": []})
        for call in calls:
            text = tools[call["name"]](**call["input"])
            result = {"type": "tool_result", "tool_use_id": call["id"], "content": text}
            messages[-1]["content"].append(result)
    raise RuntimeError("The model never answered.")
