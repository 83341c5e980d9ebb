"""Have a server pull a model from Ollama's library, showing progress and resuming after a break."""

import json
import re
import time
from collections.abc import Iterator
from typing import Any

import httpx
from tqdm import tqdm

from goldfish.errors import SetupError
from goldfish.providers.ollama import advice
from goldfish.providers.ollama.address import auth_headers, http_transport
from goldfish.providers.ollama.failures import TOO_OLD, reason_in, server_message
from goldfish.providers.ollama.models import memory_warning, require_server
from goldfish.support.paths import command

ATTEMPTS = 3
PAUSE_SECONDS = 1.0
# The server falls silent while it verifies gigabytes.
TIMEOUT = httpx.Timeout(600.0, connect=10.0)
# As reported of Ollama's library in 2026. Any other model's size is known once its pull begins.
KNOWN_SIZES = {
    "llama3.2": 2.0e9,
    "llama3.2:1b": 1.3e9,
    "gemma4": 9.6e9,
    "gemma4:e2b": 7.2e9,
    "gemma4:e4b": 9.6e9,
    "gemma4:12b": 7.6e9,
    "gemma4:26b": 18e9,
    "gemma4:31b": 20e9,
}
# The library's answer to a server that is too old for a model. Ollama passes the number on.
PRECONDITION_FAILED = re.compile(r"manifest: 412\b|^412\b")


class PullFailed(SetupError):
    def __init__(self, name: str, reason: str, had_begun: bool) -> None:
        super().__init__(
            f"Could not download {name}: {reason}. Check your connection and run "
            f"`{command(f'model {name}')}` again: it goes on from where it stopped.",
            "pull-failed",
        )
        self.reason, self.had_begun = reason, had_begun


class _Broken(Exception):
    """The download stopped in a way that another attempt may cure."""


class _TooOld(Exception):
    """The library will not give this model to this server."""


def pull(url: str, name: str, bar_class: type[tqdm] = tqdm) -> None:
    """The server keeps the parts that it has, so each attempt goes on from where the last ended."""
    plain_name = name.lower().rpartition("library/")[2].removesuffix(":latest")
    version = require_server(url)
    warning = _warn_of_memory(url, name, KNOWN_SIZES.get(plain_name, 0))
    print(f"Downloading {name}. If this is stopped, it goes on next time.", flush=True)
    layers: dict[str, tuple[int, int]] = {}
    failures = 0
    with bar_class(desc=name, unit="B", unit_scale=True, delay=1e-9) as bar:
        while True:
            before = bar.n
            try:
                for done, total in _attempt(url, name, layers):
                    if total != bar.total:
                        warning = warning or _warn_of_memory(url, name, total)
                    bar.total = total
                    bar.update(done - bar.n)
                return
            except _TooOld:
                raise advice.too_old_to_pull(name, version, url) from None
            except _Broken as reason:
                failures = 1 if bar.n > before else failures + 1
                if failures == ATTEMPTS:
                    raise PullFailed(name, str(reason), had_begun=bar.n > 0) from None
                time.sleep(PAUSE_SECONDS * failures)


def _warn_of_memory(url: str, name: str, size: float) -> str:
    if warning := memory_warning(url, name, size):
        tqdm.write(warning)
    return warning


def _attempt(url: str, name: str, layers: dict[str, tuple[int, int]]) -> Iterator[tuple[int, int]]:
    """The bytes that have come, and the bytes in all, each time that the server reports."""
    for event in _events(url, name):
        if "error" in event:
            raise _explain(name, json.dumps(event))
        if event.get("status") == "success":
            return
        if digest := event.get("digest"):
            done = max(event.get("completed") or 0, layers.get(digest, (0, 0))[0])
            layers[digest] = done, event.get("total") or 0
            yield sum(done for done, _ in layers.values()), sum(of for _, of in layers.values())
    raise _Broken("the server stopped before the end")


def _events(url: str, name: str) -> Iterator[dict[str, Any]]:
    client = httpx.Client(transport=http_transport(url), headers=auth_headers(), timeout=TIMEOUT)
    try:
        with client, client.stream("POST", f"{url}/api/pull", json={"model": name}) as response:
            if response.status_code in (401, 403):
                raise advice.not_allowed(url)
            if response.status_code == 412:
                raise _TooOld
            if response.is_error:
                response.read()
                raise _explain(name, response.text)
            yield from (json.loads(line) for line in response.iter_lines() if line.strip())
    except (httpx.TransportError, ValueError):
        raise _Broken("the connection to the server broke") from None


def _explain(name: str, body: str) -> Exception:
    lowered = reason_in(body).lower()
    if TOO_OLD.search(lowered) or PRECONDITION_FAILED.search(lowered):
        return _TooOld()
    if "file does not exist" in lowered or "invalid model name" in lowered:
        return SetupError(
            f"Ollama's library has no model called {name}. "
            "Check the name and the tag at https://ollama.com/library",
            "unknown-model",
        )
    if "no space left" in lowered or "not enough space" in lowered:
        return SetupError(
            f"The disk is too full for {name}. Make room, or set OLLAMA_MODELS to a folder on "
            "another disk, and try again.",
            "disk-full",
        )
    return _Broken(server_message(body))
