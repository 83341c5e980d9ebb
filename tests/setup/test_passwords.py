"""A password in OLLAMA_HOST is never shown or stored, however a server echoes it."""

import base64
import html
import json
import traceback
from urllib.parse import quote, quote_plus

import ollama as package
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import goldfish as library
from goldfish.errors import GoldfishError, SetupError
from goldfish.providers.ollama.address import server_url
from goldfish.providers.redaction import redact, secrets_in_url
from goldfish.recorded.transport import Record

PASSWORD = "s3cr/t? p@ss>wörd"
HEADER = base64.b64encode(f"ada:{PASSWORD}".encode()).decode()
ECHO = (
    f"bad header Basic {HEADER}, that is ada:{PASSWORD}, in //ada:{quote(PASSWORD, safe='')}@host"
)
HELLO = [{"role": "user", "content": "Hello"}]
ESCAPES = [
    str,
    quote_plus,
    lambda text: quote(quote(text, safe="")),
    html.escape,
    lambda text: json.dumps(text)[1:-1].replace("/", "\\/"),
    lambda text: json.dumps(json.dumps(text)[1:-1])[1:-1],
    lambda text: repr(text.encode())[2:-1],
]


@settings(max_examples=20)
@given(st.text(st.characters(codec="utf-8", exclude_categories=["C"]), min_size=6))
def test_every_spelling_is_hidden(password):
    secrets = secrets_in_url(f"http://ada:{quote(password, safe='')}@host")
    pair = f"ada:{password}".encode()
    encoded = base64.b64encode(pair).decode()
    forms = [password, encoded, encoded.rstrip("="), encoded[:11]]
    forms += [base64.urlsafe_b64encode(pair).decode(), base64.b64encode(password.encode()).decode()]
    for form in forms:
        for escape in ESCAPES:
            assert redact(f"\x01{escape(form)}\x01", secrets) == "\x01[key]\x01"


def test_a_short_password_does_not_eat_other_words():
    said = redact("a bad pass, ada:a, Basic YWRhOmE=", secrets_in_url("//ada:a@host"))
    assert said == "[key] bad pass, [key], Basic [key]"


@pytest.fixture
def llm(ollama, monkeypatch):
    ollama.add("m")
    host = ollama.url.replace("//", f"//ada:{quote(PASSWORD, safe='')}@")
    monkeypatch.setenv("OLLAMA_HOST", host)
    return library.connect("ollama:m")


def is_free_of_it(text):
    return "bad header" in text and not any(part in text for part in (HEADER[:12], "s3cr"))


@pytest.mark.parametrize(
    "answer",
    [(400, {"error": ECHO}), (502, f"<p>{html.escape(ECHO)}</p>"), (200, {"error": ECHO})],
    ids=["json", "html", "in mid-stream"],
)
def test_no_way_of_asking_shows_it(llm, ollama, goldfish, monkeypatch, answer):
    monkeypatch.setattr("classroom.setup.model_pull.PAUSE_SECONDS", 0)
    ollama.chat, ollama.pulls = lambda: answer, [answer] * 3
    model, options = library.ollama_settings(llm)
    for ask in (
        lambda: llm.send(HELLO),
        lambda: llm.stream(HELLO).reply,
        lambda: list(package.Client(**options).chat(model, HELLO, stream=True)),
    ):
        with pytest.raises((GoldfishError, package.ResponseError)) as caught:
            ask()
        assert is_free_of_it("".join(traceback.format_exception(caught.value)))
    assert is_free_of_it(llm.log[0].error)
    assert is_free_of_it(goldfish("doctor", "m").said)
    assert is_free_of_it(goldfish("model", "other").said)


def test_it_is_not_recorded(llm, ollama, tmp_path):
    ollama.chat = lambda: (400, {"error": ECHO})
    with pytest.raises(GoldfishError):
        Record(tmp_path / "recordings.jsonl", "m").find({"messages": HELLO})
    assert not (tmp_path / "recordings.jsonl").exists()


@pytest.mark.parametrize("password", ["123/s3cr", "s3cr/t", "12#s3cr", "?s3cr"])
def test_one_that_tears_the_address_is_refused_unseen(monkeypatch, password):
    monkeypatch.setenv("OLLAMA_HOST", f"http://ada:{password}@127.0.0.1:9")
    with pytest.raises(SetupError, match="%2F") as caught:
        server_url()
    assert "s3cr" not in str(caught.value)
