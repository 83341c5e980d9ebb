"""Slips inside one line: the wrong name, sign, key or argument, or a piece left out.

Each function gives the edits that would undo one kind of slip. None is known to be right yet.
"""

import ast
import inspect
import re
from collections.abc import Iterator
from difflib import get_close_matches
from itertools import combinations
from typing import Any

from checker.diagnose.edit import Change, Edit, Rearranging, Retyping, bracketed, swap
from checker.diagnose.source import Function
from checker.diagnose.vocabulary import Vocabulary, last_name, written

_SIGNS: dict[type, tuple[str, ...]] = {  # each sign, and then those that may have been meant
    ast.Lt: ("<", "<=", ">", "!="),
    ast.LtE: ("<=", "<", ">=", "=="),
    ast.Gt: (">", ">=", "<", "!="),
    ast.GtE: (">=", ">", "<=", "=="),
    ast.Eq: ("==", "!=", "<=", ">=", "in"),
    ast.NotEq: ("!=", "==", "<", ">"),
    ast.Is: ("is", "=="),
    ast.IsNot: ("is not", "!="),
    ast.In: ("in", "not in", "=="),
    ast.NotIn: ("not in", "in", "!="),
    ast.And: ("and", "or", "&"),
    ast.Or: ("or", "and", "|"),
    ast.BitAnd: ("&", "|"),
    ast.BitOr: ("|", "&"),
    ast.Add: ("+", "-", "*"),
    ast.Sub: ("-", "+"),
    ast.Mult: ("*", "+", "/"),
    ast.Div: ("/", "*", "//"),
    ast.FloorDiv: ("//", "/"),
    ast.BitXor: ("^", "**"),
}
_MIXED_UP = (
    ("append", "extend"),
    ("any", "all"),
    ("min", "max"),
    ("load", "loads"),
    ("round", "int", "math.ceil"),
    ("math.floor", "math.ceil"),
    ("str", "repr", "json.dumps"),
)
_NEARLY_THE_SAME = 0.85  # as difflib measures two texts
_EMPTY_IS_FALSE = "An empty list, an empty text and 0 all count as false, as `None` does."


def strangers(f: Function, notebook: dict[str, Any], words: Vocabulary) -> Iterator[Edit]:
    """A name from outside the function, where one of its own belongs."""
    own = f.unread + [name for name in f.variables if name not in f.unread]
    for name in f.unset:
        uses = [node for node in f.reads if node.id == name]
        is_called = all(use is getattr(f.parents[use], "func", None) for use in uses)
        if inspect.isfunction(notebook.get(name)) and not is_called:
            continue  # it is handed on, or holds something, and no variable could stand for it
        if name in notebook:
            slip = f"uses `{name}`, a variable of the notebook, from outside your function."
        else:
            slip = f"uses `{name}`, which your function never sets."
        is_data = isinstance(notebook.get(name), list | dict | str)
        for other in own + words.parts_of(own) if is_data else own:
            yield Retyping("notebook-variable", slip, dict.fromkeys(uses, other))
        for loop in reversed(f.loops_around(uses[0])):
            fix = f"Make a list of your own with `{name} = []`, before line {f.number(loop)}."
            made = Change(loop, [*ast.parse(f"{name} = []").body, loop])
            yield Rearranging("notebook-variable", uses[0], slip, fix, [made])


def fixed_values(f: Function, words: Vocabulary, given: dict[str, Any]) -> Iterator[Edit]:
    """A value from the task's example, or a name in quotes, where a variable belongs.

    `given` is the arguments of a case, by name.
    """
    constants = [n for n in f.each(ast.Constant) if not isinstance(f.parents[n], ast.Expr)]
    quoted = {node: str(node.value) for node in constants if node.value in f.unread}
    if len(set(quoted.values())) > 1:
        slip = "has the names of parameters in quotes, so they are words and not variables."
        yield Retyping("in-quotes", slip, quoted)
    for node in constants:
        same = [n for n in constants if repr(n.value) == repr(node.value)]
        if node is not same[0]:
            continue
        if node.value in f.variables:
            slip = f"has `{f.text(node)}` in quotes, so it is that very word and not the variable."
            yield Retyping("in-quotes", slip, dict.fromkeys(same, node.value))
            yield from (swap(each, node.value, "in-quotes", slip) for each in same[1:])
        for name in (name for name in f.parameters if _may_stand_for(node.value, given.get(name))):
            slip = f"has the fixed value `{f.text(node)}`, whatever the function is given."
            if name in f.unread:
                slip += f" `{name}` is never used."
                yield Retyping("fixed-value", slip, dict.fromkeys(same, name))
            if name in f.unread or written(node.value) not in words.constants:
                places = (n for n in same if not _is_a_setting(f, n))
                yield from (swap(each, name, "fixed-value", slip) for each in places)


def _may_stand_for(constant: object, argument: object) -> bool:
    kinds = str if isinstance(constant, str) else (int, float)
    return isinstance(constant, kinds) and (argument is None or isinstance(argument, kinds))


def _is_a_setting(f: Function, node: ast.Constant) -> bool:
    """A number handed to a function, such as `round`'s digits. Any large number might pass."""
    is_handed_over = isinstance(f.parents[node], ast.Call | ast.keyword)
    return is_handed_over and not isinstance(node.value, str) and not _is_an_index(f, node)


def texts(f: Function) -> Iterator[Edit]:
    """A slip in the spelling of a text, which is mended wherever it occurs."""
    typed = [n for n in f.each(ast.Constant) if isinstance(n.value, str)]
    typed = [n for n in typed if not isinstance(f.parents[n], ast.Expr)]
    # The pieces of an f-string have no quotes of their own, so it is retyped whole.
    wholes = {f.parents[n] if isinstance(f.parents[n], ast.JoinedStr) else n for n in typed}
    if mended := {n: f.text(n).replace("/n", "\\n") for n in wholes if "/n" in f.text(n)}:
        yield Retyping("wrong-slash", "has `/n`. A new line is written with a backslash.", mended)
    if mended := {n: f"f{f.text(n)}" for n in typed if re.search(r"\{\w", n.value)}:
        slip = "has a text with `{…}` in it. Only an `f` before its quotes fills that in."
        yield Retyping("f-missing", slip, mended)
    if mended := {n: n.value for n in typed if n.value in ("True", "False", "None")}:
        slip = f"has `{f.text(next(iter(mended)))}` in quotes, which makes it a text."
        yield Retyping("in-quotes", slip, mended)


def misspelt_texts(f: Function, words: Vocabulary) -> Iterator[Edit]:
    """A text that is nearly one of the solution's. Tried early, before edits that pass by luck."""
    for node in f.each(ast.Constant):
        is_whole = not isinstance(f.parents[node], ast.Expr | ast.JoinedStr)
        if is_whole and isinstance(node.value, str) and written(node.value) not in words.constants:
            slip = f"has the text `{f.text(node)}`, which is nearly right but not exactly."
            near = get_close_matches(written(node.value), words.constants, cutoff=_NEARLY_THE_SAME)
            yield from (swap(node, text, "misspelt-text", slip) for text in near)


def functions(f: Function, words: Vocabulary) -> Iterator[Edit]:
    for node in f.each(ast.Call):
        name = f.text(node.func)
        slip = f"calls `{name}`, which is not the function for this job."
        others = words.functions if isinstance(node.func, ast.Name) else []
        yield from (swap(node.func, other, "wrong-function", slip) for other in others)
        owner, dot, verb = name.rpartition(".")
        if verb in ("append", "extend"):
            slip += " `append` adds one item, and `extend` adds each item of a list."
        for group in _MIXED_UP:
            if name in group:
                yield from (swap(node.func, other, "wrong-function", slip) for other in group)
            elif verb in group:
                methods = (owner + dot + other for other in group)
                yield from (swap(node.func, other, "wrong-function", slip) for other in methods)


def extra_pieces(f: Function) -> Iterator[Edit]:
    """A part that should not be there. Tried early, or `n + 1` might be cured with `n * 1`."""
    for node in f.each(ast.expr):
        if node is getattr(f.parents[node], "func", None):
            continue
        slip = f"has a part in `{f.text(node)}` that does not belong there."
        match node:
            case ast.List([inner]):
                slip = f"wraps `{f.text(inner)}` in a list, and `{f.text(node)}` is one too deep."
                kept = [f.text(inner), f"{bracketed(f, inner)}.copy()"]
            case ast.BinOp(left, _, right) | ast.IfExp(_, left, right):
                kept = [f.text(left), f.text(right)]
            case ast.BoolOp(_, parts):
                slip = "tests one thing too many."
                kept = [f.text(part) for part in parts]
            case ast.Subscript(inner, _, ast.Load()) | ast.Attribute(inner, _, ast.Load()):
                slip = f"takes only a part of `{f.text(inner)}`, in `{f.text(node)}`."
                kept = [f.text(inner)]
            case ast.Call(ast.Attribute(owner), given):
                kept = [f.text(part) for part in [owner, *given[:1]]]
            case ast.Call(_, [inner, *_]):
                kept = [f.text(inner)]
            case _:
                kept = []
        yield from (swap(node, text, "extra-piece", slip) for text in kept)


def truth_tests(f: Function) -> Iterator[Edit]:
    """A test that asks something a little different from what was meant."""
    for node in f.each(ast.Compare | ast.BoolOp):
        match node:
            case ast.Compare(left, [op], [ast.Constant(None)]):
                is_equal = isinstance(op, ast.Eq | ast.Is)
                new = f"not {f.text(left)}" if is_equal else f.text(left)
                slip = "compares with `None`. `False`, 0 or an empty list or text is not `None`."
                yield swap(node, new, "none-is-not-empty", slip)
            case ast.Compare(ast.Constant(str()) as key, [ast.In()], [holder]):
                slip = "asks only if the key is there. It may be, and still hold `False` or `[]`."
                yield swap(node, f"{f.text(holder)}.get({f.text(key)})", "key-not-value", slip)
            case ast.BoolOp(
                ast.Or(), [ast.Compare(left, [ast.Eq()], [one]), ast.Constant() as two]
            ):
                slip = f"is always true: `or` takes `{f.text(two)}` as a test by itself."
                new = f"{f.text(left)} in [{f.text(one)}, {f.text(two)}]"
                yield swap(node, new, "always-true", slip)
            case ast.BoolOp(ast.Or(), [ast.Name(name), other]):
                new = f"{f.text(other)} if {name} is None else {name}"
                yield swap(node, new, "empty-is-not-none", f"uses `or`. {_EMPTY_IS_FALSE}")
    for test in (node.test for node in f.each(ast.If | ast.While | ast.IfExp)):
        if isinstance(test, ast.Compare):
            continue
        if isinstance(test, ast.UnaryOp):
            of_none, opposite = f"{f.text(test.operand)} is None", f.text(test.operand)
        else:
            of_none, opposite = f"{bracketed(f, test)} is not None", f"not {bracketed(f, test)}"
        yield swap(test, of_none, "empty-is-not-none", f"tests `{f.text(test)}`. {_EMPTY_IS_FALSE}")
        yield swap(test, opposite, "test-reversed", "tests the opposite of what is needed.")


def signs(f: Function) -> Iterator[Edit]:
    for node in f.each(ast.Compare | ast.BinOp | ast.BoolOp):
        match node:
            case ast.BinOp(a, ast.Add() | ast.Sub() as first, ast.BinOp(b, ast.Div(), c)):
                new = f"({f.text(a)} {_SIGNS[type(first)][0]} {f.text(b)}) / {bracketed(f, c)}"
                slip = "divides only its last part, since `/` is done before `+` and `-`."
                yield swap(node, new, "brackets-missing", slip)
        match node:
            case ast.Compare(a, [_], [b]) | ast.BinOp(a, _, b):
                sides = [a, b]
            case ast.BoolOp():
                sides = node.values
            case _:
                continue
        how = node.ops[0] if isinstance(node, ast.Compare) else node.op
        if type(how) not in _SIGNS:
            continue
        sign, *others = _SIGNS[type(how)]
        if any(isinstance(getattr(side, "value", None), str) for side in sides):
            others = [other for other in others if other[0] not in "<>"]  # they go by the alphabet
        if sign == "==" and f.text(sides[-1]) == "0":
            others = ["!=", "<="]  # of a count, that is always true
        parts = [bracketed(f, side, node) for side in sides]
        slip = f"has `{sign}`, which is the wrong operator here."
        yield from (swap(node, f" {s} ".join(parts), "wrong-sign", slip) for s in others)
        slip = f"has the two sides of `{sign}` the wrong way round."
        yield swap(node, f" {sign} ".join(reversed(parts)), "sides-swapped", slip)


def arguments(f: Function, words: Vocabulary) -> Iterator[Edit]:
    for node in f.each(ast.Call):
        name = f.text(node.func)
        for given, slip in _other_arguments(f, node, words):
            yield swap(node, f"{name}({', '.join(given)})", "wrong-arguments", slip)


def _other_arguments(
    f: Function, call: ast.Call, words: Vocabulary
) -> Iterator[tuple[list[str], str]]:
    name, given = last_name(call), [f.text(each) for each in [*call.args, *call.keywords]]
    keywords = [each for each in words.keywords if each.function == name]
    for at, argument in enumerate(given):
        yield given[:at] + given[at + 1 :], f"gives `{name}` an argument too many, `{argument}`."
    if call.args:
        *front, last = given[: len(call.args)]
        back = given[len(call.args) :]
        slip = f"passes `{last}` by position. Two stars spread a dict into named arguments."
        yield [*front, "**" + last.lstrip("*").removesuffix(".values()"), *back], slip
        slip = f"passes `{last}` with no name, so it is taken by position, for something else."
        yield from (([*front, f"{each.name}={last}", *back], slip) for each in keywords)
    for keyword in keywords:
        slip = f"does not give `{name}` its `{keyword.name}` argument."
        for value in [keyword.constant] if keyword.constant else f.variables:
            yield [*given, f"{keyword.name}={value}"], slip
    for a, b in combinations(range(len(call.args)), 2):
        swapped = list(given)
        swapped[a], swapped[b] = given[b], given[a]
        yield swapped, "has its arguments in the wrong order."


def values(f: Function, words: Vocabulary) -> Iterator[Edit]:
    """Quite another value belongs here, and the function has it at hand."""
    at_hand = [*map(f.text, f.each(ast.Attribute | ast.Subscript)), *f.variables]
    at_hand += words.parts_of(f.variables)
    places = [
        node
        for node in f.each(ast.Name | ast.Constant | ast.Attribute | ast.Subscript)
        if _is_a_whole_value(node, f.parents[node])
    ]
    for node in sorted(places, key=lambda node: f.text(node) in words.constants):
        slip = f"uses `{f.text(node)}` where another value belongs."
        yield from (swap(node, other, "wrong-piece", slip) for other in dict.fromkeys(at_hand))


def _is_a_whole_value(node: ast.expr, parent: ast.AST) -> bool:
    if isinstance(parent, ast.Dict):
        return node in parent.values
    if isinstance(parent, ast.Return | ast.Assign | ast.AugAssign | ast.keyword):
        return node is parent.value
    return isinstance(node, ast.Constant) and isinstance(parent, ast.Call)


def names(f: Function) -> Iterator[Edit]:
    handed_over = [n for n in f.each(ast.List) if isinstance(f.parents[n], ast.Call)]
    for node in [*(node for node in f.reads if node.id in f.variables), *handed_over]:
        if isinstance(f.parents[node], ast.UnaryOp):
            continue  # any variable that is never empty would make the test always the same
        slip = f"uses `{f.text(node)}` where another of your variables belongs."
        yield from (swap(node, other, "wrong-variable", slip) for other in f.variables)


def copies(f: Function) -> Iterator[Edit]:
    for node in f.each(ast.expr):
        match node:
            case (
                ast.Call(ast.Name("list" | "dict") | ast.Attribute(attr="copy"), [original])
                | ast.Call(ast.Attribute(original, "copy"), [])
                | ast.Subscript(original, ast.Slice(None, None, None), ast.Load())
            ):
                slip = "makes a shallow copy, which holds the very same dicts and lists inside it."
                yield swap(node, f"copy.deepcopy({f.text(original)})", "shallow-copy", slip)
            case ast.Name(name, ast.Load()) if isinstance(f.parents[node], ast.Assign | ast.For):
                slip = f"makes no copy of `{name}`, so your changes are made to the original."
                for copied in (f"{name}.copy()", f"copy.deepcopy({name})"):
                    yield swap(node, copied, "not-copied", slip)


def positions(f: Function) -> Iterator[Edit]:
    """An item that is found by its value where two may be equal, or counting that starts at 0."""
    for call in f.each(ast.Call):
        match call:
            case ast.Call(ast.Attribute(items, "remove")):
                slip = "uses `remove`, which takes out the first equal item. That may be another."
                yield swap(call, f"{f.text(items)}.pop()", "first-equal", slip)
            case ast.Call(ast.Name("range"), [ast.Call(ast.Name("len")) as end]):
                slip = f"counts from 0, since that is where `{f.text(call)}` starts."
                for new_end in (f"{f.text(end)} + 1", f.text(end)):
                    yield swap(call, f"range(1, {new_end})", "off-by-one", slip)
    for loop in f.each(ast.For):
        whole, item = f.text(loop.iter), f.text(loop.target)
        lookups = [call for call in f.each(ast.Call) if f.text(call) == f"{whole}.index({item})"]
        if lookups and "position" not in f.variables:
            slip = (
                "has a loop that uses `.index`. That finds the first equal item, and not this one."
            )
            texts = {loop.target: f"position, {item}", loop.iter: f"enumerate({whole})"}
            yield Retyping("first-equal", slip, texts | dict.fromkeys(lookups, "position"))


def pieces(f: Function, words: Vocabulary) -> Iterator[Edit]:
    """One piece of an expression is wrong."""
    for node in f.each(ast.expr):
        parent = f.parents[node]
        what, others = "value", []
        match node:
            case ast.Constant(bool(value)):
                others = [repr(not value)]
            case ast.Constant(int(value) | float(value)):
                what, others = "number", ["0", *words.constants]
                if _is_an_index(f, node):
                    others = [repr(value + 1), repr(value - 1), "-1", *others]
            case ast.Constant(value) if not isinstance(parent, ast.Expr | ast.JoinedStr):
                is_key = isinstance(parent, ast.Subscript) or node in getattr(parent, "keys", ())
                what, others = "key" if is_key else "value", words.constants
                if value == "" and not is_key:  # a word could pass for any text that is free
                    others = [each for each in others if not each.strip('"').isalpha()]
            case ast.Attribute(owner, name, ast.Load()):
                what, others = "part", [f"{f.text(owner)}.{each}" for each in words.attributes]
                others.append(f"{f.text(owner)}[{written(name)}]")
                slip = f"has no round brackets after `{f.text(node)}`, so it is never called."
                yield swap(node, f"{f.text(node)}()", "not-called", slip)
            case ast.Subscript(owner, ast.Slice(low, high, None), ast.Load()):
                start, end = (f.text(each) if each else "" for each in (low, high))
                cuts = [f"{end}:{start}", f"{start}:", f":{end}", f"1:{end}", *words.slices]
                what, others = "slice", [f"{f.text(owner)}[{cut}]" for cut in cuts]
            case ast.Subscript(owner, ast.Constant(str()) as key, ast.Load()):
                slip = f"expects the key `{f.text(key)}` always to be there, and it is not."
                for default in ("", ", []", ', ""'):
                    new = f"{f.text(owner)}.get({f.text(key)}{default})"
                    yield swap(node, new, "key-absent", slip)
            case ast.UnaryOp(ast.USub(), inner):
                what, others = "number", [f.text(inner), "0"]
        slip = f"has the wrong {what}, `{f.text(node)}`."
        yield from (swap(node, other, "wrong-piece", slip) for other in others)


def missing_pieces(f: Function, words: Vocabulary) -> Iterator[Edit]:
    for node in f.each(ast.Name | ast.Attribute | ast.Subscript | ast.Call | ast.BinOp | ast.Dict):
        parent, text, whole = f.parents[node], f.text(node), bracketed(f, node)
        is_stored = isinstance(getattr(node, "ctx", None), ast.Store)
        if is_stored or isinstance(parent, ast.Expr) or node is getattr(parent, "func", None):
            continue
        yield swap(node, f"[{text}]", "piece-missing", f"has `{text}` alone, where a list belongs.")
        if _is_an_index(f, node) or (_is_handed_on(node, parent) and isinstance(node, ast.Name)):
            for sign in "+-":
                yield swap(node, f"{text} {sign} 1", "off-by-one", f"is off by one, at `{text}`.")
        if isinstance(parent, ast.Subscript | ast.Slice) and _is_an_index(f, node):
            slip = f"counts `{text}` from the start of the list, and not from its end."
            yield swap(node, f"-{whole}", "piece-missing", slip)
        parts = [f"{whole}[{each}]" for each in words.keys + words.slices]
        parts += [f"{whole}.{attribute}" for attribute in words.attributes]
        slip = f"uses the whole of `{text}`, where only a part of it belongs."
        yield from (swap(node, part, "piece-missing", slip) for part in parts)
        slip = f"uses `{text}` as it is, but it needs one more step first."
        yield from (
            swap(node, f"{s}({text})", "piece-missing", slip) for s in _steps(parent, words)
        )


def _steps(parent: ast.AST, words: Vocabulary) -> list[str]:
    """The functions of one argument that a learner may have left out."""
    steps = ["len"] if isinstance(parent, ast.Call | ast.Compare | ast.Return) else []
    steps += [name for name in ("str", "sorted", "enumerate") if name in words.functions]
    steps += [name for name in ("math.ceil", "json.loads") if name[5:] in words.attributes]
    return steps


def _is_an_index(f: Function, node: ast.expr) -> bool:
    """Whether this is a place in a list or a bound of a range, or is a term of one."""
    parent = f.parents[node]
    if isinstance(parent, ast.BinOp | ast.UnaryOp):
        return _is_an_index(f, parent)
    if isinstance(parent, ast.Subscript):
        return node is parent.slice
    if isinstance(parent, ast.Call):
        return last_name(parent) in ("range", "enumerate", "pop")
    return isinstance(parent, ast.Slice)


def _is_handed_on(node: ast.expr, parent: ast.AST) -> bool:
    is_appended = isinstance(parent, ast.Call) and last_name(parent) == "append"
    return is_appended or isinstance(parent, ast.Return)
