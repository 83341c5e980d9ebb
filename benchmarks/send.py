"""`send`, with its validation and log, beside `ollama.chat`, to a stub in another process."""

import json
import multiprocessing
import os
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from multiprocessing.connection import Connection

import ollama

from benchmarks.timing import median_seconds, report_ratio
from checker.draw import Draw
from goldfish import connect

MESSAGES = 2_000
ANSWER = json.dumps(
    {
        "version": "0.24.0",
        "models": [{"name": "stub:latest", "size": 1}],
        "capabilities": ["completion", "tools"],
        "message": {"role": "assistant", "content": "Hello."},
        "done": True,
    }
).encode()


class Stub(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_POST(self) -> None:
        self.rfile.read(int(self.headers.get("Content-Length", 0)))
        self.send_response(200)
        self.send_header("Content-Length", str(len(ANSWER)))
        self.end_headers()
        self.wfile.write(ANSWER)

    do_GET = do_POST

    def log_message(self, *_: object) -> None:
        pass


def serve(parent: Connection) -> None:
    server = ThreadingHTTPServer(("127.0.0.1", 0), Stub)
    parent.send(server.server_port)
    server.serve_forever()


def main() -> None:
    ours_end, its_end = multiprocessing.Pipe()
    multiprocessing.Process(target=serve, args=(its_end,), daemon=True).start()
    os.environ["OLLAMA_HOST"] = f"http://127.0.0.1:{ours_end.recv()}"
    messages = Draw(0).conversation(MESSAGES // 2, system=True)[:MESSAGES]
    llm, client = connect("ollama:stub"), ollama.Client(trust_env=False)
    ours, peer = median_seconds(
        lambda: llm.send(messages), lambda: client.chat("stub", messages), rounds=200
    )
    report_ratio(f"send of {MESSAGES:,} messages", ours, "ollama.chat", peer, at_most=0.5)


if __name__ == "__main__":
    main()
