"""Choosing who answers: a live model, or the recordings."""

import os
from typing import Any, Literal, NamedTuple

from goldfish.client.llm import LLM
from goldfish.errors import GoldfishError, SetupError
from goldfish.providers import PROVIDERS, provider_module
from goldfish.providers.ollama.adapter import OllamaAdapter, OllamaOptions
from goldfish.support import browser

_RECORDED_URL = "http://recordings.invalid"  # only a label: nothing connects to it


def connect(
    model: str | None = None,
    *,
    num_ctx: int | None = None,
    overflow: Literal["raise", "drop"] = "raise",
    think: bool = False,
    timeout: float = OllamaOptions.timeout,
) -> LLM:
    """Connect to "provider:model", or to "recorded", or to "recorded:smollm3", which thinks.

    With no name: GOLDFISH_MODEL, else a suitable model on a running Ollama, else the recordings.
    A model that was named is never replaced by another.

    `think` asks for the model's thinking, which arrives in `reply.thinking`.
    Only Ollama and its recordings take `num_ctx` (the size of the window), and
    `overflow="drop"`, which lets the server silently drop the oldest messages.
    """
    if overflow not in ("raise", "drop"):
        raise SetupError(f'overflow is {overflow!r}. It must be "raise" or "drop".')
    if num_ctx is not None and (not isinstance(num_ctx, int) or num_ctx < 1):
        raise SetupError(f"num_ctx is {num_ctx!r}. It must be a whole number of tokens, like 4096.")
    if not isinstance(timeout, int | float) or not 0 < timeout < 1e9:
        raise SetupError(f"timeout is {timeout!r}. It must be a number of seconds, like 300.")
    name = model if model is not None else os.environ.get("GOLDFISH_MODEL", "").strip() or None
    provider, model_name = _split(name) if name is not None else ("", "")

    if provider in ("", "ollama", "recorded"):
        options = OllamaOptions(timeout, num_ctx, overflow == "drop", think)
        if provider == "recorded":
            # Code that names the recordings wants them, even where a live model is there.
            return _recorded(options, name=model_name, advises=model is None)
        return _on_ollama(model_name, options, or_recorded=not provider)
    if browser.IN_BROWSER:
        raise SetupError(browser.NO_CLOUD)
    if num_ctx or overflow == "drop":
        raise SetupError(
            f"num_ctx and overflow='drop' are Ollama's settings, and {name} has neither. "
            'Leave them out, or use connect("recorded", ...).'
        )
    if think and provider == "openai":
        raise SetupError(
            "OpenAI shows thinking only on its Responses API. Leave think out, or use "
            f'connect("responses:{model_name}", think=True).'
        )
    return LLM(provider_module(provider).Adapter(model_name, timeout, think), str(name), "live")


def _split(name: object) -> tuple[str, str]:
    provider, _, model = str(name).strip().partition(":")
    if (provider in PROVIDERS and model) or provider in ("recorded", "ollama"):
        return provider, model
    raise SetupError(
        f'{name!r} does not name a model. Write "provider:model", such as "ollama:gemma4", or '
        f'"recorded". The providers are {", ".join(PROVIDERS)}.',
        "unknown-provider",
    )


def _on_ollama(model: str, options: OllamaOptions, *, or_recorded: bool) -> LLM:
    from goldfish.providers.ollama import server
    from goldfish.providers.ollama.going_live import go_live

    url = server.server_url()
    try:
        if model:
            server.require_model(url, model)
        else:
            model = server.choose_model(url)
    except GoldfishError as error:
        if not or_recorded:
            raise
        # Having no Ollama is the ordinary case. A server that is there but unfit needs its reason.
        ordinary = getattr(error, "code", "") in ("not-installed", "not-running")
        named_a_host = bool(os.environ.get("OLLAMA_HOST"))
        note = go_live() if ordinary and not named_a_host else str(error)
        return _recorded(options, note, advises=True)
    adapter = OllamaAdapter(url, model, server.http_transport(url), options, is_live=True)
    return LLM(adapter, f"ollama:{model}", "live")


def _recorded(options: OllamaOptions, note: str = "", name: str = "", advises: bool = False) -> LLM:
    from goldfish.recorded.transport import recordings

    model, transport = recordings(name)
    transport.advises = advises
    return LLM(OllamaAdapter(_RECORDED_URL, model, transport, options), model, "recorded", note)


class OllamaSettings(NamedTuple):
    model: str
    client_options: dict[str, Any]


def ollama_settings(llm: LLM) -> OllamaSettings:
    """What the `ollama` package needs to reach the same model as `llm`, and to share its log.

    Use it as `ollama.Client(**client_options).chat(model=model, ...)`.
    """
    from goldfish.connecting.ollama_package import PackageTransport
    from goldfish.providers.ollama import server

    adapter = llm.adapter
    if not isinstance(adapter, OllamaAdapter):
        print(f"The ollama package cannot reach {llm.name}, so its calls go to the recordings.")
        adapter = _recorded(OllamaOptions()).adapter
        assert isinstance(adapter, OllamaAdapter)
    # The password travels in the transport, since a learner may print the options.
    credentials = {} if adapter.url == _RECORDED_URL else server.auth_headers()
    transport = PackageTransport(adapter, llm.log, credentials)
    options = {"host": adapter.url, "transport": transport, "timeout": adapter.options.timeout}
    return OllamaSettings(adapter.model, options)
