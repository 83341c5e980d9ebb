"""The causes behind the exceptions that beginners meet most. Each finder may come up empty."""

import ast
import inspect
import re
import sys
from collections.abc import Iterable
from difflib import get_close_matches
from typing import Any

import goldfish
from checker.diagnose.crash_site import UNKNOWN, Site
from checker.verdict import brief

Cause = tuple[str, str]  # a code, and what to tell the learner

_KEYS_OF_THE_SHAPE = ("role", "content", "tool_calls", "results", "is_error", "arguments")
_FROM_JSON = {"true": "True", "false": "False", "null": "None"}
_KINDS = {
    "str": "a string",
    "int": "a number",
    "float": "a number",
    "bool": "`True` or `False`",
    "list": "a list",
    "tuple": "a tuple",
    "dict": "a dict",
    "NoneType": "`None`",
    "function": "a function",
    "method": "a method",
    "builtin_function_or_method": "a method",
    "module": "a module",
    "LLM": "a model",
    "Reply": "a whole reply",
    "Usage": "a whole usage",
    "ToolCall": "a tool call",
}
# How to get from a value of one kind to what was probably wanted of it.
_USING = {
    "LLM": "Send it a list with `llm.send(messages)`.",
    "Reply": "Its parts are `.text`, `.tool_calls` and `.usage`.",
    "Usage": "Its numbers are `.input_tokens` and `.output_tokens`.",
    "ToolCall": "Its parts are `.id`, `.name` and `.arguments`.",
    "function": "Call it with round brackets.",
    "method": "Call it with round brackets.",
    "builtin_function_or_method": "Call it with round brackets.",
}
# What Python's own words say of one value's kind: (a pattern, what was tried with it).
_MISUSES = (
    (r"'(\w+)' object is not callable", "cannot be called with round brackets"),
    (r"'(\w+)' object is not subscriptable", "cannot be read with square brackets"),
    (r"'(\w+)' object does not support item", "cannot be changed with square brackets"),
    (r"'(\w+)' (?:object )?is not (?:a container or )?iterable", "has no items to go through"),
    (r"cannot unpack non-iterable (\w+)", "cannot be split among several names"),
    (r"object of type '(\w+)' has no len", "has no length"),
    (r"unhashable type: '(\w+)'", "cannot be a key, or go in a set"),
    (r"expected str instance, (\w+) found", "cannot be joined as text"),
    (r"type (\w+) is not JSON serializable", "cannot be written as JSON"),
    (r"after \*\* must be a mapping, not (\w+)", "cannot follow `**`, as only a dict can"),
    (r"'(\w+)' object cannot be interpreted as an integer", "is not a whole number"),
)
_MIXED_KINDS = re.compile(
    r"(?:operand type\(s\) for \S+|between instances of) '(\w+)' and '(\w+)'"
    r'|can only concatenate (\w+) \(not "(\w+)"\)'
)
_WHO_HAS = {
    "is_error": 'A result may have none. `result.get("is_error")` then gives `None`.',
    "tool_calls": 'Only some messages have tool calls. `message.get("tool_calls")` is always safe.',
    "results": 'Only a message whose role is `"tool_results"` has results.',
}
_ARGUMENT_COUNT = re.compile(
    r"missing .*required|takes .* given|expected .*arguments?, got|too many positional"
    r"|unexpected keyword|multiple values for"
)


def swapped_arguments(error: BaseException, site: Site) -> Cause | None:
    if not isinstance(site.node, ast.Call):
        return None
    parameters = _parameters(site.value(site.node.func))
    given = [ast.unparse(argument) for argument in site.node.args]
    shared = [name for name in parameters if name in given]
    if not isinstance(error, Exception) or shared == [
        name for name in dict.fromkeys(given) if name in shared
    ]:
        return None
    call = f"{ast.unparse(site.node.func)}({', '.join(parameters)})"
    return "swapped-arguments", f"The arguments are in the wrong order. Write `{call}`."


def unset_name(error: BaseException, site: Site) -> Cause | None:
    found = re.search(r"'(\w+)'", str(error))
    if not isinstance(error, NameError) or not found:
        return None
    name = found[1]
    if isinstance(error, UnboundLocalError) or "free variable" in str(error):
        return "used-before-set", (
            f"`{name}` is used before it has a value: for this input, no line that sets it has "
            "run yet."
        )
    if name in _FROM_JSON:
        return "never-set", (
            f"`{name}` is a word of JSON and JavaScript. Python writes `{_FROM_JSON[name]}`, and "
            "reads a text of JSON with `json.loads`."
        )
    if name in sys.stdlib_module_names:
        return "not-imported", f"`{name}` is a module. Put `import {name}` at the top of the cell."
    if name in goldfish.__all__:
        return "not-imported", f"Put `from goldfish import {name}` at the top of the cell."
    if name in ("role", "content", "user", "assistant", "system"):
        return (
            "never-set",
            f'`{name}` has no value. For the word itself, write `"{name}"` in quotes.',
        )
    return "never-set", (
        f"Nothing has given `{name}` a value.{_did_you_mean(name, site.names)} Set it before this "
        "line. If it comes from another cell, run that cell."
    )


def missing_key(error: BaseException, site: Site) -> Cause | None:
    if not isinstance(error, KeyError) or len(error.args) != 1:
        return None
    key, holder = error.args[0], UNKNOWN
    if isinstance(site.node, ast.Subscript):
        holder = site.value(site.node.value)
    if isinstance(holder, dict) and key not in holder:
        keys = f"Its keys are {brief(list(holder))}." if holder else "It is empty."
        said = f"{_subject(site)} has no key {brief(key)}. {keys}"
        if isinstance(getattr(site.node, "slice", None), ast.Constant):  # the learner spelt it
            said += _did_you_mean(key, holder)
        if ("id" if key == "is_error" else "role") in holder and key in _WHO_HAS:
            said += f" {_WHO_HAS[key]}"
        return "missing-key", said
    # Python has forgotten the variables of a comprehension by now, so go by the spelling.
    if key not in _KEYS_OF_THE_SHAPE and (guess := _did_you_mean(key, _KEYS_OF_THE_SHAPE)):
        return "missing-key", f"That dict has no key {brief(key)}.{guess}"
    return None


def missing_index(error: BaseException, site: Site) -> Cause | None:
    if re.match(r"pop from empty|(min|max)\(\) .* empty", str(error)):
        return "missing-index", "That list is empty here."
    if not isinstance(error, IndexError) or not isinstance(site.node, ast.Subscript):
        return None
    items, index = site.value(site.node.value), site.value(site.node.slice)
    if not isinstance(items, list | tuple | str):
        return None
    has = f"has length {len(items)}, so its indexes run from 0 to {len(items) - 1}"
    asked = "" if index is UNKNOWN else f" You asked for index {brief(index)}."
    return "missing-index", f"{_subject(site)} {has if items else 'is empty here'}.{asked}"


def missing_attribute(error: BaseException, site: Site) -> Cause | None:
    if not isinstance(error, AttributeError) or not error.name:
        return None
    owner, name, kind = error.obj, error.name, type(error.obj).__name__
    known = [each for each in dir(owner) if each[0] != "_"]
    advice = _did_you_mean(f"set_{name}" if f"set_{name}" in known else name, known).strip()
    if type(owner) is dict and not hasattr(list, name) and not hasattr(str, name):
        advice = f"Its keys are {brief(list(owner))}, and a key is read with square brackets."
    # Otherwise the attribute was read inside a library, on something that this line gave it.
    read_here = name in (getattr(n, "attr", "") for n in (site.node, getattr(site.node, "func", 0)))
    subject = _subject(site) if read_here else "One value here"
    said = f"{subject} is {_kind(kind)}, which has no `.{name}`. {_USING.get(kind, advice)}"
    return "missing-attribute", said.strip()


def wrong_argument_count(error: BaseException, site: Site) -> Cause | None:
    if not isinstance(error, TypeError) or not _ARGUMENT_COUNT.search(str(error)):
        return None
    if not isinstance(site.node, ast.Call):
        return None
    name, wanted = ast.unparse(site.node.func), _parameters(site.value(site.node.func))
    given = ", ".join(map(ast.unparse, [*site.node.args, *site.node.keywords])).replace("`", "'")
    said = f"`{name}` cannot be called with {f'`{given}`' if given else 'nothing'} in its brackets."
    return "argument-count", said + (f" It takes `({', '.join(wanted)})`." if wanted else "")


def wrong_kind(error: BaseException, site: Site) -> Cause | None:
    if not isinstance(error, TypeError):
        return None
    if found := re.match(r"(list|string|tuple) indices must be integers", str(error)):
        said = f"{_subject(site)} is a {found[1]}, so only a whole number goes in its brackets."
        if isinstance(site.node, ast.Subscript):
            said += _holding(site, site.node.value, site.node.slice)
        return "wrong-kind", said
    for pattern, cannot in _MISUSES:
        if found := re.search(pattern, str(error)):
            named = "brackets" in cannot
            said = f"{_subject(site) if named else 'One value here'} is {_kind(found[1])}"
            # A function in a request may be a tool given in place of its schema.
            unsure = "JSON" in cannot and found[1] == "function"
            advice = "" if unsure else _USING.get(found[1], "")
            return "wrong-kind", f"{said}, which {cannot}. {advice}".strip()
    return None


def mixed_kinds(error: BaseException, site: Site) -> Cause | None:
    found = _MIXED_KINDS.search(str(error))
    if not isinstance(error, TypeError) or not found:
        return None
    left, right = filter(None, found.groups())
    if left == right == "dict" and isinstance(site.node, ast.Call):
        return "mixed-kinds", (
            "This line has to put two dicts in order, and dicts have none. Lists and tuples are "
            "compared item by item, so where their first items tie, the dicts in them are compared."
        )
    said = f"This line combines {_kind(left)} with {_kind(right)} in a way that Python cannot."
    if isinstance(site.node, ast.BinOp):
        said += _holding(site, site.node.left, site.node.right)
    return "mixed-kinds", f"{said} {_USING.get(left) or _USING.get(right) or ''}".strip()


def wrong_unpacking(error: BaseException, site: Site) -> Cause | None:
    found = re.match(r"(too many|not enough) values to unpack", str(error))
    if not isinstance(error, ValueError) or not found:
        return None
    return "unpacking", (
        f"There are {'more' if found[1] == 'too many' else 'fewer'} values than names to put them "
        "in. `enumerate(items)` and `zip(one, other)` give two at a time, and a list gives one."
    )


def wrong_argument(error: BaseException, site: Site) -> Cause | None:
    """A built-in function has refused what it was given."""
    is_refused = isinstance(error, TypeError) and re.search(r"argument.* must be", str(error))
    if not is_refused or not isinstance(site.node, ast.Call):
        return None
    said = f"{_subject(site)} was given a value of the wrong kind."
    return "wrong-kind", said + _holding(site, *site.node.args)


FINDERS = (
    unset_name,
    swapped_arguments,
    missing_key,
    missing_index,
    missing_attribute,
    wrong_argument_count,
    wrong_kind,
    mixed_kinds,
    wrong_argument,
    wrong_unpacking,
)


def _subject(site: Site) -> str:
    """The thing that was called or read from, as the learner wrote it."""
    match site.node:
        case ast.Subscript(value=part) | ast.Attribute(value=part) | ast.Call(func=part):
            return f"`{ast.unparse(part)}`"
    return "One value here"


def _holding(site: Site, *parts: ast.expr) -> str:
    values = {ast.unparse(p): site.value(p) for p in parts if not isinstance(p, ast.Constant)}
    return "".join(f" `{k}` is {brief(v, 60)}." for k, v in values.items() if v is not UNKNOWN)


def _kind(type_name: str) -> str:
    return _KINDS.get(type_name, f"of the type `{type_name}`")


def _did_you_mean(word: object, known: Iterable[object]) -> str:
    close = get_close_matches(str(word), [str(each) for each in known], n=1, cutoff=0.75)
    return f" Did you mean `{close[0]}`?" if close else ""


def _parameters(function: Any) -> list[str]:
    """Those that a call must give, if they can be told."""
    try:
        parameters = inspect.signature(function).parameters.values()
    except (TypeError, ValueError):
        return []
    return [p.name for p in parameters if p.default is p.empty and "VAR" not in p.kind.name]
