"""Add bytecode to a site's Python, so that no learner's browser has to compile it at each start."""

import json
import shutil
import subprocess
import zipfile
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory
from typing import Any

from classroom.site import compile_inside

_MOST_SECONDS = 600
_RUN_FIRST = Path(__file__).with_name("sitecustomize.py")
_IN_NODE = """
import { readFileSync } from "node:fs";
const { module, options, result, program } = JSON.parse(readFileSync(0, "utf-8"));
const { loadPyodide } = await import(module);
const pyodide = await loadPyodide(options);
pyodide.mountNodeFS("/result", result);
pyodide.runPython(program);
"""


class NotCompiled(Exception):
    """The site works all the same. The message says why it has no bytecode."""


def add_bytecode(module: Path, lock: dict[str, Any], wheels: list[Path], stdlib: Path) -> None:
    """Run the Pyodide at `module` with these wheels, then add to them and to `stdlib`."""
    node = shutil.which("node")
    if not node:
        raise NotCompiled("Node.js is not installed")
    with TemporaryDirectory(prefix="goldfish-") as result:
        # These wheels and no others, so that nothing is fetched.
        entries = {
            name: entry | {"depends": []}
            for name, entry in lock["packages"].items()
            if entry["file_name"] in {wheel.name for wheel in wheels}
        }
        options = {
            "lockFileContents": lock | {"packages": entries},
            "packageBaseUrl": f"{wheels[0].parent.as_posix()}/",
            "packageCacheDir": str(wheels[0].parent),
            "packages": list(entries),
        }
        program = Path(compile_inside.__file__).read_text("utf-8")
        job = {"module": module.as_uri(), "options": options, "result": result, "program": program}
        _run_node(node, json.dumps(job))
        with zipfile.ZipFile(Path(result, "bytecode.zip")) as archive:
            compiled = {name: archive.read(name) for name in archive.namelist()}
    _add_to(stdlib, compile_inside.STDLIB, compiled)
    with zipfile.ZipFile(stdlib, "a") as archive:
        archive.writestr(zipfile.ZipInfo(_RUN_FIRST.name), _RUN_FIRST.read_bytes())
    for wheel in wheels:
        _add_to(wheel, compile_inside.PACKAGES, compiled)


def _run_node(node: str, job: str) -> None:
    command = [node, "--input-type=module", "--eval", _IN_NODE]
    try:
        done = subprocess.run(
            command, input=job, capture_output=True, errors="replace", timeout=_MOST_SECONDS
        )
    except (OSError, subprocess.TimeoutExpired) as error:
        raise NotCompiled(f"Node.js could not run Pyodide ({type(error).__name__})") from None
    if done.returncode:
        errors = [line.strip() for line in done.stderr.splitlines() if "Error" in line[:80]]
        raise NotCompiled(f"Node.js could not run Pyodide ({''.join(errors[-1:])[:200]})")


def _add_to(path: Path, folder: str, compiled: dict[str, bytes]) -> None:
    """Add to an archive those files of `folder` whose source it has."""
    with zipfile.ZipFile(path, "a") as archive:
        names = set(archive.namelist())
        for place, data in compiled.items():
            top, _, name = place.partition("/")
            if top == folder and _source_of(name) in names and name not in names:
                # With no date, the same course gives the same bytes.
                archive.writestr(zipfile.ZipInfo(name), data, zipfile.ZIP_DEFLATED)


def _source_of(bytecode: str) -> str:
    path = PurePosixPath(bytecode.replace("__pycache__/", ""))
    return str(path.with_name(f"{path.name.partition('.')[0]}.py"))
