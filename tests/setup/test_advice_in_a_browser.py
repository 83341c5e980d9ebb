import httpx
import pytest

from goldfish.providers.ollama import adapter, advice, failures
from goldfish.support.browser import without_commands

URL = "http://127.0.0.1:1"
ERRORS = [
    advice.no_model,
    lambda: advice.model_missing("tiny", ["other"]),
    lambda: advice.no_tools("tiny"),
    lambda: advice.cannot_chat("tiny"),
    lambda: advice.too_little_memory("tiny", "it needs more"),
    lambda: adapter.odd_reply("sent nothing"),
    lambda: failures.explain_failure(URL, "tiny", 500, "oops"),
    lambda: failures.explain_transport_error(URL, "tiny", httpx.ReadTimeout("")),
    lambda: failures.explain_transport_error(URL, "tiny", httpx.ReadError("")),
]


@pytest.mark.parametrize("error", ERRORS)
def test_it_names_no_command(error):
    assert "`goldfish " in str(error())
    said = without_commands(str(error()))
    assert "`" not in said and said.endswith(".") and " ." not in said
