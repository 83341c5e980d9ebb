"""Turn whatever an SDK raises into one error that names a cause and a next step."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from goldfish.errors import (
    AuthenticationFailed,
    ContextOverflow,
    GoldfishError,
    ModelTimeout,
    ProviderError,
    RateLimited,
)
from goldfish.providers.reading import BrokenReply, ReportedFailure
from goldfish.providers.redaction import HIDDEN, redact
from goldfish.providers.vendor import Vendor
from goldfish.support.text import shorten

LONGEST_QUOTE = 400
LINT = "Look for the cause with goldfish.lint(messages)."
OVERFLOW = re.compile(
    r"context_length_exceeded|maximum context length|prompt is too long|request_too_large"
    r"|exceeds? (the )?(maximum number of tokens|context (length|limit|window)|available context)"
)
# Gemini says so with a 400.
BAD_KEY = re.compile(r"API_KEY_INVALID|API key (not valid|expired)|pass a valid API key")
NO_CREDIT = re.compile(r"insufficient_quota|credit balance")
RESPONSES_ONLY = re.compile(r"reasoning_effort|/responses|Responses API", re.IGNORECASE)
KEY_LIKE = re.compile(r"\b(sk-|AIza)[\w*.-]{8,}")  # servers also echo keys with the middle starred
# A server blames the list by naming a place in it, or something that only a list has.
IN_THE_LIST = re.compile(
    r"\b(messages|contents|input)(\[\d|\.\[?\d)|^(messages|contents|input)(:|$)|\.contents\b"
    r"|['\"`](messages|contents?|input|tool_calls)['\"`]|\bcontents(\.parts| (is|are|must))"
    r"|\b(tool_use|tool_result|tool_call_id|function_call_output|thought_signature)\b"
    r"|\b(tool|user|assistant|system|model|last|first|final) (message|turn|role)s?\b"
    r"|\bmessages? (with role|order|must|content)|\broles? must|(valid|unexpected) role"
    r"|\bfunction[ _](call|response)s? (turn|part|and response)|no tool (call|output) found"
    r"|content blocks?\b|tool.call.id|provided without its required|duplicate item|input messages",
    re.IGNORECASE,
)
IN_THE_TOOLS = re.compile(r"\btools(\[\d|\.\d)|schema for function", re.IGNORECASE)

# An error in mid-stream comes after a status of 200, so only its type tells what it is.
STATUS_OF_TYPE = {
    "invalid_request_error": 400,
    "authentication_error": 401,
    "rate_limit_error": 429,
    "rate_limit_exceeded": 429,
    "api_error": 500,
    "server_error": 500,
    "overloaded_error": 529,
}


@dataclass(frozen=True)
class Endpoint:
    """Who was asked, as far as an error message needs to know."""

    provider: str
    vendor: Vendor
    model: str
    key_variable: str
    timeout: float


def explain(error: Exception, endpoint: Endpoint, keys: Iterable[str]) -> GoldfishError:
    if isinstance(error, GoldfishError):
        return error
    name = endpoint.vendor.name
    said = _quote(_words(error), keys)
    # Three SDKs and two HTTP libraries share no base class, but they agree on names.
    kinds = {kind.__name__ for kind in type(error).__mro__}
    if kinds & {"APITimeoutError", "TimeoutException", "TimeoutError"}:
        return ModelTimeout(
            f"{name} sent nothing for {endpoint.timeout:g} seconds. Send again, or allow longer"
            " with connect(..., timeout=SECONDS)."
        )
    if kinds & {"APIConnectionError", "TransportError", "ConnectionError", "InvalidURL"}:
        return ProviderError(
            f"The connection to {name} could not be made, or was lost. Check the network, and"
            f" {endpoint.vendor.url_variable} if you have set it, then send again."
        )
    if "APIError" in kinds or isinstance(error, ReportedFailure):
        return _refusal(error, said, endpoint)
    if isinstance(error, BrokenReply):
        return ProviderError(f"{name} {said}. Send again.")
    check_the_url = f"Check {endpoint.vendor.url_variable}, if you have set it."
    return ProviderError(
        f"The {name} SDK could not write the request or read the answer."
        f" {LINT if _blames_the_list(error) else check_the_url} {type(error).__name__}: {said}"
    )


def _refusal(error: Exception, said: str, endpoint: Endpoint) -> GoldfishError:
    name, status = endpoint.vendor.name, _status(error)
    everything = f"{error} {_details(error)}"
    if status == 401 or BAD_KEY.search(everything):
        return AuthenticationFailed(  # with no quotation: this is where servers echo the key
            f"{name} did not accept the key in {endpoint.key_variable}. Check that it is whole"
            " and still active, set it again, and restart JupyterLab.",
            status,
        )
    if status == 413 or (status != 429 and OVERFLOW.search(everything)):
        return ContextOverflow(
            f"The list is too long for {endpoint.model}. Shorten it with goldfish.trim,"
            f" clear_results or summarise. {name} said: {said}"
        )
    kind, advice = _advice(status, everything, _blames_the_list(error), endpoint)
    number = f" (HTTP {status})" if status else ""
    return kind(f"{name} {advice} It said{number}: {said}", status)


def _advice(
    status: int | None, text: str, blames_the_list: bool, endpoint: Endpoint
) -> tuple[type[ProviderError], str]:
    if status == 402 or NO_CREDIT.search(text):
        return ProviderError, "has no credit left on this account. Add some, or use a local model."
    if status == 403:
        return AuthenticationFailed, (
            f"does not let the key in {endpoint.key_variable} use {endpoint.model}."
            " Check the key's permissions."
        )
    if endpoint.provider == "openai" and status in (400, 404) and RESPONSES_ONLY.search(text):
        return ProviderError, (
            f"takes this request for {endpoint.model} only on its Responses API. Use"
            f' connect("responses:{endpoint.model}"), with the same list.'
        )
    if "invalid_encrypted_content" in text or "Items are not persisted" in text:
        return ProviderError, (
            "cannot read the reasoning that an earlier reply left in the list. Delete the"
            ' "opaque" key of each tool call, then send again.'
        )
    if status == 404:
        return ProviderError, (
            f"has no model called {endpoint.model!r} for this key. Check the name, and"
            f" {endpoint.vendor.url_variable} if you have set it."
        )
    if status == 429:
        return RateLimited, "is limiting this key's requests. Wait a minute, then send again."
    if status is None:
        return ProviderError, "reported an error in place of the reply."
    if status >= 500:
        return ProviderError, "had a fault on its own side. Wait a little, then send again."
    if blames_the_list:
        return ProviderError, f"rejected the request. {LINT}"
    if "temperature" in text:
        return ProviderError, "rejected the request. Leave temperature out for this model."
    return ProviderError, "rejected the request."


def _blames_the_list(error: Exception) -> bool:
    words = [_words(error), str(_details(error).get("param") or "")]
    return any(map(IN_THE_LIST.search, words)) and not any(map(IN_THE_TOOLS.search, words))


def _details(error: Exception) -> dict[str, Any]:
    """The provider's own error object, wherever this SDK keeps it."""
    body = getattr(error, "body", None) or getattr(error, "details", None)
    if isinstance(body, list) and body:  # Gemini's imitation of Chat Completions wraps it in one
        body = body[0]
    inner = body.get("error", body) if isinstance(body, dict) else body
    if isinstance(inner, str):
        return {"message": inner}
    return inner if isinstance(inner, dict) else {}


def _words(error: Exception) -> str:
    details = _details(error)
    return str(details.get("message") or details.get("detail") or details or error)


def _status(error: Exception) -> int | None:
    status = getattr(error, "status_code", None) or getattr(error, "code", None)
    if isinstance(status, int) and status != 200:
        return status
    code = _details(error).get("code")
    if isinstance(code, int) and 400 <= code < 600:
        return code
    labels = [str(_details(error).get(key)) for key in ("code", "type")]
    return next((STATUS_OF_TYPE[label] for label in labels if label in STATUS_OF_TYPE), None)


def _quote(text: str, keys: Iterable[str]) -> str:
    text = " ".join(KEY_LIKE.sub(HIDDEN, redact(text, keys)).split())
    return shorten(text, LONGEST_QUOTE)
