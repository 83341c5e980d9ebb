"""Noticing a provider's own list, where one in the course's shape is needed."""

from typing import Any

from goldfish.errors import InvalidMessages

ROLES = ("tool", "function", "model", "developer")
ADVICE = (
    "Convert it first, with messages = goldfish.from_provider(...). Afterwards, "
    "goldfish.to_provider(messages, provider) turns it back."
)


def refuse_unconverted(messages: Any) -> None:
    """Its calls and results would go unseen: miscounted, or parted by a cut."""
    if isinstance(messages, dict) and messages.keys() & {"messages", "contents", "input"}:
        raise InvalidMessages(f"This is a whole request, not a list. {ADVICE}", code="unconverted")
    for index, message in enumerate(messages if isinstance(messages, list | tuple) else ()):
        if sign := _sign_of_a_provider(message):
            problem = f"messages[{index}] {sign}, as in a provider's own format."
            raise InvalidMessages(f"{problem} {ADVICE}", index, "unconverted")


def _sign_of_a_provider(message: Any) -> str:
    if not isinstance(message, dict):
        return "is an SDK's object" if hasattr(message, "model_dump") else ""
    if message.get("role") in ROLES:
        return f'has the role "{message["role"]}"'
    content, calls = message.get("content"), message.get("tool_calls")
    if type(content) is str and len(message) == 2 and "role" in message:
        return ""
    if "parts" in message or _dicts(content):
        return "is made of parts"
    if "type" in message and "role" not in message:
        return 'has a "type" and no role'
    if any("function" in call or "args" in call for call in _dicts(calls)):
        return 'has a tool call with no "arguments" of its own'
    return ""


def _dicts(value: Any) -> list[Any]:
    """The dicts in a list, and the fields of an SDK's objects in it."""
    items = value if isinstance(value, list) else ()
    items = [vars(item) if hasattr(item, "model_dump") else item for item in items]
    return [item for item in items if isinstance(item, dict)]
