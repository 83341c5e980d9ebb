"""A reader for each wire format. They feed the same rules as the course's own shape."""

from goldfish.linting.readers.anthropic import AnthropicReader
from goldfish.linting.readers.gemini import GeminiReader
from goldfish.linting.readers.ollama import OllamaReader
from goldfish.linting.readers.openai import OpenAIReader
from goldfish.rules.neutral import NeutralReader
from goldfish.rules.reader import Reader

READERS: dict[str, type[Reader]] = {
    reader.form: reader
    for reader in (NeutralReader, OpenAIReader, AnthropicReader, GeminiReader, OllamaReader)
}
