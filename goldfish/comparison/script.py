"""The user's side of a long conversation, and the facts planted in it."""

import json
from typing import Any, NamedTuple

from goldfish.messages.shape import Messages, ToolCall
from goldfish.support.paths import DATA


class Turn(NamedTuple):
    """What the user says and, if that needs a tool, the call and what it returns."""

    say: str
    tool: str = ""
    arguments: Any = None
    result: Any = None

    def messages(self, call_id: str) -> Messages:
        """The turn up to the model's answer. The call is scripted, so every policy gets it."""
        messages: Messages = [{"role": "user", "content": self.say}]
        if self.tool:
            call = ToolCall(id=call_id, name=self.tool, arguments=dict(self.arguments))
            result = {"id": call_id, "content": json.dumps(self.result)}
            messages.append({"role": "assistant", "content": "", "tool_calls": [call]})
            messages.append({"role": "tool_results", "results": [result]})
        return messages


class Fact(NamedTuple):
    """`answer` appears in turn number `turn` of the script, counting from 1, and in no other."""

    kind: str
    turn: int
    question: str
    answer: str

    def is_in(self, text: str) -> bool:
        return self.answer.casefold() in text.casefold()


class Script(NamedTuple):
    system: str
    turns: list[Turn]
    facts: list[Fact]


def load_script() -> Script:
    """The conversation of the comparison."""
    data = json.loads((DATA / "comparison.json").read_text(encoding="utf-8"))
    turns = [Turn(**turn) for turn in data["turns"]]
    return Script(data["system"], turns, [Fact(**fact) for fact in data["facts"]])
