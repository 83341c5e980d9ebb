"""httpx transports that replay and record calls to Ollama: chats, and `next_tokens`.

They work alike under our adapter and under a real `ollama.Client(transport=...)`.
"""

import json
import os
from collections.abc import Sequence
from datetime import date
from pathlib import Path
from typing import Any

import httpx

from goldfish.errors import MissingRecording, SetupError
from goldfish.providers.ollama import server
from goldfish.providers.ollama.adapter import (
    CHAT_PATH,
    GENERATE_PATH,
    RENDER_ONLY,
    read_chunks,
    read_next_tokens,
    read_reply,
)
from goldfish.providers.ollama.address import without_secrets
from goldfish.providers.ollama.going_live import advise_once, go_live
from goldfish.recorded import compatible
from goldfish.recorded.file import (
    COURSE_RECORDINGS,
    ENDPOINT,
    FORMAT_VERSION,
    THINKER,
    Recording,
    append_recording,
    read_recordings,
    recordings_path,
    request_key,
)
from goldfish.recorded.stand_in_server import refuse_media, respond

UNRECORDED_VARIABLE = "GOLDFISH_UNRECORDED"  # a file, to get a line for each list with no recording
_SETTINGS = ("think", "truncate", "shift")
_RECORDED_CAP = 1000  # the `max_tokens` with which lesson 12 calls the `anthropic` package


def recordings(name: str = "") -> tuple[str, "Replay"]:
    """Whose replies those of connect("recorded:NAME") are, and the transport that gives them."""
    paths = [recordings_path(name)]
    if not name and COURSE_RECORDINGS.is_file():
        paths.insert(0, COURSE_RECORDINGS.resolve())  # a course's own come first
    model = os.environ.get("GOLDFISH_RECORD")
    if model and os.environ.get("GOLDFISH_RECORD_NAME", "") == name:
        into = Path(os.environ.get("GOLDFISH_RECORD_INTO") or recordings_path(name))
        return model, Record(into, model, also_known=paths)
    models = {each["model"] for path in paths for each in read_recordings(path).values()}
    return " and ".join(sorted(models)) or "no model yet", Replay(*paths)


class Replay(httpx.BaseTransport):
    """Answers from the first of these files that has the request, and never opens a connection."""

    def __init__(self, *paths: Path) -> None:
        self.paths = paths
        self.advises = False  # whether to say, beside a reply of the stand-in, how to go live

    def handle_request(self, request: httpx.Request) -> httpx.Response:
        if request.url.path not in (CHAT_PATH, *compatible.PATHS) and not _is_next_tokens(request):
            raise SetupError(f"Only chat calls and next_tokens are recorded. {go_live()}")
        body = json.loads(request.read())
        if request.url.path != CHAT_PATH:
            if body.get("stream"):
                raise SetupError(f"This package's streams are not recorded. {go_live()}")
            body[ENDPOINT] = request.url.path
        recording = self.find(body)
        lines = "".join(json.dumps(chunk) + "\n" for chunk in recording["response"])
        return httpx.Response(recording["status"], stream=httpx.ByteStream(lines.encode()))

    def recording_of(self, body: dict[str, Any]) -> Recording | None:
        return next(filter(None, (_look_up(body, path) for path in self.paths)), None)

    def find(self, body: dict[str, Any]) -> Recording:
        if recording := self.recording_of(body):
            return recording
        if body.get(ENDPOINT) == GENERATE_PATH:
            raise MissingRecording(
                f"No recording for the prompt that ends {_last_words(body)!r}. Only a real model "
                f"can give probabilities, so the stand-in does not answer. {go_live()}"
            )
        refuse_media(body)
        if os.environ.get("GOLDFISH_REQUIRE_RECORDINGS") == "1":
            flag = " --thinking" if recordings_path(THINKER) in self.paths else ""
            raise MissingRecording(
                f"No recording for the list that ends {_last_words(body)!r}. "
                f"Run `goldfish record{flag}`."
            )
        if report := os.environ.get(UNRECORDED_VARIABLE):
            with open(report, "a", encoding="utf-8") as file:
                print(repr(_last_words(body)), file=file)
        if self.advises:
            advise_once()
        if ENDPOINT in body:
            return {"status": 200, "response": [compatible.respond(body[ENDPOINT], body)]}
        return {"status": 200, "response": respond(body)}


class Record(Replay):
    """Replays what `model` has answered before, asks it for the rest, and adds those to `into`."""

    def __init__(self, into: Path, model: str, also_known: Sequence[Path] = ()) -> None:
        super().__init__(into, *also_known)
        self.into = into
        self.model = model

    def find(self, body: dict[str, Any]) -> Recording:
        known = (_look_up(body, path) for path in self.paths if path.exists())
        recording = next(filter(None, known), None)
        if recording is None or recording["model"] != self.model:
            recording = self._ask(body)
            append_recording(self.into, recording)
        return recording

    def _ask(self, body: dict[str, Any]) -> Recording:
        url = server.server_url()
        sent = body | {"model": self.model}
        path = sent.pop(ENDPOINT, CHAT_PATH)
        with httpx.Client(transport=server.http_transport(url), timeout=None) as client:
            response = client.post(url + path, json=sent, headers=server.auth_headers())
        # A 400 is the server's verdict on the request. Other failures are accidents of the day,
        # and no recording may hold a password.
        is_verdict = response.status_code == 400 and without_secrets(response.text) == response.text
        if response.status_code != 200 and not is_verdict:
            raise server.explain_failure(url, self.model, response.status_code, response.text)
        chunks = list(read_chunks([response.content]))
        if response.is_success and path == CHAT_PATH and RENDER_ONLY not in body:
            read_reply(chunks, [])  # raises if the reply broke off
        elif response.is_success and path == GENERATE_PATH:
            read_next_tokens(chunks)
        return {
            "version": FORMAT_VERSION,
            "key": request_key(body),
            "model": self.model,
            "server": server.server_version(url),
            "date": date.today().isoformat(),
            "asked": _last_words(body),
            "status": response.status_code,
            "response": chunks,
        }


def _is_next_tokens(request: httpx.Request) -> bool:
    return request.url.path == GENERATE_PATH and bool(json.loads(request.read()).get("logprobs"))


def _look_up(body: dict[str, Any], path: Path) -> Recording | None:
    recordings = read_recordings(path)
    # Release 0.1.0 recorded the `ollama` package's calls without these settings.
    bare = {name: value for name, value in body.items() if name not in _SETTINGS or value}
    recording = recordings.get(request_key(body)) or recordings.get(request_key(bare))
    return recording or _under_another_cap(body, recordings)


def _under_another_cap(body: dict[str, Any], recordings: dict[str, Recording]) -> Recording | None:
    """Anthropic's format needs some cap, which changes nothing of a reply that ends before it."""
    cap = body.get("max_tokens")
    if body.get(ENDPOINT) != compatible.MESSAGES or not isinstance(cap, int):
        return None
    recording = recordings.get(request_key(body | {"max_tokens": _RECORDED_CAP}))
    if recording is None or recording["status"] != 200:
        return None
    written = recording["response"][-1]["usage"]["output_tokens"]
    return recording if written < min(cap, _RECORDED_CAP) else None


def _last_words(body: dict[str, Any]) -> str:
    if body.get(ENDPOINT) == GENERATE_PATH:
        return str(body.get("prompt"))[-80:]
    sent = body.get("messages") or body.get("input") or ""
    last = sent[-1] if isinstance(sent, list) else sent
    return str(last.get("content", last.get("output", "")) if isinstance(last, dict) else last)[:80]
