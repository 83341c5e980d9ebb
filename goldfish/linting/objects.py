"""Turning the SDKs' message objects into the plain data that the SDKs would send."""

from collections import deque
from collections.abc import Mapping
from typing import Any

from goldfish.files.reading import MAX_DEPTH, too_deep

SDKS = {
    "openai.types.responses": "responses",
    "openai": "openai",
    "anthropic": "anthropic",
    "google": "gemini",
    "ollama": "ollama",
    "langchain": "langchain",
}
SCALARS = frozenset({str, int, float, bool, type(None), bytes})


class Flattener:
    """Copies data as dicts and lists, and notes in `sdks` whose objects it met."""

    def __init__(self) -> None:
        self.sdks: set[str] = set()
        # Keeping the original alive stops its id from being used again.
        self._shared: dict[tuple[int, int], tuple[object, object]] = {}

    def plain(self, value: Any, depth: int = 1) -> Any:
        if depth > MAX_DEPTH:
            raise too_deep()
        if depth < 8:
            return self._copy(value, depth + 1)
        key = (id(value), depth)  # or data that shares its parts could take for ever
        if key not in self._shared:
            self._shared[key] = (value, self._copy(value, depth + 1))
        return self._shared[key][1]

    def _copy(self, value: Any, depth: int) -> Any:
        if type(value) is not list and isinstance(value, (dict, Mapping)):
            return {
                key: item if type(item) in SCALARS else self.plain(item, depth)
                for key, item in value.items()
            }
        if isinstance(value, (list, tuple, deque)):
            return [item if type(item) in SCALARS else self.plain(item, depth) for item in value]
        if isinstance(value, type) or not hasattr(type(value), "model_dump"):
            return value
        module = type(value).__module__
        if sdk := next((form for start, form in SDKS.items() if module.startswith(start)), None):
            self.sdks.add(sdk)
        try:
            fields = value.model_dump(exclude_none=True, warnings=False)
        except (TypeError, ValueError):
            return value
        return self._copy(as_sent(fields), depth)


def as_sent(fields: Any) -> Any:
    """Of Anthropic's `Message`, only the role and content belong in a history."""
    if isinstance(fields, dict) and fields.get("type") == "message" and "usage" in fields:
        return {"role": fields.get("role"), "content": fields.get("content")}
    return fields
