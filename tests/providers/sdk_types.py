"""Checks of a request body against the types in each provider's own SDK."""

from collections.abc import Iterator
from functools import cache

import anthropic.types
import ollama._types
import openai.types.chat
import openai.types.responses
from google.genai import types as gemini
from pydantic import TypeAdapter

OLLAMA_ROLES = ("system", "user", "assistant", "tool")

LIST_KEYS = dict.fromkeys(["ollama", "openai", "anthropic"], "messages") | {
    "gemini": "contents",
    "responses": "input",
}

adapter_for = cache(TypeAdapter)


def request_of(provider, fields):
    """`fields`, with whatever else the provider's type requires."""
    cap = {"max_tokens": 1} if provider == "anthropic" else {}
    return fields if provider == "gemini" else fields | {"model": "m"} | cap


def conform(kind, value):
    """Raise unless `value` has the type `kind`, with no unknown key at any depth."""
    _exhaust(adapter_for(kind).validate_python(value, extra="forbid"))


def _exhaust(value):
    """Pydantic checks a field typed Iterable only as it is read."""
    if isinstance(value, dict | list | Iterator):
        for item in value.values() if isinstance(value, dict) else value:
            _exhaust(item)


def _check_ollama(body):
    """The package's types lack ids and the truncation switches, so unknown keys must pass."""
    ollama._types.ChatRequest.model_validate(body)
    for message in body["messages"]:  # the request's own type lets any dict through
        images = [ollama.Image(value=image) for image in message.get("images", ())]
        assert ollama.Message.model_validate(message | {"images": images}).role in OLLAMA_ROLES


def _check_openai(body):
    typed = body | {"messages": _without_imitators_keys(body["messages"])}
    conform(openai.types.chat.completion_create_params.CompletionCreateParams, typed)


def _without_imitators_keys(value):
    """OpenAI's types lack the keys that other servers add to a reply, and need back."""
    if isinstance(value, list):
        return [_without_imitators_keys(item) for item in value]
    if not isinstance(value, dict):
        return value
    theirs = ("reasoning_content", "reasoning_details", "extra_content")
    return {key: _without_imitators_keys(item) for key, item in value.items() if key not in theirs}


def _check_responses(body):
    conform(openai.types.responses.response_create_params.ResponseCreateParams, body)
    # The request's type holds its items in a union, which hides an error in them.
    conform(list[openai.types.responses.ResponseInputItemParam], body["input"])


def _check_anthropic(body):
    typed = {key: value for key, value in body.items() if key != "temperature"}
    conform(anthropic.types.message_create_params.MessageCreateParams, typed)


def _check_gemini(body):
    kinds = {
        "contents": list[gemini.Content],
        "systemInstruction": gemini.Content,
        "system_instruction": gemini.Content,
        "tools": list[gemini.Tool],
        "generationConfig": gemini.GenerationConfig,
    }
    for key, value in body.items():
        conform(kinds[key], value)


CHECK_REQUEST = {
    "ollama": _check_ollama,
    "openai": _check_openai,
    "responses": _check_responses,
    "anthropic": _check_anthropic,
    "gemini": _check_gemini,
}
