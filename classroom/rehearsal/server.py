"""The server that stands in the model's place. It listens on loopback, and forwards nothing."""

import json
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler
from socketserver import ThreadingTCPServer
from typing import Any, NamedTuple
from urllib.parse import urlsplit

from classroom.rehearsal.exchange import FORMATS, Exchange
from classroom.rehearsal.keys import secrets_of_the_user, without_secrets
from goldfish.linting.readers.shared import dig
from goldfish.messages.tokens import text_tokens
from goldfish.providers.base import Json
from goldfish.providers.ollama.adapter import CHAT_PATH
from goldfish.recorded.compatible import RESPONSES
from goldfish.recorded.served import streamed, whole_body

LARGEST_REQUEST = 8 * 2**20  # bytes
MOST_BYTES = 128 * 2**20  # in all the requests together, since each is kept
MOST_REQUESTS = 500
OUTAGE = "The rehearsal makes this call fail."

_MODEL = "rehearsal:latest"
_ABOUT_THE_MODEL = {"name": _MODEL, "model": _MODEL, "size": 1, "digest": "0", "details": {}}
# What programs ask before they chat, by the end of the path.
_SMALL_TALK: dict[str, Json] = {
    "/api/version": {"version": "0.24.0"},
    "/api/tags": {"models": [_ABOUT_THE_MODEL]},
    "/api/ps": {"models": []},
    "/api/pull": {"status": "success"},
    "/api/show": {"capabilities": ["completion", "tools"], "details": {}, "model_info": {}},
    "/models": {"object": "list", "data": [{"id": _MODEL, "object": "model"}], "has_more": False},
}


class Response(NamedTuple):
    status: int
    text: str
    content_type: str = "application/json"


class Stage:
    """Takes in each request, has `answer` give it a reply, and keeps both."""

    def __init__(self, answer: Callable[[Exchange], None]) -> None:
        self.exchanges: list[Exchange] = []
        self.unspoken: list[str] = []  # paths that were asked for, and that it does not serve
        self.limit_passed = ""
        self.is_over = False
        self.late_requests = 0  # those that came once it was over, and are not judged
        self.last_active = time.monotonic()
        self.lock = threading.Lock()  # held while a request is answered
        self.secrets = secrets_of_the_user()
        self._answer = answer
        self._bytes = 0
        self._held: dict[str, list[Any]] = {}  # Responses: the items behind each id

    def respond(self, path: str, content: bytes) -> Response:
        if self.is_over:
            self.late_requests += 1
            return _error(400, "The rehearsal is over.", path == CHAT_PATH)
        self._bytes += len(content)
        if self._bytes > MOST_BYTES or len(self.exchanges) >= MOST_REQUESTS:
            return self.refuse(f"over {MOST_REQUESTS} requests or {MOST_BYTES >> 20} MB in all")
        endpoint = next((each for each in FORMATS if path.endswith(each.removeprefix("/v1"))), None)
        if not (endpoint and content):
            return self._small_talk(path, content)
        try:
            body = json.loads(without_secrets(content.decode("utf-8", "replace"), self.secrets))
            if not isinstance(body, dict):
                raise ValueError
            exchange = Exchange(len(self.exchanges) + 1, endpoint, body, self._list(endpoint, body))
            if not exchange.messages and endpoint == CHAT_PATH:  # Ollama's way to load a model
                return _json({"message": {"role": "assistant", "content": ""}, "done": True})
            self._answer(exchange)
        except (ValueError, RecursionError):
            return self.refuse("a request that is not a JSON object, or is nested too deeply")
        self.exchanges.append(exchange)
        return self._on_the_wire(exchange)

    def refuse(self, what_came: str) -> Response:
        self.limit_passed = f"The program sent {what_came}."
        return _error(400, self.limit_passed, is_ollama=False)

    def _small_talk(self, path: str, content: bytes) -> Response:
        if path.endswith(("/count_tokens", "/input_tokens")):
            return _json({"input_tokens": text_tokens(content.decode("utf-8", "replace"))})
        if path.endswith("/conversations"):
            name = f"conv_{len(self._held)}"
            self._held[name] = []
            return _json({"id": name, "object": "conversation", "created_at": 0, "metadata": {}})
        if not path:
            return Response(200, "Ollama is running", "text/plain")
        for ending, answer in _SMALL_TALK.items():
            if path.endswith(ending):
                return _json(answer)
        self.unspoken.append(without_secrets(path, self.secrets))
        return _error(404, "The rehearsal does not serve this path.", path.startswith("/api/"))

    def _list(self, endpoint: str, body: Json) -> list[Any]:
        sent = body.get("input" if endpoint == RESPONSES else "messages")
        if isinstance(sent, str) and endpoint == RESPONSES:
            sent = [{"role": "user", "content": sent}]
        elif not isinstance(sent, list):
            sent = [] if sent is None else [sent]
        if endpoint != RESPONSES:
            return sent
        items = list(
            self._held.get(str(body.get("previous_response_id") or _conversation(body)), ())
        )
        for item in sent:
            is_reference = dig(item, "type") == "item_reference"
            items += self._held.get(str(item.get("id")), [item]) if is_reference else [item]
        return items

    def _on_the_wire(self, exchange: Exchange) -> Response:
        path, request = exchange.path, exchange.body
        if exchange.reply is None:
            return _error(500, OUTAGE, path == CHAT_PATH)
        body = whole_body(path, exchange.reply, f"{exchange.number:04}", str(request.get("model")))
        if path == RESPONSES and request.get("store") is not False:
            for name in filter(None, [body["id"], _conversation(request)]):
                self._held[name] = exchange.messages + body["output"]
            self._held |= {item["id"]: [item] for item in body["output"]}
        if not exchange.is_streamed:
            return _json(body)
        with_usage = bool(dig(request, "stream_options", "include_usage"))
        kind = "application/x-ndjson" if path == CHAT_PATH else "text/event-stream"
        return Response(200, "".join(streamed(path, body, with_usage=with_usage)), kind)


def _conversation(body: Json) -> str:
    return str(dig(body, "conversation", "id") or body.get("conversation") or "")


def _json(body: Json) -> Response:
    return Response(200, json.dumps(body))


def _error(status: int, message: str, is_ollama: bool) -> Response:
    error = message if is_ollama else {"type": "api_error", "message": message}
    return Response(status, json.dumps({"type": "error", "error": error}))


class _Server(ThreadingTCPServer):
    daemon_threads = True
    stage: Stage


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True  # or each reply waits 40 ms behind its own headers
    server: _Server

    def handle(self) -> None:
        with suppress(ConnectionError, ValueError):  # the program has gone, or speaks no HTTP
            super().handle()

    def _respond(self) -> None:
        stage = self.server.stage
        content = self._content()
        with stage.lock:
            if content is None:
                self.close_connection = True
                response = stage.refuse(f"a request of over {LARGEST_REQUEST >> 20} MB")
            else:
                response = stage.respond(urlsplit(self.path).path.rstrip("/"), content)
            stage.last_active = time.monotonic()
        encoded = response.text.encode()
        self.send_response(response.status)
        self.send_header("Content-Type", response.content_type)
        self.send_header("Content-Length", str(len(encoded)))
        self.send_header("Retry-After-Ms", "1")  # the vendors' packages then retry at once
        self.end_headers()
        if self.command != "HEAD":
            self.wfile.write(encoded)

    do_GET = do_POST = do_HEAD = do_DELETE = _respond

    def _content(self) -> bytes | None:
        """Read the body, unless it is too large. Node's own client sends it in chunks."""
        if self.headers.get("Transfer-Encoding", "").lower() != "chunked":
            size = int(self.headers.get("Content-Length", 0))
            return self.rfile.read(size) if 0 <= size <= LARGEST_REQUEST else None
        content = bytearray()
        while size := int(self.rfile.readline(100).partition(b";")[0], 16):
            if not 0 < size <= LARGEST_REQUEST - len(content):
                return None
            content += self.rfile.read(size)
            self.rfile.readline(2)
        self.rfile.readline(2)
        return bytes(content)

    def log_message(self, format: str, *args: Any) -> None:
        pass


@contextmanager
def serving(stage: Stage) -> Iterator[str]:
    """Serve on a free port for the length of the block, and give the URL."""
    with _Server(("127.0.0.1", 0), _Handler) as server:
        server.stage = stage
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_address[1]}"
        finally:
            server.shutdown()
