"""A model remembers nothing between calls. This is the library that the lessons use to show it."""

from goldfish.client.llm import LLM
from goldfish.connecting.connection import connect, ollama_settings
from goldfish.errors import GoldfishError
from goldfish.files.storage import load, save
from goldfish.history import clear_results, count_tokens, summarise, trim
from goldfish.linting import from_provider
from goldfish.messages.reply import Reply, Usage
from goldfish.messages.shape import ToolCall
from goldfish.messages.tokenizer import tokenize
from goldfish.providers import to_provider
from goldfish.recalling import recall
from goldfish.views.notebook import waiting as _waiting
from goldfish.views.report import lint

LLM.indicator = _waiting  # attached from above, so that the client needs no view

__version__ = "0.1.0"

__all__ = [
    "LLM",
    "GoldfishError",
    "Reply",
    "ToolCall",
    "Usage",
    "clear_results",
    "connect",
    "count_tokens",
    "from_provider",
    "lint",
    "load",
    "ollama_settings",
    "recall",
    "save",
    "summarise",
    "to_provider",
    "tokenize",
    "trim",
]
