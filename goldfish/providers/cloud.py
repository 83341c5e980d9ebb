"""What the three cloud adapters have in common: an SDK's client, and errors that hold no key."""

from abc import ABC, abstractmethod
from collections.abc import Generator
from dataclasses import replace
from typing import Any, ClassVar

from goldfish.errors import GoldfishError, SetupError
from goldfish.providers.base import Request
from goldfish.providers.failures import BrokenReply, Endpoint, explain
from goldfish.providers.vendor import Vendor
from goldfish.reply import Reply, Usage
from goldfish.tokens import count_tokens

Json = dict[str, Any]
NO_USAGE = Usage(0, 0, estimated=True)


class CloudAdapter(ABC):
    """A stream is gathered into the shape of a whole answer, so that one reader serves both.

    Failures are raised after the `except` block has ended. Inside it, Python would attach the
    SDK's own error, and that can quote the key.
    """

    vendor: ClassVar[Vendor]

    def __init__(self, model: str, timeout: float) -> None:
        sdk = self.vendor.sdk()
        self.model = model
        self._endpoint = Endpoint(self.vendor, model, self.vendor.key_variable(), timeout)
        self._keys = self.vendor.keys()
        try:
            self.client = self.open_client(sdk, self._keys[self._endpoint.key_variable], timeout)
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
            return _with_usage(self.read(self.fetch(body), body), request)
        except Exception as error:
            failure = self._explain(error)
        raise failure

    def stream(self, request: Request) -> Generator[str, None, Reply]:
        body = self.body(request)
        try:
            answer = yield from self.fetch_stream(body)
            if answer is None:
                raise BrokenReply("stopped sending before the reply was complete")
            return _with_usage(self.read(answer, body), request)
        except Exception as error:
            failure = self._explain(error)
        raise failure

    def _explain(self, error: Exception) -> GoldfishError:
        return explain(error, self._endpoint, self._keys.values())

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


def without_none(**fields: Any) -> Json:
    return {key: value for key, value in fields.items() if value is not None}


def _with_usage(reply: Reply, request: Request) -> Reply:
    """Some compatible servers report no usage. An estimate says more than a zero."""
    if reply.usage != NO_USAGE:
        return reply
    said = {"role": "assistant", "content": reply.text, "tool_calls": reply.tool_calls}
    usage = Usage(count_tokens(request.messages), count_tokens([said]), estimated=True)
    return replace(reply, usage=usage)
