"""Imports go one way: classroom, checker, then goldfish from its views down to the shape."""

import ast
import re
from collections import defaultdict
from functools import cache
from graphlib import TopologicalSorter

import pytest

from checker.exercises import all_exercises
from goldfish.support.paths import ROOT

PACKAGES = ["classroom", "checker", "goldfish"]


def imports(package):
    """(importer, imported) as dotted names, those inside functions included."""
    for path in (ROOT / package).rglob("*.py"):
        importer = ".".join(path.relative_to(ROOT).with_suffix("").parts)
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Import):
                yield from ((importer, alias.name) for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                assert not node.level, f"{importer} has a relative import"
                yield from ((importer, f"{node.module}.{alias.name}") for alias in node.names)


def part_of(name):
    return name.split(".")[1]


@cache
def parts_of_goldfish():
    """What each of its modules and subpackages imports, of the others."""
    uses = defaultdict(set)
    for importer, imported in imports("goldfish"):
        if imported.startswith("goldfish."):
            uses[part_of(importer)].add(part_of(imported))
    return {part: used - {part} for part, used in uses.items()}


@pytest.mark.parametrize("package", PACKAGES[1:])
def test_no_package_imports_one_above_it(package):
    above = PACKAGES[: PACKAGES.index(package)]
    assert [pair for pair in imports(package) if pair[1].split(".")[0] in above] == []


def test_nothing_below_the_views_imports_them():
    users = {part for part, used in parts_of_goldfish().items() if "views" in used}
    assert users <= {"__init__", "comparison"}


def test_the_parts_of_goldfish_form_no_circle():
    order = list(TopologicalSorter(parts_of_goldfish()).static_order())  # raises on a circle
    assert order.index("messages") < order.index("client") < order.index("views")


def test_the_folders_of_goldfish_are_in_the_order_that_the_manual_gives():
    page = (ROOT / "docs" / "architecture.md").read_text("utf-8")
    table = page.partition("## The library")[2].partition("## The path")[0]
    folders = re.findall(r"`(\w+)/`(?=,| \|)", table)
    assert set(folders) == {path.parent.name for path in ROOT.glob("goldfish/*/__init__.py")}
    for place, folder in enumerate(folders):
        assert parts_of_goldfish().get(folder, set()).isdisjoint(folders[place + 1 :]), folder


def test_the_modules_of_the_checker_form_no_circle():
    uses = defaultdict(set)
    for importer, imported in imports("checker"):
        # What is imported is a module, or a name in one.
        uses[importer] |= {imported, imported.rpartition(".")[0]}
    order = list(TopologicalSorter(uses).static_order())  # raises on a circle
    assert order.index("checker.diagnose.explain") < order.index("checker.engine")


def test_the_checker_names_no_exercise():
    # Some names, such as `turn`, are also words, and so count only when they are quoted.
    names = (name if "_" in name else f'"{name}"' for name in all_exercises())
    pattern = re.compile(rf"(?<!\w)({'|'.join(names)})(?!\w)")
    found = {p.name: pattern.findall(p.read_text("utf-8")) for p in ROOT.glob("checker/**/*.py")}
    assert {name: words for name, words in found.items() if words} == {}
