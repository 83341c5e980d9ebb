"""`goldfish site`: the lessons as a static JupyterLite site, which runs in a browser tab."""

import argparse
import json
import shutil
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from urllib.parse import quote

from classroom.authoring.handout import handout, requirements
from classroom.authoring.source import data_files
from classroom.commands.template import course_to_hand_out, tell_what_is_private
from classroom.grading.pinned_wheel import pinned_wheel
from classroom.lesson_choice import add_lesson_flags
from classroom.setup.jupyterlab_process import DEFAULT_SETTINGS, PAGE_EXTENSION
from classroom.site.welcome import with_welcome
from goldfish import GoldfishError
from goldfish.files.writing import write_files

_MARK = ".goldfish-site"  # by which a later version knows that it may replace this one
_WIDGETS_EXTENSION = "@jupyter-widgets/jupyterlab-manager"
_SETTINGS = DEFAULT_SETTINGS | {
    "@jupyterlab/docmanager-extension:plugin": {
        "autosaveInterval": 2,  # seconds: tabs get closed
        # Milliseconds. On a busy page two autosaves can overlap, and look like another tab's edit.
        "lastModifiedCheckMargin": 10_000,
    },
}


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", type=Path, metavar="DIR", help="where to write the site")
    add_lesson_flags(parser)
    parser.add_argument(
        "--pyodide",
        metavar="FOLDER_OR_URL",
        help="a Pyodide runtime to copy into the site, or to link to (default: Pyodide's own)",
    )


def run(args: argparse.Namespace) -> int:
    if not (find_spec("jupyterlite_core") and find_spec("jupyterlite_pyodide_kernel")):
        raise GoldfishError(
            "This needs JupyterLite. Install the course again as you did before, with its `site` "
            'extra. In a clone, that is: pip install ".[site]"'
        )
    from classroom.site.runtime import FOLDER, write_runtime

    course, lessons = course_to_hand_out(args)
    try:
        _expect_room_in(args.folder)
        files = handout(course, lessons) | data_files(course.folder)
        first = lessons[0].notebook
        files[first] = with_welcome(files[first])
        wheel_name, wheel = pinned_wheel(lessons, course)
        with TemporaryDirectory(prefix="goldfish-") as name:
            scratch, site = Path(name), Path(name, "site")
            write_files(scratch, {f"files/{path}": data for path, data in files.items()})
            write_files(scratch, {f"{FOLDER}/{wheel_name}": wheel})
            kernel = write_runtime(scratch / FOLDER, args.pyodide, requirements(course).decode())
            _build(scratch, site, kernel)
            (scratch / FOLDER).rename(site / FOLDER)
            _open_at(site / "lab" / "index.html", first)
            shutil.copyfile(site / "icon-120x120.png", site / "lab" / "favicon.ico")  # 0.3 MB less
            write_files(site, {_MARK: b"", ".nojekyll": b""})
            _move(site, args.folder)
    except OSError as error:
        raise GoldfishError(f"Cannot use {error.filename}: {error.strerror}.") from None
    tell_what_is_private(course, lessons, files)
    print(
        f"{args.folder} holds {', '.join(lesson.number for lesson in lessons)}. Put it on any web "
        f'host with https, or try it here: python -m http.server -b 127.0.0.1 -d "{args.folder}"'
    )
    return 0


def _expect_room_in(folder: Path) -> None:
    if folder.exists() and not (folder / _MARK).exists():
        for entry in folder.iterdir():
            if not entry.name.startswith("."):
                raise GoldfishError(
                    f"{folder} holds {entry.name}, which would be published too. Name a new folder."
                )


def _build(scratch: Path, site: Path, kernel: dict[str, Any]) -> None:
    from classroom.site.runtime import KERNEL_EXTENSION, extension_folder

    # Only these: another of this computer's extensions may need a server.
    shutil.copytree(PAGE_EXTENSION, scratch / "chosen" / "goldfish-page")
    for name in (KERNEL_EXTENSION, _WIDGETS_EXTENSION):
        shutil.copytree(extension_folder(name), scratch / "chosen" / name)
    page = {
        "appName": "Goldfish",
        "settingsOverrides": _SETTINGS,
        "litePluginSettings": {f"{KERNEL_EXTENSION}:kernel": kernel},
    }
    config = {"jupyter-lite-schema-version": 0, "jupyter-config-data": page}
    write_files(scratch, {"jupyter-lite.json": json.dumps(config).encode()})
    lite = [sys.executable, "-m", "jupyterlite_core", "build", "--contents=files", "--apps=lab"]
    lite += ["--ignore-sys-prefix", "--no-sourcemaps", "--no-unused-shared-packages"]
    lite += [f"--FederatedExtensionAddon.extra_labextensions_path={scratch / 'chosen'}"]
    done = subprocess.run(
        [*lite, f"--output-dir={site}"], cwd=scratch, capture_output=True, errors="replace"
    )
    if done.returncode:
        raise GoldfishError(f"JupyterLite could not build the site:\n{done.stderr[-2000:]}")


def _open_at(index: Path, notebook: str) -> None:
    query = json.dumps(f"?path={quote(notebook)}")
    script = f'<head><script>location.search || history.replaceState(null, "", {query})</script>'
    index.write_bytes(index.read_bytes().replace(b"<head>", script.encode(), 1))


def _move(site: Path, folder: Path) -> None:
    """Nothing stays of an earlier version's folders. A host's own files, such as CNAME, do."""
    folder.mkdir(parents=True, exist_ok=True)
    for entry in sorted(site.iterdir()):
        if (folder / entry.name).is_dir():
            shutil.rmtree(folder / entry.name)
        shutil.move(entry, folder / entry.name)
