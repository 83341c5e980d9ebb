"""Describe tools to a model. It never sees a function: only a name, a description and a schema."""

import json
import re
import types
import typing
from collections import abc
from collections.abc import Callable, Mapping
from typing import Any

from goldfish.errors import InvalidTool
from goldfish.providers.base import Json, ToolSchema

NAME = re.compile(r"[A-Za-z_][A-Za-z0-9_-]{0,63}")  # what all four providers accept
SCHEMA_KEYS = ("parameters", "input_schema", "parameters_json_schema")
# These mark a date, a class or an Enum, where the function would be handed plain JSON.
NOT_PLAIN_JSON = {"format", "title", "$ref"}
SCALARS = {str: "string", int: "integer", float: "number", bool: "boolean"}


def tool_schemas(tools: Any) -> list[ToolSchema]:
    """One schema a tool, from a list of functions and JSON schemas, or a dict of them by name."""
    schemas = [_schema(tool, name) for name, tool in _named(tools)]
    names = [schema["name"] for schema in schemas]
    for name in names:
        if not (isinstance(name, str) and NAME.fullmatch(name)):
            raise InvalidTool(
                f"{name!r} cannot be a tool's name. Use up to 64 ASCII letters, digits, _ and -,"
                ' starting with a letter. To name a function, pass {"its_name": function}.'
            )
        if names.count(name) > 1:
            raise InvalidTool(f"Two tools are called {name!r}. Rename one, or leave it out.")
    return schemas


def _named(tools: Any) -> list[tuple[Any, Any]]:
    if tools is None:
        return []
    if isinstance(tools, Mapping):
        if not any(isinstance(value, str) for value in tools.values()):
            return list(tools.items())
    elif isinstance(tools, abc.Iterable) and not isinstance(tools, str | bytes):
        return [(None, tool) for tool in tools]
    raise InvalidTool(
        f"tools must be a list, not of type {type(tools).__name__}."
        " Write tools=[get_weather], with the brackets, even for one tool."
    )


def _schema(tool: Any, name: Any) -> ToolSchema:
    if isinstance(tool, Mapping):
        return _from_json(tool, name)
    if callable(tool):
        return _from_function(tool, name or getattr(tool, "__name__", None))
    raise InvalidTool(
        f"A tool is a function or a JSON schema, not a {type(tool).__name__}. Pass the function"
        " itself, with no quotes and without calling it: tools=[get_weather]."
    )


def _from_json(tool: Mapping[str, Any], name: Any) -> ToolSchema:
    if isinstance(tool.get("function"), Mapping):  # OpenAI's and Ollama's wrapping
        tool = tool["function"]
    name = name or tool.get("name") or tool.get("title")
    if name is None:
        raise InvalidTool(
            "A tool's schema has no name. Write it as"
            ' {"name": ..., "description": ..., "parameters": {"type": "object", ...}}.'
        )
    description = tool.get("description") or ""
    bare = {key: tool[key] for key in tool if key not in ("name", "title", "description")}
    parameters = next((tool[key] for key in SCHEMA_KEYS if key in tool), None)
    if parameters is None:
        parameters = bare if "properties" in bare else {}
    if not (isinstance(description, str) and _describes_an_object(parameters)):
        raise InvalidTool(
            f"The tool {name!r} needs text as its description, and as its parameters a schema"
            ' such as {"type": "object", "properties": {"city": {"type": "string"}}}.'
        )
    try:
        text = json.dumps({"type": "object", "properties": {}, **parameters}, allow_nan=False)
    except (TypeError, ValueError, RecursionError) as error:
        raise InvalidTool(
            f"The schema of the tool {name!r} is not JSON: {error}."
            ' Name types as text, such as "string" or "integer".'
        ) from None
    return {"name": name, "description": description, "parameters": json.loads(text)}


def _describes_an_object(schema: Any) -> bool:
    if not isinstance(schema, Mapping):
        return False
    if "type" in schema:
        return bool(schema["type"] == "object")
    return not schema or "properties" in schema


def _from_function(function: Callable[..., Any], name: Any) -> ToolSchema:
    import inspect

    try:
        signature = inspect.signature(function)
    except (TypeError, ValueError):
        raise InvalidTool(
            f"Python cannot tell which parameters {name!r} has. Wrap it in a function of your own."
        ) from None
    source = inspect.unwrap(getattr(function, "func", function))  # a partial keeps it in .func
    description, notes = _read_docstring(inspect.getdoc(source) or "")
    properties, required = {}, []
    for key, parameter in signature.parameters.items():
        if parameter.kind in (parameter.VAR_POSITIONAL, parameter.VAR_KEYWORD):
            continue
        where = f"The parameter {key!r} of the tool {name!r}"
        if parameter.kind is parameter.POSITIONAL_ONLY:
            raise InvalidTool(f"{where} cannot be passed by name. Wrap the tool in a function.")
        annotation = Any if parameter.annotation is parameter.empty else parameter.annotation
        hint = _evaluated(annotation, getattr(source, "__globals__", {}), where)
        properties[key] = _type_schema(hint, where, omissible=parameter.default is None)
        if key in notes:
            properties[key].setdefault("description", notes[key])
        if parameter.default is parameter.empty:
            required.append(key)
        elif _is_json_scalar(parameter.default):
            properties[key]["default"] = parameter.default
    parameters = {"type": "object", "properties": properties, "required": required}
    return {"name": name, "description": description, "parameters": parameters}


def _is_json_scalar(value: Any) -> bool:
    return type(value) in (str, int, bool) or (type(value) is float and abs(value) < float("inf"))


def _read_docstring(text: str) -> tuple[str, dict[str, str]]:
    """What the function does, and what each parameter means."""
    if "\n" not in text:
        return text.strip(), {}
    import docstring_parser

    try:
        parsed = docstring_parser.parse(text)
    except docstring_parser.ParseError:
        return text.strip(), {}
    notes = {p.arg_name: " ".join(p.description.split()) for p in parsed.params if p.description}
    return ((parsed.description or "") if notes else text).strip(), notes


def _evaluated(annotation: Any, namespace: dict[str, Any], where: str) -> Any:
    """One annotation at a time, so that a return type which cannot be found does no harm."""
    holder = types.SimpleNamespace(__annotations__={"hint": annotation})
    try:
        return typing.get_type_hints(holder, namespace, include_extras=True)["hint"]
    except Exception as error:  # a quoted annotation can be any expression
        raise InvalidTool(
            f"{where} is annotated {annotation!r}, which cannot be read: {error}."
            " Import the names that it uses, or use a type such as str."
        ) from None


def _type_schema(hint: Any, where: str, omissible: bool) -> Json:
    """Where None is the default, the model leaves the argument out and need not write null."""
    if type(hint) is type and hint in SCALARS:  # most are, and pydantic is slow to say so
        return {"type": SCALARS[hint]}
    from pydantic import PydanticUserError, TypeAdapter

    try:
        schema = _normalised(TypeAdapter(hint).json_schema(), any_values="Any" in repr(hint))
    except (PydanticUserError, TypeError, ValueError):
        raise InvalidTool(
            f"{where} is annotated {hint!r}, but a model can only write JSON. Use str, int, float,"
            " bool, Literal, list or dict, or describe the tool with a JSON schema."
        ) from None
    if omissible and "anyOf" in schema:
        options = [option for option in schema.pop("anyOf") if option != {"type": "null"}]
        schema |= options[0] if len(options) == 1 else {"anyOf": options}
    # pydantic ignores a plain string in Annotated, which may itself be inside an Optional.
    notes = [note for part in (hint, *typing.get_args(hint)) for note in _notes(part)]
    return schema | ({"description": notes[0]} if notes else {})


def _notes(hint: Any) -> list[str]:
    return [note for note in getattr(hint, "__metadata__", ()) if isinstance(note, str)]


def _normalised(schema: Json, any_values: bool) -> Json:
    """In the few keywords that every provider takes. Recordings are keyed by this form."""
    if NOT_PLAIN_JSON & schema.keys():
        raise TypeError
    for keyword in ("uniqueItems", "propertyNames"):
        schema.pop(keyword, None)
    if "const" in schema:
        schema["enum"] = [schema.pop("const")]
    if places := schema.pop("prefixItems", None):  # a tuple
        del schema["minItems"], schema["maxItems"]
        kinds = [place for index, place in enumerate(places) if place not in places[:index]]
        schema["items"] = kinds[0] if len(kinds) == 1 else {"anyOf": kinds}
    if schema.get("additionalProperties") is True:  # dict, or dict[str, Any]
        del schema["additionalProperties"]
        schema |= {"additionalProperties": {}} if any_values else {}
    nested = [schema[key] for key in ("items", "additionalProperties") if key in schema]
    for inner in nested + schema.get("anyOf", []):
        _normalised(inner, any_values)
    return schema
