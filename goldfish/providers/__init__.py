"""One adapter a provider. In each, `to_provider` is the pure part: it needs no SDK and no key."""

from importlib import import_module
from types import ModuleType
from typing import Any

from goldfish.errors import SetupError
from goldfish.messages.shape import Messages
from goldfish.providers.prompt_field import with_prompt_in_its_field
from goldfish.rules.refusal import explained_by_rules

PROVIDERS = ("ollama", "openai", "anthropic", "gemini", "responses")


def provider_module(provider: str) -> ModuleType:
    if provider not in PROVIDERS:
        raise SetupError(
            f"There is no provider called {provider!r}. Use one of: {', '.join(PROVIDERS)}.",
            "unknown-provider",
        )
    return import_module(f"{__name__}.{provider}")


def to_provider(messages: Messages, provider: str) -> dict[str, Any]:
    """The JSON-ready request fields that carry `messages` to `provider`."""
    module = provider_module(provider)
    with explained_by_rules(messages):
        return with_prompt_in_its_field(messages, provider, module.to_provider)
