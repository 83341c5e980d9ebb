"""Offer a learner a model, once, and fetch it while the lessons are open.

The download runs this module as a program, so that stopping `lab` can stop it at any point.
"""

import json
import subprocess
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from tqdm import tqdm

from classroom.setup import terminal
from classroom.setup.child_process import child_process
from classroom.setup.model_import import DOWNLOAD_SIZE, import_smollm2
from classroom.setup.model_pull import KNOWN_SIZES, PullFailed, pull
from classroom.setup.model_store import models_folder
from goldfish.errors import SetupError
from goldfish.files.writing import write_atomically
from goldfish.providers.ollama.advice import DEFAULT_MODEL, IMPORTED_MODEL
from goldfish.providers.ollama.going_live import announce, go_live
from goldfish.providers.ollama.models import gigabytes, memory_warning

ANSWER = Path(".goldfish", "model.json")
ANSWER_VERSION = 1
PERCENT_A_LINE = 10
QUESTION = f"""
The lessons work now, on recorded replies. A live model would answer your own words too.
It is {DEFAULT_MODEL}, {gigabytes(KNOWN_SIZES[DEFAULT_MODEL])}; or, if Ollama's library cannot be \
reached, SmolLM2, {gigabytes(DOWNLOAD_SIZE)}.
Download it in the background, while you start?"""


def wanted(folder: Path, url: str) -> bool:
    """Whether the learner has said yes, now or to a download that is still unfinished."""
    with suppress(OSError, ValueError, LookupError, TypeError, RecursionError):
        return json.loads((folder / ANSWER).read_bytes())["fetch"] is True
    if not terminal.can_ask():
        return False
    if warning := memory_warning(url, DEFAULT_MODEL, KNOWN_SIZES[DEFAULT_MODEL]):
        print(warning)
    answer = terminal.ask(QUESTION)
    if answer is not None:  # whoever left while the environment was built has not been asked
        _store(folder, to_fetch=answer)
    return bool(answer)


def settle(folder: Path) -> None:
    """A model is there. If the learner removes it one day, it is not fetched again unasked."""
    _store(folder, to_fetch=False)


def _store(folder: Path, *, to_fetch: bool) -> None:
    with suppress(OSError):  # then the question comes again
        answer = {"version": ANSWER_VERSION, "fetch": to_fetch}
        write_atomically(folder / ANSWER, json.dumps(answer) + "\n")


@contextmanager
def fetching(folder: Path, url: str) -> Iterator[None]:
    def await_the_end(download: subprocess.Popen[bytes]) -> None:
        if download.wait() != 0:
            announce("failed")  # from here, since a download that was killed can say nothing

    announce("downloading", 0)
    with child_process([sys.executable, "-P", "-m", __name__, url, str(folder)]) as download:
        threading.Thread(target=await_the_end, args=[download], daemon=True).start()
        yield


class _ProgressInLines(tqdm):  # type: ignore[misc]
    """JupyterLab logs to the same terminal, and would tear a bar that redraws itself."""

    monitor_interval = 0
    percent = -PERCENT_A_LINE

    def __init__(self, **options: Any) -> None:
        super().__init__(**options, mininterval=0, miniters=1, disable=False)

    def display(self, *_: Any, **__: Any) -> None:
        percent = int(100 * self.n / self.total) if self.total else self.percent
        if percent != self.percent:
            announce("downloading", percent)
        if percent // PERCENT_A_LINE != self.percent // PERCENT_A_LINE:
            print(f"Downloading the model: {percent}% of {gigabytes(self.total)}", flush=True)
        self.percent = percent


def fetch(url: str) -> str:
    """Returns the name of the model that came."""
    try:
        pull(url, DEFAULT_MODEL, _ProgressInLines)
    except PullFailed as failure:
        if failure.had_begun:
            raise  # the next start goes on with it, which is less to fetch than another model
        print(f"Could not download {DEFAULT_MODEL}: {failure.reason}.", flush=True)
        import_smollm2(url, models_folder(), _ProgressInLines)
        return IMPORTED_MODEL
    return DEFAULT_MODEL


if __name__ == "__main__":
    try:
        model = fetch(sys.argv[1])
    except SetupError as failure:
        sys.exit(f"The model's download failed. The lessons go on with the recordings.\n{failure}")
    settle(Path(sys.argv[2]))
    announce("ready", model)
    print(go_live())
