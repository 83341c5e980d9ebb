import os
from contextlib import ExitStack
from typing import NamedTuple

import pytest

from classroom.setup.model_import import import_smollm2
from classroom.setup.ollama_process import private_server
from goldfish import GoldfishError
from goldfish.providers.ollama.advice import IMPORTED_MODEL
from goldfish.providers.ollama.models import is_installed
from goldfish.providers.ollama.server import require_model
from goldfish.support import paths

MODELS = paths.ROOT / ".cache" / "models"
# Read now, since each test starts with the GOLDFISH_ variables cleared.
RUNNING_SERVER = os.environ.get("GOLDFISH_TEST_OLLAMA", "").rstrip("/")


class LiveOllama(NamedTuple):
    url: str
    model: str


@pytest.fixture(scope="session")
def live_ollama():
    """A real server with the recorded model. Without one the tests fail: a skip would hide it."""
    with ExitStack() as stack:
        try:
            if RUNNING_SERVER:
                url = RUNNING_SERVER if "://" in RUNNING_SERVER else f"http://{RUNNING_SERVER}"
            else:
                url = stack.enter_context(private_server(MODELS))
                if not is_installed(url, IMPORTED_MODEL):
                    import_smollm2(url, MODELS)
            require_model(url, IMPORTED_MODEL)
        except GoldfishError as error:
            pytest.fail(f"The live tests need Ollama with {IMPORTED_MODEL}. {error}", pytrace=False)
        yield LiveOllama(url, IMPORTED_MODEL)
