"""Servers that speak OpenAI's or Anthropic's format, but differ as their docs and users report."""

import json
import pickle

import pytest
from hypothesis import given
from hypothesis import strategies as st

import goldfish
from goldfish.errors import AuthenticationFailed, ProviderError, RateLimited, SetupError
from goldfish.providers.completion_stream import add_delta
from tests.providers.answers import THOUGHT, Said, error_body, event_stream, output_message
from tests.providers.answers import response_of as responses_answer
from tests.providers.service import CLOUD, answered, both_cities, get_weather, question

TOOLS = [get_weather]
SIGNED = {"extra_content": {"google": {"thought_signature": "c2ln"}}}
THANKS = {"role": "user", "content": "Thanks."}
PASS_IT_BACK = "The `reasoning_content` in the thinking mode must be passed back to the API."
NOT_SIGNED = "Function call is missing a thought_signature in functionCall parts."


def call_for(city, **more):
    function = {"name": "get_weather", "arguments": json.dumps({"city": city})}
    return {"id": f"call_{city}", "type": "function", "function": function, **more}


def completion(service, **message):
    """A step of the script that gives this message, streamed if that is asked for."""

    def answer():
        if not service.bodies[-1].get("stream"):
            return 200, {"choices": [{"message": message, "finish_reason": "stop"}]}
        calls = [{"tool_calls": [call]} for call in message.get("tool_calls", ())]
        deltas = [{key: value} for key, value in message.items() if key != "tool_calls"] + calls
        choices = [{"delta": delta} for delta in deltas] + [{"finish_reason": "stop"}]
        return event_stream("openai", [{"choices": [choice]} for choice in choices])

    return answer


def replies_in(body):
    sent = body.get("messages") or body["input"]
    return [message for message in sent if message.get("role") == "assistant"]


def through_a_file(messages, folder):
    goldfish.save(messages, folder / "chat.json")
    loaded = goldfish.load(folder / "chat.json")
    assert loaded == messages
    return loaded


def test_deepseek_gets_the_reasoning_of_every_reply_back(start, ask, tmp_path):
    service = start("openai")
    llm = service.connect(
        completion(service, reasoning_content="Ask.", tool_calls=[call_for("Oslo")]),
        completion(service, reasoning_content="", tool_calls=[call_for("Cairo")]),
        completion(service, reasoning_content="Tell.", content="Snow and sun."),
        Said("Welcome."),
    )
    messages = question()
    for _ in range(2):
        messages += answered(ask(llm, messages, TOOLS))
    messages += [{"role": "assistant", "content": ask(llm, messages, TOOLS).text}, THANKS]
    llm.send(through_a_file(messages, tmp_path), TOOLS)
    assert [m["reasoning_content"] for m in replies_in(service.bodies[-1])] == ["Ask.", "", "Tell."]


def test_reasoning_is_not_kept_from_a_chat_with_no_tools(start):
    service = start("openai")
    reply = service.connect(completion(service, reasoning_content="Hm.", content="Hi.")).send(
        question()
    )
    assert type(reply.text) is str and reply.thinking == "Hm."


def test_geminis_signature_returns_on_its_own_call_and_to_no_other_server(start, ask, tmp_path):
    service = start("openai")
    calls = [call_for("Oslo", **SIGNED), call_for("Cairo")]
    llm = service.connect(completion(service, tool_calls=calls), Said("Done."))
    messages = through_a_file(question() + answered(ask(llm, question(), TOOLS)), tmp_path)
    llm.send(messages, TOOLS)
    assert replies_in(service.bodies[1])[0]["tool_calls"] == calls
    other = start("openai")
    other.connect(Said("Done.")).send(messages, TOOLS)
    assert "c2ln" not in json.dumps(other.bodies)


@pytest.mark.parametrize(
    ("rejection", "added"),
    [
        (error_body("openai", 400, PASS_IT_BACK), '"reasoning_content": " "'),
        ([error_body("gemini", 400, NOT_SIGNED)], "skip_thought_signature_validator"),
    ],
)
def test_another_providers_tool_loop_is_sent_again_as_the_server_asks(start, ask, rejection, added):
    messages = question() + answered(start("ollama").connect(both_cities()).send(question(), TOOLS))
    service = start("openai")
    llm = service.connect((400, rejection), Said("Done."), Said("Again."), (400, rejection))
    assert [ask(llm, messages, TOOLS).text for _ in range(2)] == ["Done.", "Again."]
    with pytest.raises(ProviderError):
        ask(llm, messages, TOOLS)
    assert [json.dumps(body).count(added) for body in service.bodies] == [0, 1, 1, 1]


def gathered(deltas):
    message = {}
    for delta in deltas:
        list(add_delta(delta, message))
    return message


@given(
    calls=st.lists(
        st.tuples(st.sampled_from("ab"), st.dictionaries(st.just("x"), st.text('{}"a'))), min_size=1
    ),
    index=st.sampled_from(["none", "zero", "right"]),
    ids=st.sampled_from(["none", "first piece", "every piece", "all alike"]),
    repeats_the_name=st.booleans(),
    size=st.integers(1, 20),
)
def test_streamed_calls_stay_apart_however_they_are_numbered(
    calls, index, ids, repeats_the_name, size
):
    pieces = []
    for number, (name, arguments) in enumerate(calls):
        text = json.dumps(arguments)
        for start in range(0, len(text), size):
            piece = {"function": {"arguments": text[start : start + size]}}
            if start == 0 or repeats_the_name:
                piece["function"]["name"] = name
            if index != "none":
                piece["index"] = number if index == "right" else 0
            if ids == "every piece" or (start == 0 and ids != "none"):
                piece["id"] = "call" if ids == "all alike" else f"call_{number}"
            pieces.append(piece)
    message = gathered({"tool_calls": [piece]} for piece in pieces)
    functions = [call["function"] for call in message["tool_calls"]]
    assert [(each["name"], json.loads(each["arguments"])) for each in functions] == calls


def test_pieces_with_no_index_find_their_call_by_its_id_or_else_the_latest():
    pieces = [
        {"id": "a", "function": {"name": "f", "arguments": '{"x":'}},
        {"id": "b", "function": {"name": "f", "arguments": "{"}},
        {"id": "a", "function": {"arguments": "1}"}},
        {"function": {"arguments": "}"}},
        SIGNED,
    ]
    first, second = gathered([{"tool_calls": pieces}])["tool_calls"]
    assert (first["function"]["arguments"], second["function"]["arguments"]) == ('{"x":1}', "{}")
    assert "extra_content" not in first and second["extra_content"] == SIGNED["extra_content"]


def test_openrouters_blocks_of_reasoning_are_made_whole():
    text, hidden = (
        {"type": "reasoning.text", "index": 0},
        {"type": "reasoning.encrypted", "data": "x"},
    )
    pieces = [
        text | {"text": "Let me "},
        text | {"text": "see."},
        text | {"signature": "s"},
        hidden,
    ]
    message = gathered({"reasoning_details": [piece]} for piece in pieces)
    assert message["reasoning_details"] == [text | {"text": THOUGHT, "signature": "s"}, hidden]


@pytest.mark.parametrize(
    ("status", "body", "kind"),
    [
        (400, [{"error": {"details": ["x" * 900], "message": "Top secret reason"}}], ProviderError),
        (429, [error_body("gemini", 429, "Top secret reason")], RateLimited),
        (400, {"error": "Top secret reason"}, ProviderError),
        (422, {"detail": "Top secret reason"}, ProviderError),
    ],
)
def test_the_reason_is_found_in_any_wrapping(start, ask, status, body, kind):
    with pytest.raises(kind, match="Top secret reason"):
        ask(start("openai").connect((status, body)), question())


@pytest.mark.parametrize("wrapped", [lambda error: error, lambda error: [error]])
def test_an_error_with_a_status_of_200_is_told(start, wrapped):
    error = wrapped({"error": {"code": 429, "message": "Slow down"}})
    llm = start("openai").connect((200, error), event_stream("openai", [error]))
    for send in (llm.send, lambda messages: llm.stream(messages).reply):
        with pytest.raises(RateLimited, match="Slow down"):
            send(question())


def test_a_wrong_key_in_a_list_is_told_as_such(start):
    body = [error_body("gemini", 400, "Please pass a valid API key")]
    with pytest.raises(AuthenticationFailed):
        start("openai").connect((400, body)).send(question())


def test_a_reply_that_the_server_gave_up_on_is_no_reply(start, ask):
    with pytest.raises(ProviderError, match="insufficient_system_resource"):
        ask(
            start("openai").connect(Said("Half", finish="insufficient_system_resource")), question()
        )


NOT_ADAPTIVE = 400, error_body("anthropic", 400, "adaptive thinking is not supported on this model")


@pytest.mark.parametrize(("max_tokens", "budget"), [(None, 8000), (1025, 1024), (5000, 2500)])
def test_an_older_claude_thinks_to_a_budget(start, ask, max_tokens, budget):
    service = start("anthropic")
    llm = service.connect(NOT_ADAPTIVE, both_cities(thinking=True), Said("Done."), think=True)
    reply = ask(llm, question(), TOOLS, max_tokens=max_tokens)
    llm.send(question() + answered(reply), TOOLS, max_tokens=max_tokens)
    first, *later = [body["thinking"] for body in service.bodies]
    assert first["type"] == "adaptive"
    assert later == [{"type": "enabled", "budget_tokens": budget}] * 2
    assert reply.thinking == THOUGHT and THOUGHT in json.dumps(service.bodies[-1])


def test_a_cap_with_no_room_for_the_least_budget_is_explained(start, ask):
    llm = start("anthropic").connect(NOT_ADAPTIVE, think=True)
    with pytest.raises(SetupError, match="max_tokens is over 1,024") as caught:
        ask(llm, question(), max_tokens=1024)
    assert caught.value.__context__ is None


@pytest.mark.parametrize("streams", [False, True])
def test_phases_return_from_a_reply_with_no_calls(start, streams, tmp_path):
    items = [
        output_message("Hm. ", phase="commentary"),
        output_message("Snow.", phase="final_answer"),
    ]
    whole, events = responses_answer(items)
    service = start("responses")
    llm = service.connect(
        event_stream("responses", events) if streams else (200, whole), Said("Ok.")
    )
    reply = llm.stream(question()).reply if streams else llm.send(question())
    messages = [*question(), {"role": "assistant", "content": reply.text}, THANKS]
    messages = pickle.loads(pickle.dumps(through_a_file(messages, tmp_path)))
    llm.send(goldfish.trim(messages, 1000))
    said = [(item["content"], item["phase"]) for item in replies_in(service.bodies[1])]
    assert said == [("Hm. ", "commentary"), ("Snow.", "final_answer")]
    assert not goldfish.lint(messages).findings
    assert "phase" not in json.dumps(
        [goldfish.to_provider(messages, p) for p in ("openai", "ollama")]
    )


OF_THE_LIST = [
    "An assistant message with 'tool_calls' must be followed by tool messages",
    "Invalid parameter: messages with role 'tool' must be a response to a preceeding message",
    "messages.2: `tool_use` ids were found without `tool_result` blocks immediately after",
    "messages: text content blocks must be non-empty",
    "Please ensure that the number of function response parts is equal to the number of calls",
    "* GenerateContentRequest.contents[1].parts: contents.parts must not be empty.",
    "No tool output found for function call call_1.",
    "Invalid 'input[3].call_id': string too long.",
    "Conversation roles must alternate user/assistant/user/assistant/...",
]
OF_SOMETHING_ELSE = [
    "max_tokens: 99999 > 64000, which is the maximum allowed number of output tokens",
    "User location is not supported for the API use.",
    "Invalid schema for function 'send': 'messages' is a required property.",
    "tools.0.custom.name: String should match pattern",
    "Function calling is not enabled for models/gemma-3",
    'Invalid JSON payload received. Unknown name "stream_options": Cannot find field.',
    "Your organization must be verified to stream this model.",
    "Model Not Exist",
]


@pytest.mark.parametrize("provider", CLOUD)
def test_lint_is_advised_only_where_the_server_blames_the_list(start, provider):
    service = start(provider)
    llm = service.connect()
    for said in OF_THE_LIST + OF_SOMETHING_ELSE:
        service.script.append((400, error_body(provider, 400, said)))
        with pytest.raises(ProviderError) as caught:
            llm.send(question())
        assert said in str(caught.value)
        assert ("lint" in str(caught.value)) == (said in OF_THE_LIST), said


def test_no_ollama_call_changes_shift_unless_dropping_is_asked_for(start):
    """Some servers reload the model when it changes, so a class must not vary it."""
    import ollama

    service = start("ollama")
    llm = service.connect(*[Said("Hi.")] * 3)
    model, options = goldfish.ollama_settings(llm)
    llm.send(question())
    assert llm.stream(question(), TOOLS, max_tokens=5).reply.text == "Hi."
    ollama.Client(**options).chat(model, question())
    assert [body["shift"] for body in service.bodies] == [False] * 3
