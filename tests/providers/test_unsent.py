"""No part of a message is left behind without a word."""

import base64
import warnings
from copy import deepcopy

import ollama
import openai
import pytest

import goldfish
from goldfish.errors import GoldfishError, InvalidMessages
from goldfish.sdk_packages import sdk_settings
from tests.providers.answers import Said
from tests.providers.service import ALL, CLOUD, OLLAMA_PAGES, question

PICTURE = b"\x89PNG\r\n\x1a\n\xff\xfe"
ENCODED = base64.b64encode(PICTURE).decode()
CALLS = [{"id": id, "name": "look", "arguments": {}} for id in "ab"]


def with_key(place, key, value):
    """A list with a round of two results, and the index at which it has the key."""
    results = [{"id": id, "content": "Seen."} for id in "ab"]
    messages = [
        *question(),
        {"role": "assistant", "content": "", "tool_calls": deepcopy(CALLS)},
        {"role": "tool_results", "results": results},
        {"role": "assistant", "content": "Snow."},
        {"role": "user", "content": "And this?"},
    ]
    index = {"system": 0, "calling": 2, "result": 3, "results": 3, "reply": 4, "user": 5}[place]
    (results[1] if place == "result" else messages[index])[key] = value
    return messages, index


def test_a_picture_reaches_ollama_however_it_is_given(start, ask, tmp_path):
    path = tmp_path / "Cat.PNG"
    path.write_bytes(PICTURE)
    forms = [PICTURE, path, str(path), ENCODED, f"{ENCODED}\n", f"data:image/png;base64,{ENCODED}"]
    messages, _ = with_key("user", "images", [*forms, ollama.Image(value=PICTURE)])
    before, service = deepcopy(messages), start("ollama")
    ask(service.connect(Said("A cat.")), messages)
    assert service.bodies[0]["messages"][-1]["images"] == [ENCODED] * 7
    assert messages == before


@pytest.mark.parametrize("place", ["system", "calling", "result", "reply", "user"])
def test_a_picture_is_passed_on_or_refused_wherever_it_is(place):
    messages, index = with_key(place, "images", PICTURE)
    sent = goldfish.to_provider(messages, "ollama")["messages"]
    assert [message["images"] for message in sent if "images" in message] == [[ENCODED]]
    recorded = goldfish.connect("recorded")
    attempts = [lambda p=provider: goldfish.to_provider(messages, p) for provider in CLOUD]
    attempts += [lambda: recorded.send(messages), lambda: recorded.stream(messages).reply]
    for attempt in [*attempts, lambda: recorded.prompt(messages)]:
        with pytest.raises(InvalidMessages, match=rf"messages\[{index}\]") as caught:
            attempt()
        assert caught.value.index == index


@pytest.mark.parametrize("provider", CLOUD)
def test_nothing_is_sent_to_the_cloud_even_unvalidated(start, ask, provider):
    service = start(provider)
    with pytest.raises(InvalidMessages):
        ask(service.connect(), with_key("user", "images", [ENCODED])[0], validate=False)
    assert service.bodies == []


@pytest.mark.parametrize(("can", "is_sent"), [("tools", False), ("vision", True)])
def test_a_model_that_cannot_see_is_not_asked(start, ask, monkeypatch, can, is_sent):
    about = {"capabilities": ["completion", can], "model_info": {"general.architecture": "llama"}}
    monkeypatch.setitem(OLLAMA_PAGES, "/api/show", about)
    service, (messages, index) = start("ollama"), with_key("result", "images", [PICTURE])
    llm = service.connect(Said("A cat."))
    if is_sent:
        assert ask(llm, messages).text == "A cat."
    else:
        with pytest.raises(InvalidMessages, match="cannot see") as caught:
            ask(llm, messages)
        assert caught.value.index == index and service.bodies == []


@pytest.mark.parametrize(
    "image", ["missing.png", "pyproject.toml", "https://example.org/cat.png", "", b"", 7, None]
)
def test_what_is_no_picture_is_refused(image):
    messages, index = with_key("user", "images", [image])
    with pytest.raises(InvalidMessages) as caught:
        goldfish.to_provider(messages, "ollama")
    assert (caught.value.index, caught.value.code) == (index, "image-unreadable")


def test_the_stand_in_refuses_a_picture_from_the_packages_too():
    llm = goldfish.connect("recorded")
    model, options = goldfish.ollama_settings(llm)
    with pytest.raises(InvalidMessages, match=r"messages\[0\] holds an image"):
        ollama.Client(**options).chat(model, [{"role": "user", "images": [PICTURE]}])
    model, url, wire = sdk_settings(llm)
    client = openai.OpenAI(base_url=f"{url}/v1", api_key="none", http_client=wire, max_retries=0)
    part = {"type": "image_url", "image_url": {"url": f"data:image/png;base64,{ENCODED}"}}
    with pytest.raises(GoldfishError, match=r"messages\[0\] holds an image"):
        client.chat.completions.create(model=model, messages=[{"role": "user", "content": [part]}])


@pytest.mark.parametrize("provider", ALL)
def test_other_media_is_refused_and_other_keys_are_told_of(provider):
    for place, key in [("user", "image"), ("reply", "audio"), ("results", "images")]:
        messages, index = with_key(place, key, [ENCODED])
        with pytest.raises(InvalidMessages, match=rf'messages\[{index}\] has "{key}"'):
            goldfish.to_provider(messages, provider)
    for place, key in [
        ("user", "name"),
        ("reply", "files"),
        ("results", "content"),
        ("result", "x"),
    ]:
        with pytest.warns(UserWarning, match=f"'{key}'.* never sent"):
            goldfish.to_provider(with_key(place, key, "Ada")[0], provider)
    with warnings.catch_warnings(action="error"):
        for nothing in (None, []):
            fields = goldfish.to_provider(with_key("user", "images", nothing)[0], provider)
            assert "images" not in str(fields)
