"""Processes that import what the lessons need once, and then fork for each notebook.

matplotlib and the vendors' packages take seconds. They get a server of their own, which starts
while the other lessons are graded, and which spares those the cost of forking a larger process.
"""

from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from functools import cache
from multiprocessing import forkserver

from classroom.grading.job import PRELOADS

PRELOAD = "classroom.grading.preload"
_FIRST = "classroom.grading.preload_first"


@cache
def _server(is_slow: bool) -> forkserver.ForkServer:
    server = forkserver.ForkServer()
    server.set_forkserver_preload([PRELOAD])
    return server


def is_slow_to_start(modules: Collection[str]) -> bool:
    return any(module in modules for module in PRELOADS.values())


def start_servers(imports_by_job: Iterable[Collection[str]]) -> None:
    """It does not wait for their imports."""
    wanted: dict[bool, set[str]] = {}
    for modules in imports_by_job:
        wanted.setdefault(is_slow_to_start(modules), set()).update(modules)
    for is_slow, modules in wanted.items():
        _server(is_slow).set_forkserver_preload([_FIRST, *sorted(modules), PRELOAD])
        _server(is_slow).ensure_running()


@contextmanager
def forking_from_a_server_with(modules: Collection[str]) -> Iterator[None]:
    """multiprocessing has no option for which server to ask."""
    usual, server = forkserver.connect_to_new_process, _server(is_slow_to_start(modules))
    forkserver.connect_to_new_process = server.connect_to_new_process
    try:
        yield
    finally:
        forkserver.connect_to_new_process = usual
