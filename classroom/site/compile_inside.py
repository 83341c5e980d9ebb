"""Runs inside Pyodide while a site is built: does what a first lesson does, and compiles that.

Only the browser's own Python can write bytecode for it. The result is `/result/bytecode.zip`, in
which each file has the name that it needs in its own archive.
"""

import importlib
import importlib.util
import os
import py_compile
import site
import sys
import zipfile
from contextlib import suppress
from pathlib import Path

STDLIB = "stdlib"  # the folders of the result
PACKAGES = "packages"
_AT_START = ("piplite.piplite", "ipykernel", "pyodide_kernel", "classroom.site.kernel")
_IN_A_FIRST_LESSON = """
from checker import check
from checker.course_map import course_map
from checker.exercises import all_exercises
from goldfish import connect
import ipywidgets

connect().send([{"role": "user", "content": "Hello"}])
check(next(iter(all_exercises())), None)
"""


def main() -> None:
    packages = site.getsitepackages()[0]
    os.environ.update(GOLDFISH_MODEL="recorded", GOLDFISH_PROGRESS="off")
    for name in _AT_START:
        importlib.import_module(name)
    with suppress(Exception):  # a course may have no exercise. What was imported still counts
        exec(_IN_A_FIRST_LESSON, {})

    files = {str(getattr(module, "__file__", "")) for module in list(sys.modules.values())}
    files |= {str(path) for top in ("goldfish", "checker") for path in _sources(packages, top)}
    stdlib = next(folder for folder in sys.path if folder.endswith(".zip"))
    with zipfile.ZipFile("/result/bytecode.zip", "w") as result, zipfile.ZipFile(stdlib) as sources:
        for file in sorted(file for file in files if file.endswith(".py")):
            if file.startswith(f"{stdlib}/"):
                name = file.removeprefix(f"{stdlib}/")
                # In a zip, Python looks for bytecode beside the source.
                result.writestr(f"{STDLIB}/{name}c", _compiled(sources.read(name), file))
            elif file.startswith(f"{packages}/"):
                name = os.path.relpath(importlib.util.cache_from_source(file), packages)
                result.writestr(f"{PACKAGES}/{name}", _compiled(Path(file).read_bytes(), file))


def _sources(packages: str, top: str) -> list[Path]:
    return list(Path(packages, top).rglob("*.py"))


def _compiled(source: bytes, file: str) -> bytes:
    """Compile to bytecode that is trusted whatever its source's date, which unpacking changes."""
    Path("/tmp/source.py").write_bytes(source)
    trusted = py_compile.PycInvalidationMode.UNCHECKED_HASH
    py_compile.compile("/tmp/source.py", "/tmp/out", file, doraise=True, invalidation_mode=trusted)
    return Path("/tmp/out").read_bytes()


if __name__ == "__main__":
    main()
