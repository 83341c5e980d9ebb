import datetime
import functools
from typing import Annotated, Any, Literal, Optional

import pytest
from pydantic import Field

from goldfish.client.tools import tool_schemas
from goldfish.errors import InvalidTool
from tests.providers.service import get_weather

PARAMETERS = {"type": "object", "properties": {"city": {"type": "string"}}, "required": ["city"]}
NAMED = {"name": "get_weather", "description": "The weather in a city now."}
SCHEMA = NAMED | {"parameters": PARAMETERS}


def taking(annotation):
    def tool(value): ...

    tool.__annotations__ = {"value": annotation, "return": "NotDefinedAnywhere"}
    return tool


def parameters_of(tool):
    return tool_schemas([tool])[0]["parameters"]


@pytest.mark.parametrize(
    "tools",
    [
        [get_weather],
        {"get_weather": get_weather},
        {"get_weather": get_weather}.values(),
        {"get_weather": functools.partial(get_weather)},
        [functools.cache(get_weather)],
        [SCHEMA],
        [{"type": "function", "function": SCHEMA}],
        [NAMED | {"input_schema": PARAMETERS}],
        [NAMED | PARAMETERS],
    ],
)
def test_every_way_of_giving_a_tool_gives_one_schema(tools):
    """Recordings are keyed by this, so it must not drift."""
    assert tool_schemas(tools) == [SCHEMA]


@pytest.mark.parametrize(
    ("annotation", "schema"),
    [
        (bool, {"type": "boolean"}),
        ("float", {"type": "number"}),
        (list["int"], {"type": "array", "items": {"type": "integer"}}),
        (tuple[int, ...], {"type": "array", "items": {"type": "integer"}}),
        (list, {"type": "array", "items": {}}),
        (dict[str, int], {"type": "object", "additionalProperties": {"type": "integer"}}),
        ("Literal['c', 'f']", {"type": "string", "enum": ["c", "f"]}),
        (Optional[int], {"anyOf": [{"type": "integer"}, {"type": "null"}]}),  # noqa: UP045
        (dict, {"type": "object"}),
        (dict[str, Any], {"type": "object", "additionalProperties": {}}),
        (set[Literal["c"]], {"type": "array", "items": {"type": "string", "enum": ["c"]}}),
        (tuple[float, float], {"type": "array", "items": {"type": "number"}}),
        (Annotated[int, Field(ge=1)], {"type": "integer", "minimum": 1}),
        (Annotated[int, "Days ahead."], {"type": "integer", "description": "Days ahead."}),
    ],
)
def test_annotations(annotation, schema):
    assert parameters_of(taking(annotation))["properties"] == {"value": schema}


def test_a_parameter_with_a_default_may_be_left_out():
    def forecast(city, unit: Literal["c", "f"] = "c", *args, days: int | None = None, **rest): ...

    assert parameters_of(forecast) == {
        "type": "object",
        "properties": {
            "city": {},
            "unit": {"type": "string", "enum": ["c", "f"], "default": "c"},
            "days": {"type": "integer"},
        },
        "required": ["city"],
    }


@pytest.mark.parametrize(
    "section",
    [
        "Args:\n    value: A town\n        or city.",
        ":param value: A town or city.",
        "Parameters\n----------\nvalue : str\n    A town or city.",
    ],
)
def test_a_docstring_describes_the_parameters(section):
    tool = taking(str)
    tool.__doc__ = f"Look it up.\n\n{section}"
    [schema] = tool_schemas([tool])
    assert schema["description"] == "Look it up."
    assert schema["parameters"]["properties"]["value"]["description"] == "A town or city."


def test_a_schema_is_copied():
    assert parameters_of(SCHEMA)["properties"] is not PARAMETERS["properties"]


@pytest.mark.parametrize(
    ("tools", "cause"),
    [
        (get_weather, "must be a list"),
        (SCHEMA, "must be a list"),
        (["get_weather"], "no quotes"),
        ([lambda city: city], "cannot be a tool's name"),
        ([get_weather, SCHEMA], "Two tools"),
        ([PARAMETERS], "has no name"),
        ([NAMED | {"parameters": {"type": "string"}}], "as its parameters"),
        ([NAMED | {"parameters": {"city": {"type": "string"}}}], "as its parameters"),
        ([NAMED | {"properties": {"city": {"type": str}}}], "is not JSON"),
        ([taking(datetime.date)], "can only write JSON"),
        ([taking([str])], "can only write JSON"),
        ([taking("Town")], "cannot be read"),
        ([len], "cannot be passed by name"),
    ],
)
def test_a_bad_tool_is_explained(tools, cause):
    with pytest.raises(InvalidTool, match=cause):
        tool_schemas(tools)
