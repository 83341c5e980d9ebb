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
from tempfile import TemporaryDirectory
from typing import Any

import httpx
from jupyter_core.paths import jupyter_path
from jupyterlite_pyodide_kernel.constants import (
    PYODIDE_CDN_URL,
    PYODIDE_LOCK,
    PYODIDE_MJS,
    PYODIDE_PYTHON_VERSION,
    PYODIDE_VERSION,
)
from packaging.requirements import InvalidRequirement, Requirement
from packaging.utils import canonicalize_name

from classroom.site.bytecode import NotCompiled, add_bytecode
from goldfish import GoldfishError

Packages = dict[str, dict[str, Any]]

FOLDER = "python"  # in the site
KERNEL_EXTENSION = "@jupyterlite/pyodide-kernel-extension"
_STDLIB = "python_stdlib.zip"
_CORE = (PYODIDE_MJS, "pyodide.asm.mjs", "pyodide.asm.wasm", _STDLIB)
_LOCK = "lock.json"
# JupyterLite would install these one by one, at every start, if they were not loaded already.
_OF_THE_KERNEL = ("piplite", "ipykernel", "pyodide-kernel")
_AT_START = ("micropip", "ipython", "comm", *_OF_THE_KERNEL)
_SOON_AFTER = ("httpx", "ipywidgets")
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
    _copy_the_kernels_wheels(out)

    packages = theirs | dict(map(_lock_entry, out.glob("*.whl")))
    packages[_COURSE]["depends"] = own_names
    if "matplotlib" in packages:
        packages["matplotlib"]["imports"] += [f"goldfish.{name}" for name in _THAT_DRAW]
    used = _with_dependencies([*_AT_START, _COURSE, *_FOR_THE_LESSONS, "matplotlib"], packages)
    for name, entry in list(packages.items()):
        file = entry["file_name"]
        if entry is theirs.get(name) and is_remote:
            entry["file_name"] = str(httpx.URL(f"{source}/").join(file))
        elif name not in used:
            (out / file).unlink(missing_ok=True)
            del packages[name]
        elif entry is theirs.get(name):
            shutil.copyfile(Path(source, file), out / file)
    for name in () if is_remote else _CORE:
        shutil.copyfile(Path(source, name), out / name)

    lock = {"info": info, "packages": packages}
    try:
        _compile(out, source if is_remote else None, lock)
    except NotCompiled as reason:
        print(f"The site will be slower to start, since it could not be compiled: {reason}.")
    for name, entry in packages.items():
        if entry is not theirs.get(name):
            _name_by_contents(out, entry)
    # The kernel insists on a jedi, but not on what is in it.
    packages["jedi"] = packages["comm"] | {"name": "jedi", "on_demand": []}
    (out / _LOCK).write_text(json.dumps(lock, sort_keys=True), "utf-8")

    options = {
        "lockFileURL": _address(out / _LOCK),
        "packages": [*_AT_START, _COURSE, "jedi"],
        "env": {"GOLDFISH_MODEL": "recorded"},  # a page asks no server unless it is told to
        "args": ["-c", "", "--InteractiveShellApp.extensions=classroom.site.kernel"],
    }
    if (out / _STDLIB).exists():
        options["stdLibURL"] = _address(out / _STDLIB)
    return {
        "pyodideUrl": f"{source if is_remote else f'./{FOLDER}'}/{PYODIDE_MJS}",
        "disablePyPIFallback": not is_remote,
        "loadPyodideOptions": options,
    }


def _digest(file: Path) -> str:
    return hashlib.sha256(file.read_bytes()).hexdigest()


def _address(file: Path) -> str:
    """Give an address that outlasts a rebuild, for the tabs that are open, and yet is not cached.

    A host ignores the query, so an old page gets the new file. A new page asks with a new query.
    """
    return f"./{FOLDER}/{file.name}?{_digest(file)[:10]}"


def _name_by_contents(out: Path, entry: dict[str, Any]) -> None:
    """Give a wheel a build tag, so that no browser pairs a cached one with a newer site's lock."""
    wheel = out / entry["file_name"]
    entry["sha256"] = _digest(wheel)
    name, version, *tags = wheel.name.split("-")
    entry["file_name"] = "-".join([name, version, f"0{entry['sha256'][:8]}", *tags[-3:]])
    wheel.rename(out / entry["file_name"])


def extension_folder(name: str) -> Path:
    """Find one of this computer's JupyterLab extensions."""
    places = [Path(place) for place in jupyter_path("labextensions", name)]
    return next(filter(Path.is_dir, places), places[0])


def _copy_the_kernels_wheels(out: Path) -> None:
    for wheel in (extension_folder(KERNEL_EXTENSION) / "static" / "pypi").glob("*.whl"):
        if canonicalize_name(wheel.name.partition("-")[0]) in _OF_THE_KERNEL:
            shutil.copyfile(wheel, out / wheel.name)


def _compile(out: Path, url: str | None, lock: dict[str, Any]) -> None:
    """Add bytecode. With a runtime at `url`, the site gets its own copy of the standard library."""
    packages = lock["packages"]
    needed = {_COURSE, *_with_dependencies([*_AT_START, *_SOON_AFTER], packages)}
    files = [out / packages[name]["file_name"] for name in sorted(needed)]
    wheels = [file for file in files if file.is_file()]
    if url is None:
        add_bytecode(out / PYODIDE_MJS, lock, wheels, out / _STDLIB)
        return
    with TemporaryDirectory(prefix="goldfish-") as scratch:
        try:
            for name in _CORE:
                found = httpx.get(f"{url}/{name}", follow_redirects=True, timeout=60)
                Path(scratch, name).write_bytes(found.raise_for_status().content)
        except httpx.HTTPError:
            raise NotCompiled(f"{url}/{name} could not be fetched") from None
        add_bytecode(Path(scratch, PYODIDE_MJS), lock, wheels, Path(scratch, _STDLIB))
        shutil.copyfile(Path(scratch, _STDLIB), out / _STDLIB)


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
            "sha256": _digest(wheel),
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
