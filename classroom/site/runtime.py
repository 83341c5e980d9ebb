"""A site's Python: Pyodide, and a lock file that adds the course to it, so no cell needs %pip."""

import hashlib
import json
import shutil
import subprocess
import sys
import zipfile
from collections.abc import Iterable
from importlib import metadata
from pathlib import Path
from typing import Any

import httpx
from jupyterlite_pyodide_kernel.constants import (
    PYODIDE_CDN_URL,
    PYODIDE_LOCK,
    PYODIDE_MJS,
    PYODIDE_PYTHON_VERSION,
    PYODIDE_VERSION,
)
from packaging.requirements import InvalidRequirement, Requirement
from packaging.utils import canonicalize_name

from goldfish import GoldfishError

Packages = dict[str, dict[str, Any]]

FOLDER = "python"  # in the site
_CORE = (PYODIDE_MJS, "pyodide.asm.mjs", "pyodide.asm.wasm", "python_stdlib.zip")
_COURSE = "goldfish-course"
_FOR_THE_LESSONS = (
    *("beautifulsoup4", "docstring-parser", "genai-prices", "httpx", "ipywidgets"),
    *("anthropic", "ollama", "openai"),
)
# pip judges markers by this computer: it would miss the last, and want psutil for a later IPython.
_FOR_THE_KERNEL = ("micropip", "ipython==9.12.*", "httpx2-jsfetch")
_LEFT_OUT = {"jedi", "jupyterlab-widgets", "widgetsnbextension"}  # 7 MB that no lesson uses
# Pyodide fetches one of its own packages when a cell imports one of that package's names.
_THAT_DRAW = ("views.charts", "views.chat", "views.cost", "comparison.views")
_BROWSER = {
    "sys_platform": "emscripten",
    "platform_system": "Emscripten",
    "platform_machine": "wasm32",
    "os_name": "posix",
    "python_version": PYODIDE_PYTHON_VERSION,
    "python_full_version": f"{PYODIDE_PYTHON_VERSION}.0",
    "extra": "",
}


def write_runtime(out: Path, source: str | None, requirements: str) -> dict[str, Any]:
    """Fill `out`, which holds the course's wheel, and return the settings of the kernel."""
    source = (source or PYODIDE_CDN_URL).rstrip("/")
    is_remote = source.startswith(("http://", "https://"))
    info, theirs = _read_lock(source, is_remote)
    own = _for_a_browser(line.partition("#")[0].strip() for line in requirements.splitlines())
    own_names = [canonicalize_name(each.name) for each in own]
    _download(out, info, [each for each in own if canonicalize_name(each.name) not in theirs])

    packages = theirs | dict(map(_lock_entry, out.glob("*.whl")))
    packages[_COURSE]["depends"] = []
    if "matplotlib" in packages:
        packages["matplotlib"]["imports"] += [f"goldfish.{name}" for name in _THAT_DRAW]
    at_start = ["micropip", "ipython", "comm", _COURSE, *own_names]
    used = _with_dependencies([*at_start, *_FOR_THE_LESSONS, "matplotlib"], packages)
    for name, entry in list(packages.items()):
        file = entry["file_name"]
        if entry is theirs.get(name) and is_remote:
            entry["file_name"] = str(httpx.URL(f"{source}/").join(file))
        elif name not in used:
            (out / file).unlink(missing_ok=True)
            del packages[name]
        elif entry is theirs.get(name):
            shutil.copyfile(Path(source, file), out / file)
    # The kernel insists on a jedi, but not on what is in it.
    packages["jedi"] = packages["comm"] | {"name": "jedi", "on_demand": []}
    for name in () if is_remote else _CORE:
        shutil.copyfile(Path(source, name), out / name)

    lock = json.dumps({"info": info, "packages": packages}, sort_keys=True).encode()
    # Named by its contents, so that no browser pairs a cached lock with a newer site's wheels.
    lock_name = f"lock-{hashlib.sha256(lock).hexdigest()[:10]}.json"
    (out / lock_name).write_bytes(lock)
    return {
        "pyodideUrl": f"{source if is_remote else f'./{FOLDER}'}/{PYODIDE_MJS}",
        "disablePyPIFallback": not is_remote,
        "loadPyodideOptions": {
            "lockFileURL": f"./{FOLDER}/{lock_name}",
            "packages": [*at_start, "jedi"],
            "env": {"GOLDFISH_MODEL": "recorded"},  # a page asks no server unless it is told to
            "args": ["-c", "", "--InteractiveShellApp.extensions=classroom.site.kernel"],
        },
    }


def _read_lock(source: str, is_remote: bool) -> tuple[dict[str, str], Packages]:
    """What the runtime is, and the packages that it really has: npm's lists many, and has none."""
    try:
        if is_remote:
            found = httpx.get(f"{source}/{PYODIDE_LOCK}", follow_redirects=True, timeout=30)
            lock = found.raise_for_status().json()
        else:
            lock = json.loads(Path(source, PYODIDE_LOCK).read_bytes())
        if not lock["info"]["python"].startswith(f"{PYODIDE_PYTHON_VERSION}."):
            raise ValueError(f"it is for Python {lock['info']['python']}")
        return lock["info"], {
            canonicalize_name(name): entry
            for name, entry in lock["packages"].items()
            if is_remote or Path(source, entry["file_name"]).is_file()
        }
    except (
        httpx.HTTPError,
        httpx.InvalidURL,
        OSError,
        ValueError,
        LookupError,
        TypeError,
    ) as error:
        reason = str(error).partition("\n")[0]
        raise GoldfishError(
            f"There is no Pyodide {PYODIDE_VERSION} at {source} ({reason}). On a closed network, "
            f"unpack `npm pack pyodide@{PYODIDE_VERSION}`, and name its folder with --pyodide."
        ) from None


def _for_a_browser(lines: Iterable[str]) -> list[Requirement]:
    try:
        wanted = [Requirement(line) for line in lines if line]
    except InvalidRequirement as error:
        raise GoldfishError(
            f"For a site, each line of requirements.txt must name one package. {error}"
        ) from None
    return [each for each in wanted if not each.marker or each.marker.evaluate(_BROWSER)]


def _download(out: Path, info: dict[str, str], own: list[Requirement]) -> None:
    """The course's own packages come in the versions that are installed here."""
    wanted = [f"{name}=={metadata.version(name)}" for name in _FOR_THE_LESSONS]
    wanted += [*_FOR_THE_KERNEL, *(str(each).partition(";")[0] for each in own)]
    pip = [sys.executable, "-m", "pip", "download", "--quiet", "--only-binary=:all:"]
    pip += [f"--python-version={info['python']}", f"--dest={out}"]
    pip += [f"--platform=pyemscripten_{info['abi_version']}_wasm32"]
    done = subprocess.run([*pip, *wanted], capture_output=True, text=True, errors="replace")
    if done.returncode:
        cure = ' To leave out a line of requirements.txt, end it `; sys_platform != "emscripten"`.'
        raise GoldfishError(
            f"pip could not get the wheels for a browser. Check your connection.{cure * bool(own)}"
            f"\n{done.stderr.strip().splitlines()[-1]}"
        )


def _lock_entry(wheel: Path) -> tuple[str, dict[str, Any]]:
    with zipfile.ZipFile(wheel) as archive:
        tops = {name.partition("/")[0] for name in archive.namelist()}
        about = next(top for top in tops if top.endswith(".dist-info"))
        package = metadata.PathDistribution(zipfile.Path(archive, f"{about}/"))
        name, version, needs = package.name, package.version, package.requires or []
    depends = {canonicalize_name(each.name) for each in _for_a_browser(needs)}
    return (
        canonicalize_name(name),
        {
            "name": canonicalize_name(name),
            "version": version,
            "file_name": wheel.name,
            "sha256": hashlib.sha256(wheel.read_bytes()).hexdigest(),
            "install_dir": "site",
            "package_type": "package",
            "imports": [],  # kernel.py fetches it, since the library's own imports need it too
            "on_demand": sorted(
                filter(str.isidentifier, (top.partition(".py")[0] for top in tops))
            ),
            "depends": sorted(depends - _LEFT_OUT),
        },
    )


def _with_dependencies(names: list[str], packages: Packages) -> set[str]:
    found: set[str] = set()
    while names:
        if (name := canonicalize_name(names.pop())) in packages and name not in found:
            found.add(name)
            names += packages[name]["depends"]
    return found
