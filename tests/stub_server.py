"""A loopback HTTP server that answers as a test tells it to."""

import json
import threading
from contextlib import suppress
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


@dataclass
class Received:
    method: str
    path: str
    headers: dict
    body: bytes

    @property
    def json(self):
        return json.loads(self.body)


class StubServer:
    """`handler(received)` returns `(status, body)` or `(status, body, headers)`.

    A body is bytes, text, or a value to send as JSON. A Content-Length header longer than the
    body makes the connection drop half-way.
    """

    def __init__(self, handler):
        self.requests = []
        requests = self.requests

        class Handler(BaseHTTPRequestHandler):
            def respond(self):
                body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
                headers = {name.lower(): value for name, value in self.headers.items()}
                received = Received(self.command, self.path, headers, body)
                requests.append(received)
                status, answer, *extra = handler(received)
                if not isinstance(answer, bytes):
                    answer = (answer if isinstance(answer, str) else json.dumps(answer)).encode()
                usual = {"Content-Type": "application/json", "Content-Length": len(answer)}
                with suppress(ConnectionError):  # the client may have timed out
                    self.send_response(status)
                    for name, value in (usual | (extra[0] if extra else {})).items():
                        self.send_header(name, str(value))
                    self.end_headers()
                    if self.command != "HEAD":
                        self.wfile.write(answer)

            do_GET = do_POST = do_HEAD = do_DELETE = respond

            def log_message(self, *_):
                pass

        self._server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self.port = self._server.server_port
        self.url = f"http://127.0.0.1:{self.port}"

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self._server.shutdown()
        self._server.server_close()
