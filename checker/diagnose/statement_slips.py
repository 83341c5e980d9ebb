"""Slips in the layout of a function: a line in the wrong place, or one too many or too few.

Each function gives the edits that would undo one kind of slip. None is known to be right yet.
"""

import ast
from collections.abc import Iterator
from copy import copy
from itertools import product
from typing import Any

from checker.diagnose.edit import Change, Edit, Rearranging, Retyping, swap
from checker.diagnose.source import LOOPS, Function, names_in
from checker.diagnose.vocabulary import last_name

_BLOCKS = {ast.For: "loop", ast.While: "loop", ast.If: "`if`", ast.Try: "`try`", ast.With: "`with`"}
_RETURN_NOTHING = ("append", "extend", "insert", "remove", "sort", "reverse", "print")
_THROWN_AWAY = "works out a value, and throws it away: nothing keeps it."


def assignments(f: Function) -> Iterator[Edit]:
    for node in f.each(ast.Assign | ast.AugAssign):
        value = f.text(node.value)
        match node:
            case ast.Assign([ast.Tuple([first, second])]):
                slip = "names the two parts of the pair in the wrong order."
                swapped = {first: f.text(second), second: f.text(first)}
                yield Retyping("sides-swapped", slip, swapped)
            case ast.Assign([target], ast.UnaryOp(ast.UAdd(), added)):
                slip = "has `=+`, which Python reads as `=` and then a plus sign."
                yield swap(node, f"{f.text(target)} += {f.text(added)}", "not-added-up", slip)
            case ast.Assign([target], ast.BinOp(left, ast.Add(), right)) if _same(target, left):
                slip = "makes a new list with `+`, which the caller never sees."
                yield swap(node, f"{f.text(left)} += {f.text(right)}", "list-rebound", slip)
            case ast.Assign() if not _has_a_value(node):
                slip = "keeps what that method returns. It changes the list, and returns `None`."
                yield swap(node, value, "none-assigned", slip)
            case ast.Assign([target], ast.Call(ast.Attribute(owner, "pop"))) if _same(
                target, owner
            ):
                slip = "keeps what `pop` returns, which is the thing that it took out."
                yield swap(node, value, "popped-assigned", slip)
            case ast.Assign([ast.Name(name)]) if name in f.parameters and _is_a_copy(value, name):
                slip = f"goes on with a copy of `{name}`, so the caller's stays as it is."
                fix = f"Take out {_span(f, [node])}."
                yield Rearranging("list-rebound", node, slip, fix, [Change(node, [])])
            case ast.Assign([ast.Name(name)]) if name in f.parameters:
                slip = f"only gives the name `{name}` another list. The caller's stays as it is."
                yield swap(node, f"{name}[:] = {value}", "list-rebound", slip)
            case ast.Assign([ast.Name(name)]):
                slip = f"overwrites `{name}`, so what it held before is lost."
                yield swap(node, f"{name} += {value}", "not-added-up", slip)
                if f.loops_around(node) and isinstance(node.value, ast.Compare):
                    yield swap(node, f"{name} = {name} or {value}", "overwritten", slip)
            case ast.AugAssign(target):
                slip = f"changes `{f.text(target)}` with the wrong operator."
                for sign in ("=", "+=", "-="):
                    yield swap(node, f"{f.text(target)} {sign} {value}", "wrong-sign", slip)


def bare_expressions(f: Function) -> Iterator[Edit]:
    """A line that works something out, and does nothing with it."""
    for node in f.each(ast.Expr):
        text = f.text(node)
        match node.value:
            case ast.Compare(left, [ast.Eq()], [right]):
                slip = "changes nothing: `==` only compares."
                yield swap(node, f"{f.text(left)} = {f.text(right)}", "compared-not-set", slip)
            case ast.Call(ast.Name("print"), [value]):
                slip = "prints the value. That shows it, and gives the caller nothing."
                yield swap(node, f"return {f.text(value)}", "printed-not-returned", slip)
            case ast.Attribute() | ast.Name():
                slip = "has no round brackets, so the function is never called."
                yield swap(node, f"{text}()", "not-called", slip)
            case ast.Call(ast.Attribute(ast.Subscript() as owner)) if _has_a_value(node):
                yield swap(node, f"{f.text(owner)} = {text}", "value-dropped", _THROWN_AWAY)
        if isinstance(node.value, ast.Constant) or not _has_a_value(node):
            continue
        used = names_in(node)
        for name in f.variables + f.unset:
            if (name in used or name not in f.parameters) and not _uses_a_resource(node, name):
                yield swap(node, f"{name} = {text}", "value-dropped", _THROWN_AWAY)
        if _from(f, node) == [node]:  # or it would mend by skipping the lines after it
            slip = "works out a value, and does not return it."
            yield swap(node, f"return {text}", "no-return", slip)


def _is_a_copy(value: str, name: str) -> bool:
    return value in (f"{name}[:]", f"{name}.copy()", f"list({name})", f"copy.deepcopy({name})")


def _same(one: ast.expr, other: ast.expr) -> bool:
    return ast.unparse(one) == ast.unparse(other)


def _uses_a_resource(node: ast.Expr, name: str) -> bool:
    """`db = db.execute(...)` would pass only because the name no longer holds the database."""
    match node.value:
        case ast.Call(ast.Attribute(ast.Name(owner), method)) if owner == name:
            return not any(hasattr(kind, method) for kind in (str, list, dict, set))
    return False


def _has_a_value(node: ast.Expr | ast.Assign) -> bool:
    return not (isinstance(node.value, ast.Call) and last_name(node.value) in _RETURN_NOTHING)


def defaults(f: Function) -> Iterator[Edit]:
    given, first = f.tree.args, f.tree.body[0]
    for parameter, default in zip(given.args[::-1], given.defaults[::-1], strict=False):
        name, value = parameter.arg, f.text(default)
        guard = f"if {name} is None: {name} = {value}"
        slip = f"makes its default `{value}` only once, so every call shares it."
        fix = f"Make the default `None`, and begin the function with `{guard}`."
        none = ast.parse("None", mode="eval").body
        changes = [Change(default, none), Change(first, [*ast.parse(guard).body, first])]
        yield Rearranging("shared-default", default, slip, fix, changes)


def exceptions(f: Function, *, may_swallow: bool) -> Iterator[Edit]:
    for handler in f.each(ast.ExceptHandler):
        last, caught = handler.body[-1], handler.type and f.text(handler.type)
        if may_swallow or isinstance(last, ast.Raise):
            wider = copy(handler)
            wider.type = ast.parse("Exception", mode="eval").body
            is_wide = caught in (None, "BaseException")
            slip = "catches even the Stop button." if is_wide else f"catches only `{caught}`."
            header = f"except Exception as {handler.name}:" if handler.name else "except Exception:"
            fix = f"Change line {f.number(handler)} to `{header}`."
            yield Rearranging("wrong-except", handler, slip, fix, [Change(handler, wider)])
        slip = "catches the error, and never passes it on."
        fix = "End that block with `raise`."
        yield Rearranging("no-raise", handler, slip, fix, [_after(last, "raise")])
        if isinstance(last, ast.Return):
            yield swap(last, "raise", "no-raise", "returns, so the error is never passed on.")
    for node in f.each(ast.Try):
        if node.finalbody and not node.handlers:
            on_error: Any = ast.parse("try: pass\nexcept Exception: raise").body[0]
            on_error.body, on_error.handlers[0].body[:0] = node.body, node.finalbody
            slip = "is under `finally`, so it runs when all went well too."
            fix = (
                "Write `except Exception:` in place of `finally:`, and end that block with `raise`."
            )
            changes = [Change(node, on_error)]
            yield Rearranging("finally-always-runs", node.finalbody[0], slip, fix, changes)
        for place, loop in enumerate(node.body):
            if isinstance(loop, LOOPS):
                inner, outer = copy(node), copy(loop)
                inner.body, outer.body = loop.body, [inner]
                slip = "is outside the loop, so the first error ends the whole loop."
                fix = "Put the `try` and its `except` inside the loop."
                moved = [*node.body[:place], outer, *node.body[place + 1 :]]
                yield Rearranging("try-outside-loop", node, slip, fix, [Change(node, moved)])


def extras(f: Function, *, tests_too: bool) -> Iterator[Edit]:
    """A line too many. Tried early, or an edit that only makes it harmless would be the cure."""
    for node in f.each(ast.stmt):
        if tests_too or not isinstance(node, ast.If):
            slip = "does something that the task does not want."
            if isinstance(node, ast.Return) and f.loops_around(node):
                slip = "returns inside the loop, which ends the function before the loop is done."
            fix = f"Take out {_span(f, [node])}.{_if_emptied(f, [node])}"
            yield Rearranging("extra-line", node, slip, fix, [Change(node, [])])
    for node in f.each(ast.If) if tests_too else ():
        if not node.orelse:
            slip = "lets the lines under it run only sometimes, and they are always needed."
            fix = f"Take out line {f.number(node)}, and unindent {_span(f, node.body)}."
            yield Rearranging("needless-test", node, slip, fix, [Change(node, node.body)])
    for node in f.each(ast.ListComp | ast.GeneratorExp):
        for test in (test for part in node.generators for test in part.ifs):
            slip, fix = "leaves out items that are needed.", f"Take out `if {f.text(test)}`."
            always = ast.parse("True", mode="eval").body
            yield Rearranging("needless-test", test, slip, fix, [Change(test, always)])


def too_far_in(f: Function) -> Iterator[Edit]:
    """Lines that belong outside a block."""
    for node in f.each(ast.stmt):
        rest = _from(f, node)
        for outer in f.around(node):
            if type(outer) not in _BLOCKS:
                continue
            block, is_loop = _named(f, outer), isinstance(outer, LOOPS)
            code = "inside-loop" if is_loop else "inside-block"
            if not is_loop:
                slip = f"is inside the {block}, where it does not belong."
            elif isinstance(node, ast.Return):
                slip = (
                    f"returns inside the {block}, which ends the function before the loop is done."
                )
            else:
                slip = f"is inside the {block}, so it runs again in every round."
            fix = f"Put {_span(f, rest)} after that {_BLOCKS[type(outer)]}, {_level(f, outer)}."
            changes = [*_without(rest), Change(outer, [outer, *rest])]
            if rest != getattr(outer, "body", None):
                yield Rearranging(code, node, slip, fix + _if_emptied(f, rest), changes)
            if is_loop and isinstance(node, ast.Assign | ast.Expr):
                fix = f"Move {_span(f, [node])} to just before that loop, {_level(f, outer)}."
                changes = [Change(node, []), Change(outer, [node, outer])]
                yield Rearranging(code, node, slip, fix + _if_emptied(f, [node]), changes)


def too_far_out(f: Function) -> Iterator[Edit]:
    """Lines that belong inside a block."""
    for node in f.each(tuple(_BLOCKS)):
        after = _from(f, node)[1:]
        for inner, size in product(_ending_with(node), range(1, len(after) + 1)):
            moved, last = after[:size], inner.body[-1]
            slip = f"comes after the {_named(f, inner)}, and is not inside it."
            fix = f"Put {_span(f, moved)} straight after line {f.number(last)}, {_level(f, last)}."
            if last.lineno != last.end_lineno:
                fix = f"Put {_span(f, moved)} at the end of that block, {_level(f, last)}."
            changes = [*_without(moved), Change(last, [last, *moved])]
            yield Rearranging("outside-block", moved[0], slip, fix, changes)
        for early in f.each(ast.Assign | ast.Expr):
            if early.lineno < node.lineno and f.parents[early] in f.around(node):
                first = node.body[0]
                once = "runs only once, before" if isinstance(node, LOOPS) else "comes before"
                slip = f"{once} the {_named(f, node)}, and is not inside it."
                fix = f"Move {_span(f, [early])} to just before line {f.number(first)}, "
                changes = [Change(early, []), Change(first, [early, first])]
                yield Rearranging(
                    "outside-block", early, slip, f"{fix}{_level(f, first)}.", changes
                )


def order(f: Function) -> Iterator[Edit]:
    for pair in f.each(ast.Tuple | ast.List):
        if len(pair.elts) == 2:
            first, second = pair.elts
            slip = f"has `{f.text(first)}` and `{f.text(second)}` the wrong way round."
            yield Retyping("sides-swapped", slip, _exchanged(f, (first, second)))
    for jump in f.each(ast.Break | ast.Continue):
        if isinstance(jump, ast.Break):
            yield swap(
                jump, "continue", "wrong-jump", "leaves the loop, so the rest is never seen."
            )
        else:
            yield swap(jump, "break", "wrong-jump", "only skips one round, and the loop goes on.")
    nested = [each.generators for each in f.each(ast.ListComp) if len(each.generators) == 2]
    nested += [[a, b] for a in f.each(ast.For) for b in a.body if isinstance(b, ast.For)]
    for outer, inner in nested:
        slip = "has the outer loop, which sets the order. The loops are the wrong way round."
        texts = _exchanged(f, (outer.target, inner.target), (outer.iter, inner.iter))
        yield Retyping("loops-swapped", slip, texts)
    for node in f.each(ast.stmt):
        is_a_docstring = isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
        for later in [] if is_a_docstring else _from(f, node)[1:]:
            slip = f"runs too early: before line {f.line(later)}."
            fix = f"Move {_span(f, [node])} to just after {_span(f, [later])}, {_level(f, later)}."
            changes = [Change(node, []), Change(later, [later, node])]
            yield Rearranging("too-early", node, slip, fix, changes)
            slip = f"runs too late: after line {f.line(node)}."
            fix = f"Move {_span(f, [later])} to just before line {f.number(node)}."
            changes = [Change(later, []), Change(node, [later, node])]
            yield Rearranging("too-late", later, slip, fix, changes)


def _exchanged(f: Function, *pairs: tuple[ast.expr, ast.expr]) -> dict[Any, str]:
    return {a: f.text(b) for pair in pairs for a, b in (pair, pair[::-1])}


def missing_appends(f: Function) -> Iterator[Edit]:
    lists = {f.text(n.value) for n in f.each(ast.Attribute) if n.attr == "append"}
    lists |= {f.text(n.targets[0]) for n in f.each(ast.Assign) if f.text(n.value) == "[]"}
    for node, owner, item in product(f.each(ast.stmt), sorted(lists), f.variables):
        if item != owner:
            slip = f"is followed by no line that puts `{item}` into `{owner}`."
            yield _adding(f, "no-append", node, slip, f"{owner}.append({item})", after=node)


def missing_lines(f: Function) -> Iterator[Edit]:
    last = f.tree.body[-1]
    for name in [] if isinstance(last, ast.Return) else [*reversed(f.variables), "False", "True"]:
        when = "After the loop" if isinstance(last, LOOPS) else "After that"
        slip = f"is the last step. {when}, your function ends with no `return`."
        yield _adding(f, "no-return", last, slip, f"return {name}", after=last)
    for node in filter(f.loops_around, f.each(ast.If)):
        slip = "lets the loop go on once its test is true."
        yield _adding(f, "no-break", node, slip, "break", after=node.body[-1])
        if not node.orelse:
            stopping = copy(node)
            stopping.orelse = ast.parse("break").body
            slip = "lets the loop go on once its test is false."
            fix = "Give that `if` an `else:`, with `break` under it."
            yield Rearranging("no-break", node, slip, fix, [Change(node, stopping)])
    for start in unchanging_counters(f):
        name = f.text(start.targets[0])
        slip = f"sets the counter `{name}`, which never rises: no line changes it."
        for block in f.each(ast.For | ast.While | ast.If):
            if isinstance(block, LOOPS) or f.loops_around(block):
                yield _adding(f, "counter-stuck", start, slip, f"{name} += 1", block.body[-1])


def unchanging_counters(f: Function) -> Iterator[ast.Assign]:
    """Each line that sets a variable to 0 or 1 above a loop, where no other line ever sets it."""
    for node in f.each(ast.Assign):
        name = f.text(node.targets[0])
        is_only_store = [store.id for store in f.stores].count(name) == 1
        is_above_a_loop = any(loop.lineno > node.lineno for loop in f.each(LOOPS))
        if f.text(node.value) in ("0", "1") and is_only_store and is_above_a_loop:
            yield node


def _adding(f: Function, code: str, node: ast.stmt, slip: str, line: str, after: Any) -> Edit:
    last = f.number(after) + after.end_lineno - after.lineno
    fix = f"After line {last}, add `{line}`, {_level(f, after)}."
    return Rearranging(code, node, slip, fix, [_after(after, line)])


def _named(f: Function, block: ast.AST) -> str:
    return f"{_BLOCKS[type(block)]} of line {f.number(block)}"


def _span(f: Function, statements: list[Any]) -> str:
    first, end = f.number(statements[0]), statements[-1]
    last = f.number(end) + end.end_lineno - end.lineno
    return f"line {first}" if first == last else f"lines {first} to {last}"


def _level(f: Function, node: ast.AST) -> str:
    return f"indented as far as line {f.number(node)}"


def _if_emptied(f: Function, moved: list[Any]) -> str:
    """A block with nothing left in it would not run."""
    parent = f.parents[moved[0]]
    if moved == getattr(parent, "orelse", None):
        return " Take out the `else:` that is then empty."
    return " Write `pass` where it was." if moved == getattr(parent, "body", None) else ""


def _from(f: Function, node: ast.stmt) -> list[ast.stmt]:
    """This statement, and those that follow it in its block."""
    blocks = (value for _, value in ast.iter_fields(f.parents[node]))
    block = next(value for value in blocks if isinstance(value, list) and node in value)
    return block[block.index(node) :]


def _ending_with(block: Any) -> Iterator[Any]:
    """This block, and each that is the last thing inside the one before."""
    while type(block) in _BLOCKS:
        yield block
        block = block.body[-1]


def _without(nodes: list[ast.stmt]) -> list[Change]:
    return [Change(node, []) for node in nodes]


def _after(node: ast.stmt, source: str) -> Change:
    return Change(node, [node, *ast.parse(source).body])
