"""Each way that a call can fail gives one clear error, with no key in it."""

import sys
import threading
import traceback

import pytest

from goldfish.errors import (
    AuthenticationFailed,
    ContextOverflow,
    GoldfishError,
    ModelTimeout,
    ProviderError,
    RateLimited,
    SetupError,
)
from tests.providers.answers import ANSWERS, Said, error_body, event_stream
from tests.providers.service import CLOUD, KEY, get_weather, question

in_the_cloud = pytest.mark.parametrize("service", CLOUD, indirect=True)

OVERFLOWS = {
    "ollama": "the input length exceeds the context length",
    "openai": "This model's maximum context length is 128000 tokens.",
    "responses": "Your input exceeds the context window of this model.",
    "anthropic": "prompt is too long: 250000 tokens > 200000 maximum",
    "gemini": "The input token count exceeds the maximum number of tokens allowed (1048576).",
}


def failure(action):
    with pytest.raises(GoldfishError) as caught:
        action()
    error = caught.value
    while error is not None:  # suppressed links too: a debugger shows them
        assert KEY not in "".join(traceback.format_exception(error))
        error = error.__cause__ or error.__context__
    return caught.value


def refusing(service, status, message, kind="error"):
    return service.connect((status, error_body(service.provider, status, message, kind)))


@pytest.mark.parametrize(
    ("status", "kind"),
    [
        (400, ProviderError),
        (401, AuthenticationFailed),
        (403, AuthenticationFailed),
        (429, RateLimited),
        (500, ProviderError),
    ],
)
def test_an_http_error_that_echoes_the_key(service, ask, status, kind):
    llm = refusing(service, status, f"Something about {KEY}.")
    error = failure(lambda: ask(llm, question()))
    assert (type(error), error.status) == (kind, status)
    assert len(service.bodies) == 1


def test_an_overflow(service, ask):
    llm = refusing(service, 400, OVERFLOWS[service.provider])
    error = failure(lambda: ask(llm, question()))
    assert isinstance(error, ContextOverflow)
    assert "goldfish.trim" in str(error)


@in_the_cloud
@pytest.mark.parametrize(
    ("status", "message", "expected"),
    [
        (404, "not found", "no model called 'm'"),
        (400, "API key not valid. Please pass a valid API key.", "did not accept the key in"),
        (429, "insufficient_quota", "no credit left"),
        (529, "Overloaded", "on its own side"),
        (400, "temperature is not supported", "Leave temperature out"),
        (400, "unexpected `tool_use_id`", "unexpected `tool_use_id`"),
        (400, "Bad: sk-proj-ab********7e2 " + "and so on " * 999, "Bad: [key] and so on"),
    ],
    ids=["model", "key", "credit", "overloaded", "temperature", "quoted", "long"],
)
def test_the_message_names_the_cause(service, status, message, expected):
    error = failure(lambda: refusing(service, status, message).send(question()))
    assert expected in str(error)
    assert len(str(error)) < 600


def test_a_timeout(service, ask):
    given_up = threading.Event()
    llm = service.connect(lambda: (given_up.wait(30), (200, {}))[1], timeout=0.05)
    error = failure(lambda: ask(llm, question()))
    given_up.set()
    assert isinstance(error, ModelTimeout)
    assert "timeout=" in str(error)


@in_the_cloud
def test_no_connection(service, ask):
    llm = service.connect()
    service.__exit__()
    assert service.url_variable in str(failure(lambda: ask(llm, question())))


@pytest.mark.parametrize("answer", ["<html>Log in to the Wi-Fi</html>", {}, [1]])
def test_an_answer_that_is_not_the_providers(service, ask, answer):
    llm = service.connect((200, answer))
    assert isinstance(failure(lambda: ask(llm, question())), ProviderError)


def broken_stream(service, *ending, timeout=30, **headers):
    """The pieces that came, and then the error, of a stream that stops after its first text."""
    _, events = ANSWERS[service.provider](Said("Snow in Oslo"))
    opening = events[: {"anthropic": 3, "responses": 2}.get(service.provider, 1)]
    status, body, *usual = event_stream(service.provider, [*opening, *ending])
    llm = service.connect((status, body, dict(*usual, **headers)), timeout=timeout)
    stream = llm.stream(question())
    assert next(stream) == "Snow i"
    return failure(lambda: list(stream))


@pytest.mark.parametrize("headers", [{}, {"Content-Length": 9999}], ids=["ended", "dropped"])
def test_a_stream_that_stops_early_is_no_reply(service, headers):
    assert type(broken_stream(service, **headers)) is ProviderError


@in_the_cloud
@pytest.mark.parametrize(
    ("status", "label", "kind"),
    [(429, "rate_limit_error", RateLimited), (500, "server_error", ProviderError)],
)
def test_an_error_in_mid_stream(service, status, label, kind):
    error = broken_stream(service, error_body(service.provider, status, f"Oh, {KEY}", label))
    assert (type(error), error.status) == (kind, status)


def test_a_timeout_in_mid_stream(service):
    left_waiting = {"Content-Length": 9999, "Connection": "keep-alive"}
    assert isinstance(broken_stream(service, timeout=1, **left_waiting), ModelTimeout)


def test_an_overflow_in_mid_stream(service):
    event = error_body(service.provider, 400, OVERFLOWS[service.provider])
    assert isinstance(broken_stream(service, event), ContextOverflow)


def test_a_call_that_gemini_could_not_parse(start, ask):
    llm = start("gemini").connect(Said(finish="MALFORMED_FUNCTION_CALL"))
    assert "MALFORMED_FUNCTION_CALL" in str(failure(lambda: ask(llm, question())))


@in_the_cloud
def test_a_missing_extra(service, monkeypatch):
    extra = "openai" if service.provider == "responses" else service.provider
    monkeypatch.setitem(sys.modules, "google.genai" if extra == "gemini" else extra, None)
    error = failure(service.connect)
    assert error.code == "missing-extra"
    assert f"pip install {'google-genai' if extra == 'gemini' else extra}" in str(error)


@in_the_cloud
@pytest.mark.parametrize("value", ["", " ", f"{KEY}\nmore", f"“{KEY}”"])
def test_a_missing_or_mangled_key(service, monkeypatch, value):
    monkeypatch.setenv(service.key_variable, value)
    error = failure(service.connect)
    assert isinstance(error, SetupError)
    assert service.key_variable in str(error)


@pytest.mark.parametrize(
    ("service", "variable"),
    [
        ("openai", "OPENAI_API_KEY"),
        ("anthropic", "ANTHROPIC_API_KEY"),
        ("gemini", "GOOGLE_API_KEY"),
    ],
    indirect=["service"],
)
def test_a_key_pasted_with_a_newline_works(service, monkeypatch, variable):
    monkeypatch.setenv(variable, "pasted\n")
    service.connect(Said("Hi.")).send(question())
    assert any(value.endswith("pasted") for value in service.requests[0].headers.values())


NO_REASONING = (
    400,
    error_body("openai", 400, "Function tools with reasoning_effort are not supported"),
)


def test_openai_turns_reasoning_off_only_where_tools_need_it(start, ask):
    service = start("openai")
    llm = service.connect(NO_REASONING, Said("One."), Said("Two."), Said("Three."))
    for tools in ([get_weather], [get_weather], None):
        ask(llm, question(), tools)
    assert [body.get("reasoning_effort") for body in service.bodies] == [None, "none", "none", None]


@pytest.mark.parametrize(
    ("status", "message"),
    [
        (400, "Function tools with reasoning_effort are not supported"),
        (400, "To use function tools with this model, use the Responses API."),
        (404, "This model is only supported in v1/responses and not in v1/chat/completions."),
    ],
)
def test_a_model_that_needs_the_responses_api_is_sent_there(start, ask, status, message):
    refusal = (status, error_body("openai", status, message))
    llm = start("openai").connect(refusal, refusal)
    assert 'connect("responses:m")' in str(failure(lambda: ask(llm, question(), [get_weather])))


def test_responses_is_never_offered_as_its_own_cure(start):
    llm = refusing(start("responses"), 404, "Invalid URL (POST /v1/responses)")
    assert "OPENAI_BASE_URL" in str(failure(lambda: llm.send(question())))


@pytest.mark.parametrize("way", ["whole", "ending", "event"])
@pytest.mark.parametrize(
    ("code", "kind", "advice"),
    [
        ("server_error", ProviderError, "on its own side"),
        ("rate_limit_exceeded", RateLimited, "Wait a minute"),
        ("context_length_exceeded", ContextOverflow, "goldfish.trim"),
        ("invalid_encrypted_content", ProviderError, '"opaque"'),
        ("invalid_prompt", ProviderError, "in place of the reply"),
    ],
)
def test_a_failure_that_responses_reports_with_a_200(start, way, code, kind, advice):
    service, report = start("responses"), {"code": code, "message": f"Oh, {KEY}"}
    failed = {"status": "failed", "output": [], "error": report}
    if way == "whole":
        error = failure(lambda: service.connect((200, failed)).send(question()))
    elif way == "ending":
        error = broken_stream(service, {"type": "response.failed", "response": failed})
    else:
        error = broken_stream(service, {"type": "error", **report})
    assert type(error) is kind
    assert advice in str(error) and "Oh, [key]" in str(error)
