"""Each field of an answer in turn is left out, made null, and given every other type."""

import json
from contextlib import suppress

import ollama
import pytest

from goldfish import ollama_settings
from goldfish.errors import ProviderError
from goldfish.recorded.file import read_recordings
from goldfish.support.paths import DATA
from tests.providers.answers import ANSWERS, Said, event_stream
from tests.providers.service import question

SAID = Said("Let me look.", (("call_1", "get_weather", {"city": "Oslo"}),), thinking=True)
ODD_VALUES = [None, 7, "odd", [7], {"odd": 7}]
COUNTS = {
    "ollama": ("prompt_eval_count", "eval_count"),
    "openai": ("prompt_tokens", "completion_tokens"),
    "responses": ("input_tokens", "output_tokens"),
    "anthropic": ("input_tokens", "output_tokens"),
    "gemini": ("promptTokenCount", "candidatesTokenCount"),
}


def mutants(value):
    if isinstance(value, dict):
        for key, item in value.items():
            yield {k: v for k, v in value.items() if k != key}
            yield from (value | {key: odd} for odd in mutants(item))
    elif isinstance(value, list):
        for index, item in enumerate(value):
            yield value[:index] + value[index + 1 :]
            yield from ([*value[:index], odd, *value[index + 1 :]] for odd in mutants(item))
    yield from (odd for odd in ODD_VALUES if type(odd) is not type(value))


def odd_responses(provider, whole, events, streamed):
    if not streamed:
        return [(200, json.dumps(mutant)) for mutant in mutants(whole)]
    lists = [mutant for mutant in mutants(events) if isinstance(mutant, list)]
    if provider != "anthropic":
        return [event_stream(provider, mutant) for mutant in lists]
    # An event's name is in the stream's framing too, and stays when its data is spoilt.
    names = [event["type"] for event in events]
    frame = "event: {}\ndata: {}\n\n".format
    texts = ("".join(map(frame, names, map(json.dumps, m))) for m in lists if len(m) == len(names))
    return [(200, text, {"Content-Type": "text/event-stream"}) for text in texts]


def assert_sound(reply):
    counts = (reply.usage.input_tokens, reply.usage.output_tokens)
    assert all(type(count) is int and count > 0 for count in counts)
    assert type(reply.usage.cached_tokens) in (int, type(None))
    assert type(reply.usage.thinking_tokens) is int
    assert type(reply.text) is type(reply.thinking) is str and reply.seconds >= 0
    for call in reply.tool_calls:
        assert [type(call[key]) for key in ("id", "name", "arguments")] == [str, str, dict]
        assert call["name"]


@pytest.mark.filterwarnings("ignore:.*is not a valid")  # Gemini's SDK, on a reason it does not know
@pytest.mark.parametrize("streamed", [False, True])
def test_an_odd_answer_is_a_sound_reply_or_a_provider_error(service, streamed):
    responses = odd_responses(service.provider, *ANSWERS[service.provider](SAID), streamed)
    llm = service.connect(*responses)
    for _ in responses:
        with suppress(ProviderError):
            if streamed:
                assert all(type(piece) is str for piece in llm.stream(question()))
            assert_sound(llm.log[-1].reply if streamed else llm.send(question()))
    assert any(call.error for call in llm.log) and any(call.reply for call in llm.log)
    del service.requests[1:]  # they are all alike, and checking each is slow


@pytest.mark.parametrize("streamed", [False, True])
def test_a_real_answer_made_odd_never_escapes_raw_from_the_ollama_package(start, streamed):
    responses = [r["response"] for r in read_recordings(DATA / "recordings.jsonl").values()]
    whole = next(r[0] for r in responses if "tool_calls" in r[0].get("message", {}))
    events = next(r for r in responses if len(r) > 2)[-2:]
    odd = odd_responses("ollama", whole, events, streamed)
    llm = start("ollama").connect(*odd, *odd)
    model, options = ollama_settings(llm)
    chat = ollama.Client(**options).chat
    for _ in odd:
        with suppress(ProviderError):
            list(chat(model, question(), stream=streamed))
            assert_sound(llm.log[-1].reply)
    for _ in odd:
        with suppress(ProviderError):
            assert_sound(llm.stream(question()).reply if streamed else llm.send(question()))
    assert any(call.error for call in llm.log) and any(call.reply for call in llm.log)


@pytest.mark.parametrize("streamed", [False, True])
@pytest.mark.parametrize("missing", [0, 1])
def test_one_missing_count_is_estimated_and_the_other_kept(service, missing, streamed):
    text = json.dumps(ANSWERS[service.provider](Said("It is snowing in Oslo.")))
    whole, events = json.loads(text.replace(f'"{COUNTS[service.provider][missing]}"', '"unknown"'))
    llm = service.connect(event_stream(service.provider, events) if streamed else (200, whole))
    usage = (llm.stream(question()).reply if streamed else llm.send(question())).usage
    assert usage.estimated
    if missing:
        assert usage.input_tokens == 100 and 3 < usage.output_tokens - usage.thinking_tokens < 12
    else:
        assert 20 < usage.input_tokens < 50 and usage.output_tokens == 20
