"""The transport that makes the `ollama` package's calls like those of an `llm`."""

import json
from collections.abc import Iterator

import httpx
from ollama import ChatResponse
from pydantic import ValidationError

from goldfish.client.log import ALL_CALLS, Call, CallLog, characters_in
from goldfish.errors import ProviderError
from goldfish.providers.ollama.adapter import (
    CHAT_PATH,
    OllamaAdapter,
    odd_reply,
    read_chunks,
    read_reply,
)
from goldfish.providers.ollama.address import without_secrets


class PackageTransport(httpx.BaseTransport):
    """Adds the settings and the password that the package has no place for, and logs each chat."""

    def __init__(self, adapter: OllamaAdapter, log: CallLog, credentials: dict[str, str]) -> None:
        self._adapter = adapter
        self._log = log
        self._credentials = credentials

    def handle_request(self, request: httpx.Request) -> httpx.Response:
        if request.url.netloc == httpx.URL(self._adapter.url).netloc:
            for name, value in self._credentials.items():
                request.headers.setdefault(name, value)
        if not request.url.path.endswith(CHAT_PATH):
            return _with_a_safe_error(self._adapter.transport.handle_request(request))
        body = self._adapter.options.added_to(json.loads(request.read()))
        tools = [tool["function"]["name"] for tool in body.get("tools") or ()]
        call = Call(body.get("messages") or [], tools, error="No reply came.")
        call.streamed = body.get("stream", True)
        for log in (self._log, ALL_CALLS):
            log.add(call, characters_in(call.sent))
        headers = {name: v for name, v in request.headers.items() if name != "content-length"}
        response = self._adapter.transport.handle_request(
            httpx.Request(
                request.method,
                request.url,
                headers=headers,
                content=json.dumps(body),
                extensions=request.extensions,
            )
        )
        if not response.is_success:
            return _with_a_safe_error(response)
        return httpx.Response(response.status_code, stream=_CheckedStream(response, call))


def _with_a_safe_error(response: httpx.Response) -> httpx.Response:
    """The package shows an error's whole body, in which a server may echo the password."""
    if response.is_success:
        return response
    response.read()
    place = {name: value for name, value in response.headers.items() if name == "location"}
    return httpx.Response(response.status_code, headers=place, text=without_secrets(response.text))


class _CheckedStream(httpx.SyncByteStream):
    """Passes on only what the package can read, and gives the call its reply."""

    def __init__(self, response: httpx.Response, call: Call) -> None:
        self._response = response
        self._call = call

    def __iter__(self) -> Iterator[bytes]:
        chunks = []
        try:
            for chunk in read_chunks(self._response.iter_bytes()):
                if self._call.streamed and chunk.get("error"):  # the package reports that
                    chunk["error"] = without_secrets(str(chunk["error"]))
                else:
                    ChatResponse(**chunk)
                chunks.append(chunk)
                yield json.dumps(chunk).encode() + b"\n"
            if len(chunks) > 1 and not self._call.streamed:
                raise odd_reply("sent several replies in place of one")
            self._call.reply, self._call.error = read_reply(chunks, self._call.sent), None
        except ValidationError as error:
            field = ".".join(map(str, error.errors()[0]["loc"]))
            raise odd_reply(f"sent a reply whose {field!r} is missing or of a wrong type") from None
        except ProviderError as error:
            self._call.error = str(error)
            raise

    def close(self) -> None:
        self._response.close()
