"""What points the `openai` and `anthropic` packages at Ollama, or at its recordings."""

import json
from typing import Any, NamedTuple

import anthropic
import httpx
import httpx2

from goldfish.client.llm import LLM
from goldfish.connecting.connection import ollama_settings
from goldfish.errors import GoldfishError, ProviderError, SetupError
from goldfish.providers.ollama import server
from goldfish.recorded.compatible import COMPLETIONS, RESPONSES


class RequestFailed(ProviderError, anthropic.AnthropicError):
    """That package would hide any other kind of error behind "Connection error", and retry."""


class Wire(httpx2.Client):
    """An `http_client` for either package. `sent` holds the body of each request that it made."""

    def __init__(self, model: str, host: str, transport: httpx.BaseTransport, timeout: float):
        super().__init__(transport=httpx2.MockTransport(self._answer), trust_env=False)
        self.sent: list[Any] = []
        self._model, self._host = model, host
        self._ollama = httpx.Client(transport=transport, timeout=timeout)

    def _answer(self, request: httpx2.Request) -> httpx2.Response:
        try:
            return self._pass_on(request)
        except httpx.TransportError as error:
            failure = server.explain_transport_error(self._host, self._model, error)
        except GoldfishError as error:
            failure = error
        raise RequestFailed(str(failure))

    def _pass_on(self, request: httpx2.Request) -> httpx2.Response:
        if not str(request.url).startswith(f"{httpx2.URL(self._host)}/"):
            raise SetupError(
                f"This http_client reaches only {self._host}. For another server, leave it out."
            )
        content = request.read()
        if request.headers.get("Content-Type") == "application/json" and content:
            self.sent.append(json.loads(content))
            if request.url.path.endswith((COMPLETIONS, RESPONSES)):
                # Here Ollama's default is 1, whatever the model's own, and a small model rambles.
                content = json.dumps({"temperature": 0} | self.sent[-1]).encode()
        # The packages' headers stay behind, since they may hold a key from the environment.
        headers = {"Content-Type": "application/json"}
        response = self._ollama.request(
            request.method, str(request.url), content=content, headers=headers
        )
        if not response.is_success:
            status, said = response.status_code, response.text
            raise server.explain_failure(self._host, self._model, status, said)
        kind = {"Content-Type": response.headers.get("Content-Type", "application/json")}
        return httpx2.Response(response.status_code, headers=kind, content=response.content)


class SdkSettings(NamedTuple):
    model: str
    url: str
    wire: Wire


def sdk_settings(llm: LLM) -> SdkSettings:
    """What the two packages need to reach the same model as `llm`.

    Use it as `openai.OpenAI(base_url=url + "/v1", api_key="ollama", http_client=wire)`, or as
    `anthropic.Anthropic(base_url=url, api_key="ollama", http_client=wire)`.
    """
    model, options = ollama_settings(llm)
    return SdkSettings(model, options["host"], Wire(model, **options))
