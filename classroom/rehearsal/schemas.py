"""Making up a value that fits a JSON schema: a tool call's arguments, or a reply in JSON."""

import math
from typing import Any

from goldfish.linting.readers.shared import dig

DEEPEST = 8
NUMBERS = (7, 13)  # small, since a tool may take one for seconds to wait or things to do
_BY_FORMAT = {
    "date": "2030-01-0{}",
    "date-time": "2030-01-0{}T12:00:00Z",
    "time": "0{}:00:00",
    "email": "person{}@example.invalid",
    "uri": "https://example.invalid/{}",
    "uuid": "00000000-0000-4000-8000-00000000000{}",
}


def value_for(schema: Any, text: str, variant: int = 0) -> Any:
    """Fill `schema`, with `text` for any free string. Variants 0 and 1 differ where they can."""

    def fill(part: Any, depth: int) -> Any:
        if not isinstance(part, dict) or depth > DEEPEST:
            return text
        if isinstance(reference := part.get("$ref"), str):
            return fill(dig(schema, *reference.split("/")[1:]), depth + 1)
        if "const" in part:
            return part["const"]
        if choices := _listed(part.get("enum")):
            return choices[variant % len(choices)]
        options = _listed(part.get("anyOf") or part.get("oneOf") or part.get("allOf"))
        if options := [option for option in options if dig(option, "type") != "null"]:
            return fill(options[0], depth + 1)
        kinds = _listed(part.get("type")) or [part.get("type")]
        if "object" in kinds or "properties" in part:
            return {name: fill(inner, depth + 1) for name, inner in _wanted_fields(part).items()}
        if "array" in kinds:
            return [fill(part.get("items"), depth + 1)] if depth < DEEPEST / 2 else []
        if "integer" in kinds or "number" in kinds:
            return _number(part, variant)
        if "boolean" in kinds:
            return False
        pattern = _BY_FORMAT.get(str(part.get("format")))
        return pattern.format(variant + 1) if pattern else text

    return fill(schema, 0)


def _listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else []


def _wanted_fields(schema: dict[str, Any]) -> dict[str, Any]:
    """The required fields, or all of them if the schema requires none."""
    fields = schema.get("properties")
    if not isinstance(fields, dict):
        return {}
    required = _listed(schema.get("required"))
    return {name: part for name, part in fields.items() if name in required} or fields


def _number(schema: dict[str, Any], variant: int) -> int | float:
    number: int | float = NUMBERS[variant]
    lowest, highest = schema.get("minimum"), schema.get("maximum")
    if isinstance(lowest, int | float) and math.isfinite(lowest) and lowest > NUMBERS[0]:
        number = lowest + variant
    if isinstance(highest, int | float) and math.isfinite(highest):
        number = min(number, highest)
    return number
