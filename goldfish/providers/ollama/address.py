"""Where the server is, read from OLLAMA_HOST as Ollama reads it, and how to reach it."""

from __future__ import annotations

import base64
import ipaddress
import os
from typing import TYPE_CHECKING
from urllib.parse import SplitResult, unquote, urlsplit

from goldfish.errors import SetupError
from goldfish.providers.redaction import redact, secrets_in_url
from goldfish.support import browser

if TYPE_CHECKING:
    import httpx

DEFAULT_PORTS = {"": 11434, "http": 80, "https": 443}
# A server may listen on "every address", but a client has to name one.
REACHED_AT = {"": "127.0.0.1", "0.0.0.0": "127.0.0.1", "::": "::1"}


def server_url() -> str:
    """The server's URL, with no password and no final slash, so it is safe to print."""
    parts = _host_setting()
    host = parts.hostname or ""
    host = REACHED_AT.get(host, host)
    host = f"[{host}]" if ":" in host else host
    port = parts.port or DEFAULT_PORTS[parts.scheme]
    return f"{parts.scheme or 'http'}://{host}:{port}{parts.path.rstrip('/')}"


def auth_headers() -> dict[str, str]:
    """What a shared server may ask for: OLLAMA_API_KEY, or a user and password in OLLAMA_HOST."""
    if key := os.environ.get("OLLAMA_API_KEY", "").strip():
        if not (key.isascii() and key.isprintable()):
            raise SetupError("OLLAMA_API_KEY has a character that no key has. Copy it in again.")
        return {"Authorization": f"Bearer {key}"}
    parts = _host_setting()
    if not (parts.username or parts.password):
        return {}
    pair = unquote(f"{parts.username}:{parts.password or ''}")
    return {"Authorization": f"Basic {base64.b64encode(pair.encode()).decode()}"}


def without_secrets(text: str) -> str:
    """Return a server's words, less the key, the password in OLLAMA_HOST and any proxy's."""
    from urllib.request import getproxies

    secrets = [os.environ.get("OLLAMA_API_KEY", "").strip()]
    for address in (_host_text(), *getproxies().values()):
        secrets += secrets_in_url(address if "://" in address else f"//{address}")
    return redact(text, secrets)


def is_loopback(url: str) -> bool:
    host = urlsplit(url).hostname or ""
    address = _ip_address(host)
    return address.is_loopback if address else host == "localhost"


def http_transport(url: str) -> httpx.BaseTransport:
    """A transport that obeys the proxy variables, except for a server on this machine."""
    import httpx

    if browser.IN_BROWSER:
        return browser.transport()
    # Loading the certificates takes longer than a request, and plain HTTP has no use for them.
    verify = url.startswith("https:")
    try:
        return httpx.HTTPTransport(verify=verify, proxy=_proxy_for(url))
    except (ImportError, ValueError, httpx.InvalidURL):
        raise SetupError(
            f"The proxy in your environment cannot be used to reach {url}. "
            f"To go round it, set NO_PROXY={urlsplit(url).hostname}",
            "bad-proxy",
        ) from None


def _proxy_for(url: str) -> str | None:
    if is_loopback(url):
        return None
    from urllib.request import getproxies, proxy_bypass

    parts, proxies = urlsplit(url), getproxies()
    proxy = proxies.get(parts.scheme) or proxies.get("all")
    if not proxy or proxy_bypass(parts.netloc):
        return None
    return proxy if "://" in proxy else f"http://{proxy}"


def _host_text() -> str:
    return os.environ.get("OLLAMA_HOST", "").strip().strip("\"'").strip()


def _host_setting() -> SplitResult:
    setting = _host_text()
    if ":" in setting and _ip_address(setting):
        setting = f"[{setting}]"
    try:
        parts = urlsplit(setting if "://" in setting else f"//{setting}")
        # A password with a slash in it would be taken for a port and a path, and so be shown.
        is_torn = "@" in parts.path + parts.query + parts.fragment
        is_address = parts.port != 0 and _is_host(parts.hostname or "") and not is_torn
        if parts.scheme in DEFAULT_PORTS and is_address:
            return parts
    except ValueError:
        pass
    escaping = " In a password, write / as %2F, ? as %3F and # as %23." if "@" in setting else ""
    # The value is not repeated, since it may hold a password.
    raise SetupError(
        "OLLAMA_HOST is not an address. Unset it, or set it to a host (192.168.1.20), "
        f"a host and port (192.168.1.20:11434) or a URL (https://ollama.example.org).{escaping}",
        "bad-host",
    )


def _is_host(name: str) -> bool:
    if not name or _ip_address(name):
        return True
    name.encode("idna")  # raises on an empty or overlong part
    is_number = name.replace(".", "").isdigit()
    return not is_number and all(letter.isalnum() or letter in "-._" for letter in name)


def _ip_address(text: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address | None:
    try:
        return ipaddress.ip_address(text)
    except ValueError:
        return None
