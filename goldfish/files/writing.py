"""Writing a file so that a crash leaves the old contents or the new, never half of each."""

import os
from collections.abc import Mapping
from pathlib import Path


def write_atomically(path: Path, contents: str | bytes) -> None:
    """Replace `path`, keeping its permissions. Text is written as UTF-8 with the newlines given."""
    path = Path(os.path.realpath(path))  # write through a link instead of replacing it
    scratch = path.with_name(f".{path.name}.{os.urandom(4).hex()}.tmp")
    try:
        with scratch.open("xb") as file:
            file.write(contents.encode() if isinstance(contents, str) else contents)
            file.flush()
            os.fsync(file.fileno())
        if path.exists():
            scratch.chmod(path.stat().st_mode)
        scratch.replace(path)
    finally:
        scratch.unlink(missing_ok=True)


def write_files(folder: Path, files: Mapping[str, bytes]) -> None:
    """Write each file at its path under `folder`, making the folders that it needs."""
    for name, contents in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        write_atomically(folder / name, contents)
