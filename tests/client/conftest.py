import json

import pytest

from tests.stub_server import StubServer

MODEL = {"name": "tiny:latest", "model": "tiny:latest", "size": 1000}


def echo(body):
    """Ollama's answer to a chat request: it says back the last message, in two pieces."""
    text = body["messages"][-1]["content"] if body["messages"] else ""
    end = {"done": True, "done_reason": "stop", "prompt_eval_count": 1234, "eval_count": 5}
    if not body.get("stream", True):
        lines = [{"message": {"role": "assistant", "content": f"You said {text}"}, **end}]
    else:
        lines = [{"message": {"role": "assistant", "content": c}} for c in ("You said ", text, "")]
        lines[-1] |= end
    return 200, "".join(json.dumps(line, ensure_ascii=False) + "\n" for line in lines)


@pytest.fixture
def server(monkeypatch):
    """A stand-in for Ollama with one model. Set `server.chat` to change how it answers."""

    def handle(received):
        if received.path == "/api/chat":
            stub.chats.append(received.json)
            return stub.chat(received.json)
        return 200, {
            "version": "0.24.0",
            "models": stub.models,
            "capabilities": ["completion", "tools"],
        }

    with StubServer(handle) as stub:
        stub.chat, stub.chats, stub.models = echo, [], [MODEL]
        monkeypatch.setenv("OLLAMA_HOST", stub.url)
        monkeypatch.delenv("GOLDFISH_MODEL")
        yield stub
