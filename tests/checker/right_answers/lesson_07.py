from tests.answers import right_answer


@right_answer("redact")
def _redact_with_new_dicts(messages, secret):
    def hide(results):
        return [dict(r, content="[hidden]".join(r["content"].split(secret))) for r in results]

    return [{**m, "results": hide(m["results"])} if "results" in m else m for m in messages]


@right_answer("redact")
def _redact_a_json_copy(messages, secret):
    import json

    edited = json.loads(json.dumps(messages))
    for result in [result for message in edited for result in message.get("results", [])]:
        result.update(content=result["content"].replace(secret, "[hidden]"))
    return edited


@right_answer("gemini_results")
def _gemini_results_in_one_go(calls, message):
    answers = [
        {
            "name": call["name"],
            "id": result["id"],
            "response": {"error" if result.get("is_error") else "output": result["content"]},
        }
        for call in calls
        for result in message["results"]
        if result["id"] == call["id"]
    ]
    return {"parts": [{"function_response": answer} for answer in answers], "role": "user"}


@right_answer("gemini_results")
def _gemini_results_filled_in(calls, message):
    answers = {call["id"]: {"id": call["id"], "name": call["name"]} for call in calls}
    for result in message["results"]:
        if result.get("is_error", False):
            answers[result["id"]]["response"] = {"error": result["content"]}
        else:
            answers[result["id"]]["response"] = {"output": result["content"]}
    return {"role": "user", "parts": [{"function_response": a} for a in answers.values()]}


@right_answer("openai_results")
def _openai_results_in_one_go(message):
    start = {True: "Error: ", False: ""}
    return [
        {
            "content": start[result.get("is_error", False)] + result["content"],
            "role": "tool",
            "tool_call_id": result["id"],
        }
        for result in message["results"]
    ]


@right_answer("openai_results")
def _openai_results_from_the_end(message):
    wire = [dict(result, role="tool") for result in reversed(message["results"])]
    for item in wire:
        item["tool_call_id"] = item.pop("id")
        if item.pop("is_error", False):
            item["content"] = f"Error: {item['content']}"
    return wire


@right_answer("anthropic_results")
def _anthropic_results_in_one_go(message):
    blocks = [
        {
            "type": "tool_result",
            "tool_use_id": result["id"],
            "content": result["content"],
        }
        | ({"is_error": True} if result.get("is_error") else {})
        for result in message["results"]
    ]
    return {"role": "user", "content": blocks}


@right_answer("anthropic_results")
def _anthropic_results_by_renaming(message):
    wire = {"content": [], "role": "user"}
    for result in message["results"]:
        block = dict(result, type="tool_result")
        block["tool_use_id"] = block.pop("id")
        wire["content"].insert(0, {k: v for k, v in block.items() if v is not False})
    return wire
