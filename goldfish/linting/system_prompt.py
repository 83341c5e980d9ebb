"""The system prompt that a request keeps beside its list."""

import json
from collections.abc import Iterator
from typing import Any, NamedTuple

from goldfish.linting.readers.shared import dig
from goldfish.rules.reader import Raw

GEMINI_FIELDS = ("systemInstruction", "system_instruction")
FIELDS = ("system", "instructions", *GEMINI_FIELDS)
NOT_TEXT = None  # stands among the texts for a picture, or the like


class Prompt(NamedTuple):
    """`config` is the SDK's config that has `field`, or None if the request itself has it."""

    field: str
    texts: list[str | None]
    config: Any = None


def prompts_beside(request: Raw) -> list[Prompt]:
    """Every system prompt in the request's own fields. A sound request has one at most."""
    config = request.get("config")
    settings = config if isinstance(config, dict) else getattr(config, "__dict__", {})
    found = [Prompt(field, texts_in(request.get(field))) for field in FIELDS]
    found += [Prompt(field, texts_in(settings.get(field)), config) for field in GEMINI_FIELDS]
    return [prompt for prompt in found if prompt.texts]


def texts_in(value: Any) -> list[str | None]:
    """The texts in a string, a part, a list of parts, or a message that has such a list."""
    return [text for text in _texts(value) if text != ""]


def _texts(value: Any) -> Iterator[str | None]:
    value = getattr(value, "__dict__", value)  # an SDK's object
    if isinstance(value, list | tuple):
        for item in value:
            yield from _texts(item)
    elif isinstance(value, str):
        yield value
    elif keys := [key for key in ("parts", "text", "content") if dig(value, key) is not None]:
        yield from _texts(value[keys[0]])
    elif isinstance(value, dict) and "json" in value:
        yield json.dumps(value["json"], ensure_ascii=False, default=str)
    elif value is not None and not dig(value, "cachePoint"):
        yield NOT_TEXT
