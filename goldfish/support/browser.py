"""What the library does otherwise in a browser tab, which has no sockets and no terminal."""

import re
import sys
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    import httpx

IN_BROWSER = sys.platform == "emscripten"

GO_LIVE = 'If Ollama runs on this computer, name its model: `llm = connect("ollama:llama3.2")`.'
NO_CLOUD = (
    'A cloud provider cannot be used from this page. Use connect("recorded"), or your own '
    'Ollama with connect("ollama:NAME").'
)
_FOR_A_COMMAND = {
    r"[;.] `goldfish doctor` checks the set-up| with `goldfish doctor`": "",
    r"model with `goldfish model (\S+)`": r"model, such as \1",
    r"with `goldfish model[^`]*`": "in Ollama",
    r"`goldfish model (\S+)`": r"\1",
}
_HEADERS_SENT = ("content-type", "authorization")  # Ollama would refuse most others from a page


def without_commands(advice: str) -> str:
    for command, words in _FOR_A_COMMAND.items():
        advice = re.sub(command, words, advice)
    return advice


def unreachable(url: str) -> str:
    """A page is not told whether a server is down or has refused it."""
    from js import location

    return (
        f"No Ollama answers this page at {url}. It must be running, with its setting "
        f"OLLAMA_ORIGINS={location.origin}, and if the browser asks whether this page may reach "
        'your computer or network, allow it. Or go on with connect("recorded").'
    )


def fetch(
    method: str,
    url: str,
    headers: Iterable[tuple[str, str]] = (),
    body: bytes = b"",
    wait: float = 0,
) -> Any:
    """The answer arrives whole: only this kind of request works in a widget's callback."""
    from js import XMLHttpRequest
    from pyodide.ffi import to_js

    call = XMLHttpRequest.new()
    call.open(method, url, False)
    call.responseType, call.timeout = "arraybuffer", 1000 * wait
    for name, value in headers:
        call.setRequestHeader(name, value)
    call.send(to_js(body) if body else None)
    return call


def transport() -> "httpx.BaseTransport":
    import httpx
    from pyodide.ffi import JsException

    def send(request: httpx.Request) -> httpx.Response:
        headers = [pair for pair in request.headers.items() if pair[0] in _HEADERS_SENT]
        wait = request.extensions.get("timeout", {}).get("read") or 0
        try:
            call = fetch(request.method, str(request.url), headers, request.content, wait)
        except JsException as error:
            failure = httpx.ReadTimeout if error.name == "TimeoutError" else httpx.ConnectError
            raise failure(str(error)) from None
        kind = {"Content-Type": call.getResponseHeader("Content-Type") or "text/plain"}
        body = httpx.ByteStream(call.response.to_bytes())
        return httpx.Response(call.status, headers=kind, stream=body)

    return httpx.MockTransport(send)
