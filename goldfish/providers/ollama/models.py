"""Ask a server what it has, and pick the model that suits the course."""

import re
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from goldfish.errors import SetupError
from goldfish.providers.ollama import advice
from goldfish.providers.ollama.address import auth_headers, http_transport, is_loopback
from goldfish.support.browser import IN_BROWSER

# Older servers ignore the request not to truncate, and give tool calls no id.
OLDEST_VERSION = "0.13.0"
UNNUMBERED_BUILD = (0, 0, 0)
PREFERRED = ("gemma4", advice.DEFAULT_MODEL, advice.IMPORTED_MODEL)
GIGABYTE = 10**9
# Beyond its weights, a loaded model holds its context window and working space.
RUNNING_OVERHEAD = GIGABYTE
ANSWER_SECONDS = 10.0
# Windows takes two seconds to report a closed port, and bare connect() should not wait for that.
LOOPBACK_CONNECT_SECONDS = 0.5
REMOTE_CONNECT_SECONDS = 3.0


@dataclass(frozen=True)
class Model:
    name: str
    size: int
    in_cloud: bool

    def is_called(self, name: str) -> bool:
        return self.name.lower() in (name.lower(), f"{name.lower()}:latest")


def server_version(url: str) -> str:
    version = _ask(url, "/api/version").get("version")
    if not isinstance(version, str):
        raise advice.not_ollama(url)
    return version


def is_older(version: str, other: str) -> bool:
    return UNNUMBERED_BUILD < _version_numbers(version) < _version_numbers(other)


def _version_numbers(version: str) -> tuple[int, ...]:
    return tuple(int(number) for number in re.findall(r"\d{1,9}", version)[:3])


def require_server(url: str) -> str:
    """The server's version, provided that it is new enough."""
    version = server_version(url)
    if is_older(version, OLDEST_VERSION):
        raise advice.too_old(f"{url} runs {version}, and the course needs {OLDEST_VERSION}")
    return version


def installed_models(url: str) -> list[Model]:
    return _list_models(url, "/api/tags")


def is_installed(url: str, name: str) -> bool:
    return any(model.is_called(name) for model in installed_models(url))


def capabilities(url: str, name: str) -> list[str]:
    """What a model can do, such as "completion" and "tools". A damaged one can do nothing."""
    try:
        return list(_ask(url, "/api/show", {"model": name}).get("capabilities") or [])
    except SetupError as error:
        if error.code == "not-ollama":
            return []
        raise


def is_blind(url: str, name: str) -> bool:
    """Whether the server has looked inside the model, and found nothing that reads images."""
    about = _ask(url, "/api/show", {"model": name})
    can = about.get("capabilities")
    return bool(about.get("model_info") and can) and "vision" not in str(can)


def choose_model(url: str) -> str:
    """The most preferred installed model that can call tools. One that may not fit comes last."""

    def rank(model: Model) -> tuple[int, ...]:
        return model.size if memory_warning(url, model.name, model.size) else 0, *_preference(model)

    require_server(url)
    # A cloud model would send the learner's text elsewhere, so it has to be asked for by name.
    local = [model for model in installed_models(url) if not model.in_cloud]
    without_tools = []
    for model in sorted(local, key=rank):
        can = capabilities(url, model.name)
        if "completion" in can and "tools" in can:
            return model.name.removesuffix(":latest")
        if "completion" in can:
            without_tools.append(model.name)
    raise advice.no_tools(without_tools[0]) if without_tools else advice.no_model()


def require_model(url: str, name: str) -> None:
    """Raise unless the server has this chat model.

    Tools are left to the server, since the first lessons need none.
    """
    require_server(url)
    model = find_model(url, name)
    can = capabilities(url, model.name)
    if can and "completion" not in can:
        raise advice.cannot_chat(name)


def require_suitable(url: str, model: Model) -> None:
    """Raise unless the model can do every lesson."""
    can = capabilities(url, model.name)
    if "completion" not in can:
        raise advice.cannot_chat(model.name)
    if "tools" not in can:
        raise advice.no_tools(model.name)


def find_model(url: str, name: str) -> Model:
    installed = installed_models(url)
    for model in installed:
        if model.is_called(name):
            return model
    raise advice.model_missing(name, [model.name for model in installed])


def memory_warning(url: str, name: str, size: float) -> str:
    """Empty if a model of this size should fit. Only Ollama can be sure, so it only warns."""
    if not size or not is_loopback(url) or IN_BROWSER:
        return ""  # this machine's memory says nothing about another's
    import psutil

    needed, free = size + RUNNING_OVERHEAD, psutil.virtual_memory().available
    loaded = []
    if needed > free:
        with suppress(SetupError):  # a server that is not running holds nothing
            loaded = _list_models(url, "/api/ps")
    free += sum(model.size for model in loaded)  # Ollama unloads these to make room
    if needed <= free or any(model.is_called(name) for model in loaded):
        return ""
    return advice.may_not_fit(
        name, f"it needs about {gigabytes(needed)}, and {gigabytes(free)} is free"
    )


def gigabytes(size: float) -> str:
    return f"{size / GIGABYTE:.1f} GB"


def _preference(model: Model) -> tuple[int, bool, int]:
    base, _, tag = model.name.lower().partition(":")
    rank = PREFERRED.index(base) if base in PREFERRED else len(PREFERRED)
    return rank, rank < len(PREFERRED) and tag != "latest", model.size


def _list_models(url: str, path: str) -> list[Model]:
    try:
        return [
            Model(str(entry["name"]), int(entry.get("size", 0)), bool(entry.get("remote_host")))
            for entry in _ask(url, path).get("models") or []
        ]
    except (KeyError, TypeError, ValueError):
        raise advice.not_ollama(url) from None


def _ask(url: str, path: str, body: dict[str, str] | None = None) -> dict[str, Any]:
    import httpx

    connect = LOOPBACK_CONNECT_SECONDS if is_loopback(url) else REMOTE_CONNECT_SECONDS
    timeout = httpx.Timeout(ANSWER_SECONDS, connect=connect)
    try:
        with httpx.Client(transport=http_transport(url), timeout=timeout) as client:
            method = "POST" if body else "GET"
            response = client.request(method, url + path, json=body, headers=auth_headers())
        if response.status_code in (401, 403):
            raise advice.not_allowed(url)
        if response.status_code in (502, 503, 504):  # a proxy, with nothing behind it
            raise advice.unreachable(url)
        answer = response.raise_for_status().json()
    except httpx.ReadTimeout:
        raise SetupError(
            f"The server at {url} gave no answer in {ANSWER_SECONDS:g} seconds. "
            "Stop it, and start it again.",
            "timeout",
        ) from None
    except (httpx.NetworkError, httpx.TimeoutException, httpx.ProxyError):
        raise advice.unreachable(url) from None
    except (httpx.HTTPError, httpx.InvalidURL, ValueError):
        raise advice.not_ollama(url) from None
    if not isinstance(answer, dict):
        raise advice.not_ollama(url)
    return answer
