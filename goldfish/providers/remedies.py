"""Changes to a request that only some models need, made when the server asks for them.

No list of such models would stay true, so the first rejection decides, and is remembered.
"""

import re
from collections.abc import Callable
from typing import Any, NamedTuple

from goldfish.providers.base import Json


class Remedy(NamedTuple):
    objection: str  # a pattern that the server's rejection matches
    amend: Callable[[Json], Json]  # returns a new body


class Remedies:
    """Sends requests to one model, with the remedies that it has turned out to need."""

    def __init__(self, known: tuple[Remedy, ...]) -> None:
        self._known = known
        self._needed: list[Remedy] = []

    def send(self, create: Callable[..., Any], body: Json) -> Any:
        """Return the SDK's answer to `body`. Each remedy is tried at most once."""
        applied = list(self._needed)
        for remedy in applied:
            body = remedy.amend(body)
        while True:
            try:
                answer = create(**body)
            except Exception as error:
                if getattr(error, "status_code", None) != 400:
                    raise
                rejection = error
            else:
                self._needed = applied
                return answer
            remedy = self._remedy_for(rejection, body, applied)
            applied.append(remedy)
            body = remedy.amend(body)

    def _remedy_for(self, rejection: Exception, body: Json, applied: list[Remedy]) -> Remedy:
        """Return the remedy that `rejection` asks for, or raise it if there is none."""
        said = f"{rejection} {getattr(rejection, 'body', '')}"  # the SDK's text may lack the reason
        for remedy in self._known:
            is_asked_for = remedy not in applied and re.search(remedy.objection, said)
            if is_asked_for and remedy.amend(body) != body:
                return remedy
        raise rejection
