"""pyproject.toml names every package that the course imports."""

import ast
import sys
import tomllib
from importlib.metadata import packages_distributions

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from goldfish.support.paths import ROOT

OURS = {"goldfish", "checker", "classroom"}


def imported_modules():
    for path in (path for top in OURS for path in (ROOT / top).rglob("*.py")):
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Import):
                yield from (each.name.partition(".")[0] for each in node.names)
            elif isinstance(node, ast.ImportFrom) and not node.level:
                yield node.module.partition(".")[0]


def test_what_is_imported_is_declared_and_no_extra_is_empty():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    extras = project["optional-dependencies"]
    assert all(extras.values())
    lines = [*project["dependencies"], *extras["site"], *extras["gemini"]]
    declared = {canonicalize_name(Requirement(line).name) for line in lines}
    providers = packages_distributions()
    # A module that no installed package provides is a course's own, or a browser's.
    others = (set(imported_modules()) - OURS) & providers.keys()
    undeclared = [
        module
        for module in others - sys.stdlib_module_names
        if declared.isdisjoint(map(canonicalize_name, providers[module]))
    ]
    assert "httpx2" in others and undeclared == []
