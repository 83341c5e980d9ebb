"""What a cloud provider needs before the first call: its SDK and a key."""

import importlib
import os
import sys
from dataclasses import dataclass
from typing import Any

from goldfish.errors import SetupError


@dataclass(frozen=True)
class Vendor:
    name: str
    module: str
    key_variables: tuple[str, ...]  # in the order in which the SDK itself tries them
    url_variable: str

    @property
    def package(self) -> str:
        """The SDK's name for pip."""
        return self.module.replace(".", "-")

    def sdk(self) -> Any:
        try:
            return importlib.import_module(self.module)
        except ImportError as error:
            raise SetupError(
                f"{self.name} needs its SDK, which is not installed ({error}). Run this, then"
                f" restart the kernel:\n  {sys.executable} -m pip install {self.package}",
                code="missing-extra",
            ) from None

    def keys(self) -> dict[str, str]:
        """The key variables that are set. A pasted key often ends with a space or a newline."""
        values = {name: os.environ.get(name, "").strip() for name in self.key_variables}
        return {name: value for name, value in values.items() if value}

    def key_variable(self) -> str:
        """The name of the variable that holds a usable key."""
        name = next(iter(self.keys()), None)
        if name is None:
            raise SetupError(
                f"{self.name} needs a key. Set {' or '.join(self.key_variables)} before you start"
                " JupyterLab. Do not write it in a notebook, which you may share one day.",
                code="missing-key",
            )
        if not all("!" <= character <= "~" for character in self.keys()[name]):
            raise SetupError(
                f"{name} holds a space, a line break or a character outside ASCII, so it is not"
                " a key. Copy the key again.",
                code="malformed-key",
            )
        return name
