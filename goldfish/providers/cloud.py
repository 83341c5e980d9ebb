"""What the cloud adapters have in common: an SDK's client, and errors that hold no key."""

import os
from abc import ABC, abstractmethod
from collections.abc import Generator
from typing import Any, ClassVar

from goldfish.errors import GoldfishError, SetupError
from goldfish.messages.reply import Reply
from goldfish.providers.base import Json, Request
from goldfish.providers.failures import Endpoint, explain
from goldfish.providers.reading import BrokenReply, with_estimates
from goldfish.providers.redaction import secrets_in_url
from goldfish.providers.remedies import Remedies, Remedy
from goldfish.providers.vendor import Vendor


class CloudAdapter(ABC):
    """A stream is gathered into the shape of a whole answer, so that one reader serves both.

    Failures are raised after the `except` block has ended. Inside it, Python would attach the
    SDK's own error, and that can quote the key.
    """

    provider: ClassVar[str]
    vendor: ClassVar[Vendor]
    known_remedies: ClassVar[tuple[Remedy, ...]] = ()

    def __init__(self, model: str, timeout: float, think: bool = False) -> None:
        sdk = self.vendor.sdk()
        self.model = model
        self.think = think
        self.remedies = Remedies(self.known_remedies)
        key_variable = self.vendor.key_variable()
        self._endpoint = Endpoint(self.provider, self.vendor, model, key_variable, timeout)
        keys = self.vendor.keys()
        self._secrets = [key for key in keys.values() if len(key) > 3]  # "x" stands in for no key
        self._secrets += secrets_in_url(os.environ.get(self.vendor.url_variable, ""))
        try:
            self.client = self.open_client(sdk, keys[key_variable], timeout)
            return
        except Exception as error:
            kind = type(error).__name__
        raise SetupError(
            f"The {self.vendor.name} SDK could not start ({kind}). Check"
            f" {self.vendor.url_variable} and your proxy variables, if you have set any."
        )

    def send(self, request: Request) -> Reply:
        body = self.body(request)
        try:
            return with_estimates(self.read(self.fetch(body), body), request.messages)
        except Exception as error:
            failure = self._explain(error)
        raise failure

    def stream(self, request: Request) -> Generator[str, None, Reply]:
        body = self.body(request)
        try:
            answer = yield from self.fetch_stream(body)
            if answer is None:
                raise BrokenReply("stopped sending before the reply was complete")
            return with_estimates(self.read(answer, body), request.messages)
        except Exception as error:
            failure = self._explain(error)
        raise failure

    def _explain(self, error: Exception) -> GoldfishError:
        return explain(error, self._endpoint, self._secrets)

    @abstractmethod
    def open_client(self, sdk: Any, key: str, timeout: float) -> Any:
        """The SDK's client, with retries off: a timeout must not be waited for three times."""

    @abstractmethod
    def body(self, request: Request) -> Json:
        """The arguments of the SDK's call."""

    @abstractmethod
    def fetch(self, body: Json) -> Json:
        """The provider's answer."""

    @abstractmethod
    def fetch_stream(self, body: Json) -> Generator[str, None, Json | None]:
        """Yield text, then return what `fetch` would have, or None if the end never came."""

    @abstractmethod
    def read(self, answer: Json, body: Json) -> Reply:
        """The answer to `body`, in the course's shape."""
