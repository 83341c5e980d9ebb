"""The program's environment: pointed at the rehearsal, and with no real key and no proxy."""

import os
import re
from collections.abc import Iterable

from goldfish.providers.redaction import HIDDEN, redact, secrets_in_url

DUMMY_KEY = "sk-goldfish-rehearsal"
SHORTEST_SECRET = 8  # a shorter value, as in MAX_TOKEN=500, is a setting

_VENDOR = "OPENAI|ANTHROPIC|CLAUDE|OLLAMA|GEMINI|GOOGLE|AZURE|GROQ|MISTRAL|DEEPSEEK|HF_|LLM"
_KEY_NAME = re.compile(
    rf"(API_?KEY|(API|AUTH|ACCESS)_TOKEN)|({_VENDOR}).*(KEY|TOKEN|SECRET)$", re.I
)
_SECRET_NAME = re.compile(r"(KEY|TOKEN|SECRET|PASSWORD|PASSWD|CREDENTIALS?)$", re.I)
_LEFT_OUT = re.compile(r"_PROXY$|^(OPENAI|ANTHROPIC)_CUSTOM_HEADERS$", re.I)
_LOOKS_LIKE_A_KEY = re.compile(r"\bsk-[\w-]{20,}")  # as a program may read one from a file


def environment_for(url: str) -> dict[str, str]:
    keys = {value for name, value in os.environ.items() if _is_secret(name, value, _KEY_NAME)}
    variables = {
        name: DUMMY_KEY if value in keys else value
        for name, value in os.environ.items()
        if not _LEFT_OUT.search(name)
    }
    variables |= dict.fromkeys(("OPENAI_API_KEY", "ANTHROPIC_API_KEY"), DUMMY_KEY)
    # After the first of each come the names that LangChain and LiteLLM read.
    variables |= dict.fromkeys(("OLLAMA_HOST", "OLLAMA_BASE_URL", "OLLAMA_API_BASE"), url)
    variables |= dict.fromkeys(("OPENAI_BASE_URL", "OPENAI_API_BASE"), f"{url}/v1")
    variables |= dict.fromkeys(("ANTHROPIC_BASE_URL", "ANTHROPIC_API_URL"), url)
    # macOS and Windows have proxy settings that are not variables.
    variables |= dict.fromkeys(("NO_PROXY", "no_proxy"), "127.0.0.1,localhost")
    return variables


def secrets_of_the_user() -> list[str]:
    """What must stay out of the report, even if the program finds it somewhere else."""
    secrets = []
    for name, value in os.environ.items():
        if _is_secret(name, value, _KEY_NAME) or _is_secret(name, value, _SECRET_NAME):
            secrets.append(value)
        elif "://" in value:
            secrets += [each for each in secrets_in_url(value) if len(each) >= SHORTEST_SECRET]
    return secrets


def without_secrets(text: str, secrets: Iterable[str]) -> str:
    return _LOOKS_LIKE_A_KEY.sub(HIDDEN, redact(text, secrets))


def _is_secret(name: str, value: str, names: re.Pattern[str]) -> bool:
    return bool(names.search(name)) and len(value) >= SHORTEST_SECRET
