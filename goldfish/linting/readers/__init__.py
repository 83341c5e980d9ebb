"""A reader for each wire format. They feed the same rules as the course's own shape."""

from collections.abc import Iterator
from itertools import count, groupby
from operator import attrgetter
from typing import Any

from goldfish.linting.readers.anthropic import AnthropicReader
from goldfish.linting.readers.converse import ConverseReader
from goldfish.linting.readers.gemini import GeminiReader
from goldfish.linting.readers.langchain import LangChainReader
from goldfish.linting.readers.ollama import OllamaReader
from goldfish.linting.readers.openai import OpenAIReader
from goldfish.linting.readers.responses import ResponsesReader
from goldfish.linting.readers.shared import WireReader
from goldfish.rules.entry import RESULTS, UNKNOWN, Entry, StoredCall
from goldfish.rules.matching import Answer, match
from goldfish.rules.neutral import NeutralReader
from goldfish.rules.reader import Raw, Reader

READERS: dict[str, type[WireReader]] = {
    "openai": OpenAIReader,
    "anthropic": AnthropicReader,
    "gemini": GeminiReader,
    "ollama": OllamaReader,
    "responses": ResponsesReader,
    "converse": ConverseReader,
    "langchain": LangChainReader,
}


def reader_for(
    form: str, request: Raw | None = None, *, is_named: bool = False, vendor: str = ""
) -> Reader:
    if form == "neutral":
        return NeutralReader()
    return READERS[form](request, is_named=is_named, vendor=vendor)


def as_neutral(messages: list[Any], form: str) -> list[Any]:
    """One message in the shape that the picture draws for each of the user's, so indexes hold."""
    if form == "neutral":
        return messages
    entries = reader_for(form).read_all(messages)
    lend_ids(entries, (f"(call {number})" for number in count(1)))
    return [_drawable(entry, raw) for entry, raw in zip(entries, messages, strict=True)]


def lend_ids(entries: list[Entry], spare: Iterator[str]) -> None:
    """The course's shape joins a result to its call by id, so give one to each that has none."""
    asked: list[StoredCall] = []
    lent: list[StoredCall] = []
    for _, group in groupby(entries, attrgetter("role")):
        run = list(group)
        answers = [Answer(result, entry) for entry in run for result in entry.results]
        pairs = match(asked, answers).pairs if answers else []
        ids = {id(answer.result): lent[place].id for place, answer in pairs}
        asked = [call for entry in run for call in entry.calls]
        for entry in run:
            entry.calls = [call._replace(id=call.id or next(spare)) for call in entry.calls]
            entry.results = [r._replace(id=ids.get(id(r), r.id)) for r in entry.results]
        lent = [call for entry in run for call in entry.calls]


def _drawable(entry: Entry, raw: Any) -> Any:
    if entry.role == UNKNOWN:
        return raw
    raw = raw if isinstance(raw, dict) else {}
    is_read = entry.text or entry.calls or entry.role == RESULTS
    return {
        "role": raw.get("role") or entry.role,
        "content": entry.text if is_read else raw.get("content") or raw.get("parts") or entry.holds,
        "tool_calls": [call._asdict() for call in entry.calls],
        "results": [result._asdict() for result in entry.results],
    }
