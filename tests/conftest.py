import os

import pytest
from hypothesis import HealthCheck, settings

from goldfish.client.log import ALL_CALLS

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=60,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("seeded")

# These tiers need a model, a browser or downloads, so they run only when their folder is named.
collect_ignore = ["live", "browser", "site", "install", "thorough", "thinking"]

SETTINGS_OF_THE_USER = ("GOLDFISH_", "OLLAMA_", "OPENAI_", "ANTHROPIC_", "GOOGLE_", "GEMINI_")


@pytest.fixture(autouse=True)
def isolated_environment(monkeypatch):
    """No test sees the developer's keys or model, or another test's calls, or writes progress."""
    ALL_CALLS.clear()
    for name in list(os.environ):
        if name.startswith(SETTINGS_OF_THE_USER):
            monkeypatch.delenv(name)
    monkeypatch.setenv("GOLDFISH_MODEL", "recorded")
    monkeypatch.setenv("GOLDFISH_PROGRESS", "off")
    monkeypatch.setenv("GOLDFISH_REQUIRE_RECORDINGS", "1")
    monkeypatch.setattr("checker.diagnose.explain.SEARCH_FAULTS", ())  # a learner is spared these
