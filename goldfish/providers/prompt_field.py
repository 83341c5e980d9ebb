"""Putting a system prompt back in the field of the request in which `from_provider` found it.

A program merges the translated fields into its own request. A prompt that came back under another
name, or inside the list, would then be there twice, and once more at every turn.
"""

from collections.abc import Callable
from typing import Any

from goldfish.messages.shape import Messages
from goldfish.providers.base import Json
from goldfish.providers.calls import opaque_data
from goldfish.providers.parts import text_parts

USUAL_FIELDS = {"anthropic": "system", "gemini": "system_instruction"}  # others use the list


class InConfig(dict[str, Any]):
    """The opaque data of a prompt that was in the `config` of a call to Gemini's SDK.

    The config must go back whole. It is an attribute and not an item, so that it is never saved or
    printed with the list: it may hold functions, and headers with a key.
    """

    config: Any


def with_prompt_in_its_field(
    messages: Messages, provider: str, translate: Callable[[Messages], Json]
) -> Json:
    """Translate the list, and give its system prompt the field and the parts that it came with."""
    messages = list(messages)
    prompt = next((message for message in messages if _is_marked(message, provider)), None)
    if prompt is None:
        return translate(messages)
    origin = opaque_data(prompt, provider)
    if provider not in USUAL_FIELDS:
        others = [message for message in messages if message is not prompt]
        return {origin["field"]: prompt["content"]} | translate(others)

    fields = translate(messages)
    fields.pop(USUAL_FIELDS[provider], None)
    system = [message for message in messages if message["role"] == "system"]
    texts = [text for message in system for text in text_parts(message, provider) if text.strip()]
    if isinstance(origin, InConfig):
        return {"config": _with_instruction(origin.config, origin["field"], texts)} | fields
    if provider == "gemini":
        return {origin["field"]: {"parts": [{"text": text} for text in texts]}} | fields
    return {origin["field"]: [{"type": "text", "text": text} for text in texts]} | fields


def _is_marked(message: Any, provider: str) -> bool:
    is_system = isinstance(message, dict) and message.get("role") == "system"
    return is_system and isinstance(opaque_data(message, provider).get("field"), str)


def _with_instruction(config: Any, field: str, texts: list[str]) -> Any:
    change = {field: texts[0] if len(texts) == 1 else texts}
    return config | change if isinstance(config, dict) else config.model_copy(update=change)
