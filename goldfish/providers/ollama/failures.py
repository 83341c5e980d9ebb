"""Turn a failed chat request into an error that names the cause and the cure."""

from __future__ import annotations

import json
import re
from typing import TYPE_CHECKING

from goldfish.errors import (
    AuthenticationFailed,
    ContextOverflow,
    GoldfishError,
    ModelTimeout,
    ProviderError,
    RateLimited,
    SetupError,
)
from goldfish.providers.ollama import advice
from goldfish.providers.ollama.address import without_secrets
from goldfish.providers.ollama.models import find_model
from goldfish.support.paths import command

if TYPE_CHECKING:
    import httpx

LONGEST_QUOTE = 400
OVERFLOW = re.compile(r"exceeds the (model.s )?(available |maximum )?context|prompt too long")
MEMORY = re.compile(
    r"more system memory|out of memory|(unable|failed) to allocate|signal: killed|insufficient mem"
)
TOO_OLD = re.compile(r"newer version of ollama|unknown model architecture")


def explain_failure(url: str, model: str, status: int, body: str) -> GoldfishError:
    said, lowered = server_message(body), reason_in(body).lower()
    if overflow := OVERFLOW.search(lowered):
        # At the model's own maximum, which is all that MLX knows, num_ctx changes nothing.
        larger = "" if overflow[1] else ", or ask for a larger window with connect(num_ctx=...)"
        return ContextOverflow(
            f"The list does not fit the context window of {model} (Ollama said: {said}). "
            f"Shorten it with goldfish.trim{larger}."
        )
    if "does not support tools" in lowered:
        return advice.no_tools(model)
    if "does not support chat" in lowered:
        return advice.cannot_chat(model)
    if "does not support thinking" in lowered:
        return SetupError(f"{model} cannot think aloud. Leave think=True out.", "no-thinking")
    if MEMORY.search(lowered):
        return advice.too_little_memory(model, said)
    if TOO_OLD.search(lowered):
        return advice.too_old(f"it cannot run {model}")
    if status == 404:
        return _explain_not_found(url, model)
    if status in (401, 403):
        return AuthenticationFailed(str(advice.not_allowed(url)), status)
    if status == 429 or "server busy" in lowered:
        return RateLimited(f"The Ollama at {url} is busy. Wait a moment and try again.", status)
    return ProviderError(
        f"Ollama failed (HTTP {status}): {said}. `{command('doctor')}` checks the set-up.",
        status,
    )


def explain_transport_error(url: str, model: str, error: httpx.TransportError) -> GoldfishError:
    import httpx

    if isinstance(error, httpx.ConnectError | httpx.ConnectTimeout | httpx.ProxyError):
        return advice.unreachable(url)
    if isinstance(error, httpx.TimeoutException):
        return ModelTimeout(
            f"{model} did not answer in time. The first call is the slowest, since it loads the "
            "model, so try again; or allow longer with connect(timeout=...); or install a smaller "
            f"model with `{command(f'model {advice.SMALLEST_MODEL}')}`."
        )
    return ProviderError(
        f"The connection to {url} broke before {model} had finished. Ollama may have been stopped, "
        f"or have run out of memory. Try again; `{command('doctor')}` checks the set-up."
    )


def server_message(body: str) -> str:
    """Return the server's own words, on one short line, and never with a key or password."""
    said = " ".join(without_secrets(_error_in(body)).split())
    return said[:LONGEST_QUOTE].rstrip(".") or "no reason given"


def reason_in(body: str) -> str:
    """Return the server's words, to be matched and never shown: they may hold a password."""
    return " ".join(_error_in(body).split())


def _error_in(body: str) -> str:
    try:
        error = json.loads(body)["error"]
    except (ValueError, KeyError, TypeError, RecursionError):
        return body
    return str(error.get("message") or error) if isinstance(error, dict) else str(error)


def _explain_not_found(url: str, model: str) -> SetupError:
    try:
        find_model(url, model)
    except SetupError as error:
        return error
    return SetupError(
        f"Ollama lists {model}, but cannot find its files. "
        f"Install it again with `{command(f'model {model}')}`.",
        "model-missing",
    )
