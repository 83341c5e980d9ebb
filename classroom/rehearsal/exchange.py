"""One request of the program, read with lint's readers, and the reply that it was given."""

import json
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from classroom.rehearsal.marks import letters_of
from goldfish.linting.readers import as_neutral, reader_for
from goldfish.linting.readers.shared import dig
from goldfish.linting.system_prompt import prompts_beside
from goldfish.messages.reply import Reply
from goldfish.messages.tokens import count_tokens, text_tokens
from goldfish.providers.base import Json
from goldfish.providers.ollama.adapter import CHAT_PATH
from goldfish.recorded.compatible import COMPLETIONS, MESSAGES, RESPONSES
from goldfish.rules.entry import SYSTEM, USER, Entry

FORMATS = {
    CHAT_PATH: "ollama",
    COMPLETIONS: "openai",
    RESPONSES: "responses",
    MESSAGES: "anthropic",
}


@dataclass(eq=False)
class Exchange:
    """`messages` is all that the model would read, with any items that the server holds.

    `reply` is None where the call was made to fail, and `mark` is the word that only it has.
    """

    number: int
    path: str
    body: Json
    messages: list[Any]
    reply: Reply | None = None
    mark: str = ""
    _letters: dict[int, str] = field(default_factory=dict, repr=False)

    @property
    def form(self) -> str:
        return FORMATS[self.path]

    @property
    def is_streamed(self) -> bool:
        return bool(self.body.get("stream", self.path == CHAT_PATH))

    @property
    def settings(self) -> Json:
        """The request as if it held the whole list itself, which `messages` now does."""
        held_by = ("previous_response_id", "conversation")
        return {key: value for key, value in self.body.items() if key not in held_by}

    @cached_property
    def entries(self) -> list[Entry]:
        return reader_for(self.form, self.settings).read_all(self.messages)

    @cached_property
    def prompt_beside(self) -> str:
        return "\n".join(text or "" for each in prompts_beside(self.body) for text in each.texts)

    @cached_property
    def system_text(self) -> str:
        in_the_list = [entry.text for entry in self.entries if entry.role == SYSTEM]
        return "\n".join([self.prompt_beside, *in_the_list]).strip()

    @cached_property
    def drawable(self) -> list[Any]:
        return as_neutral(self.messages, self.form)

    @cached_property
    def tokens(self) -> int:
        """An estimate, which leaves out the tools' descriptions."""
        return count_tokens(self.drawable) + text_tokens(self.prompt_beside)

    @cached_property
    def letters(self) -> str:
        """All the letters of the request, however the program has wrapped them."""
        texts = "".join(entry.text for entry in self.entries)  # which joins a mark that was cut
        return letters_of(f"{self.prompt_beside} {texts} {json.dumps(self.messages)}")

    @property
    def last_question(self) -> Entry | None:
        return next((entry for entry in reversed(self.entries) if entry.role == USER), None)

    def describe(self, index: int) -> str:
        return json.dumps(self.messages[index], ensure_ascii=False)

    def holds(self, mark: str) -> bool:
        return bool(mark) and mark in self.letters

    def letters_in(self, entry: Entry) -> str:
        if entry.index not in self._letters:
            self._letters[entry.index] = letters_of(entry.text)
        return self._letters[entry.index]

    def holders_of(self, mark: str) -> list[Entry]:
        return [entry for entry in self.entries if mark and mark in self.letters_in(entry)]

    @property
    def tools(self) -> dict[str, Any]:
        """The schema of each tool that the model may call, by name."""
        offered, choice = self.body.get("tools"), self.body.get("tool_choice")
        if not isinstance(offered, list) or "none" in (choice, dig(choice, "type")):
            return {}
        functions = [dig(tool, "function") or tool for tool in offered]
        return {
            function["name"]: function.get("parameters") or function.get("input_schema")
            for function in functions
            if isinstance(dig(function, "name"), str)
        }

    @property
    def allows_two_calls(self) -> bool:
        is_disabled = dig(self.body, "tool_choice", "disable_parallel_tool_use")
        return self.body.get("parallel_tool_calls") is not False and not is_disabled

    @property
    def reply_schema(self) -> Json | None:
        """The schema of a request for JSON, which is empty if any object will do."""
        asked = (
            self.body.get("format")
            or self.body.get("response_format")
            or dig(self.body, "text", "format")
            or dig(self.body, "output_config", "format")
            or self.body.get("output_format")
        )
        if asked == "json" or dig(asked, "type") == "json_object":
            return {}
        schema = dig(asked, "json_schema", "schema") or dig(asked, "schema") or asked
        return schema if isinstance(schema, dict) and schema.get("type") != "text" else None
