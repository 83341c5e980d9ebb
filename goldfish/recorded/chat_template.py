"""The recorded model's chat template in Python, for lists whose prompt was never recorded.

It gives the string that Ollama makes from the template in data/Modelfile. The live tests compare
the two. Messages and tools are in Ollama's own format.
"""

import json
from collections.abc import Iterator
from typing import Any, Literal, NamedTuple

from goldfish.messages.shape import Message, Messages
from goldfish.providers.base import Json

Source = Literal["messages", "tools", "template"]

_DEFAULT_SYSTEM_PROMPT = "You are a helpful AI assistant."
_BEFORE_TOOLS = "\n\nYou have access to the following tools:\n<tools>["
_AFTER_TOOLS = """]</tools>

When a tool is needed, reply in exactly this format with no other text:
<tool_call>[
{"name": "func_name1", "arguments": {"argument1": "value1", "argument2": "value2"}},
... (more tool calls as required)
]</tool_call>"""
_BEFORE_RESULT = "<|im_start|>user\nTool results, in the order of the calls:\n"
_AFTER_RESULT = "\n\nUse them to answer my question in one plain sentence.<|im_end|>\n"

# Ollama keeps only these fields of a tool's schema, and writes them in this order.
_PARAMETERS_FIELDS = ("type", "$defs", "items", "required", "properties")
_PROPERTY_FIELDS = ("anyOf", "type", "items", "description", "enum", "properties", "required")
_ESCAPED_BY_OLLAMA = {ord(sign): f"\\u{ord(sign):04x}" for sign in "<>&\u2028\u2029"}


class Part(NamedTuple):
    """A stretch of the prompt, and where its text came from."""

    text: str
    source: Source = "template"


def prompt_text(messages: Messages, tools: list[Json]) -> str:
    """Return the prompt for `messages`, as one string."""
    return "".join(part.text for part in lay_out(messages, tools))


def lay_out(messages: Messages, tools: list[Json]) -> Iterator[Part]:
    """Yield the prompt for `messages`, part by part."""
    system = "\n\n".join(_text(message) for message in messages if message["role"] == "system")
    yield Part("<|im_start|>system\n")
    yield Part(system, "messages") if system else Part(_DEFAULT_SYSTEM_PROMPT)
    is_answering = bool(messages) and messages[-1]["role"] == "tool"
    if tools and not is_answering:
        yield Part(_BEFORE_TOOLS)
        yield Part(", ".join(_as_json(_tool(tool)) for tool in tools), "tools")
        yield Part(_AFTER_TOOLS)
    yield Part("<|im_end|>\n")
    for message in _neighbours_joined(messages):
        if message["role"] == "tool":
            yield from (Part(_BEFORE_RESULT), Part(_text(message), "messages"), Part(_AFTER_RESULT))
        elif message["role"] in ("user", "assistant"):
            yield Part(f"<|im_start|>{message['role']}\n")
            yield from _body_of(message)
            yield Part("<|im_end|>\n")
    yield Part("<|im_start|>assistant\n")


def _text(message: Message) -> str:
    return str(message.get("content") or "")


def _neighbours_joined(messages: Messages) -> Messages:
    """Ollama adds a message's text to the one before it, if they have the same role."""
    joined: Messages = []
    for message in messages:
        if joined and joined[-1]["role"] == message["role"] != "tool":
            joined[-1] = joined[-1] | {"content": f"{_text(joined[-1])}\n\n{_text(message)}"}
        else:
            joined.append(message)
    return joined


def _body_of(message: Message) -> list[Part]:
    if message["role"] != "assistant" or not message.get("tool_calls"):
        return [Part(_text(message), "messages")]
    calls = []
    for call in message["tool_calls"]:
        name, arguments = call["function"]["name"], call["function"].get("arguments") or {}
        calls.append(f'{{"name": "{name}", "arguments": {_as_json(_keys_sorted(arguments))}}}')
    return [Part("<tool_call>["), Part(", ".join(calls), "messages"), Part("]</tool_call>")]


def _tool(tool: Json) -> Json:
    function = tool.get("function") or {}
    kept = {
        "name": function.get("name"),
        "description": function.get("description") or "",
        "parameters": _schema(function.get("parameters") or {}, _PARAMETERS_FIELDS),
    }
    return {"type": "function", "function": kept}


def _schema(schema: Json, fields: tuple[str, ...] = _PROPERTY_FIELDS) -> Json:
    kept: Json = {}
    for field in fields:
        value = schema.get(field)
        if field == "properties" and value is not None:
            kept[field] = {name: _schema(value[name]) for name in sorted(value)}
        elif field == "anyOf" and value:
            kept[field] = [_schema(inner) for inner in value]
        elif value or value == {}:
            kept[field] = _keys_sorted(value)
    return kept


def _keys_sorted(value: Any) -> Any:
    """Copy a value that Ollama has no type for. It sorts the keys, and writes 2.0 as 2."""

    def number(text: str) -> float:
        return int(float(text)) if float(text).is_integer() else float(text)

    return json.loads(json.dumps(value, sort_keys=True), parse_float=number)


def _as_json(value: Any) -> str:
    compact = json.dumps(value, ensure_ascii=False, separators=(",", ":"))
    return compact.translate(_ESCAPED_BY_OLLAMA)
